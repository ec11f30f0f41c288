"""Each kind of proxy on both transports, and the settings of each system."""

import socket

import pytest

from LiveSmith.models.profile import Profile
from LiveSmith.net import system_proxy
from LiveSmith.net.call import Call
from LiveSmith.net.proxy import Proxy, Route
from tests.net.proxies import Relay
from tests.net.test_http import fetch
from tests.providers import Provider, _certificate
from tests.providers.client import profile_of, request_of
from tests.providers.fixtures import *  # noqa: F403

NAME = "models.invalid"
"""Only the tests' proxy can reach it."""


@pytest.fixture(scope="module")
def far_server():
    with Provider(tls=True, name=NAME) as server:
        yield server


@pytest.fixture
def far(far_server, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", far_server.ca_file)
    monkeypatch.setenv("NO_PROXY", "*")
    far_server.reset()
    return far_server


def via(client, url, mode="manual"):
    client.http.route = lambda: Route(mode, url)


def named(server, scheme="https"):
    return Profile.checked("chat", f"{scheme}://{NAME}/v1", model=server.model, api_key=server.key)


@pytest.mark.parametrize("scheme", ["http", "https", "socks5"])
def test_a_reply_comes_through_the_proxy_which_looks_the_name_up(far, either, scheme):
    far.script("One", "Two")
    with Relay(scheme, far.port, _certificate("127.0.0.1")) as relay:
        via(either, relay.url)
        assert [either.reply(named(far)).text for _ in range(2)] == ["One", "Two"]
    assert relay.asked == [f"{NAME}:443"] * (2 if either.http.transport == "curl" else 1)


@pytest.mark.parametrize("scheme", ["http", "https", "socks5"])
def test_plain_http_goes_through_it_too(far, provider, either, scheme):
    with Relay(scheme, provider.port, _certificate("127.0.0.1")) as relay:
        via(either, relay.url)
        either.run(fetch(either.http, Call(f"http://{NAME}/v1/models")))
    assert relay.asked == [f"{NAME}:80" if scheme == "socks5" else f"http://{NAME}/v1/models"]
    assert [(each["path"], each["headers"]["host"]) for each in provider.log] == [("/v1/models", NAME)]


def test_loopback_stays_direct(provider, either):
    provider.script("Near")
    with Relay("http", provider.port) as relay:
        via(either, relay.url)
        assert either.reply(profile_of(provider)).text == "Near"
    assert relay.asked == []


def test_a_changed_proxy_is_used_at_once(far, client):
    far.script("One", "Two")
    for _ in range(2):
        with Relay("http", far.port) as relay:
            via(client, relay.url)
            client.reply(named(far))
            assert len(relay.asked) == 1


@pytest.mark.parametrize("scheme", ["http", "socks5"])
def test_a_proxy_that_is_down_or_refuses_is_named(far, either, scheme):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"{scheme}://127.0.0.1:{unheard.getsockname()[1]}"
        via(either, url)
        assert f"The proxy {url} could not be reached" in either.failure(named(far)).message
    with Relay(scheme, far.port, behaviour="refuse") as relay:
        via(either, relay.url)
        status = " (HTTP 407)" if scheme == "http" else ""
        assert f"The proxy {relay.url}{status} did not connect to {NAME}" in either.failure(named(far)).message
    assert far.log == []


def test_certificates_are_verified_through_a_proxy_and_of_it(far, secure, either):
    for scheme, server in ("http", secure), ("https", far):
        with Relay(scheme, server.port, _certificate("other.invalid")) as relay:
            via(either, relay.url)
            assert "is not trusted" in either.failure(named(far)).message
        assert server.log == []


@pytest.mark.parametrize("scheme", ["http", "socks5"])
def test_stop_frees_a_worker_whose_proxy_says_nothing(far, either, scheme):
    with Relay(scheme, far.port, behaviour="silence") as relay:
        via(either, relay.url)
        task = either.scheduler.spawn(either.models.reply(named(far), request_of(), either.events.append))
        either.until(lambda: relay.asked)
        task.cancel()
        either.until(lambda: task.done and not either.workers.busy, timeout=3)


def test_a_system_setting_that_cannot_be_followed_sends_nothing(far, client, monkeypatch):
    monkeypatch.setattr(
        system_proxy, "system_proxy", lambda url: system_proxy.on_macos("  ProxyAutoConfigEnable : 1", url)
    )
    via(client, "", "system")
    assert f"Nothing was sent to {NAME}. The system uses automatic" in client.failure(named(far)).message


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        (" 127.0.0.1:7890\n", "http://127.0.0.1:7890"),
        ("HTTP://Proxy.Example/", "http://proxy.example:80"),
        ("socks://[::1]", "socks5://[::1]:1080"),
        ("socks5h://a:9", "socks5://a:9"),
    ],
)
def test_an_address_is_read_as_people_type_it(typed, read):
    assert str(Proxy.parse(typed)) == read


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("http://me:secret@a:1", "user name or password"),
        ("http://a/proxy.pac", "PAC"),
        ("socks4://a:1", "begins with"),
        *((each, "looks like") for each in ("", "http://a:99999", "http://a:0", 'http://a"b:1', "a b:1", "http://[")),
    ],
)
def test_a_bad_address_is_refused_with_its_cause(typed, cause):
    with pytest.raises(ValueError, match=cause):
        Proxy.parse(typed)


MAC = """<dictionary> {
  ExceptionsList : <array> {
    0 : *.local
    1 : 169.254/16
  }
  ExcludeSimpleHostnames : 1
  HTTPEnable : 0
  HTTPSEnable : 1
  HTTPSPort : 7890
  HTTPSProxy : 127.0.0.1
  ProxyAutoConfigEnable : 0
  SOCKSEnable : 1
  SOCKSPort : 7891
  SOCKSProxy : ::1
  __SCOPED__ : <dictionary> {
    en0 : <dictionary> {
      ProxyAutoConfigEnable : 1
    }
  }
}
"""


@pytest.mark.parametrize(
    ("url", "proxy"),
    [
        ("https://a.example", "http://127.0.0.1:7890"),
        ("http://a.example", "socks5://[::1]:7891"),
        *((f"http://{host}:1234", None) for host in ("Studio.local", "169.254.3.4", "studio")),
    ],
)
def test_macos_settings(url, proxy):
    assert system_proxy.on_macos(MAC, url) == proxy


def registry(**values):
    lines = (f"    {name}    REG_SZ    {value}" for name, value in ({"ProxyEnable": "0x1"} | values).items())
    return "\nHKEY_CURRENT_USER\\Software\n" + "\n".join(lines)


@pytest.mark.parametrize(
    ("values", "proxy"),
    [
        ({"ProxyServer": "p:1", "AutoConfigURL": "", "ProxyOverride": "<local>;10.*"}, "p:1"),
        ({"ProxyServer": "http=p:1;https=q:2;socks=r:3"}, "q:2"),
        ({"ProxyServer": "http=p:1"}, None),
        ({"ProxyServer": "p:1", "ProxyEnable": "0x0"}, None),
        ({"ProxyServer": "p:1", "ProxyOverride": "x; *.example"}, None),
    ],
)
def test_windows_settings(values, proxy):
    assert system_proxy.on_windows(registry(**values), "https://a.example") == proxy


@pytest.mark.parametrize(
    ("values", "cause"), [({"AutoConfigURL": "a.pac"}, "PAC"), ({"ProxyServer": "socks=r:3"}, "SOCKS")]
)
def test_windows_settings_that_cannot_be_followed(values, cause):
    with pytest.raises(ValueError, match=cause):
        system_proxy.on_windows(registry(**values), "https://a.example")
