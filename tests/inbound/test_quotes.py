import pytest

from tests.inbound.letters import OUR_MAIL, QUOTE, WROTE, part, read, written

US = "PBeM server <games+key@example.org>"
ATTRIBUTIONS = [
    WROTE.strip(),
    "On Mon, Jan 4, 2027 at 10:00\u202fAM PBeM server <\ngames+key@example.org> wrote:",
    f"On Jan 4, 2027,\nat 10:00,\n{US} wrote:",
    f"On Mon, Jan 4, 2027 at 10:00 AM {US}\nwrote:",
    f"On Mon, 4 Jan 2027 10:00:00 +0000\n{US} wrote:",
    "On 1/4/27 10:00, PBeM server wrote:",
    "---- On Mon, 04 Jan 2027 10:00:00 +0000 games@example.org wrote ----",
    "Am Mo., 4. Jan. 2027 um 10:00 Uhr schrieb PBeM server <\ngames+key@example.org>:",
    f"{US} schrieb am Mo., 4. Jan. 2027,\n10:00:",
    "In a message dated 1/4/2027 10:00:00 A.M. Eastern Time,\ngames@example.org writes:",
    "Am 04.01.27 um 10:00 schrieb PBeM server:",
    f"Le lun. 4 janv. 2027 à 10:00, {US} a\nécrit\u00a0:",
    "El lun, 4 ene 2027 a las 10:00, PBeM (<games@example.org>) escribió:",
    f"Il giorno lun 4 gen 2027 alle ore 10:00 {US} ha scritto:",
    f"пн, 4 янв. 2027 г. в 10:00, {US}:",
    f"{US} 于2027年1月4日周一 10:00写道：",
    f"2027年1月4日(月) 10:00 {US}:",
    f"2027년 1월 4일 (월) 오전 10:00, {US}님이 작성:",
    f"\u202bבתאריך יום ב׳, 4 בינו׳ 2027 ב-10:00 מאת {US}:\u202c",
    f"Ar 4 Ion 2027, am 10:00, ysgrifennodd {US}:",
    f"* {US} [2027-01-04 10:00]:",
    f"{US} writes:",
    f"{US} schrieb am Mo., 4.\nJan. 2027 um 10:00 Uhr:",
    f"Missatge de {US} del\ndia dl., 4 de gen. 2027 a les 10:00:",
    "Club of Games\n<games+key@example.org>\nescreveu (segunda, 4/01/2027 à(s) 10:00):",
    f"Quoting {US}:",
]
HEADINGS = [
    f"-----Original Message-----\nFrom: {US}\nSent: Monday\nTo: host\nSubject: TwixT",
    f"{'_' * 32}\nFrom: {US}\nSent: Monday, January 4, 2027 10:00 AM\nSubject: TwixT",
    f"*From:* {US}\n*Sent:* Monday\n*To:* host",
    f"Von: {US}\nGesendet: Montag, 4. Januar 2027 10:00\nAn: host\nBetreff: TwixT",
    f"Gesendet: Montag, 04. Januar 2027 um 10:00 Uhr\nVon: {US}\nAn: host",
    f"De\u00a0: {US}\nEnvoyé\u00a0: lundi\nÀ\u00a0: host",
    f"发件人：{US}\n发送时间：2027年1月4日\n主题：TwixT",
    f"Oddi wrth: {US}\nAnfonwyd: 04 Ionawr 2027 10:00\nPwnc: TwixT",
    f"---- Neges wreiddiol ----\nPwnc: TwixT\nDyddiad: 04/01/2027\nOddi wrth: {US}",
    f"---------- Forwarded message ---------\nFrom: {US}\nDate: Mon",
    f"From: {US} Sent: Monday To: host",
    "----------------\nКому: host (host@example.org);\nТема: TwixT;",
    f">>> {US} 1/4/2027 10:00 AM >>>",
]


@pytest.mark.parametrize("attribution", ATTRIBUTIONS)
@pytest.mark.parametrize(
    "layout",
    [
        "f6\n\n{wrote}\n\n{quote}",
        "f6\n{wrote}\n{quote}",
        "{wrote}\n{quote}f6",
        "f6\n\n{wrote}\n\n{ours}",
        "f6\n{wrote}\ne5\n",
        "\n-- \nHost\n\n{wrote}\n{quote}\nf6\n",
    ],
)
def test_only_the_move_is_new(attribution, layout):
    if "@" not in attribution:  # With no quote below it, this may be the sender's own sentence.
        layout = layout.replace("e5", "{ours}")
    letter = read(layout.format(wrote=attribution, quote=QUOTE, ours=OUR_MAIL))
    assert (letter.lines, letter.unsure_lines) == (("f6",), ())


@pytest.mark.parametrize("heading", HEADINGS)
@pytest.mark.parametrize("quoted", [OUR_MAIL, "e5\n"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_unmarked_quote_is_left_out(heading, quoted, gap):
    letter = read(f"Note: mine is host@example.org\nf6{gap}{heading}\n\n{quoted}")
    assert (letter.lines, letter.unsure_lines) == (("Note: mine is host@example.org", "f6"), ())


@pytest.mark.parametrize("heading", [*HEADINGS, ""])
def test_text_below_an_unmarked_quote_is_only_asked_about(heading):
    letter = read(f"{heading}\n\n{OUR_MAIL}\nf6\n")
    assert (letter.lines, letter.unsure_lines) == ((), ("f6",))


def test_words_inside_an_unmarked_quote_are_unsure_if_nothing_else_was_written():
    letter = read(f"{HEADINGS[0]}\n\nA line of ours.\nf6\nAnother line of ours.\n")
    assert (letter.lines, letter.unsure_lines) == ((), ("f6",))


def test_a_quoted_reply_of_ones_own_is_never_new():
    letter = read(f"Any news?\n\n{HEADINGS[0]}\n\n{WROTE}{QUOTE}\ng7\n")
    assert letter.lines == ("Any news?",)


def test_inline_answers_keep_their_paragraphs():
    letter = read(f"Hello\n\n\n{WROTE}> one\nf6\n> two\n\nNice game.\nReally.\n\n> three\n")
    assert letter.lines == ("Hello", "", "f6", "", "Nice game.", "Really.")


def test_bottom_post_below_a_separator_and_a_marked_quote():
    assert read(f"------- Original Message -------\n{WROTE}\n{QUOTE}\nf6").lines == ("f6",)


@pytest.mark.parametrize(
    "body",
    [
        f"f6 {WROTE}{QUOTE}",
        f"f6{WROTE}{QUOTE}",
        f"f6\n   {WROTE.strip()}   Welcome back.\ne5\n",
        f"f6Sent from my Galaxy-------- Original message --------From: {US} Date: 1/4/27\ne5",
        f"f6\n----- Mesaj redirecționat ----- De la: {US}Către: host\ne5",
        f"f6\n\n{US}\n04/01/2027 10:00\n\nTo\nhost@example.org\n\nSubject\nTwixT\n\n{OUR_MAIL}",
        f"f6\n\n{OUR_MAIL}",
        "f6\n\n" + QUOTE.replace(">", "|"),
        "f6\n\n" + OUR_MAIL.replace("Your move on", "Waiting for guest on"),
    ],
)
def test_run_together_or_pasted_quotes(body):
    assert read(body).lines == ("f6",)


def test_our_text_is_known_by_its_footer_alone():
    letter = read("yes\n\nShall we play this?\nno\n-- \nClub, a play-by-email game server.\n")
    assert letter.lines == ("yes",)


def test_a_move_glued_to_a_foreign_attribution_is_asked_about():
    letter = read(f"f6 2027年1月4日(月) 10:00 {US}:\n{QUOTE}")
    assert (letter.lines, letter.unsure_lines) == ((), ("f6",))


def test_the_tail_of_a_rewrapped_quote_is_no_move():
    long_line = "> guest says: if I were in your place, and I am glad that I am not, I would"
    letter = read(f"{WROTE}{long_line}\nresign\n> More of ours.\n")
    assert (letter.lines, letter.unsure_lines) == ((), ("resign",))


@pytest.mark.parametrize(
    "text",
    [
        "My move:",
        "On Monday I was away.",
        "On 3 March 2027 at 10:30 my brother wrote:\nthe hall is booked.",
        "External: my new job is going well",
        "From: London\nTo: Paris\nDate: 3 May",
        "This message is short, as my laptop has a virus.",
        "Merry Christmas\nRing 020 7946 0123 if you can come.",
        "Regards\nPat\nAnd one more thing.",
        f"One thing.\n{'_' * 32}\nAnother thing.",
        "\n".join(f"if b{n} then b2 if c{n} then b3 if d{n} then b4" for n in range(10, 14)),
        "See you at 10:30",
        "twixt challenge Guest <guest@example.org>",
        "From: my point of view it is even",
        "-- not a signature",
        "Warning: I am thinking outside the box",
        "That one was sent from my phone by mistake",
    ],
)
def test_ordinary_words_stay(text):
    assert written(read(f"{text}\nf6\n\n{WROTE}{QUOTE}")) == [*text.split("\n"), "f6"]
    assert written(read(f"f6\n{text}\n\n{WROTE}{QUOTE}")) == ["f6", *text.split("\n")]


@pytest.mark.parametrize(
    ("parameters", "body", "lines"),
    [
        ("", "I had long thought about playing \nf6\n", ["I had long thought about playing f6"]),
        ("", "twixt challenge \nguest@example.org\n", ["twixt challenge guest@example.org"]),
        ("; delsp=yes", "L1 \n2\n", ["L12"]),
        ("", "f6 \nGood luck!\n", ["f6", "Good luck!"]),
        ("; DelSp=Yes", f"f6 \n{WROTE}{QUOTE}", ["f6"]),
        ("", f"play f6 \n{WROTE}{QUOTE}", ["play f6"]),
        ("", "f6 \n\ne5 was good\n", ["f6", "e5 was good"]),
        ("", "f6 \n> e5\n", ["f6"]),
        ("", "> Reply with your \n> move. \nf6\n", ["f6"]),
        ("", "f6 \n-- \ne5\n", ["f6"]),
    ],
)
def test_flowed(parameters, body, lines):
    assert written(read(part(body, f"text/plain; format=flowed{parameters}"))) == lines


def test_a_player_may_use_our_words():
    text = 'What does "with your move alone on a line" mean? Is it my move?\nLike this?\n\nf6'
    assert written(read(text)) == [line for line in text.split("\n") if line]


@pytest.mark.parametrize("rest", [OUR_MAIL, "-- \nClub, a play-by-email game server.\n"])
@pytest.mark.parametrize("answer", [(), ("f6",)])
def test_no_part_of_an_earlier_releases_mail_is_taken_for_new(answer, rest):
    above = "Your note was not kept.\n\nguest writes:\n| resign\n\n    a  b  c\n 1  .  .  .\n\n"
    assert read("\n".join([*answer, "", above + rest])).lines == answer
