"""What each check can see, by the commands that docs/troubleshooting.md prints."""

import re

from embed.project import from_the_manual
from harness import DEMO, ROOT, layers_are_old, program, run, succeed
from projects import ProjectTest

MAIN, SHADER = "src/main.c", "shaders/square.comp"
DISPATCH = "record_dispatch(commands, &pipeline, set, push, count_workgroups(count), 1, 1);"
COPY_WITH_NO_BARRIER = {MAIN: {
    "= VK_BUFFER_USAGE_STORAGE_BUFFER_BIT": "= VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | "
    "VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT",
    DISPATCH: DISPATCH + "VkBufferCopy all = {0, 0, size};"
                         "vkCmdCopyBuffer(commands, output.handle, input.handle, 1, &all);"}}
LOOP = "for (uint i = gl_GlobalInvocationID.x; i < count; i += invocations)"
EACH = "uint i = gl_GlobalInvocationID.x;"  # the current lavapipe crashes on the checks in a loop
SQUARE = "squares[i] = numbers[i] * numbers[i];"
ADDING = {"writeonly ": "", SQUARE: "squares[i] += numbers[i] * numbers[i];"}
WRITE_PAST = {SHADER: {LOOP: EACH, SQUARE: "squares[i] = 1;"}}
READ_PAST = {SHADER: {LOOP: f"{EACH} if (i < count)", "* numbers[i]": "* numbers[i + 1]"}}
# How each row of the table starts, and edits that make its mistakes.
MISTAKES = {
    "A wrong binding": [{SHADER: {"binding = 1": "binding = 2"}},
                        {SHADER: {"binding = 1": "set = 1, binding = 1"}},
                        {SHADER: {"uint count;": "uint count, more;", "< count": "< count + 0 * more"}}],
    "No pipeline barrier before a copy": [COPY_WITH_NO_BARRIER],
    "No pipeline barrier between": [{MAIN: {DISPATCH: 2 * DISPATCH}, SHADER: edit} for edit in [{}, ADDING]],
    "No barrier to the host": [{MAIN: {"    record_host_barrier(commands);": ""}}, {SHADER: ADDING}],
    "A workgroup that only": [{SHADER: {"= 128": "= 32, local_size_y = 32"}}],
    "A write past": [WRITE_PAST],
    "A read past": [READ_PAST],
    "Floats read as integers": [
        {SHADER: {"int numbers": "float numbers", SQUARE: "squares[i] = int(numbers[i]);"}},
        {MAIN: {"    uint32_t count;\n} Push": "uint32_t count, gain; } Push"},
         SHADER: {"uint count;": "uint gain, count;"}},
        {SHADER: {"void main() {": "shared int t[128]; void main() { t[gl_LocalInvocationID.x] = 1;",
                  "* numbers[i]": "* t[127 - i]"}},
        {SHADER: {"writeonly ": "", SQUARE: "squares[0] += numbers[i];"}},
        {SHADER: {"void main() {": "shared int t[128]; void main() { t[gl_LocalInvocationID.x] = 1;",
                  LOOP: f"{EACH} if (i < count)", "* numbers[i]": "* t[i + 119]"}}],
}
SYNC = from_the_manual("troubleshooting.md", "sh", "VALIDATE_SYNC")


def for_these_layers(word):
    """Of a block's two commands, the first is for layers 1.4, and the second for older ones."""
    commands = re.findall(r"(?m)^VK.*", from_the_manual("troubleshooting.md", "sh", word))
    return commands[layers_are_old()].replace("build/your-program", "./run")


class Checks(ProjectTest):
    def setUp(self):
        super().setUp()
        self.copy_vksquare(self.source)
        self.build = self.source / "build"
        self.configure("-GNinja")

    def edit(self, edits):
        """Starts from the files as they came."""
        for file in [MAIN, SHADER]:
            text = (ROOT / file).read_text()
            for old, new in edits.get(file, {}).items():
                self.assertEqual(text.count(old), 1, old)
                text = text.replace(old, new)
            (self.source / file).write_text(text)

    def shell(self, command):
        """The tests set none of the layer's variables here."""
        result = run(["sh", "-c", command], cwd=self.source, validate=False, alarms=True)
        self.assertIn("device: ", result.err)
        return result.out + result.err

    def test_what_catches_what(self):
        page = (ROOT / "docs/troubleshooting.md").read_text()
        table = page.partition("| What reports it |\n|---|---|\n")[2].partition("\n\n")[0].splitlines()
        gpu_assisted = for_these_layers("GPUAV")
        every_check = ["./run", gpu_assisted, "tests/strict/run minimum-limits,guard ./run"]
        for row, (start, mistakes) in zip(table, MISTAKES.items(), strict=True):
            _, mistake, check, _ = row.split("|")
            self.assertTrue(mistake.startswith(f" {start}"), row)
            named = re.findall(r"`(.*?)`", check) + [gpu_assisted] * ("GPU-assisted" in check)
            for edits in mistakes:
                self.edit(edits)
                for command in named or every_check:
                    with self.subTest(start, edits=edits, command=command):
                        report = r"output: -453128" if "wrong numbers" in check else r"Error|strict: error"
                        printed = self.shell(command)
                        self.assertEqual(bool(re.search(report, printed)), bool(named), printed)

    def test_the_layer_can_be_switched_off(self):
        self.assertIn("validation: off", self.shell("VK_LOADER_LAYERS_DISABLE='*validation' ./run"))

    def test_the_users_settings_win(self):
        self.edit(COPY_WITH_NO_BARRIER)
        for settings, is_on in [("", True), ("VK_LAYER_VALIDATE_SYNC=1", True),
                                ("VK_LAYER_DUPLICATE_MESSAGE_LIMIT=3", True),
                                ("VK_LAYER_VALIDATE_SYNC=0", False),
                                ("VK_KHRONOS_VALIDATION_VALIDATE_SYNC=false", False),
                                ("VK_LAYER_SETTINGS_PATH=/dev/null", False),
                                (": >vk_layer_settings.txt;", False)]:
            self.assertEqual("SYNC-HAZARD" in self.shell(f"{settings} ./run"), is_on, settings)

    def test_a_switch_of_newer_layers_is_not_overridden(self):
        printed = self.shell("VK_LAYER_VALIDATE_BEST_PRACTICES=1 ./run")
        self.assertEqual("BestPractices-" in printed, not layers_are_old())

    def test_the_manual_gives_the_variables_of_the_script(self):
        self.edit({MAIN: {"    const char *answer = NULL;": 'return system("env"); const char *answer;'}})
        by_hand, by_script = (
            set(re.findall(r"(?m)^VK_LAYER_.*", succeed(command, cwd=self.source, validate=False).out))
            for command in [["sh", "-c", f"{SYNC}env"], ["./run"]])
        self.assertEqual(by_hand, by_script)

    def test_right_recipes_stay_quiet(self):
        for command in [["demo-cases", "engine"], ["demo-cases", "batches"], ["examples/scan"]]:
            succeed(["sh", "-c", f'{SYNC}"$@"', "sh", "env", "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation",
                     *program(command[0]), *command[1:]], validate=False)
        self.assertEqual(succeed([self.source / "run"], validate=False).out, DEMO)

    def test_printing_from_a_shader(self):
        self.edit({MAIN: {".apiVersion = VK_API_VERSION_1_1": ".apiVersion = VK_API_VERSION_1_3"}, SHADER: {
            "450": "450\n#extension GL_EXT_debug_printf : require",
            "main() {": 'main() { if (gl_GlobalInvocationID.x == 5) debugPrintfEXT("is %d", numbers[5]);'}})
        self.assertIn("is 5", self.shell(for_these_layers("PRINTF")))
