"""The benchmark's chart: a bar for affopt on each workload, and marks for the others."""

import math
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from testsuite.bench.tables import AFFOPT, BY_HAND, OURS, Table, columns, gaining, mean_speed, speed

WIDTH, LEFT, RIGHT, TOP, STEP = 760, 220, 700, 66, 17
BLUE, BLACK, ORANGE, GREY = "#2f6fbf", "#222222", "#e07b00", "#d8d8d8"
# A label, then the speeds of affopt, the rewrite by hand and the fastest peer, if one ran.
Line = tuple[str, float, float, float | None]


def lines(table: Table) -> list[Line]:
    peers = [name for name in columns(table) if name not in OURS]
    result: list[Line] = []
    for name, row in sorted(table.items(), key=lambda item: -speed(item[1], AFFOPT)):
        best = max((speed(row, peer) for peer in peers if peer in row), default=None)
        result.append((name, speed(row, AFFOPT), speed(row, BY_HAND), best))
    means = {name: mean_speed(gaining(table, name), name) for name in columns(table)}
    best = max((means[peer] for peer in peers), default=None)
    return [("geometric mean, without neutral-*", means[AFFOPT], means[BY_HAND], best), *result]


class Chart:
    """Its horizontal axis is logarithmic, from 2 ** low to 2 ** high."""

    def __init__(self, height: int, low: int, high: int) -> None:
        self.low, self.high = low, high
        self.root = Element("svg", xmlns="http://www.w3.org/2000/svg")
        self.root.attrib |= {"viewBox": f"0 0 {WIDTH} {height}", "width": str(WIDTH)}
        self.root.attrib |= {"font-family": "sans-serif", "font-size": "11"}
        self.box(0, 0, WIDTH, height, "white")

    def x(self, ratio: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log2(ratio) - self.low) / (self.high - self.low)

    def add(self, tag: str, fill: str, **numbers: float) -> Element:
        return SubElement(self.root, tag, {k: f"{v:.1f}" for k, v in numbers.items()}, fill=fill)

    def box(self, x: float, y: float, width: float, height: float, fill: str) -> None:
        self.add("rect", fill, x=x, y=y, width=width, height=height)

    def label(self, x: float, y: float, text: str, anchor: str = "start") -> None:
        element = self.add("text", BLACK, x=x, y=y + 4)
        element.set("text-anchor", anchor)
        element.text = text

    def bar(self, start: float, end: float, y: float) -> None:
        self.box(min(start, end), y - 5, abs(end - start), 10, BLUE)

    def tick(self, x: float, y: float) -> None:
        self.box(x - 1, y - 7, 2, 14, BLACK)

    def dot(self, x: float, y: float) -> None:
        self.add("circle", ORANGE, cx=x, cy=y, r=3.5)

    def legend(self, y: float, peers: bool) -> None:
        self.bar(LEFT, LEFT + 20, y)
        self.label(LEFT + 26, y, AFFOPT)
        self.tick(LEFT + 90, y)
        self.label(LEFT + 98, y, BY_HAND)
        if peers:
            self.dot(LEFT + 170, y)
            self.label(LEFT + 180, y, "fastest peer")


def svg(flags: str, table: Table) -> str:
    rows = lines(table)
    powers = [math.log2(ratio) for row in rows for ratio in row[1:] if ratio]
    low, high = math.floor(min(*powers, 0)), math.ceil(max(*powers, 1))
    chart = Chart(TOP + STEP * len(rows), low, high)
    chart.label(LEFT, 12, f"Speed as a multiple of plain gcc {flags}")
    chart.legend(31, peers=rows[0][3] is not None)
    for power in range(low, high + 1):
        chart.box(chart.x(2**power), TOP - 9, 1, STEP * len(rows), GREY)
        chart.label(chart.x(2**power), TOP - 16, f"{2**power:g}", "middle")
    for position, (name, ours, by_hand, peer) in enumerate(rows):
        y = TOP + STEP * position
        chart.label(LEFT - 10, y, name, "end")
        chart.bar(chart.x(1), chart.x(ours), y)
        chart.tick(chart.x(by_hand), y)
        if peer:
            chart.dot(chart.x(peer), y)
        chart.label(WIDTH - 10, y, f"{ours:.2f}", "end")
    indent(chart.root)
    return tostring(chart.root, encoding="unicode") + "\n"
