"""Brings the catalogues up to date with the source, and says what translators have yet to do.

Run `make messages`. With `ARGS=it` it starts or updates that language alone.
"""

import re
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path

from babel import Locale
from babel.messages import Catalog, Message
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_file
from babel.messages.pofile import read_po, write_po

from pbem.languages.catalogues import CATALOGUE, LOCALES, catalogue_files

_JINJA = {"trimmed": "true", "newstyle_gettext": "true", "silent": "false"}
_PLACEHOLDER = re.compile(r"%\((\w+)\)s")
_STRAY = re.compile("%|[\x00-\x1f]")
_FILE_COMMENT = re.compile(r"\{# Translators, of the whole file:(.*?)#\}", re.DOTALL)
_EXPLAINED_COMMAND = re.compile(r'- ([^{]*"): \{')
_TYPED = re.compile(r'"([^"]*)"')
_TRANSLATED_COMMAND = re.compile(
    r"yes|no|accept|decline|swap|resign|draw|undo|help|stop|note|if .*|Winter League"
)
_UNCHANGING_DATE = datetime(2027, 1, 1, tzinfo=UTC)


def extracted() -> Catalog:
    """Every message of the mails, the pages and the code."""
    template = Catalog(project="pbem", creation_date=_UNCHANGING_DATE, fuzzy=False)
    for name, file in _sources():
        if file.suffix == ".py":
            found = extract_from_file("python", file, {"translatable": None}, ["Translators:"])
        else:
            method = "jinja2.ext:babel_extract"
            found = extract_from_file(method, file, DEFAULT_KEYWORDS, ["Translators:"], _JINJA)
        source = file.read_text("utf-8")
        lines, general = source.split("\n"), _FILE_COMMENT.findall(source)
        for line, text, comments, context in found:
            explained = [f"Explains {each}" for each in _EXPLAINED_COMMAND.findall(lines[line - 1])]
            notes = [" ".join(comment.split()) for comment in comments + explained + general]
            template.add(text, locations=[(name, 0)], auto_comments=notes, context=context)
    return template


def _sources() -> Iterator[tuple[str, Path]]:
    for package in ("pbem.mail_templates", "pbem.rules", "pbem"):
        folder = Path(str(files(package))).resolve()
        for file in sorted(folder.rglob("*")):
            has_messages = file.suffix in (".j2", ".html") or (
                file.suffix == ".py" and "translatable(" in file.read_text("utf-8")
            )
            if has_messages:
                yield file.relative_to(folder.parent).as_posix(), file


def read_catalogue(file: Path) -> Catalog:
    with file.open("rb") as source:
        return read_po(source, abort_invalid=True)


def write_catalogue(file: Path, catalogue: Catalog) -> None:
    """Without line numbers or wrapping, so that it changes only when a message does."""
    file.parent.mkdir(parents=True, exist_ok=True)
    catalogue.header_comment = "# The words of pbem. See docs/contributing.md."
    with file.open("wb") as target:
        write_po(target, catalogue, width=None, ignore_obsolete=True, include_lineno=False)  # type: ignore[arg-type]


def updated(file: Path, template: Catalog) -> Catalog:
    """The catalogue in this file, or a new one for the language that its folder names."""
    locale = Locale.parse(file.parent.name, sep="-")
    catalogue = read_catalogue(file) if file.exists() else Catalog(locale, fuzzy=False)
    catalogue.project = "pbem"
    catalogue.update(template)
    return catalogue


def problems(catalogue: Catalog, template: Catalog) -> Iterator[str]:
    ours, wanted = ({(m.context, m.id) for m in each if m.id} for each in (catalogue, template))
    for _, text in ours ^ wanted:
        yield f"out of date, so run `make messages`: {text!r}"
    for message in catalogue:
        if message.id and (problem := _problem(message, catalogue.num_plurals)):
            yield f"{problem}: {message.id!r}"


def forms_of(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    """A message's one text, or its singular and plurals."""
    return [text] if isinstance(text, str) else list(text or ())


def _problem(message: Message, plurals: int) -> str | None:
    forms = forms_of(message.string)
    if message.fuzzy or not all(forms) or len(forms) != (plurals if message.pluralizable else 1):
        return "not translated"
    if forms[-1] == forms_of(message.id)[-1] and len(_PLACEHOLDER.sub("", forms[-1]).split()) > 3:
        return "not translated"
    english = [set(_PLACEHOLDER.findall(text)) for text in forms_of(message.id)]
    allowed = set.union(*english)
    # A singular may write its number as a word.
    needed = set.intersection(*english) - ({"count", "num"} if message.pluralizable else set())
    used = [set(_PLACEHOLDER.findall(form)) for form in forms]
    if not (all(needed <= each <= allowed for each in used) and english[-1] <= used[-1]):
        return "its placeholders differ"
    for typed in _TYPED.findall(forms_of(message.id)[-1]):
        # A word in capitals stands for the player's own, and may be translated.
        start = re.escape(re.split("[A-Z]{2}", typed)[0].rstrip()) + "(?![a-z])"
        if not re.search(start, forms[-1]) and not _TRANSLATED_COMMAND.fullmatch(typed):
            return f'"{typed}" is typed by players, and must stay'
    if any(_STRAY.search(_PLACEHOLDER.sub("", form.replace("%%", ""))) for form in forms):
        return "it has a line break, or a % that is not written %%"
    return None


def main(tags: list[str]) -> None:
    template = extracted()
    if not tags:
        write_catalogue(LOCALES / "messages.pot", template)
    for file in [LOCALES / tag / CATALOGUE for tag in tags] or catalogue_files().values():
        catalogue = updated(file, template)
        write_catalogue(file, catalogue)
        left = list(problems(catalogue, template))
        print(f"{file.parent.name}: {len(left)} of {len(template)} to do", *left[:20], sep="\n  ")


if __name__ == "__main__":
    main(sys.argv[1:])
