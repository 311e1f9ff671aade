"""Plays through one game of a record file, by our rules."""

import re
from dataclasses import dataclass, replace
from typing import cast

from pbem.rules.errors import Cause
from pbem.rules.game import Position, Setup
from pbem.rules.notation import PASS, SWAP, excerpt
from pbem.rules.options import dimensions
from pbem.rules.records.dialects import Dialect, dialect_of
from pbem.rules.records.mirror import mirrored_move, mirrored_setup
from pbem.rules.records.record import BadRecord, End, Record, end_of, play_recorded
from pbem.rules.records.set_up import SetUpReader
from pbem.rules.records.standards import ENDINGS, STANDARDS, SWAP_PIECES, SWAP_SIDES
from pbem.rules.records.syntax import MainLine, RecordedMove, SetUpNode
from pbem.rules.turns import TurnPosition

_SWAPS = (SWAP, SWAP_SIDES, SWAP_PIECES)
_OLD_HEXGUI = re.compile(r"HexGui:(0\.\d(\D|$)|1\.0\.)")


@dataclass(frozen=True)
class Replay:
    """A game that kept to the rules."""

    record: Record
    """The game with our order of play and our swap, so perhaps the file's mirror image."""
    setup: Setup
    """As the file has it."""
    position: Position
    """The last one, as the file has it."""
    mirrored: bool
    """Whether a swap mirrored the first piece."""


class Referee:
    """Plays one record's moves, and keeps track of which move tag belongs to which person."""

    def __init__(self, line: MainLine) -> None:
        self.line = line
        self.dialect: Dialect = dialect_of(line)
        self.start = cast(TurnPosition, self.dialect.game.start(self.dialect.setup))
        self.position = self.start
        self.set_up_reader = SetUpReader(self.dialect)
        self.set_up_position: Position | None = None
        """The position after the latest set-up node. `moves` are those played since."""
        self.moves: list[str] = []
        self.tags = self.dialect.tags
        """The tag of each person's moves."""
        # Little Golem's B is the person who moved first, however their moves are tagged.
        self.colours = ("B", "W") if self.dialect.little_golem else self.tags
        """What PB, PW and RE call each person."""
        self.mirrored = False
        self.transposed = False
        """Whether our game has the file's columns for rows, and its colours exchanged."""
        self.declared: tuple[End, int | None] | None = None
        """An ending that stood in place of a move."""

    def replay(self) -> Replay:
        for index, move in enumerate(self.line.moves):
            self._set_up_before(index)
            try:
                self._check_and_play(index, move)
            except ValueError as fault:
                where = f"{move.tag}[{excerpt(move.value)}]" if move.tag else excerpt(move.value)
                raise BadRecord(
                    Cause.REFUSED_MOVE, number=index + 1, move=where, fault=fault
                ) from fault
        self._set_up_before(len(self.line.moves))
        properties = self.line.properties
        first, second = (properties.get(f"P{colour}", "") for colour in self.colours)
        end, winner = self._ending(self._stated_result())
        setup = self.dialect.setup
        record = Record(
            self.dialect.game,
            mirrored_setup(setup) if self.transposed else setup,
            tuple(self.moves),
            (first, second),
            end,
            winner,
            properties.get("DT"),
            properties.get("EV"),
            self.set_up_position,
        )
        return Replay(record, setup, self.position, self.mirrored)

    @property
    def _tag_to_move(self) -> str:
        return self.tags[self.position.to_move]

    def _set_up_before(self, index: int) -> None:
        """Apply the set-up nodes that stand before the move with this index."""
        next_tag, next_value = self.line.moves[index] if index < len(self.line.moves) else ("", "")
        if next_tag not in self.tags or next_value.lower() in ENDINGS:
            next_tag = ""
        for node in self.line.set_ups.get(index, {}).values():
            try:
                self._set_up(node, next_tag)
            except ValueError as fault:
                raise BadRecord(Cause.REFUSED_SET_UP, after=index, fault=fault) from fault

    def _set_up(self, node: SetUpNode, next_tag: str) -> None:
        """The next move shows whose turn it is. If there is none, PL does."""
        named = node.get("PL", [""])[0].upper()
        named = {"1": "B", "2": "W"}.get(named, named)
        tag = next_tag or named or self._tag_to_move
        if node.keys() == {"PL"} and not self._changes_turn(named, next_tag):
            return
        if self.position.traded:
            self.tags, self.colours = self.tags[::-1], self.colours[::-1]
        self.position = self.set_up_reader.apply(node, self.position, self.tags, tag)
        self.set_up_position, self.moves, self.transposed = self.position, [], False

    def _changes_turn(self, named: str, next_tag: str) -> bool:
        """Whether a node with nothing but PL hands the turn to the other side."""
        if named not in self.tags or named == self._tag_to_move or next_tag not in ("", named):
            return False
        # Either colour may make the first move of Hex and TwixT, with or without PL.
        return not (next_tag and self._is_at_start and self.dialect.game.name in STANDARDS)

    @property
    def _is_at_start(self) -> bool:
        return not self.moves and self.set_up_position is None

    def _check_and_play(self, index: int, move: RecordedMove) -> None:
        # `|draw` behind a move offers one, but `|` alone can be a coordinate.
        value = move.value.removesuffix("|draw")
        word, tag = value.lower(), move.tag or self._tag_to_move
        if tag not in self.tags:
            raise BadRecord(Cause.UNKNOWN_TAG, tags=self.tags)
        if word in ENDINGS:
            self._declare(word, self.tags.index(tag))
            return
        self._check_turn(tag)
        if word in _SWAPS:
            self._swap(index, word)
        elif word == PASS:
            self._play(PASS)
        elif not word:
            # SGF's empty move is a pass, but only in a game whose own rules have one.
            self.position = self.position.play_on(PASS)
            self.moves.append(PASS)
        else:
            self._play(self.dialect.read_move(value))

    def _declare(self, ending: str, person: int) -> None:
        if self.declared in (None, ("draw", None)):
            self.declared = ("draw", None) if ending == "draw" else ("resign", 1 - person)

    def _check_turn(self, tag: str) -> None:
        if self.declared == ("draw", None):
            self.declared = None  # It was only an offer, as play goes on.
        if self.declared or (self.position.outcome and not self.position.drawn_early):
            raise BadRecord(Cause.MOVE_AFTER_THE_END)
        if self._is_at_start and tag != self.tags[0] and not self.dialect.little_golem:
            self._let_the_other_side_start()
        if tag != self._tag_to_move:
            raise BadRecord(Cause.OUT_OF_TURN, tag=self._tag_to_move)

    def _play(self, move: str) -> None:
        self.position = play_recorded(self.position, move)
        played = self.position.last_move
        self.moves.append(mirrored_move(played) if self.transposed else played)

    def _let_the_other_side_start(self) -> None:
        if self.dialect.game.name not in STANDARDS:
            raise BadRecord(Cause.WRONG_SIDE_STARTS, tag=self.dialect.tags[0])
        self.colours = self.tags = self.tags[::-1]
        self.position = replace(self.start, side=1, traded=True)
        self.transposed = True

    def _swap(self, index: int, word: str) -> None:
        file_trades = self._trades_sides(index, word)
        if file_trades:
            self.tags = self.tags[::-1]
            # Programs that misname the swap go on naming the players by their first colours.
            if word == SWAP_SIDES:
                self.colours = self.tags
        if self.dialect.game.name not in STANDARDS or not self.position.can_swap:
            self._play(SWAP)
            return
        side, piece = 1 - self.position.side, self.position.last_move
        if not file_trades:
            columns, rows = dimensions(self.dialect.setup)
            if columns != rows:
                raise BadRecord(Cause.CANNOT_MIRROR)
            side, piece, self.mirrored = 1 - side, mirrored_move(piece), True
        traded = self.tags != self.dialect.tags
        self.position = replace(self.start, side=side, traded=traded, swap_ahead=False).play(piece)
        self.moves.append(SWAP)
        # In Hex and TwixT, a swap of the other kind is the same game seen in a mirror.
        we_trade = self.start.play(self.start.example_move()).play(SWAP).traded
        self.transposed ^= file_trades != we_trade

    def _trades_sides(self, index: int, word: str) -> bool:
        if self.dialect.little_golem:
            return False
        if word == SWAP_SIDES or not self.line.moves[index].tag:
            return word == SWAP_SIDES
        # Old programs misname the swap, so the colour of the next move decides.
        swap, *following = self.line.moves[index : index + 2]
        set_ups = self.line.set_ups.get(index + 1, {}).values()
        if any(node.keys() != {"PL"} for node in set_ups):
            following = []  # After set-up pieces either colour may move.
        if following and following[0].value.lower() not in ENDINGS:
            return following[0].tag == swap.tag
        return word == SWAP or bool(_OLD_HEXGUI.match(self.line.properties.get("AP", "")))

    def _ending(self, stated: tuple[End, int | None]) -> tuple[End, int | None]:
        """The board counts first, then a move such as `resign`, and only then RE."""
        outcome = self.position.outcome
        # Where no early draw is called, such a game can still be resigned or lost on time.
        if outcome and not self.position.drawn_early:
            return end_of(outcome), outcome.winner
        if self.declared and stated != ("time", self.declared[1]):
            return self.declared
        return ("draw", None) if outcome and stated[0] == "unfinished" else stated

    def _stated_result(self) -> tuple[End, int | None]:
        result = self.line.properties.get("RE", "").strip().upper()
        if result in ("0", "D", "DRAW"):
            return "draw", None
        colour, _, reason = map(str.strip, result.partition("+"))
        colour = {"BLACK": "B", "WHITE": "W"}.get(colour, colour)
        if colour not in self.colours:
            return "unfinished", None
        # Little Golem gives no reason, but writes a resignation among the moves.
        on_time = reason.startswith("T") or (self.dialect.little_golem and not self.declared)
        return "time" if on_time else "resign", self.colours.index(colour)
