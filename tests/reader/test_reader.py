"""The number reader with no GPU behind it: examples of each rule, and seeded property tests."""

import csv
import io
import json
import random
import re
import unittest
from fractions import Fraction

from harness import lines, program, run

BOM, MINUS, NO_BREAK, NARROW = "\ufeff", "\u2212", "\u00a0", "\u202f"
READ_SIZE = 32768
NOTE = r'vksquare: line \d+: skipped ".+" as a title or header\n'
COMMENT = r'vksquare: line \d+: skipped "{}" as the start of a comment, though it could be a spread.*\n'
DOUBT = r"vksquare: line \d+: the row has more numbers than its header has columns, .+\n"
SEPARATORS = [" ", "\t", "\n", "\r", "\r\n", ";", ", ", ",\n", "\n\n", " ; ", "\x0b"]
TITLES = ["value", "My numbers 2024", "Monday, May 5", "All 1,000 of them", "Größe", "=====", "# 12", ""]
ODDITIES = [",", "-", "+", ".", "e", "x", "0", "9", "\x00", "\x1a", "\xff", "46340", "46341", "e3", ".0",
            ".5", "2147483648", "4294967296", "0" * 70, "%s", "_", "e-1", " ", "\n", NO_BREAK, MINUS, BOM]
ENCODINGS = [("", "utf-8"), (BOM, "utf-8"), (BOM, "utf-16-le"), (BOM, "utf-16-be")]

ACCEPTED = {
    "separators": [
        ("", []), (BOM, []), (",;\n", []), ("# only this", []), ("1,2,3", [1, 2, 3]), (",5", [5]),
        ("10,20,30\n", [10, 20, 30]), ("1,,2 ,3,", [1, 2, 3]), ("1,-2;3", [1, -2, 3]), ("1,5", [1, 5]),
        ("1,\t2,3", [1, 2, 3]), ("1,2,3\t4", [1, 2, 3, 4]), ("2024,01,15", [2024, 1, 15]),
    ],
    "quotes and brackets": [
        ('"1","","-2"\n""\n" 3 "', [1, -2, 3]), ("['1', '2']", [1, 2]), ('"1,2,3"', [1, 2, 3]),
        ("[]", []), ("[[1,2],\n [3,4]]", [1, 2, 3, 4]), ("(1,)", [1]), ("{1,2};", [1, 2]),
        ("[ 1.  2. -3.]", [1, 2, -3]), ('"1 2 300"', [1, 2, 300]), ("[\n  1,\n  2\n]\n", [1, 2]),
    ],
    "floats": [
        ("1.0 1e3 1.00E+03 1.000000000000000000e+00", [1, 1000, 1000, 1]), ("-0.0 0e99999999999", [0, 0]),
        ("4.634e4 463400e-1 .5e1 1.e1", [46340, 46340, 5, 10]), (f"1{'0' * 40}e-40", [1]),
    ],
    "unicode": [
        (f"{MINUS}5 10e{MINUS}1", [-5, 1]), (f"{NO_BREAK}1{NO_BREAK}2{NARROW}", [1, 2]),
        (f"1\n{BOM}2{BOM}3", [1, 2, 3]), (b"1\xa02", [1, 2]),
    ],
    "comments": [("# a\n1 # 2\n3#4\r5,# \"[\n#INFO 6", [1, 3, 5]), ("[1, # one\n 2]", [1, 2])],
    "one reading": [
        ("001 002", [1, 2]), ("5 100", [5, 100]), ("001 100 002", [1, 100, 2]), ("1  000", [1, 0]),
        ("0 000", [0, 0]), ("1234 007", [1234, 7]), ("1 0000", [1, 0]), ("1, 000", [1, 0]),
        ("100 099 098 097 096 095 094 093", range(100, 92, -1)), ("1234,567", [1234, 567]),
        ("0.000 1234.000 1.0000", [0, 1234, 1]), ("1.000e3", [1000]), ("001,002", [1, 2]),
    ],
    "evidence": [
        ("12,345,7", [12, 345, 7]), ("7,12,345", [7, 12, 345]), ("12,345,-7", [12, 345, -7]),
        ("12,345,,", [12, 345]), (",12,345", [12, 345]), ('"7",12,345', [7, 12, 345]),
        ("1,2\n12,345", [1, 2, 12, 345]), ("[12,345]", [12, 345]), ("a,b\n12,345,", [12, 345]),
        ("id,code\n1,007", [1, 7]), ("sep=,\nx,y\n12,345", [12, 345]), ("a;b\nc,d\n1,2", [1, 2]),
        (",".join(["100"] * 8), [100] * 8), ("2.0\n1.000", [2, 1]), ("[1.000]", [1]),
        (f"1{NO_BREAK}2{NO_BREAK}345", [1, 2, 345]),
    ],
    "titled lists, and tables that fit": [
        ("My numbers\n1 2 3", [1, 2, 3]), ("My numbers\n100 200 300\n5 100", [100, 200, 300, 5, 100]),
        ("values\n1,2,3\n10,20,30\n1, 2", [1, 2, 3, 10, 20, 30, 1, 2]), ("values\n[1,2]", [1, 2]),
        ("values\n3 5 100\n5 100 7\n100 200", [3, 5, 100, 5, 100, 7, 100, 200]), ("x y\n1 234", [1, 234]),
        ("a;b\n1 2;3", [1, 2, 3]), ("a,b\n12,50,,", [12, 50]), ("a, b\n12,50", [12, 50]),
        ("sep=,\n1,2,3\n1 234,5,6", [1, 2, 3, 1, 234, 5, 6]), ("a;b;c\n1 234;5", [1, 234, 5]),
    ],
    "comments that are not errors": [
        ("########\n1 ## two\n#### Part\n2,#\n3, #TODO\n4\t#TODO", [1, 2, 3, 4]),
        ("#ID,VALUE\n#1,2\n#,a\n1,# 2,3\n4, #note,5\n#!/bin/sh\n6 #TODO! later", [1, 4, 6]),
        ("#NV12 frame sizes\n1\n#INF_VALUE 5\n2 #INF=99999\n3#NV12", [1, 2, 3]),
        ("#Error bars follow\n1\n#Error bars follow\n#Errors;2\n#Error: 3", [1]),
        ("1\n####\n#### \n1\t#### Part 2\n2, #### Part", [1, 1, 2]),
        ("#INFO 1\n#IND2 5\n#INF\u00c9RIEUR 5\n3 #Why? see 4\n#Name?", [3]),
        ("#\u0417\u0410\n#\u0432\u0430\u0436\u043d\u043e!\n#\u8f93\u5165/\u8f93\u51fa\n5", [5]),
    ],
}

# By the doubt that the note names: the text, its numbers, and the line of the first row that is too wide.
QUESTIONED = {
    "the comma may be a decimal one": [
        ("Preis\n12,50\n3,75", [12, 50, 3, 75], 2), ("total\n7\n1,23,456", [7, 1, 23, 456], 3),
        ("Preis in EUR\n-12,5", [-12, 5], 2), ("a,b\n1,2,3\n5,12,345", [1, 2, 3, 5, 12, 345], 2),
        ("a\tb\n7\t1,23,456", [7, 1, 23, 456], 2), ("sep=,\nx\n12,345", [12, 345], 3),
    ],
    "the space may group thousands": [
        *((f"a{s}b\n1 234{s}5", [1, 234, 5], 2) for s in ";\t,"), ("a,b\n5,1 234", [5, 1, 234], 2),
        ("a;b;c\n1;2;3\n1 234;;5", [1, 2, 3, 1, 234, 5], 3), ("total\n12 345", [12, 345], 2),
        ("sep=;\na;b\n1 234 567;5", [1, 234, 567, 5], 3),
    ],
}
NAMED_ERRORS = ["#NUM!", "#N/A", "#NV", "#DIV/0!", "#FIELD!", "#BLOCKED!", "#CONNECT!", "#BUSY!", "#UNKNOWN!",
                "#PYTHON!", "#GETTING_DATA", "#Error"]
OTHER_ERRORS = ["#\u00a1VALOR!", "#\u041f\u0415\u0420\u0415\u041d\u041e\u0421!", "#\u041d/\u0414", "#N/D",
                "#JM\u00c9NO?", "#BA\u015eV!"]

# Comments with the shape of an error: the text, its numbers, and the word that the one note quotes.
TOLD = [
    ("#FIXME!\n1\n2", [1, 2], "#FIXME!"), ("1,2,#TODO, fix 3\n4", [1, 2, 4], "#TODO"),
    ("##\tnote\n5", [5], "##"), ("5\n\t##\n7", [5, 7], "##"), ("4;#ARG!;;\n9", [4, 9], "#ARG!"),
    ("1 #TODO! rows 2,3\n4", [1, 4], "#TODO!"), ("1\t#TODO! rows 2,3\n4", [1, 4], "#TODO!"),
    ("#N/A values removed\n5", [5], "#N/A"), (" #NUM! cells were removed in 2024, by Ann\n5", [5], "#NUM!"),
    ("#Error,Value\n1,2", [1, 2], "#Error"), ("5 #Error\n#Errata", [5], "#Error"),
    ("5\n#Error, see below", [5], "#Error"), ("5\n####\t\n7", [5, 7], "####"),
    ("##########,,\n# Title,,\n1,2,3", [1, 2, 3], "#" * 10), ("##\t\t##\n1", [1], "##"),
    ("####,####\n1,2", [1, 2], "####"), ("5\t##\n7", [5, 7], "##"), ("1 2 3\t####", [1, 2, 3], "####"),
    ("#Error\n1\n2", [1, 2], "#Error"), ("5\n#Error\n6", [5, 6], "#Error"), ("404\t#Error", [404], "#Error"),
    ("1;2\n#Error;#Error", [1, 2], "#Error"), ("1,#Error #", [1], "#Error"), ("2,#### Part", [2], "####"),
    ("1;#Div/0!;3", [1], "#Div/0!"), ("4;#Deleted;6", [4], "#Deleted"), ("1,#00FF00,2", [1], "#00FF00"),
    ("1,#2,3", [1], "#2"), ("4,#note,5", [4], "#note"), ("#Name?;5;6", [], "#Name?"),
    ("1\t#Num!\t3", [1], "#Num!"), ("#INF = 1000\n5", [5], "#INF"), ("#N/A   = -1\n5", [5], "#N/A"),
]

# By the cause that the message names: the text, the numbers before the fault, and what is quoted.
REFUSED = {
    "The comma may group thousands": [
        ("1,000", [], "1,000"), ("12,345", [], "12,345"), ("-1,234,567\n", [], "-1,234,567"),
        ("value\n7\n12,345\n", [7], "12,345"), ('a,b\n1,"1,000"', [1], "1,000"), ("[1,000]", [], "1,000"),
        ('1,2\n"12,345"', [1, 2], "12,345"), ("5, 12,345, 6", [5], "12,345"), ("(12,345)", [], "12,345"),
        ("1,234.00", [], "1,234.00"), ("1,2\n1,000", [1, 2], "1,000"), ("12,345,\n", [], "12,345"),
        ("Monday, May 5\n1,234", [], "1,234"), ("All 1,000\n1,234", [], "1,234"),
        ('"a,b"\n1,234', [], "1,234"), ("# a,b\n1,234", [], "1,234"),
    ],
    "more cells than the header": [("a,b\n5,12,345", [5], "12,345"), ("a,b\n1,000,5", [], "1,000")],
    "where semicolons separate": [
        ("1,5;2,5", [], "1,5"), ("1;2,5", [1], "2,5"), ("a;b\n1,5", [], "1,5"), ("1,0 ; 2", [], "1,0"),
        ("sep=;\na,b\n1,5", [], "1,5"), ("1;2\n3,4", [1, 2], "3,4"),
    ],
    "with commas or with semicolons, not both": [("1,5 2;3", [1, 5, 2], ";")],
    "may be a decimal one": [
        ('"1,5"', [], "1,5"), ("12,00", [], "12,00"), ("1,25E+03", [], "1,25E+03"),
        ("1,5\t2,5", [], "1,5"), ("1\t2,5", [1], "2,5"), ("a\tb\n1,5", [], "1,5"),
    ],
    "the space may group thousands": [
        ("1 000", [], "1 000"), ("5\n-12 050\n", [5], "-12 050"), ("100 000 000", [], "100 000 000"),
        ("007\n1 000", [7], "1 000"), ('"12 345"', [], "12 345"), ("1 000.00", [], "1 000.00"),
        (f"12{NO_BREAK}345", [], r"12\xC2\xA0345"), (f"1{NARROW}000", [], r"1\xE2\x80\xAF000"),
    ],
    "the point may group thousands": [
        ("1.000", [], "1.000"), ("7\n-12.345", [7], "-12.345"), ("1.000,00", [], "1.000"),
    ],
    "has a fraction": [
        ("1.5", [], "1.5"), ("1e-1", [], "1e-1"), ("1e-99999999999", [], "1e-99999999999"),
        ("1.00000000000000000001", [], "1.00000000000000000001"),
    ],
    "out of range": [("4.6341e4", [], "4.6341e4"), ("1e99999999999", [], "1e99999999999")],
    "not a whole decimal number": [
        ("12abc\n1", [], "12abc"), ("1\nvalue\n2", [1], "value"), ("1 x", [1], "x"), ("$5\n1", [], "$5"),
        ("0x10", [], "0x10"), ("+-1", [], "+-1"), ("1e", [], "1e"), ("1 .", [1], "."), ("1-2", [], "1-2"),
        ("1'000", [], "1'000"), ('"1""2"', [], '1""2'), ("NaN,1\n2,3", [], "NaN"), ("5(3)", [], "5(3"),
        ("1,#N/A,3", [1], "#N/A"), ("#DIV/0!\n1", [], "#DIV/0!"), ("1.#INF", [], "1.#INF"),
        ("5,####,7", [5], "####"), ("####;7", [], "####"), ("5\t##\t7", [5], "##"),
        ("5,#,7", [5], "#"), ("a,b\n1,####\n3,4", [1], "####"), ("4;#Error", [4], "#Error"),
        ("1;#### \n", [1], "####"), ("1,####,,", [1], "####"), ("1,####,####", [1], "####"),
        (",####\n1,2", [], "####"), ("5\n#FIELD!\n6", [5], "#FIELD!"), ("5\t#Error\t6", [5], "#Error"),
        ("a;b;c\n1;2;3\n#Error;607;21", [1, 2, 3], "#Error"), ("5\n#INF = 1000", [5], "#INF"),
        ("5 -1.#IND-1.#IND 6", [5], "-1.#IND-1.#IND"), ("1.#INF% 5", [], "1.#INF%"),
        ("1.#INF00", [], "1.#INF00"), ("1,#QNAN0", [1], "#QNAN0"), (b"#N/A\xa0997", [], "#N/A"),
        ("5\n#N/A values removed", [5], "#N/A"), ("#N/A 7\n5", [], "#N/A"), ("#N/A N/A,3", [], "#N/A"),
        ("#N/A N/A\tAnn\n5", [], "#N/A"), (",#N/A N/A\n5", [], "#N/A"),
        ("5;#YOK;7", [5], "#YOK"), ("5 #NUM! 7", [5], "#NUM!"),
        ("1,#N/A N/A,3", [1], "#N/A"), ("1,#DIV/0! x,3", [1], "#DIV/0!"), (f"#N/A{NO_BREAK}997", [], "#N/A"),
        ("4;#ARG!;9", [4], "#ARG!"), ("1,#ARG! x,3", [1], "#ARG!"), (f"#N/D{NO_BREAK}997", [], "#N/D"),
        ("4;#ARG!" + ";" * 50000 + '"-9"', [4], "#ARG!"), ("1.#SNAN", [], "1.#SNAN"),
        ('"#5",6', [], "#5"), ("[\nnull,\n1]", [], "null"), ("\u20135\n1", [], r"\xE2\x80\x935"),
        (b"\xff\xfe1\x002", [], r"1\xEF\xBF\xBD"), (b"\xff\xfe1\x00\x00\xd8 \x00", [], r"1\xEF\xBF\xBD"),
        ("\uff13\n1", [], r"\xEF\xBC\x93"), ("\u0663\n1", [], "\u0663"),
    ],
    "no line starts with one": [("value", [], "value"), ("Ann,12\nBob,13\n", [], "Ann,12")],
    "not closed": [("[1, 2", [1, 2], "["), ('1,"23', [1], '"'), ('"1 \n2"', [1], '"')],
    "no opening bracket": [("x = [1,\n2]", [2], "]"), ("[1)", [1], ")")],
    "nested too deeply": [("[" * 65, [], "[")],
    "control character": [(b"PK\x03\x04\n1", [], r"PK\x03"), ("a\n1".encode("utf-16-le"), [], r"a\x00")],
}


def read(text, *piece_size):
    return run([*program("reader-echo"), *piece_size], stdin=text, validate=False)


def random_number(generator):
    """Of any length, so that many neighbours look like groups of thousands."""
    limit = generator.choice([9, 99, 999, 999, 46340])
    return generator.randint(-limit // 4, limit)


def spell(generator, number):
    text = generator.choice(["{}", "{}", "{:+}", "{:09}", "{}.0", "{:.2f}", "{:.4E}", "{:.18e}", '"{}"'])
    return text.format(number).replace("-", generator.choice(["-", "-", MINUS]))


def value_of(cell):
    """By exact arithmetic. None unless it is a whole number in range."""
    if len(cell) > 63 or not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", cell):
        return None
    mantissa, _, exponent = cell.lower().partition("e")
    value = Fraction(mantissa) * Fraction(10) ** max(-999, min(999, int(exponent or 0)))
    return int(value) if value.denominator == 1 and value**2 < 2**31 else None


class ReaderTest(unittest.TestCase):
    def read_in_pieces(self, text, piece_size=1):
        result = read(text)
        self.assertEqual(read(text, piece_size), result, text[-200:])
        return result

    def check(self, text, numbers, piece_size=1, notes=NOTE):
        result = self.read_in_pieces(text, piece_size)
        self.assertEqual((result.code, result.out), (0, lines(numbers)), (text[:200], result.err))
        self.assertRegex(result.err, rf"\A({notes})*\Z")
        return result

    def check_questioned(self, text, numbers, line, doubt):
        result = self.read_in_pieces(text)
        self.assertEqual((result.code, result.out), (0, lines(numbers)), (text, result.err))
        self.assertRegex(result.err, rf"\A({NOTE})+vksquare: line {line}: the row has more numbers than its "
                                     rf"header has columns, and {doubt}.*\n\Z", text)


class Examples(ReaderTest):
    def test_accepted(self):
        for kind, examples in ACCEPTED.items():
            for text, numbers in examples:
                with self.subTest(kind, text=text):
                    self.check(text, numbers)

    def test_refused(self):
        for cause, examples in REFUSED.items():
            for text, numbers, quoted in examples:
                with self.subTest(cause, text=text):
                    result = self.read_in_pieces(text)
                    self.assertEqual((result.code, result.out), (2, lines(numbers)))
                    self.assertRegex(result.err, rf'\A({NOTE})*({DOUBT})?vksquare: line \d: '
                                                 rf'"{re.escape(quoted)}" .*{cause}.*\n\Z')

    def test_questioned(self):
        for doubt, examples in QUESTIONED.items():
            for text, numbers, line in examples:
                with self.subTest(doubt, text=text):
                    self.check_questioned(text, numbers, line, doubt)

    def test_a_comment_like_an_error_is_told(self):
        for text, numbers, quoted in TOLD:
            result = self.check(text, numbers, notes=COMMENT.format(re.escape(quoted)))
            self.assertEqual(result.err.count("\n"), 1, text)

    def test_each_such_comment_is_told_up_to_a_limit(self):
        result = self.read_in_pieces("#FIXME!\nWert\n10\n#VALEUR!\n20\n#BEZUG!\n30")
        self.assertEqual((result.code, result.out), (0, lines([10, 20, 30])))
        self.assertEqual(re.findall(r'line (\d): skipped "(#.*)"', result.err),
                         [("1", "#FIXME!"), ("4", "#VALEUR!"), ("6", "#BEZUG!")])
        result = read("#BEZUG!\n" * 1000 + "5")
        self.assertEqual((result.code, result.out, result.err.count("\n")), (0, "5\n", 21))
        self.assertIn("line 21: skipping all further comments", result.err)

    def test_a_long_row_with_both_joints(self):
        header = ",".join(["a"] * 2000)
        self.check(lines([header, ",".join(["1 234"] * 999)]), [1, 234] * 999)
        self.check_questioned(lines([header, ",".join(["1 234"] * 2000)]), [1, 234] * 2000, 2, "the space")

    def test_titles_are_quoted(self):
        text = f"{BOM}sep=;\r\n\r\n# note\r\n  Größe 2024 \u20AC\r\n{'x' * 99999}\r\n5"
        for encoding in ["utf-8", "utf-16-le", "utf-16-be"]:
            notes = re.findall(r'line (\d): skipped "(.*)"', self.check(text.encode(encoding), [5], 3).err)
            self.assertEqual(notes, [("1", "sep=;"), ("4", r"Größe 2024 \xE2\x82\xAC"),
                                     ("5", "x" * 80 + "...")])

    def test_many_titles_make_few_notes(self):
        result = read("title\n" * 1000 + "5")
        self.assertEqual((result.code, result.out, result.err.count("\n")), (0, "5\n", 21))
        self.assertIn("line 21: skipping all text", result.err)

    def test_line_numbers(self):
        for text, line in [("1\r\r\nx", 3), ("1\n\rx", 3), ("t\r\n# c\r1\nx", 4), ("\n[1,\n[2]\n", 2)]:
            self.assertIn(f"line {line}: \"", self.read_in_pieces(text).err)

    def test_every_split_at_the_end_of_the_buffer(self):
        tail = f"{MINUS}123\r\n12,345,6\r1e1 1 000".encode()
        for split in range(len(tail) + 1):
            result = read(b" " * (READ_SIZE - split) + tail)
            self.assertEqual(result.out, lines([-123, 12, 345, 6, 10]))
            self.assertIn('line 3: "1 000" is ambiguous', result.err)


class Properties(ReaderTest):
    def test_any_spelling_reads_back(self):
        generator = random.Random(1)
        separators = [*SEPARATORS, " # 1,000 [\n", f" {NO_BREAK}", f"\n{BOM}", ';"";']
        for count in [*range(1, 80), 20000]:
            numbers = [random_number(generator) for _ in range(count)]
            text = lines(generator.sample(TITLES, generator.randint(0, 3)))
            text += "".join(spell(generator, number) + generator.choice(separators) for number in numbers)
            mark, encoding = generator.choice(ENCODINGS)
            self.check((mark + text).encode(encoding), numbers, generator.randint(1, 9), f"{NOTE}|{DOUBT}")

    def test_tables_as_the_csv_module_writes_them(self):
        generator = random.Random(2)
        for width in [*range(1, 6)] * 20 + [3000]:
            rows = [[random_number(generator) for _ in range(width)] for _ in range(20)]
            if generator.random() < 0.5:
                first = [f"column {chr(ord('a') + i % 26)}" for i in range(width)]
            else:  # with no header, it takes a first row that has one reading
                first = [generator.randint(1000, 9999) for _ in range(width)]
            file = io.StringIO()
            quoting = generator.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])
            csv.writer(file, delimiter=generator.choice(",,,;\t"), quoting=quoting).writerows([first, *rows])
            numbers = [cell for row in [first, *rows] for cell in row if isinstance(cell, int)]
            self.check(file.getvalue(), numbers, generator.randint(1, 9))

    def test_lists_as_json_and_python_write_them(self):
        generator = random.Random(3)
        for _ in range(15):
            rows = [[generator.choice([int, float])(random_number(generator))
                     for _ in range(generator.randint(0, 4))] for _ in range(4)]
            numbers = [int(cell) for row in rows for cell in row]
            for text in [json.dumps(rows, separators=(",", ":")), json.dumps(rows, indent=2),
                         repr([tuple(row) for row in rows])]:
                self.check(text, numbers)

    def test_grouped_thousands_are_never_read_as_two_numbers(self):
        generator = random.Random(4)
        for mark in [",", ".", NO_BREAK, NARROW]:
            for frame in ["{}", "value\n7\n{}\n8\n", 'a,b\n7,"{}"\n', "7;{};8", "7, {}, 8", "7\t{}"] * 3:
                number = generator.choice([-1, 1]) * generator.randint(1000, 10**generator.randint(4, 5))
                result = read(frame.format(f"{number:,}".replace(",", mark)))
                self.assertEqual((result.code, result.out), (2, "7\n" * ("7" in frame)), result)
                self.assertIn("is ambiguous", result.err)

    def test_a_number_split_under_a_header_never_passes_in_silence(self):
        generator = random.Random(7)
        for _ in range(60):
            width, separator = generator.randint(2, 4), generator.choice(",;\t")
            rows = [[str(generator.randint(1000, 9999)) for _ in range(width)] for _ in range(4)]
            forms = [("{} {}", "the space may group"), *[("{},{}", "the comma may")] * (separator == ",")]
            form, doubt = generator.choice(forms)
            line = generator.randrange(4)
            second = generator.randint(100, 999) if " " in form else generator.randint(10, 99)
            rows[line][generator.randrange(width)] = form.format(generator.randint(1, 999), second)
            text = lines(separator.join(row) for row in ["abcd"[:width], *rows])
            self.check_questioned(text, re.findall(r"\d+", text), line + 2, doubt)

    def test_an_error_cell_never_hides_a_number(self):
        generator = random.Random(8)
        for cell in [*NAMED_ERRORS, *OTHER_ERRORS] * 4:
            row = [str(generator.randint(1000, 9999)) for _ in range(generator.randint(0, 3))]
            at = generator.randint(0, len(row))
            separator = generator.choice(",;\t")
            text = separator.join([*row[:at], cell, *row[at:]]) + "\r\n5\r\n"
            mark, encoding = generator.choice(ENCODINGS)
            may_be_a_word = cell == "#Error" and (not row or separator == "\t")
            if (cell in OTHER_ERRORS or may_be_a_word) and at == len(row):
                self.assertTrue(self.check((mark + text).encode(encoding), [*row, 5],
                                           notes=COMMENT.format(".+")).err)
                continue
            result = self.read_in_pieces((mark + text).encode(encoding))
            self.assertEqual((result.code, result.out), (2, lines(row[:at])), text)
            self.assertIn("is not a whole decimal number", result.err)

    def test_floats_are_decided_exactly(self):
        generator = random.Random(5)
        cells = ["{}.{}e{}".format(*("".join(generator.choices("0000014", k=generator.randint(1, 22)))
                                     for _ in range(2)), generator.randint(-22, 22)) for _ in range(30000)]
        whole = [cell for cell in cells if value_of(cell) is not None]
        self.assertGreater(len(whole), 300)
        self.check(" ".join(whole), map(value_of, whole))
        for cell in [cell for cell in cells[:150] if value_of(cell) is None]:
            result = read(cell)
            self.assertEqual((result.code, result.out), (2, ""), cell)

    def test_damaged_text_is_refused_or_read_as_it_stands(self):
        generator = random.Random(6)
        refused = 0
        for _ in range(400):
            text = "".join(f"{random_number(generator)}{generator.choice(SEPARATORS)}" for _ in range(5))
            at = generator.randint(0, len(text))
            text = "0\n" + text[:at] + generator.choice(ODDITIES) + text[at + generator.randint(0, 2):]
            cells = list(re.finditer(rf"[^ \t-\r;,{NO_BREAK}{BOM}]+", text.replace(MINUS, "-")))
            values = [value_of(cell[0]) for cell in cells]
            result = read(text, generator.choice([1, 2, READ_SIZE]))
            count = result.out.count("\n")
            self.assertEqual(result.out, lines(values[:count]), repr(text))
            if result.code == 0:
                self.assertEqual(count, len(cells), repr(text))
            elif "is ambiguous" not in result.err:
                self.assertIsNone(values[count], repr(text))
                line = len(re.split(r"\r\n|\r|\n", text[:cells[count].start()]))
                self.assertRegex(result.err, rf'\Avksquare: line {line}: ".+" [ -~]+\n\Z')
            refused += result.code == 2
        self.assertTrue(100 < refused < 350, "both outcomes should be well covered")
