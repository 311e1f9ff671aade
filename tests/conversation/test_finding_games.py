"""Seeks, blocks, spectators, lists, digests, ratings and exports."""

from pbem.rules.records.read import read_records
from tests.conversation.club import play
from tests.messages import said


def members(club, *names):
    return [club.member(name) for name in names]


def opened(host, guest, line="hex challenge guest -size=5"):
    host.write(line).expect("board")
    guest.expect("board")
    return host, guest


def never_signs(person):
    person.proven = False
    with person.club.store.transaction():
        person.club.store.players.set_signs(person.address, False)


def test_a_seek_is_paired_with_the_next_who_seeks_the_same(club):
    host, guest, third = members(club, "host", "guest", "third")
    host.write("hex seek -size=7 -days=2").expect("info")
    third.write("hex seek").expect("info")
    line = "hex seek size=7 days=2"
    guest.write("seeks").expect(
        "info",
        said("seeks.open_seeks", player="host", count=1, command=line),
        said("seeks.open_seeks", player="third"),
    )
    guest.write(line).expect("board", said("board.opening.is_over", player="host"))
    host.expect("board", said("board.opening.your_turn"))
    third.write("hex seek 11").expect("error", said("refusals.too_many_seeks", count=10))
    third.write("unseek").expect("info")
    guest.write("hex seeks").expect("info", said("seeks.seeks.rows"))


def test_a_blocked_player_gets_no_game_and_no_word_through(club):
    host, guest = opened(*members(club, "host", "guest"))
    board = guest.last
    host.write("block host").expect("error")
    host.write("block guest").expect("info", said("account.settings.blocked", players="guest"))
    host.write("y seek").expect("info")
    guest.write("y seek").expect("info")
    guest.write("y challenge host").expect("error")
    guest.write("message host\nListen").expect("info")
    guest.reply("Listen to me", board).expect("info")
    host.expect_nothing()
    host.write("unblock guest").expect("info")
    guest.write("y challenge host").expect("board")


def test_spectators_get_moves_or_only_results_and_can_leave(club):
    host, guest, every, final = members(club, "host", "guest", "every", "final")
    every.write("hex subscribe all").expect("info")
    players = opened(host, guest, "hex challenge guest -private")
    play(players, "c3 b2 resign")
    every.expect_nothing()
    opened(host, guest)
    final.write("hex notify 102").expect("info", said("watching.watching.else"))
    play(players, "c3")
    every.read("board", said("board_events.opened.is_solo"))
    every.expect("board", said("board_events.moved", player="host", move="c3"))
    every.reply("unsubscribe").expect("info")
    every.write("hex unsubscribe 102").expect("error", said("refusals.not_watching"))
    play(players, "b2 resign")
    every.expect_nothing()
    final.expect("result", said("board.opening.is_solo", player="guest", number=102))
    assert not any("host@" in mail.text for mail in (*guest.inbox, *every.inbox, *final.inbox))


def test_a_list_is_answered_against_the_positions_that_it_showed(club):
    host, guest = members(club, "host", "guest")
    opened(guest, host, "y challenge host")
    opened(host, guest)
    older = host.last
    opened(host, guest, "twixt challenge guest")
    never_signs(host)
    listing = host.write("list").expect("info", said("lists.how_many_wait", count=2))
    assert listing.text.index("board 102") < listing.text.index("board 101")
    assert [part.get_content_type() for part in listing.message.walk()].count("image/png") == 2

    host.reply("a1", older)
    guest.reply("b1", guest.expect("board")).expect("board")
    host.unread()
    host.reply("102 c3\n103 f6", listing)
    host.read("board", said("board_events.moved.is_reader", move="f6"))
    host.expect("error", said("refusals.stale"))
    assert (club.moves(102), club.moves(103)) == ("a1 b1", "f6")


def test_a_move_among_words_in_answer_to_a_list_is_asked_about(club):
    host, guest, _ = map(club.member, ("host", "guest", "third"))
    host.write("hex challenge guest\nhex challenge third\nlist").unread(), guest.unread()
    host.reply("101 c3\n102 d4 good luck").read("board")
    host.expect("confirm", said("questions.proposal.move", move="d4"))
    assert "luck" not in guest.expect("board").text
    host.reply("yes").expect("board")
    assert (club.moves(101), club.moves(102)) == ("c3", "d4")


def test_a_list_proves_no_move_on_a_board_that_it_did_not_show(club):
    host, guest = members(club, "host", "guest")
    opened(guest, host, "hex challenge host")
    listing = host.write("list").expect("info", said("lists.how_many_wait.else"))
    guest.reply("c3")
    host.unread()
    host.reply("101 b2", listing).expect("confirm")


def test_the_digest_comes_each_morning_while_a_board_waits(club):
    host, _ = opened(*members(club, "host", "guest"))
    host.write("digest on").expect("info")
    club.wait(1)
    assert host.expect("digest", said("lists.how_many_wait", count=1))["List-Unsubscribe"]
    never_signs(host)
    host.reply("101 c3").expect("board")
    club.wait(2)
    host.expect_nothing()


def test_ratings_records_and_head_to_head(club):
    players = host, guest = members(club, "host", "guest")
    for options, moves in (("", "c3 b2 resign"), ("-unrated", "c3 b2 resign"), ("", "c3 resign")):
        play(opened(*players, f"hex challenge guest {options}"), moves)
    play(opened(*players, "twixt challenge guest"), "c3 b2")
    host.reply("draw")
    guest.reply("yes", guest.expect("board")).expect(
        "result", said("footnotes.rated.old", new=1500)
    )
    guest.write("hex ratings").expect(
        "info", "1 guest 1662? 1 0 0", said("ratings.standings", rating=1662)
    )
    guest.write("stats host").expect(
        "info",
        "Hex 1338? 0 1 0",
        "TwixT 1500? 0 0 1",
        said("ratings.stats", game="Hex", won=1, lost=2, drawn=0),
    )
    club.person("third").write("stats").expect("error", said("refusals.no_games_yet"))


def test_export_mails_all_of_a_players_games(club):
    players = host, _ = members(club, "host", "guest")
    host.write("export").expect("info", said("account.export.else"))
    for game, moves in (("hex", "c3 b2 resign"), ("hex", "a1"), ("twixt", "c3 swap")):
        play(opened(*players, f"{game} challenge guest"), moves)
    *files, _ = (
        host.write("export")
        .expect("info", said("account.export", count=3))
        .message.iter_attachments()
    )
    found = [game.record.moves for file in files for game in read_records(file.get_content())]
    assert found == [("c3", "b2"), ("a1",), ("c3", "swap")]
    host.write("export").expect("info")
    host.write("export").expect("error", said("refusals.too_many_exports", limit=3))


def test_an_answer_to_a_spectator_is_still_about_the_board(club):
    club.game()
    watcher = club.member("watcher")
    watcher.write("hex subscribe 101").expect("info")
    watcher.reply("Nice game").expect("info", said("answers.why_no_move.seat"))
    watcher.reply("c3").expect("error", said("refusals.not_your_board"))
    watcher.reply("unsubscribe").expect("info", said("watching.unsubscribed"))
    watcher.reply("unsubscribe").expect("confirm", said("questions.proposal.stop"))
