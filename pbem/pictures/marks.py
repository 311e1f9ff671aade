"""A graph of a game's chances, and marks on a board."""

from collections.abc import Iterable, Mapping, Sequence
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
_ARROW_GAP = 20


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


def with_rings(board: Scene, cells: Iterable[str]) -> Scene:
    """A blue ring on each cell or hole, which looks like no piece."""
    discs = ((1, Colour.BLUE), (0.7, Colour.WHITE), (0.35, Colour.BLUE))
    stamps = list(board.stamps)
    for cell in cells:
        left, _, right, _ = _bounds_of(board, cell)
        radius = max(9, (right - left) * 0.3)
        ring = Figure(tuple(Disc((0, 0), radius * share, colour) for share, colour in discs))
        stamps.append((ring, *_middle_of(board, cell)))
    return replace(board, stamps=stamps)


def with_arrows(board: Scene, arrows: Iterable[str]) -> Scene:
    """Each passes through its cells, and stops short of the middles of the first and the last."""
    stamps = list(board.stamps)
    for arrow in arrows:
        # As complex numbers, points can be moved along a line and turned.
        path = [complex(*_middle_of(board, cell)) for cell in arrow.split()]
        start, end = (step / abs(step) for step in (path[1] - path[0], path[-1] - path[-2]))
        path[0] += start * _ARROW_GAP
        path[-1] -= end * _ARROW_GAP
        head = [path[-1] - end * (11 + 9j), path[-1], path[-1] - end * (11 - 9j)]
        strokes = (
            Line(tuple((point.real, point.imag) for point in stroke), width, colour)
            for width, colour in ((8, Colour.INK), (5, Colour.ACCENT))
            for stroke in (path, head)
        )
        stamps.append((Figure(tuple(strokes)), 0, 0))
    return replace(board, stamps=stamps)


def _middle_of(scene: Scene, move: str) -> tuple[int, int]:
    left, top, right, bottom = _bounds_of(scene, move)
    return round((left + right) / 2), round((top + bottom) / 2)


def _bounds_of(scene: Scene, move: str) -> tuple[float, float, float, float]:
    targets = (each for each in scene.targets() if isinstance(each, MoveTarget))
    xs, ys = zip(*next(each.outline for each in targets if each.move == move), strict=True)
    return min(xs), min(ys), max(xs), max(ys)
