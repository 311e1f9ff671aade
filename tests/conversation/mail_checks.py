"""What must hold for every mail that any of these tests makes the server send."""

import re
import textwrap
from functools import cache

import wcwidth

from pbem.addresses import folded
from pbem.club.keys import KEY_SHAPE
from pbem.club.refusal import Refusal
from pbem.commands.grammar import normal
from pbem.commands.slots import Lookups
from pbem.features.catalog import grammar
from pbem.languages.catalogues import languages
from pbem.languages.marks import CLOSING_MARK, OPENING_MARK

EVENTS = {"confirm", "invite", "board", "result", "error", "info", "message", "reminder", "digest"}
EVENTS |= {"puzzle", "review"}
_CONTEXT = Lookups(is_member=lambda handle: False, game_of=lambda board: None)
_DIGIT = re.compile("[0-9]")
_checked = set()


def check_every_mail(club):
    for mail in club.sent:
        assert mail.event in EVENTS
        assert folded(mail["To"]) == folded(mail.recipient) and not mail["Cc"]
        assert mail["Auto-Submitted"] in ("auto-replied", "auto-generated")
        assert mail.text.endswith(f"{CLOSING_MARK}\n") and mail.text.startswith(OPENING_MARK)
        assert mail["Content-Language"] in languages()
        assert not re.search(r"\bNone\b|[{}\x00-\x09]", mail.text), mail.text
        keys = filter(None, map(club.runner.keyring.read, KEY_SHAPE.findall(mail.raw.decode())))
        owner = club.store.players.by_address(mail.recipient)
        # An address that was asked about may have become another player's since.
        if owner and mail["Subject"] != "Please confirm this address":
            assert {key.player for key in keys} <= {0, owner.number}, "another player's key"
        for paragraph in mail.text.split("\n\n"):
            if (shape := _DIGIT.sub("0", paragraph)) not in _checked:
                _check_paragraph(paragraph)
                _checked.add(shape)


def _check_paragraph(paragraph):
    lines = paragraph.splitlines()
    breakable = [line for line in lines if not re.search(r"/\w+/|://", line)]  # no path or link
    assert all(wcwidth.width(line) <= 78 for line in breakable), paragraph
    assert commands_when_rewrapped(paragraph) == [], paragraph


def commands_when_rewrapped(paragraph):
    lines = paragraph.splitlines()
    is_prose = not paragraph.startswith((" ", "|"))
    for width in range(40, 80, 8) if is_prose else ():
        # Mail programs wrap at spaces, and keep a link whole.
        lines += textwrap.wrap(paragraph, width, break_on_hyphens=False, break_long_words=False)
    return [line for line in set(lines) if _is_command(line)]


@cache
def _is_command(line):
    try:
        return bool(grammar().commands_in(normal(line), _CONTEXT))
    except Refusal:
        return False
