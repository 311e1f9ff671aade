"""Draws a scene as a small PNG, from cached pictures of the empty board and of each piece."""

from functools import lru_cache
from io import BytesIO

from pbem.pictures.raster import paint_background, paint_sprite
from pbem.rules.scene import Scene

_COMPRESSION_LEVEL = 3  # the default, 6, takes twice as long and saves about a quarter

# An empty board takes from 0.3 to 1.2 MB, and a tenth of a second or more to paint.
_background = lru_cache(maxsize=12)(paint_background)
_sprite = lru_cache(maxsize=1024)(paint_sprite)


def render_png(scene: Scene) -> bytes:
    canvas = _background(scene.ground, (0, 0, scene.width, scene.height)).copy()
    paste = canvas.im.paste  # Image.paste spends longer on its checks than on pasting a peg
    for figure, x, y in scene.stamps:
        image, mask, (left, top, right, bottom) = _sprite(figure)
        paste(image, (x + left, y + top, x + right, y + bottom), mask)
    png = BytesIO()
    canvas.save(png, "PNG", compress_level=_COMPRESSION_LEVEL)
    return png.getvalue()
