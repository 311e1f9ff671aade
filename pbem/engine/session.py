"""The engine's GTP commands, and the game that they act on. `pbem.rules` is the referee."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Protocol

from pbem.engine.prospects import can_win
from pbem.engine.protocol import Command
from pbem.engine.terms import LEVELS, RESIGN, Terms
from pbem.rules.catalog import game_named
from pbem.rules.game import Game, IllegalMove, Options, Setup
from pbem.rules.notation import PASS
from pbem.rules.options import read_number
from pbem.rules.turns import TurnPosition
from pbem.rules.twixt.game import Twixt

COLOURS = {"b": 0, "black": 0, "w": 1, "white": 1}
MOVES_AHEAD = 30
"""A clock without byo-yomi is shared out as if this many moves were still to come."""


class Chooser(Protocol):
    def prepare(self, position: TurnPosition, level: int) -> None:
        """Do whatever is slow the first time that a game is played at this level."""

    def choose(self, position: TurnPosition, terms: Terms) -> str: ...


def read_side(colour: str) -> int:
    if colour.lower() not in COLOURS:
        raise ValueError("syntax error: a colour is b or w")
    return COLOURS[colour.lower()]


def read_seconds(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal():
        raise ValueError("syntax error: a time or a count is a number, 0 or more")
    return float(text)


def _share(seconds: float, stones: float) -> float:
    return 0.9 * seconds / (stones or MOVES_AHEAD)


def _resolve(game: Game, options: Options) -> Setup:
    """Like `Game.resolve`, but the options may hold a Random Links board as it is stored."""
    rest = {name: value for name, value in options.items() if name != "walls"}
    setup = dict(game.resolve(rest, Random(), fair="walls" not in options))
    if "walls" in options:
        if "walls" not in setup:
            raise ValueError(f"{game.title} has no walls")
        setup["walls"] = options["walls"]
    return setup


class Session:
    def __init__(self, game: Game, chooser: Chooser, seconds: float) -> None:
        self._chooser = chooser
        self._terms = Terms(seconds)
        self._clocks = [seconds, seconds]
        self._begin(game, {}, ())

    def commands(self) -> dict[str, Command]:
        return {
            "boardsize": self.boardsize,
            "clear_board": self.clear_board,
            "komi": lambda points: None,
            "play": self.play,
            "genmove": self.genmove,
            "undo": self.undo,
            "showboard": lambda: "\n" + self._history[-1].diagram(),
            "final_score": self.final_score,
            "time_settings": self.time_settings,
            "time_left": self.time_left,
            "pbem_load": self.load,
            "pbem_level": self.set_level,
            "pbem_allow": self.allow,
            "pbem_can_win": lambda colour: str(
                can_win(self._history[-1], read_side(colour))
            ).lower(),
        }

    def boardsize(self, size: str, rows: str | None = None) -> None:
        options = {**self._options, "size": size if rows is None else f"{size}x{rows}"}
        for tied_to_size in ("radius", "handicap", "walls"):
            options.pop(tied_to_size, None)
        try:
            across, _, down = str(options["size"]).lower().partition("x")
            if isinstance(self._game, Twixt) and down and across != down:
                width, height = (read_number("size", n, Twixt.sizes) for n in (across, down))
                options |= {"size": max(width, height), "handicap": height - width}
            self._begin(self._game, options, ())
        except ValueError as error:
            raise ValueError(f"unacceptable size: {error}") from None
        self._prepare()

    def clear_board(self) -> None:
        del self._history[1:]
        self._prepare()

    def play(self, colour: str, move: str) -> None:
        if move.lower() == RESIGN:
            return
        try:
            self._history.append(self.turn_of(colour).play(move))
        except IllegalMove as error:
            raise ValueError(f"illegal move: {error}") from None

    def genmove(self, colour: str) -> str:
        position = self.turn_of(colour)
        if position.outcome is not None:
            lost = position.outcome.winner == position.person_on(1 - read_side(colour))
            return RESIGN if lost else PASS
        self._prepare()
        seconds = min(self._terms.seconds, self._clocks[position.side])
        move = self._chooser.choose(position, replace(self._terms, seconds=seconds))
        self.play(colour, move)
        return move

    def undo(self) -> None:
        if len(self._history) == 1:
            raise ValueError("cannot undo")
        self._history.pop()

    def final_score(self) -> str:
        position = self._history[-1]
        if position.outcome is None:
            raise ValueError("cannot score")
        winner = position.outcome.winner
        return "0" if winner is None else "BW"[position.side_of(winner)] + "+"

    def time_settings(self, main: str, period: str, stones: str) -> None:
        bank, extra, count = map(read_seconds, (main, period, stones))
        unlimited = not count if extra else not bank
        share = _share(extra, count) if extra else _share(bank, 0)
        self._clocks = [self._terms.seconds if unlimited else share] * 2

    def time_left(self, colour: str, seconds: str, stones: str) -> None:
        self._clocks[read_side(colour)] = _share(read_seconds(seconds), read_seconds(stones))

    def load(self, game: str, *words: str) -> None:
        """Words with `=` are options, such as `size=12` and `pp=true`. The rest are moves."""
        options = dict(word.lower().split("=", 1) for word in words if "=" in word)
        self._begin(game_named(game), options, [word for word in words if "=" not in word])
        self._prepare()

    def set_level(self, level: str) -> None:
        self._terms = replace(self._terms, level=read_number("level", level, LEVELS))

    def allow(self, *moves: str) -> None:
        """Name all that the engine may play beyond plain moves: `swap`, `long`, both or none."""
        allowed = {move.lower() for move in moves}
        if allowed - {"swap", "long"}:
            raise ValueError("syntax error: pbem_allow takes swap, long, both or nothing")
        self._terms = replace(self._terms, swap="swap" in allowed, long_moves="long" in allowed)

    def _prepare(self) -> None:
        self._chooser.prepare(self._history[0], self._terms.level)

    def _begin(self, game: Game, options: Options, moves: Sequence[str]) -> None:
        start = game.start(_resolve(game, options))
        if not isinstance(start, TurnPosition):
            raise ValueError(f"the computer does not play {game.title}")
        history = [start]
        for move in moves:
            history.append(history[-1].play(move))
        self._game, self._options, self._history = game, options, history

    def turn_of(self, colour: str) -> TurnPosition:
        """The position with this colour to move. GTP lets a colour move twice running."""
        position, side = self._history[-1], read_side(colour)
        if side == position.side or position.outcome is not None:
            return position
        return replace(position, side=side, swap_ahead=False)
