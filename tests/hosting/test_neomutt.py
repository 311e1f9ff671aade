"""A whole game in which one side presses the keys of the real neomutt, in a terminal."""

import os
import pty
import shutil
import subprocess
from contextlib import suppress

from tests.hosting.servers import unavailable
from tests.live import Daemon, Sink, start_game

SETTINGS = """
set folder = {folder}
set spoolfile = {folder}/inbox
set from = "Pat Example <host@example.org>"
set use_envelope_from = yes
set smtp_url = smtp://127.0.0.1:{port}
set ssl_force_tls = no
set ssl_starttls = no
set editor = {folder}/editor
set signature = {folder}/signature
set fast_reply = yes
set include = yes
set reply_to = yes
set abort_unmodified = no
set copy = no
set move = no
set quit = yes
push "<reply><send-message><quit>"
"""


def reply_in_neomutt(folder, port, mail, text):
    """The editor puts the text above the quote. neomutt makes the rest of the reply."""
    for name in ("cur", "new", "tmp"):
        (folder / "inbox" / name).mkdir(parents=True)
    (folder / "inbox/new/1").write_bytes(mail.raw.replace(b"\r\n", b"\n"))
    (folder / "typed").write_text(f"{text}\n\n")
    (folder / "signature").write_text("Pat Example\n12 High Street\n")
    (folder / "editor").write_text('#!/bin/sh\ncat "$1" >>typed && cp typed "$1"\n')
    (folder / "editor").chmod(0o755)
    (folder / "settings").write_text(SETTINGS.format(folder=folder, port=port))
    screen, terminal = pty.openpty()
    environment = {
        "HOME": str(folder),
        "TERM": "vt100",
        "LANG": "C.UTF-8",
        "PATH": os.environ["PATH"],
    }
    command = ["timeout", "--foreground", "60", "neomutt", "-n", "-F", "settings"]
    ends = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    with subprocess.Popen(command, cwd=folder, env=environment, **ends) as neomutt:
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # Linux ends a terminal's output with an error.
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    assert neomutt.returncode == 0, shown.decode(errors="replace")


def test_a_game_from_neomutt(tmp_path):
    if shutil.which("neomutt") is None:
        unavailable("neomutt is not installed")
    with Sink() as sink, Daemon(tmp_path, sink) as daemon:
        host, guest = start_game(daemon, "hex", "-size=3")
        for move, answer in (("a1", "c1"), ("a2", "c2"), ("a3", None)):
            reply_in_neomutt(tmp_path / move, daemon.port, host.last, f"{move}\nCafé on Friday?")
            host.read()
            message = [line for line in guest.read().text.splitlines() if line.startswith("| ")]
            assert message == ["| Café on Friday?"]
            if answer:
                guest.reply(answer)
                guest.expect("board")
                host.expect("board")
        assert host.last["X-PBeM-Result"] == "won"
