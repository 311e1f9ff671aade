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
    f"{'_' * 40}\nExample Ltd\nB12",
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
    ("body", "lines"),
    [
        ("Nice.\nKind regards,\nHost\nBuilding\nB12", ["Nice.", "Kind regards,", "Host"]),
        ("Nice.\n\nCheers\n\nHost\n\nB12\n\n+1 555 010 0199", ["Nice.", "Cheers", "Host"]),
        ("Nice.\n\nHost Person\nB12\nwww.example.org", ["Nice.", "Host Person"]),
        ("f6\nCheers,\nHost\nif e5 then d4", ["f6", "Cheers,", "Host", "if e5 then d4"]),
        ("f6\nCheers,\nHost\n\nNo, wait:\ng7", ["f6", "Cheers,", "Host", "No, wait:", "g7"]),
        ("Thanks,\nHost\nf6", ["Thanks,", "Host", "f6"]),
        ("Nice.\n---\nHost\nB12", ["Nice.", "---", "Host"]),
        ("Nice.\n-- Host\nB12", ["Nice.", "-- Host"]),
        ("Hi\nThanks,\nf6", ["Hi", "Thanks,", "f6"]),
    ],
)
def test_signature_without_a_mark(body, lines):
    assert written(read(body)) == lines
