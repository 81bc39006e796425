"""A generated program, the dice it is made with, and the sizes it is called with."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")
Sizes = tuple[int, int, int]
SIZE_NAMES = ("n", "m", "k")
MOST_ITERATIONS = 200_000


@dataclass
class Program:
    seed: int
    text: str
    calls: list[Sizes]
    caller: str = ""  # for a unit of its own, unless it is in the text
    passes_array_twice: bool = False  # Fortran forbids that, so the optimiser may change results


def is_outsized(seed: int) -> bool:
    """Whether a program of `c_focused` has very long or wide code. Such a one is compiled alone."""
    return seed // 10 % 12 == 11


class Dice(random.Random):
    """Each program has its own rate of oddities, so that many have none and are transformed."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.oddness = self.choice([0.0, 0.3, 0.6, 1.0, 1.0, 2.0])
        self.names = 0

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def odd(self, probability: float) -> bool:
        return self.chance(probability * self.oddness)

    def weighted(self, *choices: tuple[T, float]) -> T:
        values, weights = zip(*choices, strict=True)
        return self.choices(values, weights)[0]

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"


def plus(text: str, amount: int) -> str:
    return f"{text} {'+' if amount > 0 else '-'} {abs(amount)}" if amount else text


def indented(lines: list[str]) -> list[str]:
    return ["  " + line for line in lines]


def sizes_near(dice: Dice, axes: Sequence[str], iterations: int) -> Sizes:
    """Sizes with which a nest over the axes runs about so many iterations."""
    iterations //= math.prod(int(axis) for axis in axes if axis.isdigit())
    shares = {name: dice.choice([1, 4, 4, 6]) for name in SIZE_NAMES}
    total = sum(shares.get(axis, 0) for axis in axes) or 1
    n, m, k = (max(1, int(iterations ** (shares[name] / total))) for name in SIZE_NAMES)
    return (n, m if "m" in axes else 1, k if "k" in axes else 1)


def call_sizes(dice: Dice, axes: Sequence[str], least: int = 0) -> list[Sizes]:
    """Sizes 0, 1, odd and large. The driver lets every second call's arguments overlap."""
    calls: list[Sizes] = [(least, least, least), (1, 1, 1), (1, 1, 1), (2, 2, 2)]
    for most in [2] * 3 + [5] * 5 + [12] * 6:
        n, m, k = (dice.randint(least, most) for _ in SIZE_NAMES)
        calls.append((n, m, k))
    lengths = [dice.randint(30, 600) | 1 for _ in range(10)]
    lengths += [dice.choice([256, 512, 1024, 2048, 4096]) + dice.randint(-1, 2) for _ in range(4)]
    lengths += [dice.randint(3000, 12000) for _ in range(4)]
    lengths += [dice.randint(MOST_ITERATIONS // 4, MOST_ITERATIONS), dice.randint(20000, 50000)]
    return calls + [sizes_near(dice, axes, length) for length in lengths]
