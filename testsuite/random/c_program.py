"""A generated C program: a kernel, and a function that gets its arguments from the driver."""

from dataclasses import dataclass, field
from pathlib import Path

from testsuite.random.c_loops import block
from testsuite.random.c_model import (
    BYTE,
    SIZE,
    TYPES,
    UNSIGNED,
    Array,
    Kernel,
    Scope,
    Type,
    strided_index,
)
from testsuite.random.c_structure import sequence
from testsuite.random.program import MOST_ITERATIONS, SIZE_NAMES, Dice, Program, call_sizes

PRELUDE = f"""{(Path(__file__).parent / "driver.h").read_text()}
typedef __SIZE_TYPE__ size_t;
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


@dataclass
class Signature:
    """The kernel's parameters, and how its caller comes by each."""

    kernel: Kernel
    arguments: dict[str, str] = field(default_factory=dict)  # by the parameter's declaration
    set_up: list[str] = field(default_factory=list)
    least_size: int = 0
    mask_placed: bool = False

    def add(self, declaration: str, argument: str) -> None:
        self.arguments.setdefault(declaration, argument)

    def local(self, kind: str, name: str, initial: str) -> None:
        """A parameter whose value later arguments depend on."""
        if f"{kind} {name}" not in self.arguments:
            self.set_up.append(f"{kind} {name} = {initial};")
            self.add(f"{kind} {name}", name)

    def placed(self, array: Array, declaration: str, count: str) -> Array:
        place = f"place({array.type.element}, {count}, {int(array.exclusive)})"
        self.set_up.append(f"void *{array.name} = {place};")
        self.add(declaration, array.name)
        return array

    def dense(self, name: str, kind: Type, axes: tuple[str, ...], restrict: bool = False) -> Array:
        array = self.kernel.dense_array(name, kind, axes)
        array.exclusive = restrict
        declaration = f"{kind.name} *{'restrict ' * restrict}{name}"
        return self.placed(array, declaration, self.kernel.count(axes))

    def restricted(self, name: str, kind: Type, axes: tuple[str, ...]) -> Array:
        return self.dense(name, kind, axes, restrict=True)

    def pitched(self, name: str, kind: Type, axes: tuple[str, ...]) -> Array:
        """Rows at a pitch that may be above the width, or below it so that they overlap."""
        if len(axes) < 2:
            return self.dense(name, kind, axes)
        kernel, pitch = self.kernel, f"pitch_{axes[-1]}"
        width, rows = kernel.extent(axes[-1]), kernel.count(axes[:-1])
        self.local(kernel.size_type, pitch, f"{width} + oddity(6) - ({width} > 1 ? oddity(3) : 0)")
        array = Array(name, kind, axes, f"{name}[{kernel.flat_index(axes, pitch)}]", rows=True)
        count = f"{rows} * {width} ? ({rows} - 1) * {pitch} + {width} : 0"
        return self.placed(array, f"{kind.name} *{name}", count)

    def vla(self, name: str, kind: Type, axes: tuple[str, ...]) -> Array:
        if len(axes) < 2:
            return self.dense(name, kind, axes)
        self.least_size = 0 if self.kernel.pad else 1
        pattern = name + "".join(f"[{{{axis}}}]" for axis in range(len(axes)))
        extents = "".join(f"[{self.kernel.extent(axis)}]" for axis in axes)
        array = Array(name, kind, axes, pattern, rows=True)
        return self.placed(array, f"{kind.name} {name}{extents}", self.kernel.count(axes))

    def lay_out(self, name: str, kind: Type, axes: tuple[str, ...]) -> str:
        extents = ", ".join(map(self.kernel.extent, axes)) or "0"
        arguments = (
            f"{kind.element}, {len(axes)}, (long[]){{{extents}}}, {int(not self.kernel.mask)}"
        )
        self.set_up.append(f"struct layout {name}_layout = lay_out({arguments});")
        return f"{name}_layout"

    def strided(self, name: str, kind: Type, axes: tuple[str, ...]) -> Array:
        layout = self.lay_out(name, kind, axes)
        self.add(f"{kind.name} *{name}", f"({kind.name} *){layout}.base + {layout}.offset")
        strides = [f"{name}_stride{axis}" for axis in range(len(axes))]
        for axis, stride in enumerate(strides):
            self.add(
                f"{self.kernel.dice.choice(['int', 'long'])} {stride}", f"{layout}.stride[{axis}]"
            )
        return Array(name, kind, axes, f"{name}[{strided_index(strides)}]")

    def described(self, name: str, kind: Type, axes: tuple[str, ...]) -> Array:
        kernel, layout = self.kernel, self.lay_out(name, kind, axes)
        tag, rank = f"struct {kernel.global_name('view')}", len(axes)
        masked = None if self.mask_placed else kernel.mask
        integer = kernel.dice.choice(["int", "long"])
        if masked and masked.type != BYTE:
            integer = "long" if masked.type == SIZE else "int"
        fields = f"{integer} offset, size[{rank or 1}], stride[{rank or 1}];"
        kernel.definitions.append(f"{tag} {{ {kind.name} *base; {fields} }};")
        sizes = ", ".join(map(kernel.extent, axes)) or "0"
        strides = ", ".join(f"{layout}.stride[{axis}]" for axis in range(rank or 1))
        initial = f"({tag}){{{layout}.base, {layout}.offset, {{{sizes}}}, {{{strides}}}}}"
        if masked:
            self.set_up += [f"{tag} *{name} = descriptor_room();", f"*{name} = {initial};"]
            over = f"&{name}->offset, {1 + 2 * (rank or 1)} * sizeof({integer})"
            place = f"place_over({masked.type.element}, {kernel.count(masked.axes)}, {over})"
            self.local(masked.type.name, "*mask", place)
            self.mask_placed = True
        else:
            self.set_up.append(f"{tag} *{name} = &{initial};")
        if masked or kernel.dice.chance(0.6):
            for position, axis in enumerate(axes):
                kernel.reloaded_extents.setdefault(axis, []).append(f"{name}->size[{position}]")
            self.add(f"{tag} *{name}", name)
        else:
            # No element of an empty array is reached, and so its descriptor need not exist.
            self.add(f"{tag} *{name}", f"{kernel.count(axes)} ? {name} : 0")
        index = strided_index([f"{name}->stride[{axis}]" for axis in range(rank)])
        return Array(name, kind, axes, f"{name}->base[{name}->offset + {index}]")

    def global_array(self, name: str, kind: Type, axes: tuple[str, ...]) -> Array:
        name, capacity = f"{name}_{self.kernel.seed}", 2 * MOST_ITERATIONS
        self.kernel.definitions.append(f"{kind.name} {name}[{capacity}];")
        count = self.kernel.count(axes)
        self.set_up.append(f"adopt_global({kind.element}, {name}, {capacity}, {count});")
        return self.kernel.dense_array(name, kind, axes)

    def wrapping(self, name: str, kind: Type, axes: tuple[str, ...]) -> Array:
        """A vector whose index wraps round in 8, 16 or 32 bits."""
        if len(axes) != 1:
            return self.dense(name, kind, axes)
        start = f"{name}_start"
        if kind == BYTE and self.kernel.dice.chance(0.5):
            self.local("unsigned", start, "0")
            self.local(
                kind.name, f"*{name}", f"place_wrapping({self.kernel.count(axes)}, &{start})"
            )
            return Array(name, kind, axes, f"{name}[(unsigned){{0}} + {start}]")
        narrow, count = self.kernel.dice.choice([("char", 256), ("short", 65536)])
        self.local("unsigned", start, f"{count} - oddity(40)")
        array = Array(name, kind, axes, f"{name}[(unsigned {narrow})({{0}} + {start})]")
        return self.placed(array, f"{kind.name} *{name}", str(count))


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


def generate(seed: int, reals: bool) -> Program:
    dice = Dice(seed)
    shape = dice.weighted(*SHAPES)
    kernel = new_kernel(dice, seed, shape, reals)
    signature = Signature(kernel)
    scalar_arguments(signature, shape)
    scope = Scope(array_arguments(signature, shape), shape, values=(("factor", kernel.types[0]),))
    body = [f"{kind.name} {name} = 1;" for name, kind in kernel.sums] + sequence(kernel, scope)
    body += [f"keep{'_real' * kind.real}({name});" for name, kind in kernel.sums] + ["return 0;"]
    head = f"__attribute__((noipa)) int kernel_{seed}({', '.join(signature.arguments)})"
    arguments = ", ".join(argument.lstrip("*") for argument in signature.arguments.values())
    call = [*signature.set_up, f"keep(kernel_{seed}({arguments}));"]
    caller = block(f"void run_{seed}(long n, long m, long k)", call)
    lines = [line for line in [*kernel.definitions, *block(head, body), *caller] if line.strip()]
    return Program(seed, "\n".join(lines) + "\n", call_sizes(dice, shape, signature.least_size))
