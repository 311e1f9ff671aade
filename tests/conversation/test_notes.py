import pytest

from pbem.features.operator.admin import erase
from tests.messages import said

PLAN = "if he plays b2 I answer d4"


@pytest.mark.parametrize(
    "opening",
    [
        *("note\n", "Note: ", "note to self: ", "Private note - ", "*Note to self:* ", "note "),
        *("Reminder for me only - ", "memo to myself: "),
    ],
)
def test_a_note_is_kept_for_its_writer_alone(club, opening):
    host, guest = club.game()
    host.reply(f"c3\nGood luck\n{opening}{PLAN}\nresign").expect(
        "board", said("footnotes.note_kept"), PLAN
    )
    assert PLAN not in guest.expect("board", "Good luck").words
    assert club.moves() == "c3" and not club.board().is_over
    host.reply("notes").expect("info", PLAN, "| resign")
    guest.reply("notes").expect("info", said("notes.notes.else"))


def test_a_note_alone_is_answered_with_the_board_and_outlives_a_refused_move(club):
    host, guest = club.game()
    host.reply("note: c3 looks good").expect("info", said("footnotes.note_kept"))
    host.reply("z99\nnote: or b2").expect("error", said("footnotes.note_kept"))
    host.reply("notes").expect("info", "c3 looks good", "or b2")
    host.reply("note").expect("error", said("refusals.empty_note"))
    host.reply("note\n" + "long, very long\n" * 1500).expect(
        "error", said("refusals.notes_full", limit="20,000")
    )
    host.reply("clear notes").expect("info", said("notes.notes.else"))
    guest.expect_nothing()


def test_note_that_is_talk(club):
    host, guest = club.game()
    host.reply("c3\nNote that the hall is booked.")
    guest.expect("board", "Note that the hall")


def test_a_question_does_not_repeat_a_note(club):
    host, _ = club.game()
    assert PLAN not in host.write(f"hex note 101\n{PLAN}").expect("confirm").words
    host.reply("yes").expect("info", PLAN)


def test_notes_are_erased_with_their_player(club):
    host, _ = club.game()
    host.reply(f"note: {PLAN}")
    club.runner.perform(lambda tx: erase(tx, "host"))
    assert club.store.notes.of(1, 101) == []


def test_a_command_with_a_password_is_not_kept_as_a_note(club):
    host, _ = club.game()
    assert "s3cret" not in host.reply("note\nhex move 101 host s3cret c3").expect("error").text
    assert club.store.notes.of(1, 101) == []
