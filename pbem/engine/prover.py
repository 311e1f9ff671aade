"""A proof-number search of one position, as Python sees it."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from pbem.engine.claims import Claim, Finding
from pbem.engine.proofs import NO_MOVE, SUCCEEDS, UNKNOWN, Proofs, make_room
from pbem.rules.turns import TurnPosition

P = TypeVar("P", bound=TurnPosition)


class Prover(ABC, Generic[P]):
    """Keeps what it proves about one position and those that follow from it."""

    proofs: Proofs
    exact: bool
    """Whether a claim without a proof is false."""

    def attempt(self, position: P, claim: Claim, leaves: int) -> Finding | None:
        """Go on with a claim for so many leaves. None if it is still open."""
        node = self.proofs.nodes[self._grow(position, claim, leaves)]
        if node["result"] == UNKNOWN:
            return None
        own_turn = position.side == claim.side
        proven = bool(node["result"] == SUCCEEDS) == own_turn
        named = proven and own_turn and node["best"] != NO_MOVE
        move = self._name(position, int(node["best"])) if named else None
        return Finding(proven, int(node["length"]), move)

    def has_room(self, leaves: int) -> bool:
        return make_room(self.proofs, leaves)

    def moves(self, position: P) -> list[str]:
        """The moves that are worth a verdict."""
        return position.legal_moves()

    @abstractmethod
    def _grow(self, position: P, claim: Claim, leaves: int) -> int:
        """Search, and return the position's node."""

    @abstractmethod
    def _name(self, position: P, move: int) -> str: ...
