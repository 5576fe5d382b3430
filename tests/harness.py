"""Runs programs for the tests: on a known driver, under validation, and strict about its messages.

VKSQUARE_BUILD         the build folder (default: build)
VKSQUARE_PROGRAMS      another folder to take the programs from, such as a mutant's
VKSQUARE_DRIVER        a driver's manifest, or "system" for what is installed (default: lavapipe)
VKSQUARE_VALIDATION    "off" where the layers are not to be had
VKSQUARE_LIBRARY_PATH  the LD_LIBRARY_PATH of another Vulkan stack
VKSQUARE_WINE          set if the programs are Windows ones
"""

import glob
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("VKSQUARE_BUILD", ROOT / "build")).resolve()
WINE = "VKSQUARE_WINE" in os.environ
CURRENT_STACK = "VKSQUARE_LIBRARY_PATH" in os.environ
HARDWARE = ["nvidia", "amd", "phone", "apple", "pi", "type-bits"]  # the strict device's memory tables
# Each of those with some of the other words, so that words which touch different things share a run.
PROFILES = [f"{hardware},{others}" for hardware, others in zip(HARDWARE, [
    "main-heap-full,vulkan=1.1", "no-timestamps,copy-family-first", "minimum-limits,no-features",
    "devices=1.0+no-compute+cpu,vulkan=1.2", "wrapping-timestamps,portability,guard", "large-limits"])]
DEMO = "input:  0 1 2 3 4 5 6 7 8 9\noutput: 0 1 4 9 16 25 36 49 64 81\n"

VALIDATION = {
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "VK_LAYER_VALIDATE_SYNC": "1",
    "VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC": "1",
}
# Older layers need this to check synchronization. Newer ones warn that it is deprecated.
OLD_SYNC = {"VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"}
ALARM = re.compile(r"Validation (Error|Warning|Performance|Information)|VUID-|SYNC-HAZARD"
                   r"|strict: error|Sanitizer|runtime error")


@dataclass
class Result:
    code: int
    out: str
    err: str

    def __str__(self):
        return f"exit {self.code}\nstdout: {self.out[:1500]}\nstderr: {self.err[:1500]}"


def cache(name: str, optional: bool = False) -> str:
    """A variable from the build's CMake cache."""
    found = re.findall(rf"^{name}:\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.M)
    assert found or optional, f"the build's cache has no {name}"
    return "".join(found)


def program(name):
    path = Path(os.environ.get("VKSQUARE_PROGRAMS", BUILD), name)
    return ["wine", f"{path}.exe"] if WINE else [str(path)]


def layers_are_old():
    folders = [*os.environ.get("VK_LAYER_PATH", "").split(":"), "/usr/share/vulkan/explicit_layer.d"]
    for folder in filter(None, folders):
        manifest = Path(folder, "VkLayer_khronos_validation.json")
        if manifest.exists():
            return '"validate_sync"' not in manifest.read_text()
    return True


def lavapipe():
    manifests = sorted(glob.glob("/usr/share/vulkan/icd.d/lvp_icd*.json"))
    assert manifests, "lavapipe is not installed (Debian, Ubuntu: mesa-vulkan-drivers)"
    return ":".join(manifests)


def environment(driver=None, validate=True):
    env = dict(os.environ, VKSQUARE_BUILD=str(BUILD))
    driver = driver or env.get("VKSQUARE_DRIVER") or lavapipe()
    if "VKSQUARE_LIBRARY_PATH" in env:
        env["LD_LIBRARY_PATH"] = env["VKSQUARE_LIBRARY_PATH"]
    if driver != "system":
        env["VK_DRIVER_FILES"] = env["VK_ICD_FILENAMES"] = str(driver)
    if validate and env.get("VKSQUARE_VALIDATION") != "off":
        env.update(VALIDATION, **(OLD_SYNC if layers_are_old() else {}))
    return env


def run(command, stdin="", profile=None, driver=None, validate=True, alarms=False,
        stdout=subprocess.PIPE, cwd=None):
    """With a profile, runs on the strict device. Any alarm fails the test, unless it is expected."""
    command = [*([ROOT / "tests/strict/run", profile] if profile else []), *command]
    done = subprocess.run([str(word) for word in command], env=environment(driver, validate),
                          stdout=stdout, stderr=subprocess.PIPE, timeout=600, cwd=cwd, input=stdin.encode())
    texts = [(text or b"").decode(errors="replace") for text in (done.stdout, done.stderr)]
    result = Result(done.returncode, *(t.replace("\r\n", "\n") if WINE else t for t in texts))
    raised = [line for line in (result.out + result.err).splitlines() if ALARM.search(line)]
    assert alarms or not raised, "\n".join([*raised[:5], str(result)])
    return result


def succeed(command, **options):
    result = run(command, **options)
    assert result.code == 0, f"{command}\n{result}"
    return result
