"""Servers are shared by a whole run and reset for each test, because starting one costs more than most tests."""

import pytest

from tests.providers import PROTOCOLS, Provider
from tests.providers.client import TRANSPORTS, Client


@pytest.fixture(scope="session")
def plain_server():
    with Provider() as provider:
        yield provider


@pytest.fixture(scope="session")
def tls_server():
    with Provider(tls=True) as provider:
        yield provider


@pytest.fixture
def provider(plain_server):
    plain_server.reset()
    return plain_server


@pytest.fixture
def secure(tls_server, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", tls_server.ca_file)
    tls_server.reset()
    return tls_server


@pytest.fixture(params=PROTOCOLS)
def protocol(request):
    return request.param


@pytest.fixture
def client():
    with Client() as client:
        yield client


@pytest.fixture(params=TRANSPORTS)
def either(request):
    """A client on each transport."""
    with Client(request.param) as client:
        yield client
        assert client.http.transport == request.param
