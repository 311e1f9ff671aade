from email import message_from_bytes, policy

import pytest

from pbem.outbound.events import Attachment
from pbem.outbound.mime import assemble


@pytest.mark.parametrize("text", ["a\nFrom here\n.\n", "café =20 \n", "x" * 2000 + "\n"])
def test_a_mail_reads_back_as_it_was_given(text):
    long_id = f"<{'k' * 120}@example.org>"
    headers = {"To": "jörg@bücher.example", "Subject": "a\nBcc: x", "In-Reply-To": long_id}
    raw = assemble(
        headers,
        text,
        html=text,
        pictures={"board.1@pbem": b"\x89PNG\r\n"},
        attachments=[Attachment("1.sgf", b"(;\n)")],
        unique="u",
    )
    assert (
        f"\r\nTo: jörg@bücher.example\r\nSubject: a Bcc: x\r\nIn-Reply-To: {long_id}".encode()
        in raw
    )
    assert raw.count(b"\n") == raw.count(b"\r\n")
    assert max(map(len, raw.splitlines())) <= 998
    parts = message_from_bytes(raw.replace(b"\r\n", b"\n"), policy=policy.default).walk()
    contents = [part.get_content() for part in parts if not part.is_multipart()]
    assert contents == [text, text, b"\x89PNG\r\n", b"(;\n)"]
