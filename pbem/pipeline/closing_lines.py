"""Knowing a signature that has no mark: it closes its sender's earlier mails too.

Only hashes are kept, among the counters.
"""

import hashlib
import re
from collections.abc import Iterator

from pbem.addresses import counted
from pbem.club.clock import DAY
from pbem.commands.request import Line, LineKind, Request
from pbem.transaction import Transaction

_MOST_LINES = 15
_KEPT_FOR = (90 * DAY, 3650 * DAY)
"""After the first sighting, and after the second. From then on nobody is told of it."""
_SENTENCE = re.compile(r"[.!?…)]$")


def mark_signature(tx: Transaction, sender: str, request: Request) -> None:
    """Lines that were seen once are held back, and those that were seen twice are left out."""
    for numbers, kind in _closings(request.lines):
        if sightings := tx.store.counters.count(kind, counted(sender), tx.now):
            found = LineKind.SIGNATURE if sightings >= len(_KEPT_FOR) else LineKind.UNSURE
            for number in numbers:
                if request.lines[number].kind is not LineKind.SIGNATURE:
                    request.lines[number] = request.lines[number]._replace(kind=found)


def remember_closing(tx: Transaction, sender: str, request: Request) -> None:
    for _, kind in _closings(request.lines):
        sightings = tx.store.counters.count(kind, counted(sender), tx.now)
        if sightings < len(_KEPT_FOR):
            tx.store.counters.add(kind, counted(sender), tx.now + _KEPT_FOR[sightings])


def _closings(lines: list[Line]) -> Iterator[tuple[list[int], str]]:
    """Each run of last lines that could be a signature, with the name of its counter.

    A greeting that is sent to all opponents is no signature, so a run begins with no sentence,
    has two lines or more, and stands below other text.
    """
    filled = [number for number, line in enumerate(lines) if line.text.strip()]
    run: list[int] = []
    for number in filled[:0:-1][:_MOST_LINES]:
        text, kind = lines[number]
        if kind in (LineKind.COMMAND, LineKind.FAULT):
            return
        run = [number, *run]
        if kind is not LineKind.PROSE or (len(run) > 1 and not _SENTENCE.search(text)):
            words = " ".join(lines[each].text for each in run).split()
            yield run, f"closing {hashlib.sha256(' '.join(words).encode()).hexdigest()[:16]}"
