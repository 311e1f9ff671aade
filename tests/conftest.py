import re

import pytest

from pbem.languages.catalogues import catalogue_files
from pbem.languages.extraction import extracted
from tests.live import Sink
from tests.pseudo import write_pseudo_languages

_SLOW = re.compile(
    r"tests/(engine|hosting|simulations|tools|transport|web)/|tests/test_daemon"
    r"|.*/test_(budget|clients|every_game|fuzz|languages|season)\.py"
)
"""These start other programs, or play many whole games."""


def pytest_itemcollected(item):
    if _SLOW.match(item.nodeid):
        item.add_marker("slow")


@pytest.fixture
def sink():
    with Sink() as sink:
        yield sink


@pytest.fixture(scope="session")
def messages():
    return extracted()


@pytest.fixture(scope="session")
def _pseudo_folder(tmp_path_factory, messages):
    folder = tmp_path_factory.mktemp("locales")
    write_pseudo_languages(folder, messages)
    return folder


@pytest.fixture(scope="module")
def pseudo_languages(_pseudo_folder):
    """Adds the languages of tests/pseudo.py, here and in any daemon that starts later."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PBEM_LOCALES", str(_pseudo_folder))
        catalogue_files.cache_clear()
        yield _pseudo_folder
    catalogue_files.cache_clear()
