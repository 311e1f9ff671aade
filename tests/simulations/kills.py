"""Strike the daemon with random faults under load, and check that no move or mail is lost.

The faults are kills, refusals by the relay, bounces, pauses, and jumps of the system clock.
Run from the checkout: python -m tests.simulations.kills [--faults 1000]
"""

import itertools
import threading
import time
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import click
from tqdm import tqdm

from pbem.rules import new_game
from pbem.store.store import Store
from tests.live import Player, Received, wait_for
from tests.messages import said
from tests.simulations.faults import FAULTS, Fault, FaultyDaemon, FaultySink, kill

_SIZE = 5
_PATIENCE = 600
_SENT_AGAIN = said("board.resent")


@dataclass(frozen=True)
class Figures:
    games: int
    moves: int
    mails: int
    mails_repeated: int
    boards_sent_again: int
    messages_broken_off: int
    """Those that the daemon had in full or in part when it died, and that were sent again."""


@dataclass(frozen=True)
class _Game:
    players: tuple[Player, Player]
    moves: list[str]

    def play(self) -> None:
        host, guest = self.players
        host.write(f"hex challenge {guest.address} -size={_SIZE} -days=1")
        host.reply("yes", _awaited(host, "confirm"))
        guest.reply("accept", _awaited(guest, "invite"))
        for number, move in enumerate(self.moves):
            mover = self.players[number % 2]
            mover.reply(move, _awaited(mover, "board", str(number)))
        for player in self.players:
            _awaited(player, "result")

    def check(self, store: Store, sink: FaultySink, *, in_order: bool) -> None:
        """The moves are stored once, and each brought both players one mail or one bounce."""
        result = _awaited(self.players[0], "result")
        board = store.boards.get(int(result["X-PBeM-Board"]))
        stored = [move.text for move in board.moves], board.end, board.winner
        if stored != (self.moves, "connection", (len(self.moves) - 1) % 2):
            raise AssertionError(f"{self.moves} were played, and {stored} is stored")
        boards = [("board", str(number)) for number in range(len(self.moves))]
        for player, opening in zip(self.players, (["confirm", "info"], ["invite"]), strict=True):
            owed = [*((event, "") for event in opening), *boards, ("result", str(len(self.moves)))]
            got = [
                (
                    mail["X-PBeM-Event"],
                    "" if mail["X-PBeM-Event"] in opening else mail["X-PBeM-Moves"],
                )
                for mail in player.inbox
                if _SENT_AGAIN not in mail.words
            ]
            lost = {
                (head["X-PBeM-Event"], head["X-PBeM-Moves"])
                for head in sink.lost
                if head["To"] == player.address
            }
            surplus, missing = Counter(got) - Counter(owed), set(owed) - set(got) - lost
            if surplus or missing or (in_order and got != owed):
                raise AssertionError(f"{player.address} played {self.moves} and got {got}")


def _awaited(player: Player, event: str, moves: str | None = None) -> Received:
    def newest() -> Received | None:
        fitting = (mail for mail in reversed(player.inbox) if mail["X-PBeM-Event"] == event)
        return next((mail for mail in fitting if moves in (None, mail["X-PBeM-Moves"])), None)

    seen = -1

    def has_come() -> Received | None:
        nonlocal seen
        before, seen = seen, len(player.inbox)
        return newest() if seen != before else None

    return wait_for(has_come, f"{event} {moves or ''} to {player.address}", _PATIENCE)


def _random_moves(rng: Random) -> list[str]:
    position, moves = new_game("hex", size=_SIZE, noswap=True), []
    while position.outcome is None:
        moves.append(rng.choice(position.legal_moves()))
        position = position.play(moves[-1])
    return moves


def _play_until(done: threading.Event, daemon: FaultyDaemon, table: int) -> list[_Game]:
    rng, games = Random(table), []
    for number in itertools.count():
        host, guest = (Player(daemon, f"{who}{table}x{number}@example.org") for who in "hg")
        games.append(_Game((host, guest), _random_moves(rng)))
        games[-1].play()
        if done.is_set():
            break
    return games


def _has_drained(daemon: FaultyDaemon) -> bool:
    time.sleep(0.1)
    daemon.retry()
    with closing(Store.open(daemon.data, read_only=True)) as store:
        return store.outbox.is_empty() and not store.tasks.count()


def run(folder: Path, faults: Iterable[Fault], tables: int, seed: int = 0) -> Figures:
    """Play at each table from challenge to result, while the faults strike one after another."""
    rng, done, began, struck = Random(seed), threading.Event(), time.time(), set()
    with (
        FaultySink() as sink,
        FaultyDaemon(folder, sink) as daemon,
        ThreadPoolExecutor(tables) as pool,
    ):
        playing = [pool.submit(_play_until, done, daemon, table) for table in range(tables)]
        try:
            for fault in faults:
                fault(daemon, rng)
                struck.add(fault)
        finally:
            done.set()
        games = [game for table in playing for game in table.result()]
        wait_for(lambda: _has_drained(daemon), "the last mail")
    with closing(Store.open(daemon.data, read_only=True)) as store:
        for game in games:
            game.check(store, sink, in_order=struck <= {kill})
        _check_clocks(store, began)
    if any(len(set(copies)) > 1 for copies in sink.copies.values()):
        raise AssertionError("two different mails had one Message-ID")
    if kept := list(daemon.data.glob("kept-aside/*.eml")):
        raise AssertionError(f"sound messages were kept aside: {kept}")
    return Figures(
        games=len(games),
        moves=sum(len(game.moves) for game in games),
        mails=len(sink.copies),
        mails_repeated=sum(len(copies) - 1 for copies in sink.copies.values()),
        boards_sent_again=sum(_SENT_AGAIN in mail.words for mail in sink.mails),
        messages_broken_off=len(daemon.broken_off),
    )


def _check_clocks(store: Store, began: float) -> None:
    """Whatever the system clock did, club time has not run back or outrun true time."""
    uptime = store.meta.uptime()
    passed = uptime.club_time(uptime.seen_at or 0) - began
    if not 0 <= passed <= time.time() - began:
        raise AssertionError(f"{passed:.0f} s of club time passed in {time.time() - began:.0f} s")


@click.command(help=__doc__)
@click.option("--faults", default=1000, show_default=True)
@click.option("--kills", type=int, help="So many kills, and no other fault.")
@click.option("--tables", default=8, show_default=True, help="Games played at once.")
@click.option("--seed", default=0, show_default=True)
def main(faults: int, kills: int | None, tables: int, seed: int) -> None:
    drawn = [kill] * kills if kills else Random(seed).choices(FAULTS, k=faults)
    with TemporaryDirectory() as folder:
        figures = run(Path(folder), tqdm(drawn, unit="fault"), tables, seed)
    counts = ", ".join(
        f"{count} {name}" for name, count in Counter(f.__name__ for f in drawn).items()
    )
    click.echo(f"{counts}, and nothing lost, doubled or missing: {figures}")


if __name__ == "__main__":
    main()
