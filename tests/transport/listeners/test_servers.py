import base64
import smtplib
import ssl
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import count

import pytest
import trustme
from aiosmtpd.smtp import SMTP

from pbem.transport.listeners.session import SmtpSession
from tests.live import ADDRESS, Daemon, Player, Sink, compose, start_game, wait_for

LIMIT = 10 * 1024 * 1024
AUTHORITY = trustme.CA()
numbers = count()


def issue_certificate(file, name="127.0.0.1"):
    AUTHORITY.issue_cert(name).private_key_and_cert_chain_pem.write_to_path(file)


@pytest.fixture(scope="module")
def socket_path():
    with tempfile.TemporaryDirectory() as folder:  # pytest's own are too long for a socket
        yield f"{folder}/lmtp"


@pytest.fixture(scope="module")
def daemon(tmp_path_factory, socket_path):
    folder = tmp_path_factory.mktemp("listeners")
    issue_certificate(folder / "tls.pem")
    settings = f"""
        operator = "operator@example.org"
        [listen]
        certificate_file = "tls.pem"
        lmtp_socket = "{socket_path}"
    """
    flags = ("--lmtp", "127.0.0.1:0", "--no-rate-limits")
    with Sink() as sink, Daemon(folder, sink, *flags, settings=settings) as daemon:
        yield daemon
    assert "Traceback" not in daemon.log


@pytest.fixture
def player(daemon):
    return Player(daemon, f"player{next(numbers)}@example.org")


def help_from(player, size=0):
    """A message, with an attachment that brings it to this size."""
    head = (
        f"From: {player.address}\r\nTo: {ADDRESS}\r\nMessage-ID: <{next(numbers)}@example.org>\r\n"
        "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\r\nhelp\r\n--b\r\n"
        "Content-Type: image/png\r\nContent-Transfer-Encoding: base64\r\n\r\n"
    ).encode()
    tail = b"\r\n--b--\r\n"
    line = base64.b64encode(bytes(57)) + b"\r\n"
    return (
        head
        + (line * (size // len(line)))[: max(0, size - len(head + tail))].ljust(
            size - len(head + tail), b"A"
        )
        + tail
    )


def offer(client, raw, *recipients):
    """Send without announcing the size, and return the first answer's code."""
    client.ehlo_or_helo_if_needed()
    client.mail("someone@example.org")
    for recipient in recipients or [ADDRESS]:
        client.rcpt(recipient)
    return client.data(raw)[0]


@pytest.mark.parametrize(
    ("recipient", "code"),
    [
        ("GAMES@Example.ORG", 250),
        ("games+anything@example.org", 250),
        ("games+bounces@example.org", 250),
        ("Postmaster", 250),
        ("postmaster@example.org", 250),
        ("games@elsewhere.example", 550),
        ("gamesx@example.org", 550),
        ("games", 550),
        ("guest@example.org", 550),
        ('"games@example.org"@elsewhere.example', 550),
        ("games%elsewhere.example@example.org", 550),
    ],
)
def test_only_our_own_recipients_are_taken(daemon, recipient, code):
    with daemon.connect() as client:
        client.ehlo()
        client.mail("")
        assert client.docmd("RCPT", f"TO:<{recipient}>")[0] == code


def test_mail_for_the_postmaster_is_filed_and_the_operator_told(daemon, player):
    with daemon.connect() as client:
        assert offer(client, help_from(player), "postmaster@example.org") == 250
    (filed,) = daemon.data.glob("postmaster/new/*")
    assert player.address in filed.read_text()
    assert "postmaster" in Player(daemon, "operator@example.org").read().text
    assert not player.inbox


def test_the_size_limit_is_exact_and_the_connection_lives_on(daemon, player):
    with daemon.connect() as client:
        assert offer(client, help_from(player, LIMIT + 1)) == 552
        assert client.mail(player.address, [f"SIZE={LIMIT + 1}"])[0] == 552
        assert offer(client, help_from(player, LIMIT)) == 250
    player.expect("info")


def test_long_lines_and_bare_line_feeds(daemon, player):
    raw = f"From: {player.address}\nReferences: {'<a@b>' * 20_000}\n\nhelp\n".encode()
    with daemon.connect() as client:
        assert offer(client, raw) == 250
    player.expect("info")


def test_no_second_message_can_be_smuggled_behind_a_bare_dot(daemon):
    with daemon.connect() as client:
        client.ehlo()
        client.send(f"MAIL FROM:<>\r\nRCPT TO:<{ADDRESS}>\r\nDATA\r\n")
        assert [client.getreply()[0] for _ in range(3)] == [250, 250, 354]
        client.send(b"one\n.\nHELP\r\n.\nHELP\n.\r\nHELP\r\n.\r\nVRFY x\r\n")
        assert [client.getreply()[0] for _ in range(2)] == [250, 252]


@pytest.mark.parametrize("address", ["josé@example.org", "用户@例子.example"])
def test_international_addresses(daemon, address):
    with daemon.connect() as client:
        client.sendmail(address, ADDRESS, f"From: {address}\r\n\r\nhelp".encode(), ["SMTPUTF8"])
    assert "SMTPUTF8" in Player(daemon, address).expect("info").options


def test_a_client_that_hangs_up_plays_all_of_its_move_or_nothing(daemon):
    host, guest = start_game(daemon, "hex", addresses=("cut@example.org", "off@example.org"))
    move = compose(host.address, "f6", host.last)
    for raw in (compose(host.address, "a1", host.last).as_bytes(), move.as_bytes() + b".\r\n"):
        client = daemon.connect()
        client.ehlo()
        client.mail(host.address)
        client.rcpt(move["To"])
        assert client.docmd("DATA")[0] == 354
        client.send(raw)
        client.close()
    assert daemon.submit(move) == 250
    assert "f6" in guest.expect("board").text.lower()
    guest.reply("a1")
    assert [host.expect("board")["X-PBeM-Moves"] for _ in range(2)] == ["1", "2"]


def test_starttls_with_a_certificate_that_is_renewed(daemon, player):
    context = ssl.create_default_context()
    AUTHORITY.configure_trust(context)
    certificates = set()
    for _ in range(2):
        with daemon.connect() as client:
            client.starttls(context=context)
            certificates.add(client.sock.getpeercert(binary_form=True))
            assert offer(client, help_from(player, 300_000)) == 250
            assert not client.has_extn("auth")
        player.expect("info")
        issue_certificate(daemon.settings_file.with_name("tls.pem"))
    assert len(certificates) == 2


@pytest.mark.parametrize("way", ["port", "socket"])
@pytest.mark.parametrize(("size", "code"), [(0, 250), (LIMIT + 1, 552)])
def test_lmtp_gives_a_status_for_each_recipient(daemon, socket_path, player, way, size, code):
    where = ("127.0.0.1", daemon.port_of("LMTP")) if way == "port" else (socket_path,)
    recipients = (ADDRESS, "guest@example.org", "games+tag@example.org")
    with smtplib.LMTP(*where, local_hostname="client", timeout=60) as client:
        assert offer(client, help_from(player, size), *recipients) == code
        assert client.getreply()[0] == code
        assert client.verify("x")[0] == 252
    if code == 250:
        player.expect("info")


def test_a_burst_on_200_connections(daemon):
    players = [Player(daemon, f"burst{number}@example.org") for number in range(200)]
    with ExitStack() as stack, ThreadPoolExecutor(50) as pool:
        clients = [stack.enter_context(daemon.connect()) for _ in players]
        assert set(pool.map(offer, clients, map(help_from, players))) == {250}
    for player in players:
        player.expect("info")


def test_connections_are_bounded(tmp_path):
    def admitted():
        with suppress(smtplib.SMTPConnectError), daemon.connect():
            return True

    with Daemon(tmp_path, settings="listen.connections = 2") as daemon, daemon.connect() as first:
        with daemon.connect(), pytest.raises(smtplib.SMTPConnectError, match="421"):
            daemon.connect()
        wait_for(admitted)
        first.ehlo()
        first.mail("")
        assert first.rcpt("postmaster@example.org")[0] == 550  # there is no operator


@pytest.mark.parametrize(
    "argument",
    [
        "<a@example.org>",
        "<a.b+1c-d_e@mail.example.org> SIZE=100 BODY=8BITMIME",
        "<a@example.org>  SIZE=100",
        "<a@example.org> (remark)",
        "<a..b@example.org>",
        "<a.b+1c-d=e@mx_1.example.org> SIZE=10 BODY=8BITMIME",
        "<a@example.org>  (a comment) SIZE=10",
        '<"a b"@example.org>',
        "<g\u00fcnter@example.org> SMTPUTF8",
        "<>",
        "a@example.org",
    ],
)
def test_a_path_is_read_as_aiosmtpd_reads_it(argument):
    session = SmtpSession.__new__(SmtpSession)
    assert session._getaddr(argument) == SMTP._getaddr(session, argument)


def test_a_command_counts_below_more_lines_than_are_parsed_at_once(daemon):
    host, guest = start_game(daemon, addresses=("long1@example.org", "long2@example.org"))
    host.reply("".join(f"Verse {number} of my song\n" for number in range(300)) + "f6")
    assert "Verse 1 of my song" in guest.expect("board").text
    assert guest.last["X-PBeM-Moves"] == "1"


def test_every_answer_but_the_greetings_has_an_enhanced_code(daemon):
    with smtplib.LMTP("127.0.0.1", daemon.port_of("LMTP"), "client.example.org") as client:
        assert client.ehlo()[1].startswith(b"example.org\n")
        assert client.has_extn("enhancedstatuscodes")
        answers = [client.mail("a@example.org"), client.noop(), client.docmd("WHAT"), client.rset()]
    assert [text[:6] for _, text in answers] == [b"2.0.0 ", b"2.0.0 ", b"5.0.0 ", b"2.0.0 "]
