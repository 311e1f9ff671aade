"""A private game changes nothing that others can see."""

from tests.live import Player, play, start_game
from tests.messages import said
from tests.web.visiting import Visitor

PAGES = ("/", "/players", "/boards", "/boards?show=finished", "/game/hex", "/player/host")


def test_no_public_page_changes_with_a_private_game_or_seek(daemon, site):
    def shown():
        return [Visitor(site).get(path).words() for path in PAGES]

    member = Visitor.signed_in(daemon, "onlooker")
    before = shown()
    host, guest = start_game(daemon, "hex", "-size=2 -private")
    play((host, guest), ["a1", "b1", "a2"])
    assert host.last["X-PBeM-Result"] == "won"
    Visitor.signed_in(daemon, "seeker").post("/me", text="hex seek -private -minutes=5")
    asker = Player(daemon, "asker@example.org")
    asker.write("seeks")
    assert shown() == before
    assert "seeker" not in member.get("/me").text + asker.expect("info").text


def test_rated_has_to_be_asked_for(daemon, site):
    players = start_game(
        daemon, "hex", "-size=2 -private -rated", ("a@example.org", "b@example.org")
    )
    play(players, ["a1", "b1", "a2"])
    assert "1662" in Visitor(site).get("/player/a").words()
    players[0].write("hex challenge b -rated -unrated")
    assert said("refusals.rated_and_unrated") in players[0].expect("error").words
