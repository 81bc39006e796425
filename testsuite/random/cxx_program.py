"""A generated C++ program: operators on vectors and objects on the heap, or nests on containers."""

from pathlib import Path

from testsuite.random.c_loops import block
from testsuite.random.c_nests import C
from testsuite.random.cxx_objects import objects
from testsuite.random.cxx_vectors import Vectors
from testsuite.random.nest_language import Grid
from testsuite.random.program import Dice, Program, call_sizes

HERE = Path(__file__).parent
PRELUDE = f"""extern "C" {{
{(HERE / "driver.h").read_text()}
}}
__attribute__((used)) static unsigned long *const guard_counts = __affopt_guard_counts;
{(HERE / "cxx_prelude.h").read_text()}"""
# With the driver's name for each.
TYPES = [(("double", "DOUBLE"), 4), (("float", "FLOAT"), 2), (("unsigned", "INT"), 2)]


class Containers(C):
    """Nests on vectors of vectors, or on a matrix class."""

    def __init__(self, dice: Dice, seed: int, reals: bool) -> None:
        super().__init__(dice, seed, reals)
        self.nested = dice.chance(0.6)

    def grid(self, axes: tuple[str, ...]) -> Grid:
        signature, name, kind = self.signature, self.dice.name("a"), self.type.name
        element, extents = self.type.element, ", ".join(axes)
        if len(axes) == 2 and self.nested:
            signature.set_up.append(f"auto &{name} = *filled_rows<{kind}>({element}, {extents});")
            signature.tear_down.append(f"retire_rows({element}, &{name});")
            signature.add(f"Rows<{kind}> &{name}", name)
            return Grid(name, axes, lambda subscripts: f"{name}[{']['.join(subscripts)}]")
        data = f"({kind} *)place({element}, {self.kernel.count(axes)}, 0)"
        if len(axes) == 2:
            sizes = ", ".join(f"size_t({axis})" for axis in axes)
            signature.set_up.append(f"Matrix<{kind}> {name}{{{data}, {sizes}}};")
            signature.add(f"Matrix<{kind}> &{name}", name)
            return Grid(name, axes, lambda subscripts: f"{name}({', '.join(subscripts)})")
        signature.local(f"{kind} *", name, data)
        return Grid(name, axes, self.kernel.dense_array(name, self.type, axes).at)


def classes(dice: Dice, seed: int, reals: bool) -> Program:
    kind, element = dice.weighted(*(TYPES if reals else TYPES[2:]))
    vectors = Vectors(dice, kind)
    body = [line for _ in range(dice.choice([1, 1, 2])) for line in vectors.statement()]
    definitions = [*vectors.definitions, "struct Word { unsigned char bytes[sizeof(T)]; };"]
    after = [f"retire({element}, {name});" for name in "abc"]
    if dice.chance(0.5):
        more, lines = objects(dice)
        definitions += more
        body = dice.choice([body + lines, lines + body])
        after += ["scribble_on_stack();", "drain();"]
    parameters = "Vec &a, Vec &b, Vec &c, Word *words, int steps"
    kernel = block(f"__attribute__((noipa)) void kernel_{seed}({parameters})", body)
    call = [f"Vec *{name} = filled<Vec>({element}, n);" for name in "abc"]
    call.append(f"Word *words = (Word *)place({element}, n, 1);")
    call.append(f"try {{ kernel_{seed}(*a, in_place() ? *a : *b, *c, words, time_steps()); }}")
    call += ["catch (int thrown) { keep(thrown); }", *after]
    caller = block(f"CALLER run_{seed}(long n, long, long)", call)
    lines = [f"namespace program_{seed} {{", *definitions, *kernel, *caller, "}"]
    return Program(seed, "\n".join(lines) + "\n", call_sizes(dice, ("n",)))


def generate(seed: int, reals: bool) -> Program:
    dice = Dice(seed)
    return (
        Containers(dice, seed, reals).program() if dice.chance(0.2) else classes(dice, seed, reals)
    )
