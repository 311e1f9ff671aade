"""The one factory of Jinja environments."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import jinja2
from jinja2 import BaseLoader, Environment, FileSystemBytecodeCache, StrictUndefined, pass_context
from jinja2.bccache import Bucket
from jinja2.nodes import EvalContext
from jinja2.utils import pass_eval_context
from markupsafe import escape

from pbem.languages.formats import Formats
from pbem.languages.phrases import shown, translated


class _CompiledTemplates(FileSystemBytecodeCache):
    """Compiling is slow, and gives the same code in every language.

    The code is kept in memory and, where we may write, beside Python's own.
    """

    def __init__(self) -> None:
        version = f"{jinja2.__version__}-{Path(__file__).stat().st_mtime_ns}"
        super().__init__(str(Path(__file__).with_name("__pycache__")), f"%s-{version}.jinja")
        self._code: dict[tuple[str, str], Any] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._code.get((bucket.key, bucket.checksum))
        if bucket.code is None:
            super().load_bytecode(bucket)
            self._code[bucket.key, bucket.checksum] = bucket.code

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key, bucket.checksum] = bucket.code
        with suppress(OSError):
            super().dump_bytecode(bucket)


_compiled = _CompiledTemplates()


def template_environment(loader: BaseLoader, language: str) -> Environment:
    """Jinja caches a template's macros, so each language needs an environment of its own."""

    def in_language(value: object) -> object:
        return shown(value, language)

    environment = Environment(
        loader=loader,
        extensions=["jinja2.ext.i18n"],
        autoescape=lambda name: name is not None and ".html" in name,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=in_language,
        bytecode_cache=_compiled,
    )
    environment.policies["ext.i18n.trimmed"] = True
    environment.newstyle_gettext = True  # type: ignore[attr-defined]
    environment.globals["language"] = language
    for name in ("gettext", "ngettext", "pgettext", "npgettext"):
        environment.globals[name] = _translator(name, language)
    environment.globals["_"] = environment.globals["gettext"]
    formats = Formats(language)
    filters = formats.number, formats.all_of, formats.one_of, formats.span, formats.date
    for each in (*filters, formats.moment):
        environment.filters[each.__name__] = _when_rendered(each)
    environment.filters["translated"] = _when_rendered(in_language)
    return environment


def _translator(function: str, language: str) -> Callable[..., str]:
    """As Jinja's own, but a translation is text: only a placeholder can bring markup."""

    @pass_eval_context
    def translate(template: EvalContext, /, *message: object, **values: object) -> str:
        as_text = escape if template.autoescape else str
        return translated(function, message, {"num": message[-1]} | values, language, as_text)

    return translate


def _when_rendered(function: Callable[..., object]) -> Callable[..., object]:
    """Jinja applies a plain filter to a constant while it compiles, and so in one language."""
    return pass_context(lambda _, *args, **named: function(*args, **named))
