"""Seeded property tests of the number reader, against an oracle made of regular expressions."""

import random
import re
import unittest

from harness import lines, program, run

BOM = b"\xef\xbb\xbf"
BUFFER = 16384
SEPARATORS = [b" ", b"\t", b"\n", b"\r", b"\r\n", b";", b", ", b",\n", b"\n\n", b" ; ", b"\x0b"]
ODDITIES = [b",", b"-", b"+", b".", b"e", b"x", b"0", b"9", b"\x00", b"\x1a", b"\xff", b"\xa0", BOM,
            b"46340", b"46341", b"2147483648", b"4294967296", b"0" * 30, b"%s", b"_"]


def oracle(text):
    """The numbers up to the first bad token, and that token's line, or None."""
    text = text.removeprefix(BOM)
    numbers = []
    for token in re.finditer(rb"(?:[^\s;,]|,(?=\d))+", text):
        if not re.fullmatch(rb"[-+]?\d+", token[0]) or len(token[0]) > 31 \
                or int(token[0]) ** 2 >= 2**31:
            return numbers, len(re.split(rb"\r\n|\r|\n", text[:token.start()]))
        numbers.append(int(token[0]))
    return numbers, None


def spell(generator, numbers):
    text = generator.choice([b"", BOM, b"\n"])
    for number in numbers:
        sign = "-" if number < 0 else generator.choice(["", "", "+"])
        zeros = "0" * generator.choice([0, 0, 1, 9])
        text += f"{sign}{zeros}{abs(number)}".encode() + generator.choice(SEPARATORS)
    return text.rstrip() if generator.random() < 0.5 else text


class Reader(unittest.TestCase):
    def check(self, text):
        numbers, bad_line = oracle(text)
        result = run(program("reader-echo"), stdin=text, validate=False)
        self.assertEqual((result.code, result.out), (2 if bad_line else 0, lines(numbers)), text[-80:])
        message = rf'\Avksquare: line {bad_line}: "[ -~]{{1,131}}" [ -~]+\n\Z'
        self.assertRegex(result.err, message if bad_line else r"\A\Z", text[-80:])
        return bad_line

    def test_any_spelling_reads_back(self):
        generator = random.Random(1)
        for count in [*range(100), 5000, 20000]:
            numbers = [generator.randint(-46340, 46340) for _ in range(count)]
            text = spell(generator, numbers)
            self.assertEqual(oracle(text), (numbers, None))
            self.check(text)

    def test_damaged_text_agrees_with_the_oracle(self):
        generator = random.Random(2)
        refused = 0
        for _ in range(600):
            text = spell(generator, [generator.randint(-999, 999) for _ in range(5)])
            at = generator.randint(0, len(text))
            end = at + generator.randint(0, 2)
            refused += bool(self.check(text[:at] + generator.choice(ODDITIES) + text[end:]))
        self.assertTrue(100 < refused < 550, "both outcomes should be well covered")

    def test_every_split_at_the_end_of_the_buffer(self):
        for tail in [b"-123\r\n45, 6\r7,8", b"1 " + BOM + b"2", b"9" * 40]:
            for split in range(len(tail) + 1):
                self.check(b" " * (BUFFER - split) + tail)

    def test_edges(self):
        for text in [b"", BOM, BOM[:2], BOM + BOM, b",", b",5", b"1,", b"1,,2", b"1,-2", b"1 ,2", b"-",
                     b"+-1", b"0" * 31, b"0" * 32, b"\r", b"1\r\r\nx", b"1\n\rx", b"-0", b"0x10"]:
            self.check(text)
