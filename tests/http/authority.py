"""An authorization server and the MCP server that it protects, as one script on one origin."""

import base64
import hashlib
import secrets
import shlex
import sys
import time
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

BROWSER = shlex.join([sys.executable, "-S", str(Path(__file__).with_name("browser.py")), "%s"])
TOOLS = {
    "tools": [{"name": "search", "inputSchema": {"type": "object"}}],
    "ttlMs": 0,
    "cacheScope": "private",
}
DISCOVERED = {"supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}}}
ENDPOINTS = ("registration", "authorization", "token", "revocation")
SUPPORTED = {
    "code_challenge_methods_supported": ["S256"],
    "token_endpoint_auth_methods_supported": ["none", "client_secret_post"],
}


class Authority:
    """Refresh tokens work once, as they do wherever they are rotated."""

    def __init__(self, serve, tls=None):
        self.server = serve(self, tls)
        self.origin, self.url = self.server.origin, self.server.url
        self.named_issuer = self.origin
        self.lifetime = 3600
        self.needed_scope = "read"
        self.access = {}  # token: (scopes, expiry)
        self.refresh = {}  # token: scopes
        self.codes = {}
        self.grants = []

    def __call__(self, visit):
        path = urlsplit(visit.path).path
        form = dict(parse_qsl(urlsplit(visit.path).query or visit.body.decode()))
        if path == "/mcp":
            self.resource(visit)
        elif path.startswith("/.well-known/oauth-protected-resource"):
            visit.reply(200, {"resource": self.url, "authorization_servers": [self.named_issuer]})
        elif path == "/.well-known/oauth-authorization-server":
            urls = {f"{name}_endpoint": f"{self.origin}/{name}" for name in ENDPOINTS}
            visit.reply(200, {"issuer": self.origin} | SUPPORTED | urls)
        elif path[1:] in ENDPOINTS:
            getattr(self, path[1:])(visit, form)
        else:
            visit.reply(404)

    def resource(self, visit):
        scopes, expiry = self.access.get(
            visit.headers.get("Authorization", "").removeprefix("Bearer "), ("", 0)
        )
        if time.time() > expiry:
            visit.reply(401, WWW_Authenticate='Bearer scope="read"')
        elif self.needed_scope not in scopes.split():
            visit.reply(
                403, WWW_Authenticate=f'Bearer error="insufficient_scope", scope="{self.needed_scope}"'
            )
        else:
            visit.answer(DISCOVERED if visit.rpc == "server/discover" else TOOLS)

    def registration(self, visit, form):
        visit.reply(201, visit.message | {"client_id": "registered", "token_endpoint_auth_method": "none"})

    def authorization(self, visit, form):
        code = secrets.token_hex()
        self.codes[code] = form
        visit.reply(
            302, Location=f"{form['redirect_uri']}?{urlencode({'code': code, 'state': form['state']})}"
        )

    def token(self, visit, form):
        self.grants.append(form["grant_type"])
        scopes = getattr(self, form["grant_type"])(form)
        if scopes is None or form["resource"] != self.url:
            return visit.reply(400, {"error": "invalid_grant"})
        access, refresh = f"planted-{secrets.token_hex()}", f"planted-{secrets.token_hex()}"
        self.access[access], self.refresh[refresh] = (scopes, time.time() + self.lifetime), scopes
        tokens = {"access_token": access, "refresh_token": refresh, "expires_in": self.lifetime}
        return visit.reply(200, tokens | {"token_type": "Bearer"})

    def authorization_code(self, form):
        asked = self.codes.pop(form["code"])
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).rstrip(b"=")
        known = asked["client_id"] == "registered" or self.client_credentials(form)
        return asked["scope"] if known and proof.decode() == asked["code_challenge"] else None

    def refresh_token(self, form):
        time.sleep(0.2)  # long enough for a second process to try the same token
        known = form["client_id"] == "registered" or self.client_credentials(form)
        return self.refresh.pop(form["refresh_token"], None) if known else None

    def client_credentials(self, form):
        return (
            "read" if (form.get("client_id"), form.get("client_secret")) == ("ci", "planted-secret") else None
        )

    def revocation(self, visit, form):
        self.refresh.pop(form["token"], None)
        visit.reply(200)
