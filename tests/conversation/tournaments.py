"""Beginning, playing and reading a tournament in a test."""

import csv
import io
from email import message_from_bytes, policy


def begun(club, count, options="", *, host_plays=False):
    """The organiser, and players who have read all their mail."""
    host, people = club.member("host"), [club.member(f"p{n}") for n in range(count)]
    host.write(f"hex tournament -size=3 {options}")
    if not host_plays:
        host.write("tournament withdraw 1")
    for person in people:
        person.write("tournament join 1")
    host.write("tournament start 1")
    for person in (host, *people):
        person.unread()
    return host, people


def running(club):
    return club.store.boards.public(limit=999, over=False)[::-1]


def finish_round(club):
    """Whoever became a member first wins."""
    for board in running(club):
        loser = club.store.players.get(max(board.players))
        club.person(loser.address, proven=True).write(f"hex resign {board.number}")


def latest(person):
    person.unread()
    return person.last


def parsed(mail):
    return message_from_bytes(mail.raw, policy=policy.default)


def files(person, number=1):
    person.write(f"tournament export {number}")
    parts = parsed(latest(person)).iter_attachments()
    return {part.get_filename()[-3:]: part.get_payload(decode=True) for part in parts}


def rows(person, number=1):
    return list(csv.DictReader(io.StringIO(files(person, number)["csv"].decode("utf-8-sig"))))
