"""Wishes that people put in their own words, and that a command would fulfil."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from pbem.club.parsed_mail import ParsedMail

_SHORT = 80
_WISHES = {
    "stop": r"(stop|quit) (e-?mail|mail|writ|send|spam)|(do not|don't) (e-?mail|contact) me"
    r"|(no more|don't (send|want)( \w+){0,3}) e?-?mails|(remove|take) me (from|off)"
    r"|unsubscribe me|leave me alone",
    "undo": r"take (that|it|this|(my|the|that) (last )?move) back|take back|\bundo\b|\bi meant\b"
    r"|^\W*(wh)?oo+ps|wrong (move|hole|cell)|change my move|by mistake",
    "vacation": r"out of (the )?office|abwesend|im urlaub|nicht im büro|absente? (du|jusqu)"
    r"|\b(am|are|be|'m|'re)( \w+)? (away|travell?ing|on (\w+ )?(holiday|vacation|leave))"
    r"|nicht erreichbar|limited access to (my )?e-?mail|(will be|am) back (on|in the office)"
    r"|en congé|fuera de la oficina|afwezig",
    "help": r"what (do|should|must|can) (i|we) do|what now|what are the rules"
    r"|how (do|does|can|should) (i|this|it|you) (play|move|work|start|win)"
    r"|(don't|do not) (understand|know what to do)",
}
_PATTERNS = {name: re.compile(pattern) for name, pattern in _WISHES.items()}
_OF_AN_OFFICE = re.compile(
    r"office|my desk|on (\w+ )?leave|urgent|for your (e-?mail|message)|\d{3}[ ./-]?\d{4}"
    r"|büro|dringend|ihre nachricht|bureau|oficina|kantoor"
)


class Hint(NamedTuple):
    wording: str
    """A macro in mail_templates/hints.j2, with which the answer opens."""
    holds_message: bool


def hint_for(prose: Iterable[str], mail: ParsedMail) -> Hint | None:
    """For a mail with no command. A short wish is meant for us, and not for the opponent."""
    text = " ".join(" ".join(prose)[:2000].lower().replace("’", "'").split())
    wish = next((name for name, pattern in _PATTERNS.items() if pattern.search(text)), None)
    if wish != "vacation":
        return Hint(wish, len(text) <= _SHORT) if wish else None
    # An away notice need have no mark, and gives names and telephone numbers away.
    is_like_a_notice = _OF_AN_OFFICE.search(text) or (len(text) > _SHORT and not mail.has_quote)
    return Hint(wish, bool(is_like_a_notice))
