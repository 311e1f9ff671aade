from random import Random

import pytest

from pbem.club.keys import Key, Keyring, Purpose
from tests.live import Daemon, Sink, pbem, wait_for


@pytest.mark.parametrize("domain", ["strasse.de", "xn--strae-oqa.de"])
def test_a_message_id_is_ours_whichever_way_its_domain_was_encoded(domain):
    keyring, key = Keyring("secret"), Key(Purpose.BOARD, 1, 101, 2)
    message_id = keyring.message_id(keyring.write(key), Random(0).randbytes(5), domain)
    assert keyring.read_message_id(message_id) == key


def test_a_message_id_names_our_own_domain(tmp_path):
    address = "games@straße.example"
    with Sink() as sink, Daemon(tmp_path, sink, "--address", address) as daemon:
        mail = f"From: host@example.org\nTo: {address}\n\nhelp\n"
        pbem("deliver", "--data", daemon.data, "--address", address, input=mail)
        wait_for(lambda: sink.mails)
    assert sink.mails[0]["Message-ID"].endswith("@xn--strae-oqa.example>")
