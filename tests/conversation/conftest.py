import logging

import pytest

from tests.conversation.club import Club
from tests.conversation.mail_checks import check_every_mail


@pytest.fixture
def open_club(tmp_path, caplog):
    """Opens a club with these settings. All its mail is checked at the end."""
    clubs = []

    def opened(**settings):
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
