"""Where requests and credentials go, and what errors give away."""

import base64

import pytest

from mcplock.errors import McplockError
from mcplock.transport.http import network
from tests.http.certificates import private_tls
from tests.http.scripted import failed, modern, received, told

SECRETS = {"Authorization": "Bearer planted-token", "X-Key": "planted-key"}
CA_VARIABLES = ("SSL_CERT_FILE", *network.EXTRA_AUTHORITIES)


def listed(channel):
    channel.send(modern(1))
    return channel


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_within_the_origin_keeps_the_message_and_the_credentials(serve, connect, status):
    server = serve(
        lambda visit: visit.answer() if visit.path == "/mcp/" else visit.reply(status, Location="/mcp/")
    )
    assert received(listed(connect(server.url, headers=SECRETS)))["id"] == 1
    assert server.visits[1].headers["X-Key"] == "planted-key"


@pytest.mark.parametrize(
    "form", ["http://{other}/a?k=planted", "//{other}/a", "http://{own}@{other}/", "https://{own}/"]
)
def test_a_redirect_to_another_origin_is_not_followed(serve, connect, form):
    other = serve(lambda visit: visit.answer())
    server = serve(lambda visit: visit.reply(307, Location=form.format(own=own, other=other.origin[7:])))
    own = server.origin[7:]
    text = told(failed(listed(connect(server.url, headers=SECRETS))))
    assert "another origin" in text and "planted" not in text
    assert other.visits == []


def test_a_password_in_the_url_becomes_a_header(serve, connect):
    server = serve(lambda visit: visit.answer())
    received(listed(connect(server.url.replace("//", "//me:p%40ss@") + "?a=1#part")))
    assert server.visits[0].headers["Authorization"] == "Basic " + base64.b64encode(b"me:p@ss").decode()
    assert server.visits[0].path == "/mcp?a=1"


@pytest.mark.parametrize(
    "script",
    [
        lambda visit: visit.reply(500, f"{visit.path} {visit.headers}".encode(), "text/plain"),
        lambda visit: visit.reply(500, b"x" * 292 + b"planted-token", "text/plain"),
        lambda visit: visit.reply(401, {"error": {"message": "planted-token"}}),
        lambda visit: visit.wfile.write(f"{visit.path} planted-token\r\n\r\n".encode()),
        lambda visit: None,
    ],
)
def test_no_error_shows_a_secret(serve, connect, script):
    url = serve(script).url.replace("//", "//me:planted-password@") + "?key=planted-query"
    channel = connect(url, headers=SECRETS, private=("planted-key",))
    assert "planted" not in told(failed(listed(channel)))


def test_a_line_break_after_a_token_is_dropped_and_the_protocol_headers_win(serve, connect):
    server = serve(lambda visit: visit.answer())
    received(listed(connect(server.url, headers={"X-Key": " é\r\n", "accept": "text/html"})))
    assert server.visits[0].headers["X-Key"].encode("latin-1").decode() == "é"
    assert server.visits[0].headers.get_all("Accept") == ["application/json, text/event-stream"]


@pytest.mark.parametrize("headers", [{"X-Key": "planted\nmore"}, {"X-Key: planted": ""}])
def test_a_header_that_cannot_be_sent_is_refused_without_its_value(serve, connect, headers):
    with pytest.raises(McplockError, match="header") as caught:
        connect(serve(None).url, headers=headers)
    assert "planted" not in told(caught.value)


@pytest.mark.parametrize(
    "url", ["", "planted", "ftp://planted", "http://", "http://a:planted/", "http://[planted"]
)
def test_a_bad_url_is_refused_without_being_shown(connect, url):
    with pytest.raises(McplockError, match="URL is not valid") as caught:
        connect(url)
    assert "planted" not in told(caught.value)


def test_a_proxy_is_used_unless_the_host_is_exempt(serve, connect, monkeypatch):
    server = serve(lambda visit: visit.answer({"by": "server"}))
    proxy = serve(lambda visit: visit.answer({"by": "proxy", "for": visit.path}))
    monkeypatch.setenv("HTTP_PROXY", proxy.origin)
    assert received(listed(connect(server.url)))["result"] == {"by": "proxy", "for": server.url}
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    assert received(listed(connect(server.url)))["result"] == {"by": "server"}


def test_a_bad_proxy_setting_is_named_without_its_password(serve, connect, monkeypatch):
    server = serve(None)
    monkeypatch.setenv("HTTP_PROXY", server.origin.replace("http://", "gopher://me:planted@"))
    with pytest.raises(McplockError, match="proxy") as caught:
        connect(server.url)
    assert "planted" not in told(caught.value)


@pytest.fixture
def private_server(serve, tmp_path, monkeypatch):
    """An HTTPS server, and the file of the authority that nothing trusts yet."""
    for variable in CA_VARIABLES:
        monkeypatch.delenv(variable, raising=False)
    network._tls_context.cache_clear()
    yield serve(lambda visit: visit.answer(), private_tls(tmp_path)), tmp_path / "ca.pem"
    network._tls_context.cache_clear()


def test_an_unknown_authority_is_refused_with_the_way_to_trust_it(private_server, connect):
    server, _ = private_server
    text = told(failed(listed(connect(server.url))))
    assert "is not trusted" in text and "SSL_CERT_FILE" in text
    assert server.visits == []


@pytest.mark.parametrize("variable", CA_VARIABLES)
def test_a_private_authority_is_trusted_through_the_usual_variables(
    private_server, connect, monkeypatch, variable
):
    server, authority = private_server
    monkeypatch.setenv(variable, str(authority.with_name("missing.pem")))
    with pytest.raises(McplockError, match=variable):
        connect(server.url)
    monkeypatch.setenv(variable, str(authority))
    assert received(listed(connect(server.url)))["id"] == 1


@pytest.mark.parametrize(
    "others", ["localhost, .example.org", "::1,[::1]", "10.0.0.0/8,fd00::/8", "*.example.org,<local>"]
)
def test_exemptions_may_be_written_as_people_write_them(serve, connect, monkeypatch, others):
    server, proxy = serve(lambda visit: visit.answer()), serve(lambda visit: visit.reply(502))
    monkeypatch.setenv("http_proxy", proxy.origin.removeprefix("http://"))
    monkeypatch.setenv("no_proxy", f"{others},127.0.0.1")
    assert received(listed(connect(server.url)))["id"] == 1
