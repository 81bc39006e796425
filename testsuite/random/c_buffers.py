"""The temporaries of a generated C program: allocation, filling, use, escape and release."""

from dataclasses import dataclass, replace

from testsuite.random.c_expressions import condition, converted, element, loops_for, value
from testsuite.random.c_loops import Body, block, nest_over
from testsuite.random.c_model import BYTE, SHORT, Array, Kernel, Scope, Type, strided_index
from testsuite.random.c_statements import block_call, store
from testsuite.random.program import plus


@dataclass
class Buffer:
    array: Array
    allocation: list[str]
    release: str = ""
    zeroed: bool = False


def null_check(kernel: Kernel, scope: Scope, name: str) -> list[str]:
    leave = f"if (!{name}) {{ {' '.join(scope.clean_up)} return 2; }}"
    return kernel.dice.choice([[], [f"if (!{name}) __builtin_abort();"], [leave]])


def heap_buffer(kernel: Kernel, scope: Scope, array: Array) -> Buffer:
    dice, name, kind = kernel.dice, array.name, array.type.name
    count = kernel.count(array.axes)
    if scope.loops and dice.odd(0.15):
        count = f"({count} + {scope.loops[-1].index} % 5)"
    size = f"{count} * sizeof({kind})"
    call = dice.weighted(
        (f"__builtin_malloc({size})", 6),
        (f"__builtin_calloc({count}, sizeof({kind}))", 3),
        (f"checked_malloc({size})", 1),
        (f"__builtin_aligned_alloc(64, ({size} + 63) / 64 * 64)", 0.4),
    )
    lines = [f"{kind} *{name} = {call};", *null_check(kernel, scope, name)]
    if "aligned" in call:
        lines.append(f"keep((size_t){name} % 64);" if dice.chance(0.3) else "")
    return Buffer(array, lines, f"__builtin_free({name});", "calloc" in call)


def automatic_buffer(kernel: Kernel, scope: Scope, array: Array) -> Buffer:
    name, kind, count = array.name, array.type.name, kernel.count(array.axes)
    if scope.tile and array.axes == (scope.tile[0],):
        return Buffer(array, [f"{kind} {name}[{scope.tile[1] + kernel.pad}];"])
    if all(axis.isdigit() for axis in array.axes):
        return Buffer(array, [f"{kind} {name}[{count}];"])
    if len(array.axes) > 1 and kernel.dice.chance(0.5):
        array.pattern = name + "".join(f"[{{{axis}}}]" for axis in range(len(array.axes)))
        array.dense = False
        return Buffer(array, [f"{kind} {name}{''.join(f'[{a} + 3]' for a in array.axes)};"])
    if not scope.loops and not scope.tile and kernel.dice.chance(0.2):
        return Buffer(array, [f"{kind} *{name} = __builtin_alloca({count} * sizeof({kind}));"])
    return Buffer(array, [f"{kind} {name}[{count} + 1];"])


def described_buffer(kernel: Kernel, _: Scope, array: Array) -> Buffer:
    """A heap descriptor from an allocating function, with the ordinary layout or nearly."""
    dice, rank, kind = kernel.dice, len(array.axes), array.type.name
    tag, make = kernel.global_name("tensor"), kernel.global_name("make")
    lines = [f"struct {tag} *d = checked_malloc(sizeof *d);", f"long count = {1 + dice.odd(0.1)};"]
    for axis in range(rank) if dice.odd(0.2) else reversed(range(rank)):
        lines += [f"d->size[{axis}] = e{axis};", f"d->stride[{axis}] = count;"]
        lines.append(f"count *= {plus(f'e{axis}', dice.odd(0.15))};")
    lines.append(f"d->offset = {3 * dice.odd(0.15)};")
    lines += [f"d->base = checked_malloc((count + d->offset) * sizeof({kind}));", "return d;"]
    parameters = ", ".join(f"long e{axis}" for axis in range(rank)) or "void"
    inline = dice.choice(["inline", "__attribute__((noinline))"])
    kernel.definitions.append(f"struct {tag} {{ {kind} *base; long offset, size[3], stride[3]; }};")
    kernel.definitions += block(f"static {inline} struct {tag} *{make}({parameters})", lines)
    name = array.name
    index = strided_index([f"{name}->stride[{axis}]" for axis in range(rank)])
    array.pattern = f"{name}->base[{name}->offset + {index}]"
    array.dense = array.rows = False
    call = f"struct {tag} *{name} = {make}({', '.join(map(kernel.extent, array.axes))});"
    return Buffer(array, [call], f"__builtin_free({name}->base); __builtin_free({name});")


def allocate(kernel: Kernel, scope: Scope, kind: Type, axes: tuple[str, ...]) -> Buffer:
    array = kernel.dense_array(kernel.dice.name("t"), kind, axes)
    array.exclusive = True
    make = kernel.dice.weighted(
        (heap_buffer, 7), (automatic_buffer, 10 if scope.tile else 2), (described_buffer, 1)
    )
    return make(kernel, scope, array)


def filler(kernel: Kernel, buffer: Buffer) -> Body:
    """Writes one element of the buffer: a copy of another array's, or a computed value."""
    dice, array = kernel.dice, buffer.array
    copies = dice.chance(0.5)

    def source(scope: Scope) -> str:
        readable = [other for other in scope.arrays if loops_for(other, scope) is not None]
        alike = [other for other in readable if len(other.axes) >= len(array.axes)]
        if not copies or not alike:
            return value(kernel, scope, array.type.domain)
        other = dice.choice([other for other in alike if other.type == array.type] or alike)
        text = element(kernel, scope, other, restless=2)
        return text if other.type == array.type else converted(text, other.type, array.type.domain)

    def body(scope: Scope) -> list[str]:
        loops = scope.loops[len(scope.loops) - len(array.axes) :]
        indices = [loop.index for loop in loops]
        if indices and dice.odd(0.1):
            indices[-1] = f"{kernel.last(loops[-1].axis)} - {indices[-1]}"
        line = f"{array.at(indices)} = {source(scope)};"
        if not dice.odd(0.15):
            second = not scope.independent and dice.chance(0.2)
            return [line, *(store(kernel, scope) if second else [])]
        lines = block(f"if ({condition(kernel, scope)})", [line])
        other = block("else", [f"{array.at(indices)} = {source(scope)};"])
        return lines if buffer.zeroed else lines + other

    return body


def fill(kernel: Kernel, scope: Scope, buffer: Buffer) -> list[str]:
    dice, array = kernel.dice, buffer.array
    lines = []
    if array.dense and dice.chance(0.15):
        lines = [f"{block_call(kernel, scope, array, kernel.count(array.axes))};"]
        buffer.zeroed = True
    if buffer.zeroed and dice.chance(0.3):
        return lines
    partly = buffer.zeroed and dice.chance(0.6)
    if array.axes and not buffer.zeroed and dice.chance(0.15):
        array.margin = 1
    inner = replace(scope, filling=not partly, independent=dice.chance(0.3))
    return lines + nest_over(kernel, inner, array.axes, filler(kernel, buffer), array.margin)


def punned(kernel: Kernel, array: Array) -> Array:
    """The array, or part of each of its elements, read as another type."""
    if array.type.real or not array.dense:
        return array
    address = f"&{array.pattern}"
    views = [(BYTE, f"((unsigned char *){address})[sizeof *{array.name} - 1]")]
    views.append((SHORT, f"*(signed char *){address}"))
    if array.type == BYTE:
        flag = f"((union {{{{ _Bool flag; unsigned char byte; }}}} *){address})->flag"
        views += [(BYTE, f"({array.pattern} > 1 ? {array.pattern} : {flag} ? 7 : 9)")] * 2
    else:
        views.append((SHORT, f"*(aliasing_short *){address}"))
    kind, pattern = kernel.dice.choice(views)
    return replace(array, type=kind, pattern=f"({pattern})", dense=False, rows=False, viewed=array)


def consume(kernel: Kernel, scope: Scope, array: Array, puns: bool = False) -> list[str]:
    """A nest that is sure to read the array, often at several places, as a stencil does."""

    def body(inner: Scope) -> list[str]:
        kernel.recent += [array]
        if loops_for(array, inner) is None:
            return store(kernel, inner)
        domain = array.type.domain
        views = [array] * kernel.dice.choice([1, 1, 2, 3])
        if puns or kernel.dice.odd(0.1):
            views[0] = punned(kernel, array)
        total = " + ".join(converted(element(kernel, inner, v), v.type, domain) for v in views)
        return store(kernel, inner, (f"({total})", domain))

    axes = array.axes
    if kernel.dice.odd(0.15):
        axes = axes[::-1]
    return nest_over(kernel, scope, axes, body, array.margin)


def helper_call(kernel: Kernel, array: Array) -> list[str]:
    """Passes the buffer to a function of this unit that reads it and nothing more."""
    name, kind = kernel.global_name("peek"), array.type
    head = f"__attribute__((noinline)) static size_t {name}(const {kind.name} *p, long count)"
    last = converted("p[count - 1]", kind, "size_t")
    kernel.definitions += block(head, [f"return count ? {last} : 0;"])
    return [f"keep({name}({array.name}, {kernel.count(array.axes)}));"]


def end_of_life(kernel: Kernel, scope: Scope, buffer: Buffer) -> list[str]:
    dice, array = kernel.dice, buffer.array
    if not array.dense or array.margin or not dice.odd(0.25):
        return [buffer.release]
    arguments = f"{array.type.element}, {array.name}, {kernel.count(array.axes)}"
    if dice.chance(0.25):
        return [*helper_call(kernel, array), buffer.release]
    choices = [f"observe({arguments}); {buffer.release}"]
    if buffer.release:
        grown = f"{kernel.count(array.axes)} * sizeof *{array.name} + 64"
        choices += [
            f"retain({arguments});",
            f"release({array.name});",
            f"if ({condition(kernel, scope)}) retain({arguments}); else {buffer.release}",
            f"{array.name} = __builtin_realloc({array.name}, {grown}); {choices[0]}",
        ]
    return [dice.choice(choices)]
