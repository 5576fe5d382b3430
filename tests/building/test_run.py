"""The run script, on a PATH that holds only what it needs, in a copy of the checkout."""

import os
import re
import shutil
import tempfile
from pathlib import Path

from harness import DEMO, cache, program, run, succeed
from projects import ProjectTest

TOOLS = ["sh", "dirname", "readlink", "id", "env", "grep", "sed", "ln", "cat", "mkdir", "rm", "getconf",
         "flock", "sleep", "cc", "as", "ld", "make", "ninja", "cmake", "xargs"]
CHOICES = r"validation: on\ndevice: .*\n.*\n(buffer: .*\n){2}"


class RunScript(ProjectTest):
    def setUp(self):
        super().setUp()
        self.copy_vksquare(self.source)
        self.bin = Path(tempfile.mkdtemp())  # make cannot live in a path with spaces
        self.addCleanup(shutil.rmtree, self.bin)
        self.glslang = os.path.realpath(cache("VKSQUARE_GLSLANG"))
        for name in TOOLS:
            self.provide(name, shutil.which(name))

    def provide(self, name, path):
        (self.bin / name).symlink_to(path)

    def stand_in(self, name, script):
        (self.bin / name).unlink(missing_ok=True)
        (self.bin / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.bin / name).chmod(0o755)

    def shell(self, command, stdin=""):
        return run(["env", "-u", "VULKAN_SDK", f"PATH={self.bin}", "sh", "-c", command],
                   stdin=stdin, cwd=self.folder)

    def check_demo(self, command):
        result = self.shell(command)
        self.assertEqual((result.code, result.out), (0, DEMO), result)

    def test_without_apt_it_lists_what_to_install(self):
        result = self.shell("'the source/run'")
        self.assertEqual((result.code, result.out), (1, ""))
        self.assertRegex(result.err, r"\APlease install these .*: glslang-tools\n\Z")

    def test_a_compiler_of_several_words(self):
        self.provide("my cc", shutil.which("cc"))
        for compiler, missing in [("env cc", ""), ("cc -O0", ""), (self.bin / "my cc", ""),
                                  ("absent -O0", "gcc libc6-dev libvulkan-dev ")]:
            self.assertRegex(self.shell(f"CC='{compiler}' 'the source/run'").err,
                             rf"\APlease install these .*: {missing}glslang-tools\n\Z")
        self.provide("glslang", self.glslang)
        self.check_demo("CC='env cc -O0' 'the source/run'")

    def test_two_at_once_install_once_and_leave_the_streams_to_the_program(self):
        log = Path(self.folder, "log")
        self.stand_in("sudo", 'exec "$@"')
        self.stand_in("apt-get", f'cat; echo noise; echo "$@" >>"{log}"\n'
                                 f'sleep 0.1; ln -sf "{self.glslang}" "{self.bin}/glslang"')
        first = self.shell("cd 'the source' && xargs ./run | { ./run --version; xargs ./run; }", stdin="2 3")
        self.assertRegex(first.out, r"\Avksquare \S+\n16\n81\n\Z")
        self.assertRegex(first.err, r"\AInstalling with apt-get: glslang-tools\nnoise\n"
                                    rf"Building vksquare in .*/the source/build\n({CHOICES}){{2}}\Z")
        self.assertEqual(self.shell("'the source/run' 1.5").code, 2)
        self.assertEqual(log.read_text(),
                         "-qq update\ninstall -y --no-install-recommends glslang-tools\n")

    def test_the_layer_gets_one_try_and_is_never_required(self):
        self.provide("glslang", self.glslang)
        script = self.source / ".scripts/common.sh"
        script.write_text(script.read_text().replace("VkLayer_khronos_validation", "VkLayer_not_there"))
        self.check_demo("'the source/run'")
        self.stand_in("sudo", 'exec "$@"')
        self.stand_in("apt-get", "echo no network; exit 100")
        for setting, tries in [("VK_LAYER_PATH=${VK_LAYER_PATH:-/usr/share/vulkan/explicit_layer.d}", False),
                               ("VK_LAYER_PATH=", True), ("VK_LAYER_PATH=", False)]:
            result = self.shell(f"{setting} 'the source/run' --version")
            self.assertEqual((result.code, result.out[:8]), (0, "vksquare"))
            self.assertEqual("Installing with apt-get: vulkan-validationlayers\n" in result.err, tries)
        self.check_demo("'the source/run'")

    def test_it_reports_a_planted_mistake(self):
        self.provide("glslang", self.glslang)
        main = self.source / "src/main.c"
        main.write_text(main.read_text().replace("USAGE_STORAGE_BUFFER", "USAGE_UNIFORM_BUFFER"))
        result = run([self.source / "run"], validate=False, alarms=True)
        self.assertIn("VUID-VkWriteDescriptorSet-descriptorType-00331", result.out)

    def check_builds_take_turns(self):
        job = ('job() { echo start >>log; sleep 0.1; echo end >>log; }; . "the source/.scripts/common.sh"; '
               "for i in 1 2 3; do locked build job & done; wait; cat log")
        self.assertEqual(self.shell(job).out, "start\nend\n" * 3)

    def test_builds_take_turns(self):
        self.check_builds_take_turns()

    def test_builds_take_turns_without_flock(self):
        (self.bin / "flock").unlink()
        self.provide("perl", shutil.which("perl"))
        self.check_builds_take_turns()

    def test_a_stage_that_stalls_is_ended_and_named(self):
        self.provide("timeout", shutil.which("timeout"))
        result = self.shell('. "the source/.scripts/common.sh"; '
                            'within 9 quick sleep 0 && within 0.1 nap sleep 9')
        self.assertEqual((result.code, result.err), (124, "Gave up after 0.1 seconds: nap\n"))

    def test_a_failed_build_says_why_and_runs_nothing(self):
        self.provide("glslang", self.glslang)
        self.stand_in("cmake", "echo the cause; exit 3")
        result = self.shell("'the source/run' 3")
        self.assertEqual((result.code, result.out), (1, ""))
        self.assertRegex(result.err, r"\ABuilding vksquare in .*\nthe cause\n\Z")

    def test_wherever_the_checkout_is_and_however_it_is_reached(self):
        self.provide("glslang", self.glslang)
        (self.folder / "decoy/the source").mkdir(parents=True)
        (self.folder / "link").symlink_to("the source/run")
        (self.folder / "folder link").symlink_to("the source")
        self.provide("square", self.folder / "link")
        for command in ["CDPATH=decoy:. 'the source/run'", "./link", "square", "cd 'folder link' && ./run"]:
            with self.subTest(command):
                self.check_demo(command)

        # The edit shows that what runs was built from the new place.
        moved = self.source.rename(self.folder / "moved")
        shader = moved / "shaders/square.comp"
        shader.write_text(shader.read_text().replace("* numbers[i]", "* numbers[i] * numbers[i]"))
        result = self.shell("moved/run")
        self.assertEqual((result.code, result.out.split()[-1]), (0, "729"), result)

    def test_warnings_are_shown_when_it_builds(self):
        self.provide("glslang", self.glslang)
        for file, line in [("src/main.c", "#warning from the compiler"),
                           ("shaders/square.comp", "#extension GL_EXT_nonsense : enable")]:
            first, _, rest = (self.source / file).read_text().partition("\n")
            (self.source / file).write_text(f"{first}\n{line}\n{rest}")
        result = self.shell("'the source/run'")
        self.assertEqual(result.out, DEMO)
        self.assertRegex(result.err, "(?s)WARNING: .*GL_EXT_nonsense.*warning: .*from the compiler")
        self.assertRegex(self.shell("'the source/run'").err, rf"\A{CHOICES}\Z")

    def test_a_driver_is_found_wherever_the_loader_looks(self):
        def holds(settings, check):
            return self.shell("unset VK_DRIVER_FILES VK_ICD_FILENAMES VK_ADD_DRIVER_FILES XDG_CONFIG_HOME; "
                              f". 'the source/.scripts/common.sh'; {settings}; {check}").code == 0

        drivers = self.folder / ".config/vulkan/icd.d"
        drivers.mkdir(parents=True)
        (drivers / "made-up.json").touch()
        look = "has_manifest 'icd.d/made-up*.json'"
        self.assertFalse(holds(":", look))
        for setting in ["HOME=$PWD", "XDG_CONFIG_HOME=$PWD/.config", "XDG_CONFIG_DIRS=/none:$PWD/.config",
                        "XDG_DATA_HOME=$PWD/.config", "XDG_DATA_DIRS=/none:$PWD/.config:/nor"]:
            self.assertTrue(holds(setting, look), setting)
        look = "has_manifest() { false; }; has_driver"
        self.assertEqual([holds(setting, look) for setting in [":", "VK_ADD_DRIVER_FILES=x"]], [False, True])

    def test_a_clone_with_autocrlf_and_then_a_newer_sdk(self):
        for command in ["init -q", "add .", "-c user.name=test -c user.email=test commit -qm test",
                        "clone -q -c core.autocrlf=true . ../clone"]:
            succeed(["git", *command.split()], cwd=self.source)
        sdk = self.folder / "old"
        for folder, files in [("bin", [self.glslang]), ("lib", [cache("Vulkan_LIBRARY")]),
                              ("include", Path(cache("Vulkan_INCLUDE_DIR")).glob("v[uk]*"))]:
            (sdk / folder).mkdir(parents=True)
            for file in files:
                (sdk / folder / Path(file).name).symlink_to(file)
        for name in ["old", "new"]:
            sdk = sdk.rename(self.folder / name)
            self.check_demo(f"VULKAN_SDK='{sdk}' clone/run")
            self.assertIn(f"INCLUDE_DIR:PATH={sdk}/",
                          (self.folder / "clone/build/CMakeCache.txt").read_text())

    def test_the_strict_device_builds_alone_and_says_so_once(self):
        command = ["env", "-u", "VKSQUARE_BUILD", self.source / "tests/strict/run", "pi",
                   *program("vksquare")]
        for said in [f"Building the strict device in {self.source}/build/strict\n", ""]:
            result = succeed(command)
            self.assertEqual(result.out, DEMO)
            self.assertRegex(result.err, rf"\A{re.escape(said)}(validation: on\n)?device: Strict Integrated")
        self.assertEqual([path.name for path in (self.source / "build").iterdir()], ["strict"])

    def test_multi_config_build_folder(self):
        self.provide("glslang", self.glslang)
        self.check_demo("cd 'the source' && cmake -B build -G 'Ninja Multi-Config' >&2 && ./run")
        self.assertTrue((self.source / "build/Debug/vksquare").exists())
        self.check_demo("cd 'the source' && cmake -B build -DCMAKE_CONFIGURATION_TYPES=Release >&2 && "
                        "rm -r build/Debug && ./run")
