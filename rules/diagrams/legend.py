"""The lines under a diagram, which explain its marks."""

from collections.abc import Sequence

from pbem.rules.notation import PASS
from pbem.rules.turns import TurnPosition
from pbem.rules.wording import phrase


def legend(
    position: TurnPosition,
    marks: Sequence[str],
    last_mark: str,
    *,
    goals: bool = True,
    lean: str | None = None,
) -> str:
    """`marks` has each side's mark, and `lean` the way that slanted columns run."""
    return phrase(
        "legend",
        marks=marks,
        sides=position.game.sides,
        goals=position.game.goals if goals else None,
        scores=position.scores(),
        last_mark=None if position.last_move in ("", PASS) else last_mark,
        lean=lean,
    )
