"""Numbers, lists, dates and spans as one language writes them. These are the templates' filters."""

from collections.abc import Iterable
from datetime import datetime
from zoneinfo import ZoneInfo

from babel import Locale
from babel.dates import format_skeleton
from babel.lists import format_list
from babel.numbers import format_decimal
from babel.units import format_unit


class Formats:
    def __init__(self, language: str) -> None:
        # Plain "en" would give American dates, with a 12-hour clock.
        self._locale = Locale.parse("en-GB" if language == "en" else language, sep="-")

    def number(self, number: float) -> str:
        return format_decimal(number, locale=self._locale)

    def all_of(self, words: Iterable[object]) -> str:
        return format_list(list(map(str, words)), locale=self._locale)

    def one_of(self, words: Iterable[object]) -> str:
        return format_list(list(map(str, words)), "or", self._locale)

    def span(self, seconds: float) -> str:
        """Such as "3 days and 4 hours". Below two days it has one unit, rounded down."""
        hours = int(seconds / 3600 + 0.01)
        if hours >= 48:
            parts = {"day": hours // 24} | ({"hour": hours % 24} if hours % 24 else {})
        elif hours:
            parts = {"hour": hours}
        else:
            parts = {"second": int(seconds)} if seconds < 120 else {"minute": int(seconds // 60)}
        return self.all_of(
            format_unit(count, f"duration-{unit}", locale=self._locale)
            for unit, count in parts.items()
        )

    def date(self, time: float, zone: str = "UTC") -> str:
        local = datetime.fromtimestamp(time, ZoneInfo(zone))
        return format_skeleton("yMMMd", local, locale=self._locale)

    def moment(self, time: float, zone: str) -> str:
        local = datetime.fromtimestamp(time, ZoneInfo(zone))
        day, hour = (format_skeleton(each, local, locale=self._locale) for each in ("yMMMEd", "Hm"))
        return f"{day}, {hour} {local:%Z}"
