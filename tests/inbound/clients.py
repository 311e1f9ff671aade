"""How mail programs quote one of our real mails. Each takes what was typed, and that mail."""

import re
import textwrap
from html import escape

from lxml import html as lxml_html

from tests.inbound.letters import multipart, part

DATE = "Mon, 4 Jan 2027 at 10:00"
FIELDS = {"From": "{From}", "Sent": "Monday, January 4, 2027 10:00 AM", "Subject": "{Subject}"}


def our_html(mail):
    body = mail.message.get_body(("html",))
    if body is None:
        return f"<pre>{escape(mail.text)}</pre>"
    return re.search(r"<body>(.*)</body>", body.get_content().replace("\r", ""), re.DOTALL)[1]


def text_of_html(mail, *, bold="*", picture="[image: {}]", bullet="   - "):
    """What webmail makes of our HTML for the plain part of its reply."""
    root = lxml_html.fragment_fromstring(our_html(mail), create_parent="div")
    blocks = []
    for element in root.iter("p", "pre", "li", "div"):
        if element.tag == "div" and len(element) and element[0].tag != "br":
            continue
        for br in element.iter("br"):
            br.tail = "\n" + (br.tail or "").lstrip("\n")
        text = element.text_content().strip("\n")
        text += "".join(picture.format(image.get("alt")) for image in element.iter("img"))
        text += "".join(f" <{link.get('href')}>" for link in element.iter("a"))
        if "font-weight" in element.get("style", ""):
            text = f"{bold}{text}{bold}"
        blocks.append(bullet + text if element.tag == "li" else text)
    return "\n\n".join(blocks) + "\n"


def rewrapped(text, width):
    """Each line by itself, which leaves short tails."""
    return "".join(textwrap.fill(line, width) + "\n" for line in text.splitlines())


def refilled(text, width):
    return "".join(textwrap.fill(block, width) + "\n\n" for block in text.split("\n\n"))


def marked(text, mark="> "):
    return textwrap.indent(text, mark, lambda _: True)


def wrote(mail):
    return f"On {DATE}, {mail['From']} wrote:"


def fields(mail, form="{}: {}\n", quoting=str):
    values = {name: mail[name] for name in ("From", "Subject")}
    return "".join(form.format(k, quoting(v.format(**values))) for k, v in FIELDS.items())


def without_footer(text):
    return text.rpartition("--")[0]


def plain(make):
    return lambda typed, mail: part(make(typed, mail))


def html(make):
    def render(typed, mail):
        divs = "".join(f"<div>{escape(line) or '<br>'}</div>" for line in typed.split("\n"))
        return part(f"<html><body>{make(divs, mail)}</body></html>", "text/html; charset=utf-8")

    return render


def both(text, rich):
    return lambda typed, mail: multipart("alternative", text(typed, mail), rich(typed, mail))


def html_fields(mail):
    return fields(mail, "<b>{}:</b> {}<br>", escape)


GMAIL_TEXT = plain(lambda t, m: f"{t}\n\n{rewrapped(wrote(m), 60)}\n{marked(text_of_html(m))}")
GMAIL_HTML = html(
    lambda t, m: (
        f'{t}<br><div class="gmail_quote"><div class="gmail_attr">{escape(wrote(m))}<br></div>'
        f'<blockquote class="gmail_quote">{our_html(m)}</blockquote></div>'
    )
)
OUTLOOK_TEXT = plain(
    lambda t, m: (
        f"{t}\n{'_' * 32}\n{fields(m)}\n" + text_of_html(m, bold="", picture="[{}]", bullet="  * ")
    )
)
OUTLOOK_HTML = html(
    lambda t, m: f'{t}<hr><div id="divRplyFwdMsg">{html_fields(m)}</div><div>{our_html(m)}</div>'
)
YAHOO_TEXT = plain(
    lambda t, m: f" {t}\n    {wrote(m)}  \n \n " + text_of_html(m, bold="").replace("\n\n", "")
)
YAHOO_HTML = html(
    lambda t, m: f'{t}<div class="yahoo_quoted"><div>{escape(wrote(m))}</div>{our_html(m)}</div>'
)

# What was typed can be told from the quote for certain.
CLEAR = {
    "marked": plain(lambda t, m: f"{t}\n\n{wrote(m)}\n{marked(m.text)}"),
    "marked, below": plain(lambda t, m: f"{wrote(m)}\n{marked(m.text)}\n{t}\n"),
    "marked, inline": plain(lambda t, m: marked(m.text).replace("> \n", f"\n{t}\n\n", 1)),
    "marked, bare": plain(lambda t, m: f"{t}\n{marked(m.text, '>')}"),
    "bars": plain(lambda t, m: f"{t}\n\n{wrote(m)}\n{marked(m.text, '| ')}"),
    "bars, bare": plain(lambda t, m: f"{t}\n\n{marked(m.text, '| ')}"),
    "bars, below": plain(lambda t, m: f"{wrote(m)}\n{marked(m.text, '| ')}\n{t}\n"),
    "initials": plain(lambda t, m: f"{t}\n\n{marked(m.text, 'Ps> ')}"),
    "initials, below": plain(lambda t, m: f"{wrote(m)}\n\n{marked(m.text, 'Ps> ')}\n{t}\n"),
    "gmail": both(GMAIL_TEXT, GMAIL_HTML),
    "gmail, html": GMAIL_HTML,
    "outlook": both(OUTLOOK_TEXT, OUTLOOK_HTML),
    "outlook, html": OUTLOOK_HTML,
    "outlook, text": plain(
        lambda t, m: f"{t}\n\n-----Original Message-----\n{fields(m)}\n{m.text}"
    ),
    "outlook, indented": plain(lambda t, m: f"{t}\n\n" + marked(f"{fields(m)}\n{m.text}", "\t")),
    "outlook, word": html(
        lambda t, m: (
            f'{t}<div style="border-top:solid #E1E1E1 1.0pt"><p>{html_fields(m)}</p></div>'
            f"<p>&nbsp;</p>{our_html(m)}"
        )
    ),
    "yahoo": both(YAHOO_TEXT, YAHOO_HTML),
    "yahoo, text": YAHOO_TEXT,
    "apple": html(
        lambda t, m: (
            f'{t}<div>Sent from my iPhone</div><blockquote type="cite">{escape(wrote(m))}'
            f'</blockquote><blockquote type="cite">{our_html(m)}</blockquote>'
        )
    ),
    "thunderbird, below": html(
        lambda t, m: (
            f'<div class="moz-cite-prefix">{escape(wrote(m))}</div>'
            f'<blockquote type="cite">{our_html(m)}</blockquote>{t}'
        )
    ),
    "phone, one line": plain(
        lambda t, m: (
            f"{t}-------- Original message --------{fields(m, '{}: {} ')}"
            + " ".join(text_of_html(m, bold="").split())
        )
    ),
    "html, rule": html(lambda t, m: f"{t}<hr>{our_html(m)}"),
    "html, bare": html(lambda t, m: f"{t}<br>{our_html(m)}"),
    "unmarked": plain(lambda t, m: f"{t}\n\n{wrote(m)}\n\n{m.text}"),
    "unmarked, bare": plain(lambda t, m: f"{t}\n\n{m.text}"),
    "unmarked, touching": plain(lambda t, m: f"{t}\n{m.text}"),
    "unmarked, from html": plain(lambda t, m: f"{t}\n\n{text_of_html(m)}"),
    "unmarked, no footer": plain(lambda t, m: f"{t}\n\n{without_footer(m.text)}"),
    "unmarked, strange heading": plain(lambda t, m: f"{t}\n\nYsgrifennodd {m['From']}:\n{m.text}"),
    "unmarked, narrow": plain(lambda t, m: f"{t}\n\n{rewrapped(m.text, 30)}"),
    "unmarked, refilled": plain(lambda t, m: f"{t}\n\n{refilled(m.text, 45)}"),
    "unmarked, narrow with heading": plain(
        lambda t, m: f"{t}\n\n" + rewrapped(f"{wrote(m)}\n{m.text}", 40)
    ),
    "marked, then wrapped": plain(
        lambda t, m: f"{t}\n\n{wrote(m)}\n{rewrapped(marked(m.text), 60)}"
    ),
}
# Here it may be taken for part of the quote, and then the sender is asked.
UNCLEAR = {
    "unmarked, below": plain(lambda t, m: f"{wrote(m)}\n\n{m.text}\n{t}\n"),
    "unmarked, bare, below": plain(lambda t, m: f"{m.text}\n{t}\n"),
    "outlook, below": plain(lambda t, m: f"{'_' * 32}\n{fields(m)}\n{m.text}\n{t}\n"),
    "outlook, inline": plain(
        lambda t, m: f"{fields(m)}\n" + m.text.replace("\n\n", f"\n\n{t}\n\n", 1)
    ),
}
