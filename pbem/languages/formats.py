"""Numbers, lists, dates and spans as one language writes them. These are the templates' filters."""

from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache
from zoneinfo import ZoneInfo

from babel import Locale
from babel.dates import format_skeleton, get_datetime_format
from babel.lists import format_list
from babel.numbers import format_decimal
from babel.units import format_unit

from pbem.languages.catalogues import ENGLISH
from pbem.languages.phrases import shown


class Formats:
    def __init__(self, language: str) -> None:
        self._language = language
        # Plain "en" would give American dates, with a 12-hour clock.
        self._locale = Locale.parse("en-GB" if language == ENGLISH else language, sep="-")

    def number(self, number: float) -> str:
        return format_decimal(number, locale=self._locale)

    def all_of(self, words: Iterable[object]) -> str:
        return format_list(self._texts(words), locale=self._locale)

    def one_of(self, words: Iterable[object]) -> str:
        return format_list(self._texts(words), "or", self._locale)

    def _texts(self, words: Iterable[object]) -> list[str]:
        return [str(shown(word, self._language)) for word in words]

    def span(self, seconds: float) -> str:
        """Such as "3 days and 4 hours". Below two days it has one unit, rounded down."""
        hours = int(seconds / 3600 + 0.01)
        if hours >= 48:
            parts = {"day": hours // 24} | ({"hour": hours % 24} if hours % 24 else {})
        elif hours:
            parts = {"hour": hours}
        else:
            parts = {"second": int(seconds)} if seconds < 120 else {"minute": int(seconds // 60)}
        units = [_duration(n, unit, self._locale) for unit, n in parts.items()]
        return self.all_of(units)

    def date(self, time: float, zone: str = "UTC") -> str:
        local = datetime.fromtimestamp(time, ZoneInfo(zone))
        return format_skeleton("yMMMd", local, locale=self._locale)

    def moment(self, time: float, zone: str) -> str:
        return _moment(int(time // 60), zone, self._locale)


@lru_cache(maxsize=256)
def _duration(number: int, unit: str, locale: Locale) -> str:
    return format_unit(number, f"duration-{unit}", locale=locale)


@lru_cache(maxsize=16)  # Both players' mails name the same deadline.
def _moment(minute: int, zone: str, locale: Locale) -> str:
    local = datetime.fromtimestamp(60 * minute, ZoneInfo(zone))
    day, hour = (format_skeleton(each, local, locale=locale) for each in ("yMMMEd", "Hm"))
    both = str(get_datetime_format("short", locale)).replace("'", "").format(hour, day)
    return f"{both} {local:%Z}"
