"""The search of a TwixT position."""

import numpy as np

from pbem.engine.network import load_network, new_network
from pbem.engine.search import TreeSearch
from pbem.engine.tree import NODES, Tuning, new_tree
from pbem.engine.twixt.board import DIRECTIONS, Board, hole_at, new_board, set_up
from pbem.engine.twixt.judge import Weights, new_judge
from pbem.engine.twixt.simulate import simulate
from pbem.engine.twixt.sketch import HOLES, NETWORK_FILE
from pbem.rules.grid import select
from pbem.rules.notation import cell_name, cell_named
from pbem.rules.twixt.position import TwixtPosition

TUNING = Tuning(exploration=1.0, rave_limit=1.0, first_guess=1.0, doubt=0.1)
VOLTAGES_KEPT = 2_000_000


def compiled_board(position: TwixtPosition, crossing_side: int | None = None) -> Board:
    """`crossing_side` may cross its own links, whatever the rules."""
    grid = position.board.grid
    cross = position.pp or crossing_side == 0, position.pp or crossing_side == 1
    board = new_board(grid.columns, grid.rows, cross)
    pegs = [
        (hole_at(board.grid, *cell), side)
        for side, mask in enumerate(position.pegs)
        for cell in select(grid.cells, mask)
    ]
    if position.last:
        last = hole_at(board.grid, *cell_named(position.last.peg))
        pegs.sort(key=lambda peg: peg[0] == last)
    links = [
        (hole_at(board.grid, x, y), DIRECTIONS.index((to_x - x, to_y - y)), side)
        for side, mask in enumerate(position.link_masks)
        for (x, y), (to_x, to_y) in select(position.board.link_cells, mask)
    ]
    set_up(board, np.array(pegs, int).reshape(-1, 2), np.array(links, int).reshape(-1, 3))
    return board


class TwixtSearch(TreeSearch):
    effort = 20
    hopeless = 0.06
    optimism = 0.04
    sharpness = 1.1

    def __init__(
        self, root: Board, side: int, weights: Weights, tuning: Tuning = TUNING, nodes: int = NODES
    ) -> None:
        grid, holes = root.grid, len(root.owner)
        self.tree = new_tree(nodes, holes, tuning)
        self.root, self.side = root, side
        self.judge = new_judge(root, weights)
        self.network = new_network(load_network(NETWORK_FILE), HOLES, HOLES**2)
        self._board = new_board(grid.columns, grid.rows, grid.own_links_cross)
        self._voltages = np.zeros(
            (min(nodes // HOLES, VOLTAGES_KEPT // holes), 2, holes), np.float32
        )

    def simulate(self, count: int) -> None:
        start = self.root, self._board, self.side
        simulate(self.tree, *start, self.judge, self.network, self._voltages, count)

    def name(self, move: int) -> str:
        row, column = divmod(move - self.root.grid.start, self.root.grid.stride)
        return cell_name((column, row))
