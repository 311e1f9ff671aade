"""Caddy and nginx with the shipped configurations, serving HTTPS on loopback.

with Caddy() as proxy, Sink() as sink, Daemon(folder, sink, settings=proxy.settings) as daemon:
    browser.new_context(ignore_https_errors=True).new_page().goto(proxy.url)
"""

import re

import trustme

from tests.hosting.servers import DEPLOY, Server, find_program
from tests.live import free_port


class Proxy(Server):
    """It runs as soon as it is entered, so a daemon with its `settings` may come and go."""

    def __init__(self, program, listen=None):
        self.program = find_program(program, program)
        super().__init__()
        self.url = f"https://localhost:{self.port}"
        self.listen = listen or f"127.0.0.1:{free_port()}"
        self.settings = f'web.listen = "{self.listen}"\nweb.url = "{self.url}"\n'
        self.ca_file, self.certificate = self.folder / "ca.pem", self.folder / "site.pem"
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.ca_file)
        pair = authority.issue_cert("localhost").private_key_and_cert_chain_pem
        pair.write_to_path(self.certificate)


class Caddy(Proxy):
    def __init__(self):
        super().__init__("caddy")

    def __enter__(self):
        # It gets our certificate, and opens no port but its own.
        private = "admin off\nauto_https disable_redirects\ndefault_bind 127.0.0.1\n"
        text = (DEPLOY / "Caddyfile").read_text().replace("\n{\n", "\n{\n" + private)
        text = text.replace("\tlog\n", f"\tlog\ntls {self.certificate} {self.certificate}\n")
        (file := self.folder / "Caddyfile").write_text(text)
        homes = [f"{name}={self.folder}" for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME")]
        site = [f"PBEM_SITE={self.url}", f"PBEM_LISTEN={self.listen}"]
        self.launch("env", *homes, *site, self.program, "run", "--config", file)
        return self


class Nginx(Proxy):
    def __init__(self, more="", listen=None):
        """`more` goes into the example's `location`."""
        super().__init__("nginx", listen)
        self.more = more

    def __enter__(self):
        text = (DEPLOY / "nginx.conf").read_text()
        for shipped, ours in {
            r"listen \[::\].*": "",
            "listen 443": f"listen 127.0.0.1:{self.port}",
            "listen 80": f"listen 127.0.0.1:{free_port()}",
            r"/etc/letsencrypt/\S+pem": str(self.certificate),
            "/var/log/nginx/pbem.log": str(self.folder / "log"),
            "127.0.0.1:8080;": f"{self.listen}; {self.more}",
        }.items():
            text = re.sub(shipped, ours, text)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temporary = "".join(f"{kind}_temp_path {self.folder}/{kind};" for kind in kinds)
        top = f"daemon off; pid {self.folder}/pid; events {{}}"
        (file := self.folder / "nginx.conf").write_text(f"{top} http {{ {temporary}\n{text} }}")
        self.launch(self.program, "-e", "stderr", "-c", file)
        return self
