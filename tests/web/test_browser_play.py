"""Signed-in play in Chromium, against the real daemon."""

import re

from playwright.sync_api import expect

from tests.live import Daemon, Player, Sink, free_port, wait_for
from tests.messages import said
from tests.web.browsing import DESKTOP, PHONE, move
from tests.web.visiting import Visitor, add_board, arranging, member


def events_of(player):
    return [mail["X-PBeM-Event"] for mail in player.inbox]


def test_a_live_game_between_two_browsers_outlasts_a_restart(visit, tmp_path):
    site = f"http://127.0.0.1:{free_port()}"
    with Sink() as sink, Daemon(tmp_path, sink, "--web", site[7:]) as daemon:
        sessions = [Visitor.signed_in(daemon, name).session for name in ("host", "guest")]
        phone = visit(f"{site}/me", sessions[0], **PHONE)
        desk = visit(f"{site}/me", sessions[1], **DESKTOP)
        phone.get_by_role("link", name="Seek a live game").click()
        phone.get_by_role("radio", name="Hex").tap()
        phone.locator("summary", has_text="More").tap()
        phone.get_by_label("Size").fill("3")
        phone.get_by_role("button", name="Begin").click()
        expect(phone.locator("#seeking")).to_contain_text("Stay on this page")
        desk.locator("#lobby").get_by_role("button", name="Play").click()
        move(phone, "a1")
        move(desk, "b1")
        watcher = visit(desk.url, **DESKTOP)
        expect(watcher.locator('[data-clock="0"]')).to_have_text(re.compile(r"^\d:\d\d$"))
        expect(watcher.locator('[data-clock="1"]')).to_have_text("10:00")

        daemon.stop()
        expect(phone.locator("#offline")).to_be_visible()
        daemon.start()
        expect(phone.locator("#offline")).to_be_hidden()
        move(phone, "a2")
        desk.get_by_label("Write to host").fill("well played")
        desk.keyboard.press("Enter")
        expect(phone.locator("#chat")).to_have_text("guest well played")
        move(desk, "b2")
        move(phone, "a3")
        expect(watcher.locator("#status")).to_contain_text("host won")
        expect(desk.locator("#status.lost")).to_be_visible()

        guest = Player(daemon, "guest@example.org")
        wait_for(lambda: "result" in events_of(guest), "the result")
        desk.get_by_role("button", name="Rematch").click()
        expect(desk.locator("h1")).to_have_text("Hex Board 102")
        phone.get_by_role("link", name="To the rematch").click()
        expect(phone.locator("#question")).to_contain_text("guest challenges you")


def test_an_invitee_plays_on_the_page_against_someone_who_plays_by_mail(visit, daemon):
    host, guest = Player(daemon, "byhand@example.org"), Player(daemon, "onpage@example.org")
    host.write(f"hex challenge {guest.address} -size=4")
    host.expect("confirm")
    host.reply("yes")
    host.expect("info")
    page = visit(re.search(r"\S+/login/\S+", guest.expect("invite").text)[0], **PHONE)
    page.get_by_role("button", name="Accept and play").tap()
    host.expect("board")
    host.reply("a1")
    host.expect("board")
    move(page, "b1")

    expect(page.locator("#to-move")).to_be_visible()
    for cell in ("a2", "b2"):
        page.locator(f'[data-move="{cell}"]').tap()
    page.get_by_role("button", name="Store the plan").tap()
    expect(page.locator("#plans kbd")).to_have_text(["a2", "b2"])
    page.get_by_text("Your private notes").tap()
    page.get_by_label("Only you can see this").fill("c3 next")
    page.get_by_role("button", name="Keep").tap()
    expect(page.locator("#notes")).to_contain_text("c3 next")

    host.expect("board")
    host.reply("a2\nyour turn")
    assert "That was a conditional move" in host.expect("board").words
    expect(page.locator("#chat")).to_have_text("byhand your turn")
    host.reply("undo")
    host.expect("board")
    page.get_by_role("button", name="Accept").tap()
    assert said("board_events.undone") in host.expect("board").words
    page.get_by_text("Resign…").tap()
    page.get_by_role("button", name="Yes, resign").tap()
    assert host.expect("result")["X-PBeM-Result"] == "won"


def test_a_sitting_of_ten_boards_from_signing_in_to_the_last_move(visit, daemon, site):
    with arranging(daemon) as tx:
        numbers = [add_board(tx, "hex", "", ("regular", f"o{n}"), size=5).number for n in range(10)]
        regular = Player(daemon, member(tx, "regular").address)
    page = visit(f"{site}/me", **PHONE)
    page.locator("#address").fill(regular.address)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Look in your mail")
    page.goto(re.search(r"\S+/login/\S+", regular.expect("info").text)[0])
    page.get_by_role("button", name="Sign in as regular").tap()
    expect(page.locator("#waiting img")).to_have_count(10)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator("#waiting a").first.tap()
    for number in numbers:
        if number == numbers[5]:
            page.set_viewport_size(DESKTOP["viewport"])
        expect(page.locator("h1")).to_have_text(f"Hex Board {number}")
        move(page, "c3")
    expect(page.locator("#to-move")).to_be_visible()
    page.get_by_role("link", name="My games").click()
    expect(page.locator("h1")).to_have_text("No board waits for you.")
    for n in range(10):
        assert (
            said("board_events.moved", player="regular", move="c3")
            in Player(daemon, f"o{n}@example.org").expect("board").words
        )
    assert events_of(regular) == ["info"]


def test_a_move_whose_answer_is_lost_can_be_sent_again(visit, daemon, site):
    with arranging(daemon) as tx:
        path = f"/board/{add_board(tx, 'hex', '', ('patient', 'other'), size=5).number}"
    player = Visitor.signed_in(daemon, "patient")
    page = visit(site + path, player.session, **DESKTOP)

    def lose_answer(route):
        if route.request.method == "POST":
            route.fetch()
        route.abort()

    page.route("**/events", lambda route: None)
    page.reload()
    page.route(f"**{path}*", lose_answer)
    move(page, "c3")
    expect(page.locator("#trouble")).to_contain_text("It is safe to try again")
    page.route(site + path, lambda route: route.continue_(), times=1)
    page.get_by_role("button", name="Play c3").click()
    expect(page.locator("#refusal")).to_be_hidden()
    page.unroute(f"**{path}*")
    expect(page.locator("#to-move")).to_be_visible()
    assert player.get(f"{path}.json").json["moves"] == ["c3"]
