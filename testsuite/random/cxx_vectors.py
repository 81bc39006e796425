"""A vector class of a generated C++ program, its operators, and statements on whole vectors."""

from testsuite.random.c_loops import block
from testsuite.random.program import Dice

OWNING_CLASS = """class Vec {{
  T *data_;
  size_t size_;
public:
  explicit Vec(size_t size) : data_({allocate}), size_(size) {{}}
  Vec(const Vec &other) : Vec(other.size_) {{ {copy} }}
  Vec(Vec &&other) noexcept : data_(other.data_), size_(other.size_) {{ other.data_ = nullptr; }}
  Vec &operator=(Vec other) {{ swap(other); return *this; }}
  ~Vec() {{ {release}; }}
  void swap(Vec &other) {{ std::swap(data_, other.data_); std::swap(size_, other.size_); }}
  size_t size() const {{ return size_; }}
  T *begin() const {{ return data_; }}
  T *end() const {{ return data_ + size_; }}
  T &operator[](size_t i) const {{ return data_[i]; }}
}};"""
STORAGE = [
    ("new T[size]", "delete[] data_"),
    ("new T[size]()", "delete[] data_"),
    ("(T *)__builtin_malloc(size * sizeof(T))", "__builtin_free(data_)"),
    (
        "std::allocator<T>().allocate(size)",
        "if (data_) std::allocator<T>().deallocate(data_, size_)",
    ),
]
COPIES = [
    "for (size_t i = 0; i < size_; i++) data_[i] = other.data_[i];",
    "if (size_) __builtin_memcpy(data_, other.data_, size_ * sizeof(T));",
]
LINKAGES = [("inline", 5), ("static", 2), ("", 2), ("__attribute__((noinline))", 0.5)]


class Vectors:
    """All vectors of a program have one length. `a`, `b` and `c` may be the same one."""

    def __init__(self, dice: Dice, element: str) -> None:
        self.dice, self.element = dice, element
        self.real = element in ("float", "double")
        self.names = ["a", "b", "c"]
        self.definitions = [f"using T = {element};"]
        self.defined: set[str] = set()
        self.is_standard = dice.chance(0.5)
        if self.is_standard:
            self.definitions.append("using Vec = std::vector<T>;")
        else:
            allocate, release = dice.choice(STORAGE)
            text = OWNING_CLASS.format(allocate=allocate, release=release, copy=dice.choice(COPIES))
            self.definitions += text.splitlines()

    def define(self, head: str, body: list[str]) -> None:
        if head not in self.defined:
            self.defined.add(head)
            self.definitions += block(f"{self.dice.weighted(*LINKAGES)} {head}", body)

    def each(self, vector: str, statement: str) -> str:
        counter = self.dice.weighted(("size_t", 4), ("int", 1))
        return f"for ({counter} i = 0; i < ({counter}){vector}.size(); i++) {statement}"

    def arithmetic(self, left: str, right: str) -> str:
        factor = "T(0.75)" if self.real else "3u"
        return f"{left} * {factor} {self.dice.choice('+-')} {right}"

    def complaint(self) -> list[str]:
        """A rarely taken path, which GCC splits off from its function."""
        if not self.dice.odd(0.3):
            return []
        reports = " ".join(f"keep(x.size() + {each});" for each in range(self.dice.randint(1, 6)))
        ending = self.dice.choice(["", "throw 1;"])
        return [f"if (__builtin_expect(x.size() == 5, 0)) {{ {reports} {ending} }}"]

    def producer(self, head: str, item: str) -> None:
        forms = [
            (["Vec r(x.size());", self.each("r", f"r[i] = {item};")], 4),
            (["Vec r = x;", self.each("x", f"r[i] = {item};")], 1),
            (["Vec r;", "r.reserve(x.size());", self.each("x", f"r.push_back({item});")], 0.7),
        ]
        body = self.dice.weighted(*forms[: 2 + self.is_standard])
        self.define(head, [*self.complaint(), *body, "return r;"])

    def value(self, depth: int) -> str:
        dice = self.dice
        if depth == 0 or dice.chance(0.15):
            return dice.choice(self.names + self.names[3:])
        left, form = self.value(depth - 1), dice.weighted(("binary", 6), ("scale", 2), ("move", 1))
        if form == "scale":
            self.producer("Vec operator*(T factor, const Vec &x)", "x[i] * factor")
            return f"(T(2) * {left})"
        if form == "move":
            moved = dice.choice(["x[x.size() - 1 - i]", "x[i ? i - 1 : 0]", "x[i / 2]"])
            self.producer("Vec moved(const Vec &x)", moved)
            return f"moved({left})"
        sign, right = dice.choice("+-"), self.value(dice.randrange(depth))
        self.producer(f"Vec operator{sign}(const Vec &x, const Vec &y)", f"x[i] {sign} y[i]")
        return f"({left} {sign} {right})"

    def keep(self, value: str) -> str:
        return f"keep{'_real' * self.real}({value});"

    def assignment(self) -> list[str]:
        return [f"{self.dice.choice(self.names)} = {self.value(2)};"]

    def update(self) -> list[str]:
        body = self.each("x", f"x[i] = {self.arithmetic('x[i]', 'y[i]')};")
        self.define("void operator+=(Vec &x, const Vec &y)", [body])
        return [f"{self.dice.choice(self.names)} += {self.value(self.dice.randint(1, 2))};"]

    def local(self) -> list[str]:
        value, name = self.value(1), self.dice.name("t")
        self.names.append(name)
        return [f"Vec {name} = {value};", *self.dice.choice([self.loop, self.update])()]

    def loop(self) -> list[str]:
        target, source = self.dice.choice(self.names), self.names[-1]
        if self.dice.chance(0.3):
            return [f"for (T &item : {target}) item = {self.arithmetic('item', 'T(1)')};"]
        item = self.arithmetic(f"{source}[i]", f"{self.dice.choice(self.names)}[i]")
        if self.dice.odd(0.2):
            return [self.each(target, f"{{ if (i == 40) throw 2; {target}[i] = {item}; }}")]
        return [self.each(target, f"{target}[i] = {item};")]

    def bits(self) -> list[str]:
        """Elements go to a struct of bytes, as with std::bit_cast."""
        source = self.dice.choice(self.names)
        cast = f"words[i] = __builtin_bit_cast(Word, T({source}[i] + 1));"
        return [*self.loop(), self.each(source, cast)]

    def reader(self) -> str:
        """A function or a class that consumes a vector, perhaps with a large frame."""
        dice = self.dice
        if dice.chance(0.3):
            if "Summary" not in self.defined:
                self.defined.add("Summary")
                body = [*self.complaint(), "first = x.size() ? x[0] : 0;"]
                self.definitions += ["struct Summary {", "T first;"]
                self.definitions += [*block("Summary(const Vec &x)", body), "};"]
            return f"Summary({self.value(1)}).first"
        body = ["T sum = 0;", self.each("x", "sum += x[i];"), "return sum;"]
        if dice.chance(0.5):
            size = dice.choice([64, 4096, 1 << 16])
            slot = f"seen[(i * 7 + (x[i] > 1)) % {size}]"
            body[1:2] = [f"char seen[{size}] = {{}};", self.each("x", f"sum += {slot}++ + x[i];")]
        self.define("T total(const Vec &x)", body)
        return f"total({self.value(1)})"

    def reduction(self) -> list[str]:
        return [self.keep(self.reader())]

    def recursion(self) -> list[str]:
        outer, self.names, name = self.names, ["a", "b"], self.dice.name("descend")
        body = ["if (!depth) return 0;", f"T here = {self.reader()};"]
        body.append(f"return {self.arithmetic(f'{name}(a, b, depth - 1)', 'here')};")
        head = f"__attribute__((noipa)) T {name}(const Vec &a, const Vec &b, int depth)"
        self.definitions += block(head, body)
        self.names = outer
        return [self.keep(f"{name}(a, b, a.size() == 2 ? 300 : 2)")]

    def repeated(self) -> list[str]:
        outer = list(self.names)
        lines = block("for (int step = 0; step < steps; step++)", self.statement())
        self.names = outer
        return lines

    def exchange(self) -> list[str]:
        return [*self.local(), f"{self.names[-1]}.swap({self.dice.choice(self.names[:3])});"]

    def statement(self) -> list[str]:
        return self.dice.weighted(
            (self.assignment, 3),
            (self.update, 3),
            (self.local, 3),
            (self.loop, 2),
            (self.reduction, 2),
            (self.bits, 0.7),
            (self.recursion, 0.7),
            (self.repeated, 1),
            (self.exchange, 0.5),
        )()
