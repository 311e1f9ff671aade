import pytest

from tests.inbound.letters import OUR_MAIL, multipart, part, read, written

WROTE = "On Mon, 4 Jan 2027 at 10:00, PBeM &lt;<a href='mailto:x'>games@example.org</a>&gt; wrote:"
OURS = f"<pre>{OUR_MAIL}</pre><img src='cid:board' alt='e5'>"


def html(source):
    return part(source, "text/html; charset=utf-8")


@pytest.mark.parametrize(
    "source",
    [
        "f6",
        "<html><head><title>e5</title><style>e5 {}</style></head><body><p>\n f6&nbsp;</p>",
        "<script>e5</script><!-- e5 --><div style='display: none'>e5</div><b>f</b>&#54;",
        f"<div>f6</div><div class=gmail_quote><div class=gmail_attr>x</div><blockquote>{OURS}",
        f"<div class=gmail_quote>{WROTE}<blockquote>e5</blockquote>f6<blockquote>e5</blockquote>",
        "f6<div class=gmail_quote>e5</div>",
        "f6<div class=gmail_quote><div class=gmail_attr>---- Forwarded message ----</div>"
        "e5<blockquote>d4</blockquote></div>",
        "<blockquote>e5</blockquote><pre class=moz-quote-pre>f6</pre>",
        f"<div class=moz-cite-prefix>f6<br>{WROTE}</div><blockquote type=cite>e5</blockquote>",
        f"<blockquote type=cite>{WROTE}<blockquote>e5</blockquote>e5</blockquote><div>f6</div>",
        "<div>f6</div><hr><div id=divRplyFwdMsg>Unknown words</div><div>e5</div>",
        "<p>f6</p><div><p><b>From:</b> PBeM<br><b>Subject:</b> Y Board 101</p></div><p>e5</p>",
        "f6<div id=yahoo_quoted_1 class=yahoo_quoted><div>e5</div></div>",
        "f6<span id=OLK_SRC_BODY_SECTION>e5</span>",
        f"f6<hr>{OURS}",
        f"f6<br>{OURS}",
        "<div>f6</div><div class=gmail_signature>Host<br>B12</div>",
        "<div id=AppleMailSignature>f6<br><br>Sent from my iPhone</div>",
        "<table><tr><td>CAUTION:</td><td>External sender</td></tr></table><hr><p>f6</p>",
        "<div>" * 3000 + "f6" + "</div>" * 3000,
        f"<img src='data:image/png;base64,{'A' * 3_000_000}'>f6",
        "<?xml version='1.0' encoding='koi8-r'?><meta charset=utf-16><p>f6",
    ],
    ids=lambda source: source[:40],
)
def test_only_the_move_is_new(source):
    assert read(html(source)).lines == ("f6",)


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        ("I thought of\nf6<br>g7", ("I thought of f6", "g7")),
        ("a<div>b</div>c<div><br></div><p>d</p>", ("a", "b", "c", "", "d")),
        ("<pre>f6\nhello</pre>", ("f6", "hello")),
        ("<div style='white-space: pre-wrap'>f6\nhello</div>", ("f6", "hello")),
        ("<s>f6</s><br>g7", ("~f6~", "g7")),
        ("<table><tr><td>f1</td><td>2</td></tr></table>", ("f1 2",)),
        (
            "See <a href='https://a.example/x'><b>this</b></a>.",
            ("See this <https://a.example/x>.",),
        ),
        ("<a href='https://a.example/'>a.example</a> <a href='tel:1'>me</a>", ("a.example me",)),
        ("", ()),
    ],
)
def test_lines_are_as_a_browser_shows_them(source, lines):
    assert read(html(source)).lines == lines


def test_a_move_typed_into_the_signature_is_asked_about():
    letter = read(html("<div id=Signature>f6<br>Host of the club</div>"))
    assert (letter.lines, letter.unsure_lines) == ((), ("f6",))


def test_charset_in_a_meta_tag():
    source = "<meta charset=koi8-r>удачи".encode("koi8-r")
    assert read(part(source, "text/html")).lines == ("удачи",)


@pytest.mark.parametrize(
    ("plain", "source", "lines"),
    [
        ("", "f6", ["f6"]),
        ("This message needs an HTML viewer.", "f6", ["f6"]),
        ("f6", "", ["f6"]),
        ("f6", "<p>g7</p>", ["f6", "g7"]),
        ("Nice.\n\nHost\nB12", "Nice.<div id=Signature>Host<br>B12</div>", ["Nice."]),
        (f"{OUR_MAIL}\nf6", f"<blockquote>{OURS}</blockquote>f6", ["f6"]),
    ],
)
def test_html_beside_plain_text(plain, source, lines):
    picture = part(b"\x89PNG", "image/png")
    content = multipart("alternative", part(plain), multipart("related", html(source), picture))
    assert written(read(content)) == lines
