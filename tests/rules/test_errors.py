"""Causes and their wording."""

import ast
import pickle
from pathlib import Path

import pytest
from jinja2 import Environment, nodes

from pbem.rules import IllegalMove, new_game
from pbem.rules.errors import BadOption, Cause
from pbem.rules.notation import plain_characters
from pbem.rules.y import Y
from tests.rules.playing import played

ROOT = Path(__file__).parents[2]


def test_each_cause_is_raised_with_the_values_that_its_wording_takes():
    raised = {
        (Cause[call.args[0].attr], frozenset(word.arg for word in call.keywords))
        for file in (ROOT / "rules").rglob("*.py")
        for call in ast.walk(ast.parse(file.read_text()))
        if isinstance(call, ast.Call)
        and getattr(call.func, "id", "") in ("IllegalMove", "BadOption", "BadRecord")
        and isinstance(call.args[0], ast.Attribute)
    }
    template = Environment(extensions=["jinja2.ext.i18n"]).parse(
        (ROOT / "mail_templates/rules.j2").read_text()
    )
    worded = {
        macro.name: frozenset(argument.name for argument in macro.args)
        for macro in template.find_all(nodes.Macro)
    }
    assert raised == {(cause, worded[cause]) for cause in Cause}


def test_an_illegal_move_keeps_its_cause_and_values():
    with pytest.raises(IllegalMove) as caught:
        played("hex", "c3 c3")
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert (error.cause, error.values) == (Cause.TAKEN, {"cell": "c3", "owner": "Black"})
        assert str(error) == "c3 is already taken by Black"


def test_a_bad_option_keeps_its_cause():
    with pytest.raises(BadOption) as caught:
        new_game("hex", size="1x5")
    assert caught.value.cause is Cause.BAD_NUMBER
    assert str(caught.value) == "the columns of a size must be a number from 2 to 26"


@pytest.mark.parametrize("text", ["some text", "game_over", "{{ 1 + 1 }}"])
def test_another_game_may_give_its_reason_as_text(text):
    error = IllegalMove(text)
    assert (str(error), error.cause, error.values) == (text, None, {})


def test_a_variant_without_a_help_page_has_the_goal_of_its_game():
    class Variant(Y):
        name = "variant"

    assert Variant().goals == ("join all three sides",) * 2


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("\u2013size=3\u00d711\u3002", "-size=3x11."),
        ("\u201cL\u200b12\u201d\t\u00abx\u00bb", '"L12" "x"'),
        ("i5\u00b4 h\u20326", "i5' h'6"),
        ("\uff2c\uff11\uff12\uff61\ufe58", "L12.-"),
        ("Caf\u00e9", "Caf\u00e9"),
    ],
)
def test_look_alikes_become_plain(typed, plain):
    assert plain_characters(typed) == plain
