"""Finding what may be meant as a move without plainly being one, so that we can ask."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pbem.club.board import Board
from pbem.commands.actor import Reply
from pbem.commands.command import Command, Order
from pbem.commands.grammar import normal
from pbem.features.play.moves import move, resign
from pbem.rules.game import IllegalMove, Position
from pbem.rules.notation import tidy
from pbem.store.store import Store

MOST_CANDIDATES = 6
_WORD = re.compile(r"[a-z0-9][a-z0-9+,'-]*")
_NO_MOVES = re.compile(r"\S*(?:://|@)\S*")
_ODDLY_WRITTEN = re.compile(r"([a-z]) ?[-,.:/] ?([0-9]{1,2})|([0-9]{1,2}) ?[-,]? ?([a-z])")
_RESIGNING = re.compile(
    r"(^|[,.!] |\b(gg|ok) |\bi('ll| will| must| hereby| have to)? )(resign|give up)\b"
)
_NUMBERED = re.compile(r"\W*([0-9]{3,9})\W+(.*)")
_FEW_WORDS = 4


def suspected_moves(
    store: Store,
    reply: Reply,
    commands: Sequence[Command],
    prose: Sequence[str],
    unsure: Sequence[str],
) -> Iterator[Command]:
    """Doubtful commands for moves in the prose, or on lines that may or may not be quoted."""
    for number, lines in _prose_by_board(prose, reply).items():
        board = store.boards.find(number or 0)
        seat = board.seat_of(reply.actor.player) if board else None
        if board is None or seat is None or board.is_over:
            continue
        orders = {command.spec.order for command in commands if command.board == number}
        found = []
        if orders <= {Order.MOVE} and number == reply.board:
            found += _unsure_moves(board, unsure)
        if orders <= {Order.ANSWER, Order.BEFORE_REPLY}:
            found += _moves_in_prose(board, seat, lines)
        for text in found:
            command = Command.of(resign) if text == resign.verb else Command.of(move, text)
            yield replace(command, board=number, doubtful=True)


def _prose_by_board(prose: Sequence[str], reply: Reply) -> dict[int | None, list[str]]:
    """In answer to a list, a line such as "102 d4 good luck" names its board."""
    listed = reply.question.revisions if reply.question else {}
    found: dict[int | None, list[str]] = {reply.board: []}
    for line in prose:
        numbered = _NUMBERED.match(normal(line)) if listed else None
        if numbered and int(numbered[1]) in listed:
            found.setdefault(int(numbered[1]), []).append(numbered[2])
        else:
            found[reply.board].append(line)
    return found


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
            kept[place] = replace(fuller, move_number=number, doubtful=doubtful)
    return kept


def _meaning(board: Board | None, command: Command) -> object:
    reached = _after(board.position, command.args[0]) if board and command.args else None
    return reached or command.args


def _after(position: Position, move: str) -> Position | None:
    try:
        return position.play(move)
    except IllegalMove:
        return None


def _unsure_moves(board: Board, lines: Sequence[str]) -> list[str]:
    """Legal moves that stand alone on lines which may or may not be quoted."""
    moves = (tidy(line) for line in map(normal, lines) if board.rules.is_move(line))
    return _first_few(text for text in moves if _after(board.position, text))


def _moves_in_prose(board: Board, seat: int, prose: Sequence[str]) -> list[str]:
    """What the writer may think they have played. `resign` counts as a move here."""
    played = {move.text for move in board.moves}

    def mentions(line: str) -> Iterator[str]:
        if odd := _ODDLY_WRITTEN.fullmatch(line.rstrip(".!")):
            line = (odd[1] or odd[4]) + (odd[2] or odd[3])
        if _RESIGNING.search(line):
            yield "resign"
        words = [word.rstrip("+,'-") for word in _WORD.findall(_NO_MOVES.sub(" ", line))]
        for place, word in enumerate(words):
            if not board.rules.is_move(word):
                word = re.split("[-+,']", word)[0]
            if word in played or not board.rules.is_move(word):
                continue
            if word.isalpha() and len(words) > _FEW_WORDS and (word != "swap" or board.both_moved):
                continue
            leads = place == 0 and len(word) <= 3
            if leads or (seat == board.turn and _after(board.position, word)):
                yield word

    return _first_few(move for line in prose for move in mentions(normal(line).lower()))


def _first_few(moves: Iterator[str]) -> list[str]:
    found: dict[str, None] = {}
    for text in moves:
        found[text] = None
        if len(found) == MOST_CANDIDATES:
            break
    return list(found)
