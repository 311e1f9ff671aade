import pytest

from pbem.inbound.resolver import DnsFailure, Resolver
from tests.transport.dns_server import DnsServer


@pytest.fixture
def dns():
    with DnsServer() as server:
        yield server


def test_records_are_joined_and_cached(dns):
    dns.add("key.example.org", "TXT", "k" * 700)
    dns.add("example.org", "MX", "10 mx.example.org.")
    resolver = Resolver(dns.address)
    assert resolver.txt("key.example.org") == resolver.txt("key.example.org") == ["k" * 700]
    assert resolver.records("example.org", "MX") == ["10 mx.example.org."]
    assert len(dns.questions) == 2


def test_a_missing_record_is_no_failure(dns):
    dns.add("example.org", "A", "192.0.2.1")
    assert Resolver(dns.address).txt("example.org") == []
    assert Resolver(dns.address).txt("missing.example.org") == []


@pytest.mark.parametrize("fault", ["servfail", "silence"])
def test_failure(dns, fault):
    dns.fault = fault
    with pytest.raises(DnsFailure):
        Resolver(dns.address, timeout=0.2).txt("example.org")


@pytest.mark.parametrize("name", ["localhost", "s._domainkey.LOCALHOST.", "a.invalid", "a..org"])
def test_reserved_and_malformed_names_are_not_asked_for(dns, name):
    assert Resolver(dns.address).txt(name) == []
    assert dns.questions == []
