import re
import socket
import subprocess

import pytest
from click.testing import CliRunner

from pbem.cli import main
from tests.live import Daemon, free_port
from tests.tools.running import run

MAILBOX = 'mailbox = {host = "127.0.0.1", user = "u", password = "p"}'


def test_the_printed_lines_work_when_pasted_anywhere(tmp_path):
    folder = tmp_path / "a club's folder"
    folder.mkdir()
    with Daemon(folder) as daemon:
        assert "no mail leaves this machine" in daemon.log
        lines = re.findall(r"^  (.* send .*)$", daemon.log, re.MULTILINE)
        for line in lines:
            output = subprocess.check_output(line, shell=True, env={"PATH": ""}, text=True)
    assert len(lines) == 4
    assert re.search(r"To: host@.*\nSubject: TwixT Board 101: host vs guest\n\n\S+ Waiting", output)
    assert re.search(r"To: guest@.*\n.*\n\n\S+ Your move", output)


@pytest.mark.parametrize(
    ("flags", "settings", "smtp"),
    [
        ("", "", "127.0.0.1:8025"),
        ("--lmtp 127.0.0.1:24", "", None),
        ("--lmtp /run/pbem/lmtp", "", None),
        ("", MAILBOX, None),
        ("--lmtp 127.0.0.1:24", 'listen.smtp = "127.0.0.1:25"', "127.0.0.1:25"),
        ("--smtp 127.0.0.1:26", 'listen.smtp = "127.0.0.1:25"', "127.0.0.1:26"),
    ],
)
def test_the_default_port_is_for_when_mail_has_no_other_way_in(
    flags, settings, smtp, tmp_path, monkeypatch
):
    served = []
    monkeypatch.setattr("pbem.daemon.serve", lambda config, _: served.append(config))
    monkeypatch.setattr("pbem.tools.serve._start_log", lambda: None)
    (tmp_path / "pbem.toml").write_text(settings)
    CliRunner().invoke(main, ["serve", "--config", str(tmp_path / "pbem.toml"), *flags.split()])
    assert [config.listen.smtp for config in served] == [smtp]


def test_send_finds_the_port_that_the_server_was_given(tmp_path):
    with Daemon(tmp_path, settings=f'listen.smtp = "127.0.0.1:{free_port()}"') as daemon:
        assert "Help" in run(daemon, "send", "--from", "host@example.org", "help").output


def test_systemd_is_told_when_the_server_is_ready(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NOTIFY_SOCKET", "notify")
    monkeypatch.setattr("pbem.daemon.serve", lambda config, on_ready: on_ready(config.listen))
    monkeypatch.setattr("pbem.tools.serve._start_log", lambda: None)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind("notify")
        CliRunner().invoke(main, ["serve"])
        assert systemd.recv(99, socket.MSG_DONTWAIT) == b"READY=1"
