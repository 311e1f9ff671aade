"""TwixT's options, and its stored games."""

from collections.abc import Sequence

from pbem.rules.game import Setup
from pbem.rules.notation import SWAP, Cell, tidy
from pbem.rules.options import SizedGame, allows_swap, dimensions
from pbem.rules.twixt.board import pegboard
from pbem.rules.twixt.moves import has_shape, read_move, stored_pieces
from pbem.rules.twixt.position import TwixtPosition, mirrored
from pbem.rules.wording import BLACK, RED


class Twixt(SizedGame):
    """Standard rules, or paper-and-pencil rules with the flag `pp`."""

    name = "twixt"
    title = "TwixT"
    sides = (RED, BLACK)
    can_draw = True
    is_rectangular = True
    sizes = range(5, 49)
    default_size = 24
    small_size = 12
    puzzle_size = 7
    flags = ("pp",)
    numbers = ("handicap",)

    def is_move(self, text: str) -> bool:
        return super().is_move(text) or has_shape(tidy(text))

    def images_of(self, x: int, y: int, setup: Setup, side: int) -> list[Cell]:
        columns, rows = dimensions(setup)
        across, down = (x, columns - 1 - x), (y, rows - 1 - y)
        return [(b, a) if side else (a, b) for a in across for b in down]

    def start(self, setup: Setup) -> TwixtPosition:
        return self.restore(setup, ())

    def restore(self, setup: Setup, moves_in_full: Sequence[str]) -> TwixtPosition:
        board, pp = pegboard(*dimensions(setup)), bool(setup["pp"])
        turns = list(moves_in_full)
        swapped = turns[1:2] == [SWAP]
        if swapped:
            turns[:2] = ["", mirrored(turns[0])] if pp else [turns[0]]
        red, black = (stored_pieces(board, turns[side::2]) for side in (0, 1))
        last = moves_in_full[-1] if moves_in_full else ""
        return TwixtPosition(
            game=self,
            board=board,
            pp=pp,
            pegs=(red[0], black[0]),
            link_masks=(red[1], black[1]),
            side=len(turns) % 2,
            traded=swapped and not pp,
            swap_ahead=allows_swap(setup) and len(moves_in_full) < 2,
            swap_in_rules=allows_swap(setup),
            last=None if last in ("", SWAP) else read_move(board, last, 0),
            just_swapped=last == SWAP,
        )
