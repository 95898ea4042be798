"""Predicted against measured step times, and their ratio, as a small SVG."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil, floor, log10

Points = dict[str, list[tuple[float, float]]]  # by source: measured and predicted seconds

SIDE, TOP = 360, 14
BOTTOM = TOP + SIDE
BAND = 0.1

# The palette of Okabe and Ito, for colour-blind readers. Seven colours and three shapes tell 21
# sources apart. A shape is a path relative to its centre.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#56b4e9", "#cc79a7", "#000")
SHAPES = ("m-2-2h4v4h-4z", "m0-3l3 5h-6z", "m0-3l3 3-3 3-3-3z")


@dataclass
class Panel:
    """Two logarithmic axes, each given by its ends."""

    left: int
    xs: tuple[float, float]
    ys: tuple[float, float]

    def x(self, value: float) -> int:
        return round(self.left + SIDE * log10(value / self.xs[0]) / log10(self.xs[1] / self.xs[0]))

    def y(self, value: float) -> int:
        return round(BOTTOM - SIDE * log10(value / self.ys[0]) / log10(self.ys[1] / self.ys[0]))

    def at(self, x: float, y: float) -> str:
        return f"{self.x(x)} {self.y(y)}"


def label(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}">{words}</text>'


def line(path: str, colour: str) -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}"/>'


def decades(ends: tuple[float, float]) -> list[float]:
    return [10.0**power for power in range(ceil(log10(ends[0])), floor(log10(ends[1])) + 1)]


def axes(panel: Panel, y_ticks: list[float], y_title: str) -> Iterator[str]:
    for tick in decades(panel.xs):
        yield line(f"M{panel.x(tick)} {TOP}v{SIDE}", "#ddd")
        yield label(panel.x(tick), BOTTOM + 16, f"{tick:g}")
    for tick in y_ticks:
        yield line(f"M{panel.left} {panel.y(tick)}h{SIDE}", "#ddd")
        yield label(panel.left - 5, panel.y(tick) + 4, f"{tick:g}", "end")
    yield line(f"M{panel.left} {TOP}h{SIDE}v{SIDE}h-{SIDE}z", "#888")
    yield label(panel.left + SIDE / 2, BOTTOM + 34, "measured step, s")
    yield f'<g transform="rotate(-90)">{label(-TOP - SIDE / 2, panel.left - 38, y_title)}</g>'


def marks(places: list[str], index: int) -> str:
    shape, colour = SHAPES[index % len(SHAPES)], COLOURS[index % len(COLOURS)]
    path = "".join(f"M{place}{shape}" for place in dict.fromkeys(places))
    return f'<path d="{path}" fill="{colour}" fill-opacity=".5" stroke="{colour}"/>'


def draw(points: Points) -> Iterator[str]:
    pairs = [pair for source in points.values() for pair in source]
    span = (min(map(min, pairs)) / 1.5, max(map(max, pairs)) * 1.5)
    ratios = [predicted / measured for measured, predicted in pairs]
    times = Panel(56, span, span)
    errors = Panel(56 + SIDE + 70, span, (min(*ratios, 0.5) / 1.1, max(*ratios, 2) * 1.1))

    corner, depth = errors.at(span[0], 1 + BAND), errors.y(1 - BAND) - errors.y(1 + BAND)
    yield f'<path d="M{corner}h{SIDE}v{depth}h-{SIDE}z" fill="#eee"/>'
    ticks = [
        t for t in (0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5) if errors.ys[0] < t < errors.ys[1]
    ]
    yield from axes(times, decades(span), "predicted step, s")
    yield from axes(errors, ticks, f"predicted / measured (band: {BAND:.0%})")
    yield line(f"M{times.left} {BOTTOM}l{SIDE}-{SIDE}M{errors.at(span[0], 1)}h{SIDE}", "#444")

    # The largest sources go underneath.
    for index, name in sorted(enumerate(sorted(points)), key=lambda item: -len(points[item[1]])):
        x, y = errors.left + SIDE + 20, TOP + 12 + 19 * index
        places = [times.at(measured, predicted) for measured, predicted in points[name]]
        places += [
            errors.at(measured, predicted / measured) for measured, predicted in points[name]
        ]
        yield marks([*places, f"{x} {y}"], index)
        yield label(x + 10, y + 4, name, "start")


def plot(points: Points) -> str:
    size = f'width="{2 * SIDE + 260}" height="{BOTTOM + 44}"'
    start = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    )
    return "\n".join([start, f'<rect {size} fill="#fff"/>', *draw(points), "</svg>\n"])
