"""The templates as a whole: nothing is missing, and the help is true."""

import ast
import re
from pathlib import Path

import pytest
from jinja2 import Environment, nodes

from pbem.commands.slots import Lookups
from pbem.features.catalog import grammar
from pbem.outbound.wording import help_pages
from tests.messages import said

ROOT = Path(__file__).parents[2]
CONTEXT = Lookups(is_member=lambda handle: handle == "id", game_of=lambda board: None)


def test_each_refusal_has_its_wording_with_the_same_facts():
    sources = (file.read_text() for file in (ROOT / "pbem").rglob("*.py"))
    raised = {
        (
            f"refusals/{node.args[0].value}",
            frozenset(each.arg for each in node.keywords) - {"message_goes_on"},
        )
        for source in sources
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "Refusal"
    }
    parse = Environment(extensions=["jinja2.ext.i18n"]).parse
    worded = {
        (f"refusals/{file.stem}.{macro.name}", frozenset(a.name for a in macro.args) - {"view"})
        for file in (ROOT / "mail_templates/refusals").iterdir()
        for macro in parse(file.read_text()).find_all(nodes.Macro)
    }
    assert raised == worded


@pytest.mark.parametrize("page", sorted(help_pages()))
def test_the_examples_of_a_help_page_are_commands(club, page):
    text = club.person("guest").write(f"help {page}").expect("info").words
    examples = re.findall(r'- "([^-"][^"]*)"', text) + re.findall(r'[Ww]rite "([^"]*)"', text)
    assert examples
    assert [line for line in examples if not grammar().commands_in(line, CONTEXT)] == []


def test_each_command_has_a_help_page():
    assert {spec.help for spec in grammar().specs.values()} <= help_pages()


def test_help_in_a_reply_is_about_that_board(club):
    host, _ = club.game()
    host.reply("help").expect("info", said("help.board_help"), said("board.opening.your_turn"))
    host.reply("c3").expect("board")
