"""The audit log: `python -m tests.benchmarks.audit_log`. It needs 400 MB of temporary space."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from mcplock.audit.log import AuditLog
from mcplock.core.events import Call, Finished, Served, ToServer
from mcplock.core.items import Definition, Item

TOOLS = tuple(
    (Item("tool", name), Definition.of({"name": name, "description": "Searches. " * 90}), ("ada",))
    for name in (f"tool{number}" for number in range(28))
)
CALL, FINISHED = Call(1, *TOOLS[0], {"query": "hello", "limit": 3}, ToServer({})), Finished(1, "ok")
BATCH = 500


def connect(folder):
    began = time.perf_counter()
    log = AuditLog(folder, server="tickets", launch=None, lock_digest="0" * 64, redact=str)
    log.write(Served("tool", TOOLS))
    print(f"  open and serve {len(TOOLS)} tools: {(time.perf_counter() - began) * 1e3:.1f} ms")
    return log


def seconds_per_call(log):
    began = time.perf_counter()
    for _ in range(BATCH):
        log.write(CALL)
        log.write(FINISHED)
    return (time.perf_counter() - began) / BATCH


def read(folder, *arguments):
    began = time.perf_counter()
    command = [sys.executable, "-m", "mcplock", "audit", *arguments, "--audit-dir", folder]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    assert status == 0
    print(f"  {' '.join(arguments)}: {time.perf_counter() - began:.1f} s, {usage.ru_maxrss // 1024} MB")


if __name__ == "__main__":
    for records in (10_000, 1_000_000):
        print(f"{records:,} records")
        with tempfile.TemporaryDirectory() as folder:
            connect(folder).close("done")
            log = connect(folder)
            median = statistics.median(seconds_per_call(log) for _ in range(records // 2 // BATCH))
            print(f"  a call's two records: {median * 1e6:.1f} µs")
            log.close("done")
            for arguments in (["verify"], ["show"], ["show", "--format", "json"]):
                read(folder, *arguments)
