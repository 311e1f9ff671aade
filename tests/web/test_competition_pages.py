"""The pages and files of tournaments and ladders, and a player's rating graph."""

from sgfmill import sgf_grammar

from pbem.features.accounts.identity import rename
from pbem.features.competitions import creating, entries, ladders
from pbem.features.competitions.tournaments import advance
from pbem.features.consequences import apply_consequences
from pbem.features.play.moves import resign_board
from tests.web.visiting import add_board, arranging, fetch, member, run_command


def hold_tournament(tx, handles, **options):
    first, *others = (member(tx, handle) for handle in handles)
    options |= {"size": "3", "players": str(len(handles))}
    run_command(tx, first, creating.create, game="hex", args=tuple(handles), options=options)
    number = tx.store.meta.last_number("tournament")
    for player in others:
        run_command(tx, player, entries.join, args=(str(number),))
    advance.run(tx, number)
    return tx.store.tournaments.get(number)


def cells(page):
    return [[cell.text_content().strip() for cell in row] for row in page.all("//tbody/tr")]


def test_a_tournament_table_leads_to_its_games(daemon, site):
    with arranging(daemon) as tx:
        tournament = hold_tournament(tx, ["first", "second2", "third"], name="=<b>Été</b>")
        board = tx.store.boards.get(tournament.boards()[0])
        resign_board(tx, board, 1)
        winner = tx.player_at(board, 0).handle
    url = f"{site}/tournament/{tournament.number}"
    page = fetch(url)
    top = cells(page)[0]
    assert (top[:3], sorted(top[4:])) == (["1", winner, "1"], ["", "1", "…"])
    assert page.all("//td/a[text()='1' or text()='0']/@href") == [f"../board/{board.number}"] * 2
    assert page.all("//h1/text()") == ["=<b>Été</b>"] and "still level" in page.words()
    for path in ("tournaments", f"board/{board.number}"):
        assert f"/tournament/{tournament.number}" in fetch(f"{site}/{path}").text
    table = fetch(f"{url}.csv").text.splitlines()
    assert table[0].startswith("\ufeffgroup,place,id,points,sonneborn_berger,head_to_head,wins")
    assert table[1] == f"1,1,{winner},1,0,0,1,no,'=<b>Été</b>"
    games = sgf_grammar.parse_sgf_collection(fetch(f"{url}.sgf").content)
    assert [game.sequence[0]["EV"][0].decode() for game in games] == ["=<b>Été</b>"] * 3


def test_a_swiss_and_a_knockout_show_their_rounds(daemon, site):
    with arranging(daemon) as tx:
        swiss, cup = (hold_tournament(tx, "abc", system=name) for name in ("swiss", "knockout"))
    assert cells(fetch(f"{site}/tournament/{swiss.number}"))[0] == [*"1c111+"]
    bracket = fetch(f"{site}/tournament/{cup.number}")
    assert bracket.all("//*[contains(@class, 'bracket')]//h2/text()") == ["Semi-finals", "Final"]
    assert "a bye b … c …" in bracket.words()


def test_a_private_tournament_is_nowhere(daemon, site):
    with arranging(daemon) as tx:
        tournament = hold_tournament(tx, ["red", "black"], private=True)
    path, (number,) = f"tournament/{tournament.number}", tournament.boards()
    for hidden in (path, f"{path}.csv", f"{path}.sgf", f"board/{number}"):
        assert fetch(f"{site}/{hidden}").status == 404
    assert path not in fetch(f"{site}/tournaments").text


def test_a_ladder_shows_its_places_and_games(daemon, site):
    with arranging(daemon) as tx:
        for handle in ("top", "foot"):
            run_command(tx, member(tx, handle), ladders.join, game="y")
        run_command(tx, member(tx, "foot"), ladders.challenge, game="y", args=("top",))
        rename(tx, member(tx, "top"), "best")
    places = fetch(f"{site}/ladder/y").all("//ol[@id='ladder']/li")
    assert [each.text_content().split() for each in places] == [
        ["1", "best"],
        ["2", "foot", "Challenging", "best"],
    ]
    assert fetch(f"{site}/ladder/y.csv").text.split()[1:] == ["1,best,0,1", "2,foot,1,0"]
    assert fetch(f"{site}/ladder/chess").status == 404


def test_a_players_graph_rises_with_each_win(daemon, site):
    with arranging(daemon) as tx:
        for _ in range(3):
            resign_board(tx, add_board(tx, "hex", "a1 b1", ("rising", "falling")), 1)
            apply_consequences(tx)
    (points,) = fetch(f"{site}/player/rising").all("//polyline/@points")
    first, second, third = (float(point.split(",")[1]) for point in points.split())
    assert first > second > third
