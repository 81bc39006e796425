"""Fortran expressions that make a temporary: intrinsics, functions with allocatable results, and
operators on a derived type. Each has the shape of its operands."""

from testsuite.random.fortran_module import Module
from testsuite.random.program import indented


class Results:
    def __init__(self, module: Module, rank: int) -> None:
        self.module, self.dice, self.rank = module, module.dice, rank
        self.colons = ", ".join(":" * rank)

    def shift(self) -> str:
        return self.dice.weighted(
            ("1", 4), ("-1", 4), ("-3", 1), ("0", 0.3), ("2_8", 1), ("steps - 2", 2), ("k - m", 1)
        )

    def dimension(self) -> int:
        return self.dice.randint(1, self.rank)

    def cshift(self, operand: str) -> str:
        if self.dice.chance(0.2):
            operand = self.cshift(operand)
        return f"cshift({operand}, {self.shift()}, {self.dimension()})"

    def eoshift(self, operand: str) -> str:
        boundary = self.dice.choice(["", ", boundary=factor", ", boundary=total"])
        return f"eoshift({operand}, {self.shift()}, dim={self.dimension()}{boundary})"

    def spread(self, operand: str) -> str:
        terms = operand if self.module.real else f"iand({operand}, 255)"
        name = self.dice.weighted(("sum", 3), ("maxval", 1), ("minval", 1))
        if self.rank == 1:
            return f"{name}(spread({terms}, {(axis := self.dice.randint(1, 2))}, steps), {axis})"
        dimension = self.dimension()
        return f"spread({name}({terms}, {dimension}), {dimension}, size({operand}, {dimension}))"

    def reshape(self, operand: str) -> str:
        flat = f"reshape({operand}, [size({operand})])" if self.dice.chance(0.4) else operand
        return f"reshape({flat}, shape({operand}))"

    def extremum(self, operand: str) -> str:
        """Some elements, or all, become NaNs, infinities or zeros of either sign."""
        if self.module.real and self.dice.chance(0.4):
            odd = self.dice.choice(
                ["sqrt({0})", "sqrt(-1 - abs({0}))", "(0 * {0})", "(1 / aint({0}))"]
            )
            operand = odd.format(operand)
        if self.module.real:
            operand = self.dice.choice(["{0}", "abs({0})", "abs({0})", "{0} ** 2"]).format(operand)
        mask = f", mask={operand} /= 1" * self.dice.chance(0.15)
        return f"{self.dice.choice(['maxval', 'maxval', 'minval'])}({operand}{mask})"

    def function(self, name: str, parameters: str, lines: list[str]) -> None:
        head = f"function {name}({parameters}) result(r)"
        self.module.helpers.setdefault(name, [head, *indented(lines), "end function"])

    def allocation(self, target: str, model: str) -> list[str]:
        """Nothing, which leaves it to the assignment, or bounds that may not start at 1."""
        lower = self.dice.choice([1, 1, -2])
        bounds = [f"{lower}:size({model}, {d + 1}) + ({lower - 1})" for d in range(self.rank)]
        return [f"allocate({target}({', '.join(bounds)}))"] * self.dice.chance(0.5)

    def halved(self, operand: str) -> str:
        kind = self.module.type
        declarations = [
            f"{kind}, intent(in) :: x({self.colons})",
            f"{kind}, allocatable :: r({self.colons})",
        ]
        self.function("halved", "x", [*declarations, *self.allocation("r", "x"), "r = x / 2 + 1"])
        if self.dice.chance(0.7):
            return f"halved({operand})"
        body = ["procedure(halved) :: law", *declarations, "r = law(x / 2) - x / 4"]
        self.function("applied", "law, x", body)
        return f"applied(halved, {operand})"

    def sloped(self, operand: str) -> str:
        """A result of explicit shape, with its ends stored apart."""
        rest = ", :" * (self.rank - 1)
        shape = ", ".join(f"size(x, {d + 1})" for d in range(self.rank))
        lines = [
            f"{self.module.type}, intent(in) :: x({self.colons})",
            f"{self.module.type} :: r({shape})",
            "integer :: last",
            "last = size(x, 1)",
            "if (last < 1) return",
            f"r(1{rest}) = x(last{rest})",
            f"r(2:last - 1{rest}) = x(3:{rest}) / 2 - x(:last - 2{rest}) / 4",
            f"r(last{rest}) = x(1{rest}) / 2",
        ]
        self.function("sloped", "x", lines)
        return f"sloped({operand})"

    def wrap(self, operand: str, is_whole: bool) -> str:
        """libgfortran's spread fails on a section whose bounds cross."""
        return str(
            self.dice.weighted(
                (self.cshift, 5),
                (self.eoshift, 2),
                (self.spread, 3 * is_whole),
                (self.reshape, 1),
                (self.halved, 3),
                (self.sloped, 2),
            )(operand)
        )

    def define_box(self) -> None:
        """A type with operators. Its finaliser, if it has one, counts in `finished`."""
        if self.module.specifications:
            return
        is_final, dummy = self.dice.chance(0.3), self.dice.choice(["class", "type"])
        is_bound = dummy == "class" and self.dice.chance(0.5)
        self.module.specifications += [
            "integer :: finished",
            "type box",
            f"  {self.module.type}, allocatable :: v({self.colons})",
            "contains",
            *["  final :: finish"] * is_final,
            *["  procedure :: plus", "  generic :: operator(+) => plus"] * is_bound,
            "end type",
            *["interface operator(+)", "  module procedure plus", "end interface"] * (not is_bound),
            *["interface assignment(=)", "  module procedure assigned", "end interface"]
            * self.dice.chance(0.3),
            "interface operator(-)",
            "  module procedure negated",
            "end interface",
        ]
        self.module.helpers["finish"] = [
            "subroutine finish(x)",
            "  type(box) :: x",
            "  finished = finished + 1",
            "end subroutine",
        ]
        self.module.helpers["assigned"] = [
            "subroutine assigned(to, from)",
            "  type(box), intent(inout) :: to",
            "  type(box), intent(in) :: from",
            "  to%v = from%v",
            "end subroutine",
        ]
        for name, parameters, value in [
            ("plus", "a, b", "a%v / 2 + b%v / 4"),
            ("negated", "a", "1 - a%v / 2"),
        ]:
            start = self.dice.choice([["r%v = a%v"], self.allocation("r%v", "a%v")])
            declarations = [f"{dummy}(box), intent(in) :: {parameters}", "type(box) :: r"]
            self.function(name, parameters, [*declarations, *start, f"r%v = {value}"])

    def boxed(self, target: str, first: str, second: str) -> list[str]:
        """Assigns to `target` by way of operators, whose operand may also be their result."""
        self.define_box()
        values = ["p + (-q)", "(p + q) + p", "-(q + (-p))", "(-p) + (q + q)"]
        steps = [f"{name} = {self.dice.choice(values)}" for name in self.dice.choice(["p", "qp"])]
        if self.dice.chance(0.2):
            steps = ["do step = 1, 2", *indented(steps), "end do"]
        lines = [
            "type(box) :: p, q",
            "finished = 0",
            f"p%v = {first}",
            f"q%v = {second}",
            *steps,
            f"{target} = p%v",
            "total = total + finished",
        ]
        return ["block", *indented(lines), "end block"]
