from urllib.parse import urljoin

import pytest

from pbem.features.accounts import identity
from pbem.features.operator import admin as operator
from pbem.features.play.moves import resign_board
from pbem.rules.catalog import all_games, register
from pbem.rules.hex import Hex
from pbem.web.club_pages import PAGE
from tests.live import Daemon, Sink, start_game
from tests.web.visiting import (
    WEB,
    add_board,
    arranging,
    fetch,
    link_in,
    member,
    site_of,
)


class Seventh(Hex):
    name = "seventh"
    title = "Seventh <Game>"


def add_seventh():
    register(Seventh())


def through_pages(url, xpath):
    """What the path finds on each page of a list."""
    pages = []
    while url:
        page = fetch(url)
        pages.append(page.all(xpath))
        url = next((urljoin(url, link) for link in page.all("//a[@rel='next']/@href")), None)
    return pages


def cells(url):
    return [[cell.text_content().strip() for cell in row] for row in fetch(url).all("//tbody/tr")]


def test_the_front_page_tells_how_to_start(site):
    page = fetch(site)
    assert page.all("//form[contains(@action, 'play')]//button")
    assert "mailto:games@example.org?subject=help" in page.all("//a/@href")
    assert len(page.all("//*[@class='cards']//svg")) == len(all_games())


@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
def test_each_game_has_its_rules(game, site):
    page = fetch(f"{site}/game/{game.name}")
    assert "Take turns" in page.words()
    assert page.all("//main//svg")
    assert "-size=N" in page.all("//dt/kbd/text()")
    assert "guest@" not in page.text


def test_a_result_shows_in_the_standings_and_on_the_players_page(daemon, site):
    with arranging(daemon) as tx:
        resign_board(tx, add_board(tx, "star", "e5 e6", ("loser", "winner")), 0)
    assert cells(f"{site}/game/star")[0] == ["1", "winner", "1662?", "1 / 0 / 0"]
    page = fetch(f"{site}/player/Loser")
    assert cells(f"{site}/player/loser") == [["Star", "2", "1338?", "0 / 1 / 0"]]
    assert "winner won" in page.words()


def test_long_lists_come_in_pages_without_private_boards(daemon, site):
    with arranging(daemon) as tx:
        boards = [
            add_board(tx, "y", "", ("busy", f"p{index}"), private=index % 10 == 0, size=5)
            for index in range(PAGE + 10)
        ]
    public = [f"./board/{board.number}" for board in boards[::-1] if not board.terms.private]
    for query in ("player=busy", "game=y"):
        pages = through_pages(f"{site}/boards?{query}", "//*[@class='rows']//@href")
        assert pages == [public[:PAGE], public[PAGE:]]
    first, second = through_pages(f"{site}/players", "//*[@class='rows']//strong/text()")
    assert len(first) == PAGE
    assert {f"p{index}" for index in range(PAGE + 10) if index % 10} <= {*first, *second}
    for path in ("", "boards", "game/y", "player/p50"):
        assert f"board/{boards[50].number}" not in fetch(f"{site}/{path}").text


def test_a_new_id_shows_at_once_and_an_erased_one_is_gone(daemon, site):
    with arranging(daemon) as tx:
        board = add_board(tx, "hex", "a1 b1", ("old", "leaving"))
        identity.rename(tx, member(tx, "old"), "new")
        operator.forget(tx, member(tx, "leaving"))
    assert fetch(f"{site}/player/old").all("//h1/text()") == ["new"]
    assert fetch(f"{site}/player/leaving").status == 404
    page = fetch(f"{site}/board/{board.number}")
    assert "leaving" not in page.text and "old vs" not in page.text
    assert "old" not in fetch(f"{site}/board/{board.number}.sgf").text
    assert page.all("//*[@class='name']//a/text()") == ["new"]


def test_an_id_that_was_never_public_and_a_mere_spectator_have_no_page(daemon, site):
    with arranging(daemon) as tx:
        add_board(tx, "hex", "a1", ("surname", "red"), private=True)
        identity.rename(tx, member(tx, "surname"), "nick")
        add_board(tx, "hex", "a1", ("nick", "red"))
        member(tx, "spectator")
    paths = ("player/surname", "boards?player=surname", "player/spectator", "player/nick")
    assert [fetch(f"{site}/{path}").status for path in paths] == [404, 404, 404, 200]
    assert not fetch(f"{site}/players?id=spect").all("//*[@class='rows']")
    assert fetch(f"{site}/players?id=+NIC").all("//*[@class='rows']//strong/text()") == ["nick"]


def test_empty_filters_and_a_closing_slash_are_harmless(site):
    assert fetch(f"{site}/boards?game=&player=").status == 200
    for path in ("boards/?show=finished", "game/hex/", "/example.org/"):
        leads_to = urljoin(f"{site}/{path}", fetch(f"{site}/{path}").headers["Location"])
        assert leads_to == f"{site}/{path.replace('/?', '?').strip('/')}"


@pytest.mark.parametrize(
    "path",
    [
        "game/chess",
        "player/nobody",
        "player/%00%3Cb%3E",
        "tournament/999",
        "board/" + "9" * 30,
        "board/101.exe",
        "boards?game=chess",
        "players?page=999999999",
        "static/../site.py",
    ],
)
def test_what_is_not_there_is_not_found(path, site):
    page = fetch(f"{site}/{path}")
    assert page.status == 404
    (style,) = page.all("//link[@rel='stylesheet']/@href")
    assert fetch(urljoin(f"{site}/{path}", style)).status == 200


def test_a_seventh_game_needs_no_change_here_and_names_stay_text(tmp_path):
    prelude = "from tests.web.test_club_pages import add_seventh; add_seventh()"
    settings = 'name = "<i>Club</i>"'
    with Sink() as sink, Daemon(tmp_path, sink, *WEB, settings=settings, prelude=prelude) as daemon:
        host, _ = start_game(daemon, "seventh")
        site, board = site_of(daemon), link_in(host.last).partition("#")[0]
        assert "b2" in fetch(f"{board}?tap=b2").words("caption")
        assert "Black: join top and bottom" in fetch(f"{site}/game/seventh").words()
        for page in map(fetch, (site, board, f"{site}/game/seventh", f"{site}/boards")):
            assert "Seventh <Game>" in page.words()
            assert not page.all("//i | //game")
