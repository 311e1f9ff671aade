"""What a person wrote arrives as they wrote it."""

import pytest

from tests.inbound.letters import WROTE, multipart, part, read, written

CITED = '<blockquote type="cite">Your move on Hex board 101.</blockquote>'


@pytest.mark.parametrize(
    ("text", "real", "label"),
    [
        ("また明日打ちます。", "iso-2022-jp", ""),
        ("また明日打ちます。", "iso-2022-jp", "us-ascii"),
        ("また明日打ちます。", "shift_jis", ""),
        ("Grüße aus Köln, bis später.", "latin-1", ""),
        ("Très bien joué, à demain.", "latin-1", "us-ascii"),
        ("Grüße", "utf-8", "us-ascii"),
        ("Grüße", "utf-8", "iso-8859-1"),
    ],
)
def test_a_missing_or_careless_charset(text, real, label):
    content = part(f"f6\r\n{text}".encode(real), f"text/plain; charset={label}")
    assert written(read(content)) == ["f6", text]


@pytest.mark.parametrize("text", ["نمی\u200cدانم", "👩\u200d🌾", "❤️\u200d🔥", "क्\u200dष"])
def test_joiners_stay_where_they_belong_to_the_spelling(text):
    assert written(read(f"f\u200d6\u200c\n{text}")) == ["f6", text]


@pytest.mark.parametrize(
    ("attributes", "is_own"),
    [
        ('style="margin:0 0 0 40px;border:none;padding:0px"', True),
        ('class="webkit-indent-blockquote" style="margin: 0 0 0 40px; border: none"', True),
        ("", True),
        ('style="border:none;border-left:solid #CCC 1.0pt"', False),
        ('class="gmail_quote" style="border:none"', False),
        ('type="cite" style="border:none"', False),
    ],
)
def test_indented_text_is_no_quote(attributes, is_own):
    html = f"f6<blockquote {attributes}>at the library</blockquote>{CITED}"
    assert written(read(part(html, "text/html"))) == ["f6", *["at the library"] * is_own]


def test_a_smiley_in_wingdings_is_no_letter_also_beside_plain_text():
    html = part('f6<br>Just so <span style="font-family:Wingdings">J</span>', "text/html")
    for content in (html, multipart("alternative", part("f6\nJust so J"), html)):
        assert written(read(content)) == ["f6", "Just so 🙂"]


@pytest.mark.parametrize(
    "content",
    [
        f"{WROTE}> F6\n> Sorry\n>\n> Your move on Hex board 101.",
        f"{WROTE}> Your move on Hex board 101.\n>> a1\n> F6",
        part('<blockquote type="cite"><div>F6</div>Your move</blockquote>', "text/html"),
    ],
)
def test_a_move_typed_into_the_quote_is_unsure(content):
    letter = read(content)
    assert (letter.lines, letter.unsure_lines) == ((), ("F6",))


def test_a_phones_footer_may_name_the_phone_twice():
    footer = "Sent via the Samsung Galaxy A54, a Verizon 5G smartphone"
    assert written(read(f"f6\n\n{footer}")) == ["f6"]


@pytest.mark.parametrize("label", ["ISO-2022-JP", "us-ascii", ""])
def test_jis_from_windows_keeps_its_circled_numbers(label):
    content = part(b"f6\r\n\x1b$B-!$N<j\x1b(I1\x1b(J ok", f"text/plain; charset={label}")
    assert written(read(content)) == ["f6", "①の手ｱ ok"]
