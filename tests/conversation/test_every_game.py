"""Each game by mail, with its pictures, records and help."""

import io
import re
from random import Random

import pytest
from PIL import Image

from pbem.rules.catalog import all_games, register, unregister
from pbem.rules.records.read import read_records
from tests.conversation.club import play
from tests.messages import said
from tests.rules.test_every_game import Span

each_game = pytest.mark.parametrize("game", [game.name for game in all_games()])


def play_at_random(club, players, most=1000):
    rng = Random(1)
    while not club.board().is_over and len(club.board().moves) < most:
        legal = club.board().position.legal_moves()
        play(players, "swap" if "swap" in legal else rng.choice(legal))


def picture_in(mail):
    html = mail.message.get_body(("html",)).get_content()
    (image,) = (part for part in mail.message.walk() if part.get_content_type() == "image/png")
    assert re.findall(r'(?:src|href)="([^"]*)"', html) == [f"cid:{image['Content-ID'][1:-1]}"]
    assert "marks the latest piece" in html.partition("<pre")[2]
    return Image.open(io.BytesIO(image.get_content()))


@each_game
def test_a_game_is_played_to_its_end_and_its_record_attached(club, game):
    players = club.game(game, "-size=3" if game == "havannah" else "-size=5")
    play_at_random(club, players)
    winner = club.board().position.outcome.winner
    results = [player.last["X-PBeM-Result"] for player in players]
    assert results == {0: ["won", "lost"], 1: ["lost", "won"], None: ["draw", "draw"]}[winner]
    (file,) = players[0].last.message.iter_attachments()
    (record,) = (replay.record for replay in read_records(file.get_content()))
    assert (" ".join(record.moves), record.winner) == (club.moves(), winner)
    (again,) = players[1].reply("record").expect("info").message.iter_attachments()
    assert again.get_content() == file.get_content()


@each_game
def test_a_board_mail_has_its_picture_and_stays_under_60_kb(club, game):
    players = club.game(game, "")
    play_at_random(club, players, most=60)
    assert picture_in(players[0].last).width >= 375
    assert max(len(mail.raw) for mail in club.sent) < 60_000


@each_game
def test_help_teaches_the_game_with_a_diagram(club, game):
    club.person("guest").write(f"help {game}").expect("info", "marks the latest piece")


def test_format_text_switches_one_player_to_text_only(club):
    players = host, _ = club.game()
    board = host.last
    host.reply("format text").expect("info", said("account.settings", pictures="off"))
    host.reply("c3", board)
    kinds = [player.expect("board").message.get_content_type() for player in players]
    assert kinds == ["text/plain", "multipart/alternative"]


def test_a_seventh_game_needs_no_other_change(club):
    register(Span())
    try:
        players = host, guest = club.game("span", "-size=3")
        host.write("help span").expect("info", "join top and bottom")
        host.reply("a1", host.inbox[-2]).expect("board")
        before = picture_in(guest.expect("board"))
        play(players, "c1 a2 c2 b1 c3")
        assert guest.last["X-PBeM-Result"] == "won" and guest.last["X-PBeM-Game"] == "span"
        assert picture_in(guest.last).tobytes() != before.tobytes()
    finally:
        unregister("span")
