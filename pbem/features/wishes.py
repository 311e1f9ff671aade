"""Wishes that people put in their own words, and that a command would fulfil."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from pbem.club.parsed_mail import ParsedMail

_SHORT = 80
_WISHES = {
    "stop": r"(stop|quit) (e-?mail|mail|writ|send|spam)|(do not|don'?t) (e-?mail|contact) me"
    r"|(no more|(do not|don'?t) (send|want)( \w+){0,6}) e?-?mails|(remove|take) me (from|off)"
    r"|unsubscribe me|leave me alone",
    "undo": r"take (that|it|this|(my|the|that) (last )?move) back|take back|\bundo\b"
    r"|(?<!\bam )\bi meant\b|^\W*(wh)?oo+ps|wrong (move|hole|cell)|change my move|by mistake",
    "vacation": r"out of (the )?office|abwesend|im urlaub|nicht im büro|absente? (du|jusqu)"
    r"|\b(am|are|be|'m|'re)( \w+)? (away|travell?ing|on (\w+ )?(holiday|vacation|leave))"
    r"|nicht erreichbar|limited access to (my )?e-?mail|(will be|am) back (on|in the office)"
    r"|en congé|fuera de la oficina|afwezig",
    "help": r"what (do|should|must|can) (i|we) do|what now|what are the rules"
    r"|how (do|does|can|should) (i|this|it|you) (play|move|work|start|win)"
    r"|(don'?t|not) (understand|know what to do)",
}
_PATTERNS = {name: re.compile(pattern) for name, pattern in _WISHES.items()}
_OF_AN_OFFICE = re.compile(
    r"office|my desk|on (\w+ )?leave|urgent|for your (e-?mail|message)"
    r"|büro|dringend|ihre nachricht|bureau|oficina|kantoor"
)
_TELEPHONE = re.compile(r"\d{3}[ ./-]?\d{4}")


class Hint(NamedTuple):
    wording: str
    """A macro in mail_templates/hints.j2, with which the answer opens."""
    holds_message: bool


AWAY_NOTICE = Hint("away_notice", holds_message=True)
"""An away notice need have no mark, and gives names and telephone numbers away."""


def hint_for(prose: Iterable[str], mail: ParsedMail) -> Hint | None:
    """For a mail with no command. A short wish is meant for us, and not for the opponent."""
    text = " ".join(" ".join(prose)[:2000].lower().replace("’", "'").split())
    wish = next((name for name, pattern in _PATTERNS.items() if pattern.search(text)), None)
    is_long, has_number = len(text) > _SHORT, _TELEPHONE.search(text)
    if wish == "vacation":
        is_notice = has_number or _OF_AN_OFFICE.search(text) or (is_long and not mail.has_quote)
        return AWAY_NOTICE if is_notice else Hint(wish, holds_message=False)
    # In any language, a notice quotes nothing, says that its sender is away, and then whom to ring.
    if mail.is_reply and not mail.has_quote and has_number and ". " in text[: has_number.start()]:
        return AWAY_NOTICE
    return Hint(wish, holds_message=not is_long) if wish else None
