import pytest

from tests.inbound.letters import QUOTE, WROTE, read, written

PHONES = [
    "Sent from my iPhone",
    "Sent from my Verizon, Samsung Galaxy smartphone",
    "Sent from Mail<https://example.org/fwlink/?LinkId=1> for Windows",
    "Sent with Proton Mail secure email.",
    "Get Outlook for iOS<https://example.org/o0ukef>",
    "Sent from my Android device with K-9 Mail. Please excuse my brevity.",
    "Von meinem iPhone gesendet",
    "Envoyé de mon iPhone",
    "Enviado desde mi móvil",
    "Inviato da iPhone",
    "Verstuurd vanaf mijn iPad",
    "Отправлено с iPhone",
    "发自我的iPhone",
    "iPhoneから送信",
    "나의 iPhone에서 보냄",
]
BANNERS = [
    "CAUTION: This email originated from outside of the organization. Do not click\n"
    "links or open attachments unless you recognize the sender and know the content is\nsafe.",
    "[EXTERNAL EMAIL]",
    "*** External sender ***\nDo not click links that you did not expect.",
    "[You don't often get email from host@example.org. Learn why at https://example.org/x ]",
    "ACHTUNG: Diese E-Mail stammt von einem externen Absender.",
    "f6 On Mon\nZjQcmQRYFpfptBannerStart\nBe careful.\nZjQcmQRYFpfptBannerEnd",
    "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256",
]
FOOTERS = [
    "-- \nHost\nB12",
    "--\nB12",
    "CONFIDENTIALITY NOTICE: for the addressee only.\n\nB12",
    "This e-mail and all that comes with it, whoever may have written it, is\n"
    "confidential. It is not an offer that you can\naccept.",
    "Diese E-Mail enthält vertrauliche Informationen.\nB12",
    "**-- **\n*Host*",
    "---Sent from my phone with ExampleMail",
    "<https://example.org/badge>\nVirus-free.www.example.org\n<https://example.org/badge>",
    "Links:\n------\n[1]\nhttps://example.org/board/101",
    "-----BEGIN PGP SIGNATURE-----\n\nab12\n-----END PGP SIGNATURE-----",
    "[cid:image001.png@01D00000.00000000]",
]


@pytest.mark.parametrize("signature", PHONES)
@pytest.mark.parametrize("gap", ["\n\n", "\n", " ", ""])
def test_phone_signature(signature, gap):
    assert read(f"f6{gap}{signature}\n\n{WROTE}{QUOTE}").lines == ("f6",)


def test_a_move_typed_below_the_phone_signature():
    assert read(f"\nSent from my iPhone\nf6\n{WROTE}{QUOTE}").lines == ("f6",)


@pytest.mark.parametrize("banner", BANNERS)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("move", ["f6", "swap"])
def test_banner(banner, gap, move):
    assert read(f"{banner}{gap}{move}\n").lines == (move,)


def test_a_tag_before_the_move():
    assert read("[EXTERNAL] f6").lines == ("f6",)


@pytest.mark.parametrize("footer", FOOTERS)
@pytest.mark.parametrize("quote", ["", WROTE + QUOTE])
def test_footer(footer, quote):
    assert read(f"f6\n\n{quote}\n{footer}\n").lines == ("f6",)


@pytest.mark.parametrize(
    "card",
    [
        "Host Person\nFlat B4, 12 High Street\nTel 555 0100",
        "Cheers\n\nHost\n\nB12\n\n+1 555 010 0199",
        "Dr. Host Person\nSenior engineer\nExample Ltd.\nwww.example.org",
        "-- Host\nT: 020 7946 0100 | M: 07700 900123\nhost@example.org",
        "Host Person\nHR Business Partner\nExample Housing | 0161 496 0754",
        "Do not open the attachments that I sent, as they are wrong.",
        "This message is confidential between us.\nI am changing jobs.",
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n", "\n\n---\n", f"\n{WROTE}{QUOTE}\n"])
def test_what_only_looks_like_a_signature_is_held_back(card, gap):
    letter = read(f"f6\nNice.{gap}{card}")
    assert written(letter) == ["f6", "Nice."]
    assert letter.held_lines == tuple(filter(None, card.split("\n")))


def test_own_words_below_a_card_or_a_phones_footer_stay():
    for closing in ("Host\nTel 555 0100", "Sent from my iPhone"):
        assert written(read(f"f6\n{closing}\nAre you well?")) == ["f6", "Are you well?"]


def test_a_link_that_the_sender_cites_stays_in_roundcubes_list():
    letter = read("See this [2].\n\nLinks:\n------\n[1] https://a.example\n[2] https://b.example")
    assert written(letter) == ["See this [2].", "[2] https://b.example"]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("[like]  Person, Host reacted to your message:", ["👍"]),
        ("[laugh] Host Person hat auf Ihre Nachricht reagiert:", ["[laugh]"]),
        ("🎉\n\nHost Person reacted via Gmail", ["🎉"]),
    ],
)
def test_a_reaction_loses_its_senders_name(text, lines):
    assert written(read(text)) == lines
