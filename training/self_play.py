"""Games of a network against itself, as samples to learn from.

Each move gets only a few dozen simulations. As in Gumbel search, they go to a few moves drawn by
their priors, and the sample's likelihoods are the priors corrected by those moves' values.
"""

from random import Random
from typing import cast

import numpy as np

from pbem.engine.cells.crossing_search import CrossingSearch
from pbem.engine.cells.playout_search import PlayoutSearch
from pbem.engine.cells.tree import ROOT
from pbem.engine.compiled import Floats
from pbem.engine.guided import EFFORT, GuidedSearch
from pbem.engine.network import Encoding, Weights
from pbem.engine.search import WON
from pbem.engine.twixt.search import TwixtSearch
from pbem.rules.game import Position
from pbem.rules.stones import StonesPosition
from pbem.rules.twixt.position import TwixtPosition
from training.gradients import NO_MOVE, Sample

MOVES_DRAWN = 6
TRUST = 4.0
"""A move's appeal gains this much for each unit of log odds by which it beats the others."""
HINDSIGHT = 0.8
"""How far the next position's target counts in this one's."""
DECIDED = 0.46
"""Most games end when the chance has been this far from even for two moves."""
PLAYED_OUT = 0.15
CROWDED = 0.2
"""The share of games that start with many random pieces, as puzzles do."""
EVEN, OPENINGS_TRIED = 0.75, 12
"""The share of games that start from the most even of some openings. A decided one teaches less."""
LONGEST_GAME = 130


def copy_of(encoding: Encoding) -> Encoding:
    size = encoding.size[0]
    return Encoding(
        encoding.size.copy(),
        encoding.features[:size].copy(),
        encoding.first_tag[: size + 1].copy(),
        encoding.tags[: encoding.first_tag[size]].copy(),
        encoding.first_neighbour[: size + 1].copy(),
        encoding.neighbours[: encoding.first_neighbour[size]].copy(),
    )


def random_opening(start: Position, rng: Random) -> Position:
    moves = start.legal_moves()
    crowd = rng.randint(4, 4 + min(len(moves) // 4, 24))
    position = start
    for _ in range(crowd if rng.random() < CROWDED else rng.choice((1, 1, 2, 2, 3, 4))):
        following = position.play(rng.choice(position.legal_moves()))
        position = position if following.outcome else following
    return position


def search_of(position: Position, simulations: int, weights: Weights) -> GuidedSearch:
    """With the root opened, and room for a whole game."""
    playouts = EFFORT * simulations * LONGEST_GAME
    if isinstance(position, TwixtPosition):
        search: GuidedSearch = TwixtSearch(position, playouts, weights)
    else:
        search = CrossingSearch(cast(StonesPosition, position), playouts, weights)
    search.simulate(0)
    return search


def _log_odds(chance: Floats) -> Floats:
    return np.log((chance + 0.02) / (1.02 - chance))


def _study(
    search: GuidedSearch, simulations: int, dice: np.random.Generator
) -> tuple[Sample, int, float]:
    """Search the root that was just opened. Return its sample, a move to play, and its value."""
    encoding, node_of = copy_of(search.encoding), search.node_of.copy()
    appeal, moves = search.network.appeal[: encoding.size[0]].copy(), search.moves
    playable = search.playable()
    priors = np.log(moves["prior"])
    drawn = np.argsort(-priors - dice.gumbel(size=len(moves)))[:MOVES_DRAWN]
    moves["prior"] *= 0.4
    moves["prior"][drawn] += 0.6 / len(drawn)
    search.root["due"] = search.root["visits"] + simulations + 1
    search.simulate(simulations if len(moves) > 1 else simulations // 4)
    moves, usual = search.moves, search.root["value"]
    proofs, visits = search.table.nodes["proof"][moves["child"]], moves["visits"]
    trust = np.where(proofs, 1, visits / (visits + 1))
    values = usual + trust * (moves["value"] - usual)
    gains = TRUST * (_log_odds(values) - _log_odds(usual)) - 8 * (proofs == WON)

    nodes = node_of[moves["move"]]
    seen = nodes >= 0
    if search.root["complete"]:
        appeal -= 30
        appeal[nodes[seen]] += 30
    scores = np.where(seen, appeal[nodes], appeal[nodes[seen]].min(initial=0)) + gains
    appeal[nodes[seen]] = scores[seen]
    shares = np.exp(np.where(playable, appeal - appeal[playable].max(), -np.inf))
    shares = np.where(playable, shares / shares.sum(), NO_MOVE).astype(np.float32)
    played = int(np.argmax(scores + 0.7 * dice.gumbel(size=len(moves)) - 30 * (visits == 0)))
    odds = np.exp(scores - scores.max())
    chance = float(usual if search.root["proof"] else odds @ values / odds.sum())
    return Sample(encoding, shares, chance), int(moves["move"][played]), float(values[played])


def play_itself(start: Position, simulations: int, weights: Weights, rng: Random) -> list[Sample]:
    tried = range(OPENINGS_TRIED if rng.random() < EVEN else 1)
    searches = (search_of(random_opening(start, rng), simulations, weights) for _ in tried)
    search = min(searches, key=lambda each: abs(each.root["opinion"] - 0.5))
    dice, decided = np.random.default_rng(rng.getrandbits(32)), DECIDED
    if rng.random() < PLAYED_OUT:
        decided = 1
    plies: list[tuple[Sample, float]] = []
    while search.root["count"] and not search.root["proof"] and len(plies) < LONGEST_GAME:
        sample, move, value = _study(search, simulations, dice)
        plies.append((sample, value))
        if search.root["proof"] or all(abs(each.chance - 0.5) > decided for each, _ in plies[-2:]):
            break
        search.advance(move)
    return _with_hindsight(plies)


def play_havannah(start: Position, simulations: int, weights: Weights, rng: Random) -> list[Sample]:
    """Its search is by playouts, so the moves' shares are their visits."""
    position, plies = cast(StonesPosition, random_opening(start, rng)), list[tuple[Sample, float]]()
    while position.outcome is None:
        search = PlayoutSearch(position, EFFORT * simulations, rng, weights=weights)
        tree, encoder = search.tree, search.encoder
        while not (tree.note[ROOT] or tree.proof[ROOT]):  # until the network has seen the root
            search.simulate(1)
        if encoder is None or tree.proof[ROOT]:
            break
        encoding, node_of = copy_of(encoder.encoding), encoder.node_of.copy()
        search.simulate(EFFORT * simulations)
        moves, best = slice(1, 1 + tree.children[ROOT]), search.candidates()[0]
        shares = np.full(encoding.size[0], NO_MOVE, np.float32)
        shares[node_of[tree.move[moves]]] = tree.visits[moves] / tree.visits[moves].sum()
        plies.append((Sample(encoding, shares, search.chance(best)), search.chance(best)))
        position = position.play(best.move)
    return _with_hindsight(plies)


def _with_hindsight(plies: list[tuple[Sample, float]]) -> list[Sample]:
    """A target gains what the move that was played turned out to be worth beyond its estimate."""
    samples: list[Sample] = []
    for sample, value in reversed(plies):
        surprise = 1 - samples[-1].chance - value if samples else 0
        chance = min(max(sample.chance + HINDSIGHT * surprise, 0.0), 1.0)
        samples.append(sample._replace(chance=chance))
    return samples
