"""Compute the coordinates of the drift gauge and plot, as percentages of their width and height."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from identity.drift.timeline import Point


def find_axis_end(budget: float, *changes: float) -> float:
    """Return the end of the change axis: twice the budget, or more if a change would not fit."""
    return max(2 * budget, *(1.08 * change for change in changes))


def format_percent(value: float, whole: float) -> str:
    return f"{100 * value / whole:.2f}"


@dataclass(frozen=True)
class Dot:
    point: Point
    x: str
    y: str
    over: bool


@dataclass(frozen=True)
class Plot:
    dots: list[Dot]
    change: str
    """An SVG path that steps at each point and continues to the right edge."""
    budget_y: str
    top: float


def build_plot(points: Sequence[Point], budget: float) -> Plot:
    """Plot one step for each change, not for each day, so that twenty edits in an afternoon stay apart."""
    top = _round_up(find_axis_end(budget, *(point.change for point in points)))
    xs = [format_percent(index, len(points)) for index in range(len(points))]
    ys = [format_percent(top - point.change, top) for point in points]
    dots = [Dot(point, x, y, point.change > budget) for point, x, y in zip(points, xs, ys, strict=True)]
    return Plot(dots, _build_step_path(xs, ys), format_percent(top - budget, top), top)


def _round_up(value: float) -> float:
    return math.ceil(round(value * 10, 6)) / 10


def _build_step_path(xs: Sequence[str], ys: Sequence[str]) -> str:
    return "M0 100" + "".join(f"H{x}V{y}" for x, y in zip(xs, ys, strict=True)) + "H100"
