"""The GTP commands that judge a position and play nothing. Each answers with one line of JSON."""

import json
from dataclasses import asdict

from pbem.engine.player import Player
from pbem.engine.protocol import Command
from pbem.engine.session import Session, read_seconds, read_side

MOVES_SHOWN = 8


class Analyst:
    def __init__(self, session: Session, player: Player, seconds: float) -> None:
        self._session, self._player, self._seconds = session, player, seconds

    def commands(self) -> dict[str, Command]:
        return {"pbem_analyse": self.analyse, "pbem_solve": self.solve}

    def analyse(self, colour: str, seconds: str | None = None) -> str:
        position, time = self._session.turn_of(colour), self._time(seconds)
        if position.outcome is not None:
            person = position.person_on(read_side(colour))
            chance = {person: 1.0, None: 0.5}.get(position.outcome.winner, 0.0)
            return json.dumps({"chance": chance, "moves": []})
        moves = [
            {"move": move, "chance": round(chance, 3)}
            for move, chance in self._player.analyse(position, time)[:MOVES_SHOWN]
        ]
        return json.dumps({"chance": moves[0]["chance"], "moves": moves})

    def solve(self, colour: str, seconds: str | None = None, moves: str | None = None) -> str:
        if moves is not None and moves.lower() != "all":
            raise ValueError("syntax error: only the word all may follow the time")
        position, time = self._session.turn_of(colour), self._time(seconds)
        if position.side != read_side(colour):
            raise ValueError("the game is over")
        verdict = self._player.solver(position).solve(seconds=time, every_move=moves is not None)
        return json.dumps({**asdict(verdict), "defence": verdict.defence})

    def _time(self, seconds: str | None) -> float:
        return self._seconds if seconds is None else read_seconds(seconds)
