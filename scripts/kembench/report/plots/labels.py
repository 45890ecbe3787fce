"""Place labels so that none covers another label or a point."""

import numpy as np

from kembench.report.plots.canvas import Point
from kembench.report.plots.style import TEXT_HEIGHT

_STEP = 0.025  # Inches between the places that are tried.
_MARKER = 0.045  # The room around a point.


def scatter(
    points: list[Point], widths: list[float], size: Point, avoid: list[Point]
) -> list[Point] | None:
    """The centre of each label, as near its point as is free; None if `size` is too small.

    The labels belong to the first of the points. They keep off `avoid`, and off each other's
    leader lines, where that costs little.
    """
    x, y = np.meshgrid(np.arange(0, size[0], _STEP), np.arange(0, size[1], _STEP))
    taken = [(*point, _MARKER, _MARKER) for point in points]
    lines = list(avoid)
    half_height = TEXT_HEIGHT / 2
    centres: dict[int, Point] = {}
    crowding = [sum(np.hypot(a - u, b - v) < 0.4 for u, v in points) for a, b in points]
    for index in sorted(range(len(widths)), key=lambda index: -crowding[index]):
        (own_x, own_y), half_width = points[index], widths[index] / 2 + 0.02
        free = (abs(x - size[0] / 2) + half_width <= size[0] / 2) & (
            abs(y - size[1] / 2) + half_height <= size[1] / 2
        )
        for a, b, across, down in taken:
            free &= (abs(x - a) >= across + half_width) | (abs(y - b) >= down + half_height)
        if not free.any():
            return None
        xs, ys = x[free], y[free]
        # Beside the point reads best, so the distance is to the nearer end of the label.
        cost = np.hypot(abs(abs(xs - own_x) - half_width), 1.2 * (ys - own_y))
        near = np.argsort(cost)[:1000]
        xs, ys, cost = xs[near], ys[near], cost[near]
        if lines:
            a, b = np.array(lines).T[:, :, None]
            cost += 0.3 * ((abs(xs - a) < half_width) & (abs(ys - b) < half_height)).any(axis=0)
        ends = np.where(xs > own_x, xs - half_width, xs + half_width)
        along = np.linspace(0.15, 1, 10)[:, None]
        path_x, path_y = own_x + along * (ends - own_x), own_y + along * (ys - own_y)
        for a, b, across, down in taken[len(points) :]:
            cost += 0.3 * ((abs(path_x - a) < across) & (abs(path_y - b) < down)).any(axis=0)
        for a, b in points[:index] + points[index + 1 :]:
            # A label that touches another point, more closely than its own, would seem to name it.
            gap = np.hypot(np.maximum(abs(xs - a) - half_width, 0), ys - b)
            cost += 0.4 * (gap < np.minimum(0.11, np.hypot(ends - own_x, ys - own_y) - 0.003))
            if np.hypot(a - own_x, b - own_y) > _MARKER:
                cost += 0.2 * (np.hypot(path_x - a, path_y - b) < 0.03).any(axis=0)
        best = cost.argmin()
        centres[index] = float(xs[best]), float(ys[best])
        taken.append((*centres[index], half_width, half_height))
        lines += zip(path_x[:-1, best], path_y[:-1, best], strict=True)
    return [centres[index] for index in range(len(widths))]


def column(wanted: list[float], top: float, bottom: float) -> list[float]:
    """Heights for labels in one column: in the order and near the places wanted, but apart."""
    order = sorted(range(len(wanted)), key=wanted.__getitem__)
    placed = list(wanted)
    edge = top - TEXT_HEIGHT / 2
    for index in order:
        placed[index] = edge = max(placed[index], edge + TEXT_HEIGHT)
    edge = bottom + TEXT_HEIGHT / 2
    for index in reversed(order):
        placed[index] = edge = min(placed[index], edge - TEXT_HEIGHT)
    return placed
