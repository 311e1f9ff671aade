"""Each person reads their own language."""

import pytest

from pbem.config import Config, ConfigError
from tests.conversation.club import heard, play
from tests.inbound.clients import CLEAR
from tests.inbound.letters import read, written
from tests.messages import said
from tests.pseudo import LONG, WIDE, each_of, shipped

pytestmark = pytest.mark.usefixtures("pseudo_languages")
each_language = each_of(*shipped(), LONG, WIDE)
GERMAN = "Hallo, ich würde heute Abend gern eine Partie mit dir spielen."


def language_of(person):
    return person.unread()[-1]["Content-Language"]


@each_language
def test_one_game_has_two_languages(club, language):
    host, guest = club.game("hex", "-size=3")
    subject = host.last["Subject"]
    host.reply(f"language {language}").expect("info", said("language.chosen"))
    host.reply("z9").expect("error", said("rules.off_board", cell="z9"))
    play((host, guest), "b1 a1 b2 a2 b3")
    for mail in host.inbox[-7:]:
        assert (mail["Content-Language"], mail["Subject"]) == (language, subject)
        assert f'<html lang="{language}">' in mail.message.get_body(("html",)).get_content()
    assert (host.last["X-PBeM-Result"], guest.last["Content-Language"]) == ("won", "en")


@pytest.mark.parametrize("name", ["fi", "FI-fi", "fi_FI", "Suomi", "finnish"])
def test_a_language_has_several_names(club, name):
    assert language_of(club.member("host").write(f"language {name}")) == LONG


def test_the_languages_are_listed(club):
    host, guest = club.game()
    host.reply("language").expect("info", 'Suomi: "language fi"', 'English: "language en"')
    host.reply("language Zulu").expect("error", said("refusals.unknown_language"), "한국어")
    host.reply("c3\nLanguage barrier!").expect("board")
    assert heard(guest.expect("board")) == ["Language barrier!"]


def test_a_newcomer_is_answered_in_their_mails_language_and_keeps_it(club):
    host, guest = club.person("host"), club.person("guest")
    host.write("hex challenge guest@example.org", Content_Language="fi-FI")
    assert host.expect("confirm", 'English: "language en"')["Content-Language"] == LONG
    assert language_of(host.reply("yes")) == language_of(guest) == LONG
    assert language_of(guest.reply("accept", Accept_Language="it, ko;q=0.5, en;q=0.1")) == WIDE
    assert language_of(host) == LONG
    assert language_of(host.reply("c3", Content_Language="ko")) == LONG


def test_only_first_words_show_a_language(club):
    assert language_of(club.person("one").write(f"help\n{GERMAN}")) == "de"
    host, _ = club.game()
    assert language_of(host.reply(f"c3\n{GERMAN}")) == "en"


@pytest.mark.parametrize(
    "text",
    [
        "Danke",
        "Maria de la Cruz y Lopez",
        "To je dobrý tah, ale já to tak nenechám, co ty na to",
        "Ciao, vorrei giocare una partita con te stasera",
    ],
)
def test_a_name_or_a_related_language_shows_none(club, text):
    assert language_of(club.person("one").write(f"help\n{text}")) == "en"


def test_a_choice_outranks_a_header_and_a_forger_changes_nothing(club):
    host, forger = club.member("host"), club.person("host")
    forger.write("help", Content_Language="ko")
    forger.write("language ko")
    assert language_of(host.write("settings")) == "en"
    host.write("language fi")
    assert language_of(host.write("settings", Content_Language="ko")) == LONG


def test_a_player_is_told_how_to_undo_a_guess(club):
    host, _ = club.game()
    host.reply("c3", Content_Language="ko").expect("board", 'English: "language en"')
    assert "language en" not in host.reply("show", Content_Language="ko").unread()[-1].text


def test_an_invitation_comes_again_in_the_chosen_language(club):
    club.member("host").write("hex challenge guest@example.org -language=ko")
    guest = club.person("guest")
    assert guest.inbox[0]["Content-Language"] == WIDE and "Suomi" in guest.inbox[0].text
    guest.reply("language Suomi", to=guest.inbox[0]).expect("invite", said("invitations.invite"))
    assert club.store.players.by_handle("guest").kind == "stranger"
    assert language_of(guest.reply("accept")) == LONG


def test_a_question_comes_again_in_the_chosen_language(club):
    host = club.person("host")
    host.write("hex challenge guest@example.org").expect("confirm")
    assert host.reply("language fi").read("info")["Content-Language"] == LONG
    assert host.expect("confirm")["Content-Language"] == LONG
    assert language_of(host.reply("yes")) == LONG
    assert club.board().stage == "invited"


def test_a_tournament_invites_strangers_in_its_language(club):
    host, member, first, later = club.member("host"), club.member("m"), *map(club.person, "ab")
    host.write("hex tournament -language=fi m a@example.org")
    host.write("tournament invite 1 b@example.org")
    assert list(map(language_of, (member, first, later))) == ["en", LONG, LONG]


def test_the_club_has_a_language(open_club):
    assert language_of(open_club(language="Suomi").person("host").write("help")) == LONG
    with pytest.raises(ConfigError, match="language must be one of en, "):
        Config(language="zu")


@each_language
def test_a_translated_mail_is_never_taken_for_its_readers_words(club, language):
    host, _ = club.game("twixt", "-size=12")
    for command in (f"language {language}", "a1", "c3 maybe", "help"):
        ours = host.reply(command).unread()[-1]
        for name, client in CLEAR.items():
            assert written(read(client("h8\n\nKiitos!", ours))) == ["h8", "Kiitos!"], name
            assert written(read(client("", ours))) == [], name


@each_language
def test_a_plain_reply_finds_its_writer_or_tournament(club, language):
    host, guest = club.member("host"), club.member("guest")
    guest.write(f"language {language}").unread()
    host.write("message guest\nHello").unread()
    guest.reply("Hei hei", to=guest.expect("message")).unread()
    assert heard(host.expect("message")) == ["Hei hei"]
    host.write('hex tournament -name="Cup #7 @host"')
    guest.reply("join", to=guest.write("tournament 1").unread()[-1])
    assert len(club.store.tournaments.get(1).entrants) == 2
