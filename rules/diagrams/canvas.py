"""A sheet of characters, quick to copy and to mark."""

from collections.abc import Iterable

WIDEST = 78
"""Mail programs wrap longer lines."""


class Canvas:
    """A rectangle of ASCII characters. A place on it is the index `line * width + column`."""

    def __init__(self, width: int, lines: int) -> None:
        self.width = width + 1
        self.chars = bytearray(b" " * width + b"\n") * lines

    def copy(self) -> "Canvas":
        duplicate = Canvas(self.width - 1, 0)
        duplicate.chars = self.chars.copy()
        return duplicate

    def write(self, place: int, text: str) -> None:
        self.chars[place : place + len(text)] = text.encode()

    def mark(self, places: Iterable[int], char: str, shift: int = 0) -> None:
        chars, code = self.chars, ord(char)
        for place in places:
            chars[place + shift] = code

    def read(self, place: int) -> str:
        return chr(self.chars[place])

    def text(self) -> str:
        return "\n".join(map(str.rstrip, self.chars.decode().splitlines())).strip("\n")
