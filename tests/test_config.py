import pytest

from pbem.addresses import clean_address
from pbem.config import Config, ConfigError, Endpoint, Relay, Web
from pbem.config_file import load_config

LOGIN = '[relay]\nurl = "smtp://relay.example.org"\nuser = "games"\n'


@pytest.fixture
def load(tmp_path):
    def load(text, **options):
        file = tmp_path / "pbem.toml"
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_config(file, **options)

    return load


def test_paths_are_relative_to_the_file(load, tmp_path):
    config = load('[signing]\nkey_file = "keys/dkim.pem"\n[relay]\nca_file = "/etc/ca.pem"')
    assert config.data == str(tmp_path / "pbem-data")
    assert config.signing.key_file == str(tmp_path / "keys/dkim.pem")
    assert config.relay.ca_file == "/etc/ca.pem"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(load, tmp_path, encoding):
    (tmp_path / "secret").write_bytes("open sésame\r\n".encode(encoding))
    text = f'name = "Café"\n{LOGIN}password_file = "secret"\n'.replace("\n", "\r\n")
    config = load(text.encode(encoding))
    assert (config.name, config.relay.password) == ("Café", "open sésame")


def test_secrets_from_the_environment(load, monkeypatch, tmp_path):
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(tmp_path))
    (tmp_path / "client").write_text("hush")
    config = load("""
        [mailbox]
        host = "imap.example.org"
        user = "games"
        [mailbox.oauth]
        token_url = "https://login.example.org/token"
        client_id = "pbem"
        client_secret_file = "$CREDENTIALS_DIRECTORY/client"
    """)
    oauth = config.mailbox.oauth
    assert oauth.client_secret == "hush"
    assert config.mailbox.endpoint() == ("imap.example.org", 993)


def test_a_program_that_logs_in_nowhere_needs_no_secrets(load):
    assert load(f'{LOGIN}password_file = "missing"', secrets=False).relay.user == "games"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('adress = "a@b"', "unknown setting adress (did you mean address?)"),
        ('[relay]\npasword_file = "p"', "did you mean relay.password_file?"),
        ('[relay.oauth]\nclient_secret_evn = "S"', "did you mean relay.oauth.client_secret_env?"),
        ('operator = "a@example.org\\nBcc: b@example.org"', "operator must be a bare address"),
        ("[Relay]", "did you mean relay?"),
        ("colour = 1\n[limits]\ncomands = 3", "colour; unknown setting limits.comands"),
        ("[computer.engines.mine]\ncomand = []", "computer.engines.mine.comand"),
        ('address = "Games <games@example.org>"', "address must be a bare address"),
        ('members = ["example.org"]', "neither an address nor an @domain"),
        ("[limits]\ncommands = 0", "limits.commands: Expected `int` >= 1"),
        ('[relay]\ndaily_quota = "many"', "relay.daily_quota: Expected `int"),
        ('[relay]\nurl = "relay.example.org:25"', "must be smtp://HOST:PORT"),
        ('[relay]\nurl = "smtp://relay:port"', "must be smtp://HOST:PORT"),
        ('[listen]\nsmtp = "25"', "listen: smtp must be HOST:PORT"),
        (LOGIN, "relay: user needs a password or oauth"),
        (f'{LOGIN}password_env = "PBEM_UNSET"', "PBEM_UNSET is not set"),
        (f'{LOGIN}password_file = "missing"', "missing: No such file"),
        (f'{LOGIN}password = "a"\npassword_env = "HOME"', "relay.password is given twice"),
        ('[mailbox]\nhost="x.org"\nuser="u"\npassword="p"\ntls="none"', "in the clear"),
        ("address = games@example.org", "line 1"),
        ('address =\xa0"a@b"'.encode(), "no-break space"),
        ("\naddress = \u201ca@b\u201d".encode(), "left double quotation mark"),
        (b'name = "Caf\xe9"', "UTF-8"),
    ],
)
def test_a_mistake_is_named(load, text, complaint):
    with pytest.raises(ConfigError) as caught:
        load(text)
    assert complaint in str(caught.value)


def test_a_password_in_the_url_is_refused_and_not_repeated():
    with pytest.raises(ConfigError, match="settings of their own") as caught:
        Relay(url="smtp://games:hunter2@relay.example.org")
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    ("relay", "port"),
    [
        (Relay(url="smtp://r"), 25),
        (Relay(url="smtp://r", user="u", password="p"), 587),
        (Relay(url="SMTPS://r/"), 465),
        (Relay(url="smtp://r:2525"), 2525),
    ],
)
def test_the_relays_usual_port(relay, port):
    assert relay.endpoint() == ("r", port)


def test_ipv6_endpoints():
    endpoint = Endpoint.parse("[::1]:25")
    assert (endpoint.host, str(endpoint)) == ("::1", "[::1]:25")


def test_the_envelope_sender_is_one_that_the_host_will_take():
    login = Relay(url="smtp://r", user="u", password="p")
    assert Config().bounce_address == "games+bounces@localhost"
    assert Config(plus_addresses=False).bounce_address == "games@localhost"
    assert Config(relay=login).bounce_address == "games@localhost"
    assert Config(relay=Relay(sender="b@example.org")).bounce_address == "b@example.org"


@pytest.mark.parametrize(
    "address",
    [
        "host!user%hop@example.org",
        "a/b|c`d@example.org",
        ".a..b.@example.org",
        "-a=?b@-example-.org",
        f"{'a' * 70}@{'b' * 70}.org",
    ],
)
def test_every_address_that_the_first_release_took_still_loads(load, address):
    lines = [f'{name} = "{address}"' for name in ("address", "operator", "relay.sender")]
    config = load("\n".join([*lines, f'members = ["{address}", "@{address.split("@")[1]}"]']))
    assert {config.address, config.operator, config.relay.sender, config.members[0]} == {address}
    assert clean_address(address) is None


@pytest.mark.parametrize(
    ("relay", "url", "links"),
    [
        (None, None, "http://127.0.0.1:8080"),
        ("smtp://127.0.0.1:1025", None, "http://127.0.0.1:8080"),
        ("smtp://localhost", None, None),
        ("smtp://relay.example.org:2525", None, None),
        ("smtp://relay.example.org", "http://localhost:8080", None),
        ("smtp://relay.example.org", "https://games.example.org/", "https://games.example.org"),
    ],
)
def test_mail_that_leaves_this_machine_has_no_link_to_it(relay, url, links):
    config = Config(relay=Relay(url=relay), web=Web(listen="127.0.0.1:8080", url=url))
    assert (config.web_url, config.plays_on_page) == (links, links is not None)
