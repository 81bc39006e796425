"""What `nests.py` needs of a language."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

STEPS_AT_MOST = 5  # as `time_steps` in the driver


def sharing_clauses(levels: int) -> str:
    return "num_threads(thread_count())" + f" collapse({levels})" * (levels > 1)


@dataclass(frozen=True)
class Index:
    name: str
    axis: str
    margin: int = 0
    backward: bool = False
    whole: bool = False  # its loop may skip no iteration
    limit: "tuple[str, Index] | None" = None  # in a triangle, its relation to an outer index


@dataclass(eq=False)
class Grid:
    name: str
    axes: tuple[str, ...]  # the last one is adjacent in memory
    at: Callable[[list[str]], str]


class Language(ABC):
    """Lines and expressions of one element type. No operation can overflow or trap."""

    least_size = 0
    greatest_size = 1000

    @abstractmethod
    def grid(self, axes: tuple[str, ...]) -> Grid:
        """A further argument."""

    @abstractmethod
    def scratch_row(self, axis: str) -> Grid:
        """A local array that holds values from the start."""

    def temporary_row(self, axis: str) -> tuple[Grid, list[str], list[str]]:
        """An array for one iteration, and the lines that allocate and release it."""
        return self.scratch_row(axis), [], []

    @abstractmethod
    def element(self, grid: Grid, subscripts: list[tuple[Index, int]]) -> str: ...

    @abstractmethod
    def loop(self, index: Index, body: list[str], shared: int) -> list[str]:
        """Threads share this many levels of the nest, which may be none."""

    @abstractmethod
    def when(self, test: str, body: list[str]) -> list[str]: ...

    @abstractmethod
    def declare(self, name: str, initial: str) -> list[str]: ...

    @abstractmethod
    def assign(self, target: str, value: str) -> list[str]: ...

    @abstractmethod
    def swap(self, first: Grid, second: Grid) -> list[str]:
        """Exchanges two grids' pointers, or is empty if they cannot be."""

    @abstractmethod
    def keep(self, name: str) -> str: ...

    @abstractmethod
    def gathering(self, damped: bool = False) -> str:
        """The step of a product: {0} is the total, {1} and {2} are the factors."""

    @abstractmethod
    def mix(self, first: str, second: str) -> str:
        """A value in which the order of updates shows, and that does not grow."""

    @abstractmethod
    def summed(self, total: str, term: str) -> str: ...

    @abstractmethod
    def scaled(self, value: str) -> str: ...

    @abstractmethod
    def rectified(self, value: str) -> str: ...

    @abstractmethod
    def divided(self, value: str, by: str) -> str: ...

    @abstractmethod
    def through_call(self, value: str) -> str:
        """By way of a function that has no vector form."""

    @abstractmethod
    def test(self, value: str) -> str: ...
