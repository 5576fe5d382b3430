"""The docs say what the source and the programs say."""

import re
import unittest

from harness import ROOT, program, succeed

PAGES = {page: page.read_text() for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}
README = PAGES[ROOT / "README.md"]
MAIN = (ROOT / "src/main.c").read_text()
LIBRARY = "".join(file.read_text() for file in ROOT.glob("src/vksquare/**/*.h"))


def find_all(pattern, with_changelog=False):
    found = [(page, match) for page, text in PAGES.items() for match in re.finditer(pattern, text)
             if with_changelog or page.name != "CHANGELOG.md"]
    assert found, f"nothing in the docs matches {pattern}"
    return found


def code_lines(text):
    """Without comments, blank lines and indentation."""
    return [line for line in (re.sub(r"//.*", "", line).strip() for line in text.splitlines()) if line]


class Docs(unittest.TestCase):
    def test_excerpts(self):
        for _, match in find_all(r"(?s)<!-- from (\S+) -->\n```\w+\n(.*?)```"):
            source, excerpt = (ROOT / match[1]).read_text(), match[2]
            parts = ("\n".join(code_lines(part)) for part in excerpt.split("...\n"))
            self.assertTrue(re.search("(?s)" + ".*".join(map(re.escape, parts)),
                                      "\n".join(code_lines(source))), excerpt)

    def test_commands_print_what_is_shown(self):
        for _, match in find_all(r"(?s)```console\n\$ (.*?)\n(.*?)```"):
            command, shown = match.groups()
            # test_run.py tests the script itself, which would build while other tests run.
            command = command.replace("./run", f'"{program("vksquare")[0]}"')
            printed = succeed(["sh", "-c", f"{command} 2>&1"], cwd=ROOT, alarms=True).out
            with self.subTest(command):
                self.assertEqual(*(re.sub(r"llvmpipe \(.*?\)|Vulkan 1\.\d|\d+ MiB", "", text)
                                   for text in (shown, printed)))

    def test_broken_programs_differ_as_shown(self):
        for _, match in find_all(r"(?s)```diff\n\$ (.*?)\n(.*?)```"):
            printed = succeed(match[1].split(), cwd=ROOT, alarms=True).out
            change, _, good, bad = (part.split("\n  ")[1:]
                                    for part in re.split(r"\n(?=\S)", printed.rstrip()))
            self.assertIn(change[0].removeprefix("- "), MAIN + (ROOT / "shaders/square.comp").read_text())
            self.assertEqual(match[2].splitlines(), [*(f"-{line}" for line in good if line not in bad),
                                                     *(f"+{line}" for line in bad if line not in good)])

    def test_size_claims(self):
        claimed = int(re.search(r"about (\d+) lines of code", README)[1])
        self.assertAlmostEqual(len(code_lines(MAIN)), claimed, delta=10)

    def test_names_exist(self):
        verbs = "gpu|vksq|vkspv|create|record|pick|open|allocate|submit|begin|read|write|answer"
        for _, match in find_all(rf"`((?:{verbs})_\w+)`"):
            self.assertRegex(MAIN + LIBRARY, rf"[ *]{match[1]}\(")
        for _, match in find_all(r"(?m)^(?:VkResult|void|bool|Gpu\w+) \*?gpu_\w+\([^;]+"):
            self.assertIn(" ".join(match[0].split()), " ".join((LIBRARY).split()))
        for _, match in find_all(r"`((?:tests|src|shaders|examples|\.ci)/[\w./-]+)"):
            self.assertTrue((ROOT / match[1]).exists(), match[1])
        for page, match in find_all(r'<img src="(.*?)"'):
            self.assertTrue((page.parent / match[1]).exists(), match[1])

    def test_links(self):
        for page, match in find_all(r"\]\((?!https:)([^)#]*)(?:#([^)]+))?\)", with_changelog=True):
            target = (page.parent / match[1]).resolve() if match[1] else page
            self.assertTrue(target.exists(), match[0])
            if match[2]:
                headings = re.findall(r"(?m)^#+ (.*)", PAGES[target].lower())
                anchors = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
                self.assertIn(match[2], anchors, f"{page.name}: {match[0]}")
