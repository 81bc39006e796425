"""A generated C program whose kernel is one or two of the nests of `nests.py`."""

from testsuite.random import c_program
from testsuite.random.c_loops import block
from testsuite.random.c_model import SIGNED, TYPES, Kernel
from testsuite.random.c_signature import ROW_LENGTH, Signature
from testsuite.random.nest_language import Grid, Index, Language, sharing_clauses
from testsuite.random.nests import Nests
from testsuite.random.program import SIZE_NAMES, Dice, Program, plus

PRELUDE = c_program.PRELUDE


class C(Language):
    def __init__(self, dice: Dice, seed: int, reals: bool) -> None:
        self.dice = dice
        allowed = [(kind, weight * (4 if kind.real else 1)) for kind, weight in TYPES]
        self.type = dice.weighted(*(each for each in allowed if reals or not each[0].real))
        self.suffix = "f" * (self.type.name == "float")
        # Narrow elements would be promoted to `int`, which can overflow.
        self.domain = "unsigned" if self.type.domain == "int" else self.type.domain
        counter = dice.weighted(("int", 6), ("long", 2), ("size_t", 2), ("unsigned", 1))
        self.kernel = Kernel(dice, seed, 0, counter, counter, [self.type], 0)
        self.signature = signature = Signature(self.kernel)
        for name in SIZE_NAMES:
            signature.add(f"{counter} {name}", name)
        signature.add(f"{counter} steps", "steps")
        self.styles = [
            (signature.dense, 8),
            (signature.restricted, 1.5),
            (signature.pitched, 2),
            (signature.vla, 2),
            (signature.fixed_rows, 2),
            (signature.row_table, 3),
            (signature.described, 1),
        ]
        self.usual_style = dice.weighted(*self.styles)
        self.swappable: list[Grid] = []
        self.opening: list[str] = []
        self.closing: list[str] = []

    def grid(self, axes: tuple[str, ...]) -> Grid:
        signature = self.signature
        style = self.dice.weighted(*self.styles) if self.dice.odd(0.1) else self.usual_style
        array = style(self.dice.name("a"), self.type, axes)
        grid = Grid(array.name, axes, array.at)
        if style == self.usual_style and style not in (signature.restricted, signature.described):
            self.swappable.append(grid)
        if style == signature.fixed_rows:
            self.greatest_size = ROW_LENGTH
        self.least_size = signature.least_size
        return grid

    def scratch_row(self, axis: str) -> Grid:
        name, kind = self.dice.name("t"), self.type.name
        if self.dice.chance(0.5):
            self.opening.append(f"{kind} {name}[{axis} + 1];")
            self.opening.append(f"__builtin_memset({name}, 0, sizeof {name});")
        else:
            allocation = f"__builtin_calloc({axis}, sizeof({kind}))"
            self.opening.append(f"{kind} *{name} = ({kind} *){allocation};")
            self.closing.append(f"__builtin_free({name});")
        return Grid(name, (axis,), lambda subscripts: f"{name}[{subscripts[0]}]")

    def temporary_row(self, axis: str) -> tuple[Grid, list[str], list[str]]:
        name, kind = self.dice.name("t"), self.type.name
        allocation = f"{kind} *{name} = ({kind} *)__builtin_malloc({axis} * sizeof({kind}));"
        row = Grid(name, (axis,), lambda subscripts: f"{name}[{subscripts[0]}]")
        return row, [allocation], [f"__builtin_free({name});"]

    def element(self, grid: Grid, subscripts: list[tuple[Index, int]]) -> str:
        return grid.at([plus(index.name, shift) for index, shift in subscripts])

    def loop(self, index: Index, body: list[str], shared: int) -> list[str]:
        i, counter = index.name, self.kernel.index_type
        first, end = str(index.margin), plus(index.axis, -index.margin)
        if index.margin and counter not in SIGNED:
            end = f"({index.axis} > {index.margin} ? {end} : 0)"
        if index.limit:
            relation, outer = index.limit
            if relation in ("<", "<="):
                end = plus(outer.name, int(relation == "<="))
            else:
                first = plus(outer.name, int(relation == ">"))
        if index.backward:
            head = f"for (long {i} = (long)({end}) - 1; {i} >= (long)({first}); {i}--)"
            return self.with_pragma(block(head, body), shared)
        if not shared and self.dice.odd(0.03):
            start, size = f"{i}start", self.dice.choice([4, 8, 16])
            test = f"{i} < {start} + {size} && {i} < {end}"
            inner = block(f"for ({counter} {i} = {start}; {test}; {i}++)", body)
            head = f"for ({counter} {start} = {first}; {start} < {end}; {start} += {size})"
            return block(head, inner)
        step = f"{i} += 2" if self.dice.odd(0.03) and not index.whole else f"{i}++"
        head = f"for ({counter} {i} = {first}; {i} < {end}; {step})"
        return self.with_pragma(block(head, body), shared)

    def with_pragma(self, loop: list[str], shared: int) -> list[str]:
        return [f"#pragma omp parallel for {sharing_clauses(shared)}", *loop] if shared else loop

    def when(self, test: str, body: list[str]) -> list[str]:
        return block(f"if ({test})", body)

    def declare(self, name: str, initial: str) -> list[str]:
        return [f"{self.type.name} {name} = {initial};"]

    def assign(self, target: str, value: str) -> list[str]:
        return [f"{target} = {value};"]

    def swap(self, first: Grid, second: Grid) -> list[str]:
        if first is second or first not in self.swappable or second not in self.swappable:
            return []
        a, b = first.name, second.name
        return [f"__typeof__({a}) held = {a}; {a} = {b}; {b} = held;"]

    def keep(self, name: str) -> str:
        return f"keep{'_real' * self.type.real}({name});"

    def widened(self, value: str) -> str:
        return value if self.type.name == self.domain else f"({self.domain}){value}"

    def gathering(self, damped: bool = False) -> str:
        total, left, right = map(self.widened, ("{0}", "{1}", "{2}"))
        term = f"{left} * {right}" + f" * 0.03{self.suffix}" * (damped and self.type.real)
        path = f"({self.type.name})({left} + {right})"
        recurrence = f"{total} * 0.5{self.suffix}" if self.type.real else f"{total} * 3"
        return self.dice.weighted(
            (f"{total} + {term}", 7),
            (f"{total} - {term}", 2),
            (f"{recurrence} + {term}", 1 if self.type.real else 6),
            (f"({{0}} < {path} ? {{0}} : {path})", 1),
        )

    def mix(self, first: str, second: str) -> str:
        if self.type.real:
            sign = self.dice.choice("+-")
            return f"({first} * 0.6{self.suffix} {sign} {second} * 0.45{self.suffix})"
        return f"({self.widened(first)} * 3 {self.dice.choice('+-^')} {self.widened(second)})"

    def summed(self, total: str, term: str) -> str:
        return f"{self.widened(total)} + {self.widened(term)}"

    def scaled(self, value: str) -> str:
        return f"({self.widened(value)} * {f'0.7{self.suffix}' if self.type.real else 5})"

    def rectified(self, value: str) -> str:
        return f"({value} > 0 ? {value} : 0)"

    def divided(self, value: str, by: str) -> str:
        if self.type.real:
            return f"{value} / (1 + __builtin_fabs{self.suffix}({by}))"
        return f"({by} & 3 ? {value} / ({by} & 3) : {value})"

    def through_call(self, value: str) -> str:
        if not self.type.real:
            return f"scrambled({value})"
        root = f"__builtin_sqrt{self.suffix}(__builtin_fabs{self.suffix}({value}))"
        return self.dice.choice([root, f"__builtin_hypot{self.suffix}({value}, 0.5)"])

    def test(self, value: str) -> str:
        return f"{value} > -0.5" if self.type.real else f"({value} & 3) != 0"

    def program(self) -> Program:
        nests = Nests(self.dice, self)
        body = nests.body()
        self.signature.set_up.insert(0, "long steps = time_steps();")
        text = self.signature.functions([*self.opening, *body, *self.closing, "return 0;"])
        return Program(self.kernel.seed, text, nests.calls())


def generate(seed: int, reals: bool) -> Program:
    return C(Dice(seed), seed, reals).program()
