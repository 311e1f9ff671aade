"""`pbem puzzles`: making puzzles, and proving them again."""

import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, BinaryIO, cast

import click
import msgspec

from pbem.config import Config
from pbem.engine.main import NO_NUMBA
from pbem.puzzles.lesson import Lesson
from pbem.puzzles.puzzle import Puzzle
from pbem.puzzles.shipped import all_lessons, shipped_puzzles
from pbem.rules.catalog import all_games, game_named
from pbem.rules.errors import RuleError
from pbem.rules.game import Position
from pbem.rules.records.read import MAX_BYTES, read_records
from pbem.rules.records.record import BadRecord
from pbem.rules.turns import TurnPosition
from pbem.store.store import FILE_NAME, Store
from pbem.tools.data import database_of, plain_errors
from pbem.tools.options import with_config

if TYPE_CHECKING:
    from pbem.engine.player import Player
    from pbem.tools.mining.examiner import Examiner

_GAME = click.Choice([game.name for game in all_games() if game.puzzle_size], case_sensitive=False)
_MINING_NODES, _PROVING_NODES = 5_000, 200_000


@click.group("puzzles")
def command() -> None:
    """Make puzzles for the club, and prove them again. The server may be running."""
    if find_spec("numba") is None:
        raise click.ClickException(NO_NUMBA)


@command.command()
@with_config()
@click.argument("game", type=_GAME)
@click.option("--size", metavar="N", help="Of the board. Larger ones take far longer.")
@click.option("--count", type=click.IntRange(1), default=10, show_default=True)
@click.option("--removals", is_flag=True, help="TwixT puzzles that need a link removed.")
@click.option("--seed", type=int, help="For the same games each time.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Add them to this file of puzzles, and not to the club.",
)
def mine(
    config: Config,
    game: str,
    size: str | None,
    count: int,
    removals: bool,
    seed: int | None,
    out: Path | None,
) -> None:
    """Find new puzzles in games that the computer plays against itself."""
    from pbem.tools.mining.miner import engine_puzzles

    if removals and game != "twixt":
        raise click.UsageError("Only TwixT has links to remove.")
    rng, options = Random(seed), {"size": size or game_named(game).puzzle_size or 0}
    found = engine_puzzles(
        game_named(game), options, _player(rng), rng, _MINING_NODES, removals=removals
    )
    try:
        with plain_errors():
            kept = _into_file(found, out) if out else _into_club(found, config)
            _list(islice(kept, count))
    except RuleError as error:
        raise click.ClickException(str(error)) from None


@command.command("from-games")
@with_config()
@click.argument("game", type=_GAME)
@click.option("--games", type=click.IntRange(1), default=100, show_default=True)
def from_games(config: Config, game: str, games: int) -> None:
    """Find new puzzles in the club's latest finished public games."""
    from pbem.tools.mining.miner import puzzle_in

    with plain_errors(), closing(Store.open(database_of(config).parent)) as store:
        boards = store.boards.public(limit=games, game=game, over=True)

    def found() -> Iterator[Puzzle | None]:
        for board in boards:
            positions = map(board.position_after, range(3, len(board.moves) + 1))
            examiner = _examiner(board.position_after(0), _MINING_NODES)
            yield puzzle_in(board.setup, cast(list[TurnPosition], list(positions)), examiner)

    with plain_errors():
        _list(_into_club(found(), config))


@command.command()
@with_config()
@click.argument("file", type=click.File("rb"))
def add(config: Config, file: BinaryIO) -> None:
    """Add the last position of each game in a record file, if the side to move is proven to win."""
    from pbem.engine.parts import can_solve
    from pbem.tools.mining.composer import Composer
    from pbem.tools.mining.examiner import NoPuzzle

    try:
        games = list(read_records(file.read(MAX_BYTES + 1)))
    except BadRecord as fault:
        raise click.ClickException(f"{file.name}: {fault}") from None
    refused = 0
    for number, game in enumerate(games, 1):
        try:
            if isinstance(game, BadRecord):
                raise game
            if not can_solve(game.position):
                raise NoPuzzle("the solver does not know this kind of game")
            composer = Composer(_examiner(game.position, _PROVING_NODES))
            puzzle = composer.puzzle(game.setup, cast(TurnPosition, game.position), most_winning=6)
            with plain_errors():
                if not list(_into_club([puzzle], config)):
                    raise NoPuzzle(f"the club has it already, as {puzzle.id}")
            click.echo(_described(puzzle))
        except (BadRecord, NoPuzzle) as fault:
            click.echo(f"{file.name}: game {number}: {fault}", err=True)
            refused += 1
    raise click.exceptions.Exit(int(refused > 0))


@command.command()
@with_config()
@click.argument("games", type=click.Choice([game.name for game in all_games()]), nargs=-1)
def prove(config: Config, games: tuple[str, ...]) -> None:
    """Prove each answer of the lessons and puzzles again, the club's own included."""
    from pbem.tools.mining.checker import lesson_faults, puzzle_faults

    games, own = games or tuple(game.name for game in all_games()), []
    if Path(config.data, FILE_NAME).exists():
        with plain_errors(), closing(Store.open(Path(config.data))) as store:
            own = store.puzzles.own()
    shipped = [puzzle for game in games for puzzle in shipped_puzzles(game).values()]
    items: list[Lesson | Puzzle] = [*all_lessons().values(), *shipped, *own]
    items = [each for each in items if each.diagram.game in games]
    failed = 0
    for item in items:
        examiner = _examiner(item.diagram.position(), _PROVING_NODES)
        if isinstance(item, Puzzle):
            faults = puzzle_faults(item, examiner)
        else:
            faults = lesson_faults(item, examiner)
        if fault := next(faults, None):
            click.echo(f"{item.diagram.game} {item.id}: {fault}")
            failed += 1
    click.echo(f"{len(items) - failed} of {len(items)} puzzles and lessons are proven.")
    raise click.exceptions.Exit(int(failed > 0))


def _player(rng: Random) -> "Player":
    from pbem.engine.player import Player

    return Player(rng, time.process_time)


def _examiner(position: Position, nodes: int) -> "Examiner":
    from pbem.tools.mining.examiner import Examiner

    return Examiner(cast(TurnPosition, position.set_up()), _player(Random(0)), nodes)


def _into_club(found: Iterable[Puzzle | None], config: Config) -> Iterator[Puzzle]:
    """Store and give those that are new. Twins have the same id."""
    with closing(Store.open(database_of(config).parent)) as store:
        for puzzle in filter(None, found):
            with store.transaction():
                if is_new := store.puzzles.find(puzzle.id) is None:
                    store.puzzles.add_own(puzzle)
            if is_new:
                yield puzzle


def _into_file(found: Iterable[Puzzle | None], file: Path) -> Iterator[Puzzle]:
    with file.open("a+b", buffering=0) as lines:
        lines.seek(0)
        known = {each.id for each in msgspec.json.Decoder(Puzzle).decode_lines(lines.read())}
        for puzzle in filter(None, found):
            if puzzle.id not in known:
                known.add(puzzle.id)
                lines.write(msgspec.json.encode(puzzle) + b"\n")
                yield puzzle


def _list(puzzles: Iterable[Puzzle]) -> None:
    count = 0
    for puzzle in puzzles:
        click.echo(_described(puzzle))
        count += 1
    click.echo(f"New puzzles: {count}")


def _described(puzzle: Puzzle) -> str:
    wins = " or ".join(puzzle.answers.wins)
    return f"{puzzle.diagram.game} {puzzle.id}: rated {puzzle.rating}, won by {wins}"
