"""Fetches the words of the rules from `mail_templates`, which holds their only copy.

`rules.j2` has a macro for each cause of an error and for the lines under a diagram. What belongs
to one game is a block of its help page.
"""

from collections.abc import Mapping
from functools import cache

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


def page_block(game: str, block: str, values: Mapping[str, object], language: str) -> str:
    """The text of one block of a game's help page. Empty if there is no such page or block."""
    try:
        page = _environment(language).get_template(f"games/{game}.j2")
    except TemplateNotFound:
        return ""
    if block not in page.blocks:
        return ""
    return "".join(page.blocks[block](page.new_context(dict(values)))).strip()
