"""The trust core gets its time and keys passed in, and touches no network, process, file or terminal."""

import ast
from pathlib import Path

import mcplock.core

PURE = {
    *("binascii", "bisect", "collections", "contextlib", "cryptography", "datetime", "enum", "functools"),
    *("hashlib", "itertools", "jiter", "json", "math", "operator", "orjson", "re", "typing"),
}
IMPURE_CALLS = {"open", "print", "input", "exec", "eval", "__import__", "now", "today", "utcnow"}


def nodes():
    files = sorted(Path(mcplock.core.__file__).parent.rglob("*.py"))
    return [node for file in files for node in ast.walk(ast.parse(file.read_bytes()))]


def test_the_core_imports_only_pure_modules():
    imported = {alias.name for node in nodes() if isinstance(node, ast.Import) for alias in node.names}
    imported |= {node.module for node in nodes() if isinstance(node, ast.ImportFrom)}
    assert "hashlib" in imported
    assert {name.partition(".")[0] for name in imported} - PURE == {"mcplock"}


def test_the_core_reads_no_clock_and_no_file():
    called = [node.func for node in nodes() if isinstance(node, ast.Call)]
    builtins = {one.id for one in called if isinstance(one, ast.Name)}
    of_datetime = {one.attr for one in called if ast.unparse(one).startswith("datetime.")}
    assert "sorted" in builtins and "fromisoformat" in of_datetime
    assert not (builtins | of_datetime) & IMPURE_CALLS
