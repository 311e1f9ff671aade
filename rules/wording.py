"""Fetches the words of the rules from `mail_templates`, which holds their only copy.

`rules.j2` has a macro for each cause of an error and for the lines under a diagram. What belongs
to one game is a block of its help page.
"""

from functools import cache

from jinja2 import Environment, PackageLoader, TemplateNotFound

from pbem.languages.catalogues import ENGLISH
from pbem.languages.environment import template_environment


@cache
def _environment() -> Environment:
    return template_environment(PackageLoader("pbem.mail_templates", ""), ENGLISH)


def phrase(macro: str, **values: object) -> str:
    """The text of one macro of `rules.j2`."""
    return str(getattr(_environment().get_template("rules.j2").module, macro)(**values)).strip()


def page_block(game: str, block: str, **values: object) -> str:
    """The text of one block of a game's help page. Empty if there is no such page or block."""
    try:
        page = _environment().get_template(f"games/{game}.j2")
    except TemplateNotFound:
        return ""
    if block not in page.blocks:
        return ""
    return "".join(page.blocks[block](page.new_context(values))).strip()
