"""How well people's own words are understood: python -m benchmarks.own_words TSV [LANGUAGE]

Each row has the columns `state`, `language`, `meant` and `text`, in which `\\n` is a line break.
`state` is a key of STATES. `meant` is `move c3`, a command's verb, `no move`, `retraction`,
`private` or `talk`. The language only sorts the results: the club is not told of it.
"""

import asyncio
import csv
import re
import sys
import tempfile
from collections import defaultdict
from email import message_from_bytes, policy
from email.message import EmailMessage
from pathlib import Path
from random import Random
from typing import NamedTuple

from pbem.club.parsed_mail import Envelope
from pbem.config import Config, Limits, Proof
from pbem.pipeline.intake import Intake
from pbem.pipeline.runner import TransactionRunner
from pbem.store.store import Store
from pbem.transport.sending.results import Result, SendStatus
from pbem.transport.sending.sender import Sender

ADDRESS, NOW = "games@example.org", 1_800_000_000.0
WRITER, OPPONENT = 0, 1
_INVITED = [(OPPONENT, "twixt challenge {writer} -second"), (OPPONENT, "yes")]
_MY_TURN = [*_INVITED, (WRITER, "accept"), (WRITER, "c15"), (OPPONENT, "g5")]
STATES = {
    "new": [],
    "invited": _INVITED,
    "my_turn": _MY_TURN,
    "their_turn": [*_MY_TURN, (WRITER, "h4")],
    "asked": [*_MY_TURN, (WRITER, "n13?")],
    "offered": [*_MY_TURN, (WRITER, "h4"), (OPPONENT, "draw")],
}
"""The mails that come before the row's own."""
MEASURES = {
    "move": "Moves played at once",
    "": "Other wishes done, or proposed rightly",
    "retraction": "Retractions that hold the move",
    "talk": "Talk that brings a needless question",
    "no move": "Moves played that were only talked about",
    "private": "Plans and notes that reach the opponent",
}
_FAULTS = ("talk", "no move", "private")
_SAME = {word: {"decline", "reject"} for word in ("decline", "reject", "no")}
_SAME |= {"yes": {"accept"}, "swap": {"move"}, "computer": {"challenge"}}


class Seen(NamedTuple):
    """What came of a row's mail."""

    played: list[str]
    answers: list[EmailMessage]
    heard: str
    stage: str
    log: str
    """The club's own account, which names the commands that ran."""


class Club:
    """A club in this process, which is also the relay that takes its mail."""

    concurrency = 1

    def __init__(self, folder: Path) -> None:
        config = Config(
            address=ADDRESS,
            data=str(folder),
            proof=Proof(dkim=False),
            limits=Limits(rate_limits=False),
        )
        self._store = Store.open(folder, if_older="migrate")
        self._store.db.execute("PRAGMA synchronous = OFF")
        runner = TransactionRunner(config, self._store, lambda: NOW, Random(0))
        self._intake, self._sender = Intake(runner), Sender(runner, self)
        self._sender.finish()
        self._inboxes: dict[str, list[EmailMessage]] = defaultdict(list)

    async def send(self, recipient: str, content: bytes) -> Result:
        self._inboxes[recipient].append(message_from_bytes(content, policy=policy.default))
        return Result(SendStatus.SENT)

    async def close(self) -> None:
        self._intake.close()

    async def write(self, sender: str, text: str) -> str:
        """As a reply to the sender's latest mail, if they have one. Returns the log's line."""
        mail, inbox = EmailMessage(), self._inboxes[sender]
        mail["From"], mail["To"] = sender, inbox[-1]["Reply-To"] if inbox else ADDRESS
        mail["Message-ID"] = f"<{len(inbox)}.{sender}>"
        if inbox:
            mail["Subject"] = f"Re: {inbox[-1]['Subject']}"
            mail["In-Reply-To"] = inbox[-1]["Message-ID"]
            quoted = "".join(f"> {line}\n" for line in _text_of(inbox[-1]).splitlines())
            text += f"\n\nOn {inbox[-1]['Date']}, {ADDRESS} wrote:\n{quoted}"
        mail.set_content(text)
        envelope = Envelope("smtp", sender, (mail["To"],))
        _, log = await self._intake.take_or_raise(bytes(mail), envelope)
        await self._sender.run()
        return log

    async def try_row(self, number: int, state: str, text: str) -> Seen:
        people = f"writer{number}@example.org", f"opponent{number}@example.org"
        for who, line in STATES[state]:
            await self.write(people[who], line.format(writer=people[WRITER]))
        own, other = (self._inboxes[each] for each in people)
        read, board = (len(own), len(other)), int(own[-1]["X-PBeM-Board"]) if own else 0
        before = self._store.boards.find(board)
        log = await self.write(people[WRITER], text)
        after = self._store.boards.find(board)
        played = after.moves[len(before.moves) :] if before and after else []
        heard = "".join(re.findall(r"(?m)^\| (.*)", "".join(map(_text_of, other[read[1] :]))))
        stage = after.stage if after else ""
        return Seen([each.text for each in played], own[read[0] :], heard, stage, log)


def _text_of(mail: EmailMessage) -> str:
    body = mail.get_body(("plain",))
    return str(body.get_content()) if body else ""


def is_right(state: str, meant: str, seen: Seen) -> bool:
    asks = [each["X-PBeM-Asks"] for each in seen.answers if each["X-PBeM-Asks"]]
    match meant.split():
        case ["move", cell]:
            return seen.played == [cell]
        case ["no", "move"] | ["retraction"]:
            return not seen.played and seen.stage == "open"
        case ["private"]:
            return not seen.heard
        case ["talk"]:
            return bool(seen.heard) and not asks
    if state == "asked":
        return seen.played == ["n13"] if meant == "yes" else seen.log == "no"
    verbs = (
        {"accept", "draw"} if (state, meant) == ("offered", "yes") else _SAME.get(meant, {meant})
    )
    return not verbs.isdisjoint(
        [*asks, *re.findall(r"(?:^|; )([a-z]+)(?: [0-9]+)?(?=;|$)", seen.log)]
    )


async def measure(rows: list[dict[str, str]], folder: Path) -> dict[tuple[str, str], list[bool]]:
    """By measure and language. Prints each row that goes wrong."""
    club, results = Club(folder), defaultdict(list)
    for number, row in enumerate(rows):
        state, meant, text = row["state"], row["meant"], row["text"].replace("\\n", "\n")
        seen = await club.try_row(number, state, text)
        kind = meant if meant in MEASURES else "move" if meant.startswith("move ") else ""
        if not (right := is_right(state, meant, seen)):
            print(f"{meant}: {row['text']}  ->  {seen.log}")
        for language in (row["language"], "all"):
            results[kind, language].append(right != (kind in _FAULTS))
    await club.close()
    return results


def main() -> None:
    with Path(sys.argv[1]).open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    rows = [row for row in rows if row["language"] in (sys.argv[2:] or [row["language"]])]
    with tempfile.TemporaryDirectory() as folder:
        results = asyncio.run(measure(rows, Path(folder)))
    languages = [*dict.fromkeys(row["language"] for row in rows), "all"]
    print(f"\n| Measure | {' | '.join(languages)} |\n|---|{'---|' * len(languages)}")
    for kind, name in MEASURES.items():
        tallies = (results[kind, language] for language in languages)
        print(f"| {name} | {' | '.join(f'{sum(each)} of {len(each)}' for each in tallies)} |")


if __name__ == "__main__":
    main()
