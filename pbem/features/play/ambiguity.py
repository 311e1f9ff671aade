"""Lines of one mail that repeat a move, or disagree about it."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.club.board import Board
from pbem.commands.command import Command
from pbem.features.play.moves import move, position_or_none
from pbem.store.store import Store


def rival_moves(store: Store, commands: Sequence[Command]) -> list[list[Command]]:
    """For each board on which lines of the mail disagree: all of those lines."""
    turns: dict[tuple[int | None, str | None], list[Command]] = {}
    for command in commands:
        if command.spec.takes_turn:
            logins = {each.login for each in commands if each.board == command.board and each.login}
            speaker = command.login if len(logins) > 1 else None
            turns.setdefault((command.board, speaker), []).append(command)
    return [
        lines
        for (board, _), lines in turns.items()
        if len(lines) > 1 and _disagree(store.boards.find(board or 0), lines)
    ]


def _disagree(board: Board | None, lines: Sequence[Command]) -> bool:
    numbers = [line.move_number for line in lines]
    if None not in numbers and len(set(numbers)) == len(numbers):
        return False
    return len({_meaning(board, line) for line in lines}) > 1


def without_repeated_moves(store: Store, commands: Sequence[Command]) -> list[Command]:
    """Merge a move that is written twice, as in the Subject and in the body."""
    kept: list[Command] = []
    for command in commands:
        twins = (
            place
            for place, other in enumerate(kept)
            if command.spec is other.spec is move
            and command.board == other.board
            and _meaning(board := store.boards.find(command.board or 0), command)
            == _meaning(board, other)
            and (None in (command.move_number, other.move_number))
            and (None in (command.login, other.login) or command.login == other.login)
        )
        if (place := next(twins, None)) is None:
            kept.append(command)
        else:
            twin = kept[place]
            fuller = twin if twin.login is not None or command.login is None else command
            number, doubtful = (
                twin.move_number or command.move_number,
                twin.doubtful and command.doubtful,
            )
            lines = twin.lines | command.lines
            kept[place] = replace(fuller, move_number=number, doubtful=doubtful, lines=lines)
    return kept


def _meaning(board: Board | None, command: Command) -> object:
    reached = position_or_none(board.position, command.args[0]) if board and command.args else None
    return reached or command.args
