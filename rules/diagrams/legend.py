"""The lines under a diagram, which explain its marks."""

from collections.abc import Sequence
from functools import lru_cache, partial

from pbem.languages.phrases import Phrase
from pbem.rules.notation import PASS
from pbem.rules.turns import TurnPosition
from pbem.rules.wording import macro_text

_Facts = tuple[tuple[str, object], ...]


def with_legend(
    picture: str,
    position: TurnPosition,
    marks: Sequence[str],
    last_mark: str,
    *,
    goals: bool = True,
    lean: str | None = None,
) -> Phrase:
    """`marks` has each side's mark, and `lean` the way that slanted columns run."""
    facts = {
        "marks": marks,
        "sides": position.game.sides,
        "goals": position.game.goals if goals else None,
        "scores": position.scores(),
        "last_mark": None if position.last_move in ("", PASS) else last_mark,
        "lean": lean,
    }
    return Phrase(partial(_diagram, picture, tuple(facts.items())))


def _diagram(picture: str, facts: _Facts, language: str) -> str:
    return f"{picture}\n\n{_legend(facts, language)}"


@lru_cache
def _legend(facts: _Facts, language: str) -> str:
    return macro_text("legend", dict(facts), language)
