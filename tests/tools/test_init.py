import re
import stat

import dns.zone
import pytest
from click.testing import CliRunner

from pbem.config import load_config
from pbem.tools.init import command
from pbem.transport.signing import Signer


def init(file, *flags):
    return CliRunner().invoke(command, ["--config", str(file), "--no-lookup", *flags])


def test_the_file_loads_and_is_private(tmp_path):
    file, data = tmp_path / "etc" / "pbem.toml", tmp_path / 'a "dätä" \\ folder'
    assert init(file, "--address", "club@example.org", "--data", str(data)).exit_code == 0
    config = load_config(file)
    assert (config.address, config.data, config.signing) == ("club@example.org", str(data), None)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_every_setting_that_it_suggests_is_real(tmp_path):
    init(file := tmp_path / "pbem.toml", "--address", "club@example.org")
    file.write_text(re.sub(r"(?m)^#(?=\S)", "", file.read_text()))
    (tmp_path / "password").write_text("secret\n")
    config = load_config(file)
    assert (config.mailbox.password, config.relay.user) == ("secret", "club@example.org")
    assert (config.plus_addresses, config.listen.lmtp) == (False, "127.0.0.1:8024")


def test_the_printed_record_publishes_the_new_key(tmp_path):
    result = init(file := tmp_path / "pbem.toml", "--address", "club@example.org", "--dkim")
    zone = dns.zone.from_text("$TTL 60\n" + result.output.splitlines()[-1], ".", check_origin=False)
    name, value = Signer(load_config(file)).dns_record()
    assert b"".join(zone.find_rdataset(name, "TXT")[0].strings).decode() == value
    assert stat.S_IMODE((tmp_path / "dkim.pem").stat().st_mode) == 0o600


@pytest.mark.parametrize("name", ["pbem.toml", "dkim.pem"])
def test_nothing_is_overwritten(tmp_path, name):
    (tmp_path / name).write_text("mine")
    result = init(tmp_path / "pbem.toml", "--dkim")
    assert (result.exit_code, f"{name} exists already" in result.output) == (1, True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "mine"}


def test_a_bad_address_is_refused_before_anything_is_written(tmp_path):
    assert "bare address" in init(tmp_path / "pbem.toml", "--address", "club").output
    assert not any(tmp_path.iterdir())
