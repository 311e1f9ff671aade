"""Finding what may be meant as a move without plainly being one, so that we can ask."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from pbem.club.board import Board
from pbem.commands.actor import Reply
from pbem.commands.command import Command, Order
from pbem.commands.grammar import normal
from pbem.commands.second_thoughts import has_second_thoughts, takes_back
from pbem.features.play.ambiguity import position_or_none
from pbem.features.play.moves import move, resign
from pbem.rules.notation import tidy
from pbem.store.store import Store

MOST_CANDIDATES = 6
_WORD = re.compile(r"[a-z0-9][a-z0-9+,'-]*")
_NO_MOVES = re.compile(r"\S*(?:://|@)\S*")
_LOOK_ALIKES = str.maketrans("АВСЕНІЈКМОРТХУΑΒΕΗΙΚΜΝΟΡΤΧΥ".lower(), "abcehijkmoptxyabehikmnoptxy")
_FILLER = (
    r"(?:ok|okay|so|well|then|now|my|the|next|move|turn|is|it's|i|i'll|i'd|will|like|want|to|go"
    r"|play|put|place|choose|pick|try|take|a|peg|stone|piece|on|at|in|with|for|let's|please|or"
    r"|thanks|no|one|mean|meant|column|col)"
)
_ODDLY_WRITTEN = re.compile(
    rf"\W*(?:{_FILLER}\W+)*(?:([a-z])[ ,.:/-]{{0,3}}(?:and )?(?:row )?([0-9]{{1,2}})"
    rf"|(?:row )?([0-9]{{1,2}})[ ,-]{{0,2}}(?:and )?(?:col(?:umn)? )?([a-z]))(?:\W+{_FILLER})*\W*"
)
_PLACES = {"first": 0, "1st": 0, "former": 0, "second": 1, "2nd": 1, "third": 2, "3rd": 2}
_PLACES |= {"latter": -1, "last": -1}
_RESIGNING = re.compile(
    r"(^|[,.!] |\b(gg|ok) |\bi('ll| will| must| hereby| have to)? )(resign|give up)\b"
)
_HEDGE = re.compile(r"\b(sorry|actually|meant?|wait|instead|rather|no|not|or|better|change)\b")
_BOARD_NUMBER = re.compile(r"\b[0-9]{3,9}\b")
_BETWEEN_BOARDS = re.compile(r"[,;.] | and |(?<=[0-9]) (?=[0-9]{3})")
_FEW_WORDS, _SHORT_LINE = 4, 100


@dataclass
class Suspicions:
    """What a mail's prose does to its commands."""

    written: list[Command]
    """The mail's own commands. One that the prose takes back is doubtful now."""
    suspected: list[Command] = field(default_factory=list)
    """A doubtful command for each move that the prose may mean."""
    private_lines: set[int] = field(default_factory=set)
    """The lines that only spell a move or weigh several, and so are no message."""


def suspect_moves(
    store: Store,
    reply: Reply,
    commands: Sequence[Command],
    prose: Mapping[int, str],
    unsure: Sequence[str],
) -> Suspicions:
    """Look for moves in the prose, and on lines that may or may not be quoted."""
    found = Suspicions([_doubted_if_taken_back(prose, each) for each in commands])
    for number, lines in _prose_by_board(prose, reply).items():
        board = store.boards.find(number or 0)
        seat = board.seat_of(reply.actor.player) if board else None
        if board is None or seat is None or board.is_over:
            continue
        orders = {command.spec.order for command in commands if command.board == number}
        if orders <= {Order.MOVE} and number == reply.board:
            found.suspected += [_doubtful(board, text) for text in _unsure_moves(board, unsure)]
        if Order.MOVE in orders:
            _suspect_correction(found, board, lines)
        elif orders <= {Order.ANSWER, Order.BEFORE_REPLY}:
            _suspect_prose(found, board, seat, lines, _offered(reply))
    return found


def _doubted_if_taken_back(prose: Mapping[int, str], command: Command) -> Command:
    is_taken_back = command.spec.takes_turn and has_second_thoughts(prose, command)
    return replace(command, doubtful=True) if is_taken_back else command


def _prose_by_board(prose: Mapping[int, str], reply: Reply) -> dict[int | None, dict[int, str]]:
    """In answer to a list, a line such as "102 d4 good luck" names its board."""
    listed = reply.question.revisions if reply.question else {}
    if not (reply.board or listed):
        return {}
    found: dict[int | None, dict[int, str]] = {reply.board: {}}
    for place, line in prose.items():
        text = (
            normal(line).lower().translate(_LOOK_ALIKES) if re.search("[0-9a-zA-Z]", line) else ""
        )
        board = reply.board
        for clause in _BETWEEN_BOARDS.split(text) if listed else [text]:
            board = next((n for n in map(int, _BOARD_NUMBER.findall(clause)) if n in listed), board)
            lines = found.setdefault(board, {})
            rest = clause.replace(str(board), "").strip(" :#") if listed else clause
            lines[place] = f"{lines[place]}, {rest}" if place in lines else rest
    return found


def _offered(reply: Reply) -> list[str]:
    """The moves between which the answered mail asked its reader to choose."""
    is_choice = reply.question is not None and reply.question.kind == "choice"
    held = reply.question.commands if reply.question and is_choice else []
    return [command.args[0] if command.args else command.verb for command in held]


def _doubtful(board: Board, text: str, *lines: int) -> Command:
    command = Command.of(resign) if text == resign.verb else Command.of(move, text)
    return replace(command, board=board.number, doubtful=True, lines=frozenset(lines))


def _unsure_moves(board: Board, lines: Sequence[str]) -> list[str]:
    """Legal moves that stand alone on lines which may or may not be quoted."""
    moves = dict.fromkeys(tidy(line) for line in map(normal, lines) if board.rules.is_move(line))
    return [text for text in moves if position_or_none(board.position, text)][:MOST_CANDIDATES]


def _suspect_correction(found: Suspicions, board: Board, lines: Mapping[int, str]) -> None:
    """Words below a move may take it back, as "sorry, I mean l13" does."""
    commands = found.written
    at = next(n for n, c in enumerate(commands) if (c.board, c.spec) == (board.number, move))
    move_line = min(commands[at].lines, default=-1)
    for place, line in lines.items():
        is_taken_back = takes_back(line)
        if place <= move_line or not (is_taken_back or len(line) < _SHORT_LINE):
            continue
        others = [m for m in _mentions(board, board.turn, line) if (m,) != commands[at].args]
        names_one = len(others) == 1 and _ends_clause(others[0], line)
        if is_taken_back or names_one or (others and _HEDGE.search(line)):
            commands[at] = replace(commands[at], doubtful=True)
            found.suspected += [_doubtful(board, text) for text in others[:MOST_CANDIDATES]]
            found.private_lines.add(place)
            return


def _ends_clause(cell: str, line: str) -> bool:
    """In most languages a correction ends in its cell. A remark goes on: "d4 was tempting"."""
    return not cell.isalpha() and bool(re.search(rf"\b{re.escape(cell)}\b(?!'| \w)", line))


def _suspect_prose(
    found: Suspicions, board: Board, seat: int, lines: Mapping[int, str], offered: Sequence[str]
) -> None:
    """Find what the writer may think they have played. `resign` counts as a move here."""
    places: dict[str, list[int]] = {}
    bare = set()
    for place, line in lines.items():
        if len(places) >= MOST_CANDIDATES:
            break
        named = [*_mentions(board, seat, line), *_by_place(line, offered)]
        for text in named:
            places.setdefault(text, []).append(place)
        others = (word for word in _WORD.findall(line) if word.strip(",") not in (*named, *_PLACES))
        if named and (_oddly_written(line) or all(re.fullmatch(f"{_FILLER},?", w) for w in others)):
            bare.add(place)
    for text, named_on in list(places.items())[:MOST_CANDIDATES]:
        found.suspected.append(_doubtful(board, text, *bare.intersection(named_on)))
        found.private_lines.update(named_on if len(places) > 1 else bare)


def _by_place(line: str, offered: Sequence[str]) -> list[str]:
    places = [_PLACES[word] for word in re.findall(r"\w+", line) if word in _PLACES]
    return [offered[place] for place in places if -len(offered) <= place < len(offered)]


def _oddly_written(text: str) -> str | None:
    """The cell in a sentence that says nothing else, such as "my move is 12L"."""
    odd = _ODDLY_WRITTEN.fullmatch(text) if len(text) < _SHORT_LINE else None
    return (odd[1] or odd[4]) + (odd[2] or odd[3]) if odd else None


def _mentions(board: Board, seat: int, line: str) -> Iterator[str]:
    played = {each.text for each in board.moves}
    line = _oddly_written(line) or " ".join(
        _oddly_written(each) or each for each in re.split(r"(?<=[.!?]) ", line)
    )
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
        if leads or (seat == board.turn and position_or_none(board.position, word)):
            yield word
