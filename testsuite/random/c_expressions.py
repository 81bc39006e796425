"""Subscripts, values and conditions of a generated C program."""

from testsuite.random.c_model import LONG, REALS, SIGNED, Array, Kernel, Loop, Scope, Type
from testsuite.random.program import plus


def loops_for(array: Array, scope: Scope) -> list[Loop] | None:
    """A loop for each axis of the array, inner axes first served; None if there is none."""
    chosen: list[Loop] = []
    for axis in reversed(array.axes):
        fitting = [
            loop
            for loop in scope.loops
            if loop.axis == axis and loop.before + loop.after >= 2 * array.margin
        ]
        if not fitting:
            return None
        unused = [loop for loop in fitting if loop not in chosen]
        chosen.insert(0, (unused or fitting)[-1])
    return chosen


def odd_subscript(kernel: Kernel, loop: Loop) -> str:
    i, last = loop.index, kernel.last(loop.axis)
    choices = [
        (f"{last} - {i}", 5),
        ("0", 2),
        (last, 2),
        (f"{i} / 2", 1),
        (f"{i} & ~1", 0.5),
        (f"(unsigned char){i}", 1),
        (f"{i} > 0 ? {i} - 1 : 0", 1),
        (f"{i} < {last} ? {i} + 1 : {last}", 1),
        (f"({i} + 1) % {kernel.extent(loop.axis)}", 0.5),
    ]
    if loop.before:
        choices.append((f"(unsigned){i} + 0xffffffffu", 2))
    if loop.axis in kernel.index_arrays:
        choices.append((f"{kernel.index_arrays[loop.axis]}[{i}]", 10))
    return kernel.dice.weighted(*choices)


def within_borders(kernel: Kernel, axis: str, index: str) -> str:
    """Clamps, mirrors or wraps a signed index that may be up to three elements out of bounds."""
    size = f"({kernel.index_type if kernel.index_type in SIGNED else 'long'}){kernel.extent(axis)}"
    low = f"({index} > 0 ? {index} : 0)"
    mirrored = (
        f"({index} < 0 ? -({index}) : {index} >= {size} ? 2 * {size} - 2 - ({index}) : {index})"
    )
    return kernel.dice.weighted(
        (f"({index} < 0 ? 0 : {index} > {size} - 1 ? {size} - 1 : {index})", 3),
        (f"({low} < {size} - 1 ? {low} : {size} - 1)", 3),
        (f"({size} > 3 ? {mirrored} : 0)", 0.5),
        (f"({index} < 0 ? {size} - 1 : {index} >= {size} ? 0 : {index})", 1),
    )


def border_subscript(kernel: Kernel, loop: Loop) -> str:
    i, size, shift = loop.index, kernel.extent(loop.axis), kernel.dice.randint(1, 3)
    signed = i if kernel.index_type in SIGNED else f"(long){i}"
    return kernel.dice.weighted(
        (within_borders(kernel, loop.axis, f"(int){signed} - {shift}"), 2),
        (within_borders(kernel, loop.axis, f"(int){signed} + {shift}"), 2),
        (f"{i} >= {shift} ? {i} - {shift} : {kernel.dice.choice(['0', i])}", 2),
        (f"{i} + {shift} < {size} ? {i} + {shift} : {size} - 1", 2),
        (f"({i} + {shift}) % {size}", 1),
        (f"({i} + {size} - 1) % {size}", 1),
    )


def subscript(kernel: Kernel, loop: Loop, margin: int, restless: float) -> str:
    dice = kernel.dice
    if not margin and kernel.has_borders and dice.chance(0.3 * restless):
        return border_subscript(kernel, loop)
    if not margin and loop.slack and dice.chance(0.4 * restless):
        return f"{loop.index} + ({loop.slack})"
    if not margin and dice.odd(0.08 * restless):
        return odd_subscript(kernel, loop)
    low, high = margin - loop.before, loop.after - margin
    shift = dice.randint(low, high) if dice.chance(0.45 * restless) else min(max(0, low), high)
    return plus(loop.index, shift)


def element(kernel: Kernel, scope: Scope, array: Array, restless: float = 1) -> str:
    """An element of the array; the more restless, the further it strays from the loops' own."""
    loops = loops_for(array, scope) or []
    if len(loops) > 1 and array.axes[0] == array.axes[1] and kernel.dice.chance(0.25 * restless):
        loops[:2] = loops[1], loops[0]
    subscripts = [subscript(kernel, loop, array.margin, restless) for loop in loops]
    return walker(kernel, scope, array, subscripts) or array.at(subscripts)


def walker(kernel: Kernel, scope: Scope, array: Array, subscripts: list[str]) -> str | None:
    """Reach the element through a pointer that steps with the innermost loop, if one can."""
    if not array.rows or not subscripts:
        return None
    loop = scope.loops[-1]
    if loop.walkers is None or array not in loop.outside:
        return None
    if subscripts[-1] != loop.index or any(loop.index in text for text in subscripts[:-1]):
        return None
    name = kernel.dice.name("p")
    start = array.at([*subscripts[:-1], "0"])
    loop.walkers.append((name, f"{array.type.name} *{name} = &{start}"))
    return f"*{name}"


def pick_array(kernel: Kernel, scope: Scope, to_write: bool = False) -> Array | None:
    """Reads favour arrays that were just used, so that neighbouring loops have reuse."""

    def weight(array: Array) -> float:
        deepest = bool(scope.loops) and scope.loops[-1].axis in array.axes
        favour = 1 if array not in kernel.recent[-3:] else 0.4 if to_write else 3
        return (1 + 2 * len(array.axes)) * (3 if deepest else 1) * favour

    candidates = [
        (array, weight(array))
        for array in scope.arrays
        if loops_for(array, scope) is not None and (array.writable or not to_write)
    ]
    if not candidates:
        return None
    array = kernel.dice.weighted(*candidates)
    kernel.recent.append(array)
    return array


def converted(text: str, kind: Type, domain: str) -> str:
    if kind.real and domain not in REALS:
        return f"({domain})({text} > 0.25)"
    if domain == "int":
        return text if kind.domain == "int" else f"(short){text}"
    if domain in REALS and not kind.real:
        return f"({domain})({text} & 7)"
    return text if kind.name == domain else f"({domain}){text}"


def leaf(kernel: Kernel, scope: Scope, domain: str) -> str:
    dice = kernel.dice
    array = pick_array(kernel, scope) if dice.chance(0.85) else None
    if array:
        return converted(element(kernel, scope, array), array.type, domain)
    named = [*scope.values, *((loop.index, LONG) for loop in scope.loops)]
    if kernel.sums and dice.odd(0.3):
        named = list(kernel.sums)
    return converted(*dice.choice(named), domain) if named else f"({domain})3"


def operation(kernel: Kernel, domain: str) -> str:
    """In `int`, operands have 16 bits and no operation adds more than three."""
    suffix = "f" if domain == "float" else ""
    choices = [("({0} + {1})", 3), ("({0} - {1})", 2), ("({0} > {1} ? {0} : {1})", 0.4)]
    if domain in REALS:
        choices += [(f"({{0}} * 0.75{suffix} - {{1}} * 0.3{suffix})", 3), ("({0} * {1})", 1)]
        choices += [(f"({{0}} / (1 + __builtin_fabs{suffix}({{1}})))", 0.3)]
        choices += [(f"({{0}} - __builtin_sqrt{suffix}(__builtin_fabs{suffix}({{1}})))", 0.2)]
    else:
        choices += [("({0} * 3 + {1})", 3), ("({0} ^ {1})", 2), ("(({0} + {1}) >> 1)", 1)]
        choices += [("({1} ? {0} / {1} : 1)", 0.2)]
    return kernel.dice.weighted(*choices)


def value(kernel: Kernel, scope: Scope, domain: str, depth: int = 2, first: str = "") -> str:
    """An expression of the domain's type, with `first` as its first operand if that is given."""
    if depth == 0 or kernel.dice.chance(0.55 if depth == 1 else 0.1):
        return first or leaf(kernel, scope, domain)
    left = value(kernel, scope, domain, depth - 1, first)
    return operation(kernel, domain).format(left, value(kernel, scope, domain, depth - 1))


def data_condition(kernel: Kernel, scope: Scope, rare: bool = False) -> str:
    domain = kernel.dice.choice(kernel.types).domain
    operand = leaf(kernel, scope, domain)
    if domain in REALS:
        return f"{operand} > {1.7 if rare else 0.1}"
    return f"({operand} & {63 if rare else 1}) == 0"


def condition(kernel: Kernel, scope: Scope) -> str:
    dice = kernel.dice
    if not scope.loops or dice.chance(0.5):
        return data_condition(kernel, scope)
    loop, other = dice.choice(scope.loops), dice.choice(scope.loops)
    i, small = loop.index, dice.randint(0, 5)
    return dice.choice(
        [
            f"{i} > {small}",
            f"{i} == {small}",
            f"{i} < {loop.axis} / 2",
            f"{i} + {small} < {loop.axis}",
            f"{i} - {small} < {loop.axis} - 3",
            f"{i} != {other.index} + 1",
            f"2 * {i} <= {other.index} + {small} || {i} == {loop.axis} - 1",
            f"{i} % {small + 2} == 0",
            f"(unsigned char)({i} + 250) < 100",
        ]
    )
