"""Names a message by its macro, so that a test holds whatever the wording or the language.

host.expect("error", said("refusals.too_many_commands", limit=50))
guest.expect("result", said("board.opening.won", number=101))
assert said("footnotes.not_passed_on") not in mail.words
"""

import re
from functools import cache

from jinja2 import PackageLoader, nodes
from jinja2.ext import extract_from_ast

from pbem.languages.catalogues import translations
from pbem.languages.environment import template_environment

_PLACEHOLDER = re.compile(r"%\((\w+)\)s")
_CHOICES = (nodes.If, nodes.For)


class Words(str):
    """A text on one line, in which `in` also finds a message."""

    def __new__(cls, text, language="en"):
        words = super().__new__(cls, " ".join(text.split()))
        words.language = language
        return words

    def __contains__(self, part):
        return part.is_in(self) if isinstance(part, Message) else super().__contains__(part)


class Message:
    def __init__(self, name, facts):
        self._name, self._facts = name, facts
        always, sometimes = _sentences(name)
        shown = {fact for each in always + sometimes for fact in _placeholders(each)}
        assert shown >= facts.keys(), f"{name} shows only {shown}"
        self._needed = [[sentence] for sentence in always] or [sometimes]
        for fact in facts:
            # Of the sentences with this fact, only those that hold most of the others will do.
            held = {s: facts.keys() & _placeholders(s) for s in always + sometimes}
            most = max(len(each) for each in held.values() if fact in each)
            self._needed.append([s for s in held if fact in held[s] and len(held[s]) == most])

    def __repr__(self):
        return f"said({self._name!r}, **{self._facts})"

    def is_in(self, words):
        text = _squeezed(words)
        return all(
            any(self._is_found(sentence, text, words.language) for sentence in choices)
            for choices in self._needed
        )

    def _is_found(self, sentence, text, language):
        return any(re.search(self._pattern(form), text) for form in _forms(sentence, language))

    def _pattern(self, form):
        parts = _PLACEHOLDER.split(_squeezed(form).replace("%%", "%"))
        parts[::2] = map(re.escape, parts[::2])
        parts[1::2] = (
            re.escape(_squeezed(str(self._facts[name]))) if name in self._facts else ".*?"
            for name in parts[1::2]
        )
        return "".join(parts).removeprefix(".*?")


def said(name, /, **facts):
    """The macro `FILE.MACRO` of mail_templates, with these values in its placeholders.

    All the sentences that it always has must be there, or if it has none, one of the others.
    `FILE.MACRO.CASE` narrows it to the first branch whose condition has that word, or to the
    first `else`. Cases nest, as in `results.reason.time.else`.
    """
    return Message(name, facts)


def _squeezed(text):
    return "".join(text.split())


def _placeholders(sentence):
    return _PLACEHOLDER.findall("".join(sentence[1]))


def _forms(sentence, language):
    function, texts = sentence
    translate = getattr(translations(language), function)
    if function.startswith("n"):
        return {translate(*texts, count) for count in (1, 2, 5)}
    return {translate(*texts)}


@cache
def _templates(name):
    """That file, or all in that folder."""
    loader = PackageLoader("pbem.mail_templates", "")
    environment = template_environment(loader, "en")
    files = (file for file in loader.list_templates() if re.match(rf"{name}(/|\.j2)", file))
    return [environment.parse(loader.get_source(environment, file)[0]) for file in files]


@cache
def _sentences(name):
    """Those that the macro or its case always has, and the others, such as its Subject."""
    file, macro_name, *cases = name.split(".")
    in_file = (each for template in _templates(file) for each in template.find_all(nodes.Macro))
    body = next((each.body for each in in_file if each.name == macro_name), None)
    for case in cases:
        body = next(filter(None, (_branch(each, case) for each in _found(body, _CHOICES))), None)
    every = _extracted(body or ())
    assert every, f"{name} is not there, or has no sentence of its own"
    sometimes = _extracted(_found(body, (*_CHOICES, nodes.CondExpr, nodes.Dict, nodes.Call)))
    return [each for each in every if each not in sometimes], sometimes


def _branch(choice, case):
    if case == "else":
        return choice.else_
    condition = [choice.test] if isinstance(choice, nodes.If) else []
    words = _found(condition, (nodes.Name, nodes.Getattr, nodes.Const))
    return any(case in dict(word.iter_fields()).values() for word in words) and choice.body


def _found(trees, kinds):
    return nodes.Template(trees or []).find_all(kinds)


def _extracted(trees):
    return [
        (function.replace("_", "gettext"), texts)
        for tree in trees
        for _, function, texts in extract_from_ast(tree, babel_style=False)
    ]
