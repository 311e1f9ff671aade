"""The solver: who wins a position with best play, and by which moves. It is never wrong.

solver = Solver(position)
verdict = solver.solve(seconds=5, every_move=True)
verdict.wins, verdict.winning, verdict.defence
"""

import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import cast

from pbem.engine.claims import Claim, Finding
from pbem.engine.parts import can_solve, new_prover
from pbem.engine.prospects import winning_long_move
from pbem.rules.game import Position
from pbem.rules.notation import SWAP
from pbem.rules.turns import TurnPosition

MOST_NODES = 1 << 40
FIRST_LEAVES = 8
QUICK_LEAVES = 48
MOST_LEAVES = 256
"""For one claim, between looks at the clock and at the other claims."""


@dataclass(frozen=True)
class Verdict:
    """What is proven for the player to move."""

    wins: bool | None
    """Whether they can force a win. None if the solver does not know."""
    winning: tuple[str, ...] = ()
    """Moves proven to win, the shortest proof first."""
    failing: tuple[str, ...] = ()
    """Moves proven not to win, the most stubborn first. Only `every_move` looks for them."""
    unknown: tuple[str, ...] = ()
    """The other moves."""
    loses: bool | None = None
    """Whether the opponent can force a win. If neither can, it is a draw."""

    @property
    def defence(self) -> str | None:
        """The most stubborn move of a player who cannot win."""
        return next(iter((*self.unknown, *self.failing)), None) if self.wins is False else None


@dataclass(frozen=True)
class _Question:
    """Whether a person can force a win, or at least a draw."""

    position: TurnPosition
    person: int
    draw_suffices: bool = False

    def after(self, move: str) -> "_Question":
        return _Question(self.position.play(move), self.person, self.draw_suffices)


class Solver:
    """Solves a position and any that follow from it, and remembers its proofs. Up to 70 MB."""

    def __init__(self, position: Position, clock: Callable[[], float] = time.process_time) -> None:
        self._start, self._clock = position, clock
        self._prover = new_prover(cast(TurnPosition, position)) if can_solve(position) else None
        self._findings: dict[tuple[TurnPosition, Claim], Finding] = {}
        self._deadline = self._nodes_left = 0.0

    def moves(self, position: TurnPosition) -> list[str]:
        """The moves that get a verdict: the legal ones, and in TwixT the useful long ones."""
        return self._prover.moves(position) if self._prover else []

    def prove(
        self, position: TurnPosition, person: int, nodes: int, *, draw_suffices: bool = False
    ) -> Finding | None:
        """The proof that a person can force a win, or a draw, if so many more nodes find one.

        It is cheaper than `solve`, and is for positions that allow no swap.
        """
        if position.outcome is not None:
            finding = self._answer(_Question(position, person, draw_suffices), 0)
        else:
            claim = Claim(position.side_of(person), draw_suffices)
            self._deadline, self._nodes_left, finding, left = math.inf, nodes, None, -1.0
            while finding is None and left != self._nodes_left:
                left = self._nodes_left
                finding = self._attempt(position, claim, MOST_LEAVES)
        return finding if finding and finding.proven else None

    def solve(
        self,
        position: Position | None = None,
        *,
        seconds: float = math.inf,
        nodes: float = math.inf,
        every_move: bool = False,
    ) -> Verdict:
        """Search until the verdict is known, or a budget or the memory is used up.

        It stops at one winning move, unless `every_move` asks for a verdict on each.
        """
        position = position or self._start
        if position.outcome is not None:
            winner = position.outcome.winner
            return Verdict(winner == position.to_move, loses=winner == 1 - position.to_move)
        if self._prover is None or not isinstance(position, TurnPosition):
            return Verdict(None, unknown=tuple(position.legal_moves()))
        self._deadline, self._nodes_left = self._clock() + seconds, min(nodes, MOST_NODES)
        return self._solve(position, self._prover.moves(position), every_move)

    def prove_win(self, position: TurnPosition, seconds: float) -> Finding | None:
        """Only look for a proof that the player to move wins, in a game with no swap to come."""
        if position.outcome is not None:
            return None
        self._deadline, self._nodes_left = self._clock() + seconds, MOST_NODES
        claim, left, finding = Claim(position.side, draw_suffices=False), -1.0, None
        while finding is None and left != self._nodes_left:
            left = self._nodes_left
            finding = self._attempt(position, claim, QUICK_LEAVES)
        return finding if finding and finding.proven else None

    def _solve(self, position: TurnPosition, moves: list[str], every_move: bool) -> Verdict:
        asked = _Question(position, position.to_move)
        if long_win := winning_long_move(position):
            moves.append(position.play(long_win).last_move)
        replies = {move: asked.after(move) for move in moves}
        ending = {move: each for move, each in replies.items() if each.position.outcome}
        answers = self._settle(ending)
        whole = None if _any_proven(answers.values()) else self._settle({"": asked}).get("")
        if whole and whole.proven and whole.move:
            replies[whole.move] = asked.after(whole.move)
            answers[whole.move] = Finding(True, whole.length - 1, None)
        wins = _any_proven(answers.values()) or (whole.proven if whole else None)
        if every_move or (wins and not _any_proven(answers.values())):
            rest = {move: each for move, each in replies.items() if move not in answers}
            answers |= self._settle(rest, stop_at_proof=not every_move)
        ranked = sorted(answers, key=lambda move: answers[move].length)
        winning = tuple(move for move in ranked if answers[move].proven)
        failing = tuple(move for move in reversed(ranked) if not answers[move].proven)
        unknown = tuple(move for move in replies if move not in answers)
        if winning or wins:
            return Verdict(True, winning, failing, unknown, loses=False)
        loss = self._settle({"": _Question(position, 1 - position.to_move)}).get("")
        loses = loss.proven if loss else None
        if wins is False:
            failing, unknown = (*unknown, *failing), ()
        return Verdict(False if loses else wins, winning, failing, unknown, loses)

    def _settle(
        self, questions: dict[str, _Question], stop_at_proof: bool = False
    ) -> dict[str, Finding]:
        """Work on the questions in turn. Here a finding that is not proven is proven false."""
        answers: dict[str, Finding] = {}
        leaves, left = FIRST_LEAVES, -1.0
        while len(answers) < len(questions) and left != self._nodes_left:
            left = self._nodes_left
            for name, question in questions.items():
                if name not in answers and (answer := self._answer(question, leaves)):
                    answers[name] = answer
                    if stop_at_proof and answer.proven:
                        return answers
            leaves = min(2 * leaves, MOST_LEAVES)
        return answers

    def _answer(self, question: _Question, leaves: int) -> Finding | None:
        position = question.position
        if position.outcome is not None:
            winner = position.outcome.winner
            drawn = winner is None and question.draw_suffices
            return Finding(drawn or winner == question.person, 0, None)
        if position.swap_ahead:
            return self._answer_before_swap(question, leaves)
        claim = Claim(position.side_of(question.person), question.draw_suffices)
        finding = self._attempt(position, claim, leaves)
        if finding and (finding.proven or (self._prover and self._prover.exact)):
            return finding
        if self._prover and self._prover.exact:
            return None
        counter = self._attempt(position, claim.opposite, leaves)
        return Finding(False, counter.length, None) if counter and counter.proven else None

    def _answer_before_swap(self, question: _Question, leaves: int) -> Finding | None:
        """The provers know no swap, so the moves up to it are tried here."""
        position = question.position
        if position.can_swap:
            declined = replace(question, position=replace(position, swap_ahead=False))
            choices = {SWAP: question.after(SWAP), "": declined}
        else:
            choices = {move: question.after(move) for move in position.legal_moves()}
        wanted = position.to_move == question.person
        answers = {move: self._answer(choice, leaves) for move, choice in choices.items()}
        for move, answer in answers.items():
            if answer and answer.proven == wanted:
                return replace(answer, move=move or answer.move)
        return None if None in answers.values() else Finding(not wanted, 0, None)

    def _attempt(self, position: TurnPosition, claim: Claim, leaves: int) -> Finding | None:
        if (position, claim) not in self._findings:
            prover, leaves = self._prover, int(min(leaves, self._nodes_left))
            if not (prover and leaves > 0 and self._clock() < self._deadline):
                return None
            if not prover.has_room(leaves):
                return None
            known = int(prover.proofs.used[0])
            finding = prover.attempt(position, claim, leaves)
            self._nodes_left -= max(1, int(prover.proofs.used[0]) - known)
            if finding is None:
                return None
            self._findings[position, claim] = finding
        return self._findings[position, claim]


def _any_proven(findings: Iterable[Finding]) -> bool:
    return any(finding.proven for finding in findings)
