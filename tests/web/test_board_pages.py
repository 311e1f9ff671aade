import io
import json
import re
from urllib.parse import urlencode, urljoin

import pytest
from PIL import Image

from pbem.pictures.png import render_png
from pbem.pictures.svg import render_svg
from pbem.rules.catalog import all_games
from pbem.rules.records.read import read_records
from tests.live import Player, play, start_game
from tests.web.visiting import add_board, arranging, fetch, link_in

FORMATS = ("", ".txt", ".png", ".svg", ".sgf")
BLOCKED = "d5 r17 e7 s19 f5 m12 d6 m14"
"""Red's d5-e7 keeps d6 from linking to f5."""


@pytest.fixture
def board_at(daemon, site):
    def make(*arguments, **options):
        with arranging(daemon) as tx:
            return f"{site}/board/{add_board(tx, *arguments, **options).number}"

    return make


def tried(answer):
    return answer.all("//*[@id='try']/@value")[0].split()


def facts(answer):
    return json.loads(answer.all("//*[@id='view']/@data-facts")[0])


@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
def test_each_download_shows_the_position(game, daemon, site):
    with arranging(daemon) as tx:
        move = add_board(tx, game.name).position.example_move()
        board = add_board(tx, game.name, move)
    page, text, png, svg, sgf = (fetch(f"{site}/board/{board.number}{end}") for end in FORMATS)
    assert f"red played {board.moves[0].text}" in page.words("caption")
    assert "12 days left" in page.words("summary")
    assert board.position.diagram() in text.text
    served = Image.open(io.BytesIO(png.content), formats=["PNG"])
    assert served == Image.open(io.BytesIO(render_png(board.position.scene())))
    assert svg.text == render_svg(board.position.scene())
    assert svg.headers.get_content_type() == "image/svg+xml"
    assert f"{game.name}-{board.number}" in sgf.headers.get_filename()
    (replay,) = read_records(sgf.content)
    assert replay.position == board.position


def test_the_step_links_lead_through_a_game_with_a_swap(board_at):
    url, seen = board_at("hex", "a1 swap b2"), []
    for step in ("first", "forward", "forward", "forward", "back"):
        url = urljoin(url, fetch(url).all(f"//a[@id='{step}']/@href")[0])
        seen.append(fetch(url).words("status"))
    swapped = "Move 1 of 2. black swapped."
    latest = "black is to move. red played b2."
    assert seen == ["Move 0 of 2.", "Move 1 of 2. red played a1.", swapped, latest, swapped]


@pytest.mark.parametrize(
    ("line", "tap", "then"),
    [
        ("", "g7", "g7"),
        ("g7", "k11", "g7 k11"),
        ("", "d5e7", "-d5e7"),
        ("-d5e7", "e7f5", "-d5e7,e7f5"),
        ("-d5e7", "d5e7", ""),
        ("-d5e7", "g7", "g7-d5e7"),
        ("g7", "f5g7", "g7-f5g7"),
        ("g7-f5g7", "f5g7", "g7"),
        ("g7-d5e7", "d6f5", "g7-d5e7+d6f5"),
        ("g7-d5e7+d6f5", "d6f5", "g7-d5e7"),
        ("g7", "r17s19", "g7 ?-r17s19"),
        ("g7 ?-r17s19", "k11", "g7 k11-r17s19"),
        ("9.G7 - d5e7, f5g7 10. k11", "m3", "g7-d5e7,f5g7 k11 m3"),
        ("g7-d5e7,f5g7+d6f5", "instead h4", "h4-d5e7+d6f5"),
        ("g7", "instead h4", "h4"),
    ],
)
def test_taps_write_a_long_move(line, tap, then, board_at):
    *instead, target = tap.split()
    query = urlencode({"try": line, "tap": target} | dict.fromkeys(instead, 1))
    page = fetch(f"{board_at('twixt', BLOCKED)}?{query}")
    assert tried(page) == then.split()
    assert not page.all("//*[@id='problem']")


@pytest.mark.parametrize(
    ("query", "cause", "kept"),
    [
        ("try=g7&tap=a5&instead=1", "a5 is in Black's border column", ["g7"]),
        ("tap=r17s19", "r17s19 is Black's link, not yours", []),
        ("try=g7&tap=d6f5", "would cross your own link d5e7", ["g7"]),
        ("try=g7+g7+h9", "g7 is already taken", ["g7"]),
        ("try=%3Cscript%3E%22", '"<script>"" is not a move', []),
    ],
)
def test_the_referee_says_why_not(query, cause, kept, board_at):
    page = fetch(f"{board_at('twixt', BLOCKED)}?{query}")
    assert cause in page.words("caption")
    assert facts(page)["move"] == next(iter(kept), None)
    assert not page.all("//script[not(@src)]")


def test_a_lifted_link_leaves_the_picture_and_can_be_put_back(board_at):
    page = fetch(f"{board_at('twixt', BLOCKED)}?try=-d5e7")
    assert page.all("//*[@data-side='0']/@data-link") == ["e7f5"]
    assert page.words("tools").startswith("Link d5–e7")
    assert facts(fetch(board_at("twixt", BLOCKED, pp=True)))["linkSides"] == []


def test_a_preview_changes_nothing_and_shows_a_win(board_at):
    url = board_at("hex", "a1", size=2)
    assert "ends the game" in fetch(f"{url}?try=b1+a2").words("caption")
    assert "Then, not played: b1 a2" in fetch(f"{url}.txt?try=b1+a2").text
    assert fetch(url).words("status").startswith("black is to move")
    assert fetch(url, "POST", "try=b1").status == 401


@pytest.mark.parametrize(
    "query", ["?at=-1", "?at=x", "?try=" + "pass+" * 101, "?try=" + "a" * 2001, ".png?try=z99"]
)
def test_a_bad_query_is_refused(query, board_at):
    assert fetch(board_at("star") + query).status == 400


def test_a_link_to_moves_that_were_taken_back_shows_the_game_as_it_is(board_at):
    assert "red played a1" in fetch(f"{board_at('hex', 'a1')}?at=3&try=b2").words("caption")


def test_a_line_is_read_as_our_mails_print_it(board_at):
    page = fetch(f"{board_at('hex')}?{urlencode({'try': '1.e3 (swap) 2.b4'})}")
    assert tried(page) == ["e3", "swap", "b4"]


def test_a_private_board_is_like_an_unknown_one_without_its_own_token(daemon, site, board_at):
    host, _ = start_game(daemon, "hex", "-private")
    url, _, token = link_in(host.last).partition("#")[0].partition("?t=")
    other = board_at("hex", private=True)
    key = host.last["Reply-To"].partition("+")[2].partition("@")[0]
    for end in FORMATS:
        unknown = fetch(f"{site}/board/99999{end}")
        assert unknown.status == 404
        for query in ("", "?t=", f"?t={key}", "?t=%C3%A9", "?at=x", "?try=a1"):
            hidden = fetch(url + end + query)
            assert (hidden.status, hidden.words()) == (404, unknown.words())
        assert fetch(f"{other}{end}?t={token}").status == 404
        shown = fetch(f"{url}{end}?t={token}")
        assert (shown.status, shown.headers["Cache-Control"]) == (200, "no-store")


def test_an_invited_stranger_is_not_shown(daemon, site):
    host = Player(daemon, "host@inviting.example.org")
    host.write("hex challenge stranger@example.org")
    host.expect("confirm")
    host.reply("yes")
    number = Player(daemon, "stranger@example.org").expect("invite")["X-PBeM-Board"]
    assert fetch(f"{site}/board/{number}").status == 404
    assert fetch(f"{site}/player/stranger").status == 404
    assert "stranger" not in fetch(f"{site}/players").text + fetch(f"{site}/boards").text


def test_no_page_holds_an_address_a_message_or_a_plan(daemon, site):
    addresses = ("host@hidden.example.org", "guest@hidden.example.org")
    host, guest = start_game(daemon, "hex", addresses=addresses)
    play((host, guest), ["a1\nif k10 then k11\nGood luck, old friend"])
    assert "old friend" in guest.last.text
    assert "k11" in host.last.text
    url = link_in(host.last).partition("#")[0]
    players = [urljoin(url, link) for link in fetch(url).all("//*[@class='name']//a/@href")]
    pages = [url, f"{url}.txt", f"{url}.sgf", site, f"{site}/players", f"{site}/boards", *players]
    for text in (fetch(page).text for page in pages):
        shown = re.sub('data-move="k1[01]"', "", text)
        assert not re.search("hidden.example|old friend|k10|k11", shown)
