"""A scene as SVG that a strict Content-Security-Policy allows: no styles and no scripts."""

from collections.abc import Iterable
from functools import lru_cache
from html import escape

from pbem.pictures.shades import SHADES
from pbem.rules.scene import (
    Colour,
    Disc,
    Figure,
    Label,
    Line,
    MoveTarget,
    Point,
    Polygon,
    Scene,
    Shape,
    Target,
)


def render_svg(scene: Scene, *, targets: bool = False) -> str:
    """With `targets`, invisible shapes lie on top, in a group of class `targets`.

    Each has `data-move`, or else `data-link` and `data-side`. The SVG has no ids, so one page
    may hold several.
    """
    width, height = scene.width, scene.height
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'width="{width}" height="{height}" font-family="sans-serif" text-anchor="middle" '
        'stroke-linecap="round" stroke-linejoin="round">',
        f'<rect width="{width}" height="{height}" fill="{SHADES[Colour.PAPER]}"/>',
        _background(scene.ground),
        f'<g class="pieces">{render_pieces(scene)}</g>',
    ]
    if targets:
        shapes = "".join(map(_target, scene.targets()))
        parts.append(f'<g class="targets" fill="none" pointer-events="all">{shapes}</g>')
    return "".join(parts) + "</svg>"


def render_pieces(scene: Scene) -> str:
    """All that lies on the empty board."""
    drawn = {figure: _figure(figure) for figure in {stamp[0] for stamp in scene.stamps}}
    return "".join(
        f'<g transform="translate({x} {y})">{drawn[figure]}</g>' for figure, x, y in scene.stamps
    )


@lru_cache(maxsize=8)
def _background(ground: Figure) -> str:
    return _figure(ground)


def _figure(figure: Figure) -> str:
    return "".join(map(_shape, figure.shapes))


def _shape(shape: Shape) -> str:
    shade = SHADES[shape.colour]
    match shape:
        case Disc((x, y), radius):
            return f'<circle cx="{x:.5g}" cy="{y:.5g}" r="{radius:.3g}" fill="{shade}"/>'
        case Line(points, width):
            stroke = f'stroke="{shade}" stroke-width="{width:.3g}"'
            return f'<polyline points="{_points(points)}" fill="none" {stroke}/>'
        case Polygon(points):
            return f'<polygon points="{_points(points)}" fill="{shade}"/>'
        case Label((x, y), text, size):
            place = f'x="{x:.5g}" y="{y + size * 0.35:.5g}"'
            return f'<text {place} font-size="{size}" fill="{shade}">{escape(text)}</text>'


@lru_cache(maxsize=4096)
def _target(target: Target) -> str:
    if isinstance(target, MoveTarget):
        data = f'data-move="{escape(target.move)}"'
    else:
        data = f'data-link="{escape(target.link)}" data-side="{target.side}"'
    return f'<polygon points="{_points(target.outline)}" {data}/>'


def _points(points: Iterable[Point]) -> str:
    return " ".join(f"{round(x, 1):g},{round(y, 1):g}" for x, y in points)
