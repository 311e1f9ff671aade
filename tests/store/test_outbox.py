import pytest
from sqlite_utils import Database

from pbem.club.outgoing import Outgoing
from pbem.store.migrations import migrations
from pbem.store.outbox import Outbox

DAY = 24 * 3600


@pytest.fixture
def db():
    with Database(memory=True) as db:
        migrations.apply(db)
        yield db


@pytest.fixture
def outbox(db):
    return Outbox(db)


def due(outbox, now, urgent=False):
    return [outbox.first_in(line) for line in outbox.due_lines(now, urgent=urgent, limit=9)]


def test_a_deferred_mail_holds_up_its_own_line_only(outbox):
    for recipient, content in (("A@x", b"1"), ("a@x", b"2"), ("b@x", b"3")):
        outbox.add(Outgoing(recipient, content), 0)
    first, other = due(outbox, 0)
    outbox.defer(first, 0, 60, "busy")
    assert due(outbox, 59) == [other]
    outbox.remove(first, 60, delivered=True)
    assert [queued.mail.content for queued in due(outbox, 60)] == [b"3", b"2"]


def test_an_urgent_mail_hurries_those_before_it(outbox):
    mails = [Outgoing("a@x", b"1"), Outgoing("a@x", b"2", True, 7, 101, 3), Outgoing("a@x", b"3")]
    for mail in mails:
        outbox.add(mail, 0)
    for mail, urgent in zip(mails, (True, True, False), strict=True):
        assert due(outbox, 0, not urgent) == []
        (queued,) = due(outbox, 0, urgent)
        assert queued.mail == mail
        outbox.remove(queued, 0, delivered=True)
    assert outbox.is_empty()


def test_a_mail_dropped_on_its_way_takes_no_other_with_it(outbox):
    outbox.add(Outgoing("a@x", b"old", player=1), 0)
    (on_its_way,) = due(outbox, 0)
    outbox.drop_for(1)
    outbox.add(Outgoing("a@x", b"goodbye", player=1), 0)
    assert not outbox.remove(on_its_way, 0, delivered=True)
    assert [queued.mail.content for queued in due(outbox, 0)] == [b"goodbye"]


def test_sent_mail_counts_for_a_day(outbox):
    outbox.count_sent(2, 30)
    outbox.count_sent(3, 3600)
    assert [outbox.sent_in_last_day(now) for now in (DAY + 29, DAY + 60, 2 * DAY)] == [5, 3, 0]


def test_the_work_for_one_mail_does_not_grow_with_the_queue(db, outbox):
    def steps_with(mails):
        for number in range(mails):
            outbox.add(Outgoing(f"{number % (mails // 2)}@x", b"", player=number), 0)
            outbox.add(Outgoing("busy@x", b""), 0)
        steps = []
        db.conn.set_progress_handler(lambda: steps.append(1), 1)
        outbox.add(Outgoing("busy@x", b"", urgent=True, player=-1), 1)
        for queued in due(outbox, 1, urgent=True) + due(outbox, 1):
            outbox.defer(queued, 1, 2, "busy")
            outbox.remove(queued, 1, delivered=True)
        outbox.drop_for(-1)
        db.conn.set_progress_handler(None, 1)
        return len(steps)

    few = steps_with(50)
    assert steps_with(5000) < 1.2 * few
