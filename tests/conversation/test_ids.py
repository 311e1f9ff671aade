"""Ids in any script."""

import pytest

from pbem.rules.records.read import read_records
from tests.conversation.club import heard, play
from tests.messages import said


def test_ids_in_any_script_work_in_commands_subjects_and_records(club):
    host, guest = club.member("host"), club.member("guest")
    host.write("change id Gu\u0308nter").expect("info", "günter")
    guest.write("change id 田中").expect("info", "田中")
    host.write("message 田中\nHallo").unread()
    guest.reply("こんにちは", to=guest.expect("message")).write("hex challenge GÜNTER -size=2")
    assert heard(host.read("message")) == ["こんにちは"]
    assert (
        host.unread()[-1]["Subject"]
        == guest.unread()[-1]["Subject"]
        == "Hex Board 101: 田中 vs günter"
    )
    play((host, guest), "a1 b1 a2")
    (file,) = host.last.message.iter_attachments()
    assert next(iter(read_records(file.get_content()))).record.players == ("田中", "günter")


@pytest.mark.parametrize(
    ("taken", "asked"),
    [
        ("anna", "\u0430nna"),
        ("paul", "pau1"),
        ("カ一", "力一"),
        ("günter", "günt\u0435r"),
        ("x", "\u043eperator"),
    ],
)
def test_an_id_that_looks_like_another_is_refused(club, taken, asked):
    host, guest = club.member("host"), club.member("guest")
    host.write(f"change id {taken}").expect("info")
    guest.write(f"change id {asked}").expect("error", said("refusals.id_taken"))
    guest.write("change id gunter").expect("info")


@pytest.mark.parametrize("asked", ["\u3164", "😀"])
def test_an_id_has_only_visible_letters(club, asked):
    club.member("host").write(f"change id {asked}").expect("error", said("refusals.bad_id"))
