"""Debian's Postfix and Dovecot, each in a private folder with every route on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from contextlib import suppress
from pathlib import Path

import pytest
import trustme

from tests.live import ADDRESS, free_port

DEPLOY = Path(__file__).parents[2] / "deploy"
PASSWORD = "an app pässword"


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def find_program(name, package):
    program = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")
    if program is None:
        unavailable(f"{package} is not installed")
    if os.geteuid() != 0:
        unavailable(f"only root can start {package}")
    return program


class Server:
    def __init__(self):
        # The servers' own users must read our files, whatever umask a tool run in here has left.
        self._umask = os.umask(0o022)
        # Not under pytest's folder: the servers' own users may not enter that.
        self.folder = Path(tempfile.mkdtemp(prefix="pbem-"))
        self.folder.chmod(0o755)
        self.port = free_port()
        self.process = None

    def __enter__(self):
        return self

    def __exit__(self, *error):
        os.umask(self._umask)
        self.stop()
        print(self.log())
        shutil.rmtree(self.folder)

    def log(self):
        file = self.folder / "log"
        return file.read_text(errors="replace") if file.exists() else ""

    def launch(self, *command):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True)
        deadline = time.monotonic() + 30
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                return socket.create_connection(("127.0.0.1", self.port)).close()
            except ConnectionRefusedError:
                time.sleep(0.02)
        raise AssertionError(f"{command[0]} did not start")

    def stop(self):
        """Kill it with its workers, which would else go on serving their open connections."""
        if self.process:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None


POSTFIX_MAIN = """
compatibility_level = 3.6
queue_directory = {folder}/queue
data_directory = {folder}/data
maillog_file = {folder}/log
maillog_file_prefixes = {folder}
myhostname = mail.example.org
alias_maps =
inet_interfaces = 127.0.0.1
inet_protocols = ipv4
mynetworks = 127.0.0.1/32
relayhost = [127.0.0.1]:{next_hop}
local_transport = error:nothing is delivered to this machine's users
smtp_dns_support_level = disabled
lmtp_dns_support_level = disabled
smtpd_peername_lookup = no
queue_run_delay = 1s
minimal_backoff_time = 1s
maximal_backoff_time = 1s
"""
POSTFIX_MASTER = """
127.0.0.1:{port} inet n - n - - smtpd
cleanup unix n - n - 0 cleanup
qmgr unix n - n 1 1 qmgr
rewrite unix - - n - - trivial-rewrite
bounce unix - - n - 0 bounce
defer unix - - n - 0 bounce
trace unix - - n - 0 bounce
flush unix n - n - 0 flush
proxymap unix - - n - - proxymap
smtp unix - - n - - smtp
lmtp unix - - n - - lmtp
error unix - - n - - error
retry unix - - n - - error
anvil unix - - n - 1 anvil
scache unix - - n - 1 scache
postlog unix-dgram n - n - 1 postlogd
"""


class Postfix(Server):
    """Runs the settings of deploy/. Mail for other domains goes to the port `next_hop`."""

    def __init__(self):
        self.program = find_program("postfix", "postfix")
        self.domain_class = "mydestination"
        super().__init__()

    def start(self, *, lmtp_port, next_hop):
        etc = self.folder / "etc"
        etc.mkdir()
        (self.folder / "queue").mkdir()
        ours = (DEPLOY / "postfix-main.cf").read_text().replace(":8024", f":{lmtp_port}")
        base = POSTFIX_MAIN.format(folder=self.folder, next_hop=next_hop)
        base += f"{self.domain_class} = example.org\n"
        (etc / "main.cf").write_text(base + ours)
        (etc / "master.cf").write_text(POSTFIX_MASTER.format(port=self.port))
        for file in etc.iterdir():
            os.utime(file, (0, 0))  # Postfix waits for fresh settings to settle
        subprocess.run([self.program, "-c", etc, "post-install", "create-missing"], check=True)
        postconf = [Path(self.program).with_name("postconf"), "-c", etc, "-h", "daemon_directory"]
        programs = Path(subprocess.check_output(postconf, text=True).strip())
        self.launch(programs / "master", "-c", etc)


DOVECOT_SETTINGS = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = 127.0.0.1
ssl_cert = <{folder}/server.pem
ssl_key = <{folder}/server.pem
auth_failure_delay = 0
mail_location = maildir:{folder}/mail
mail_fsync = never
# The tests make folders behind its back.
mailbox_list_index = no
first_valid_uid = 1
service anvil {{
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
namespace inbox {{
  inbox = yes
  mailbox Unwanted {{
    special_use = \\Junk
  }}
}}
userdb {{
  driver = static
  args = uid=nobody gid=nogroup home={folder}/mail
}}
"""
DOVECOT_PASSWORD = """
passdb {{
  driver = passwd-file
  args = {folder}/passwd
}}
"""
DOVECOT_OAUTH = """
auth_mechanisms = xoauth2
passdb {{
  driver = oauth2
  args = {folder}/oauth2.conf
}}
"""


class Dovecot(Server):
    """One Maildir, with STARTTLS on `port` and TLS on `tls_port`. Junk is called Unwanted."""

    def __init__(self):
        self.program = find_program("dovecot", "dovecot-imapd")
        version = subprocess.check_output([self.program, "--version"], text=True)
        if not version.startswith("2.3."):
            unavailable(f"these settings are for Dovecot 2.3, not {version}")
        super().__init__()
        self.tls_port = free_port()
        self.ca_file = self.folder / "ca.pem"
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.ca_file)
        certificate = authority.issue_cert("127.0.0.1")
        certificate.private_key_and_cert_chain_pem.write_to_path(self.folder / "server.pem")
        self.set_password(PASSWORD)
        self._maildir("INBOX")

    def set_password(self, password):
        (self.folder / "passwd").write_text(f"{ADDRESS}:{{PLAIN}}{password}\n", "utf-8")

    def start(self, *, token_server=None, extra=""):
        if token_server:
            (self.folder / "oauth2.conf").write_text(
                f"introspection_url = {token_server.introspection_url}\n"
                "introspection_mode = post\nactive_attribute = active\nactive_value = true\n"
            )
        settings = DOVECOT_SETTINGS + (DOVECOT_OAUTH if token_server else DOVECOT_PASSWORD) + extra
        file = self.folder / "dovecot.conf"
        file.write_text(settings.format(folder=self.folder, port=self.port, tls_port=self.tls_port))
        self.launch(self.program, "-F", "-c", file)

    def settings(self, *lines, password=PASSWORD):
        """The table of pbem's settings that leads here."""
        login = f'user = "{ADDRESS}"' + (f'\npassword = "{password}"' if password else "")
        place = f'host = "127.0.0.1"\nport = {self.tls_port}\nca_file = "{self.ca_file}"'
        return "\n".join(["[mailbox]", place, login, *lines, ""])

    def deliver(self, raw, folder="INBOX", *, arrived=None, mode=0o600):
        """Put a message into the mailbox, running or not, and return its name."""
        name = f"{time.time_ns()}.{uuid.uuid4().hex}"
        draft = self._maildir(folder) / "tmp" / name
        draft.write_bytes(raw)
        shutil.chown(draft, "nobody", "nogroup")
        draft.chmod(mode)
        if arrived:
            os.utime(draft, (arrived, arrived))
        draft.rename(draft.parent.with_name("new") / name)
        return name

    def file(self, name):
        for _ in range(3):  # Dovecot may be renaming it just now
            for file in (self.folder / "mail").rglob(f"{name}*"):
                return file
        raise AssertionError("the message was deleted")

    def is_read(self, name):
        return "S" in self.file(name).name.partition(":2,")[2]

    def renumber(self):
        """While stopped: lose the index, so that every folder gets a new UIDVALIDITY."""
        for pattern in ("dovecot-uidlist", "dovecot*.index*"):
            for file in list((self.folder / "mail").rglob(pattern)):
                file.unlink()

    def _maildir(self, folder):
        maildir = self.folder / "mail" / ("" if folder == "INBOX" else f".{folder}")
        for part in ("", "cur", "new", "tmp"):
            (maildir / part).mkdir(exist_ok=True)
            shutil.chown(maildir / part, "nobody", "nogroup")
        return maildir
