"""Dates and spans of days, as people type them."""

import re
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from pbem.club.refusal import Refusal
from pbem.reading.vocabulary import Vocabulary, pattern_of, vocabularies
from pbem.reading.words import folded, spaced

_LONGEST_TEXT, _MOST_DAYS, _FURTHEST = 400, 200, 1100
_IN_NUMBERS = re.compile(
    r"(?<![0-9])(?:(?P<y>[0-9]{4})[./-](?P<m>[0-9]{1,2})[./-](?P<d>[0-9]{1,2})"
    r"|(?P<one>[0-9]{1,2})(?:[./]|-(?=[0-9]{1,2}-[0-9]{4}))(?P<other>[0-9]{1,2})"
    r"(?:[./](?P<short>[0-9]{2})|[./-](?P<long>[0-9]{4}))?)(?![0-9])"
)
# These read the signs that `_signs` makes of a text.
_SPAN = re.compile(r"(?:#?([0-9]{1,3}) )?U([0-9]+) ")
_DATE = re.compile(
    r"(?<!\S)(?:W(?P<weekday>[0-9]) )?(?:(?P<year>[0-9]{4}) )?"
    r"(?:M(?P<month>[0-9]+) (?P<day>[0-9]{1,2}) (?:th )?|(?P<day_>[0-9]{1,2}) (?:th )?"
    r"(?:M(?P<month_>[0-9]+) |(?<=th )|(?=from|until|[0-9W]|$)))(?:(?P<year_>[0-9]{4}) (?!M))?"
    r"|(?<=until )(?:(?P<bare_day>[0-9]{1,2})|M(?P<bare_month>[0-9]+)) "
    r"|(?:(?<=until )|(?<=from )|(?=W. (?:until|from)))W(?P<bare_weekday>[0-9]) "
    r"|(?P<near>today|tomorrow|next_week) "
)


class Period(NamedTuple):
    first: date
    last: date
    is_dated: bool = True
    """Otherwise the text gave only its length."""

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1


def is_only_dates(text: str) -> bool:
    return any(_is_whole(_signs(text, each, "day")) for each in vocabularies().values())


def read_dates(text: str, today: date, own: Vocabulary) -> Period:
    """For a text of dates alone, in any language. With no year, a date is the next such."""
    for each in (own, *vocabularies().values()):
        if _is_whole(signs := _signs(text, each, own.dates["first"])):
            return _period(text, signs, today, usual_days=0)
    raise Refusal("reading.bad_dates")


def period_in(prose: str, today: date, own: Vocabulary, usual_days: int) -> Period:
    """The absence that a text speaks of. One with no end has the usual length."""
    try:
        return _period(prose, _signs(prose, own, own.dates["first"]), today, usual_days)
    except Refusal:
        return Period(today, today + timedelta(usual_days - 1), is_dated=False)


def _is_whole(signs: str) -> bool:
    rest = _DATE.sub("", _SPAN.sub("", signs))
    return rest != signs and set(rest.split()) <= {"from", "until"}


def _period(text: str, signs: str, today: date, usual_days: int) -> Period:
    span = _SPAN.search(signs)
    days = int(span[1] or 1) * int(span[2]) if span else 0
    found = list(_DATE.finditer(signs := _SPAN.sub("", signs)))
    found = found[-2:] if usual_days else found
    if not (found or days) or len(found) > 2:
        raise Refusal("reading.bad_dates")
    if len(found) == 2:
        has_month = found[1]["month"] or found[1]["month_"]
        last = _nearest(found[1], today if has_month else _nearest(found[0], today))
        first = _nearest(found[0], today if found[0]["near"] else last, step=-1)
    else:
        first = last = _nearest(found[0], today) if found else today
        before, after = signs.partition(found[0][0])[::2] if found else ("", "")
        is_start = before.endswith("from ") or after.startswith("from ")
        if found and found[0]["near"] == "next_week":
            last = first + timedelta((days or 7) - 1)
        elif before.endswith("until ") or ("until" in signs and not (days or is_start)):
            first = today
        elif days or usual_days:
            last = first + timedelta((days or usual_days) - 1)
    if not (first <= last and today <= last and (last - first).days < _MOST_DAYS):
        raise Refusal("reading.bad_dates")
    for each in found:
        if each["weekday"] and int(each["weekday"]) != _nearest(each, first).weekday():
            raise Refusal("reading.wrong_weekday", text=text)
    return Period(first, last, is_dated=bool(found))


def _nearest(found: re.Match[str], start: date, step: int = 1) -> date:
    """The first day from `start` on, or back, that fits all that is known of it."""
    if near := found["near"]:
        return start + timedelta({"today": 0, "tomorrow": 1}.get(near, 7 - start.weekday()))
    groups = found.groupdict().items()
    known = {name.removeprefix("bare_").rstrip("_"): int(n) for name, n in groups if n}
    for day in (start + timedelta(step * n) for n in range(_FURTHEST)):
        has = {"year": day.year, "month": day.month, "day": day.day}
        if found["bare_weekday"]:
            has = {"weekday": day.weekday()}
        if all(known.get(name, value) == value for name, value in has.items()):
            return day
    raise Refusal("reading.bad_dates")


def _signs(text: str, vocabulary: Vocabulary, first: str) -> str:
    """The text in signs that no language has: "until 3 May" is "until 3 M5", and "?" any word."""
    text, signs, start = folded(text[:_LONGEST_TEXT]), "", 0
    for found in _IN_NUMBERS.finditer(text):
        signs += _words_as_signs(text[start : found.start()], vocabulary)
        signs, start = signs + _numbers_as_signs(found, first), found.end()
    return signs + _words_as_signs(text[start:], vocabulary)


def _numbers_as_signs(found: re.Match[str], first: str) -> str:
    if found["y"]:
        return f"{found['d']} M{found['m']} {found['y']} "
    day, month = int(found["one"]), int(found["other"])
    if day != month and max(day, month) <= 12 and not first:
        raise Refusal("reading.ambiguous_date", text=found[0])
    if month > 12 or (first == "month" and day <= 12):
        day, month = month, day
    year = found["long"] or (found["short"] and f"20{found['short']}")
    return f"{day} M{month} {year} " if year else f"{day} M{month} "


def _words_as_signs(text: str, vocabulary: Vocabulary) -> str:
    words, signs = spaced(text), ""
    while words:
        word = words[: words.index(" ") + 1]
        fits = [(f[0], sign) for each, sign in _table(vocabulary) if (f := each.match(words))]
        fits.append((word, word if word[0].isdecimal() else "? "))
        word, sign = max(fits, key=lambda fit: len(fit[0]))
        words, signs = words[len(word) :], signs + sign
    return signs


@cache
def _table(vocabulary: Vocabulary) -> list[tuple[re.Pattern[str], str]]:
    dates = vocabulary.dates
    signs = {f"M{number} ": each for number, each in enumerate(dates["months"], 1)}
    signs |= {f"W{number} ": each for number, each in enumerate(dates["weekdays"])}
    signs |= {f"U{days} ": each for days, each in dates["units"].items()}
    signs |= {f"{name} ": dates[name] for name in ("from", "until", "today", "tomorrow")}
    signs |= {"next_week ": dates["next_week"], "th ": dates["ordinal"], "": dates["ignored"]}
    signs |= {f"#{number} ": each for number, each in dates["numbers"].items()}
    return [(re.compile(pattern_of(phrase)), sign) for sign, phrase in signs.items()]
