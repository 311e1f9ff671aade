"""Draws a scene as a small PNG, from cached pictures of the empty board and of each piece."""

from functools import lru_cache
from io import BytesIO

import png
from isal import isal_zlib
from PIL import Image

from pbem.pictures.raster import paint_background, paint_sprite, palette
from pbem.rules.scene import Scene

# Pillow's own writer takes four times as long for a file of this size, as it is tied to zlib.
# With isal one picture may come out as different bytes, so compare pictures by their pixels.
png.zlib = isal_zlib

# An empty board takes from 0.3 to 1.2 MB, and a tenth of a second or more to paint.
_background = lru_cache(maxsize=12)(paint_background)
_sprite = lru_cache(maxsize=1024)(paint_sprite)


def render_png(scene: Scene) -> bytes:
    canvas = _background(scene.ground, (0, 0, scene.width, scene.height)).copy()
    paste = canvas.im.paste  # Image.paste spends longer on its checks than on pasting a peg
    for figure, x, y in scene.stamps:
        image, mask, (left, top, right, bottom) = _sprite(figure)
        paste(image, (x + left, y + top, x + right, y + bottom), mask)
    return _as_png(canvas)


def _as_png(image: Image.Image) -> bytes:
    # Each row needs a zero before it. Padding the row above gives that faster than the writer can.
    rows = image.tobytes("raw", "P;4", (image.width + 1) // 2 + 1)[:-1]
    writer, file = png.Writer(*image.size, bitdepth=4, palette=palette(), compression=1), BytesIO()
    writer.write_packed(file, [rows])
    return file.getvalue()
