import base64
import quopri
import struct

import pytest
from asn1crypto.cms import ContentInfo

from tests.inbound.letters import (
    HEADERS,
    QUOTE,
    WROTE,
    mail,
    multipart,
    part,
    read,
    read_raw,
    written,
)

PICTURE = part(b"\x89PNG", "image/png")
CHALLENGE = "twixt challenge guest -size=20"


@pytest.mark.parametrize(
    ("text", "real", "label"),
    [
        ("Grüße", "utf-8", "utf-8"),
        ("Grüße", "latin-1", "iso-8859-1"),
        ("Grüße", "utf-8", ""),
        ("Grüße", "utf-8", "unknown-8bit"),
        ("Grüße", "utf-8", "idna"),
        ("Grüße", "utf-8", "zlib"),
        ("Grüße", "utf-8-sig", "iso-8859-1"),
        ("Grüße", "utf-16", "utf-8"),
        ("Grüße", "utf-16-be", "utf-16be"),
        ("“well”", "cp1252", "ISO-8859-1"),
        ("удачи", "koi8-r", '"KOI8-R"'),
        ("удачи", "cp1251", "windows-1251"),
        ("שלום", "iso-8859-8", "iso-8859-8-i"),
        ("โชคดี", "cp874", "windows-874"),
        ("よろしく", "iso-2022-jp", "iso-2022-jp"),
        ("ｆ６を", "shift_jis", "Shift_JIS"),
        ("祝你好运", "gbk", "gb2312"),
        ("행운을", "euc-kr", "ks_c_5601-1987"),
    ],
)
@pytest.mark.parametrize("encoding", ["8bit", "BASE64", "quoted-printable"])
def test_charsets(text, real, label, encoding):
    data = f"f6\r\n{text}\r\n".encode(real)
    encode = {"8bit": bytes, "BASE64": base64.encodebytes}.get(encoding, quopri.encodestring)
    content = part(
        encode(data), f"text/plain; charset={label}", f"Content-Transfer-Encoding: {encoding}\n"
    )
    assert written(read(content)) == ["f6", text]


@pytest.mark.parametrize(
    ("label", "body", "line"),
    [
        ("base64", "ZjY", "f6"),
        ("base64", "ZjY=\n-- \nadded by a gateway", "f6"),
        ("7bit", "ZjYNCg==\n", "ZjYNCg=="),
        ("7bit", "f6=C2=A0=0D=0A", "f6=C2=A0=0D=0A"),
        ("7bit", f"{CHALLENGE}\n-- \n{'x' * 74}=\nHost\n", CHALLENGE),
        ("Quoted-Printable ", "twixt -size=3D12 -pp=20\n", "twixt -size=12 -pp"),
        ("quoted-printable", "L1=\n2", "L12"),
        ("x-unknown", "f6", "f6"),
    ],
)
def test_the_label_alone_decides_the_transfer_encoding(label, body, line):
    assert read(part(body, headers=f"Content-Transfer-Encoding: {label}\n")).lines == (line,)


def test_quoted_printable_that_looks_like_an_option():
    encoding = "Content-Transfer-Encoding: quoted-printable\n"
    content = part("good move -it=92s a caf=E9", "text/plain; charset=windows-1252", encoding)
    assert read(content).lines == ("good move -it\u2019s a café",)


def test_bytes_that_do_not_fit_their_label_are_marked():
    assert read(part(b"f6\r\ncaf\xe9", "text/plain; charset=utf-8")).lines == ("f6", "caf\ufffd")


def test_invisible_characters_go_and_letters_stay():
    letter = read("\ufeff\u200eｆ\u200b６\x00\u00a0\n–\u3000a\tb\x1b")
    assert letter.lines == ("ｆ６", "– a b")


REPLY = mail(multipart("alternative", part(f"f6\n\n{WROTE}{QUOTE}"), part("f6", "text/html")))


@pytest.mark.parametrize(
    "raw",
    [
        REPLY.replace(b"\r\n", b"\n"),
        REPLY.replace(b"\r\n", b"\r"),
        b"From host@example.org Mon Jan  4 10:00:00 2027\n" + REPLY,
        b"\xef\xbb\xbf" + REPLY,
        REPLY.replace(b'boundary="=_alternative"', b'boundary*0="=_alt"; boundary*1=ernative'),
        REPLY.replace(b"--=_alternative--", b""),
        REPLY.replace(b"\n--=_alternative\r", b"\n--=_alternative \t\r"),
        b"X-Junk: a\r\n" * 900 + REPLY,
        mail(part("f6", "multipart/mixed")),
        mail(part("f6", "text/plain; name*")),
        mail(part("f6", "text/plain; name*=a; name*0=b")),
        mail(part("f6", "multipart/mixed; boundary*=idna''x")),
        mail("f6", f"{HEADERS}Cc: {'(' * 5000}\n"),
        mail(part("<html><body>f6</body></html>")),
        HEADERS.encode() + b"f6\n",
    ],
    ids=range(15),
)
def test_damaged_messages(raw):
    letter = read_raw(raw)
    assert (letter.sender, letter.lines, letter.robot) == ("host@example.org", ("f6",), None)


@pytest.mark.parametrize(
    "other",
    [
        part("e5", headers="Content-Disposition: attachment\n"),
        part("e5", headers="Content-Disposition: inline; filename=notes.txt\n"),
        part("e5", "text/plain; name=notes.txt"),
        part("e5", "text/calendar"),
        part(mail("e5"), "message/rfc822"),
    ],
)
def test_attachments_are_not_read(other):
    assert read(multipart("mixed", part("f6"), other)).lines == ("f6",)
    assert read(multipart("mixed", part(""), other)).lines == ()


def test_text_split_around_a_picture():
    content = multipart("mixed", part(f"{WROTE}> one"), PICTURE, part("> two\n\nf6"))
    assert read(content).lines == ("f6",)


def test_a_boundary_that_begins_another():
    inner = multipart("alternative", part("f6"), part("f6", "text/html"), boundary="b_inner")
    assert read(multipart("mixed", inner, PICTURE, boundary="b")).lines == ("f6",)


def tnef(name, value):
    data = b"\x78\x9f\x3e\x22\0\0" + struct.pack("<BII", 1, name, len(value)) + value + b"\0\0"
    return part(
        base64.encodebytes(data), "application/ms-tnef", "Content-Transfer-Encoding: base64\n"
    )


@pytest.mark.parametrize(
    "content",
    [
        tnef(0x2800C, b"f6\r\n\0"),
        multipart(
            "mixed", part(""), tnef(0x69003, struct.pack("<IHHII", 1, 258, 0x1013, 1, 5) + b"<p>f6")
        ),
        tnef(0x69003, struct.pack("<IHHII", 1, 31, 0x1000, 1, 6) + "f6\0".encode("utf-16-le")),
        multipart("mixed", part("f6"), tnef(0x2800C, b"e5")),
    ],
)
def test_winmail_dat(content):
    assert read(content).lines == ("f6",)


def smime(data):
    encoding = "Content-Transfer-Encoding: base64\n"
    return part(base64.encodebytes(data), "application/pkcs7-mime; name=smime.p7m", encoding)


def test_opaque_smime():
    inside = {"content_type": "data", "content": part("f6")}
    signed = {"version": "v1", "digest_algorithms": [], "signer_infos": []}
    info = {"content_type": "signed_data", "content": {**signed, "encap_content_info": inside}}
    assert read(smime(ContentInfo(info).dump())).lines == ("f6",)


def test_a_body_sent_as_a_file():
    file = part("f6", headers="Content-Disposition: attachment; filename=text_0.txt\n")
    assert read(multipart("mixed", file, PICTURE)).lines == ("f6",)
    assert read(multipart("mixed", part(""), file)).unread_part == "an attached file"


def test_a_part_that_cannot_be_opened_is_named():
    assert read(smime(b"0\x80junk")).unread_part == "S/MIME"
    assert read(tnef(0x69003, b"junk")).unread_part == "winmail.dat"


def nested(levels):
    content = part("f6")
    for level in range(levels):
        content = multipart("mixed", content, boundary=f"level{level}x")
    return content


@pytest.mark.parametrize(
    ("limit", "at", "past"),
    [
        ("mime_depth", nested(20), nested(21)),
        (
            "mime_parts",
            multipart("mixed", part("f6"), *[PICTURE] * 199),
            multipart("mixed", part("f6"), *[PICTURE] * 200),
        ),
        ("message_bytes", "f6" + " " * 10_000_000, "f6" + " " * 10_500_000),
        ("message_lines", "f6" + "\n" * 249_000, "f6" + "\n" * 251_000),
        ("header_fields", b"X: y\r\n" * 900 + part("f6"), b"X: y\r\n" * 1000 + part("f6")),
        ("mime_depth", nested(1), nested(1500)),
    ],
    ids=["depth", "parts", "bytes", "lines", "fields", "deeper than the stack"],
)
def test_limits(limit, at, past):
    assert read(at).lines == ("f6",)
    letter = read(past)
    assert (letter.over_limit.name, letter.lines, letter.sender) == (limit, (), "host@example.org")
    assert "games+key@example.org" in letter.key_places


@pytest.mark.parametrize(
    "content",
    [
        "f6\n" + "".join(f"line {n}\n" for n in range(5000)) + "g7\n",
        "f6\n" + "the same line\n" * 5000 + "g7\n",
        "f6" + " " * 20_000 + "would be bad",
        part("f6" + "<br>" * 30_000 + "g7", "text/html"),
        multipart("mixed", part("f6"), *[part("word " * 500)] * 10, part("g7")),
    ],
    ids=range(5),
)
def test_cutting_never_makes_a_doubtful_move_sure(content):
    assert "f6" not in read(content).lines


@pytest.mark.parametrize(
    "rest",
    [
        "".join(f"> line {n}\n" for n in range(50_000)),
        "-----Original Message-----\n" + "".join(f"line {n}\n" for n in range(50_000)),
        "the same line\n" * 50_000,
        "\n" * 50_000,
        "word " * 50_000,
    ],
    ids=range(5),
)
def test_a_move_above_much_harmless_text(rest):
    assert read(f"f6\n{rest}").lines[0] == "f6"
