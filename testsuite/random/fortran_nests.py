"""A generated Fortran program whose kernel is one or two of the nests of `nests.py`."""

import re

from testsuite.random import fortran_module
from testsuite.random.fortran_module import ARGUMENT_STYLES, Array, Module
from testsuite.random.nest_language import Grid, Index, Language, sharing_clauses
from testsuite.random.nests import Nests
from testsuite.random.program import Dice, Program, indented, plus

PRELUDE = fortran_module.PRELUDE


class Fortran(Language):
    def __init__(self, dice: Dice, seed: int, reals: bool) -> None:
        self.dice = dice
        self.module = Module(dice, seed, reals)
        self.real = self.module.real
        self.usual_style = dice.weighted(("explicit", 6), *ARGUMENT_STYLES)
        self.scalars: dict[str, str] = {}  # their types, by name
        self.opening: list[str] = []

    def as_grid(self, array: Array) -> Grid:
        def at(subscripts: list[str]) -> str:
            shifted = (plus(subscript, array.lower - 1) for subscript in reversed(subscripts))
            return f"{array.name}({', '.join(shifted)})"

        return Grid(array.name, array.axes[::-1], at)

    def grid(self, axes: tuple[str, ...]) -> Grid:
        style = self.dice.weighted(*ARGUMENT_STYLES) if self.dice.odd(0.1) else self.usual_style
        self.module.arguments.append(self.module.new_array("a", style, axes[::-1]))
        return self.as_grid(self.module.arguments[-1])

    def scratch_row(self, axis: str) -> Grid:
        self.module.locals.append(row := self.module.new_array("t", "explicit", (axis,)))
        self.opening.append(f"{row.name} = 0")
        return self.as_grid(row)

    def element(self, grid: Grid, subscripts: list[tuple[Index, int]]) -> str:
        return grid.at([plus(index.name, shift) for index, shift in subscripts])

    def loop(self, index: Index, body: list[str], shared: int) -> list[str]:
        self.scalars[index.name] = "integer"
        first, last = str(1 + index.margin), plus(index.axis, -index.margin)
        if index.limit:
            relation, outer = index.limit
            if relation in ("<", "<="):
                last = plus(outer.name, -int(relation == "<"))
            else:
                first = plus(outer.name, int(relation == ">"))
        step = ", 2" * self.dice.odd(0.03)
        span = f"{last}, {first}, -1" if index.backward else f"{first}, {last}{step}"
        lines = [f"do {index.name} = {span}", *indented(body), "end do"]
        if not shared:
            return lines
        written = sorted(set(re.findall(r"\b(s\d+) =", "\n".join(body))))
        private = f" private({', '.join(written)})" if written else ""
        return [f"!$omp parallel do {sharing_clauses(shared)}{private}", *lines]

    def when(self, test: str, body: list[str]) -> list[str]:
        return [f"if ({test}) then", *indented(body), "end if"]

    def declare(self, name: str, initial: str) -> list[str]:
        self.scalars[name] = self.module.type
        return self.assign(name, initial)

    def assign(self, target: str, value: str) -> list[str]:
        return [f"{target} = {value}"]

    def swap(self, first: Grid, second: Grid) -> list[str]:
        return []

    def keep(self, name: str) -> str:
        return f"call keep_real(real({name}, c_double))"

    def gathering(self, damped: bool = False) -> str:
        if not self.real:
            term = "iand({1}, 1023) * iand({2}, 1023)"
            return self.dice.choice([f"ieor({{0}}, {term})", f"{{0}} / 2 + {term}"])
        term = "(({1} * {2}) * 0.03)" if damped else "({1} * {2})"
        forms = [("{0} + ", 7), ("{0} - ", 2), ("({0} * 0.5) + ", 1)]
        return self.dice.weighted(*forms) + term

    def mix(self, first: str, second: str) -> str:
        if self.real:
            return f"(({first} * 0.6) {self.dice.choice('+-')} ({second} * 0.45))"
        return f"({first} / 2 {self.dice.choice('+-')} {second} / 3)"

    def summed(self, total: str, term: str) -> str:
        return f"{total} + {term}" if self.real else f"ieor({total}, {term})"

    def scaled(self, value: str) -> str:
        return f"({value} * 0.7)" if self.real else f"({value} / 3)"

    def rectified(self, value: str) -> str:
        return f"merge({value}, {self.scaled(value)}, {value} > 0)"

    def divided(self, value: str, by: str) -> str:
        return f"{value} / (1 + abs({by}))" if self.real else f"{value} / (1 + iand({by}, 3))"

    def through_call(self, value: str) -> str:
        # glibc's vector forms of other functions, which gfortran uses, round differently.
        return f"sqrt(abs({value}))" if self.real else f"popcnt({value})"

    def test(self, value: str) -> str:
        return f"{value} > -0.5" if self.real else f"iand({value}, 3) /= 0"


def generate(seed: int, reals: bool) -> Program:
    dice = Dice(seed)
    language = Fortran(dice, seed, reals)
    nests = Nests(dice, language)
    body = nests.body()
    declarations = [f"{kind} :: {name}" for name, kind in language.scalars.items()]
    return language.module.program([*declarations, *language.opening, *body], nests.calls())
