"""GPU-assisted and best-practices validation. They need current layers: see stacks/current."""

import re
import tempfile
import unittest
from pathlib import Path

from harness import BUILD, ROOT, lavapipe, run, succeed
from mutation.mutate import MUTANTS, build
from examples.test_examples import EXAMPLES
from stream.test_stream import SHADERS

WARNINGS = "VK_LAYER_REPORT_FLAGS=error,warn,perf"
# The layers advise against GPU-assisted and core checks together. The driver is the system's, because
# lavapipe 26.2 follows a null pointer in the checks that they add to the loops of sum and nbody.
GPU_ASSISTED = ["VK_LAYER_GPUAV_ENABLE=1", "VK_LAYER_VALIDATE_CORE=0", f"VK_DRIVER_FILES={lavapipe()}"]
BEST_PRACTICES = ["VK_LAYER_VALIDATE_BEST_PRACTICES=1"]
# GPU-assisted validation reports the features that it switches on for itself.
LAYER_ADJUSTS_ITSELF = {"WARNING-Setting-Limit-Adjusted"}
# We offer room for 32 queue families without first asking for the count, which is valid and shorter.
# And sharing one allocation matters only for thousands of buffers, where main.c has two.
DELIBERATE = {"BestPractices-GetPhysicalDeviceQueueFamilyProperties-CountMismatch",
              "BestPractices-vkBindBufferMemory-small-dedicated-allocation"}


class DeepValidation(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        shim = BUILD / "no_robustness.so"
        succeed(["cc", "-shared", "-fPIC", ROOT / "tests/stacks/no_robustness.c", "-o", shim])
        cls.unprotected = [*GPU_ASSISTED, f"LD_PRELOAD=./{shim.name}"]

    def messages(self, settings, *command):
        result = run(["env", WARNINGS, *settings, *command], alarms=True, cwd=BUILD)
        self.assertEqual(result.code, 0, result)
        return set(re.findall(r"Validation [\w ]+: \[ (\S+) \]", result.out + result.err))

    def test_gpu_assisted(self):
        for command in [["vksquare"], ["demo-cases", "engine"],
                        *(["stream-cases", case] for case in [*SHADERS, "other_types", "random_copies"]),
                        *([f"examples/{name}"] for name in EXAMPLES)]:
            with self.subTest(command):
                found = self.messages(self.unprotected, BUILD / command[0], *command[1:])
                self.assertEqual(found - LAYER_ADJUSTS_ITSELF, set())

    def test_gpu_assisted_sees_a_planted_overrun(self):
        with tempfile.TemporaryDirectory() as folder:
            build(next(mutant for mutant in MUTANTS if mutant.name == "bounds-check"), Path(folder))
            found = self.messages(GPU_ASSISTED, Path(folder, "vksquare"))
        self.assertRegex(" ".join(found), "VUID-vkCmdDispatch-storageBuffers")

    def test_robust_access_hides_an_overrun_in_the_library(self):
        for settings, is_seen in [(GPU_ASSISTED, False), (self.unprotected, True)]:
            found = self.messages(settings, BUILD / "stream-cases", "overrun_of_an_array")
            self.assertEqual("VUID-vkCmdDispatch-storageBuffers" in " ".join(found), is_seen)

    def test_best_practices(self):
        self.assertEqual(self.messages(BEST_PRACTICES, BUILD / "vksquare"), DELIBERATE)
