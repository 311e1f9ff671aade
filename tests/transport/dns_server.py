"""A DNS server on loopback, so that no test asks the system's resolver."""

import socketserver
import threading
from typing import Any, Self

import dns.message
import dns.rcode
import dns.rdatatype
import dns.rrset


class DnsServer:
    """Use as `with DnsServer() as dns:`, and give `dns.address` as the nameserver."""

    def __init__(self) -> None:
        self.records: dict[tuple[str, str], list[str]] = {}
        self.questions: list[tuple[str, str]] = []
        self.fault: str | None = None  # or "servfail", or "silence"
        self._server = socketserver.UDPServer(("127.0.0.1", 0), self._handle)
        self.address = f"127.0.0.1:{self._server.server_address[1]}"

    def add(self, name: str, kind: str, value: str) -> None:
        """Publish a record: TXT as its plain text, any other as in a zone file."""
        if kind == "TXT":
            value = " ".join(f'"{value[i : i + 255]}"' for i in range(0, len(value), 255))
        self.records.setdefault((name.lower().rstrip("."), kind), []).append(value)

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def _handle(self, request: Any, client: Any, server: Any) -> Any:
        datagram, sock = request
        query = dns.message.from_wire(datagram)
        question = query.question[0]
        name = question.name.to_text(omit_final_dot=True).lower()
        kind = dns.rdatatype.to_text(question.rdtype)
        self.questions.append((name, kind))
        if self.fault == "silence":
            return
        response = dns.message.make_response(query)
        if self.fault == "servfail":
            response.set_rcode(dns.rcode.SERVFAIL)
        elif values := self.records.get((name, kind)):
            response.answer.append(dns.rrset.from_text_list(question.name, 300, "IN", kind, values))
        elif not any(known == name for known, _ in self.records):
            response.set_rcode(dns.rcode.NXDOMAIN)
        sock.sendto(response.to_wire(), client)
