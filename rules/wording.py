"""Fetches the words of the rules from `mail_templates`, which holds their only copy.

`rules.j2` has a macro for each cause of an error and for the lines under a diagram. What belongs
to one game is a block of its help page.
"""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache, lru_cache

from jinja2 import Environment, PackageLoader, TemplateNotFound

from pbem.languages.environment import template_environment
from pbem.languages.phrases import translatable

# Translators: a side in a game. It stands in sentences as a name does.
BLACK = translatable("Black")
WHITE, RED, BLUE = translatable("White"), translatable("Red"), translatable("Blue")


@cache
def _environment(language: str) -> Environment:
    return template_environment(PackageLoader("pbem.mail_templates", ""), language)


def macro_text(macro: str, values: Mapping[str, object], language: str) -> str:
    """The text of one macro of `rules.j2`."""
    macros = _environment(language).get_template("rules.j2").module
    return str(getattr(macros, macro)(**values)).strip()


@lru_cache
def goal_text(
    games: tuple[str, ...], side: int, setup: tuple[tuple[str, object], ...], language: str
) -> str:
    """From the first of these games whose help page has a goal. A subclass may have no page."""
    for game in games:
        with suppress(TemplateNotFound, KeyError):
            page = _environment(language).get_template(f"games/{game}.j2")
            facts = page.new_context({"side": side, "setup": dict(setup)})
            return "".join(page.blocks["goal"](facts)).strip()
    return macro_text("unnamed_goal", {}, language)
