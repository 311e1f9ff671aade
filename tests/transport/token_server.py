"""An OAuth2 provider on loopback: it refreshes tokens, and tells Dovecot whose they are."""

import base64
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit


class TokenServer:
    def __init__(self, user="games@example.org", *, rotate=False):
        self.user = user
        self.rotate = rotate
        self.refresh_token = "refresh-0"
        self.valid = set()
        self.requests = []
        self.next_answer = None  # a status and a body, given once in place of the right answer
        provider = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                form = dict(
                    parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode())
                )
                route = provider._refresh if self.path == "/token" else provider._introspect
                status, answer = route(form)
                body = (answer if isinstance(answer, str) else json.dumps(answer)).encode()
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *args):
                pass

        self._server = HTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/token"
        self.introspection_url = self.url.replace("/token", "/introspect")

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    def sign_in(self, url, **answer):
        """Where a browser ends after this sign-in page."""
        self.asked = dict(parse_qsl(urlsplit(url).query))
        answer = {"state": self.asked["state"]} | (answer or {"code": "4/code"})
        return f"{self.asked['redirect_uri']}/?{urlencode(answer)}"

    def _is_signed_in(self, form):
        digest = hashlib.sha256(form.get("code_verifier", "").encode()).digest()
        challenge = base64.urlsafe_b64encode(digest).decode().rstrip("=")
        given = form["code"], form["client_id"], form["redirect_uri"], challenge, "S256"
        names = "client_id", "redirect_uri", "code_challenge", "code_challenge_method"
        return given == ("4/code", *(self.asked[name] for name in names))

    def _refresh(self, form):
        self.requests.append(form)
        if self.next_answer:
            answer, self.next_answer = self.next_answer, None
            return answer
        if form["grant_type"] == "authorization_code" and self._is_signed_in(form):
            return 200, {"access_token": "first", "refresh_token": self.refresh_token}
        if form.get("refresh_token") != self.refresh_token:
            return 400, {"error": "invalid_grant", "error_description": "Token has been revoked."}
        grant = {"access_token": f"access-{len(self.requests)}", "expires_in": 3600}
        self.valid.add(grant["access_token"])
        if self.rotate:
            grant["refresh_token"] = self.refresh_token = f"refresh-{len(self.requests)}"
        return 200, grant

    def _introspect(self, form):
        return 200, {"active": form.get("token") in self.valid, "email": self.user}
