"""From a position to a puzzle, with a proven verdict on every move that a player can meet."""

import math
from collections import defaultdict
from collections.abc import Iterator

from pbem.puzzles.puzzle import Answers, Diagram, Puzzle, Win, solution_of
from pbem.puzzles.twins import position_id
from pbem.rules.game import Setup
from pbem.rules.turns import TurnPosition
from pbem.tools.mining.examiner import Examiner, MoveVerdict, NoPuzzle, peg_of, win_in_one

FEW_MOVES = 2
"""With more winning moves than this, of which level 2 finds one, a win is plain."""
LONG_LINE = 3
"""After this many moves of the player, any win that level 2 finds is plain."""
MOST_POSITIONS = 10
_DEFENCES_TRIED = 10
_QUICK_NODES = 100
_CHOICES_THAT_COUNT = 45
"""On a larger board most cells are plainly far from the fight."""

Verdicts = dict[str, MoveVerdict]


class Composer:
    """Makes one puzzle."""

    def __init__(self, examiner: Examiner) -> None:
        self._examiner, self._solver = examiner, examiner.solver
        self._positions_left = MOST_POSITIONS

    def puzzle(self, setup: Setup, position: TurnPosition, most_winning: float) -> Puzzle:
        """Raises NoPuzzle."""
        start = position.set_up(side=position.side)
        if start.outcome or win_in_one(start):
            raise NoPuzzle("it is over, or a win in one")
        verdicts = self._verdicts(start, most_winning)
        if verdicts is None:
            raise NoPuzzle(f"more than {most_winning} moves win")
        if not _winning(verdicts):
            raise NoPuzzle("the side to move does not win")
        diagram = Diagram(
            game=start.game.name,
            setup=dict(setup),
            first=" ".join(start.pieces(0)),
            second=" ".join(start.pieces(1)),
            links=" ".join(map(":".join, start.links)),
            side=start.side,
        )
        answers = self._answers(start, verdicts, LONG_LINE)
        puzzle = Puzzle(position_id(diagram.game, setup, start), 0, diagram, answers)
        puzzle.rating = self._rating(start, [*answers.wins], len(solution_of(puzzle).line) // 2)
        return puzzle

    def _verdicts(self, position: TurnPosition, most_winning: float) -> Verdicts | None:
        """For every move, or None as soon as too many win."""
        moves, ranked = self._examiner.moves(position), self._examiner.ranked(position)
        verdicts = {}
        for move in sorted(moves, key=lambda move: [*ranked, move].index(move)):
            verdicts[move] = self._examiner.verdict(position, move)
            if len(set(map(peg_of, _winning(verdicts)))) > most_winning:
                return None
        return verdicts

    def _answers(self, position: TurnPosition, verdicts: Verdicts, moves_left: int) -> Answers:
        self._positions_left -= 1
        if self._positions_left < 0:
            raise NoPuzzle("it has too many variations")
        winning = _winning(verdicts)
        pegs = list(dict.fromkeys(map(peg_of, winning)))
        refuted: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for move, verdict in verdicts.items():
            if move not in winning and (after := position.play(move)).outcome is None:
                refuted[verdict.result][self._refutation(after, verdict, pegs)].append(move)
        loses, draws = (
            {reply: " ".join(sorted(moves)) for reply, moves in refuted[result].items()}
            for result in ("loses", "draws")
        )
        wins = {move: self._win(position.play(move), moves_left - len(pegs)) for move in winning}
        return Answers(wins, loses, draws)

    def _win(self, position: TurnPosition, moves_left: int) -> Win:
        defence = self._defence(position)
        position = position.play(defence)
        if not win_in_one(position):
            most = math.inf if self._examiner.fools_level_2(position) else FEW_MOVES
            if (moves_left > 0 or most > FEW_MOVES) and (found := self._verdicts(position, most)):
                return Win(defence, self._answers(position, found, moves_left))
        return Win(defence, finish=" ".join(self._finish(position)))

    def _defence(self, position: TurnPosition) -> str:
        """Of the moves that the engine likes best, the one with the longest proof against it."""
        moves = dict.fromkeys([*self._examiner.ranked(position), *position.legal_moves()])
        return max(
            [*moves][:_DEFENCES_TRIED],
            key=lambda move: self._examiner.verdict(position, move).proof.length,
        )

    def _refutation(self, position: TurnPosition, verdict: MoveVerdict, likely: list[str]) -> str:
        """Where it will do, the cell that the player should have taken."""
        legal, named = position.legal_moves(), verdict.proof.move
        if named and position.play(named).outcome:
            return named
        for move in [*filter(legal.__contains__, likely), *([] if named else legal)]:
            after, draws = position.play(move), verdict.result == "draws"
            if self._solver.prove(after, position.to_move, _QUICK_NODES, draw_suffices=draws):
                return move
        if named is None:
            raise NoPuzzle("the solver named no refutation")
        return named

    def _finish(self, position: TurnPosition) -> Iterator[str]:
        """The engine's moves, as long as the winner's are proven."""
        winner = position.to_move
        while position.outcome is None:
            is_winners = position.to_move == winner
            move = win_in_one(position) if is_winners else self._examiner.ranked(position)[0]
            position = position.play(move or self._winning_move(position))
            yield position.last_move

    def _winning_move(self, position: TurnPosition) -> str:
        examiner, winner = self._examiner, position.to_move
        liked = examiner.ranked(position)[0]
        if self._solver.prove(position.play(liked), winner, _QUICK_NODES):
            return liked
        proof = self._solver.prove(position, winner, examiner.nodes)
        for move in [proof.move] if proof and proof.move else examiner.moves(position):
            if examiner.verdict(position, move).result == "wins":
                return move
        raise NoPuzzle("the solver found no way to the end")

    def _rating(self, position: TurnPosition, winning: list[str], turns: int) -> int:
        """A first guess, which the players' results correct."""
        place = min(map([*self._examiner.ranked(position), *winning].index, winning))
        fools_level_3 = self._examiner.ranked(position, level=3)[0] not in winning
        choices = min(len(position.legal_moves()), _CHOICES_THAT_COUNT)
        points = 70 * math.log2(1 + place) + 250 * fools_level_3 + 110 * turns + 18 * choices
        return int(round(550 + points, -1))


def _winning(verdicts: Verdicts) -> list[str]:
    """The shortest proof first."""
    moves = [move for move, verdict in verdicts.items() if verdict.result == "wins"]
    return sorted(moves, key=lambda move: (verdicts[move].proof.length, len(move)))
