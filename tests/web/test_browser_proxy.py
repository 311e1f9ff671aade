"""Chromium behind real Caddy, with the shipped Caddyfile."""

from playwright.sync_api import expect

from tests.hosting.proxies import Caddy
from tests.live import Daemon, Player, Sink
from tests.web.browsing import PHONE, move
from tests.web.visiting import code_in


def test_two_newcomers_join_by_code_and_play_live_through_a_restart(visit, tmp_path):
    def join(name):
        page = visit(f"{caddy.url}/login", ignore_https_errors=True, **PHONE)
        page.locator("#address").fill(address := f"{name}@example.org")
        page.get_by_role("button", name="Mail me a code").tap()
        page.locator("#code").fill(code_in(Player(daemon, address).expect("info")))
        page.get_by_role("button", name="Sign in", exact=True).tap()
        page.wait_for_url("**/me*")
        return page

    with (
        Caddy() as caddy,
        Sink() as sink,
        Daemon(tmp_path, sink, settings=caddy.settings + "computer.enabled = false") as daemon,
    ):
        host, guest = join("host"), join("guest")
        host.locator("#seek-live").tap()
        host.get_by_role("radio", name="Hex").tap()
        host.locator("summary", has_text="More").tap()
        host.get_by_label("Size").fill("3")
        host.get_by_role("button", name="Begin").tap()
        guest.locator("#lobby").get_by_role("button", name="Play").tap()
        move(host, "a1")
        move(guest, "b1")
        expect(host.locator("#your-move")).to_be_visible()

        with host.expect_response(lambda response: response.status == 502):
            daemon.stop()
        expect(host.locator("#offline")).to_be_visible()
        daemon.start()
        expect(host.locator("#offline")).to_be_hidden()
        move(host, "a2")
        move(guest, "b2")
        move(host, "a3")
        expect(guest.locator("#status.lost")).to_be_visible()
        (session,) = [each for each in host.context.cookies() if each["name"] == "pbem_session"]
        assert session["secure"]
        assert session["value"] not in caddy.log()
