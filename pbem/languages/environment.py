"""The one factory of Jinja environments."""

from jinja2 import BaseLoader, Environment, StrictUndefined

from pbem.languages.catalogues import translations
from pbem.languages.formats import Formats


def template_environment(loader: BaseLoader, language: str) -> Environment:
    """Jinja caches a template's macros, so each language needs an environment of its own."""
    environment = Environment(
        loader=loader,
        extensions=["jinja2.ext.i18n"],
        autoescape=lambda name: name is not None and ".html" in name,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.policies["ext.i18n.trimmed"] = True
    environment.install_gettext_translations(translations(language), newstyle=True)  # type: ignore[attr-defined]
    environment.globals["language"] = language
    formats = Formats(language)
    filters = formats.number, formats.all_of, formats.one_of, formats.span, formats.date
    environment.filters.update({each.__name__: each for each in (*filters, formats.moment)})
    return environment
