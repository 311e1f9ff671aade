"""The templates: finding them, and what they may call."""

import re
from collections.abc import Callable, Mapping
from datetime import datetime
from functools import cache, lru_cache, partial
from operator import itemgetter
from typing import Any

from jinja2 import PackageLoader, TemplateNotFound
from markupsafe import Markup, escape
from wcwidth import width

from pbem.club.player import Language
from pbem.config import Config
from pbem.languages.catalogues import ENGLISH, languages
from pbem.languages.environment import template_environment
from pbem.languages.names import language_named, own_name
from pbem.languages.phrases import shown
from pbem.outbound import markup
from pbem.outbound.columns import columns
from pbem.puzzles.shipped import lessons_of
from pbem.reading.command_words import own_word
from pbem.rules import new_game
from pbem.rules.catalog import all_games
from pbem.rules.game import Position, Setup

_COLUMN_L = re.compile(r"\bl[0-9]{1,2}\b(?!@)")
_SECOND_ROW_NUMBER = re.compile(r"(?m)^( *([0-9]+) .*[^ \n]) +\2$")
_WIDEST_IN_A_TERMINAL = 74


def language_read(config: Config, known: Language) -> str:
    """The club's language, if the reader's is unknown or no longer installed."""
    return known.tag if known.tag in languages() else language_named(config.language) or ENGLISH


def wordings(config: Config, **links: Callable[[Any], str | None]) -> Callable[[str], "Wording"]:
    """Gives the one `Wording` of each language."""
    return cache(lambda language: Wording(config, language, **links))


class Wording:
    """Renders the macros of mail_templates in one language."""

    def __init__(
        self, config: Config, language: str = ENGLISH, **links: Callable[[Any], str | None]
    ) -> None:
        """`links` give a URL for a board's view. Without them, the words are for a page."""
        self.language = language
        self.examples: dict[str, Position] = {}
        """The position on each game's page, by the name of its picture."""
        self._environment = template_environment(PackageLoader("pbem.mail_templates", ""), language)
        marks = markup.subject, markup.verbatim, markup.link, markup.quotation
        self._environment.globals.update(
            {mark.__name__: mark for mark in (*marks, markup.footer, markup.answer_button)},
            **links,
            picture=self._picture,
            server=config,
            by_mail=bool(links),
            own_word=partial(own_word, language=language),
            languages=languages,
            games=all_games,
            has_lessons=lessons_of,
            example=self._example,
            say=self.say,
            game_text=self.game_text,
        )
        self._environment.filters["apply"] = lambda value, function: function(value)
        self._environment.filters.update(
            own_name=own_name,
            midnight=lambda day: datetime.fromisoformat(f"{day}T00:00Z").timestamp(),
            columns=columns,
            quoted=lambda words: [f'"{word}"' for word in words],
            plain=markup.plain,
            cells_in_code=_cells_in_code,
            narrowed=_narrowed,
            widest_line=_widest_line,
        )

    def prepare(self) -> None:
        """Compile the templates that most mails need, so that no player waits for that."""
        for file in ("mail", "board", "answers", "rules"):
            self._environment.get_template(f"{file}.j2").make_module()
        self.html([], {})

    def say(self, name: str, facts: Mapping[str, object], view: object = None) -> str:
        """Render the macro `FILE.MACRO`, which gets the board's view if it asks for one."""
        file, _, macro_name = name.partition(".")
        macro: Any = getattr(self._environment.get_template(f"{file}.j2").module, macro_name)
        return str(macro(**facts, view=view) if "view" in macro.arguments else macro(**facts))

    def game_text(self, game: str, block: str, setup: Setup | None = None) -> str:
        """A block of the game's help page, if it has one, for a board with these options."""
        try:
            template = self._environment.get_template(f"games/{game}.j2")
        except TemplateNotFound:
            return ""
        return "".join(template.blocks[block](template.new_context({"setup": setup or {}})))

    def _picture(self, name: str, diagram: str) -> str:
        return markup.picture(name, shown(diagram, self.language))

    def _example(self, game: str, moves: str = "", **options: Any) -> str:
        position = new_game(game, **options)
        for move in moves.split():
            position = position.play(move)
        self.examples[f"example-{game}"] = position
        return self._picture(f"example-{game}", position.diagram())

    def html(self, blocks: list[markup.Block], pictures: Mapping[str, tuple[str, int]]) -> str:
        """`pictures` gives the content id and the width for each picture's name."""
        template = self._environment.get_template("mail.html.j2")
        return str(template.module.whole(blocks, pictures))  # type: ignore[attr-defined]


@cache
def help_pages() -> frozenset[str]:
    names = PackageLoader("pbem.mail_templates", "help").list_templates()
    return frozenset(name.removesuffix(".j2") for name in names)


@lru_cache(maxsize=256)  # Most paragraphs recur from mail to mail.
def _cells_in_code(text: str) -> Markup:
    """In most fonts but a typewriter's, l12 looks like I12."""
    return Markup(
        _COLUMN_L.sub(
            r'<code style="font-size:inherit;color:inherit">\g<0></code>', str(escape(text))
        )
    )


@lru_cache(maxsize=1)  # both players' mails show the same diagram
def _narrowed(diagram: str) -> str:
    """Terminal mail programs show the HTML and wrap it early, so the second row numbers go."""
    is_too_wide = _widest_line(diagram) > _WIDEST_IN_A_TERMINAL
    return _SECOND_ROW_NUMBER.sub(itemgetter(1), diagram) if is_too_wide else diagram


@lru_cache(maxsize=2)
def _widest_line(text: str) -> int:
    return max(map(width, text.split("\n")))
