"""A proxy between a browser and the site, with which a test makes the network slow or broken."""

import socket
import threading
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit

_BAD_GATEWAY = b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"


class Network(ThreadingTCPServer):
    """It only ever connects to the one site."""

    daemon_threads = True

    def __init__(self, site):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.site = urlsplit(site).hostname, urlsplit(site).port
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.flowing = threading.Event()
        """While it is cleared, every answer is late."""
        self.flowing.set()
        self.drops_events = False
        """Streams stay open, and nothing comes through."""
        self.is_down = False
        self.connections = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.go_down()
        self.server_close()

    def go_down(self):
        """As a proxy does while the site restarts."""
        self.is_down = True
        self.flowing.set()
        for connection in list(self.connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


class _Relay(BaseRequestHandler):
    is_stream = False

    def handle(self):
        network = self.server
        network.connections.append(self.request)
        with suppress(OSError), socket.create_connection(network.site) as site:
            threading.Thread(target=self._answer, args=[site], daemon=True).start()
            while data := self.request.recv(1 << 16):
                if network.is_down:
                    self.request.sendall(_BAD_GATEWAY)
                    break
                self.is_stream = b"/events" in data.partition(b"\r\n")[0]
                site.sendall(data)
            site.shutdown(socket.SHUT_RDWR)

    def _answer(self, site):
        with suppress(OSError):
            while data := site.recv(1 << 16):
                self.server.flowing.wait()
                if not (self.is_stream and self.server.drops_events):
                    self.request.sendall(data)
            self.request.shutdown(socket.SHUT_RDWR)
