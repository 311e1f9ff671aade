"""Playing by POST: who may, what is refused, what is pushed, and which mails are spared."""

import re
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from pbem.features.accounts.sessions import end_session
from pbem.features.operator import admin
from pbem.features.play.moves import resign_board
from pbem.web.streams import MOST_STREAMS_OF_ONE
from tests.live import Player, wait_for
from tests.messages import said
from tests.web.visiting import Events, Visitor, add_board, arranging, fetch, link_in

JSON = {"Accept": "application/json"}


class Table:
    """A board, and a signed-in browser for each of its players."""

    def __init__(self, daemon, tag, moves="", game="hex", **options):
        self.handles = f"{tag}1", f"{tag}2"
        with arranging(daemon) as tx:
            self.number = add_board(tx, game, moves, self.handles, **options).number
        self.path = f"/board/{self.number}"
        self.first, self.second = (Visitor.signed_in(daemon, each) for each in self.handles)

    @property
    def state(self):
        return self.first.get(f"{self.path}.json").json

    def say(self, who, text, headers=None, **fields):
        fields.setdefault("revision", self.state["revision"])
        return who.post(self.path, JSON | (headers or {}), text=text, **fields)


def test_a_move_is_played_once_and_only_the_opponent_is_mailed(daemon):
    table = Table(daemon, "once", size=5)
    state = table.say(table.first, " C3 \r\ngood luck").json
    assert (state["game"], state["revision"], state["moves"]) == ("hex", 1, ["c3"])
    assert (state["to_move"], state["result"], len(state["clocks"])) == ("once2", None, 2)
    again = table.say(table.first, " C3 \r\ngood luck", revision=0)
    assert again.status == 409 and "changed" in again.json["error"]

    opponent, mover = (Player(daemon, f"once{seat}@example.org") for seat in (2, 1))
    assert "good luck" in opponent.expect("board").text
    opponent.reply("b2")
    assert said("board_events.moved", player="once2", move="b2") in mover.expect("board").words
    assert table.first.get(table.path).words("chat") == "once1 good luck"


def test_nobody_else_moves(daemon, site):
    table, private = Table(daemon, "guard"), Table(daemon, "hidden", private=True)
    other = private.first
    with arranging(daemon) as tx:
        token = tx.store.meta.keyring().view_token(private.number)
    for who, headers, status in [
        (Visitor(site), {}, 401),
        (Visitor(site, token), {}, 401),
        (other, {}, 403),
        (table.second, {}, 400),
        (table.first, {"Origin": "https://elsewhere.example.org"}, 403),
        (table.first, {"Origin": site + ".example.org"}, 403),
        (table.first, {"Origin": "null"}, 403),
        (table.first, {"Origin": None}, 403),
    ]:
        answer = table.say(who, "c3", headers)
        assert (answer.status, list(answer.json)) == (status, ["error"])
    shared = f"{private.path}?t={token}"
    assert Visitor(site).post(shared, text="c3", revision=0).status == 401
    assert table.first.post(shared, text="c3", revision=0).status == 403
    assert table.say(other, f"hex move {table.number} c3").status == 403
    assert private.say(other, f"hex move {table.number} c3").status == 403
    for suffix in ("", ".json", "/events"):
        assert table.first.get(private.path + suffix).status == 404
    assert table.state["moves"] == private.state["moves"] == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a1", "a1 is already taken"),
        ("c3\nd4", "Did you mean"),
        ("c3\nif a1 then b2", "a1"),
        ("", "no command"),
        ("change password hunter22", "only by mail"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(text, cause, daemon):
    table = Table(daemon, "refused", "a1 b1")
    answer = table.say(table.first, text)
    assert answer.status == 400 and cause in answer.json["error"]
    assert table.state["moves"] == ["a1", "b1"]


def test_a_bad_form_is_refused(daemon):
    table = Table(daemon, "form")
    assert table.say(table.first, "c3", revision="x").status == 400
    assert table.say(table.first, "c3\n" + "x" * 70_000).status == 413


def test_a_session_alone_cannot_give_the_account_away(daemon):
    table = Table(daemon, "keep")
    answer = table.say(table.first, "change address thief@example.org")
    assert answer.json["notes"] == ["We have sent you a mail about that."]
    Player(daemon, "keep1@example.org").expect("confirm")
    assert table.first.post("/me", text="change address thief@example.org").status == 400
    assert not daemon.sink.inboxes["thief@example.org"]


def test_offers_notes_and_plans_stay_with_those_whom_they_concern(daemon, site):
    table = Table(daemon, "offer", "d5 m12", "twixt")
    first, second = table.first, table.second
    with Events(Visitor(site), table.path) as public, Events(first, table.path) as own:
        assert public.next()["revision"] == own.next()["revision"] == 2
        assert table.say(second, "if f6 then m14").json["notes"]
        table.say(second, "my <secret>", command="note")
        for _ in range(2):
            table.say(second, "<b>hello</b>", command="chat", nonce="same")
        assert own.next()["revision"] == 2
        page = first.get(table.path)
        assert page.words("chat") == "offer2 <b>hello</b>"
        assert not re.search("secret|m14", page.words())
        assert "my <secret>" in second.get(table.path).words("notes")
        assert "hello" not in fetch(site + table.path).text

        table.say(second, "undo")
        (seen,) = set(first.get(table.path).all("//*[@id='question']//*[@name='offer']/@value"))
        table.say(second, "draw")
        assert table.say(first, "accept", offer=seen).status == 400
        assert table.say(first, "yes").json["result"] == {"winner": None, "end": "agreed"}
        assert public.next()["result"], "a spectator hears of nothing before the end"
    assert table.say(first, "rematch").json["opened"] > table.number
    with arranging(daemon) as tx:
        admin.erase(tx, "offer2")
    assert first.get(table.path).words("chat") == ""


def test_a_stream_follows_other_processes_and_ends_with_its_session(daemon):
    table = Table(daemon, "ends", private=True)
    with Events(table.first, table.path) as ended, Events(table.second, table.path) as kept:
        ended.next(), kept.next()
        with arranging(daemon) as tx:
            end_session(tx, table.first.session)
            resign_board(tx, tx.store.boards.get(table.number), 0)
        assert kept.next()["result"] == {"winner": "ends2", "end": "resign"}
        assert ended.next() is None


def test_streams_past_the_limit_are_refused(daemon):
    table = Table(daemon, "many")
    with ExitStack() as stack:
        count = MOST_STREAMS_OF_ONE + 1
        streams = [stack.enter_context(Events(table.first, table.path)) for _ in range(count)]
        assert [each.status for each in streams] == [200] * MOST_STREAMS_OF_ONE + [429]
    wait_for(lambda: Events(table.first, table.path).close() == 200, "room for a stream")


def test_an_invitation_is_accepted_by_its_button_once(daemon, site):
    host, guest = Visitor.signed_in(daemon, "inviter"), Visitor(site)
    form = {"game": "hex", "against": "friend", "opponent": "new@example.org", "nonce": "1"}
    path = host.post("/new", size="5", second="on", **form).headers["Location"][1:]
    host.post("/new", size="5", second="on", **form)
    invitation = Player(daemon, "new@example.org").expect("invite")
    link = urlsplit(re.search(r"\S+/login/\S+", invitation.text)[0]).path
    assert "inviter invites you" in guest.get(link).words()
    assert host.get(f"{path}.json").json["to_move"] is None
    assert guest.post(link.replace("/login/", "/login/a")).status == 410

    assert guest.post(link).headers["Location"] == f"..{path}"
    assert guest.post(path, JSON, text="c3", revision=0).json["moves"] == ["c3"]
    assert Visitor(site).post(link).status == 410
    assert len(host.get("/me").all("//a[contains(@href, 'board/')]")) == 1


def test_a_declined_games_link_says_so(daemon, site):
    table = Table(daemon, "declined")
    table.say(table.second, "decline")
    page = fetch(site + table.path)
    assert said("results.reason.declined") in page.words() and "declined1" not in page.text
    assert said("results.reason.declined") in table.first.get(table.path).words("status")


def test_a_list_a_preview_and_a_result_link_to_the_site(daemon, site):
    table, player = Table(daemon, "links", "a1 b1"), Player(daemon, "links1@example.org")
    player.write("list")
    assert f"{site}/me\n" in player.expect("info").text
    assert link_in(player.last).startswith(f"{site}{table.path}#1")
    player.reply(f"hex preview {table.number} c3")
    assert link_in(player.read()).endswith(".2.0")
    table.say(table.first, "resign")
    assert f"{site}/game/hex#standings" in player.expect("result").text


def test_no_error_on_the_page_tells_the_player_to_reply_to_a_mail(daemon):
    table = Table(daemon, "errors")

    def error(player, text):
        answer = table.say(player, text).json
        assert "error" in answer, (text, answer)
        return answer["error"]

    table.say(table.first, "b2")
    errors = [error(table.first, text) for text in ("c3", "accept")]
    errors += [error(table.second, text) for text in ("accept", "c3#9", "c3\nd4", "z99")]
    table.say(table.second, "c3")
    table.say(table.first, "resign")
    errors.append(error(table.second, "e5"))
    assert not [each for each in errors if re.search("(?i)reply|mail|below", each)]
