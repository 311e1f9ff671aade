from functools import partial

import jinja2
import pytest

from tests.live import Sink


@pytest.fixture
def sink():
    with Sink() as sink:
        yield sink


@pytest.fixture(autouse=True, scope="session")
def _compile_templates_once(pytestconfig):
    """Each test opens a club, and compiling its templates would take most of the time."""
    cache = jinja2.FileSystemBytecodeCache(str(pytestconfig.cache.mkdir("templates")))
    with pytest.MonkeyPatch.context() as patch:
        cached = partial(jinja2.Environment, bytecode_cache=cache)
        patch.setattr("pbem.languages.environment.Environment", cached)
        yield
