"""The loops of a generated C program, in the many forms that people give them."""

from collections.abc import Callable
from dataclasses import replace

from testsuite.random.c_model import SIGNED, SIZE, Kernel, Loop, Scope
from testsuite.random.program import indented, plus

Body = Callable[[Scope], list[str]]


def block(head: str, body: list[str]) -> list[str]:
    return [f"{head} {{".strip(), *indented(body), "}"]


def without(axes: tuple[str, ...], axis: str) -> tuple[str, ...]:
    position = axes.index(axis)
    return axes[:position] + axes[position + 1 :]


def upper_test(kernel: Kernel, scope: Scope, loop: Loop, index_type: str) -> str:
    """Keeps the index `loop.after` elements short of the end, whichever types are unsigned."""
    dice, size, cut = kernel.dice, loop.axis, loop.after - kernel.pad
    signed = index_type in SIGNED and kernel.size_type in SIGNED
    reloaded = kernel.reloaded_extents.get(loop.axis)
    if reloaded and not (scope.filling and kernel.mask):
        size, cut = dice.choice(reloaded), loop.after
    elif loop.axis in kernel.part_sizes and not scope.filling and dice.chance(0.4):
        size = kernel.part_sizes[loop.axis]
        loop.slack = f"{loop.axis} - {size}"
    if signed and dice.chance(0.1):
        return f"{loop.index} <= {plus(size, -cut - 1)}"
    if signed or cut <= 0:
        return f"{loop.index} < {plus(size, -cut)}"
    return f"{plus(loop.index, cut)} < {size}"


def odd_header(kernel: Kernel, scope: Scope, loop: Loop, index_type: str) -> str:
    dice, i = kernel.dice, loop.index
    end = plus(loop.axis, kernel.pad - loop.after)
    signed_last = plus(f"(long){loop.axis}", kernel.pad - loop.after - 1)
    choices = [f"{dice.choice(SIGNED)} {i} = {signed_last}; {i} >= {loop.before}; {i}--"]
    if loop.after <= kernel.pad:
        choices.append(f"{index_type} {i} = {end}; {i}-- > {loop.before};")
    if loop.after <= kernel.pad and not loop.before:
        choices.append(f"{index_type} {i} = 0; {i} != {end}; {i}++")
        choices.append(f"{index_type} {i} = 0, {i}left = {end}; {i}left--; {i}++")
    if not scope.filling:
        test = upper_test(kernel, scope, replace(loop), index_type)
        choices.append(f"{index_type} {i} = {loop.before}; {test}; {i} += {dice.randint(2, 4)}")
        choices.append(f"unsigned short {i} = {loop.before}; {test} && {i} < 65535; {i}++")
        if part := kernel.part_sizes.get(loop.axis):
            choices += [f"{index_type} {i} = {plus(part, loop.before)}; {test}; {i}++"] * 4
    return f"for ({dice.choice(choices)})"


def triangular_header(kernel: Kernel, scope: Scope, loop: Loop, outer: Loop) -> str:
    i, start = loop.index, f"for ({kernel.index_type} {loop.index} ="
    if kernel.dice.chance(0.5):
        loop.after = outer.after
        return f"{start} {loop.before}; {i} {kernel.dice.choice(['<', '<='])} {outer.index}; {i}++)"
    loop.before = outer.before
    test = upper_test(kernel, scope, loop, kernel.index_type)
    return f"{start} {plus(outer.index, kernel.dice.randint(0, 1))}; {test}; {i}++)"


def pointer_loop(kernel: Kernel, scope: Scope, loop: Loop, body: Body) -> list[str] | None:
    """A loop whose only induction variables are pointers."""
    vectors = [array for array in scope.arrays if array.dense and array.axes == (loop.axis,)]
    if not vectors or loop.before or loop.after > kernel.pad:
        return None
    array, pointer = kernel.dice.choice(vectors), kernel.dice.name("p")
    loop.walkers = []
    lines = [f"long {loop.index} = {pointer} - {array.name};", *body(scope)]
    end = f"{array.name} + {plus(loop.axis, kernel.pad - loop.after)}"
    steps = ", ".join(f"{name}++" for name in [pointer, *(name for name, _ in loop.walkers)])
    test = f"{pointer} {kernel.dice.choice(['<', '!='])} {end}"
    head = f"for ({array.type.name} *{pointer} = {array.name}; {test}; {steps})"
    return [*(f"{declaration};" for _, declaration in loop.walkers), *block(head, lines)]


def counted_loop(kernel: Kernel, scope: Scope, loop: Loop, body: Body, kind: str) -> list[str]:
    dice, i = kernel.dice, loop.index
    test = upper_test(kernel, scope, loop, kind)
    loop.walkers = [] if dice.odd(0.1) else None
    lines = body(scope)
    walkers = loop.walkers or []
    before = [f"{plus(declaration, loop.before)};" for _, declaration in walkers]
    steps = ", ".join(f"{name}++" for name in [i, *(name for name, _ in walkers)])
    counters = [name for name, sum_type in kernel.sums if sum_type == SIZE]
    if scope.independent and not walkers and test.startswith(f"{i} <"):
        outermost = len(scope.loops) == 1 and not scope.tile and dice.chance(0.5)
        before.append(f"#pragma omp {'parallel for num_threads(2)' if outermost else 'simd'}")
    elif counters and not scope.independent and dice.odd(0.05):
        loop_lines = block(f"for ({i} = {loop.before}; {test}; {steps})", lines)
        return [*before, f"{kind} {i};", *loop_lines, f"{counters[0]} += {i};"]
    return [*before, *block(f"for ({kind} {i} = {loop.before}; {test}; {steps})", lines)]


def loop_over(kernel: Kernel, scope: Scope, axis: str, body: Body, margin: int = 0) -> list[str]:
    """A loop that stays `margin` from both ends: exactly when filling, otherwise at least."""
    dice = kernel.dice
    kernel.loops_left -= 1
    loop = Loop(dice.name("i"), axis, margin, margin, scope.arrays)
    if not scope.filling:
        trim = dice.weighted(((0, 0), 6), ((1, 1), 2), ((1, 0), 1), ((0, 1), 1), ((2, 2), 0.7))
        loop.before, loop.after = max(margin, trim[0]), max(margin, trim[1], kernel.pad)
    inner = replace(scope, loops=(*scope.loops, loop), free_axes=without(scope.free_axes, axis))
    kind = (
        dice.choice(["int", "long", "unsigned", "size_t"]) if dice.odd(0.1) else kernel.index_type
    )
    outer = [other for other in scope.loops if other.axis == axis]
    if outer and not scope.filling and dice.chance(0.3):
        return block(triangular_header(kernel, inner, loop, outer[-1]), body(inner))
    if dice.odd(0.12):
        return block(odd_header(kernel, inner, loop, kind), body(inner))
    walked = pointer_loop(kernel, inner, loop, body) if dice.odd(0.08) else None
    return walked or counted_loop(kernel, inner, loop, body, kind)


def nest_over(
    kernel: Kernel, scope: Scope, axes: tuple[str, ...], body: Body, margin: int = 0
) -> list[str]:
    if not axes:
        return body(scope)

    def rest(inner: Scope) -> list[str]:
        return nest_over(kernel, inner, axes[1:], body, margin)

    return loop_over(kernel, scope, axes[0], rest, margin)
