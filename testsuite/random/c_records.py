"""Arrays of structs and unions in a generated C program, and what is done to whole elements."""

from dataclasses import replace

from testsuite.random.c_expressions import element, loops_for, value
from testsuite.random.c_model import BYTE, INT, SHORT, UNSIGNED, Array, Kernel, Scope, Type
from testsuite.random.c_signature import Signature

# No padding, which a copy need not keep.
FIELDS = """char tag[6]; short small; int whole; unsigned low : 5, high : 20, rest : 7;
  union { unsigned word; short halves[2]; unsigned char parts[4]; }; unsigned char bytes[12];"""
BYTES = 12
MEMBERS = [
    ("small", SHORT),
    ("whole", INT),
    ("word", UNSIGNED),
    ("halves[1]", SHORT),
    ("parts[2]", BYTE),
    ("bytes[3]", BYTE),
    ("low", BYTE),
    ("high", UNSIGNED),
]


def arguments(signature: Signature, shape: tuple[str, ...]) -> tuple[Array, ...]:
    """Adds arrays of records to the kernel, and gives some of their fields as arrays."""
    kernel, dice = signature.kernel, signature.kernel.dice
    kind = Type(f"struct {kernel.global_name('record')}", "INT", "")
    kernel.definitions += f"{kind.name} {{ {FIELDS} }};".splitlines()
    fields = []
    for axes in [shape[-1:], dice.choice([shape[-1:], shape[:1], ()])]:
        records = replace(kernel.dense_array(dice.name("r"), kind, axes), exclusive=True)
        count = f"{kernel.count(axes)} * sizeof({kind.name}) / sizeof(int)"
        kernel.records.append(signature.placed(records, f"{kind.name} *{records.name}", count))
        for member, member_type in dice.sample(MEMBERS, dice.randint(0, 2)):
            fields.append(Array(records.name, member_type, axes, f"{records.pattern}.{member}"))
    return tuple(fields)


def block_call(kernel: Kernel, scope: Scope, target: str, source: str, base: str) -> list[str]:
    """Its length may come from data, and its result may be used."""
    dice = kernel.dice
    data = value(kernel, scope, "size_t", depth=0)
    length = dice.weighted((f"{data} % {BYTES + 1}", 2), (f"{data} & 7", 2), (BYTES, 1))
    copy = dice.choice(["memcpy", "mempcpy"])
    call = dice.choice(
        [
            f"__builtin_memset({target}.bytes, {value(kernel, scope, 'int', depth=0)}, {length})",
            f"__builtin_memmove({target}.bytes, {source}.bytes, {length})",
            f'__builtin_{copy}({target}.bytes, "abcdefghijkl", {length})',
        ]
    )
    if dice.chance(0.65):
        return [f"{call};"]
    return [f"{source}.whole = (char *){call} - (char *){base};"]


def statement(kernel: Kernel, scope: Scope) -> list[str]:
    dice = kernel.dice
    reachable = [each for each in kernel.records if loops_for(each, scope) is not None]
    if not reachable:
        return []
    written, read = dice.choice(reachable), dice.choice(reachable)
    target, source = element(kernel, scope, written, 0.4), element(kernel, scope, read)
    kind, name, number = written.type.name, dice.name("v"), value(kernel, scope, "unsigned", 1)
    if dice.chance(0.4):
        return block_call(kernel, scope, target, source, written.name)
    return dice.weighted(
        ([f"{target} = {source};"], 2),
        ([f"{target} = ({kind}){{}};"], 0.5),
        ([f'{target} = ({kind}){{"{"abcde"[: dice.randint(1, 5)]}", 1, {number}}};'], 2),
        ([f"{kind} {name} = {source};", f"{name}.word += {number};", f"{target} = {name};"], 1),
        ([f"{kind} {name} = {source};", f"{source} = {target};", f"{target} = {name};"], 0.5),
        ([f"unsigned {name} = {number};", f"__builtin_memcpy({target}.bytes + 1, &{name}, 4);"], 1),
    )
