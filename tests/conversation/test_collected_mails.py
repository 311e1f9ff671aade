"""Mails from outside the project, in the folder that PBEM_SHARED names."""

import csv
import os
import re
from pathlib import Path

import pytest

FOLDER = Path(os.environ.get("PBEM_SHARED", "nowhere")) / "inputs"
ROWS = [
    row | {"path": table.with_name(row["file"])}
    for table in sorted(FOLDER.glob("**/mails.tsv"))
    for row in csv.DictReader(table.read_text().splitlines(), delimiter="\t")
]
CLIENTS = sorted(FOLDER.glob("clients/*.eml"))
OWN_WORDS = re.compile(
    r"(Nice one, café? tomorrow\? .* gets wrapped|At the bottom|In between|Forwarded again"
    r"|With a (signature|card)|Signature above the quote)\."
)


def message_in(mails):
    lines = (line for mail in mails for line in mail.text.split("\n"))
    return " ".join(line[2:] for line in lines if line.startswith("| "))


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["file"])
def test_a_row_of_the_table(club, row):
    host, guest = club.game("twixt", "")
    board = host.last
    if row["opponent_wrote_before"]:
        guest.reply(row["opponent_wrote_before"]).unread()
    raw = row["path"].read_bytes()
    fields = {"FROM": host.address, "TO": board["Reply-To"], "IN_REPLY_TO": board["Message-ID"]}
    for name, value in (fields | {"SUBJECT": board["Subject"]}).items():
        raw = raw.replace(b"{%s}" % name.encode(), value.encode())
    club.deliver(re.sub(rb"\r?\n", b"\r\n", raw) + b"\r\n", board["Reply-To"])
    answer, got = (" ".join(mail.words for mail in each.unread()) for each in (host, guest))
    if not club.moves() and row["or_the_answer_names"]:
        assert row["or_the_answer_names"] in answer
        return
    if row["move"] != "any":
        assert club.moves().split()[:1] == row["move"].lower().replace("none", "").split()
    for phrase in filter(None, row["opponent_gets"].split("|")):
        assert phrase in got
    for phrase in filter(None, row["opponent_never_gets"].split("|")):
        assert phrase not in got


@pytest.mark.parametrize("path", CLIENTS, ids=lambda path: path.stem)
def test_a_reply_from_a_real_mail_program(club, path):
    host, guest = club.member("host"), club.person("guest")
    host.write("twixt challenge guest@example.org -second")
    guest.expect("invite")
    if not path.stem.endswith(("accept", "empty-reply")):
        guest.reply("accept").expect("board")
    host.unread()
    raw = re.sub(rb"(?m)^From: .*@players.test>", b"From: guest@example.org", path.read_bytes())
    club.deliver(re.sub(rb"\r?\n", b"\r\n", raw) + b"\r\n", guest.last["Reply-To"])
    message = message_in(host.unread())
    if path.stem.endswith("empty-reply"):
        assert (club.board().stage, message) == ("invited", "")
    elif path.stem.endswith(("accept", "bare-move")):
        assert (club.board().stage, message) == ("open", "")
    else:
        assert OWN_WORDS.fullmatch(message)
    assert len(club.board().moves) == (not path.stem.endswith(("accept", "empty-reply")))
