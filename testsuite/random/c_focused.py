"""A generated C program of plain loops around one unusual thing.

In a program with many, one of them nearly always stops the plugin before it meets the others.
"""

from dataclasses import replace

from testsuite.random import c_buffers, c_outsized, c_program, c_records
from testsuite.random.c_expressions import converted, element, value
from testsuite.random.c_loops import Body, block, nest_over
from testsuite.random.c_model import BYTE, INT, SHORT, Kernel, Scope
from testsuite.random.c_signature import Signature
from testsuite.random.c_statements import block_call, store
from testsuite.random.c_structure import carried_over
from testsuite.random.program import Dice, Program, call_sizes, is_outsized

PRELUDE = c_program.PRELUDE


def beside_plain_loop(kernel: Kernel, scope: Scope, body: Body) -> list[str]:
    """The body follows or precedes a plain store, in one loop or in its sibling."""
    parts = kernel.dice.sample([body, lambda inner: store(kernel, inner)], 2)
    if kernel.dice.chance(0.3):
        return nest_over(kernel, scope, ("n",), lambda inner: parts[0](inner) + parts[1](inner))
    return [line for part in parts for line in nest_over(kernel, scope, ("n",), part)]


def records(signature: Signature, scope: Scope) -> list[str]:
    kernel = signature.kernel
    fields = c_records.arguments(signature, ("n",))
    scope = replace(scope, arrays=scope.arrays + fields * kernel.dice.chance(0.4))
    return beside_plain_loop(kernel, scope, lambda inner: c_records.statement(kernel, inner))


def row_calls(signature: Signature, scope: Scope) -> list[str]:
    """A block call on each row, then a loop along it."""
    kernel, dice = signature.kernel, signature.kernel.dice
    grids = [signature.restricted(dice.name("a"), kernel.types[0], ("n", "m")) for _ in range(2)]
    results = signature.dense(dice.name("a"), INT, ("n",))

    def body(outer: Scope) -> list[str]:
        rows = [kernel.dense_array(dice.name("row"), grid.type, ("m",)) for grid in grids]
        lines = [
            f"{row.type.name} *{row.name} = &{grid.at([outer.loops[0].index, '0'])};"
            for row, grid in zip(rows, grids, strict=True)
        ]
        rows[0].exclusive, rows[1].writable = True, False
        data = value(kernel, outer, "size_t", depth=0)
        count = dice.choice([kernel.count(("m",))] * 2 + [f"({data} & m)"])
        inner = replace(outer, arrays=tuple(rows))
        call = block_call(kernel, inner, rows[0], count)
        if dice.chance(0.6):
            call = f"{element(kernel, outer, results)} = (char *){call} - (char *){grids[0].name}"
        return [*lines, f"{call};", *c_buffers.consume(kernel, inner, rows[0])]

    return nest_over(kernel, replace(scope, free_axes=("n", "m")), ("n",), body)


def punned_temporary(signature: Signature, scope: Scope) -> list[str]:
    kernel = signature.kernel
    buffer = c_buffers.allocate(kernel, scope, kernel.dice.choice([BYTE, BYTE, SHORT, INT]), ("n",))
    lines = buffer.allocation + c_buffers.fill(kernel, scope, buffer)
    return [*lines, *c_buffers.consume(kernel, scope, buffer.array, puns=True), buffer.release]


def read_next_round(signature: Signature, scope: Scope) -> list[str]:
    return carried_over(signature.kernel, scope)


def bound_in_memory(signature: Signature, scope: Scope) -> list[str]:
    """The bound comes from a cell that, in some calls, is of no use until the loop has set it."""
    kernel, dice = signature.kernel, signature.kernel.dice
    cells = replace(kernel.dense_array(dice.name("a"), INT, ("n",)), exclusive=True)
    signature.placed(cells, f"int *{cells.name}", kernel.count(("n",)))
    signature.set_up.append(f"int own = 3, *cell = in_place() && n ? {cells.name} : &own;")
    signature.set_up.append(f"if (cell != &own) *cell = {dice.choice([0, 0, -1, 1 << 30])};")
    signature.add("int *cell", "cell")
    bound = dice.choice(["(int)n * 2 / *cell", "(int)n >> *cell", "(int)n - (int)n % *cell"])
    target = scope.arrays[0]
    body = [f"{cells.at(['i'])} = {dice.randint(2, 4)};", f"{target.at(['i'])} = i;"]
    return ["int i = 0;", "if (n)", *block("do", body), f"while (++i < {bound});"]


def guarded_offset(signature: Signature, scope: Scope) -> list[str]:
    """Of two offsets, one lies past the readable memory unless an iteration asks for it."""
    kernel, dice = signature.kernel, signature.kernel.dice
    sure = dice.randint(0, 1)
    wanted = signature.restricted(dice.name("a"), INT, ("n",))
    source = kernel.dense_array(dice.name("a"), kernel.types[0], ("n",))
    signature.placed(source, f"{source.type.name} *{source.name}", f"{kernel.count(('n',))} + 4")
    signature.set_up += [
        "long both = steps & 1;",
        f"if (!both) __builtin_memset({wanted.name}, 0, {kernel.count(('n',))} * sizeof(int));",
        f"long *offsets = (long *)place(LONG, 1 + both, 1) - ({sure} && !both);",
        f"offsets[{1 - sure} * both + {sure} * !both] = 1, offsets[{sure}] = 3;",
    ]
    signature.add("long *offsets", "offsets")

    def body(inner: Scope) -> list[str]:
        i, domain = inner.loops[0].index, source.type.domain
        taps = [source.at([f"{i} + offsets[{which}]"]) for which in (sure, 1 - sure)]
        always, sometimes = (
            f"{scope.arrays[0].at([i])} += {converted(tap, source.type, domain)};" for tap in taps
        )
        return [always, f"if ({wanted.at([i])}) {sometimes}"]

    return beside_plain_loop(kernel, scope, body)


def outsized(signature: Signature, scope: Scope) -> list[str]:
    return c_outsized.sequence(signature.kernel, scope)


def generate(seed: int, reals: bool) -> Program:
    dice = Dice(seed)
    dice.oddness = 0
    kernel = c_program.new_kernel(dice, seed, ("n",), reals)
    kernel.mask, kernel.has_borders = None, False
    signature = Signature(kernel)
    signature.local("int", "steps", "time_steps()")
    for name in ("n", "m"):
        signature.add(f"{kernel.size_type} {name}", name)
    style = dice.choice([signature.dense, signature.dense, signature.restricted])
    arrays = tuple(style(dice.name("a"), dice.choice(kernel.types), ("n",)) for _ in range(2))
    make = dice.weighted(
        (records, 7),
        (row_calls, 2),
        (punned_temporary, 3),
        (read_next_round, 1.5),
        (bound_in_memory, 0.7),
        (guarded_offset, 1),
    )
    make = outsized if is_outsized(seed) else make
    body = c_program.with_sums(kernel, make(signature, Scope(arrays, ("n",))))
    calls = call_sizes(dice, ("n", "m") if make is row_calls else ("n",))
    calls = [sizes for sizes in calls if sizes[0] < 5000]
    return Program(seed, signature.functions(body), calls)
