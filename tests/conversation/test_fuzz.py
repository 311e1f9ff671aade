"""Seeded nonsense: commands of every form, mangled, in answer to any mail, from anyone."""

import os
from contextlib import suppress
from random import Random

import pytest

from pbem.club.refusal import Refusal
from pbem.commands.grammar import normal
from pbem.commands.slots import Lookups
from pbem.commands.typos import TypoFinder
from pbem.config import Computer, Limits
from pbem.features.catalog import grammar

SEEDS = range(int(os.environ.get("PBEM_FUZZ_SEEDS", "1")))
PASSWORD = "Sesame7"
IDS = ["host", "guest", "third", "nobody", "computer", "me"]
ADDRESSES = ["guest@example.org", "new@example.org", "A B <third@example.org>, x@example.net"]
OPTIONS = ["-size=5", "-size=5 -private", "size=5 -second", "-days=1", "-players=2", "-pp", ""]
MOVES = ["a2", "b2", "b3", "c1", "c3", "c4", "d2", "d3", "swap", "pass", "c3-a2b4", "b2#2"]
BOARDS = ["101", "102", "103", "104", "101#1"]
FILLINGS = {
    "ADDRESSES": ADDRESSES,
    "BOARD": BOARDS,
    "BOARDS": [*BOARDS, "101 102"],
    "GAME": ["hex", "hex", "twixt", "star", "random links"],
    "GAMES": ["hex y"],
    "GUESTS": [f"{who} {option}" for who in IDS[:3] + ADDRESSES for option in OPTIONS],
    "ID": IDS,
    "LISTED": BOARDS,
    "LOGIN": [f"{who} {PASSWORD}" for who in IDS[:4]],
    "MEMBER": IDS,
    "MOVE": MOVES,
    "MOVES": [*MOVES, "b2 c3"],
    "NEW_ID": IDS,
    "NEW_PASSWORD": [PASSWORD],
    "NUMBER": ["0", "1", "1", "2", "999999"],
    "OPTIONS": OPTIONS,
    "PARTIES": [
        f"{who} {option}" for who in (*IDS, *ADDRESSES, "host guest") for option in OPTIONS
    ],
    "LINE": [f"{first} then {second}" for first in MOVES for second in MOVES],
    "SELECTION": [*IDS, "all", "host next"],
    "TOPIC": ["clock", "nothing"],
    "ZONE": ["paris", "utc+14", "utc-99", "../etc"],
}
FORMS = [form for spec in grammar().specs.values() for form in spec.forms]
NOISE = [*",;<>\"'()[]#-+=@.?*\u00a0\u2014é", "if", "please", "0", "9" * 30, "mailto:"]


def command(rng):
    words = []
    for part in rng.choice(FORMS).split():
        name = part.strip("[]")
        if name == part or rng.random() < 0.5:
            words.append(rng.choice(FILLINGS.get(name) or name.lstrip("=").split("|")))
    return " ".join(words)


def mangled(line, rng):
    for _ in range(rng.randrange(3)):
        at = rng.randrange(len(line) + 1)
        line = line[:at] + rng.choice(("", " ", *NOISE)) + line[at + rng.randrange(3) :]
    return line


@pytest.mark.parametrize("seed", SEEDS)
def test_any_line_is_commands_a_refusal_or_prose(seed):
    rng, understood, typos = Random(seed), 0, TypoFinder(grammar())
    context = Lookups(IDS[:3].__contains__, lambda board: "twixt", 101)
    for _ in range(4000):
        line = normal(mangled(command(rng), rng))
        typos.failed_command(line, context), typos.mistyped_opening(line, context)
        with suppress(Refusal):
            for found in grammar().commands_in(line, context):
                understood += 1
                assert PASSWORD not in found.spelled
    assert understood > 1000


@pytest.mark.parametrize("seed", SEEDS)
def test_any_mail_is_taken_and_leaves_every_board_sound(open_club, seed):
    rng = Random(seed)
    club = open_club(limits=Limits(rate_limits=False), computer=Computer(enabled=False))
    people = [*club.game("hex"), club.member("third"), club.person("new")]
    people[2].write(f"signup third {PASSWORD}\ntwixt challenge host -size=5\nstar challenge me")
    for _ in range(400):
        person = rng.choice(people)
        person.proven = rng.random() < 0.5
        inbox = rng.choice((person, person, person, rng.choice(people))).inbox
        answered = rng.choice(inbox[-3:]) if inbox and rng.random() < 0.7 else None
        choices = ("yes", "start", "Hello there", rng.choice(MOVES), command(rng), command(rng))
        lines = [rng.choice(choices) for _ in range(rng.choice((1, 1, 2, 3)))]
        person.write("\n".join(lines), answered, Subject=rng.choice((None, "Re: x", command(rng))))
        if rng.random() < 0.02:
            club.wait(4, step=86_400)

    assert [mail.text for mail in club.sent if PASSWORD.encode() in mail.raw] == []
    for number in range(101, club.store.meta.last_number("board") + 1):
        board = club.board(number)
        position = board.rules.start(board.setup)
        for move in board.moves:
            assert move.seat == position.to_move
            position = position.play(move.text)
        assert position == board.position
