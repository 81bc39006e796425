"""The module around a generated Fortran kernel: its arguments, and the caller that gets them."""

import itertools
from dataclasses import dataclass

from testsuite.random.program import Dice, Program, Sizes, indented, plus

PRELUDE = """module driver
  use iso_c_binding
  implicit none
  interface
    integer(c_long) function oddity(count) bind(c)
      import
      integer(c_long), value :: count
    end function
    type(c_ptr) function place(element, count, exclusive) bind(c)
      import
      integer(c_int), value :: element, exclusive
      integer(c_long), value :: count
    end function
    integer(c_long) function time_steps() bind(c)
      import
    end function
    integer(c_int) function thread_count() bind(c)
      import
    end function
    integer(c_int) function in_place() bind(c)
      import
    end function
    subroutine keep_real(x) bind(c)
      import
      real(c_double), value :: x
    end subroutine
  end interface
end module
"""
# With the driver's number for each.
TYPES = [(("real(8)", 5), 5), (("real(4)", 4), 2), (("integer(4)", 2), 2)]
ARGUMENT_STYLES = [("explicit", 3), ("assumed", 4), ("contiguous", 1), ("pointer", 2), ("owned", 2)]
LOOSE = ("assumed", "pointer")  # these may have gaps


@dataclass
class Array:
    name: str
    style: str
    lower: int
    axes: tuple[str, ...]

    @property
    def colons(self) -> str:
        return ", ".join(":" * len(self.axes))

    @property
    def bounds(self) -> str:
        return ", ".join(f"{self.lower}:{plus(axis, self.lower - 1)}" for axis in self.axes)


class Module:
    def __init__(self, dice: Dice, seed: int, reals: bool) -> None:
        self.dice, self.seed = dice, seed
        self.type, self.element = dice.weighted(*(TYPES if reals else TYPES[2:]))
        self.real = self.type.startswith("real")
        self.arguments: list[Array] = []
        self.locals: list[Array] = []
        self.scratch: list[Array] = []  # locals that are set only in part
        self.helpers: dict[str, list[str]] = {}
        self.specifications: list[str] = []

    def new_array(self, prefix: str, style: str, axes: tuple[str, ...]) -> Array:
        lower = self.dice.choice([0, -2, 5]) if self.dice.odd(0.2) else 1
        return Array(self.dice.name(prefix), style, lower, axes)

    def declaration(self, array: Array) -> str:
        assumed = ", ".join([f"{array.lower}:"] * len(array.axes))
        attribute, shape = {
            "explicit": ("", array.bounds),
            "assumed": ("", assumed),
            "contiguous": (", contiguous", assumed),
            "pointer": (", pointer", array.colons),
            "owned": (", allocatable", array.colons),
        }[array.style]
        return f"{self.type}{attribute} :: {array.name}({shape})"

    def actual(self, array: Array) -> list[str]:
        """Gets an argument from the driver, which lets only pointers overlap."""
        name, loose, (first, *others) = array.name, array.style in LOOSE, array.axes
        extents = [f"gap * {first}" if loose else first, *others]
        count = f"int({' * '.join(extents)}, c_long)"
        place = f"place({self.element}, {count}, {int(array.style != 'pointer')})"
        lines = ["gap = 1 + int(oddity(2_c_long))"] * loose
        lines.append(f"call c_f_pointer({place}, whole_{name}, [{', '.join(extents)}])")
        if array.style == "owned":
            return [
                *lines,
                f"allocate({name}({array.bounds}))",
                f"{name}({array.colons}) = whole_{name}",
            ]
        lower = ", ".join([f"{array.lower}:"] * len(array.axes))
        rest = ", :" * len(others)
        lines.append(f"{name}({lower}) => whole_{name}" + (f"(::gap{rest})" if loose else ""))
        if loose:
            backward = f"{name}({lower}) => whole_{name}(gap * {first}:1:-gap{rest})"
            lines.append(f"if (oddity(3_c_long) == 1) {backward}")
        return lines

    def twins(self) -> tuple[Array, Array] | None:
        """Two dummy arguments for which some calls pass one array."""
        pairs = [
            (a, b)
            for a, b in itertools.combinations(self.arguments, 2)
            if (a.axes, a.style) == (b.axes, b.style) and a.style not in ("owned", "pointer")
        ]
        return self.dice.choice(pairs) if pairs and self.dice.chance(0.4) else None

    def caller(self, twins: tuple[Array, Array] | None) -> list[str]:
        lines = [
            "use driver",
            f"use program_{self.seed}",
            "integer(c_long), value :: size_n, size_m, size_k",
        ]
        lines += ["integer :: n, m, k, steps, gap", f"{self.type} :: factor = 0.5"]
        for array in self.arguments:
            pointer = "pointer" if array.style in LOOSE else "pointer, contiguous"
            attribute = "allocatable" if array.style == "owned" else pointer
            lines.append(f"{self.type}, {attribute} :: {array.name}({array.colons})")
            lines.append(f"{self.type}, pointer, contiguous :: whole_{array.name}({array.colons})")
        lines += ["n = int(size_n); m = int(size_m); k = int(size_k); steps = int(time_steps())"]
        lines += [line for array in self.arguments for line in self.actual(array)]
        if twins:
            lines.append(f"if (in_place() /= 0) {twins[1].name} => {twins[0].name}")
        names = ", ".join(array.name for array in self.arguments)
        lines.append(f"call kernel_{self.seed}(n, m, k, steps, factor, {names})")
        owned = [array.name for array in self.arguments if array.style == "owned"]
        lines += [f"whole_{name} = {name}" for name in owned]
        head = f"subroutine run_{self.seed}(size_n, size_m, size_k) bind(c)"
        return [head, *indented(lines), "end subroutine"]

    def program(self, body: list[str], calls: list[Sizes]) -> Program:
        names, twins = ", ".join(array.name for array in self.arguments), self.twins()
        kernel = [
            "integer, intent(in) :: n, m, k, steps",
            f"{self.type}, intent(in) :: factor",
            *map(self.declaration, self.arguments + self.locals + self.scratch),
            *body,
        ]
        lines = [
            f"module program_{self.seed}",
            "use driver",
            "implicit none",
            "private",
            f"public :: kernel_{self.seed}",
            *self.specifications,
            "contains",
            *(line for helper in self.helpers.values() for line in helper),
            f"subroutine kernel_{self.seed}(n, m, k, steps, factor, {names})",
            *indented(kernel),
            "end subroutine",
            "end module",
        ]
        text, caller = ("\n".join(each) + "\n" for each in (lines, self.caller(twins)))
        return Program(self.seed, text, calls, caller, passes_array_twice=bool(twins))
