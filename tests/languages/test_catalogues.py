"""The catalogues that we ship, and the checks on them."""

import re

import pytest
from jinja2 import DictLoader
from markupsafe import Markup

from pbem.languages import environment
from pbem.languages.catalogues import CATALOGUE, LOCALES, catalogue_files, translations
from pbem.languages.extraction import forms_of, problems, read_catalogue, updated, write_catalogue
from tests.conversation.mail_checks import commands_when_rewrapped
from tests.pseudo import LONG, each_of, shipped

TAKEN = "%(cell)s is already taken by %(owner)s"


@each_of(*shipped(), LONG)
def test_a_catalogue_is_complete_and_up_to_date(language, messages, pseudo_languages):
    assert list(problems(read_catalogue(catalogue_files()[language]), messages)) == []


@pytest.mark.skipif(not shipped(), reason="it comes with the first language")
def test_the_template_for_new_languages_is_up_to_date(messages):
    found = problems(read_catalogue(LOCALES / "messages.pot"), messages)
    assert [problem for problem in found if problem.startswith("out of date")] == []


def test_translators_are_told_where_a_part_of_a_sentence_stands(messages):
    assert messages["no deadline"].auto_comments == ['Explains "-noclock"']
    assert messages[TAKEN].auto_comments[0].startswith("A reason")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "not translated"),
        (TAKEN, "not translated"),
        ("%(cell)s on varattu", "its placeholders differ"),
        ("%(cell)s %(owner)s %(omistaja)s", "its placeholders differ"),
        ("%(cell)s %(owner)s 100 %", "it has a line break"),
        (None, "out of date"),
    ],
)
def test_a_faulty_catalogue_is_noticed(text, problem, messages, pseudo_languages):
    catalogue = read_catalogue(pseudo_languages / LONG / CATALOGUE)
    catalogue[TAKEN].string = text
    if text is None:
        del catalogue[TAKEN]
    (found,) = problems(catalogue, messages)
    assert found.startswith(problem) and TAKEN in found


def test_a_translated_command_is_noticed(messages, pseudo_languages):
    catalogue = read_catalogue(pseudo_languages / LONG / CATALOGUE)
    catalogue['"list" shows your games.'].string = '"lista" näyttää pelisi.'
    catalogue['"draw" offers a draw.'].string = '"tasapeli" tarjoaa tasapeliä.'
    (found,) = problems(catalogue, messages)
    assert found.startswith('"list" is typed')


def test_an_update_keeps_a_catalogue_as_it_is(messages, pseudo_languages, tmp_path):
    file, again = pseudo_languages / LONG / CATALOGUE, tmp_path / CATALOGUE
    write_catalogue(again, updated(file, messages))
    assert again.read_text("utf-8") == file.read_text("utf-8")
    assert "#: mail_templates/rules.j2\n" in file.read_text("utf-8")


@pytest.mark.parametrize(
    ("translation", "page"),
    [
        ("<b>%(link)s</b> %(id)s", "&lt;b&gt;<a></a>&lt;/b&gt; &lt;i&gt;"),
        ("%(linkki)s", "See <a></a>, &lt;i&gt;"),
    ],
    ids=["markup is text", "a broken one falls back to English"],
)
def test_a_translation_cannot_harm_a_page(translation, page, monkeypatch, pseudo_languages):
    monkeypatch.setattr(translations(LONG), "gettext", lambda text: translation)
    loader = DictLoader({"a.html": "{% trans %}See {{ link }}, {{ id }}{% endtrans %}"})
    template = environment.template_environment(loader, LONG).get_template("a.html")
    assert template.render(link=Markup("<a></a>"), id="<i>") == page


@each_of("en", *shipped())
def test_no_sentence_of_a_mail_reads_as_a_command(language, messages):
    file = LOCALES / language / CATALOGUE
    texts = [
        re.sub(r"%\(\w+\)s", "xyz", form)
        for message in (read_catalogue(file) if language != "en" else messages)
        if any(name.startswith("mail_templates") for name, _ in message.locations)
        if forms_of(message.id)[0].endswith((".", "?", "!", ":"))
        for form in forms_of(message.string if language != "en" else message.id)
    ]
    assert len(texts) > 300
    assert {text: found for text in texts if (found := commands_when_rewrapped(text))} == {}
