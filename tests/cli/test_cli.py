"""The command line, on any driver."""

import os
import re
import select
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import (ALARM, BATCH, DEMO, PATHS, ROOT, WINE, assert_squares, check_stream, environment,
                     lines, program, random_numbers, run, vksquare)

NO_DRIVER = "/nonexistent/icd.json"
ONLY_THE_DEVICE = r"\Adevice: .+\n\Z"
PATIENCE = 60  # seconds; only a test that fails waits this long


class Squares(unittest.TestCase):
    def test_demo(self):
        for path in PATHS:
            result = vksquare(*path)
            self.assertEqual((result.code, result.out), (0, DEMO))
            self.assertRegex(result.err, r"\Adevice: .+ \((\w+ GPU|CPU)\)\n\Z")

    def test_arguments(self):
        for path in PATHS:
            assert_squares(vksquare("-4", "3", *path, "12"), [-4, 3, 12])
        assert_squares(vksquare("1,", "2;3", "+4 0012", "-46340"), [1, 2, 3, 4, 12, -46340])
        assert_squares(vksquare("[1,2,", "3.0]", "5", "100"), [1, 2, 3, 5, 100])

    def test_separate_arguments_are_separate_numbers(self):
        for arguments, notes in [("5 007", 1), ("3 -1 000 000", 1), ("001 100 002", 0),
                                 ("1234 007", 0), ("5 07", 0)]:
            result = vksquare(*arguments.split())
            assert_squares(result, [int(word) for word in arguments.split()])
            self.assertEqual(result.err.count("are read as two numbers"), notes, arguments)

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


class Files(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def test_a_spreadsheet_on_both_paths(self):
        numbers = [12, 345, 7, *random_numbers(BATCH + 2)]
        rows = ["{},{},{}".format(*numbers[i:i + 3]) for i in range(0, len(numbers), 3)]
        text = "\r\n".join(["\ufeffMy numbers 2024,,", ",,", 'a,b,"c, in cm"', *rows, '"",1.00E+03,'])
        for path, encoding in zip(PATHS, ["utf-8", "utf-16-le"]):
            (self.folder / "my sheet.csv").write_bytes(text.encode(encoding))
            result = vksquare(*path, "my sheet.csv", cwd=self.folder)
            assert_squares(result, [*numbers, 1000])
            self.assertIn('line 1: skipped "My numbers 2024,,"', result.err)

    def test_names_that_look_like_something_else(self):
        for name in ["5", "--list", "2024.csv"]:
            (self.folder / name).write_text("3")
        for arguments, number in [(["5"], 5), (["./5"], 3), (["--", "--list"], 3), (["2024.csv"], 3),
                                  (["--", "-4"], 4), (["--", "-"], 6)]:
            assert_squares(vksquare(*arguments, stdin="6", cwd=self.folder), [number])

    def test_missing_file(self):
        result = vksquare("numbers.txt", cwd=self.folder, driver=NO_DRIVER)
        assert_squares(result, [], code=2)
        self.assertIn('Nor is there a file named "numbers.txt"', result.err)

    def test_a_folder_is_no_file(self):
        result = vksquare(".", cwd=self.folder)
        assert_squares(result, [], code=1)
        self.assertRegex(result.err, "cannot (open|read)")

    def test_the_demo_mentions_a_file_that_it_leaves_unread(self):
        (self.folder / "five").write_text("5\n")
        with open(self.folder / "five", "rb") as file:
            result = vksquare(stdin=file)
            self.assertEqual((result.code, result.out, file.read()), (0, DEMO, b"5\n"), result)
            self.assertIn("standard input was not read", result.err)
            self.assertRegex(vksquare(stdin=file).err, ONLY_THE_DEVICE)


class Streams(unittest.TestCase):
    def connect(self, make_ends=os.pipe):
        """Returns the program's end, and ours."""
        ends = [open(end, mode, buffering=0) for end, mode in zip(make_ends(), ["rb", "wb"])]
        for end in ends:
            self.addCleanup(end.close)
        return ends

    def connect_terminal(self):
        return self.connect(lambda: reversed(os.openpty()))

    def start(self, stdin, *arguments):
        process = subprocess.Popen([*program("vksquare"), *arguments, "-"], env=environment(), bufsize=0,
                                   stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def converse(self, process, ours, *exchanges):
        """Each answer shows that the program has taken what was said, and has seen it pause."""
        for said, numbers in exchanges:
            ours.write(said)
            for number in numbers:
                self.assertTrue(select.select([process.stdout], [], [], PATIENCE)[0], f"no answer to {said}")
                self.assertEqual(process.stdout.readline().strip(), b"%d" % number**2)

    def finish(self, process, code=0):
        out, err = process.communicate(timeout=PATIENCE)
        self.assertEqual((process.returncode, out), (code, b""), err)
        self.assertNotRegex(err.decode(), ALARM)
        return err.decode()

    def test_each_line_on_a_pipe_is_answered(self):
        for path in PATHS:
            theirs, ours = self.connect()
            process = self.start(theirs, *path)
            self.converse(process, ours, (b"a,b\n3\n", [3]), (b"12,345\n", [12, 345]), (b"[4]", [4]),
                          (b" 1 2 3", [1, 2]), (b"\n", [3]), (b"7\n" * 4096, [7] * 4096))
            ours.close()
            self.finish(process)

    def test_a_pause_changes_no_reading(self):
        theirs, ours = self.connect()
        process = self.start(theirs)
        self.converse(process, ours, (b"2\n1", [2]), (b"2\n-", [12]), (b"3\n1e", [3]), (b"2\n\xe2", [100]),
                      (b"\x88\x925\n1\r", [5, 1]), (b"\n6\n1 ", [6]), (b"000\n", []))
        self.assertIn('line 8: "1 000" is ambiguous', self.finish(process, code=2))

    def test_utf_16_cut_inside_a_character(self):
        theirs, ours = self.connect()
        process = self.start(theirs)
        self.converse(process, ours, (b"\xff\xfe3\0\n\0001", [3]), (b"\0002\0\n\0", [12]))
        ours.close()
        self.finish(process)

    @unittest.skipIf(WINE, "a POSIX flag")
    def test_a_non_blocking_pipe(self):
        theirs, ours = self.connect()
        os.set_blocking(theirs.fileno(), False)
        process = self.start(theirs)
        self.converse(process, ours, *((b"%d\n" % number, [number]) for number in range(20)))
        ours.close()
        self.finish(process)

    @unittest.skipIf(WINE, "a POSIX terminal")
    def test_a_terminal_is_answered_and_one_ctrl_d_ends_it(self):
        theirs, ours = self.connect_terminal()
        process = self.start(theirs)
        self.converse(process, ours, (b"3\n", [3]), (b"4,5\n", [4, 5]), (b"\x04", []))
        self.finish(process)

    @unittest.skipIf(WINE, "Wine cannot look into a POSIX pipe")
    def test_the_demo_mentions_a_pipe_that_it_leaves_unread(self):
        theirs, ours = self.connect()
        ours.write(b"5\n")
        result = vksquare(stdin=theirs)
        self.assertEqual((result.code, result.out, theirs.read(9)), (0, DEMO, b"5\n"))
        self.assertIn("standard input was not read; to square it, give -", result.err)

    @unittest.skipIf(WINE, "a POSIX terminal")
    def test_the_demo_neither_waits_nor_hints_without_input(self):
        terminal, keyboard = self.connect_terminal()
        keyboard.write(b"typed ahead\n")
        for stdin in [terminal, self.connect()[0], subprocess.DEVNULL]:
            result = vksquare(stdin=stdin)
            self.assertEqual((result.code, result.out), (0, DEMO))
            self.assertRegex(result.err, ONLY_THE_DEVICE)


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

    def test_utf_16_without_a_bom(self):
        for encoding in ["utf-16-le", "utf-16-be"]:
            result = vksquare("-", stdin="12\n3\n".encode(encoding))
            assert_squares(result, [], code=2)
            self.assertIn("UTF-16 with a BOM", result.err)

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

    def test_bad_usage(self):
        for arguments, message in [
            (["--fast"], '"--fast" is not an option'),
            (["-x"], '"-x" is not an option'),
            (["--device"], "needs an index"),
            (["--device", ""], "needs an index"),
            (["--device="], "needs an index"),
            (["1 000"], '"1 000" is ambiguous'),
            (["1", "#2", "3"], '"#2" is not a whole'),
            (["value", "3"], '"value" is not a whole'),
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
        self.assertIn(name, vksquare(f"--device={name}", "7").err)
        self.assertIn('no device matches "63"', vksquare("--device=63").err)
        for wanted in ["63", "no such thing"]:
            result = vksquare("--device", wanted, "7")
            assert_squares(result, [], code=2)
            self.assertIn(f'no device matches "{wanted}" among these:\n  0: {name}\n', result.err)

    def test_help_and_version_need_no_driver(self):
        for option, pattern in [("--help", r"\AUsage: vksquare"), ("-h", r"\AUsage: vksquare"),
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

    def test_closed_input(self):
        result = run(["sh", "-c", '"$@" <&-', "sh", *program("vksquare"), "-"])
        assert_squares(result, [], code=1)
        self.assertIn("cannot read the input: Bad file descriptor", result.err)
