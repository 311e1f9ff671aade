"""A message that crashes us, offered again and again as mail servers do."""

import smtplib

import pytest

from tests.live import Daemon, Player, Sink, compose, play, start_game
from tests.tools.running import run

WITH_A_FAULT = """
from pbem.pipeline import intake

def process(tx, mail, sound_process=intake.process_mail):
    summary = sound_process(tx, mail)
    return summary if "Poison" not in mail.parsed.lines else 1 / 0

intake.process_mail = process
"""


def test_the_third_crash_takes_it_and_the_operator_retries_it_later(tmp_path, monkeypatch):
    settings = 'operator = "operator@example.org"'
    with Sink() as sink, Daemon(tmp_path, sink, settings=settings, prelude=WITH_A_FAULT) as daemon:
        host, guest = start_game(daemon, "hex")
        poison = compose(host.address, "f6\nPoison", host.last)
        assert [daemon.submit(poison) for _ in range(3)] == [451, 451, 250]
        (file,) = daemon.data.glob("kept-aside/*.eml")
        assert file.name in Player(daemon, "operator@example.org").read().text
        assert f"Kept aside: {file}" in run(daemon, "queue").output
        guest.reply("show")
        assert guest.expect("board")["X-PBeM-Moves"] == "0"

        with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
            patch.setattr("pbem.pipeline.intake.process_mail", lambda *_: 1 / 0)
            run(daemon, "admin", "retry", file)
        assert "move 101" in run(daemon, "admin", "retry", file).output
        assert not file.exists()
        assert "Poison" in guest.expect("board").text
        host.expect("board")
        play((guest, host), ["g7"])


def test_a_message_that_kills_the_process_is_kept_aside_too(tmp_path):
    prelude = WITH_A_FAULT.replace("1 / 0", "__import__('os')._exit(9)")
    with Sink() as sink, Daemon(tmp_path, sink, prelude=prelude) as daemon:
        poison = compose("host@example.org", "help\nPoison")
        for attempt in range(3):
            with pytest.raises(smtplib.SMTPServerDisconnected):
                daemon.submit(poison)
            daemon.process.join()
            assert daemon.process.exitcode == 9
            poison["Received"] = f"from somewhere, at try {attempt}"
            daemon.start()
        assert daemon.submit(poison) == 250
        (file,) = daemon.data.glob("kept-aside/*.eml")
        assert b"Poison" in file.read_bytes()
        assert list(daemon.data.glob("in-hand/*")) == []
