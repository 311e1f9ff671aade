"""Paints anti-aliased figures in one fixed palette. This is slow, so callers cache the result."""

from functools import cache, lru_cache
from math import ceil, floor
from typing import TYPE_CHECKING, NamedTuple

from PIL import Image, ImageColor, ImageDraw, ImageFont

from pbem.pictures.shades import SHADES
from pbem.rules.scene import Colour, Disc, Figure, Label, Line, Point, Polygon, Shape

if TYPE_CHECKING:
    from PIL._imaging import ImagingCore

_SUPERSAMPLING = 4
_STRIP_HEIGHT = 64
# Two shades between a shape and its background look smooth; more would only make the file larger.
_COVERAGE_STEPS = [round(coverage / 85) * 85 for coverage in range(256)]

# Which colours meet at an edge, and in how many steps one fades into the other. With the colours
# themselves this makes 16 entries, which is all that a picture of four bits a pixel can have.
_FADES = (
    (Colour.INK, Colour.PAPER, 3),
    (Colour.RED, Colour.BOARD, 3),
    (Colour.BLUE, Colour.BOARD, 3),
    (Colour.ACCENT, Colour.INK, 2),
)

Bounds = tuple[int, int, int, int]


class Sprite(NamedTuple):
    """A painted figure, and where it lies from the figure's origin."""

    image: "ImagingCore"
    mask: "ImagingCore"
    bounds: Bounds


def paint_background(figure: Figure, bounds: Bounds) -> Image.Image:
    image, _ = _paint(figure, bounds, Colour.PAPER)
    return image


def paint_sprite(figure: Figure) -> Sprite:
    lefts, tops, rights, bottoms = zip(*map(_bounds, figure.shapes), strict=True)
    bounds = min(lefts), min(tops), max(rights), max(bottoms)
    image, cover = _paint(figure, bounds, figure.backdrop)
    # A palette image cannot blend, so the mask is all or nothing.
    return Sprite(image.im, cover.point([0] + [255] * 255, "1").im, bounds)


@cache
def palette() -> list[tuple[int, ...]]:
    """Red, green and blue of each entry."""
    shades = {colour: ImageColor.getrgb(shade) for colour, shade in SHADES.items()}
    entries: list[tuple[int, ...]] = list(dict.fromkeys(shades.values()))
    for start, end, steps in _FADES:
        channels = list(zip(shades[start], shades[end], strict=True))
        for step in range(1, steps):
            red, green, blue = (a + (b - a) * step // steps for a, b in channels)
            entries.append((red, green, blue))
    return entries


def _paint(figure: Figure, bounds: Bounds, backdrop: Colour) -> tuple[Image.Image, Image.Image]:
    """The figure on its backdrop, and how much of each pixel it covers."""
    left, top, right, bottom = bounds
    image = Image.new("RGB", (right - left, bottom - top), SHADES[backdrop])
    cover = Image.new("L", image.size)
    for shape in figure.shapes:
        for area in _strips(_bounds(shape)):
            mask, corner = _mask(shape, area), (area[0] - left, area[1] - top)
            image.paste(SHADES[shape.colour], corner, mask)
            cover.paste(255, corner, mask)
    palette_image = Image.new("P", (1, 1))
    palette_image.putpalette([channel for entry in palette() for channel in entry])
    return image.quantize(palette=palette_image, dither=Image.Dither.NONE), cover


def _strips(area: Bounds) -> list[Bounds]:
    """A whole board, supersampled, would take 20 MB, so large shapes are painted in strips."""
    left, top, right, bottom = area
    tops = range(top, bottom, _STRIP_HEIGHT)
    return [(left, y, right, min(y + _STRIP_HEIGHT, bottom)) for y in tops]


def _bounds(shape: Shape) -> Bounds:
    points: tuple[Point, ...]
    match shape:
        case Disc():
            points, reach = (shape.centre,), shape.radius
        case Line():
            points, reach = shape.points, shape.width / 2
        case Polygon():
            points, reach = shape.points, 0
        case Label():
            points, reach = (shape.centre,), shape.size * max(2, len(shape.text)) / 2
    xs, ys = zip(*points, strict=True)
    return (
        floor(min(xs) - reach),
        floor(min(ys) - reach),
        ceil(max(xs) + reach),
        ceil(max(ys) + reach),
    )


def _mask(shape: Shape, area: Bounds) -> Image.Image:
    """How much of each pixel in the area the shape covers. Pillow does not anti-alias."""
    left, top, right, bottom = area
    scale = _SUPERSAMPLING
    mask = Image.new("L", ((right - left) * scale, (bottom - top) * scale))
    draw = ImageDraw.Draw(mask)

    def enlarged(point: Point) -> Point:
        return round((point[0] - left) * scale), round((point[1] - top) * scale)

    def dot(centre: Point, radius: float) -> None:
        (x, y), reach = enlarged(centre), round(radius * scale)
        draw.ellipse((x - reach, y - reach, x + reach - 1, y + reach - 1), fill=255)

    match shape:
        case Disc():
            dot(shape.centre, shape.radius)
        case Line():
            draw.line(list(map(enlarged, shape.points)), 255, round(shape.width * scale))
            for point in shape.points:
                dot(point, shape.width / 2)
        case Polygon():
            draw.polygon(list(map(enlarged, shape.points)), fill=255)
        case Label():
            font = _font(shape.size * scale)
            draw.text(enlarged(shape.centre), shape.text, 255, font, "mm", stroke_width=1)
    return mask.reduce(scale).point(_COVERAGE_STEPS)


@lru_cache(maxsize=8)
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
