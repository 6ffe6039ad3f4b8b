"""The official conformance suite's client scenarios. docs/remote-servers.md says which do not apply."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
LOOPBACK = HERE / "loopback.cjs"
SUITE = "@modelcontextprotocol/conformance/dist/index.js"
pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="needs Node")

SCENARIOS = {
    "2025-03-26": "auth/2025-03-26-oauth-metadata-backcompat auth/2025-03-26-oauth-endpoint-fallback",
    "2025-11-25": """
        initialize tools_call sse-retry json-schema-2020-12-preservation
        auth/metadata-default auth/scope-step-up
    """,
    "2026-07-28": """
        tools_call request-metadata sep-2322-client-request-state
        http-standard-headers http-custom-headers http-invalid-tool-headers
        json-schema-ref-no-deref json-schema-2020-12-preservation
        auth/metadata-default auth/metadata-var1 auth/metadata-var2 auth/metadata-var3
        auth/metadata-issuer-mismatch auth/resource-mismatch auth/authorization-server-migration
        auth/scope-from-www-authenticate auth/scope-from-scopes-supported auth/scope-omitted-when-undefined
        auth/scope-step-up auth/scope-retry-limit auth/offline-access-scope auth/offline-access-not-supported
        auth/token-endpoint-auth-basic auth/token-endpoint-auth-post auth/token-endpoint-auth-none
        auth/iss-supported auth/iss-not-advertised auth/iss-supported-missing auth/iss-wrong-issuer
        auth/iss-unexpected auth/iss-normalized auth/pre-registration
    """,
    "extension": "auth/client-credentials-basic auth/client-credentials-jwt",
}
# The other `auth/` scenarios differ only in what the SDK does, and take a minute.
OUR_OWN_AUTH = ("metadata-default", "scope-step-up", "pre-registration", "client-credentials-jwt")


@pytest.mark.parametrize(
    ("version", "scenario"),
    [(version, name) for version, names in SCENARIOS.items() for name in names.split()],
)
def test_the_scenario_passes(version, scenario, node_modules, tmp_path):
    is_variation = scenario.startswith("auth/") and not scenario.endswith(OUR_OWN_AUTH)
    if is_variation and os.environ.get("MCPLOCK_CONFORMANCE") != "all":
        pytest.skip("MCPLOCK_CONFORMANCE is not set to all")
    command = ["node", "-r", LOOPBACK, node_modules / SUITE, "client", "--scenario", scenario, "-o", tmp_path]
    command += ["--timeout", "120000", "--command", '"$PYTHON" -m tests.http.conformance_client']
    command += [] if version == "extension" else ["--spec-version", version]
    env = os.environ | {"PYTHON": sys.executable, "NODE_COMPILE_CACHE": str(tmp_path.parent / "node")}
    done = subprocess.run(
        command, cwd=HERE.parent.parent, env=env, capture_output=True, text=True, timeout=180
    )
    (report,) = tmp_path.rglob("checks.json")
    checks = json.loads(report.read_text())
    faults = [
        (c["id"], c.get("errorMessage", c["description"]))
        for c in checks
        if c["status"] in ("FAILURE", "WARNING")
    ]
    said = report.with_name("stderr.txt").read_text()
    assert (faults, done.returncode) == ([], 0), said
    assert "Traceback" not in said  # the suite would take a crash for a refusal
    assert any(check["status"] == "SUCCESS" for check in checks)
