"""The mutants of the library."""

from mutation.mutant import Mutant

MUTANTS: list[Mutant] = []
