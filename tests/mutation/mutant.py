"""A line that is easy to forget: how to break it, and what must then go wrong."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Mutant:
    name: str
    summary: str
    old: str  # must occur once in the file; any white space matches any other
    new: str
    test: str  # the test of the suite that must fail, as in "demo.Strict.test_phone",
    reason: str  # and a regular expression for why
    profile: str  # the strict device's profile,
    command: str = "vksquare 3 4 5"  # and the command that shows the symptom on it
    file: str = "src/main.c"
