"""Very long chains and very wide bodies, which cost a compiler without quotas time and memory."""

import itertools
from dataclasses import replace

from testsuite.random.c_expressions import value
from testsuite.random.c_loops import nest_over
from testsuite.random.c_model import SIZE, Kernel, Scope
from testsuite.random.c_statements import store, with_part
from testsuite.random.c_structure import perfect_nest


def chain(kernel: Kernel, scope: Scope) -> list[str]:
    """Rounds of arithmetic between two loops, whose result the second uses, or does not."""
    dice, x = kernel.dice, kernel.dice.name("v")
    steps = [f"{x} ^= {x} << 13;", f"{x} ^= {x} >> 7;", f"{x} = {x} * 33 + n;", f"{x} *= {x} + 1;"]
    steps += [f"{x} += {x} / 3;", f"{x} = {x} > 99 ? {x} - 7 : {x} * 5;"]
    steps = dice.sample(steps, dice.randint(2, 3))
    counters = [name for name, kind in kernel.sums if kind == SIZE]
    lines = [f"size_t {x} = {dice.choice([*counters, 'n', 'steps'])};"]
    lines += [dice.choice(steps) for _ in range(dice.choice([30, 60, 150, 600]))]
    inner = replace(scope, values=(*scope.values, (x, SIZE)))
    if dice.chance(0.5):
        return lines + with_part(kernel, inner, x, perfect_nest)
    return [*lines, *perfect_nest(kernel, inner), f"keep({x});"]


def wide_body(kernel: Kernel, scope: Scope) -> list[str]:
    """Many accumulators, a long delay line, or a long chain within one iteration."""
    dice, kind = kernel.dice, kernel.dice.choice(kernel.types)
    domain = kind.domain if kind.real else "size_t"
    names = [dice.name("v") for _ in range(dice.choice([16, 40, 90, 140]))]
    half = "0.5f" if kind.real else "3"

    def body(inner: Scope) -> list[str]:
        pairs, sample = list(itertools.pairwise(names)), dice.name("v")
        lines = dice.choice(
            [
                [f"{name} += {sample}; {sample} = {sample} * {half} + 1;" for name in names],
                [f"{sample} += {old} * {half}; {old} = {new};" for old, new in pairs],
                [f"{new} = {old} * {half} + {sample};" for old, new in pairs],
            ]
        )
        first = f"{domain} {sample} = {value(kernel, inner, domain, depth=1)};"
        newest = f"{names[-1]} = {value(kernel, inner, domain, depth=0)};"
        return [
            first,
            *lines,
            newest,
            *store(kernel, inner, (sample, domain)),
            f"{names[0]} += {sample};",
        ]

    lines = [f"{domain} {name} = 0;" for name in names]
    lines += nest_over(kernel, scope, scope.free_axes, body)
    return [*lines, f"keep{'_real' * kind.real}({' + '.join(names)});"]


def many_stores(kernel: Kernel, scope: Scope) -> list[str]:
    count = kernel.dice.choice([12, 30, 60])

    def body(inner: Scope) -> list[str]:
        return [line for _ in range(count) for line in store(kernel, inner)]

    return nest_over(kernel, scope, scope.free_axes, body)


def sequence(kernel: Kernel, scope: Scope) -> list[str]:
    make = kernel.dice.weighted((chain, 4), (wide_body, 4), (many_stores, 1))
    return perfect_nest(kernel, scope) + make(kernel, scope)
