"""A span of days, as people write it."""

import re
from datetime import date, datetime

from pbem.club.refusal import Refusal

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"(?:the )?\d\d?(?:st|nd|rd|th|\.)?"
_IN_NUMBERS = r"(\d\d?)[./](\d\d?)(?:[./](\d{4}|\d\d)?)?"
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WEEKDAY = rf"(?:{'|'.join(_WEEKDAYS)})[a-z]{{0,6}}[.,]? "
_DATE = (
    rf"(?:{_WEEKDAY})?(?:\d{{4}}[./-]\d\d?[./-]\d\d?|\d\d?-\d\d?-\d{{4}}|{_IN_NUMBERS}"
    rf"|(?:{_DAY}(?: ?(?:of )?|-){_MONTH}|{_MONTH} ?{_DAY})(?:(?:,? |-)\d{{4}})?)"
)
DATES = re.compile(
    rf"(?:from )?(?P<first>{_DATE}|{_DAY})?(?: ?(?:-|to|until|till|through) ?| |^)"
    rf"(?!\d+\.?$)(?P<last>{_DATE})\.?"
    rf"|(?:from )?(?P<start>{_DATE}) ?(?:-|to|until|till|through) ?(?P<day>{_DAY})"
)


class AmbiguousDate(Refusal):
    text: str


class WrongWeekday(Refusal):
    text: str


class BadDates(Refusal): ...


def read_dates(text: str, today: date) -> tuple[date, date]:
    """The first and last day of a text that fits DATES. With no year, they are the next such."""
    found = DATES.fullmatch(text)
    if found is None:
        raise BadDates
    try:
        if found["start"]:
            last = _date(found["day"], _next(found["start"], today))
        else:
            last = _next(found["last"], today)
        has_first = found["first"] or found["start"]
        is_one_day = not (has_first or text.startswith(("to", "until", "till", "through")))
        first = _date(has_first, last) if has_first else last if is_one_day else today
        if first > last and not re.search(r"\d{4}", has_first or ""):
            first = _date(has_first, last.replace(year=last.year - 1, day=1))
    except (ValueError, OverflowError):
        raise BadDates from None
    if not (first <= last and today <= last and (last - first).days < 200 and last.year < 3000):
        raise BadDates
    _check_weekday(has_first, first)
    _check_weekday(found["last"], last)
    return first, last


def _check_weekday(text: str | None, day: date) -> None:
    if text and text[:3] in _WEEKDAYS and text[:3] != _WEEKDAYS[day.weekday()]:
        raise WrongWeekday(text)


def _next(text: str, today: date) -> date:
    day = _date(text, today)
    return day if day >= today else _date(text, date(today.year + 1, 1, 1))


def _date(text: str, default: date) -> date:
    from dateutil.parser import parse  # It is slow to load, and seldom needed.

    text = re.sub(_WEEKDAY, "", text)
    if numbers := re.fullmatch(_IN_NUMBERS, text.replace("-", "/")):
        one, other = int(numbers[1]), int(numbers[2])
        if one != other and max(one, other) <= 12:
            raise AmbiguousDate(text)
        year = int(numbers[3] or default.year) % 100 + 2000
        return date(year, min(one, other), max(one, other))
    midnight = datetime(default.year, default.month, 1)
    parsed: datetime = parse(text.removeprefix("the ").rstrip("."), default=midnight)
    return parsed.date()
