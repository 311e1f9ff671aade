"""The shade of each colour.

A picture has its own background, so it looks the same on light and dark pages. The four
colours of pieces differ in lightness as well as hue, for the colour-blind.
"""

from pbem.rules.scene import Colour

SHADES = {
    Colour.PAPER: "#f7f4ec",
    Colour.BOARD: "#ebe5d6",
    Colour.STRIPE: "#d6cdb6",
    Colour.GRID: "#7d7666",
    Colour.INK: "#1c1c20",
    Colour.ACCENT: "#ffd000",
    Colour.RED: "#e0452b",
    Colour.BLUE: "#14529e",
    Colour.BLACK: "#1c1c20",
    Colour.WHITE: "#ffffff",
}
