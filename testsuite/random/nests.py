"""Nests for `reorder` and `tile`, in any language: products, lines, sweeps and factorisations.

Each kind is written as people write it, then disturbed, so that its legal and illegal twins both
occur. A loop stays `margin` from both ends of its axis, and no subscript strays further.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from testsuite.random.nest_language import STEPS_AT_MOST, Grid, Index, Language
from testsuite.random.program import SIZE_NAMES, Dice, Sizes

Body = Callable[[], list[str]]
Subscripts = list[tuple[Index, int]]
SHAPES = [(("n", "m", "k"), 5), (("n", "n", "m"), 2), (("n", "n", "n"), 3), (("n", "m", "5"), 0.4)]
MOST_GRIDS = 6
MOST_WORK = 150_000


@dataclass
class Access:
    grid: Grid
    subscripts: Subscripts
    writes: bool


class Nests:
    def __init__(self, dice: Dice, language: Language) -> None:
        self.dice, self.language = dice, language
        self.axes = dice.weighted(*SHAPES)
        self.grids: list[Grid] = []
        self.accesses: list[Access] = []
        self.lasting: list[str] = []  # scalars that are declared before the nests, and kept after
        self.spans: set[tuple[str, ...]] = set()  # the axes of each nest
        self.open: list[Index] = []
        self.sharing = 0.15  # the chance that threads share an outermost loop, if they can
        self.collapsible: list[str] | None = None  # the last loop, if it may join an outer one

    def index(self, axis: str, margin: int = 0) -> Index:
        return Index(self.dice.name("i"), axis, margin, backward=self.dice.odd(0.1))

    def shuffled(self, indices: list[Index]) -> list[Index]:
        return self.dice.sample(indices, len(indices))

    def grid(self, indices: list[Index], reuse: float = 0.08) -> Grid:
        axes = tuple(index.axis for index in indices)
        fitting = [grid for grid in self.grids if grid.axes == axes]
        if fitting and (len(self.grids) >= MOST_GRIDS or self.dice.odd(reuse)):
            return self.dice.choice(fitting)
        self.grids.append(self.language.grid(axes))
        return self.grids[-1]

    def at(self, grid: Grid, indices: list[Index], stray: float = 0, writes: bool = False) -> str:
        subscripts = [
            (index, self.dice.randint(-index.margin, index.margin) * self.dice.chance(stray))
            for index in indices
        ]
        self.accesses.append(Access(grid, subscripts, writes))
        return self.language.element(grid, subscripts)

    def operand(self, indices: list[Index]) -> str:
        indices = self.shuffled(indices)
        return self.at(self.grid(indices), indices, stray=0.2)

    def store(self, grid: Grid, indices: list[Index], value: str) -> list[str]:
        return self.language.assign(self.at(grid, indices, writes=True), value)

    def scalar(self, initial: str, outlives: float = 0.1) -> tuple[str, list[str]]:
        """A variable and its first value, which it may get only sometimes, or never again."""
        language, name = self.language, self.dice.name("s")
        if not self.dice.odd(outlives):
            return name, language.declare(name, initial)
        self.lasting.append(name)
        reset = language.assign(name, initial)
        sometimes = language.when(language.test(name), reset)
        return name, self.dice.weighted((reset, 3), (sometimes, 1), ([], 1))

    def perhaps_conditional(self, indices: list[Index], lines: list[str]) -> list[str]:
        if not self.dice.odd(0.08):
            return lines
        tested = self.operand(self.dice.sample(indices, self.dice.randint(1, min(2, len(indices)))))
        return self.language.when(self.language.test(tested), lines)

    def loop(self, index: Index, body: Body) -> list[str]:
        outer = [each for each in self.open if each.axis == index.axis]
        outer = [each for each in outer if each.margin >= index.margin]
        if outer and not (index.limit or index.whole) and self.dice.chance(0.2):
            index = replace(index, limit=(self.dice.choice(["<", "<=", ">", ">="]), outer[-1]))
        first_access, lasting = len(self.accesses), len(self.lasting)
        self.open.append(index)
        self.spans.add(tuple(each.axis for each in self.open))
        lines = body()
        self.open.pop()
        free = lasting == len(self.lasting) and independent(index, self.accesses[first_access:])
        outermost = all(each.axis == "steps" for each in self.open)
        shared = int(free and outermost and self.dice.chance(self.sharing))
        shared += shared and lines is self.collapsible and self.dice.chance(0.7)
        lines = self.language.loop(index, lines, shared)
        self.collapsible = lines if free and not shared and not index.limit else None
        return lines

    def nest(self, indices: list[Index], body: Body) -> list[str]:
        if not indices:
            return body()
        return self.loop(indices[0], lambda: self.nest(indices[1:], body))

    def product(self) -> list[str]:
        """out[i][j] gathers left[i][l] * right[l][j], with the loops in any order."""
        dice, language = self.dice, self.language
        margin = int(dice.odd(0.1))
        i, j, term = (self.index(axis, margin) for axis in dice.sample(self.axes, 3))
        kept = dice.weighted(([i, j], 8), ([i], 1))
        summed = [term, self.index(dice.choice(["3", "steps"]))][: 1 + dice.chance(0.12)]
        place = self.shuffled(kept)
        out, gather = self.grid(place), language.gathering()

        def update(total: str, left: str = "") -> list[str]:
            right = self.operand([*summed, *kept[1:]])
            if margin and dice.chance(0.5):
                right = language.mix(right, self.at(out, place, stray=0.7))
            step = gather.format(total, left or self.operand([i, term]), right)
            return self.perhaps_conditional([*kept, term], language.assign(total, step))

        def in_memory(left: str = "") -> list[str]:
            return update(self.at(out, place, writes=True), left)

        def start() -> str:
            scaled = language.scaled(self.at(out, place))
            return dice.choice(["0", "0", scaled, self.at(out, place), self.operand(kept[-1:])])

        def dot() -> list[str]:
            total, lines = self.scalar(start())
            lines += self.nest(summed, lambda: update(total))
            results = [total, total, language.rectified(total)]
            results.append(language.mix(total, self.at(out, place)))
            return lines + self.store(out, place, dice.choice(results))

        def row_update() -> list[str]:
            factor, lines = self.scalar(language.scaled(self.operand([i, term])))
            return lines + self.nest(kept[1:], lambda: in_memory(factor))

        def cleared(indices: list[Index]) -> list[str]:
            return self.nest(indices, lambda: self.store(out, place, start()))

        def any_order() -> list[str]:
            loops = self.shuffled([*kept, *summed])
            depth = min(loops.index(each) for each in summed)
            if dice.chance(0.6):
                return self.nest(loops, in_memory)
            depth = dice.choice([0, depth])
            rest = [each for each in loops[depth:] if each in kept]
            return self.nest(
                loops[:depth], lambda: cleared(rest) + self.nest(loops[depth:], in_memory)
            )

        return dice.weighted(
            (lambda: self.nest(self.shuffled(kept), dot), 4),
            (lambda: self.nest(self.shuffled([i, *summed]), row_update), 1.5),
            (any_order, 4),
        )()

    def layer(self) -> list[str]:
        """A dense layer or its gradient, on a batch whose rows two loops number."""
        dice, language = self.dice, self.language
        t, unit, term = (self.index(axis) for axis in dice.sample(self.axes, 3))
        batch = [self.index(dice.choice(["3", "k"])), replace(t, margin=int(dice.odd(0.2)))]
        rows = batch[::-1] if dice.odd(0.1) else batch
        outputs, inputs = self.grid([*rows, unit]), self.grid([*batch, term])
        place = self.shuffled([unit, term])
        weights, gather = self.grid(place), language.gathering()
        self.sharing = 0.5

        def forward() -> list[str]:
            total, lines = self.scalar(dice.choice(["0", self.operand([unit])]))
            factors = self.at(inputs, [*batch, term]), self.at(weights, place)
            step = language.assign(total, gather.format(total, *factors))
            return lines + self.loop(term, lambda: step) + self.store(outputs, [*rows, unit], total)

        def backward(target: Grid, at: list[Index], other: str) -> list[str]:
            factor, lines = self.scalar(self.at(outputs, [*rows, unit]))
            step = gather.format(self.at(target, at), factor, other)
            return lines + self.loop(term, lambda: self.store(target, at, step))

        def to_inputs() -> list[str]:
            return backward(inputs, [*batch, term], self.at(weights, place))

        def to_weights() -> list[str]:
            return backward(weights, place, self.at(inputs, [*batch, term]))

        return dice.weighted(
            (lambda: self.nest([*batch, unit], forward), 3),
            (lambda: self.nest([*batch, unit], to_inputs), 2),
            (lambda: self.nest([unit, *batch], to_weights), 2),
        )()

    def sections(self) -> list[str]:
        """Each column is updated through a temporary, which its iteration allocates."""
        dice, language = self.dice, self.language
        *outer, along = (self.index(axis) for axis in self.axes[: dice.choice([2, 3])])
        along = replace(along, margin=int(dice.odd(0.3)))
        place = [along, dice.choice(outer)]
        out = self.grid(place)

        def update() -> list[str]:
            row, allocation, release = language.temporary_row(along.axis)
            value = language.mix(self.at(out, place, stray=0.7), self.operand([along, outer[-1]]))
            lines = self.loop(replace(along, whole=True), lambda: self.store(row, [along], value))
            lines += self.loop(along, lambda: self.store(out, place, self.at(row, [along])))
            return allocation + lines + release

        return self.nest(outer, update)

    def triangles(self) -> list[str]:
        """LU or Cholesky by rows or columns: sums on one or both sides of a pivot's."""
        dice, language = self.dice, self.language
        outer, middle, term = (replace(self.index("n"), backward=False) for _ in range(3))
        out, gather = self.grid([outer, middle]), language.gathering(damped=True)
        by_rows, symmetric = dice.chance(0.5), dice.chance(0.4)

        def dot(other: Index, bound: Index, pivot: str = "") -> list[str]:
            i, j = (outer, other) if by_rows != dice.odd(0.1) else (other, outer)
            right = [j, term] if symmetric != dice.odd(0.1) else [term, j]
            step = gather.format("{}", self.at(out, [i, term]), self.at(out, right))
            total, lines = self.at(out, [i, j], writes=True), []
            if dice.chance(0.7):
                total, lines = self.scalar(dice.choice([total, "0"]))
            relation = "<=" if dice.odd(0.1) else "<"
            update = language.assign(total, step.replace("{}", total))
            lines += self.loop(replace(term, limit=(relation, bound)), lambda: update)
            result = language.mix(total, self.at(out, [i, j]))
            by = pivot or self.at(out, [bound, bound])
            return lines + self.store(out, [i, j], language.divided(result, by))

        def side(relation: str, pivot: str = "") -> list[str]:
            bound = middle if relation.startswith("<") != dice.odd(0.1) else outer
            part = replace(middle, limit=(relation, outer))
            return self.loop(part, lambda: dot(middle, bound, pivot))

        def step() -> list[str]:
            before, after = dice.weighted((("<", ">="), 2), (("<=", ">"), 2), (("<", ">"), 3))
            lines = side(before) if dice.chance(0.7) else []
            if (before, after) != ("<", ">"):
                return lines + side(after)
            lines += dot(outer, outer)
            pivot, declaration = self.scalar(self.at(out, [outer, outer]))
            return lines + declaration + side(after, pivot)

        return self.loop(outer, step)

    def convolution(self) -> list[str]:
        """Taps of a window whose size only the run time knows, or their scatter."""
        language = self.language
        *outer, along = (self.index(axis) for axis in self.axes[: self.dice.randint(1, 2)])
        along, tap = replace(along, margin=STEPS_AT_MOST), self.index("steps")
        slid = replace(along, name=f"{along.name} + {tap.name}", margin=0)
        place, window = [*outer, along], [*outer, slid]
        if self.dice.chance(0.25):
            place, window = window, place
        out, source, gather = self.grid(place), self.grid(window), language.gathering()

        def update() -> list[str]:
            step = gather.format(self.at(out, place), self.operand([tap]), self.at(source, window))
            return self.store(out, place, step)

        return self.nest(self.shuffled([*outer, along, tap]), update)

    def factorisation(self) -> list[str]:
        """Solves, LU and Cholesky by dot products, elimination, and paths between all pairs."""
        dice, language = self.dice, self.language
        i, term = self.index("n"), self.index("n")
        j = self.index(dice.choice(["n", "n", self.axes[1]]))
        out, gather = self.grid([i, j]), language.gathering(damped=True)
        left = out if j.axis == "n" and dice.chance(0.7) else self.grid([i, term])

        def update(total: str) -> list[str]:
            right = [j, term] if j.axis == "n" and dice.chance(0.3) else [term, j]
            step = gather.format(total, self.at(left, [i, term]), self.at(out, right))
            return language.assign(total, step)

        def in_memory() -> list[str]:
            return update(self.at(out, [i, j], writes=True))

        def dot() -> list[str]:
            bound = dice.choice([each for each in (i, j) if each.axis == "n"])
            inner = replace(term, limit=(dice.weighted(("<", 5), (">", 1), ("<=", 0.5)), bound))
            if dice.chance(0.4):
                total, lines = self.at(out, [i, j]), self.loop(inner, in_memory)
            else:
                total, lines = self.scalar(self.at(out, [i, j]))
                lines += self.loop(inner, lambda: update(total))
            divided = language.divided(total, self.at(left, [bound, bound]))
            return lines + self.store(out, [i, j], dice.choice([total, divided]))

        def both_triangles() -> list[str]:
            parts = [replace(i, limit=(relation, j)) for relation in ("<=", ">")]
            return [line for part in parts for line in self.loop(part, dot)]

        def elimination() -> list[str]:
            limit = dice.choice([None, (">", term)])
            inner = [replace(each, limit=limit) if each.axis == "n" else each for each in (i, j)]
            return self.nest([term, *self.shuffled(inner)], in_memory)

        return dice.weighted(
            (lambda: self.nest(self.shuffled([i, j]), dot), 3),
            (lambda: self.loop(j, both_triangles), j.axis == "n"),
            (elimination, 1.5),
        )()

    def lines(self) -> list[str]:
        """Each line of a grid is scanned once or more, with state in scalars, memory or a row."""
        dice, language = self.dice, self.language
        *outer, along = (self.index(axis) for axis in self.axes[: dice.choice([2, 2, 2, 3])])
        along = replace(along, margin=dice.choice([0, 1, 1]))
        outer[-1] = replace(outer[-1], margin=int(dice.odd(0.3)))
        place = dice.weighted(([along, *outer[::-1]], 3), ([*outer, along], 1.5))
        grids = [self.grid(place) for _ in range(2)]
        scratch = None
        if dice.chance(0.3):
            scratch = language.scratch_row(along.axis) if dice.chance(0.6) else self.grid([along])

        def scan(state: list[str]) -> list[str]:
            value = self.at(dice.choice(grids), place, stray=0.4)
            if dice.chance(0.4):
                value = language.mix(value, self.operand(dice.choice([[along], outer])))
            if scratch:
                value = language.mix(value, self.at(scratch, [along], stray=0.6))
            if dice.odd(0.06):
                value = language.through_call(value)
            lines = []
            if state:
                newest = dice.name("s")
                lines += language.declare(newest, language.mix(state[0], value))
                for older, newer in zip(state, [*state[1:], newest], strict=True):
                    lines += language.assign(older, newer)
                value = dice.choice(state)
            if scratch and dice.chance(0.7):
                lines += self.store(scratch, [along], value)
            if not lines or dice.chance(0.6):
                lines += self.store(dice.choice(grids), place, value)
            return self.perhaps_conditional(place, lines)

        def line() -> list[str]:
            starts = [dice.choice(["0", self.operand(outer)]) for _ in range(dice.randint(0, 2))]
            scalars = [self.scalar(start, outlives=0.2) for start in starts]
            state, lines = [name for name, _ in scalars], [x for _, each in scalars for x in each]
            if scratch and dice.chance(0.7):
                whole = replace(along, margin=0)
                lines += self.loop(whole, lambda: self.store(scratch, [whole], "1"))
            for _ in range(dice.choice([1, 1, 2])):
                lines += self.loop(replace(along, backward=dice.chance(0.25)), lambda: scan(state))
            if state:
                lines += self.store(self.grid(outer), outer, state[-1])
            return self.perhaps_conditional(outer, lines)

        return self.nest(outer, line)

    def sweeps(self) -> list[str]:
        """Stencils, in place or between two grids, in any loop order, and often in a time loop."""
        dice, language = self.dice, self.language
        rank, timed = dice.weighted((1, 1), (2, 6), (3, 1)), dice.chance(0.55)
        margin = dice.weighted((0, 1), (1, 6), (2, 1))
        place = [self.index(axis, margin) for axis in self.axes[:rank]]
        order = place if dice.chance(0.7 if timed else 0.3) else self.shuffled(place)
        old = self.grid(place)
        new = old if dice.chance(0.45) else self.grid(place)
        total, reset = self.scalar("0", outlives=9) if dice.odd(0.1) else ("", [])

        def point(target: Grid, source: Grid) -> list[str]:
            mirrored = rank == 2 and place[0].axis == place[1].axis and dice.chance(0.3)
            value = self.at(source, place[::-1] if mirrored else place, stray=0.5)
            for _ in range(dice.randint(1, 3)):
                value = language.mix(value, self.at(source, place, stray=0.6))
            if dice.chance(0.2):
                value = language.mix(value, self.operand(place[-2:]))
            lines = self.store(target, place, value)
            if total:
                self.lasting.append(total)
                lines += language.assign(total, language.summed(total, self.at(target, place)))
                lines += self.store(target, place, total) if dice.chance(0.3) else []
            return self.perhaps_conditional(place, lines)

        def step() -> list[str]:
            lines = reset + self.nest(order, lambda: point(new, old))
            if timed and dice.chance(0.5) and (swap := language.swap(old, new)):
                self.accesses.append(Access(old, [], writes=True))
                return lines + swap
            if new is not old and (timed or dice.chance(0.4)):
                lines += self.nest(order, lambda: point(old, new))
            return lines

        return self.loop(self.index("steps"), step) if timed or rank == 1 else step()

    def body(self) -> list[str]:
        kinds = [(self.product, 11), (self.lines, 4), (self.sweeps, 4.5)]
        kinds += [(self.factorisation, 2), (self.convolution, 0.8), (self.sections, 1)]
        kinds += [(self.layer, 5), (self.triangles, 3)]
        count = self.dice.weighted((1, 3), (2, 1))
        lines = [line for _ in range(count) for line in self.dice.weighted(*kinds)()]
        lasting, language = dict.fromkeys(self.lasting), self.language
        declarations = [line for name in lasting for line in language.declare(name, "1")]
        return declarations + lines + [language.keep(name) for name in lasting]

    def work(self, sizes: dict[str, int]) -> int:
        trips = {"steps": STEPS_AT_MOST, **sizes}
        return max(math.prod(trips.get(axis) or int(axis) for axis in span) for span in self.spans)

    def calls(self) -> list[Sizes]:
        """Empty, small, full strips with odd edges, and one side longer than a cache tile."""
        dice, least = self.dice, self.language.least_size
        ranges = [(least, least), (1, 1), *[(least, 3)] * 4, *[(2, 9)] * 10, *[(7, 19)] * 8]
        ranges += [(16, 41)] * 6
        calls = [{name: dice.randint(*span) for name in SIZE_NAMES} for span in ranges]
        for longest in [*SIZE_NAMES, *SIZE_NAMES]:
            sizes = {name: dice.randint(9, 70) for name in SIZE_NAMES}
            sizes[longest] = dice.choice([64, 128, 256, 512]) + dice.randint(-1, 9)
            while self.work(sizes) > MOST_WORK:
                name = dice.choice([*SIZE_NAMES * 3, longest])
                sizes[name] = max(5, sizes[name] * (7 if name == longest else 4) // 8)
            calls.append(sizes)
        most = self.language.greatest_size
        return [(min(c["n"], most), min(c["m"], most), min(c["k"], most)) for c in calls]


def independent(index: Index, accesses: list[Access]) -> bool:
    """Whether each iteration has a slice of its own in every grid that is written."""

    def own_axes(access: Access) -> set[int]:
        subscripts = enumerate(access.subscripts)
        return {axis for axis, (each, shift) in subscripts if each.name == index.name and not shift}

    return all(
        set.intersection(*(own_axes(other) for other in accesses if other.grid is access.grid))
        for access in accesses
        if access.writes
    )
