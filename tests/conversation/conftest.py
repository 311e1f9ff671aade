import logging
import shutil

import pytest

from pbem.store.store import FILE_NAME, Store
from tests.conversation.club import Club
from tests.conversation.mail_checks import check_every_mail


@pytest.fixture(scope="session")
def empty_store(tmp_path_factory):
    """Copying a database is much faster than making one."""
    folder = tmp_path_factory.mktemp("empty")
    Store.open(folder).close()
    return folder / FILE_NAME


@pytest.fixture
def open_club(tmp_path, caplog, empty_store):
    """Opens a club with these settings. All its mail is checked at the end."""
    clubs = []

    def opened(**settings):
        if not (tmp_path / FILE_NAME).exists():
            shutil.copy(empty_store, tmp_path)
        clubs.append(Club(tmp_path, **settings))
        return clubs[-1]

    yield opened
    for club in clubs:
        try:
            check_every_mail(club)
        finally:
            club.shut_down()
    assert [r.getMessage() for r in caplog.get_records("call") if r.levelno >= logging.ERROR] == []


@pytest.fixture
def club(open_club):
    return open_club()
