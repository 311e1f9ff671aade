"""The board's page never misleads: on a slow or broken network, or after a slip of the finger."""

from itertools import count

import pytest
from playwright.sync_api import expect

from pbem.club.terms import Terms
from tests.web.browsing import DESKTOP, PHONE, box_of, move, stop_clock, tap, tap_again
from tests.web.visiting import Visitor, add_board, arranging

LIVE = Terms(days=None, minutes=10)
COUNT_TONES = """() => {
    window.tones = 0;
    Object.assign(OscillatorNode.prototype, {start: () => tones++, stop: () => {}});
}"""
_tags = count()


class Table:
    """A board that the first player has open on a phone. The second one plays by POST."""

    def __init__(self, daemon, visit, network, moves="", game="hex", **options):
        self.handles = [f"{name}{tag}" for tag in [next(_tags)] for name in ("own", "other")]
        with arranging(daemon) as tx:
            self.number = add_board(tx, game, moves, self.handles, **{"size": 5} | options).number
        self.path = f"/board/{self.number}"
        self.own, self.other = (Visitor.signed_in(daemon, each) for each in self.handles)
        self.page = visit(self.own.site + self.path, self.own.session, network, **PHONE)

    @property
    def state(self):
        return self.other.get(f"{self.path}.json").json

    def opponent_says(self, text):
        fields = {"text": text, "revision": self.state["revision"]}
        assert self.other.post(self.path, {"Accept": "application/json"}, **fields).status == 200


@pytest.fixture
def table_with(daemon, visit, network):
    return lambda *moves, **options: Table(daemon, visit, network, *moves, **options)


def shown_pieces(page):
    return page.locator("#picture :is(.pieces, .before) > g:visible").count()


def test_a_tap_shows_at_once_and_play_sends_what_is_shown(table_with, network):
    table = table_with()
    page = table.page
    tap(page, "b2")
    expect(page.locator("#clear")).to_be_visible()
    network.flowing.clear()
    for cell in ("a1", "e5"):
        tap(page, cell)
        assert page.locator("#play button").inner_text() == f"Play {cell}"
    piece, cell = (box_of(page, each) for each in (".tapped .black", '[data-move="e5"]'))
    assert cell["x"] < piece["x"] < piece["x"] + piece["width"] < cell["x"] + cell["width"]
    assert shown_pieces(page) == 0, "b2 is gone"
    page.locator("#play button").tap()
    tap(page, "c3")
    network.flowing.set()
    expect(page.locator("#to-move")).to_be_visible()
    assert table.state["moves"] == ["e5"]


def test_a_move_that_changes_links_waits_until_it_is_shown(table_with, network):
    page = table_with("b2 f2 c4 f3", game="twixt", size=7).page
    page.locator("#unlink").tap()
    tap(page, "b2c4")
    expect(page.locator("#removes")).to_be_visible()
    network.flowing.clear()
    tap(page, "d6")
    expect(page.locator("#play button")).to_be_disabled()
    network.flowing.set()
    expect(page.locator("#play button")).to_have_text("Play d6")
    expect(page.locator("#play [name=text]")).to_have_value("d6-b2c4")


def test_a_winning_move_can_give_way_to_another(table_with):
    page = table_with("a1 b1", size=2).page
    tap(page, "a2")
    expect(page.locator("#chosen")).to_contain_text("ends the game")
    tap(page, "b2")
    expect(page.locator("#play button")).to_have_text("Play b2")


def test_a_dead_stream_brings_a_warning_and_the_new_position(table_with, network):
    table = table_with("a1 b1 a2", terms=LIVE)
    page = table.page
    table.opponent_says("hello")
    expect(page.locator("#chat")).to_contain_text("hello")
    stop_clock(page)
    network.drops_events = True
    table.opponent_says("b2")
    page.clock.run_for(7100)
    expect(page.locator("#offline")).to_be_in_viewport()
    expect(page.locator("#play")).to_be_visible()
    expect(page.locator('[data-clock="0"]')).to_have_text("?:??")
    network.drops_events = False
    page.clock.run_for(2100)
    expect(page.locator("#offline")).to_be_hidden()
    expect(page.locator("#your-move")).to_be_visible()


@pytest.mark.parametrize("terms", [LIVE, Terms()], ids=["live", "by mail"])
def test_the_error_of_a_restart_goes_when_the_site_is_back(terms, table_with, network):
    table = table_with("a1 b1", terms=terms)
    page = table.page
    network.go_down()
    expect(page.locator("#offline")).to_be_visible()
    tap(page, "c3")
    page.get_by_role("button", name="Play c3").tap()
    expect(page.locator("#refusal")).to_be_visible()
    network.is_down = False
    page.clock.run_for(2100)
    expect(page.locator("#trouble p")).to_have_count(0)
    page.get_by_role("button", name="Play c3").tap()
    expect(page.locator("#to-move")).to_be_visible()


def test_back_after_signing_out_shows_the_sign_in_page(table_with):
    table = table_with("a1 b1", private=True)
    page = table.page
    table.opponent_says("a secret")
    expect(page.locator("#chat")).to_contain_text("a secret")
    page.goto(f"{table.own.site}/me")
    page.get_by_role("button", name="Sign out", exact=True).tap()
    expect(page.locator("#address")).to_be_visible()
    while table.path not in page.url:
        page.go_back()
    expect(page.locator("#address")).to_be_visible()
    assert "secret" not in page.content()


@pytest.mark.parametrize("private", [False, True])
def test_signing_out_elsewhere_is_told_and_loses_no_text(private, table_with):
    table = table_with("a1 b1", private=private)
    page = table.page
    page.locator("#chat-text").fill("half a thought")
    table.own.post("/logout")
    tap(page, "c3")
    expect(page.locator("#signed-out")).to_be_in_viewport()
    page.locator("#give-up").tap()
    for form in ("play", "chat-form", "do-resign-0"):
        with page.expect_response(lambda response: response.request.method == "POST") as answer:
            page.locator(f"#{form} button").tap()
        assert answer.value.status == 401
        expect(page.locator("#signed-out")).to_be_in_viewport()
    expect(page.locator("#chat-text")).to_have_value("half a thought")
    assert (table.state["moves"], table.state["result"]) == (["a1", "b1"], None)


def test_an_offer_is_seen_during_a_preview(table_with):
    table = table_with("b2 f2", game="twixt", size=7)
    page = table.page
    tap(page, "c4")
    place = box_of(page, "#play")
    table.opponent_says("draw")
    expect(page.locator("#asked")).to_be_in_viewport(ratio=1)
    expect(page.locator("#play button")).to_have_text("Play c4")
    assert box_of(page, "#play") == place


@pytest.mark.parametrize("terms", [LIVE, Terms()], ids=["live", "by mail"])
def test_a_move_does_not_silently_end_an_offer_that_was_not_yet_shown(terms, table_with, network):
    table = table_with("b2 f2", game="twixt", size=7, terms=terms)
    page = table.page
    network.flowing.clear()
    tap(page, "c4")
    table.opponent_says("draw")
    page.locator("#play button").tap()
    network.flowing.set()
    if terms.is_live:  # Or offers could keep a player from moving until their time is up.
        expect(page.locator("#told")).to_contain_text("draw")
    else:
        expect(page.locator("#asked")).to_be_visible()
    assert len(table.state["moves"]) == 2 + terms.is_live


def test_a_declined_draw_is_told_until_the_position_changes(table_with):
    table = table_with("b2 f2 c4", game="twixt", size=7)
    page = table.page
    page.get_by_role("button", name="Offer a draw").tap()
    expect(page.locator("#own-offer")).to_be_visible()
    table.opponent_says("no")
    expect(page.locator("#told")).to_contain_text("declined")
    tap(page, "e5")
    expect(page.locator("#trial")).to_be_visible()
    table.opponent_says("f4")
    expect(page.locator("#your-move")).to_be_visible()
    expect(page.locator("#told")).to_be_empty()
    expect(page.locator("#trial")).to_be_hidden()


def test_a_double_tap_on_the_winning_move_is_one_action(table_with):
    table = table_with("a1 b1", size=2)
    page = table.page
    tap(page, "a2")
    stop_clock(page)
    place = box_of(page, "#play button")
    tap_again(page, place)
    tap_again(page, place)
    expect(page.locator("#status.won")).to_be_in_viewport(ratio=1)
    rematch = page.get_by_role("button", name="Rematch")
    tap_again(page, rematch.bounding_box())
    page.clock.run_for(1000)
    expect(rematch).to_be_enabled()
    assert sum(request.method == "POST" for request in page.sent) == 1


def test_next_board_takes_each_in_turn_and_the_title_counts_them(daemon, site, visit):
    with arranging(daemon) as tx:
        boards = [add_board(tx, "hex", "", ("busy", f"b{n}"), size=3) for n in range(4)]
    session = Visitor.signed_in(daemon, "busy").session
    page = visit(f"{site}/board/{boards[2].number}", session, **DESKTOP)
    for index in (3, 0, 1, 2):
        page.locator("#next-board").click()
        expect(page.locator("h1")).to_have_text(f"Hex Board {boards[index].number}")
    assert page.title().startswith("(4) Hex ")
    with arranging(daemon) as tx:
        add_board(tx, "hex", "", ("busy", "late"), size=3)
    page.wait_for_function("() => document.title.startsWith('(5) ')")


def test_unsent_chat_outlasts_a_move_and_the_next_board(daemon, table_with):
    table = table_with()
    page = table.page
    with arranging(daemon) as tx:
        following = add_board(tx, "hex", "", table.handles, size=3)
    page.locator("#chat-text").fill("I was going to say")
    move(page, "c3")
    expect(page.locator("#to-move")).to_be_visible()
    page.locator("#next-board").tap()
    expect(page.locator("h1")).to_contain_text(str(following.number))
    page.go_back()
    expect(page.locator("#chat-text")).to_have_value("I was going to say")


def test_a_live_game_has_one_tap_presence_a_sound_and_a_mark_for_chat(table_with, visit):
    table = table_with("a1 b1", terms=LIVE)
    page = table.page
    page.evaluate(COUNT_TONES)
    for part in ('[data-clock="0"]', '[data-clock="1"]', "#picture", "#play", "#away"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    other = visit(page.url, table.other.session, **DESKTOP)
    expect(page.locator("#here")).to_be_visible()

    page.locator("#one-tap").tap()
    tap(page, "a2")
    move(other, "b2")
    page.wait_for_function("() => tones === 1")
    page.locator("#sound").tap()
    tap(page, "a3")
    move(other, "b3")
    expect(page.locator("#move-6")).to_be_attached()
    assert page.evaluate("tones") == 1

    page.evaluate("scrollTo(0, 0)")
    table.opponent_says("hello")
    page.locator("#unread").tap()
    expect(page.locator("#chat")).to_be_in_viewport()
    expect(page.locator("#unread")).to_be_hidden()
    other.close()
    expect(page.locator("#away")).to_be_visible()


def test_the_keyboard_and_a_screen_reader_can_play_a_long_move(table_with):
    table = table_with("b2 f2 c4 f3 d6 f4", game="twixt", size=7)
    page, keys = table.page, table.page.keyboard
    expect(page.locator("#picture")).to_have_accessible_description(
        "Red: b2, c4, d6. Black: f2, f3, f4. Links: b2–c4, c4–d6."
    )
    page.locator("#picture").focus()
    expect(page.locator("#cursor")).to_have_text("d4: empty.")
    keys.press("ArrowLeft")
    expect(page.locator("#cursor")).to_have_text("c4: Red. Linked to b2, d6.")
    page.locator("#unlink").press("Enter")
    keys.press("ArrowRight")
    expect(page.locator("#cursor")).to_have_text("Link b2–c4")
    keys.press("Enter")
    expect(page.locator("#removes")).to_be_visible()
    keys.press("Enter")
    expect(page.locator("#play button")).to_have_text("Play d4")
    expect(page.locator("#picture")).to_be_focused()
    page.locator("#play button").press("Enter")
    expect(page.locator("[aria-live] #status")).to_contain_text("played d4-b2c4")
    expect(page.locator("#picture")).to_be_focused()
