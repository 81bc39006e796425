"""The statements inside and between the loops of a generated C program."""

from collections.abc import Callable
from dataclasses import replace

from testsuite.random import c_records
from testsuite.random.c_expressions import (
    condition,
    data_condition,
    element,
    loops_for,
    pick_array,
    value,
    within_borders,
)
from testsuite.random.c_loops import block
from testsuite.random.c_model import Array, Kernel, Loop, Scope


def store(kernel: Kernel, scope: Scope, first: tuple[str, str] | None = None) -> list[str]:
    """An assignment to an element. `first` is an operand to use, and its domain."""
    if kernel.mask and loops_for(kernel.mask, scope) and kernel.dice.chance(0.4):
        bits = value(kernel, scope, "size_t", depth=0)
        return [f"{element(kernel, scope, kernel.mask)} &= ~{bits} | 0x55;"]
    array = pick_array(kernel, scope, to_write=True)
    if not array:
        return reduction(kernel, scope)
    target, domain = element(kernel, scope, array, restless=0.4), array.type.domain
    text = value(kernel, scope, domain, first=first[0] if first and first[1] == domain else "")
    invariant = bool(scope.loops) and scope.loops[-1].axis not in array.axes
    if not kernel.dice.chance(0.85 if invariant else 0.25):
        return [f"{target} = {text};"]
    return [f"{target} {kernel.dice.choice(['+=', '+=', '-='])} {text};"]


def reduction(kernel: Kernel, scope: Scope) -> list[str]:
    if not kernel.sums:
        return []
    name, kind = kernel.dice.choice(kernel.sums)
    text = value(kernel, scope, kind.domain, depth=1)
    recurrence = f"{name} * 0.5" if kind.real else f"{name} * 33"
    return [
        kernel.dice.weighted(
            (f"{name} += {text};", 6),
            (f"{name} = {recurrence} + {text};", 1),
            (f"{name} = {text};", 1),
            (f"if ({text} > {name}) {name} = {text};", 1),
        )
    ]


def named_value(kernel: Kernel, scope: Scope) -> list[str]:
    kind, name = kernel.dice.choice(kernel.types), kernel.dice.name("v")
    definition = f"{kind.name} {name} = {value(kernel, scope, kind.domain)};"
    inner = replace(scope, values=(*scope.values, (name, kind)))
    operand = (f"({kind.domain}){name}", kind.domain)
    return [definition, *store(kernel, inner, operand), *statement(kernel, inner)]


def filtered(kernel: Kernel, scope: Scope) -> list[str]:
    """A sum over the taps of a filter, along one of the loops."""
    dice, kind = kernel.dice, kernel.dice.choice(kernel.types)
    total, tap, index = dice.name("v"), dice.name("tap"), dice.name("j")
    loops = [replace(loop, walkers=None) for loop in scope.loops]
    along = dice.choice([loop for loop in loops if loop.axis != "steps"] or [None])
    if not along:
        return store(kernel, scope)
    reach, position = min(along.before, along.after), f"(int){along.index} + {tap}"
    if not reach or dice.chance(0.3):
        reach, position = dice.randint(1, 3), within_borders(kernel, along.axis, position)
    loops[loops.index(along)] = Loop(index, along.axis)
    term = value(kernel, replace(scope, loops=tuple(loops)), kind.domain, depth=1)
    head = f"for (int {tap} = -{reach}; {tap} <= {reach}; {tap}++)"
    inner = replace(scope, values=(*scope.values, (total, kind)))
    return [
        f"{kind.name} {total} = 0;",
        *block(head, [f"int {index} = {position};", f"{total} += {term};"]),
        *store(kernel, inner, (f"({kind.domain}){total}", kind.domain)),
    ]


def branch(kernel: Kernel, scope: Scope) -> list[str]:
    lines = block(f"if ({condition(kernel, scope)})", statement(kernel, scope))
    return lines + (block("else", store(kernel, scope)) if kernel.dice.chance(0.4) else [])


def guarded_neighbour(kernel: Kernel, scope: Scope) -> list[str]:
    """A statement that only its condition keeps in bounds."""
    *outer, loop = scope.loops
    narrowed = replace(loop, before=loop.before + 1, after=loop.after + 1, slack="", walkers=None)
    test = f"{loop.index} > {loop.before} && {loop.index} + {loop.after + 1} < "
    inner = replace(scope, loops=(*outer, narrowed))
    return block(f"if ({test}{kernel.extent(loop.axis)})", store(kernel, inner))


def early_exit(kernel: Kernel, scope: Scope) -> list[str]:
    test = data_condition(kernel, scope, rare=True)
    choices = [[f"if ({test}) {{ {' '.join(scope.clean_up)} return 1; }}"]]
    if scope.loops:
        loop = scope.loops[-1]
        choices += [[f"if ({test}) break;"], [f"if ({test}) continue;"]]
        choices += [[f"if ({loop.index} >= {kernel.extent(loop.axis)}) __builtin_abort();"]]
    return kernel.dice.choice(choices)


def opaque_call(kernel: Kernel, scope: Scope) -> list[str]:
    if scope.loops or kernel.dice.chance(0.3) or scope.tile:
        return [f"keep({value(kernel, scope, 'size_t', depth=0)});"]
    return ["observe_arguments();"]


def statement(kernel: Kernel, scope: Scope) -> list[str]:
    odd, in_loop = kernel.dice.oddness, bool(scope.loops)
    make = kernel.dice.weighted(
        (store, 10),
        (c_records.statement, 9 * bool(kernel.records)),
        (reduction, 2),
        (named_value, 0.7),
        (filtered, (3 if kernel.has_borders else 0.3) * in_loop),
        (branch, 1.2 * odd),
        (guarded_neighbour, 0.5 * odd * in_loop),
        (early_exit, 0.3 * odd),
        (opaque_call, (0.1 if in_loop else 1) * odd),
    )
    return make(kernel, scope)


def statements(kernel: Kernel, scope: Scope) -> list[str]:
    count = kernel.dice.weighted((1, 6), (2, 3), (3, 0.5))
    return [line for _ in range(count) for line in statement(kernel, scope)]


def with_part(
    kernel: Kernel, scope: Scope, number: str, make: Callable[[Kernel, Scope], list[str]]
) -> list[str]:
    """Loops that may stop short, and subscripts that may be offset, by a computed number."""
    axis, name = scope.free_axes[-1], kernel.dice.name("part")
    cut = kernel.dice.choice([f"{number} % ((size_t){axis} + 1)", f"{number} & {axis} & 63"])
    outer, kernel.part_sizes = kernel.part_sizes, {**kernel.part_sizes, axis: name}
    lines = [f"{kernel.size_type} {name} = {axis} - ({cut});", *make(kernel, scope)]
    kernel.part_sizes = outer
    return lines


def whole_arrays(scope: Scope) -> list[Array]:
    """Dense arrays that can be walked here without making the program much slower."""
    return [
        array
        for array in scope.arrays
        if array.dense
        and not array.margin
        and all(array.axes.count(axis) <= scope.free_axes.count(axis) for axis in array.axes)
    ]


def block_call(kernel: Kernel, scope: Scope, target: Array, count: str) -> str:
    """A memcpy, memmove or memset of the target's first elements."""
    dice = kernel.dice
    size = f"{count} * sizeof({target.type.name})"
    sources = [
        array
        for array in whole_arrays(scope)
        if (array.type, array.axes) == (target.type, target.axes) and array is not target
    ]
    if not sources or dice.chance(0.3):
        byte = 0 if target.type.real else dice.choice([0, 0, 1, 255])
        return f"__builtin_memset({target.name}, {byte}, {size})"
    source = dice.choice(sources)
    apart = source.owner is not target.owner and (source.exclusive or target.exclusive)
    return f"__builtin_{'memcpy' if apart else 'memmove'}({target.name}, {source.name}, {size})"


def block_statement(kernel: Kernel, scope: Scope) -> list[str]:
    targets = [array for array in whole_arrays(scope) if array.writable]
    if not targets:
        return statement(kernel, scope)
    dice = kernel.dice
    kernel.recent.append(target := dice.choice(targets))
    count = kernel.count(target.axes)
    if dice.odd(0.2):
        count = f"({value(kernel, scope, 'size_t', depth=0)} % ((size_t){count} + 1))"
    call = block_call(kernel, scope, target, count)
    stores = [each for each in scope.arrays if each.writable and not each.type.real]
    stores = [each for each in stores if loops_for(each, scope) is not None]
    if not dice.odd(0.3):
        return [f"{call};"]
    name = dice.name("v")
    use = f"{element(kernel, scope, dice.choice(stores))} = {name}" if stores else f"keep({name})"
    return [f"size_t {name} = (char *){call} - (char *){target.name};", f"{use};"]
