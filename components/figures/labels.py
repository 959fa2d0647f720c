"""Keeping a figure's labels off each other."""

import html
import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from core.arrays import Floats

# Pixels: the smallest plot that a page draws, and the room that 12-point text takes.
WIDTH, HEIGHT, LETTER, LINE = 290, 210, 6.6, 15
DOT = 4  # the radius of a point
ANCHORS = {"left": 0, "bottom": 0, "right": 1, "top": 1}

Box = tuple[float, float, float, float]  # left, bottom, width, height


def _span(label: dict[str, Any], axis: str, spans: dict[str, Any]) -> Any:
    return (spans | {"paper": (0, 1)}).get(label.get(f"{axis}ref", axis))


def _box(label: dict[str, Any], spans: dict[str, Any]) -> Box | None:
    """None unless both of its axes have a fixed range of numbers."""
    lines = [html.unescape(re.sub("<.*?>", "", line)) for line in label["text"].split("<br>")]
    sizes, corner = (LETTER * max(map(len, lines)), LINE * len(lines)), []
    for axis, room, size in zip("xy", (WIDTH, HEIGHT), sizes, strict=True):
        span = _span(label, axis, spans)
        if span is None or not all(isinstance(each, int | float) for each in (*span, label[axis])):
            return None
        at = room * (label[axis] - span[0]) / ((span[1] - span[0]) or 1)
        corner.append(
            at + label.get(f"{axis}shift", 0) - size * ANCHORS.get(label.get(f"{axis}anchor", ""), 0.5)
        )
    return corner[0], corner[1], *sizes


def _overlap(one: Box, other: Box) -> bool:
    return all(one[k] < other[k] + other[k + 2] - 1 and other[k] < one[k] + one[k + 2] - 1 for k in (0, 1))


def apart(labels: list[dict[str, Any]], spans: dict[str, Any]) -> list[dict[str, Any]]:
    """Each moves up or down, as little as it can, to clear those after it. So the last stays put."""
    taken: list[Box] = []
    placed = []
    for label in reversed(labels):
        if (box := _box(label, spans)) is not None:
            left, bottom, width, height = box
            edges = [edge for _, low, _, tall in taken for edge in (low + tall, low - height)]
            choices = [bottom, *(edge for edge in edges if 0 <= edge <= HEIGHT - height)]
            clear = [
                at for at in choices if not any(_overlap((left, at, width, height), each) for each in taken)
            ]
            nearest = min(clear, key=lambda at: abs(at - bottom), default=bottom)
            taken.append((left, nearest, width, height))
            if nearest != bottom:
                start, end = _span(label, "y", spans)  # in the axis's units, so a larger plot only adds room
                label = label | {"y": label["y"] + (nearest - bottom) * (end - start) / HEIGHT}
        placed.append(label)
    return placed[::-1]


def clearest(
    choices: Iterable[dict[str, Any]],
    others: list[dict[str, Any]],
    x: Floats,
    y: Floats,
    spans: dict[str, Any],
) -> dict[str, Any]:
    """The first of these places for a label that covers no other label and no point, or else the fewest."""
    taken = [box for other in others if (box := _box(other, spans))]
    across, up = (
        WIDTH * (x - spans["x"][0]) / np.ptp(spans["x"]),
        HEIGHT * (y - spans["y"][0]) / np.ptp(spans["y"]),
    )
    tried = []
    for choice in choices:
        left, bottom, width, height = box = _box(choice, spans) or (0, 0, 0, 0)
        under = (abs(across - left - width / 2) < width / 2 + DOT) & (
            abs(up - bottom - height / 2) < height / 2 + DOT
        )
        is_blocked = not 0 <= bottom <= HEIGHT - height or any(_overlap(box, each) for each in taken)
        if not (is_blocked or under.any()):
            return choice
        tried.append((is_blocked, under.sum(), choice))
    return min(tried, key=lambda each: each[:2])[2]


def unshifted(label: dict[str, Any], spans: dict[str, Any]) -> list[float]:
    """Its anchor, in the axes' units and just inside them, as Plotly hides text whose point is beyond."""
    place = []
    for axis, room in zip("xy", (WIDTH, HEIGHT), strict=True):
        (start, end), (low, high) = _span(label, axis, spans), spans[axis]
        share = (label[axis] - start) / (end - start) + label.get(f"{axis}shift", 0) / room
        place.append(low + min(max(share, 0.005), 0.995) * (high - low))
    return place
