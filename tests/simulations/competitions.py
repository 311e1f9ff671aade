"""Play seeded competitions with draws, time-outs, vacations, withdrawals and restarts.

Run from the checkout: python -m tests.simulations.competitions
"""

from collections import Counter
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from pbem.club.ladder import MOST_CHALLENGES
from pbem.club.pairing.catalog import system_of, systems
from pbem.club.refusal import Refusal
from pbem.club.tournament import Tournament
from pbem.store.upkeep import board_numbers
from tests.simulations.simulated_club import SimulatedClub

_ROUND_DAYS = 8
_SEASONS = 5
_LADDER_DAYS = 30


class Broken(Exception):
    """A competition did not keep a promise."""


def _require(condition: object, promise: str) -> None:
    if not condition:
        raise Broken(promise)


def simulate(folder: Path, kind: str, players: int, seed: int) -> Counter[str]:
    """Raises Broken at a fault, and otherwise counts what happened."""
    with closing(SimulatedClub(folder, players + _SEASONS, seed)) as club:
        club.sleepers = {n for n in range(2, players + 1) if n % 7 == 4}
        if kind == "ladder":
            return _ladder(club, players)
        club.say(1, f"hex tournament -system={kind} -size=5 -days=2 -rounddays={_ROUND_DAYS}")
        for member in range(2, players + 1):
            club.say(member, "tournament join 1")
        seen: Counter[str] = Counter()
        for number in range(1, _SEASONS + 1 if systems()[kind].has_seasons else 2):
            if number > 1:
                club.say(players + number, f"tournament join {number}")
            if len(club.store.tournaments.get(number).entrants) < 2:
                break
            seen += _tournament(club, number)
        return seen


def _tournament(club: SimulatedClub, number: int) -> Counter[str]:
    club.say(1, f"tournament start {number}")
    days = 0
    while (tournament := club.store.tournaments.get(number)).stage == "playing":
        days += 1
        _require(days <= (_ROUND_DAYS + 1) * len(tournament.rounds), "no round outlasts its time")
        if tournament.active and club.rng.random() < 0.5:
            line = club.rng.choice(("vacation 10", f"tournament withdraw {number}"))
            with suppress(Refusal):
                club.say(club.rng.choice(tournament.active), line)
        club.pass_day()
    _check_results(club, tournament)
    if system_of(tournament).has_seasons:
        _check_seasons(club, tournament)
    seen = Counter[str](match.how for match in tournament.matches())
    seen.update(tournaments=1, withdrawals=len(tournament.withdrawn))
    seen.update(draws=sum(club.store.boards.get(each).is_drawn for each in tournament.boards()))
    return seen


def _check_results(club: SimulatedClub, tournament: Tournament) -> None:
    _require(not board_numbers(club.store, over=False), "all games have ended")
    opened = [
        number
        for number in board_numbers(club.store, over=True)
        if club.store.boards.get(number).tournament == tournament.number
    ]
    _require(opened == tournament.boards(), "each board is opened once, and is in the table")
    points: Counter[int] = Counter()
    for match in tournament.matches():
        _require(match.scores, "each match is decided")
        board = club.store.boards.find(match.board or 0)
        if board and board.winner is not None:
            _require(match.winner == board.players[board.winner], "the table has the real winner")
        for player in match.players:
            points[player] += int(2 * (match.score_of(player) or 0))
    in_tables: Counter[int] = Counter()
    for table in system_of(tournament).tables(tournament):
        in_tables.update({line.player: int(2 * line.points) for line in table.lines})
    _require(points == in_tables, "the tables add the points up")
    _require(set(tournament.winners) <= set(tournament.entrants), "the winners have played")
    _require(tournament.winners or tournament.withdrawn, "someone wins")
    if tournament.system == "swiss":
        pairs = Counter(frozenset(match.players) for match in tournament.matches())
        _require(max(pairs.values()) == 1, "no pairing and no bye is repeated")


def _check_seasons(club: SimulatedClub, ended: Tournament) -> None:
    following = club.store.tournaments.get(ended.number + 1)
    absent = {
        player
        for player in ended.active
        if all(
            m.how == "time" and m.winner != player for m in ended.matches() if player in m.players
        )
    }
    _require(set(following.entrants) == set(ended.active) - absent, "the others are entered again")
    if last := club.store.tournaments.find(ended.number - 1):
        before, now = (
            {p: g.division for g in t.rounds[0] for p in g.players} for t in (last, ended)
        )
        for line in (line for table in system_of(last).tables(last) for line in table.lines):
            if line.goes == "up" and line.player in now:
                _require(now[line.player] < before[line.player], "those who go up do")
        newcomers = now.keys() - before.keys()
        _require(all(now[p] == max(now.values()) for p in newcomers), "newcomers start last")


def _ladder(club: SimulatedClub, players: int) -> Counter[str]:
    for member in range(1, players + 1):
        club.say(member, "hex ladder join")
    for _ in range(_LADDER_DAYS):
        for _ in range(max(2, players // 4)):
            member, other = club.rng.sample(range(1, players + 1), 2)
            order = club.store.ladders.order("hex")
            above = order[: order.index(member)][-12:] if member in order else []
            challenge = f"hex ladder challenge p{club.rng.choice(above or [other])}"
            lines = (challenge, "hex ladder join", "hex ladder leave", "vacation 5")
            with suppress(Refusal):
                club.say(member, club.rng.choices(lines, (20, 4, 1, 1))[0])
        club.pass_day()
        ladders = club.store.ladders
        order, games = ladders.order("hex"), ladders.running("hex")
        _require(len(order) == len(set(order)), "nobody has two places")
        roles = Counter(r for g in games for r in ((g.challenger, "out"), (g.defender, "in")))
        _require(max(roles.values(), default=0) <= MOST_CHALLENGES, "the limits hold")
    boards = map(club.store.boards.get, board_numbers(club.store, over=True))
    return Counter(board.end or "running" for board in boards)


@click.command(help=__doc__)
@click.option("--players", "sizes", multiple=True, default=(2, 3, 5, 9, 24, 65, 200), type=int)
@click.option("--seed", default=0, show_default=True)
def main(sizes: tuple[int, ...], seed: int) -> None:
    for players in sizes:
        for kind in (*systems(), "ladder"):
            with TemporaryDirectory() as folder:
                seen = simulate(Path(folder), kind, players, seed)
            counts = ", ".join(f"{what} {count}" for what, count in sorted(seen.items()))
            click.echo(f"{kind} of {players}: {counts}")


if __name__ == "__main__":
    main()
