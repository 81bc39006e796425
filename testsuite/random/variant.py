"""What is generated for a seed and how it is built, so that the seed reproduces a failure."""

import random
from collections.abc import Iterable
from dataclasses import dataclass
from types import ModuleType

from testsuite.random import (
    c_focused,
    c_nests,
    c_program,
    cxx_program,
    fortran_nests,
    fortran_program,
)
from testsuite.random.program import is_outsized

# Seeds take these in turn. Within a block, all that take the same turn share a unit.
TURNS = [
    (c_program, ".c"),
    (c_nests, ".c"),
    (cxx_program, ".cpp"),
    (c_program, ".c"),
    (fortran_program, ".f90"),
    (c_nests, ".c"),
    (c_program, ".c"),
    (fortran_nests, ".f90"),
    (c_focused, ".c"),
    (c_nests, ".c"),
]
BLOCK = 25 * len(TURNS)


@dataclass(frozen=True)
class Variant:
    generator: ModuleType
    suffix: str
    level: str
    unlimited: bool
    counts_guards: bool
    tile_size: int | None
    verifies: bool

    @staticmethod
    def of(seed: int) -> "Variant":
        block, turn = seed // BLOCK, seed % len(TURNS)
        generator, suffix = TURNS[turn]
        level = "-O3" if (block + turn) % 2 else "-O2"
        # Counting adds stores to the code under test, so half of the programs go without.
        counts = suffix != ".f90" and (block + turn) // 2 % 2 == 0
        dice = random.Random(block * len(TURNS) + turn)
        tile_size = dice.choice([2, 3, None])
        unlimited = dice.random() < 0.75
        # GCC's verifiers add a fifth to the time for C, and more for Fortran.
        verifies = dice.random() < 0.5
        return Variant(generator, suffix, level, unlimited, counts, tile_size, verifies)

    @property
    def language_flags(self) -> list[str]:
        free_form = ["-ffree-line-length-none"] * (self.suffix == ".f90")
        return free_form + ["-fopenmp"] * (self.generator in (c_nests, cxx_program, fortran_nests))


def batches(seeds: Iterable[int]) -> list[list[int]]:
    """Group seeds that are built alike. Groups keep to blocks, so that their references recur."""
    groups: dict[tuple[int, int] | int, list[int]] = {}
    for seed in seeds:
        alone = is_outsized(seed) and Variant.of(seed).generator is c_focused
        groups.setdefault(seed if alone else (seed // BLOCK, seed % len(TURNS)), []).append(seed)
    return list(groups.values())
