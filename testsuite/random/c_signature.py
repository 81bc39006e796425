"""The arguments of a generated C kernel, and the function that gets them from the driver."""

from dataclasses import dataclass, field

from testsuite.random.c_loops import block
from testsuite.random.c_model import BYTE, SIZE, Array, Kernel, Type, strided_index
from testsuite.random.program import MOST_ITERATIONS

ROW_LENGTH = 44


@dataclass
class Signature:
    """The kernel's parameters, and how its caller comes by each."""

    kernel: Kernel
    arguments: dict[str, str] = field(default_factory=dict)  # by the parameter's declaration
    set_up: list[str] = field(default_factory=list)
    tear_down: list[str] = field(default_factory=list)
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

    def fixed_rows(self, name: str, kind: Type, axes: tuple[str, ...]) -> Array:
        """Rows of constant length, which no size may exceed."""
        if len(axes) != 2:
            return self.dense(name, kind, axes)
        array = Array(name, kind, axes, f"{name}[{{0}}][{{1}}]", rows=True)
        count = f"{self.kernel.extent(axes[0])} * {ROW_LENGTH}"
        return self.placed(array, f"{kind.name} (*{name})[{ROW_LENGTH}]", count)

    def row_table(self, name: str, kind: Type, axes: tuple[str, ...]) -> Array:
        if len(axes) != 2:
            return self.dense(name, kind, axes)
        extents = ", ".join(map(self.kernel.extent, axes))
        self.set_up.append(f"void *{name} = place_rows({kind.element}, {extents});")
        self.add(f"{kind.name} **{name}", name)
        return Array(name, kind, axes, f"{name}[{{0}}][{{1}}]", rows=True)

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

    def functions(self, body: list[str]) -> str:
        seed = self.kernel.seed
        head = f"__attribute__((noipa)) int kernel_{seed}({', '.join(self.arguments)})"
        arguments = ", ".join(argument.lstrip("*") for argument in self.arguments.values())
        call = [*self.set_up, f"keep(kernel_{seed}({arguments}));", *self.tear_down]
        caller = block(f"CALLER run_{seed}(long n, long m, long k)", call)
        lines = [*self.kernel.definitions, *block(head, body), *caller]
        return "".join(f"{line}\n" for line in lines if line.strip())
