"""Results to take away: tables as CSV, and a tournament's games as one SGF collection."""

import csv
import io
from collections.abc import Iterable, Sequence

from pbem.outbound.ladder_view import LadderView
from pbem.outbound.records import record_file
from pbem.outbound.tournament_view import TournamentView
from pbem.store.store import Store

GAMES_AT_A_TIME = 25
_FORMULA_STARTS = ("=", "+", "-", "@")


def tournament_csv(view: TournamentView) -> bytes:
    """A row for each entrant, from the last table that they reached."""
    tie_breaks, name = view.system.tie_breaks, view.state.name
    rows: dict[int, Sequence[object]] = {
        player: ["", "", view.handle(player), 0, *(0 for _ in tie_breaks), "no", name]
        for player in view.state.entrants
    }
    for table in view.tables:
        for line in table.lines:
            scores = (f"{score:g}" for score in (line.points, *line.tie_breaks))
            left, handle = "yes" if line.withdrawn else "no", view.handle(line.player)
            del rows[line.player]
            rows[line.player] = [table.label, line.place, handle, *scores, left, name]
    header = ["group", "place", "id", "points", *tie_breaks, "withdrew", "tournament"]
    return _csv([header, *rows.values()])


def ladder_csv(view: LadderView) -> bytes:
    rows = (
        [place, view.player(player).handle, view.challenging[player], view.defending[player]]
        for place, player in enumerate(view.order, 1)
    )
    return _csv([["place", "id", "challenging", "defending"], *rows])


def games_sgf(store: Store, view: TournamentView, boards: Iterable[int]) -> str:
    event = view.state.name or f"{view.game.title} tournament {view.state.number}"
    event += f", season {view.state.season}" if view.state.series else ""
    files = (record_file(store, store.boards.get(board), event) for board in boards)
    return "".join(file.content.decode() for file in files)


def _csv(rows: Iterable[Sequence[object]]) -> bytes:
    """Excel needs a byte-order mark to read UTF-8, and an apostrophe to leave a formula be."""
    out = io.StringIO()
    csv.writer(out).writerows(
        [f"'{cell}" if str(cell).startswith(_FORMULA_STARTS) else cell for cell in row]
        for row in rows
    )
    text = out.getvalue()
    return text.encode("ascii" if text.isascii() else "utf-8-sig")
