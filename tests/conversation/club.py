"""A whole club in this process, on a clock that the test moves.

Mail goes in by real SMTP (or, for a proven sender, by LMTP from a trusted server), is stored in
real SQLite, and comes out through the real sender.
"""

import asyncio
import re
from collections import defaultdict
from dataclasses import replace
from email.utils import formatdate
from functools import partial
from random import Random

from pbem.config import Config, Endpoint, Listen, Proof
from pbem.features.clocks.deadlines import sweep
from pbem.features.clocks.heartbeat import heartbeat
from pbem.jobs.tasks import do_next_task
from pbem.pipeline.intake import Intake
from pbem.pipeline.runner import TransactionRunner
from pbem.store.store import Store
from pbem.transport.listeners.servers import Listeners
from pbem.transport.sending.results import Result, SendStatus
from pbem.transport.sending.sender import Sender
from tests.live import ADDRESS, Received

HOUR, DAY = 3600, 86_400
START = 1_800_000_000.0  # Friday 15 January 2027, 08:00 UTC
OWN_SERVER = "mx.example.org"


class Mail(Received):
    @property
    def event(self):
        return self["X-PBeM-Event"]

    @property
    def key(self):
        return re.search(r"<(\w+)\.", self["Message-ID"])[1]


class Club:
    concurrency = 8

    def __init__(self, folder, **settings):
        self.now = START
        self.config = Config(
            address=ADDRESS,
            data=str(folder),
            listen=Listen(smtp="127.0.0.1:0", lmtp="127.0.0.1:0"),
            proof=Proof(dkim=False, trusted_authserv_id=OWN_SERVER),
            **settings,
        )
        self.sent = []
        self.inboxes = defaultdict(list)
        self.statuses = {}
        """What the relay does with mail for an address, if not take it: a status or a Result."""
        self._folder, self._rng, self._written = folder, Random(0), 0
        self._loop = asyncio.Runner()
        self._open()
        self._attend(failed=False)

    def _open(self):
        self.store = Store.open(self._folder, if_older="migrate")
        self.store.db.execute("PRAGMA synchronous = OFF")  # these tests cut no power
        self.runner = TransactionRunner(self.config, self.store, lambda: self.now, self._rng)
        self._intake = Intake(self.runner)
        self._listeners = Listeners(self.runner, self._intake)
        self._ports = self._loop.run(self._listeners.open())
        self._sender = Sender(self.runner, self)
        self._sender.finish()

    def _shut(self):
        self._loop.run(self._listeners.close(1))
        self._intake.close()
        self.store.close()

    def shut_down(self):
        self._shut()
        self._loop.close()

    def restart(self, down_for=0):
        self._shut()
        self.now += down_for
        self._open()
        self._attend(failed=True)

    def wait(self, days, step=HOUR * 6):
        """Let time pass with the server up."""
        end = self.now + days * DAY
        while self.now < end:
            self.now = min(end, self.now + step)
            with self.store.transaction():  # as if the heart had been beating all along
                self.store.meta.set("uptime", replace(self.store.meta.uptime(), seen_at=self.now))
            self._attend(failed=False)

    def beat(self):
        """One heartbeat and sweep, with no time passing."""
        self._attend(failed=False)

    def _attend(self, failed):
        self.runner.perform(partial(heartbeat, failed=failed))
        while self.runner.perform(sweep):
            pass
        self.flush()

    def flush(self):
        """Do the tasks that are ready, and send all that can go."""
        self._loop.run(self._sender.run())
        while do_next_task(self.runner, despite_backlog=True):
            self._loop.run(self._sender.run())

    async def send(self, recipient, content):
        """As the sender's destination."""
        if status := self.statuses.get(recipient):
            return status if isinstance(status, Result) else Result(status, "the test says so")
        mail = Mail("", recipient, content, [], None, self.now)
        self.sent.append(mail)
        self.inboxes[recipient.lower()].append(mail)
        return Result(SendStatus.SENT)

    async def close(self):
        """As the sender's destination, which holds no connections."""

    def compose(self, sender, text, answered=None, **headers):
        """A header's name is written with `_` for `-`. None leaves it out."""
        self._written += 1
        fields = {
            "From": sender,
            "To": answered["Reply-To"] if answered else ADDRESS,
            "Date": formatdate(self.now),
            "Message_ID": f"<{self._written}@client.example.org>",
            "Content_Type": "text/plain; charset=utf-8",
        }
        if answered:
            fields |= {"Subject": f"Re: {answered['Subject']}"}
            fields |= {"In_Reply_To": answered["Message-ID"]}
            quote = "".join(f"> {line}\n" for line in answered.text.splitlines())
            text += f"\n\nOn {answered['Date']}, {ADDRESS} wrote:\n{quote}"
        fields |= headers
        head = "".join(f"{n.replace('_', '-')}: {v}\n" for n, v in fields.items() if v is not None)
        return f"{head}\n{text}\n".replace("\n", "\r\n").encode(), fields["To"]

    def deliver(self, raw, to=ADDRESS, *, sender="someone@example.org", proven=False):
        """The code of the last answer."""
        if proven:
            domain = re.search(rb"From: .*@([\w.]+)", raw)[1].decode()
            verdict = f"Authentication-Results: {OWN_SERVER}; dmarc=pass header.from={domain}\r\n"
            raw = verdict.encode() + raw
        lines = [b"LHLO test" if proven else b"EHLO test"]
        lines += [f"MAIL FROM:<{sender}>".encode(), f"RCPT TO:<{to}>".encode(), b"DATA"]
        lines += [raw.replace(b"\r\n.", b"\r\n..") + b"."]
        code = self._loop.run(_talk(self._ports.lmtp if proven else self._ports.smtp, lines))
        self.flush()
        return code

    def person(self, name, proven=False):
        return Person(self, name if "@" in name else f"{name}@example.org", proven)

    def member(self, name):
        """Somebody who has joined, and whose mail is proven."""
        person = self.person(name, proven=True)
        person.write("settings").expect("info")
        return person

    def game(self, game="hex", options="-size=5", names=("host", "guest")):
        """Two people, whose mail is never proven, who have just read the empty board."""
        host, guest = map(self.person, names)
        host.write(f"{game} challenge {guest.address} {options}").expect("confirm")
        host.reply("yes").expect("info")
        guest.expect("invite")
        guest.reply("accept").expect("board")
        host.expect("board")
        return host, guest

    def board(self, number=101):
        return self.store.boards.get(number)

    def moves(self, number=101):
        return " ".join(move.text for move in self.board(number).moves)


async def _talk(where, lines):
    reader, writer = await asyncio.open_connection(*Endpoint.parse(where))
    await reader.readline()
    for line in lines:
        writer.write(line + b"\r\n")
        while (answer := await reader.readline())[3:4] == b"-":
            pass
        if answer >= b"400":
            break
    writer.close()
    await writer.wait_closed()
    return int(answer[:3])


class Person:
    """Reads their mail one by one, and answers the last one read."""

    def __init__(self, club, address, proven):
        self.club, self.address, self.proven = club, address, proven
        self.inbox = club.inboxes[address.lower()]
        self._read = len(self.inbox)

    @property
    def last(self):
        return self.inbox[self._read - 1]

    def write(self, text="", answered=None, code=250, **headers):
        raw, to = self.club.compose(self.address, text, answered, **headers)
        assert self.club.deliver(raw, to, proven=self.proven) == code
        return self

    def reply(self, text, to=None, **headers):
        return self.write(text, to or self.last, **headers)

    def unread(self):
        mails, self._read = self.inbox[self._read :], len(self.inbox)
        return mails

    def read(self, event, *phrases):
        """The next mail, which must be of this kind and hold these phrases."""
        assert len(self.inbox) > self._read, f"no {event} came to {self.address}"
        self._read += 1
        assert self.last.event == event, self.last.text
        for phrase in phrases:
            assert phrase in self.last.words, f"{phrase!r} is not in:\n{self.last.text}"
        return self.last

    def expect(self, event, *phrases):
        """Like `read`, and no other mail may follow."""
        mail = self.read(event, *phrases)
        self.expect_nothing()
        return mail

    def expect_nothing(self):
        assert [mail.text for mail in self.unread()] == []


def play(players, moves):
    """Whoever has the turn makes the next move, and both read its mail."""
    for move in moves.split():
        mover = next(each for each in players if each.last["X-PBeM-Turn"] == "yours")
        mover.reply(move)
        for each in players:
            assert [mail.event for mail in each.unread()] in (["board"], ["result"]), each.last.text


def heard(mail):
    return [line[2:] for line in mail.text.split("\n") if line.startswith("| ")]
