import gc
import re

import pytest

from pbem.languages.catalogues import catalogue_files
from pbem.languages.extraction import extracted
from tests.live import Sink
from tests.pseudo import write_pseudo_languages

_SLOW = re.compile(
    r"tests/(engine|hosting|simulations|tools|transport|web)/|tests/test_(addresses|daemon)"
    r"|tests/conversation/test_(?!answers|clocks|first_game|moves|proof)|.*/test_clients"
)
"""These start other programs, or mail whole games. The core of the conversation is left in."""


def pytest_itemcollected(item):
    if _SLOW.match(item.nodeid):
        item.add_marker("slow")


def pytest_collection_modifyitems(items):
    """The slow ones go first, so that no worker ends long after the others."""
    items.sort(key=lambda item: not item.get_closest_marker("slow"))


def pytest_collection_finish():
    gc.freeze()  # The collector would walk through all the tests again and again.
    gc.set_threshold(10_000)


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
