"""Sequences of nests in a generated C program, and the scopes that enclose them."""

import itertools
from dataclasses import replace

from testsuite.random import c_buffers
from testsuite.random.c_expressions import (
    condition,
    converted,
    element,
    loops_for,
    pick_array,
    subscript,
)
from testsuite.random.c_loops import Body, block, loop_over, nest_over
from testsuite.random.c_model import Array, Kernel, Loop, Scope
from testsuite.random.c_statements import (
    block_statement,
    statement,
    statements,
    store,
    whole_arrays,
    with_part,
)


def some_axes(kernel: Kernel, scope: Scope) -> tuple[str, ...]:
    axes = scope.free_axes
    if len(axes) > 1 and kernel.dice.odd(0.2):
        return tuple(kernel.dice.sample(axes, kernel.dice.randint(1, len(axes))))
    return axes


def perfect_nest(kernel: Kernel, scope: Scope) -> list[str]:
    axes = some_axes(kernel, scope)
    return nest_over(kernel, scope, axes, lambda inner: statements(kernel, inner))


def rotating(kernel: Kernel, scope: Scope) -> list[str]:
    """A loop that hands elements on to later iterations in variables."""
    kind = kernel.dice.choice(kernel.types)
    names = [kernel.dice.name("v") for _ in range(kernel.dice.randint(2, 3))]

    def body(inner: Scope) -> list[str]:
        array = pick_array(kernel, inner)
        newest = element(kernel, inner, array) if array and array.type == kind else "2"
        moves = [f"{older} = {newer};" for older, newer in itertools.pairwise(names)]
        total = " + ".join(f"({kind.domain}){name}" for name in names)
        stored = store(kernel, inner, (f"({total})", kind.domain))
        return [f"{names[-1]} = {newest};", *stored, *moves]

    declarations = [f"{kind.name} {name} = {position};" for position, name in enumerate(names)]
    return declarations + nest_over(kernel, scope, scope.free_axes, body)


def with_row_pointers(kernel: Kernel, scope: Scope) -> list[str]:
    arrays, lines = list(scope.arrays), []
    for position, array in enumerate(scope.arrays):
        loops = loops_for(replace(array, axes=array.axes[:1]), scope)
        if len(array.axes) == 2 and array.rows and not array.margin and loops:
            row = kernel.dense_array(kernel.dice.name("row"), array.type, array.axes[1:])
            start = array.at([subscript(kernel, loops[0], 0, 1), "0"])
            lines.append(f"{array.type.name} *{row.name} = &{start};")
            arrays[position] = replace(row, writable=array.writable, viewed=array)
    return lines + sequence(kernel, replace(scope, arrays=tuple(arrays)))


def imperfect_nest(kernel: Kernel, scope: Scope) -> list[str]:
    body = with_row_pointers if kernel.dice.chance(0.4) else sequence
    return loop_over(kernel, scope, scope.free_axes[0], lambda inner: body(kernel, inner))


def repeated(kernel: Kernel, scope: Scope, body: Body | None = None) -> list[str]:
    loop = Loop(kernel.dice.name("step"), "steps")
    inner = replace(scope, loops=(*scope.loops, loop))
    head = f"for (int {loop.index} = 0; {loop.index} < steps; {loop.index}++)"
    return block(head, body(inner) if body else sequence(kernel, inner))


def tiled(kernel: Kernel, scope: Scope) -> list[str]:
    """Strips of a one-dimensional range, each with its own pointers and staging buffer."""
    dice, axis, kind = kernel.dice, scope.free_axes[0], kernel.size_type
    start, length, most = dice.name("start"), dice.name("length"), dice.choice([4, 16, 64, 256])
    lines = [f"{kind} {length} = {axis} - {start} < {most} ? {axis} - {start} : {most};"]
    views = []
    for array in whole_arrays(scope):
        if array.axes == (axis,):
            view = kernel.dense_array(dice.name("strip"), array.type, (length,))
            lines.append(f"{array.type.name} *{view.name} = {array.name} + {start};")
            views.append(replace(view, writable=array.writable, viewed=array))
    inner = replace(scope, arrays=tuple(views), free_axes=(length,), tile=(length, most))
    head = f"for ({kind} {start} = 0; {start} < {axis}; {start} += {most})"
    return block(head, lines + temporary(kernel, inner))


def conditional(kernel: Kernel, scope: Scope) -> list[str]:
    test = kernel.dice.choice([condition(kernel, scope), "steps > 1", f"{scope.free_axes[0]} > 4"])
    return block(f"if ({test})", perfect_nest(kernel, scope))


def steered_by_data(kernel: Kernel, scope: Scope) -> list[str]:
    """An element, which an earlier loop or round may have written, gives a bound or an offset."""
    arrays = [array for array in scope.arrays if not array.margin]
    if not arrays or not scope.free_axes:
        return perfect_nest(kernel, scope)
    array = kernel.dice.choice([*arrays, arrays[-1], arrays[-1]])
    corner = array.at([kernel.dice.choice(["0", kernel.last(axis)]) for axis in array.axes])
    number = converted(corner, array.type, "size_t")
    return block(f"if ({kernel.count(array.axes)})", with_part(kernel, scope, number, sequence))


def carried_over(kernel: Kernel, scope: Scope) -> list[str]:
    """A temporary that each round refills, after the round has read what the last one left."""
    kind, axes = kernel.dice.choice(kernel.types), scope.free_axes
    array = kernel.dense_array(kernel.dice.name("t"), kind, axes)
    release = f"__builtin_free({array.name});"
    scope = replace(scope, clean_up=(release, *scope.clean_up))

    def refill(_: Kernel, each: Scope) -> list[str]:
        lines = c_buffers.fill(kernel, each, c_buffers.Buffer(array, [], zeroed=True))
        return lines + c_buffers.consume(kernel, each, array)

    def one_round(each: Scope) -> list[str]:
        number = converted(array.at([kernel.last(axis) for axis in axes]), kind, "size_t")
        return perfect_nest(kernel, each) + with_part(kernel, each, number, refill)

    allocation = f"__builtin_calloc({kernel.count(axes)}, sizeof({kind.name}))"
    lines = [f"{kind.name} *{array.name} = {allocation};", *repeated(kernel, scope, one_round)]
    return block(f"if ({kernel.count(axes)})", [*lines, release])


def restrict_calls(kernel: Kernel, scope: Scope) -> list[str]:
    """Two calls of an inline function, whose `restrict` holds for each but not across them."""
    vectors = [a for a in whole_arrays(scope) if len(a.axes) == 1 and a.exclusive and a.writable]
    pairs = [(a, b) for a in vectors for b in vectors if a is not b and alike(a, b)]
    if not pairs:
        return perfect_nest(kernel, scope)
    first, second = kernel.dice.choice(pairs)
    name, kind, axis = kernel.global_name("apply"), first.type, first.axes[0]
    outlined = replace(
        kernel, sums=[], reloaded_extents={}, part_sizes={}, index_arrays={}, mask=None, records=[]
    )
    output, source = (kernel.dense_array(array, kind, ("n",)) for array in ("y", "x"))
    inner = Scope((output, replace(source, writable=False)), ("n",))
    body = c_buffers.consume(outlined, inner, source)
    kernel.loops_left -= 2
    pointer = f"{kind.name} *restrict"
    kernel.definitions += block(
        f"static inline void {name}({kernel.size_type} n, {pointer} y, {pointer} x)", body
    )
    return [f"{name}({axis}, {a.name}, {b.name});" for a, b in [(first, second), (second, first)]]


def alike(a: Array, b: Array) -> bool:
    return (a.type, a.axes) == (b.type, b.axes)


def double_buffering(kernel: Kernel, scope: Scope) -> list[str]:
    """Two heap buffers whose pointers are swapped, or a new one for each step."""
    kind, axes = kernel.dice.choice(kernel.types), scope.free_axes
    old, new = (kernel.dense_array(kernel.dice.name("t"), kind, axes) for _ in range(2))
    allocation = f"__builtin_calloc({kernel.count(axes)}, sizeof({kind.name}))"
    fresh = kernel.dice.chance(0.4)
    inner = replace(scope, arrays=(*scope.arrays, old))

    def step(each: Scope) -> list[str]:
        kernel.recent.append(old)
        lines = c_buffers.fill(kernel, each, c_buffers.Buffer(new, [], zeroed=True))
        if fresh:
            handover = f"__builtin_free({old.name}); {old.name} = {new.name};"
            return [f"{kind.name} *{new.name} = {allocation};", *lines, handover]
        return [*lines, f"void *swap = {old.name}; {old.name} = {new.name}; {new.name} = swap;"]

    names = [old.name] if fresh else [old.name, new.name]
    lines = [f"{kind.name} *{name} = {allocation};" for name in names]
    lines += repeated(kernel, inner, step) + c_buffers.consume(kernel, inner, old)
    return lines + [f"__builtin_free({name});" for name in names]


def temporary(kernel: Kernel, scope: Scope) -> list[str]:
    dice = kernel.dice
    axes = some_axes(kernel, scope) if dice.chance(0.92) else ()
    buffer = c_buffers.allocate(kernel, scope, dice.choice(kernel.types), axes)
    scope = replace(scope, clean_up=(buffer.release, *scope.clean_up))

    def use(outer: Scope) -> list[str]:
        lines = c_buffers.fill(kernel, outer, buffer)
        kernel.recent.append(buffer.array)
        buffer.array.writable = dice.chance(0.3)
        inner = replace(outer, arrays=(*outer.arrays, buffer.array))
        if kernel.loops_left > 0 and dice.chance(0.3):
            lines += item(kernel, inner)
        lines += c_buffers.consume(kernel, inner, buffer.array)
        return lines + (item(kernel, inner) if kernel.loops_left > 0 and dice.chance(0.2) else [])

    if not scope.loops and not scope.tile and dice.chance(0.12):
        lines = [*repeated(kernel, scope, use), buffer.release]
    else:
        lines = use(scope) + c_buffers.end_of_life(kernel, scope, buffer)
    return block("", buffer.allocation + lines)


def item(kernel: Kernel, scope: Scope) -> list[str]:
    odd, rank = kernel.dice.oddness, len(scope.free_axes)
    outermost = not scope.loops and not scope.tile
    make = kernel.dice.weighted(
        (perfect_nest, 10),
        (temporary, 4),
        (rotating, 0.7 * (rank > 0)),
        (imperfect_nest, 3 * (rank > 1)),
        (repeated, 0.8 * outermost),
        (tiled, 1 * outermost * (rank == 1)),
        (double_buffering, 0.3 * outermost),
        (restrict_calls, 1 * (rank == 1)),
        (steered_by_data, 0.7 * odd),
        (carried_over, 0.4 * outermost),
        (conditional, 0.6 * odd),
        (block_statement, 1.2),
        (statement, 0.5 + odd + (not outermost)),
    )
    return make(kernel, scope)


def sequence(kernel: Kernel, scope: Scope) -> list[str]:
    lines = item(kernel, scope)
    while kernel.loops_left > 0 and (not scope.loops or kernel.dice.chance(0.75)):
        lines += item(kernel, scope)
    return lines
