"""Single values: the keyring, the last numbers given out, and the daemon's own notes."""

from typing import Any, Literal

import msgspec

from pbem.club.keys import Keyring
from pbem.club.uptime import Uptime
from pbem.store.rows import Queries, as_json

NumberSeries = Literal[
    "player", "board", "question", "tournament", "assignment", "seek", "analysis"
]


class Meta(Queries):
    def get(self, name: str) -> Any:
        stored = self._value("SELECT value FROM meta WHERE name = ?", [name])
        return msgspec.json.decode(stored or "null")

    def set(self, name: str, value: object) -> None:
        self._run("INSERT OR REPLACE INTO meta VALUES (?, ?)", [name, as_json(value)])

    def keyring(self) -> Keyring:
        return msgspec.convert(self.get("keyring"), Keyring)

    def uptime(self) -> Uptime:
        return msgspec.convert(self.get("uptime") or {}, Uptime)

    def last_number(self, series: NumberSeries) -> int:
        return int(self.get(f"last_{series}") or 0)  # a restore reads older formats too

    def set_last_number(self, series: NumberSeries, number: int) -> None:
        self.set(f"last_{series}", number)

    def next_number(self, series: NumberSeries) -> int:
        """A number that was never handed out, whatever has been deleted since."""
        number = self.last_number(series) + 1
        self.set_last_number(series, number)
        return number
