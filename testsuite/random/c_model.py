"""Arrays, loops and scopes of a generated C program.

Accesses are in bounds by construction. An axis is named by its size, such as `n` or `8`. Along
it, each array has that size plus the program's `pad` elements, and each loop knows how far it
stays from both ends.
"""

from dataclasses import dataclass, field

from testsuite.random.program import Dice, plus


@dataclass(frozen=True)
class Type:
    name: str
    element: str  # the driver's name for it
    domain: str  # the type to compute in, in which nothing overflows

    @property
    def real(self) -> bool:
        return self.name in REALS


REALS = ("float", "double")
BYTE = Type("unsigned char", "BYTE", "int")
SHORT = Type("short", "SHORT", "int")
INT = Type("int", "INT", "unsigned")
UNSIGNED = Type("unsigned", "INT", "unsigned")
LONG = Type("long", "LONG", "size_t")
SIZE = Type("size_t", "LONG", "size_t")
DOUBLE = Type("double", "DOUBLE", "double")
TYPES = [
    (DOUBLE, 5),
    (Type("float", "FLOAT", "float"), 3),
    (BYTE, 3),
    (SHORT, 1),
    (INT, 2),
    (UNSIGNED, 1),
    (LONG, 2),
]
SIGNED = ("int", "long")


@dataclass(eq=False)
class Array:
    name: str
    type: Type
    axes: tuple[str, ...]
    pattern: str  # the element, with {0}, {1} and {2} for its subscripts
    dense: bool = False  # `name` points to all its elements, with no gaps
    rows: bool = False  # elements along the last axis are adjacent
    writable: bool = True
    exclusive: bool = False  # overlaps nothing but its own views
    margin: int = 0  # elements at both ends of each axis that hold no value
    viewed: "Array | None" = None

    @property
    def owner(self) -> "Array":
        return self.viewed.owner if self.viewed else self

    def at(self, subscripts: list[str]) -> str:
        return self.pattern.format(*(s if s.isalnum() else f"({s})" for s in subscripts))


@dataclass
class Loop:
    index: str
    axis: str
    before: int = 0  # the index is at least this
    after: int = 0  # and at least this many elements follow it
    outside: tuple[Array, ...] = ()  # the arrays declared before it
    slack: str = ""  # a run-time number of further elements that follow it
    walkers: list[tuple[str, str]] | None = None  # pointers that step with it: name, declaration


@dataclass(frozen=True)
class Scope:
    arrays: tuple[Array, ...]
    free_axes: tuple[str, ...]  # those that a further loop may run over
    loops: tuple[Loop, ...] = ()
    values: tuple[tuple[str, Type], ...] = ()
    clean_up: tuple[str, ...] = ()  # what a `return` must run first
    tile: tuple[str, int] | None = None  # the axis of an enclosing tile, and its greatest size
    filling: bool = False  # no iteration may be skipped
    independent: bool = False  # iterations may run in any order


@dataclass
class Kernel:
    """What the whole of one program shares."""

    dice: Dice
    seed: int
    pad: int
    size_type: str
    index_type: str
    types: list[Type]
    loops_left: int
    has_borders: bool = False  # many of its subscripts are clamped or wrapped
    sums: list[tuple[str, Type]] = field(default_factory=list)
    recent: list[Array] = field(default_factory=list)
    reloaded_extents: dict[str, list[str]] = field(default_factory=dict)
    part_sizes: dict[str, str] = field(default_factory=dict)  # at most the axis's own size
    index_arrays: dict[str, str] = field(default_factory=dict)
    mask: Array | None = None  # may overlap a descriptor, whose fields it only ever lowers
    records: list[Array] = field(default_factory=list)  # arrays of structs
    definitions: list[str] = field(default_factory=list)

    def extent(self, axis: str) -> str:
        return f"({axis} + {self.pad})" if self.pad else axis

    def last(self, axis: str) -> str:
        return plus(axis, self.pad - 1)

    def count(self, axes: tuple[str, ...]) -> str:
        return " * ".join(self.extent(axis) for axis in axes) or "1"

    def global_name(self, prefix: str) -> str:
        return f"{self.dice.name(prefix)}_{self.seed}"

    def flat_index(self, axes: tuple[str, ...], pitch: str = "") -> str:
        if len(axes) < 2:
            return "{0}" if axes else "0"
        row = "{0}" if len(axes) == 2 else f"({{0}} * {self.extent(axes[1])} + {{1}})"
        return f"{row} * {pitch or self.extent(axes[-1])} + {{{len(axes) - 1}}}"

    def dense_array(self, name: str, kind: Type, axes: tuple[str, ...]) -> Array:
        return Array(name, kind, axes, f"{name}[{self.flat_index(axes)}]", dense=True, rows=True)


def strided_index(strides: list[str]) -> str:
    """An unsigned subscript times a negative stride would not be negative, hence the cast."""
    return " + ".join(f"(long){{{axis}}} * {stride}" for axis, stride in enumerate(strides)) or "0"
