"""Every page in a browser: accessible in light and dark, and whole on a phone in any language."""

import os
import re
from pathlib import Path

import pytest

from pbem.club.keys import Key, Purpose
from pbem.club.review import Judgement
from pbem.features.challenges.seeks import seek
from pbem.features.competitions import creating, ladders
from pbem.features.consequences import apply_consequences
from pbem.features.play.moves import resign_board
from pbem.features.puzzles.reviews import finish_review, review_of
from pbem.puzzles.shipped import lessons_of, shipped_puzzles
from tests.live import Daemon, Player, Sink
from tests.pseudo import LONG
from tests.web.browsing import DESKTOP, PHONE
from tests.web.test_competition_pages import hold_tournament
from tests.web.visiting import WEB, Visitor, add_board, arranging, member, run_command

ME = "maximiliane-theresia"
_CUT_OFF = """() => [...document.querySelectorAll("body *:not(svg *, .scrolls *, .skip, .unseen)")]
    .filter((each) => each.checkVisibility())
    .filter((each) => each.getBoundingClientRect().right > 360.5
        || (each.matches(".button, .choices label") && each.scrollWidth > each.clientWidth + 1))
    .map((each) => each.outerHTML.slice(0, 120))"""
_SERIOUS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter(({impact}) => ["serious", "critical"].includes(impact))
    .map(({id, nodes}) => `${id}: ${nodes[0].html.slice(0, 120)} ${nodes[0].failureSummary}`)"""


@pytest.fixture(scope="module")
def daemon(tmp_path_factory, pseudo_languages):
    with Sink() as sink, Daemon(tmp_path_factory.mktemp("club"), sink, *WEB) as daemon:
        yield daemon
    assert "Traceback" not in daemon.log


def _games(tx):
    running = add_board(tx, "twixt", "f6 h7 g8 e5", (ME, "bo"), size=12)
    add_board(tx, "hex", "c3", ("cy", ME), size=7)
    for opponent in ("bo", "cy"):
        over = add_board(tx, "hex", "a1 b2 c3", (ME, opponent), size=3)
        resign_board(tx, over, 1)
    tx.store.reviews.request(review := review_of(over), over.first, over.number)
    finish_review(tx, review.id, [Judgement(0.5)] * 4)
    return [f"/board/{running.number}", f"/board/{over.number}", f"/review/{review.id}"]


def _competitions(tx):
    handles = [ME, "bo", "cy", "di", "ed"]
    for system in ("roundrobin", "swiss", "knockout"):
        tournament = hold_tournament(tx, handles, system=system)
        resign_board(tx, tx.store.boards.get(tournament.boards()[0]), 1)
        apply_consequences(tx)
    run_command(tx, member(tx, "bo"), creating.create, game="y")
    for handle in reversed(handles):
        run_command(tx, member(tx, handle), ladders.join, game="hex")
    return ["/tournaments", "/ladder/hex", *(f"/tournament/{number}" for number in range(1, 5))]


def _seeks(tx):
    live, ranged = {"minutes": "10", "increment": "5"}, {"rating": "1400-1700"}
    for handle, game, options in [("bo", "hex", live), ("cy", "star", ranged), (ME, "y", {})]:
        run_command(tx, member(tx, handle), seek, game=game, options=options)


@pytest.fixture(scope="module")
def paths(daemon, site):
    """For a member, and for anyone."""
    with arranging(daemon) as tx:
        own = [*_games(tx), *_competitions(tx)]
        _seeks(tx)
        leaving = tx.store.meta.keyring().write(Key(Purpose.QUIT_DIGEST, member(tx, ME).number))
    own += ["/me", "/new", "/settings", f"/player/{ME}", "/players", "/boards", "/game/twixt"]
    host, asking = Visitor.signed_in(daemon, ME), Visitor(site)
    host.post("/new", game="havannah", against="link")
    asking.post("/login", address="new@example.org")
    mail = Player(daemon, "new@example.org").expect("info")
    links = re.search(r"/join/\w+", host.get("/me").text), re.search(r"/login/\w+", mail.text)
    studies = lessons_of("hex")[0].id, next(iter(shipped_puzzles("hex")))
    anyones = ["/", "/login", "/login/code", "/nowhere", "/puzzles", f"/unsubscribe/{leaving}"]
    return own, [*anyones, *(link[0] for link in links), *(f"/puzzle/{each}" for each in studies)]


def every_page(daemon, site, visit, paths, **device):
    for session, some in zip((Visitor.signed_in(daemon, ME).session, None), paths, strict=True):
        page = visit(site, session, **device)
        for path in some:
            assert page.goto(site + path).status == (404 if path == "/nowhere" else 200), path
            yield path, page


def test_no_page_breaks_on_a_phone_in_a_language_with_long_words(daemon, site, visit, paths):
    faults = {}
    for path, page in every_page(daemon, site, visit, paths, locale=LONG, **PHONE):
        assert page.locator("html").get_attribute("lang") == LONG
        faults[path] = page.evaluate(_CUT_OFF)[:3]
    assert not {path: found for path, found in faults.items() if found}


@pytest.mark.parametrize(("scheme", "device"), [("light", PHONE), ("dark", DESKTOP)])
def test_axe_finds_nothing_serious(daemon, site, visit, paths, scheme, device):
    if not os.environ.get("PBEM_AXE"):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("set PBEM_AXE to the file axe.min.js of npm's axe-core")
    axe, faults = Path(os.environ["PBEM_AXE"]).read_text(), {}
    for path, page in every_page(daemon, site, visit, paths, color_scheme=scheme, **device):
        page.evaluate(f"() => {{ {axe} }}")
        faults[path] = page.evaluate(_SERIOUS)
    assert not {path: found for path, found in faults.items() if found}


def test_the_globe_sets_a_visitor_s_language_and_a_member_s_for_mail_too(daemon, site, visit):
    for session in (None, Visitor.signed_in(daemon, "reader").session):
        page = visit(f"{site}/players?id=x", session, **PHONE)
        page.locator("#languages summary").tap()
        page.get_by_role("button", name="Suomi").tap()
        page.locator(f"html[lang={LONG}]").wait_for()
        assert page.url == f"{site}/players?id=x"
    reader = Player(daemon, "reader@example.org")
    reader.write("help")
    assert reader.expect("info")["Content-Language"] == LONG


def test_a_phone_can_add_the_site_to_its_home_screen(site, visit):
    page = visit(site, **PHONE)
    manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert manifest["errors"] == [] and manifest["manifest"]["startUrl"] == f"{site}/me"
    assert page.request.get(manifest["manifest"]["icons"][0]["url"]).body().startswith(b"\x89PNG")
