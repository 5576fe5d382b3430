"""The command line, on any driver."""

import os
import re
import subprocess
import unittest

from harness import (BATCH, DEMO, PATHS, ROOT, WINE, assert_squares, check_stream, lines,
                     random_numbers, vksquare)

NO_DRIVER = "/nonexistent/icd.json"


class Squares(unittest.TestCase):
    def test_demo(self):
        for path in PATHS:
            result = vksquare(*path)
            self.assertEqual((result.code, result.out), (0, DEMO))
            self.assertRegex(result.err, r"\Adevice: .+ \((\w+ GPU|CPU)\)\n\Z")

    def test_arguments(self):
        for path in PATHS:
            assert_squares(vksquare("-4", "3", *path, "12"), [-4, 3, 12])
        assert_squares(vksquare("1,", "2;3", "+4 012", "-46340"), [1, 2, 3, 4, 12, -46340])

    def test_sizes_around_the_vector_workgroup_and_batch(self):
        for path in PATHS:
            for count in [0, 1, 3, 4, 5, 511, 512, 513, BATCH - 1, BATCH, BATCH + 1, 2 * BATCH + 7]:
                with self.subTest(path=path, count=count):
                    check_stream(count, *path)

    def test_every_number_in_range(self):
        numbers = range(-46340, 46341)
        for path in PATHS:
            assert_squares(vksquare(*path, "-", stdin=lines(numbers)), numbers)

    def test_files_as_people_save_them(self):
        text = b"\xef\xbb\xbf1, 2;3\r\n\r\n\t+4 \r012,\n;;\n,,\n-0\x0c-6"
        assert_squares(vksquare("-", stdin=text), [1, 2, 3, 4, 12, 0, -6])


class BadInput(unittest.TestCase):
    def test_messages_name_the_line_the_token_and_the_cause(self):
        for token, quoted, cause in [
            (b"46341", "46341", "-46340 to 46340"),
            (b"-46341", "-46341", "-46340 to 46340"),
            (b"4294967298", "4294967298", "-46340 to 46340"),
            (b"1.5", "1.5", "not a whole decimal number"),
            (b"12abc", "12abc", "not a whole decimal number"),
            (b"Value", "Value", "not a whole decimal number"),
            (b"1,000", "1,000", 'ambiguous: write 1000 for one number, and "1, 2" for two'),
            (b"4\x005", r"4\x005", "NUL byte"),
            (b"\x1a", r"\x1A", "not a whole decimal number"),  # Windows' text mode stops here
            (b"0" * 99, "0" * 32 + "...", "too long"),
        ]:
            with self.subTest(token=token):
                result = vksquare("-", stdin=b"2\r\n\r\n3 " + token + b"\r\n5\r\n")
                assert_squares(result, [2, 3], code=2)
                self.assertIn(f'vksquare: line 3: "{quoted}" ', result.err)
                self.assertIn(cause, result.err)

    def test_utf_16(self):
        for mark in ["\ufeff", ""]:
            for encoding in ["utf-16-le", "utf-16-be"]:
                result = vksquare("-", stdin=(mark + "12\n3\n").encode(encoding))
                assert_squares(result, [], code=2)
                self.assertIn("UTF-16", result.err)

    def test_everything_before_a_late_mistake_is_printed(self):
        numbers = random_numbers(BATCH + 5)
        result = vksquare("-", stdin=lines(numbers) + "x\n1\n")
        assert_squares(result, numbers, code=2)
        self.assertIn(f"line {BATCH + 6}:", result.err)

    def test_endless_token(self):
        with open("/dev/zero", "rb") as zeros:
            with subprocess.Popen(["tr", r"\0", "7"], stdin=zeros, stdout=subprocess.PIPE) as sevens:
                result = vksquare("-", stdin=sevens.stdout)
                sevens.kill()
        assert_squares(result, [], code=2)
        self.assertIn('7..."', result.err)

    def test_a_bad_argument_stops_the_run_before_it_starts(self):
        result = vksquare("3", "46341", driver=NO_DRIVER)
        assert_squares(result, [], code=2)
        self.assertRegex(result.err, r'\Avksquare: "46341" is out of range.*\n\Z')

    def test_file_name_gets_a_hint(self):
        result = vksquare("numbers.txt")
        assert_squares(result, [], code=2)
        self.assertIn("vksquare - < FILE", result.err)

    def test_bad_usage(self):
        for arguments, message in [
            (["--fast"], '"--fast" is not an option'),
            (["-x"], '"-x" is not an option'),
            (["--device"], "needs an index"),
            (["--device", ""], "needs an index"),
            (["--list", "3"], "takes no numbers"),
            (["-", "3"], "give - alone"),
        ]:
            result = vksquare(*arguments)
            assert_squares(result, [], code=2)
            self.assertIn(message, result.err)


class Devices(unittest.TestCase):
    def test_list(self):
        result = vksquare("--list")
        self.assertEqual((result.code, result.err), (0, ""))
        self.assertRegex(result.out, r"\A(\d+: .+ \(.+\)\n   Vulkan: 1\.\d\.\d+\n"
                                     r"   compute queue family: \d+\n   shared memory: \d+ bytes\n"
                                     r"(   heap \d+: \d+ MiB, (device-local|host)\n)+)+\Z")

    def test_choice_by_index_and_by_name(self):
        name = re.match(r"0: (.+) \(", vksquare("--list").out)[1]
        for wanted in ["0", name, name[1:6].swapcase()]:
            result = vksquare("--device", wanted, "7")
            assert_squares(result, [7])
            self.assertIn(name, result.err)
        for wanted in ["63", "no such thing"]:
            result = vksquare("--device", wanted, "7")
            assert_squares(result, [], code=2)
            self.assertIn(f'no device matches "{wanted}" among these:\n  0: {name}\n', result.err)

    def test_help_and_version_need_no_driver(self):
        for option, pattern in [("--help", r"\AUsage: vksquare"),
                                ("--version", r"\Avksquare \d+\.\d+\.\d+\n\Z")]:
            result = vksquare(option, driver=NO_DRIVER)
            self.assertEqual((result.code, result.err), (0, ""))
            self.assertRegex(result.out, pattern)

    def test_no_driver(self):
        for arguments in [[], ["--list"]]:
            result = vksquare(*arguments, driver=NO_DRIVER)
            assert_squares(result, [], code=1)
            self.assertIn("vkCreateInstance failed: VK_ERROR_INCOMPATIBLE_DRIVER", result.err)
            self.assertIn("mesa-vulkan-drivers", result.err)


@unittest.skipIf(WINE, "these are POSIX files")
class InputOutputFailures(unittest.TestCase):
    def test_full_disk(self):
        for arguments in [[], ["3"], ["-"], ["--list"], ["--help"]]:
            with open("/dev/full", "wb") as full:
                result = vksquare(*arguments, stdin="5\n" * 3 * BATCH, stdout=full)
            self.assertEqual(result.code, 1)
            self.assertEqual(result.err.count("cannot write the output: No space left"), 1)

    def test_unreadable_input(self):
        folder = os.open(ROOT, os.O_RDONLY)
        self.addCleanup(os.close, folder)
        result = vksquare("-", stdin=folder)
        assert_squares(result, [], code=1)
        self.assertIn("cannot read the input: Is a directory", result.err)
