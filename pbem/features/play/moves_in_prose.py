"""The moves and plans in a mail's own words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from pbem.club.board import Board
from pbem.commands.command import Command
from pbem.commands.grammar import normal
from pbem.features.play.conditional_moves import add_lines
from pbem.features.play.moves import move, position_or_none
from pbem.features.play.notes import note
from pbem.reading.prose import is_private, takes_back
from pbem.reading.sentence import Sentence
from pbem.reading.words import cells_in, folded, is_cell, spaced
from pbem.rules.notation import SWAP, tidy

MOST_CANDIDATES = 6
_MAY_BE_A_MOVE = 0.3
_BOARD_NUMBER = re.compile(r"\b[0-9]{3,9}\b")
_BETWEEN_BOARDS = re.compile(r"[,;.] |(?<=[0-9]) (?=[0-9]{3})|(?<= [0-9]{3}) (?=[^0-9]+ )")


@dataclass
class Moves:
    """Several are rivals, between which the player must choose."""

    commands: list[Command]
    sources: list[Sentence]
    """The sentences that gave them."""

    @property
    def private(self) -> list[Sentence]:
        """Those that only spell a move, or that weigh several, and so are no message."""
        is_one = len({command.args for command in self.commands}) == 1
        return [s for s in self.sources if not is_one or _only_spells_a_move(s)]


def _only_spells_a_move(sentence: Sentence) -> bool:
    is_correction = sentence.answer is not None and is_cell(sentence.answer.rest.strip())
    return bool(sentence.is_only_a_move or sentence.odd_cell or is_correction)


def moves_in(
    board: Board, seat: int, sentences: Sequence[Sentence], written: Command | None
) -> Moves:
    """The move that is said outright, or else each that may be meant, as a doubtful command."""
    if written:
        below = [each for each in sentences if each.lines[0] > min(written.lines, default=-1)]
        above = [each for each in sentences if each not in below and _stated(board, seat, each)]
        return _unless_corrected(board, Moves([written], []), above, below)
    for place, sentence in enumerate(sentences):
        before, below = sentences[:place], list(sentences[place + 1 :])
        if (text := _stated(board, seat, sentence)) and not _answers_riddle(before, sentence):
            found = Moves([_move(board, text, sentence, doubtful=False)], [sentence])
            return _unless_corrected(board, found, [], [sentence.behind_move, *below])
    found = Moves([], [])
    for sentence in sentences:
        likely = _likely(board, seat, sentence)
        found.commands += [_move(board, text, sentence) for text in likely]
        found.sources += [sentence] if likely else []
    return Moves(found.commands[:MOST_CANDIDATES], found.sources)


def _move(board: Board, text: str, source: Sentence | None, *, doubtful: bool = True) -> Command:
    lines = frozenset(source.lines if source else ())
    return replace(Command.of(move, text, board=board.number), doubtful=doubtful, lines=lines)


def played_cells(board: Board) -> set[str]:
    return {cell for each in board.moves for cell in cells_in(spaced(each.text))}


def _open_cells(board: Board, sentence: Sentence) -> list[str]:
    """Those that it names and nobody has played."""
    played = played_cells(board) if sentence.cells else set()
    return [cell for cell in sentence.cells if cell not in played and board.rules.is_move(cell)]


def _is_playable(board: Board, seat: int, text: str) -> bool:
    return seat == board.turn and position_or_none(board.position, text) is not None


def _stated(board: Board, seat: int, sentence: Sentence) -> str | None:
    """One that cannot be played counts only with a verb, and then its refusal tells why."""
    text = sentence.named_move if sentence.cells or board.position.can_swap else None
    if text is None or not sentence.states_move:
        return None
    if set(_open_cells(board, sentence)) - {text, *sentence.rejected_cells}:
        return None
    is_remark = text != SWAP and text not in _open_cells(board, sentence) and seat != board.turn
    is_meant = _is_playable(board, seat, text) or (sentence.has_verb and not is_remark)
    return text if is_meant else None


def _answers_riddle(before: Sequence[Sentence], sentence: Sentence) -> bool:
    """As in "Know what I was afraid of? h5.", or "Suppose you block. I play h5."."""
    if not before or before[-1].lines[-1] != sentence.lines[0]:
        return False
    if before[-1].is_question:
        return not sentence.has_verb and (before[-1].has("hedge") or before[-1].has("condition"))
    return before[-1].begins_with("condition")


def _likely(board: Board, seat: int, sentence: Sentence) -> list[str]:
    if sentence.odd_cell:
        return [sentence.odd_cell] if _is_playable(board, seat, sentence.odd_cell) else []
    cells = [cell for cell in _open_cells(board, sentence) if _is_playable(board, seat, cell)]
    if not cells or sentence.has("conditional"):
        return []
    if sentence.named_move in cells and sentence.has_verb and not sentence.has("condition"):
        return [sentence.named_move]
    least = _MAY_BE_A_MOVE / 2 if sentence.named_move in cells else _MAY_BE_A_MOVE
    is_likely = sentence.chance("move", "retraction") > least
    return cells if sentence.is_only_a_move or (is_likely and not sentence.has("harmless")) else []


def _unless_corrected(
    board: Board, found: Moves, above: Sequence[Sentence], below: Sequence[Sentence]
) -> Moves:
    """Words below a move may take it back, or offer another, as "sorry, I mean l13" does."""
    first, is_doubted = found.commands[0], takes_back(below)
    for sentence in (*above, *below):
        others = _likely(board, board.turn, sentence)
        if not others and takes_back([sentence]):
            others = [c for c in _open_cells(board, sentence) if _is_playable(board, board.turn, c)]
        rivals = [_move(board, text, sentence) for text in others if (text,) != first.args]
        found.commands += rivals[: MOST_CANDIDATES - len(found.commands)]
        found.sources += [sentence] if rivals else []
    if is_doubted or len(found.commands) > 1:
        found.commands[0] = replace(first, doubtful=True)
    return found


def unsure_moves(board: Board, lines: Sequence[str]) -> list[Command]:
    """Legal moves that stand alone on lines which may or may not be quoted."""
    moves = dict.fromkeys(tidy(line) for line in map(normal, lines) if board.rules.is_move(line))
    legal = [text for text in moves if position_or_none(board.position, text)]
    return [_move(board, text, None) for text in legal[:MOST_CANDIDATES]]


def moves_for_list(prose: Mapping[int, str], boards: Mapping[int, Board]) -> Iterator[Command]:
    """In answer to a list, words such as "d4 on 102, good luck" name their board."""
    for place, line in prose.items():
        for clause in _BETWEEN_BOARDS.split(folded(normal(line))):
            named = (boards[n] for n in map(int, _BOARD_NUMBER.findall(clause)) if n in boards)
            if board := next(named, None):
                for cell in cells_in(spaced(clause))[:MOST_CANDIDATES]:
                    yield replace(_move(board, cell, None), lines=frozenset([place]))


def plan_in(
    board: Board, sentences: Sequence[Sentence], text: str, *, waits: bool
) -> Command | None:
    """Conditional moves or a note, if any sentence looks private. `waits`: the opponent is next."""
    private = [each for each in sentences if is_private(each, _open_cells(board, each))]
    lines = [
        list(filter(is_cell, each.words.split())) for each in private if each.has("conditional")
    ]
    if waits and lines and all(len(line) % 2 == 0 for line in lines):
        command = Command.of(add_lines, *map(" ".join, lines), board=board.number)
    else:
        command = Command.of(note, text, board=board.number)
    return replace(command, doubtful=True) if private else None
