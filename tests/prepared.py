"""Importing this does the slow work of a daemon's start and of its first mails."""

import gc

import pbem.tools.serve  # noqa: F401
from pbem.config import Config
from pbem.outbound.wording import Wording
from pbem.reading.vocabulary import vocabularies

_templates = Wording(Config())._environment
for _name in _templates.list_templates(extensions=["j2"]):
    _templates.get_template(_name)
for _vocabulary in vocabularies().values():
    _vocabulary.knows("word")
vocabularies()["en"].recogniser.chances("word")
gc.freeze()
