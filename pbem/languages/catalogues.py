"""Each language's translations, read from its folder in mail_templates/locales."""

import os
from functools import cache
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files
from io import BytesIO
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

ENGLISH = "en"
LOCALES = Path(str(files("pbem.mail_templates"))) / "locales"
CATALOGUE = "messages.po"


@cache
def catalogue_files() -> dict[str, Path]:
    """By language. PBEM_LOCALES may name one more folder of languages, to try them out."""
    folders = [LOCALES, Path(os.environ.get("PBEM_LOCALES") or LOCALES)]
    found = (file for folder in folders for file in folder.glob(f"*/{CATALOGUE}"))
    return {file.parent.name: file for file in found}


def languages() -> list[str]:
    """The tags of all that we speak, English first."""
    return [ENGLISH, *sorted(catalogue_files())]


@cache
def translations(language: str) -> NullTranslations:
    """A message that the catalogue lacks, or marks as fuzzy, stays English."""
    if language == ENGLISH:
        return NullTranslations()
    compiled = BytesIO()
    with catalogue_files()[language].open("rb") as source:
        write_mo(compiled, read_po(source))
    return GNUTranslations(BytesIO(compiled.getvalue()))
