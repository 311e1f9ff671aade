import dkim
import pytest

from pbem.config import Config, Signing
from pbem.transport.signing import Signer, new_key_pem

MAIL = (
    b"From: Club <games@example.org>\r\nTo: host@example.org\r\nSubject: TwixT\r\n  Board 101\r\n"
    b"Reply-To: games+key@example.org\r\nAuto-Submitted: auto-generated\r\n"
    b"List-Unsubscribe: <https://example.org/u>\r\n"
    b"List-Unsubscribe-Post: List-Unsubscribe=One-Click\r\n\r\n"
)


def signer_for(path):
    return Signer(Config(address="games@example.org", signing=Signing(key_file=str(path))))


@pytest.fixture(scope="module")
def signer(tmp_path_factory):
    path = tmp_path_factory.mktemp("dkim") / "key.pem"
    path.write_bytes(new_key_pem())
    return signer_for(path)


def verifies(signer, raw):
    name, value = signer.dns_record()
    records = {f"{name}.".encode(): value.encode()}
    return dkim.verify(raw, dnsfunc=lambda asked, timeout: records.get(asked))


@pytest.mark.parametrize("body", [b"", b"a", b" 1  .  . \r\n-- \r\n\r\n\r\n"])
def test_another_implementation_accepts_our_signature(signer, body):
    signed = signer.sign(MAIL + body)
    assert signed.endswith(MAIL + body)
    assert max(map(len, signed.splitlines())) <= 78
    assert verifies(signer, signed)


@pytest.mark.parametrize(
    "text", [b"games+key", b"auto-generated", b"example.org/u", b"One-Click", b"Your move"]
)
def test_what_matters_is_covered(signer, text):
    assert not verifies(signer, signer.sign(MAIL + b"Your move\r\n").replace(text, b"other"))


@pytest.mark.parametrize("name", [b"From", b"Subject", b"Reply-To"])
def test_no_second_field_can_be_added(signer, name):
    assert not verifies(signer, name + b": guest@example.org\r\n" + signer.sign(MAIL))


def test_a_bad_key_file_is_named(tmp_path):
    path = tmp_path / "key.pem"
    with pytest.raises(ValueError, match=r"key\.pem cannot be read"):
        signer_for(path)
    path.write_text("not a key")
    with pytest.raises(ValueError, match="not an unencrypted PEM key"):
        signer_for(path)


def test_a_relay_may_replace_the_date_and_the_id(signer):
    signed = signer.sign(b"Date: ours\r\nMessage-ID: <ours@x>\r\n" + MAIL)
    assert verifies(signer, signed.replace(b"ours", b"theirs"))
