import os
import stat
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcplock.core import protocol
from mcplock.errors import McplockError
from mcplock.oauth import places, ready, signin
from tests.http.authority import BROWSER, TOOLS, Authority
from tests.http.scripted import endpoint, failed, modern, received, told
from tests.support.workspace import eventually

REGISTERED = {"client_id": "ci", "client_secret": "planted-secret"}


@pytest.fixture
def authority(serve, monkeypatch):
    monkeypatch.setenv("BROWSER", BROWSER)
    return Authority(serve)


@pytest.fixture
def listing(connect, authority):
    def ask(url=authority.url, **more):
        channel = connect(url, **more)
        channel.send(modern(1))
        return channel

    return ask


@pytest.fixture
def service(authority, monkeypatch):
    monkeypatch.setenv("MCPLOCK_TICKETS_CLIENT_ID", "ci")
    monkeypatch.setenv("MCPLOCK_TICKETS_CLIENT_SECRET", "planted-secret\n")
    monkeypatch.setenv("MCPLOCK_TICKETS_ISSUER", authority.origin)


def log_in(authority, confirm=lambda issuer: False, **more):
    signin.log_in(endpoint(authority.url, **more), 60, confirm)


def got_secret(server):
    return any("planted" in f"{visit.headers}{visit.body}" for visit in server.visits)


def test_a_401_says_how_to_log_in_and_starts_no_flow(authority, listing):
    failure = failed(listing())
    assert "`mcplock login tickets`" in told(failure) and "MCPLOCK_TICKETS_TOKEN" in told(failure)
    assert authority.server.seen() == ["tools/list"]


def test_a_login_is_stored_for_the_owner_only_and_used(authority, listing):
    log_in(authority)
    assert received(listing())["result"] == TOOLS
    folder = places.login_folder(authority.url)
    assert stat.S_IMODE(os.stat(folder).st_mode) == 0o700
    assert {stat.S_IMODE(entry.stat().st_mode) for entry in os.scandir(folder)} == {0o600}


def test_a_login_goes_to_no_other_url_of_the_same_name(authority, listing, serve):
    log_in(authority)
    other = serve(lambda visit: visit.reply(401))
    failed(listing(other.url))
    failed(listing(authority.url + "/other"))
    assert not got_secret(other) and "Authorization" not in authority.server.visits[-1].headers


def test_an_open_channel_follows_a_login_and_a_logout(authority, listing):
    channel = listing()
    failed(channel)
    log_in(authority)
    channel.send(modern(2))
    assert received(channel)["result"] == TOOLS
    assert signin.log_out(endpoint(authority.url))
    channel.send(modern(3))
    assert "mcplock login" in told(failed(channel))
    assert authority.refresh == {} and not os.path.exists(places.login_folder(authority.url))


def test_an_expired_token_is_refreshed_before_it_is_sent(authority, listing):
    authority.lifetime = 1
    log_in(authority)
    authority.lifetime = 3600
    eventually(lambda: all(expiry < time.time() for _, expiry in authority.access.values()))
    assert received(listing())["result"] == TOOLS
    assert authority.grants == ["authorization_code", "refresh_token"]
    assert authority.server.seen().count("tools/list") == 1


def test_a_login_that_cannot_be_refreshed_asks_for_a_new_one(authority, listing):
    log_in(authority)
    authority.access.clear()
    authority.refresh.clear()
    text = told(failed(listing()))
    assert "mcplock login tickets" in text and "planted" not in text
    log_in(authority)
    assert received(listing())["result"] == TOOLS


def test_the_next_login_asks_for_the_scope_that_was_missed(authority, listing):
    log_in(authority)
    authority.needed_scope = "write"
    assert "more scopes" in told(failed(listing()))
    log_in(authority)
    assert received(listing())["result"] == TOOLS
    assert "read write" in authority.refresh.values()


def test_a_secret_in_the_server_url_is_not_printed(authority, listing, capsys):
    authority.url += "?key=planted"
    log_in(authority)
    printed = capsys.readouterr().err
    assert "Open this URL" in printed and "planted" not in printed
    assert received(listing(authority.url))["result"] == TOOLS


def test_closing_in_the_middle_of_a_refresh_does_not_lose_the_login(authority, listing):
    log_in(authority)
    authority.access.clear()
    channel = listing()
    eventually(lambda: "refresh_token" in authority.grants)
    channel.close()
    assert received(listing())["result"] == TOOLS
    assert authority.grants == ["authorization_code", "refresh_token"]


@pytest.mark.parametrize("damage", [b"", b"[", b"7", b"[7, null]", b'["planted", "soon"]'])
def test_a_damaged_copy_of_the_token_is_replaced(authority, listing, damage):
    log_in(authority)
    with open(os.path.join(places.login_folder(authority.url), "access-token"), "wb") as copy:
        copy.write(damage)
    assert received(listing())["result"] == TOOLS
    assert [ready.token(authority.url)] == list(authority.access)


def test_no_login_is_made_that_the_config_would_override(authority):
    with pytest.raises(McplockError, match="used instead of a login"):
        log_in(authority, headers={"authorization": "Bearer planted"})
    assert authority.server.visits == []


def test_a_login_that_nobody_finishes_times_out_and_is_no_login(authority, monkeypatch):
    monkeypatch.setattr("webbrowser.open", lambda url: False)
    with pytest.raises(McplockError, match="Timed out"):
        signin.log_in(endpoint(authority.url), 0.05, bool)
    assert signin.log_out(endpoint(authority.url)) is None


def test_a_damaged_login_is_an_error_that_logout_clears(authority, listing):
    log_in(authority)
    with open(os.path.join(places.login_folder(authority.url), "oauth.sqlite3"), "wb") as store:
        store.write(b"damaged" * 100)
    authority.access.clear()
    assert "mcplock logout tickets" in told(failed(listing()))
    assert signin.log_out(endpoint(authority.url)) is False
    log_in(authority)
    assert received(listing())["result"] == TOOLS


def test_a_client_secret_from_the_config_goes_only_to_a_confirmed_issuer(authority, listing):
    with pytest.raises(McplockError, match="was not sent"):
        log_in(authority, oauth=REGISTERED)
    assert not got_secret(authority.server)
    log_in(authority, lambda issuer: issuer == authority.origin, oauth=REGISTERED)
    authority.access.clear()
    assert received(listing(oauth=REGISTERED))["result"] == TOOLS


def test_a_token_from_the_environment_goes_to_its_server_alone(authority, listing, monkeypatch):
    authority.access["planted"] = ("read", time.time() + 3600)
    monkeypatch.setenv("MCPLOCK_TICKETS_TOKEN", "planted\n")
    assert received(listing())["result"] == TOOLS
    assert "needs a login" in told(failed(listing(name="Tickets")))
    authority.access.clear()
    assert "refused the token in MCPLOCK_TICKETS_TOKEN" in told(failed(listing()))


@pytest.mark.parametrize(("status", "request_id"), [(200, 1), (400, 1), (400, None)])
def test_an_error_that_quotes_the_token_does_not_show_it(serve, listing, monkeypatch, status, request_id):
    monkeypatch.setenv("MCPLOCK_TICKETS_TOKEN", "planted")
    server = serve(lambda visit: visit.reply(status, protocol.error(request_id, 1, "Bad token planted")))
    outcome = listing(server.url).receive()
    assert "Bad token ***" in (outcome.decode() if request_id else told(outcome))


@settings(derandomize=True, max_examples=30, deadline=None, database=None)
@given(st.sets(st.text("aA-_. é", max_size=4), min_size=60))
def test_no_two_names_share_a_variable(names):
    variables = {places.variable(name, "TOKEN") for name in names}
    assert len(variables) == len(names)
    assert all(name.isascii() and name.isidentifier() and name.isupper() for name in variables)


def test_client_credentials_get_a_token_and_another_when_it_is_refused(authority, service, listing):
    channel = listing()
    assert received(channel)["result"] == TOOLS
    authority.access.clear()
    channel.send(modern(2))
    assert received(channel)["result"] == TOOLS
    assert authority.grants == ["client_credentials"] * 2
    assert not os.path.exists(places.login_folder(authority.url))


def test_client_credentials_go_to_no_issuer_that_only_the_server_names(authority, service, listing, serve):
    other = Authority(serve)
    authority.named_issuer = other.origin
    listing().receive()
    assert other.server.visits == []


@pytest.mark.parametrize(
    ("kind", "value", "cause"),
    [
        ("ISSUER", "", "lack MCPLOCK_TICKETS_ISSUER"),
        ("ISSUER", "not a url", "MCPLOCK_TICKETS_ISSUER"),
        ("CLIENT_SECRET", "planted-wrong", "invalid_grant"),
        ("PRIVATE_KEY", "planted", "MCPLOCK_TICKETS_PRIVATE_KEY holds no usable key"),
    ],
)
def test_bad_client_credentials_are_explained(service, listing, monkeypatch, kind, value, cause):
    monkeypatch.setenv(f"MCPLOCK_TICKETS_{kind}", value)
    text = told(failed(listing()))
    assert cause in text and "planted" not in text
