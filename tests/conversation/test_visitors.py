"""What visitors leave in the club, and what they may cost it."""

from functools import partial

import pytest

from pbem.club.refusal import Refusal
from pbem.config import Web
from pbem.features.challenges import visitors
from pbem.jobs.computer import _Computer
from pbem.jobs.engine_queue import Urgency
from pbem.pipeline.joining import mail_link_and_code, play_as_visitor, use_link
from pbem.pipeline.page import reply_on_board
from pbem.store.sessions import Arrival, SignIn
from tests.conversation.club import DAY

pytest.importorskip("numba")
SITE = Web(url="https://example.org")


@pytest.fixture
def club(open_club):
    return open_club(web=SITE)


def play(club, session="", address="192.0.2.1"):
    challenge = "hex challenge computer -size=5 -level=1 -noclock -private"
    action = partial(play_as_visitor, challenge=challenge, session=session, network_address=address)
    return club.runner.perform(action)


def write(club, board, text):
    player = club.store.players.get(club.board(board).first)
    fields = {"number": board, "revision": club.board(board).revision, "offer": None, "nonce": ""}
    club.runner.perform(partial(reply_on_board, player=player, text=text, **fields))


def test_a_week_later_only_the_games_of_those_who_joined_are_left(club):
    (session, lost), (_, kept) = play(club), play(club)
    for board in (lost, kept):
        write(club, board, "b2")
        write(club, board, "note my plan")
    asked = SignIn("new@example.org", Arrival(visitor=club.board(kept).first))
    club.runner.perform(partial(mail_link_and_code, asked=asked, browser="b", network_address=""))
    club.flush()
    link = club.sent[0].text.split("/login/")[1].split()[0]
    club.runner.perform(partial(use_link, link=link, session="s"))
    club.wait(3, step=DAY)
    _, later = play(club, session)
    club.wait(4.1, step=DAY)
    assert club.store.boards.find(lost) is None and club.board(later).stage == "open"
    club.wait(3, step=DAY)

    dump = "".join(club.store.db.iterdump())
    assert "guest#" not in dump and dump.count("my plan") == 1
    assert club.store.boards.all_of(club.store.players.by_handle("new").number, 9) == [
        club.board(kept)
    ]
    assert {mail.recipient for mail in club.sent} == {"new@example.org"}


def test_games_are_limited_for_each_visitor_and_in_all(club, monkeypatch):
    monkeypatch.setattr(visitors, "MOST_A_DAY_OF_ONE", 2)
    monkeypatch.setattr(visitors, "MOST_A_DAY", 3)
    play(club), play(club)
    with pytest.raises(Refusal, match="too_many_visitors_games"):
        play(club)
    play(club, address="192.0.2.2")
    with pytest.raises(Refusal, match="too_many_visitors_games"):
        play(club, address="192.0.2.3")
    club.member("host").write("hex challenge computer").expect("board")
    club.wait(1.1)
    assert club.board(play(club)[1]).stage == "open"


def test_the_engine_serves_a_visitor_last(club):
    write(club, play(club)[1], "b2")
    club.member("host").write("hex challenge computer -second")
    turns = _Computer(club.runner, "engine", {}).turns("engine")
    assert sorted(work.urgency for work in turns) == [Urgency.MEMBER, Urgency.VISITOR]


def test_a_closed_club_takes_no_visitors(open_club):
    with pytest.raises(Refusal, match="not_signed_in"):
        play(open_club(web=SITE, members=["@example.org"]))
