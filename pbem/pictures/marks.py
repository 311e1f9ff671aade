"""A graph of a game's chances, and a mark on a board."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pbem.rules.scene import (
    Colour,
    Disc,
    Figure,
    Label,
    Line,
    MoveTarget,
    Polygon,
    Scene,
    Shape,
    box,
)

_WIDTH, _HEIGHT = 480, 190
_LEFT, _TOP, _RIGHT, _BOTTOM = 50, 14, 466, 160


def graph_scene(
    chances: Sequence[float], proven: Sequence[bool], marks: Mapping[int, str]
) -> Scene:
    """The line is thick where it is proven. A tap on it names the index of a chance."""
    step = (_RIGHT - _LEFT) / max(1, len(chances) - 1)
    points = [(_LEFT + step * index, _height_of(chance)) for index, chance in enumerate(chances)]
    shapes: list[Shape] = [
        Polygon(box(_LEFT, _TOP, _RIGHT, _BOTTOM), Colour.BOARD),
        Polygon((*points, (_RIGHT, _BOTTOM), (_LEFT, _BOTTOM)), Colour.STRIPE),
        Line(((_LEFT, _height_of(0.5)), (_RIGHT, _height_of(0.5))), 1, Colour.GRID),
        *(Label((24, _height_of(share / 100)), f"{share}%", 14) for share in (0, 50, 100)),
    ]
    for index in range(1, len(points)):
        width = 5 if proven[index - 1] and proven[index] else 2
        shapes.append(Line((points[index - 1], points[index]), width, Colour.BLUE))
    for index, text in marks.items():
        shapes += [Disc(points[index], 7, Colour.RED), Label((points[index][0], 177), text, 14)]
    targets = [
        MoveTarget(str(index), box(x - step / 2, 0, x + step / 2, _HEIGHT))
        for index, (x, _) in enumerate(points)
    ]
    return Scene(_WIDTH, _HEIGHT, Figure(tuple(shapes)), (), lambda: targets)


def _height_of(chance: float) -> float:
    return _BOTTOM - chance * (_BOTTOM - _TOP)


def with_cursor(graph: Scene, index: int) -> Scene:
    left, _, right, _ = _bounds_of(graph, str(index))
    cursor = Figure((Line(((0, _TOP), (0, _BOTTOM)), 2, Colour.INK),))
    return replace(graph, stamps=[(cursor, round((left + right) / 2), 0)])


def with_ring(board: Scene, cell: str) -> Scene:
    """A blue ring on a cell or hole, which looks like no piece."""
    left, top, right, bottom = _bounds_of(board, cell)
    radius = max(9, (right - left) * 0.3)
    discs = ((1, Colour.BLUE), (0.7, Colour.WHITE), (0.35, Colour.BLUE))
    ring = Figure(tuple(Disc((0, 0), radius * share, colour) for share, colour in discs))
    middle = round((left + right) / 2), round((top + bottom) / 2)
    return replace(board, stamps=[*board.stamps, (ring, *middle)])


def _bounds_of(scene: Scene, move: str) -> tuple[float, float, float, float]:
    targets = (each for each in scene.targets() if isinstance(each, MoveTarget))
    xs, ys = zip(*next(each.outline for each in targets if each.move == move), strict=True)
    return min(xs), min(ys), max(xs), max(ys)
