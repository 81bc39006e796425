"""Objects on the heap in a generated C++ program: how each is built, and who gets its address."""

from testsuite.random.c_loops import block
from testsuite.random.program import Dice

# Whatever has an object's address after the kernel is read by `drain`, once the stack is reused.
STATE = """struct Node;
struct Handle { unsigned char bytes[sizeof(void *)]; };
struct Holder { long tag; Node *node; };
Node *listed;
Handle handle;
Holder holder;
size_t address;
Arena arena;"""
DRAIN = """__attribute__((noipa, cold)) void drain() {
  Node *left[] = {listed, __builtin_bit_cast(Node *, handle), holder.node, (Node *)address};
  for (Node *node : left)
    if (node) { keep(node->sum()); delete node; }
  observe(BYTE, &arena.used, sizeof arena.used);
  listed = holder.node = nullptr; handle = {}; address = arena.used = 0;
}"""
ESCAPES = [
    "handle = __builtin_bit_cast(Handle, {0});",
    "__builtin_memcpy(&handle, &{0}, sizeof handle);",
    "holder = Holder{{1, {0}}};",
    "holder = hold({0});",
    "address = (size_t){0};",
    "[=] {{ listed = {0}; }}();",
    "try {{ throw {0}; }} catch (Node *caught) {{ listed = caught; }}",
]


def node_class(dice: Dice, lists_itself: bool) -> list[str]:
    count = dice.choice([1, 4, 30])
    fill = f"for (int i = 0; i < {count}; i++) values[i] = seed * 7 + i;"
    inline = dice.choice(["", "__attribute__((noinline))"])
    virtual = "virtual " * dice.chance(0.2)
    members = [
        f"long values[{count}], *cursor = {dice.choice(['values', 'nullptr'])};",
        f"{inline} explicit Node(long seed) {{ {fill} {'listed = this;' * lists_itself} }}",
        "Node(const Node &) = delete;",
        f"{virtual}~Node() {{ {dice.choice(['', 'keep(values[0]);'])} }}",
        f"{virtual}long sum() const {{ return values[{count - 1}] + (cursor ? *cursor : 0); }}",
    ]
    return ["struct Node {", *members, "};"]


def objects(dice: Dice) -> tuple[list[str], list[str]]:
    """Definitions, and statements for the kernel. At most one object outlives it."""
    fate = dice.weighted(("deleted", 4), ("lists itself", 2), ("escapes", 4), ("in arena", 1))
    definitions = [*STATE.splitlines(), *node_class(dice, fate == "lists itself")]
    inline = dice.choice(["inline", "static __attribute__((noinline))", "__attribute__((noipa))"])
    definitions.append(f"{inline} Node make(long seed) {{ return Node(seed); }}")
    definitions.append(f"{inline} Holder hold(Node *node) {{ return {{2, node}}; }}")
    definitions += DRAIN.splitlines()
    built = dice.choice(["Node(steps)", "Node(make(steps))"])
    if fate == "in arena":
        return definitions, [f"keep(new (arena, std::nothrow) {built} != nullptr);"]
    place = dice.weighted(("new", 4), ("new (std::nothrow)", 1))
    lines = [f"Node *node = {place} {built};", *["keep(node->sum());"] * dice.chance(0.5)]
    if fate == "deleted":
        head = dice.choice(["", "for (int step = 0; step < steps; step++)"])
        return definitions, block(head, [*lines, "delete node;"])
    if fate == "escapes":
        escape = dice.choice(ESCAPES).format("node")
        lines.append(dice.choice([escape, f"if (steps & 1) {{ {escape} }} else delete node;"]))
    return definitions, block("", lines)
