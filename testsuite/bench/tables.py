"""The benchmark's figures, and their tables in Markdown."""

from dataclasses import dataclass, field
from statistics import geometric_mean, median

PLAIN, AFFOPT, BY_HAND = OURS = ("plain GCC", "affopt", "by hand")


@dataclass
class Figures:
    text_bytes: int
    peak_kib: int = 0
    seconds: list[float] = field(default_factory=list)  # by turn
    compile_seconds: list[float] = field(default_factory=list)
    speed_side_by_side: float | None = None


Row = dict[str, Figures]  # by column
Table = dict[str, Row]  # by workload


def ratio_by_turns(times: list[float], others: list[float]) -> float:
    """Runs of one turn share the machine's load. The fastest runs do not, and one may be luck."""
    return median(time / other for time, other in zip(times, others, strict=True))


def speed(row: Row, column: str) -> float:
    return row[column].speed_side_by_side or ratio_by_turns(row[PLAIN].seconds, row[column].seconds)


def compile_ratio(row: Row) -> float:
    return ratio_by_turns(row[AFFOPT].compile_seconds, row[PLAIN].compile_seconds)


def columns(table: Table) -> list[str]:
    """All but plain GCC, which the others are measured against."""
    return list(dict.fromkeys(name for row in table.values() for name in row if name != PLAIN))


def gaining(table: Table, column: str) -> list[Row]:
    """The rows that count in a column's mean: neutral workloads have nothing to gain."""
    return [row for name, row in table.items() if column in row and not name.startswith("neutral-")]


def mean_speed(rows: list[Row], column: str) -> float:
    return geometric_mean([speed(row, column) for row in rows] or [1.0])


def layout(head: list[str], rows: list[list[str]]) -> str:
    rule = ["---", *["---:"] * (len(head) - 1)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [head, rule, *rows])


def speed_table(table: Table) -> str:
    names = columns(table)
    rows = [
        [workload, f"{median(row[PLAIN].seconds):.3f}"]
        + [f"{speed(row, name):.2f}" if name in row else "" for name in names]
        for workload, row in table.items()
    ]
    means = [mean_speed(gaining(table, name), name) for name in names]
    leads = [
        mean_speed(gaining(table, name), AFFOPT) / mean
        for name, mean in zip(names, means, strict=True)
    ]
    rows.append(["**geometric mean**, without neutral-*", "", *(f"**{x:.2f}**" for x in means)])
    rows.append(["affopt over this column, on its workloads", "", *(f"{x:.2f}" for x in leads)])
    return layout(["workload", f"{PLAIN}, s", *names], rows)


def cost_table(table: Table) -> str:
    head = ["workload", "peak MiB: plain", AFFOPT, BY_HAND, "text bytes: plain", AFFOPT]
    rows = [
        [workload]
        + [f"{row[name].peak_kib / 1024:.1f}" for name in OURS]
        + [str(row[name].text_bytes) for name in (PLAIN, AFFOPT)]
        + [f"{1000 * median(row[PLAIN].compile_seconds):.0f}", f"{compile_ratio(row):.2f}"]
        for workload, row in table.items()
    ]
    return layout([*head, "compile ms: plain", f"{AFFOPT}, times that"], rows)


def summary_row(title: str, table: Table) -> list[str]:
    ours, hand = (mean_speed(gaining(table, name), name) for name in (AFFOPT, BY_HAND))
    slowest = min((speed(row, AFFOPT), name) for name, row in table.items())
    furthest = min((speed(r, AFFOPT) / speed(r, BY_HAND), name) for name, r in table.items())
    longest = max((compile_ratio(row), name) for name, row in table.items())
    extremes = [f"{ratio:.2f} ({name})" for ratio, name in (slowest, furthest, longest)]
    return [f"`{title}`", f"{ours:.2f}", f"{hand:.2f}", f"{ours / hand:.2f}", *extremes]


def markdown(results: dict[str, Table]) -> str:
    head = ["flags", AFFOPT, BY_HAND, "share", "least speed", "least share", "most compile time"]
    parts = [
        "## Summary",
        "Speeds and compile times are multiples of plain GCC's. A share is of the speed by hand.",
        layout(head, [summary_row(title, table) for title, table in results.items()]),
    ]
    for title, table in results.items():
        parts += [f"## Speed at `{title}`", speed_table(table)]
    for title, table in results.items():
        parts += [f"## Memory, code size and compile time at `{title}`", cost_table(table)]
    return "\n\n".join(parts)
