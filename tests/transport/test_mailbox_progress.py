import pytest

from pbem.transport.mailbox.progress import FolderCursor, OldMailFilter, Progress
from pbem.transport.mailbox.session import Folder, Message

DAY = 86_400


def hidden(arrived, *, now, newest, restored=0, seen=False):
    """All times are in days; the club began on day 10."""
    progress = Progress(started=10 * DAY, newest=newest * DAY, places={})
    message = Message(b"", "identity", arrived * DAY, written=0, seen=seen)
    return OldMailFilter.of(progress, frozenset(), restored * DAY, now * DAY).hides(
        message, rescan=False
    )


@pytest.mark.parametrize(
    ("arrived", "now", "newest", "expected"),
    [
        (9, 11, 0, True),  # there before us
        (9.99, 10, 0, False),  # the server's clock is behind ours
        (170, 200, 199, False),  # the intake still knows it
        (130, 200, 199, True),  # it no longer does
        (130, 200, 130, True),
        (130, 200, 129, False),  # it came while we were down for months
    ],
)
def test_which_mail_is_too_old(arrived, now, newest, expected):
    assert hidden(arrived, now=now, newest=newest) is expected


def test_after_a_restore_only_mail_that_was_never_read_is_new():
    assert hidden(20, now=30, newest=15, restored=25, seen=True)
    assert not hidden(20, now=30, newest=15, restored=25)
    assert not hidden(26, now=30, newest=15, restored=25, seen=True)


def test_a_message_is_retried_ever_more_slowly_for_about_five_days():
    place, now, delays = FolderCursor("v"), 0, []
    while place.postpone(7, now):
        assert place.due(now) == []
        delays.append(place.retries[7].due - now)
        now += delays[-1]
        assert place.due(now) == [7]
    assert delays[:3] == [2, 4, 8]
    assert round(now / DAY) == 5
    assert place == FolderCursor("v", last_uid=7)


def test_uids_that_went_back_count_as_renumbered():
    place = FolderCursor("v", last_uid=7)
    assert place.fits(Folder("INBOX", "v", 3, next_uid=8))
    assert not place.fits(Folder("INBOX", "v", 3, next_uid=5))
    assert not place.fits(Folder("INBOX", "w", 3, next_uid=8))


def test_a_clock_that_was_ahead_hides_and_holds_no_mail():
    assert not hidden(5, now=5, newest=0, restored=25, seen=True)
    place = FolderCursor("v")
    place.postpone(7, 30 * DAY)
    assert place.due(0) == [7]
