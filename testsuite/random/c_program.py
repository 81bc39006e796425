"""A generated C program: a kernel, and a function that gets its arguments from the driver."""

from pathlib import Path

from testsuite.random import c_records
from testsuite.random.c_model import BYTE, SIZE, TYPES, UNSIGNED, Array, Kernel, Scope
from testsuite.random.c_signature import Signature
from testsuite.random.c_structure import sequence
from testsuite.random.program import SIZE_NAMES, Dice, Program, call_sizes

PRELUDE = f"""{(Path(__file__).parent / "driver.h").read_text()}
typedef __SIZE_TYPE__ size_t;
typedef short __attribute__((may_alias)) aliasing_short;
#define CALLER __attribute__((optimize("O0"))) void
__attribute__((used)) static unsigned long *const guard_counts = __affopt_guard_counts;
static inline void *checked_malloc(size_t size) {{
  void *block = __builtin_malloc(size);
  if (!block) __builtin_abort();
  return block;
}}
"""
SHAPES = [
    (("n",), 12),
    (("n", "m"), 6),
    (("n", "n"), 3),
    (("n", "m", "k"), 1),
    (("n", "n", "m"), 0.3),
    (("n", "3"), 0.5),
    (("n", "24"), 0.7),
    (("300",), 0.5),
    (("40", "40"), 0.3),
]


def array_arguments(signature: Signature, shape: tuple[str, ...]) -> tuple[Array, ...]:
    kernel, dice = signature.kernel, signature.kernel.dice
    styles = [
        (signature.dense, 8),
        (signature.restricted, 1.5),
        (signature.pitched, 3),
        (signature.vla, 3),
        (signature.strided, 1),
        (signature.described, 3),
        (signature.global_array, 0.5),
    ]
    usual = signature.described if kernel.mask else dice.weighted(*styles)
    arrays = []
    for position in range(dice.randint(2, 4) + (len(shape) > 1)):
        axes = shape
        if position > 1 and dice.chance(0.5 if len(shape) > 1 else 0.15):
            kept = sorted(dice.sample(range(len(shape)), len(shape) - 1))
            axes = dice.weighted(
                (tuple(shape[axis] for axis in kept), 5), (shape[::-1], 1), ((), 1)
            )
        mixed = position and dice.odd(0.2)
        style = dice.weighted(*styles, (signature.wrapping, 3)) if mixed else usual
        array = style(dice.name("a"), dice.choice(kernel.types), axes)
        array.writable = position == 0 or len(axes) < len(shape) or dice.chance(0.65)
        arrays.append(array)
    return tuple(arrays)


def scalar_arguments(signature: Signature, shape: tuple[str, ...]) -> None:
    kernel, axis = signature.kernel, shape[-1]
    for name in SIZE_NAMES:
        if name in shape:
            signature.add(f"{kernel.size_type} {name}", name)
    signature.add("int steps", "(2 + oddity(4)) % 4")
    signature.add(f"{kernel.types[0].name} factor", "3")
    if kernel.dice.odd(0.12):
        kernel.part_sizes[axis] = "part"
        signature.add(f"{kernel.size_type} part", f"{axis} - oddity({axis} + 1)")
    if kernel.dice.odd(0.1):
        kernel.index_arrays[axis] = "lookup"
        extent = kernel.extent(axis)
        signature.local("const int", "*lookup", f"place_indices({extent}, {extent})")


def new_kernel(dice: Dice, seed: int, shape: tuple[str, ...], reals: bool) -> Kernel:
    allowed = [(kind, weight) for kind, weight in TYPES if reals or not kind.real]
    types = [dice.weighted(*allowed) for _ in range(dice.choice([1, 1, 2]))]
    size_type = dice.weighted(("int", 5), ("long", 2), ("size_t", 3), ("unsigned", 1))
    index_type = dice.choice(["int", "long", "size_t"]) if dice.odd(0.1) else size_type
    pad = dice.weighted((0, 4), (1, 1), (2, 1))
    kernel = Kernel(
        dice, seed, pad, size_type, index_type, types, dice.randint(2, 3) + len(shape) - 1
    )
    kernel.has_borders = dice.chance(0.15)
    sum_types = [kind if kind.real else SIZE for kind in types]
    kernel.sums = [(dice.name("sum"), dice.choice(sum_types)) for _ in range(2)]
    if dice.chance(0.05):
        kernel.mask = kernel.dense_array("mask", dice.choice([BYTE, UNSIGNED, SIZE]), shape[-1:])
    return kernel


def with_sums(kernel: Kernel, body: list[str]) -> list[str]:
    declarations = [f"{kind.name} {name} = 1;" for name, kind in kernel.sums]
    results = [f"keep{'_real' * kind.real}({name});" for name, kind in kernel.sums]
    return [*declarations, *body, *results, "return 0;"]


def generate(seed: int, reals: bool) -> Program:
    dice = Dice(seed)
    shape = dice.weighted(*SHAPES)
    kernel = new_kernel(dice, seed, shape, reals)
    signature = Signature(kernel)
    scalar_arguments(signature, shape)
    arrays = array_arguments(signature, shape)
    if dice.chance(0.1):
        arrays += c_records.arguments(signature, shape)
    scope = Scope(arrays, shape, values=(("factor", kernel.types[0]),))
    text = signature.functions(with_sums(kernel, sequence(kernel, scope)))
    return Program(seed, text, call_sizes(dice, shape, signature.least_size))
