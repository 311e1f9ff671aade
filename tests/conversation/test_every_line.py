"""The rule: no line of a person's mail vanishes without a word."""

from random import Random

import pytest

from pbem.config import Limits
from pbem.pipeline import line_report
from pbem.pipeline.execution import LineStatus
from tests.messages import Words, said

COMMANDS = ["draw", "undo", "show", "list", "chat", "yes", "no", "clear", "help", "z99", "shwo"]
COMMANDS += ["hex mvoe 101", "reminders off", "notes", "if b2 then d4", "queue e5", "show 999"]
PROSE = [
    "How is {}?",
    "Kind regards\n{}",
    "{}\nTel 020 7946 0100",
    "From: 3 May\nTo: {}",
    "On 2 January 2027 {} wrote:",
    "This message is confidential, {}.",
    "________\n{}",
    "Sent from my iPhone\nTell {} too",
    "https://example.org/{}?t=42",
    "I like CELL, says {}",
    "sorry {}, I mean CELL",
    "Sure! Ask {}",
    "No thanks, {}",
    "but {} says so",
    "please stop emailing me, {}",
    "we are away with {}",
    "note: ask {}",
    "if b16 then b2 if b17 then {}",
]


def compose(rng, serial):
    """A mail's text, and the one word in each piece of prose by which it can be traced."""
    pieces, marks = [], []
    for place in range(rng.randint(1, 4)):
        if rng.random() < 0.5:
            marks.append("Zq" + "".join(chr(97 + int(digit)) for digit in f"{serial}{place}") + "z")
            pieces.append(rng.choice(PROSE).format(marks[-1]))
        else:
            pieces.append(rng.choice(["CELL", rng.choice(COMMANDS)]))
    cells = (
        piece.replace("CELL", f"{rng.choice('bcdefgh')}{rng.randint(2, 9)}") for piece in pieces
    )
    return rng.choice(["\n", "\n\n"]).join(cells), marks


@pytest.mark.parametrize("seed", range(3))
def test_each_line_has_a_status_and_the_mails_bear_it_out(open_club, monkeypatch, seed):
    records, tell = [], line_report.report_lines

    def recording(tx, resolved, outcome):
        records.append((resolved.mail.request.lines, outcome.statuses))
        tell(tx, resolved, outcome)

    monkeypatch.setattr(line_report, "report_lines", recording)
    rng, club = Random(seed), open_club(limits=Limits(rate_limits=False))
    people = club.game("twixt", "-size=10")
    people[0].reply("echo off").unread()
    people[0].reply("yes")
    for person in people:
        person.reply("format text").unread()
    for serial in range(50):
        sender, other = rng.sample(people, 2)
        answered = rng.choice([mail for mail in sender.inbox if mail["X-PBeM-Board"]][-2:])
        text, marks = compose(rng, serial)
        sender.reply(text, answered)
        told, passed = (" ".join(mail.words for mail in each.unread()) for each in (sender, other))
        lines, statuses = records.pop()
        assert statuses.keys() >= {place for place, line in enumerate(lines) if line.text}, text
        not_done = {LineStatus.HELD_BACK, LineStatus.REFUSED, LineStatus.ASKED_ABOUT}
        if not_done & set(statuses.values()):
            assert told, text
        for mark in marks:
            (status,) = (statuses[place] for place, line in enumerate(lines) if mark in line.text)
            assert (mark in passed) == (status is LineStatus.PASSED_ON), text
            if status is LineStatus.PASSED_ON:
                assert mark in told or not told, text
            elif status is LineStatus.HELD_BACK:
                assert mark in told or said("footnotes.not_passed_on") in Words(told), text
            else:
                assert told, text
