"""The manual, held to the product."""

import re
from pathlib import Path

import pytest

from pbem.club.keys import Purpose
from pbem.commands.slots import Lookups
from pbem.features.catalog import grammar
from pbem.languages.marks import OPENING_MARK
from tests.conversation.club import Club

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FILLINGS = {
    "GAME": "hex",
    "WHO": "guest",
    "ID1": "host",
    "ID2": "guest",
    "ID": "host",
    "TO": "guest",
    "SEL": "all",
    "B": "101",
    "MOVE": "f6",
    "N": "2",
    "ADDRESS": "guest@example.org",
}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r'(?:\]\(|src=")(?!http)([^)"#]+)#?([^)"]*)', page.read_text()
    ):
        assert (page.parent / target).exists(), target
        if anchor:
            titles = re.findall("^#+ (.*)", (page.parent / target).read_text(), re.MULTILINE)
            assert anchor in [title.lower().replace(" ", "-") for title in titles]


def test_the_readme_shows_a_real_exchange(tmp_path):
    talk, board = (ROOT / "README.md").read_text().split("```\n")[2].split("\n\n", 1)
    club = Club(tmp_path)
    try:
        for speaker, text in re.findall(r"(\w+): +(.*)", talk):
            if speaker == "server":
                assert any(
                    mail.words.startswith(f"{OPENING_MARK} {text}") for mail in club.sent[-2:]
                )
            else:
                person = club.person(speaker)
                person.write(text, person.inbox[-1] if person.inbox else None)
    finally:
        club.shut_down()
    assert re.sub("(?m)^ {8}", "", board) in club.sent[-1].text


def test_every_command_is_in_the_manual():
    contexts = [
        Lookups({"host", "guest"}.__contains__, lambda board: "hex", purpose=purpose)
        for purpose in (None, Purpose.PUZZLE)
    ]
    text = "".join(
        (ROOT / "docs" / name).read_text()
        for name in ("players.md", "pbmserv.md", "competitions.md", "puzzles.md")
    )
    verbs = set()
    blocks = re.findall(r"(?ms)^```\n(.*?)^```", text)
    for example in [*re.findall(r"`([^`\n]+)`", text), *"".join(blocks).splitlines()]:
        bare = re.sub(r"\[.*\]|…", "", example)
        line = " ".join(FILLINGS.get(word, word) for word in bare.split())
        for form in (line, f"hex {line}"):
            for context in contexts:
                verbs |= {command.verb for command in grammar().commands_in(form, context)}
    assert {verb for verb, spec in grammar().specs.items() if spec.forms and spec.handler} <= verbs
