"""The pages in Chromium, against the real daemon."""

import re
from urllib.parse import parse_qs, unquote, urlsplit

from playwright.sync_api import expect

from pbem.rules.catalog import all_games
from tests.live import Daemon, Sink, compose, play, start_game
from tests.web.browsing import PHONE, box_of, tap
from tests.web.visiting import WEB, add_board, arranging, fetch, link_in, site_of


def pair(tag):
    return f"host@{tag}.example.org", f"guest@{tag}.example.org"


def expect_draft(page, move):
    cell = re.match(r"[a-z]+\d+", move)
    expect(page.locator("#by-hand kbd")).to_have_text(move)
    expect(page.locator("#send")).to_have_text(
        f"Send {cell[0]} by mail" if cell else "Send by mail"
    )
    expect(page.locator("#send")).to_be_in_viewport(ratio=1)


def send(page, daemon, player):
    """Do with the button's link what a mail program would."""
    link = urlsplit(page.locator("#send").get_attribute("href"))
    assert link.scheme == "mailto"
    fields = parse_qs(link.query)
    mail = compose(player.address, fields["body"][0])
    mail.replace_header("To", unquote(link.path))
    mail["Subject"] = fields["subject"][0]
    assert daemon.submit(mail) == 250
    return mail


def test_a_long_move_in_twixt_is_tapped_on_a_phone_and_sent(visit, daemon):
    host, guest = start_game(daemon, "twixt", addresses=pair("twixt"))
    # Red's d5-e7 keeps d6 from linking to f5.
    play((host, guest), ["d5", "r17", "e7", "s19", "f5", "m12", "d6", "m14"])
    page = visit(link_in(host.last), **PHONE)
    expect(page.locator("#your-move")).to_be_visible()
    assert "#" not in page.url
    zoom = page.get_by_role("button", name="Zoom in")
    expect(zoom).to_be_in_viewport(ratio=1)
    assert zoom.bounding_box()["y"] >= page.locator("main").bounding_box()["y"], "below the menu"

    tap(page, "g7", aside=12)  # A finger is wider than a hole, so the first tap zooms in.
    expect_draft(page, "h7")
    assert box_of(page, '[data-move="g7"]')["width"] > 36
    expect(page.locator(".names text", has_text="g7")).to_be_in_viewport()
    for slip in ("e7", "h7", "d5e7"):  # One's own peg, the same hole again, and a link itself.
        tap(page, slip)
    tap(page, "h7")
    expect_draft(page, "h7")
    page.get_by_role("button", name="Remove a link").tap()
    tap(page, "d5e7")
    expect_draft(page, "h7-d5e7")
    expect(page.locator("#removes")).to_have_text("This move removes the link d5–e7.")
    tap(page, "g7", aside=12)
    expect_draft(page, "g7-d5e7")
    page.get_by_role("link", name="Link d6–f5").tap()
    expect_draft(page, "g7-d5e7+d6f5")
    assert "try" not in page.url
    page.set_viewport_size({"width": 750, "height": 340})
    page.reload()
    expect_draft(page, "g7-d5e7+d6f5")
    page.locator("#clear").tap(trial=True)

    assert send(page, daemon, host)["To"] == host.last["Reply-To"]
    assert "g7-d5e7+d6f5" in guest.expect("board").text
    expect(page.locator("#move-9")).to_contain_text("g7-d5e7+d6f5")
    expect(page.locator("#send")).to_be_hidden()
    links = page.locator('[data-link][data-side="0"]')
    names = set(links.evaluate_all("shapes => shapes.map(shape => shape.dataset.link)"))
    assert names == {"d6f5", "e7f5", "f5g7"}

    guest.reply("k11")
    expect(page.locator("#caption")).to_contain_text("guest played k11")
    expect(page.locator("#outdated")).to_be_visible()
    host.expect("board")
    page.goto(link_in(host.expect("board")))  # only the fragment differs
    expect(page.locator("#outdated")).to_be_hidden()
    assert "#" not in page.url

    keys = {re.search(r"\+(\w+)@", mail["Reply-To"])[1] for mail in host.inbox}
    asked = " ".join(f"{request.url} {request.headers}" for request in page.sent)
    assert not any(key in asked + daemon.log for key in keys)


def test_random_links_is_played_on_a_private_board_without_plus_addresses(visit, tmp_path):
    with Sink() as sink, Daemon(tmp_path, sink, *WEB, settings="plus_addresses = false") as daemon:
        host, guest = start_game(daemon, "randomlinks", "-private")
        page = visit(link_in(host.last), **PHONE)
        page.reload()  # as a phone does to a tab that was in the background
        tap(page, "h8")
        expect_draft(page, "h8")
        expect(page.get_by_role("link", name="Swap")).to_be_hidden()
        assert send(page, daemon, host)["To"] == "games@example.org"
        assert guest.expect("board")["X-PBeM-Moves"] == "1"
        expect(page.locator("#status")).to_contain_text("guest is to move")

        other = visit(link_in(guest.last), **PHONE)
        tap(other, "a1")
        expect_draft(other, "a1")
        other.get_by_role("link", name="Swap").tap()
        expect_draft(other, "swap")
        send(other, daemon, guest)
        expect(page.locator("#caption")).to_contain_text("guest swapped")

        shared = visit(page.url, **PHONE)
        tap(shared, "a1")
        expect(shared.locator("#caption")).to_contain_text("a1")
        expect(shared.locator("#send")).to_be_hidden()
        expect(shared.locator("#onlooker")).to_be_visible()
        referers = {request.all_headers().get("referer") for request in page.sent}
        assert referers <= {None, "", f"{site_of(daemon)}/"}
        assert urlsplit(page.url).query[2:] not in daemon.log


def test_the_keyboard_steps_and_tries_a_line_that_outlasts_a_new_move(visit, daemon):
    host, guest = start_game(daemon, "hex", "-size=5", pair("hex"))
    play((host, guest), ["a1", "b1", "a2"])
    page = visit(link_in(host.last).partition("#")[0])
    caption = page.locator("#caption")
    for key in ("Home", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    expect(caption).to_contain_text(re.compile(r"Move 2 of 3\. guest\d* played b1"))

    page.locator("#picture").focus()
    for key in ("Enter", "ArrowRight", "Enter", "ArrowDown", "ArrowUp", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#try")).to_have_value("c3 d3 e3")
    page.keyboard.press("Enter")
    expect(caption).to_contain_text("e3 is already taken")

    guest.reply("e5")
    expect(page.locator("#move-4")).to_contain_text("e5")
    expect(page.locator("#trial kbd")).to_have_text("e3")
    assert "e3" in fetch(page.url).words("trial")
    page.locator("#back").press("Enter")
    expect(page.locator("#try")).to_have_value("c3 d3")
    expect(page.locator("#back")).to_be_focused()


def test_steps_and_lines_need_no_script(visit, daemon, site):
    with arranging(daemon) as tx:
        board = add_board(tx, "y", "a1 b1 c1", private=True)
        token = tx.store.meta.keyring().view_token(board.number)
    page = visit(f"{site}/board/{board.number}?t={token}", java_script_enabled=False)
    page.locator("#back").click()
    page.locator("#trying summary").click()
    page.locator("#try").fill("C1, d2")
    page.locator("#try").press("Enter")
    expect(page.locator("#trial kbd")).to_have_text("d2")
    expect(page.locator("#try")).to_have_value("c1 d2")


def test_every_page_fits_a_phone_and_follows_dark_mode(visit, daemon, site):
    longest = ("w" * 20, "m" * 20)
    with arranging(daemon) as tx:
        paths = [f"board/{add_board(tx, g.name, '', longest).number}" for g in all_games()]
    paths += [f"game/{game.name}" for game in all_games()]
    page = visit(site, color_scheme="dark", **PHONE)
    for path in ("", "me", "boards", "players", f"player/{longest[0]}", *paths):
        page.goto(f"{site}/{path}")
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
    shade = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", shade))) < 64
