"""Tables as text."""

from itertools import zip_longest

from wcwidth import ljust, rjust, width


def columns(table: str, alignment: str) -> str:
    """Lines up the cells, which `|` divides. `alignment` has a `<` or `>` for each column."""
    rows = [line.split("|") for line in table.splitlines()]
    widths = [max(map(width, column)) for column in zip_longest(*rows, fillvalue="")]
    pads = [ljust if side == "<" else rjust for side in alignment]
    lines = (
        " ".join(pad(cell, wide) for cell, pad, wide in zip(row, pads, widths, strict=False))
        for row in rows
    )
    return "".join(f"  {line}".rstrip() + "\n" for line in lines)
