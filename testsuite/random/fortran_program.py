"""A generated Fortran program: array statements, loops and temporaries in one subroutine.

Every array of a program has one shape, but each has its own kind of descriptor and lower bound.
"""

from testsuite.random import fortran_module
from testsuite.random.fortran_module import ARGUMENT_STYLES, Array, Module
from testsuite.random.fortran_results import Results
from testsuite.random.program import Dice, Program, call_sizes, indented, plus

PRELUDE = fortran_module.PRELUDE
# How many elements a statement leaves out at the start and at the end of each axis.
Trim = tuple[int, int]


class Generator(Module):
    def __init__(self, seed: int, reals: bool) -> None:
        super().__init__(dice := Dice(seed), seed, reals)
        self.axes = dice.weighted(
            (("n",), 5), (("n", "m"), 4), (("n", "n"), 1), (("n", "m", "k"), 0.5)
        )
        usual = dice.weighted(*ARGUMENT_STYLES)
        for _ in range(dice.randint(2, 4)):
            style = dice.weighted(*ARGUMENT_STYLES) if dice.odd(0.2) else usual
            self.arguments.append(self.new_array("a", style, self.axes))
        self.results = Results(self, len(self.axes))
        self.wraps = dice.weighted((0, 5), (0.3, 3), (0.7, 2))  # the share of operands
        self.helpers["blend"] = [
            f"elemental {self.type} function blend(x, y)",
            f"  {self.type}, intent(in) :: x, y",
            "  blend = (x / 2) - (y / 4)",
            "end function",
        ]

    def pick(self) -> Array:
        return self.dice.choice(self.arguments + self.locals[-1:] * 2 + self.locals)

    def shift(self, trim: Trim, restless: float) -> int:
        return self.dice.randint(-trim[0], trim[1]) if self.dice.chance(restless) else 0

    def section(self, array: Array, trim: Trim, step: int, restless: float = 0.5) -> str:
        ranges = []
        for axis in self.axes:
            shift = self.shift(trim, restless) + array.lower
            first, last = str(trim[0] + shift), plus(axis, shift - 1 - trim[1])
            if self.dice.odd(0.08):
                ranges.append(f"{last}:{first}:{-step}")
            else:
                ranges.append(f"{first}:{last}" + (f":{step}" if step > 1 else ""))
            step = 1
        whole = ranges == array.bounds.split(", ")
        if whole and self.dice.chance(0.7):
            return array.name
        return f"{array.name}({', '.join(ranges)})"

    def element_of(self, array: Array, trim: Trim, restless: float = 0.5) -> str:
        subscripts = [
            plus(f"i{position}", self.shift(trim, restless) + array.lower - 1)
            for position in range(len(self.axes))
        ]
        if self.axes == ("n", "n") and self.dice.chance(0.4 * restless):
            subscripts.reverse()
        return f"{array.name}({', '.join(subscripts)})"

    def combine(self, operands: list[str]) -> str:
        """Parentheses fix the order of evaluation; no operation can overflow."""
        if self.real:
            forms = ["(({0} * 0.75) - ({1} * 0.25))", "({0} + {1})", "({0} - (factor * {1}))"]
        else:
            forms = ["ieor({0}, {1})", "({0} / 2 + {1} / 4)", "(iand({0}, 1023) * 3 - {1} / 2)"]
        text = operands[0]
        for operand in operands[1:]:
            form = self.dice.choice(forms)
            if self.dice.odd(0.08):
                form = self.dice.choice(["merge({0}, {1}, {1} > 0)", "blend({0}, {1})"])
            text = form.format(text, operand)
        return text

    def trim(self) -> Trim:
        return self.dice.weighted(((0, 0), 6), ((1, 1), 2), ((1, 0), 1), ((0, 2), 0.5))

    def operand_count(self) -> range:
        return range(self.dice.choice([1, 2, 2, 3]))

    def array_value(self, trim: Trim, step: int = 1) -> str:
        operands = [self.section(self.pick(), trim, step) for _ in self.operand_count()]
        if self.axes == ("n", "n") and step == 1 and self.dice.chance(0.3):
            operands[0] = f"transpose({operands[0]})"
        operands = [
            self.results.wrap(each, trim == (0, 0)) if self.dice.chance(self.wraps) else each
            for each in operands
        ]
        if self.dice.odd(0.05):
            operands.append("total")
        return self.combine(operands)

    def assignment(self) -> list[str]:
        trim, step = self.trim(), 2 if self.dice.odd(0.08) else 1
        target = self.section(self.dice.choice(self.arguments), trim, step, restless=0.15)
        line = f"{target} = {self.array_value(trim, step)}"
        if self.dice.odd(0.12):
            return [f"where ({self.section(self.pick(), trim, step)} > 0) {line}"]
        return [line]

    def reduction(self) -> list[str]:
        text = self.array_value(self.trim())
        return [f"total = total + sum({text if self.real else f'iand({text}, 255)'})"]

    def extremum(self) -> list[str]:
        value = self.results.extremum(self.array_value(self.trim()))
        return [f"change = {value}", "call keep_real(real(change, c_double))"]

    def relaxation(self) -> list[str]:
        """An automatic array is filled, compared and copied back until it settles."""
        target, array = self.dice.choice(self.arguments), self.new_array("t", "explicit", self.axes)
        trim = self.trim()
        value = self.combine([self.section(target, trim, 1) for _ in range(2)])
        new, old = (self.section(each, trim, 1, restless=0) for each in (array, target))
        self.scratch.append(array)
        lines = [f"{new} = {value}", f"change = maxval(abs({new} / 2 - {old} / 2))"]
        lines += [f"{old} = {new}", "if (change < 2) exit"]
        return ["do step = 1, 3", *indented(lines), "end do", "total = total + step"]

    def loop_nest(self) -> list[str]:
        trim = self.trim()
        target = self.element_of(self.dice.choice(self.arguments), trim, restless=0.15)
        text = self.combine([self.element_of(self.pick(), trim) for _ in self.operand_count()])
        lines = [f"{target} = {text}"]
        if self.dice.odd(0.15):
            lines = [f"if ({self.dice.choice(['i0 > 2', f'{target} > 0'])}) {lines[0]}"]
        for position, axis in enumerate(self.axes):
            first, last = 1 + trim[0], plus(axis, -trim[1])
            span = f"{last}, {first}, -1" if self.dice.odd(0.1) else f"{first}, {last}"
            lines = [f"do i{position} = {span}", *indented(lines), "end do"]
        return lines

    def temporary(self) -> list[str]:
        array = self.new_array("t", self.dice.choice(["explicit", "owned"]), self.axes)
        lines = [f"{array.name} = {self.array_value((0, 0))}"]
        if array.style == "owned" and (array.lower != 1 or self.dice.chance(0.6)):
            lines.insert(0, f"allocate({array.name}({array.bounds}))")
        elif array.style == "owned":
            lines = [f"{array.name} = 1 * ({self.array_value((0, 0))})"]
        self.locals.append(array)
        return lines + self.assignment()

    def packed_call(self) -> list[str]:
        """A section goes to an explicit-shape dummy, through a packed copy where it has gaps."""
        self.helpers["update"] = [
            "subroutine update(length, x)",
            "  integer, intent(in) :: length",
            f"  {self.type} :: x(length)",
            "  x = x / 2 + 1",
            "end subroutine",
        ]
        array = self.dice.choice(self.arguments)
        if len(self.axes) == 2:
            row = f"{array.name}({plus('i0', array.lower - 1)}, :)"
            return ["do i0 = 1, n", f"  call update({self.axes[1]}, {row})", "end do"]
        section = self.section(array, (0, 0), self.dice.randint(1, 2))
        return [f"call update(size({section}), {section})"]

    def operators(self) -> list[str]:
        trim = self.trim()
        target = self.section(self.dice.choice(self.arguments), trim, 1, restless=0.15)
        return self.results.boxed(target, *(self.section(self.pick(), trim, 1) for _ in range(2)))

    def periodic_stencil(self) -> list[str]:
        source, target = self.pick(), self.dice.choice(self.arguments)
        source = target if self.dice.chance(0.6) else source
        terms = [self.results.cshift(source.name) for _ in range(self.dice.randint(2, 3))]
        return [f"{self.section(target, (0, 0), 1)} = {self.combine([self.pick().name, *terms])}"]

    def repeated(self) -> list[str]:
        return ["do step = 1, 2", *indented(self.assignment() + self.assignment()), "end do"]

    def body(self) -> list[str]:
        lines = []
        for _ in range(2 if len(self.axes) > 1 else self.dice.randint(2, 3)):
            lines += self.dice.weighted(
                (self.assignment, 8),
                (self.loop_nest, 3),
                (self.temporary, 3),
                (self.reduction, 1.5),
                (self.extremum, 2),
                (self.relaxation, 1),
                (self.packed_call, 1),
                (self.operators, 1.5),
                (self.periodic_stencil, 1.5),
                (self.repeated, 0.5),
            )()
        return lines


def generate(seed: int, reals: bool) -> Program:
    generator = Generator(seed, reals)
    body = [f"{generator.type} :: total, change", "integer :: i0, i1, i2, step", "total = 0"]
    body += [*generator.body(), "call keep_real(real(total, c_double))"]
    return generator.program(body, call_sizes(generator.dice, generator.axes))
