"""A newcomer's way in, and a member's buttons, on a phone."""

import re

import pytest
from playwright.sync_api import expect

from pbem.features.competitions import creating, ladders
from tests.live import Player, wait_for
from tests.messages import said
from tests.web.browsing import PHONE, expect_said
from tests.web.visiting import (
    Visitor,
    add_board,
    arranging,
    code_in,
    fetch,
    member,
    run_command,
)


@pytest.fixture
def phone_of(daemon, site, visit):
    def open_page(handle, path):
        return visit(site + path, Visitor.signed_in(daemon, handle).session, **PHONE)

    return open_page


def press(within, name):
    within.get_by_role("button", name=name, exact=True).tap()


def type_code(daemon, page, address):
    page.locator("#code").fill(code_in(Player(daemon, address).expect("info")))
    press(page, "Sign in")


def test_a_first_move_takes_two_taps_and_is_kept_on_joining(daemon, site, visit):
    pytest.importorskip("numba")
    page = visit(site, **PHONE)
    for part in ("#first-board", "#first-game button"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    page.locator('[data-move="c3"]').tap()
    press(page, "Play c3")
    expect(page.locator("#moves")).to_contain_text("c3")
    board = page.url.partition("?")[0]

    page.locator("#sign-in").tap()
    page.locator("#address").fill("new@example.org")
    press(page, "Mail me a code")
    expect(page.locator("#typed-address")).to_have_text("new@example.org")
    type_code(daemon, page, "new@example.org")
    expect(page.locator("#seats")).to_contain_text("new")
    expect(page.locator("#moves")).to_contain_text("c3")
    assert page.url.startswith(board)


def test_a_link_from_a_messenger_begins_a_game(daemon, visit, phone_of):
    host = phone_of("aunt", "/new")
    host.get_by_role("radio", name="Havannah").tap()
    press(host, "Begin")
    page = visit(host.locator("#links input[readonly]").input_value(), **PHONE)
    page.get_by_role("textbox").fill("nephew@example.org")
    press(page, "Accept and play")
    type_code(daemon, page, "nephew@example.org")
    expect(page.locator("h1")).to_contain_text("Havannah")
    expect(host.locator("#waiting")).to_contain_text("nephew")
    expect(host).to_have_title(re.compile(r"^\(1\) "))


@pytest.mark.parametrize(
    ("command", "event"), [("login", "info"), ("hex challenge tapper@example.org", "invite")]
)
@pytest.mark.parametrize("has_script", [True, False])
def test_a_double_tap_on_a_link_s_button_signs_in(
    daemon, visit, network, command, event, has_script
):
    name = f"{event}{has_script}".lower()
    with arranging(daemon) as tx:
        writer = Player(daemon, member(tx, f"{name}host").address)
    reader = writer if event == "info" else Player(daemon, f"{name}@example.org")
    writer.write(command.replace("tapper", name))
    if event == "invite":
        writer.expect("confirm")
        writer.reply("yes")
    link = re.search(r"\S+/login/\w+", reader.expect(event).text)[0]
    page = visit(link, network=network, java_script_enabled=has_script, **PHONE)
    box = page.locator("main button").bounding_box()
    network.flowing.clear()
    for _ in range(2):
        page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
        wait_for(lambda: fetch(link).status == 410, "the link's use")
    network.flowing.set()
    expect(page.locator("#own" if event == "info" else "#typing")).to_be_attached()


def test_play_on_a_seek_that_is_gone_or_excludes_you_tells_why(daemon, visit, site):
    owner, taker = (Visitor.signed_in(daemon, name) for name in ("owner", "taker"))
    owner.post("/me", text="y seek -rating=1900-")
    owner.post("/me", text="star seek")
    page = visit(site, taker.session, **PHONE)
    owner.post("/me", text="star unseek")
    press(page.locator("#lobby li", has_text="Star"), "Play")
    expect_said(page.locator("#problem"), said("refusals.seek_is_gone"))
    page.goto(site)
    press(page.locator("#lobby"), "Play")
    expect_said(page.locator("#problem"), said("refusals.outside_rating_range"))
    assert not taker.get("/me").all("//*[@id='sought'] | //a[contains(@href, 'board/')]")
    owner.post("/me", text="y unseek")


def test_a_live_seek_goes_when_its_owner_leaves(daemon, site, visit, phone_of):
    owner = phone_of("leaver", "/me")
    owner.locator("#seek-live").tap()
    with owner.expect_response("**/me/events"):
        press(owner, "Begin")
    page = visit(site, Visitor.signed_in(daemon, "comer").session, **PHONE)
    owner.close()
    wait_for(lambda: "leaver" not in Visitor(site).get("/").words(), "the seek's end")
    press(page.locator("#lobby li", has_text="leaver"), "Play")
    expect_said(page.locator("#problem"), said("refusals.seek_is_gone"))


def test_an_error_keeps_the_form_for_a_new_game(daemon, phone_of):
    with arranging(daemon) as tx:
        member(tx, "friend")
    page = phone_of("typist", "/new")
    for name in ("Hex", "By id or address", "3 days for each move"):
        page.get_by_role("radio", name=name).tap()
    page.locator("[name=opponent]").fill("freind")
    page.locator("#new summary").tap()
    page.locator("[name=size]").fill("9")
    page.locator("[name=private]").check()
    press(page, "Begin")
    expect(page.locator("#problem")).to_contain_text("freind")
    expect(page.locator("[name=opponent]")).to_have_value("freind")
    page.locator("[name=opponent]").fill("friend")
    press(page, "Begin")
    expect(page.locator("#about")).to_contain_text(re.compile("9×9.*3 days.*private"))
    expect(page.locator("h1")).to_contain_text("Hex")


def test_part_of_an_id_finds_boards(daemon, site, visit):
    with arranging(daemon) as tx:
        add_board(tx, "hex", handles=("marianne", "joanne"))
    page = visit(f"{site}/boards?game=hex", **PHONE)
    for part, result, text in [
        ("xyz", ".empty", "No player"),
        ("Anne", "#which", "joannemarianne"),
        ("mari", ".rows", "marianne"),
    ]:
        page.locator("[name=player]").fill(part)
        press(page, "Find")
        expect(page.locator(result)).to_contain_text(text)
        expect(page.locator("[name=player]")).to_have_value(part)
        expect(page.locator("select")).to_have_value("hex")


def test_buttons_join_challenge_on_and_leave_a_ladder(daemon, site, phone_of):
    with arranging(daemon) as tx:
        run_command(tx, member(tx, "top"), ladders.join, game="hex")
    page = phone_of("climber", "/ladder/hex")
    press(page, "Take part")
    press(page, "Challenge")
    expect(page.locator("h1")).to_contain_text("Hex Board")
    page.goto(f"{site}/ladder/hex")
    expect(page.locator("#ladder")).to_contain_text("Challenging top")
    page.locator("#leaving summary").tap()
    press(page, "Give up your place")
    expect(page.locator("#ladder li")).to_have_count(1)


def test_buttons_enter_and_leave_a_tournament(daemon, phone_of):
    with arranging(daemon) as tx:
        run_command(tx, member(tx, "organiser"), creating.create, game="hex")
        number = tx.store.meta.last_number("tournament")
    page = phone_of("entrant", f"/tournament/{number}")
    press(page, "Take part")
    expect(page.locator("#entrants")).to_contain_text("entrant")
    press(page, "Withdraw")
    expect(page.get_by_role("button", name="Take part")).to_be_visible()


def test_buttons_set_a_vacation_and_the_browser_s_time_zone(daemon, site, visit):
    browser = Visitor.signed_in(daemon, "tourist")
    page = visit(f"{site}/settings", browser.session, timezone_id="Asia/Tokyo", **PHONE)
    expect(page.locator("#zones")).to_have_value("Asia/Tokyo")
    press(page, "Change")
    expect(page.locator("#zone h2")).to_contain_text("Asia/Tokyo")
    press(page, "Begin")
    expect(page.locator("#vacation")).to_contain_text("Away until")
    press(page, "End the vacation")
    expect(page.locator("#days")).to_be_visible()
    for text in ("change address thief@example.org", "vacation 3\nstop", "stop"):
        assert browser.post("/me", text=text).status == 400
