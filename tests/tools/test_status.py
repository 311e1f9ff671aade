import json
import os

from aiosmtpd.smtp import AuthResult
from prometheus_client.parser import text_string_to_metric_families

from tests.live import Daemon, Player, Sink, start_game, wait_for
from tests.tools.running import run
from tests.web.visiting import WEB, fetch, site_of


def status(daemon):
    result = run(daemon, "status", "--json")
    report = json.loads(result.output)
    assert result.exit_code == bool(report["problems"]) == (not report["ok"])
    return report


def metrics(daemon):
    families = text_string_to_metric_families(fetch(f"{site_of(daemon)}/metrics").text)
    return {s.labels.get("part", s.name): s.value for family in families for s in family.samples}


def test_status_and_metrics_tell_when_the_operator_must_act(tmp_path):
    passwords = [b"right"]

    def authenticate(*details):
        return AuthResult(success=details[-1].password in passwords, handled=False)

    settings = (
        'web.metrics = true\n[relay]\nurl = "smtp://127.0.0.1"\nuser = "u"\npassword = "right"'
    )
    with (
        Sink(authenticator=authenticate, auth_require_tls=False) as sink,
        Daemon(tmp_path, sink, *WEB, settings=settings) as daemon,
    ):
        start_game(daemon, "hex")
        assert (daemon.data / "last-backup").exists()  # so the alarm comes if none is ever made
        assert run(daemon, "backup", "--keep", 1, tmp_path / "backups").exit_code == 0
        assert run(daemon, "status").output.startswith("All is well.\n\nMembers: 2")
        assert {"pbem_running_boards": 1, "relay": 0}.items() < metrics(daemon).items()

        passwords.clear()
        sink.refuse = lambda *_: "421 4.7.0 Log in again"
        Player(daemon, "host@example.org").write("help")
        wait_for(lambda: "login" in status(daemon)["problems"].get("relay", ""))
        os.utime(daemon.data / "last-backup", (0, 0))
        assert {"pbem_mails_waiting": 1, "relay": 1, "backup": 1}.items() < metrics(daemon).items()
    report = status(daemon)
    assert (set(report["problems"]), report["running"]) == ({"daemon", "backup"}, False)
