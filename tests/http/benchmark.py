"""What `verify` and the proxy cost over HTTP, against the SDK's server on loopback.

python -m tests.http.benchmark
"""

import http.client
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from mcplock.transport.http.headers import modern_headers
from tests.http.scripted import modern
from tests.http.users import MCPLOCK, configure, pin, proxy_client
from tests.support import sdk_server

PATH = sdk_server.PATHS["modern-json-answers"]
VERSION = "2026-07-28"


def milliseconds(action, runs):
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


def time_verify(folder, url, servers):
    configure(folder, **{f"server-{number}": {"url": url} for number in range(servers)})
    pin(folder)
    taken = milliseconds(lambda: subprocess.check_output([*MCPLOCK, "verify"], cwd=folder), 9)
    print(f"verify of {servers} server(s): {taken:.0f} ms")


def time_calls(folder, address, size, runs):
    connection = http.client.HTTPConnection(address.removeprefix("http://"))
    params = {"name": "fill", "arguments": {"size": size}}
    message = modern(1, "tools/call", **params)
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}

    def direct():
        connection.request(
            "POST", PATH, json.dumps(message), headers | modern_headers(message, VERSION, None)
        )
        return json.load(connection.getresponse())["result"]

    with proxy_client(folder, "server-0", VERSION) as client:
        proxied = milliseconds(lambda: client.ask("tools/call", **params)["result"], runs)
    print(
        f"a result of {size:,} bytes: {milliseconds(direct, runs):.1f} ms direct, {proxied:.1f} ms by proxy"
    )


def main():
    with tempfile.TemporaryDirectory() as folder, sdk_server.running() as address:
        os.environ |= {"HOME": folder, "XDG_STATE_HOME": folder}
        for servers in (1, 16):
            time_verify(Path(folder), address + PATH, servers)
        for size, runs in ((1, 500), (2**20, 50), (2**24, 7)):
            time_calls(Path(folder), address, size, runs)


if __name__ == "__main__":
    main()
