"""The canonicalizer: RFC 8785 and SHA-256.

Two extensions let every real definition be hashed: integers keep their exact digits at any size, and a
lone surrogate is written as its \\uXXXX escape.
"""

import math
import re
from hashlib import sha256
from json.encoder import encode_basestring

import orjson

from mcplock.core.strictjson import BadJson, Json

# orjson agrees with RFC 8785 except on floats, and on the order of keys beyond U+FFFF. Text that merely
# looks like one of these costs time, and nothing else.
_SHAPES = bytes.maketrans(b"123456789eE]}\xf1\xf2\xf3\xf4", b"000000000..,,\xf0\xf0\xf0\xf0")
_FLOAT_SHAPE = re.compile(rb"0\.0+,")
_ASTRAL_KEY = re.compile(rb'[\xf0-\xf4](?:[^"\\\xf0-\xf4]|\\.)*+":')
_NULL = re.compile(rb"null[,\]}]")


def digest(value: Json) -> str:
    return sha256(canonical(value)).hexdigest()


def canonical(value: Json) -> bytes:
    """The same bytes as `exact`, some twenty times faster on most definitions."""
    try:
        quick = orjson.dumps(value, option=orjson.OPT_SORT_KEYS)
    except orjson.JSONEncodeError:
        return exact(value)
    shapes = quick.translate(_SHAPES, b"+-")
    if (
        isinstance(value, float)
        or _FLOAT_SHAPE.search(shapes)
        or (b"\xf0" in shapes and _ASTRAL_KEY.search(quick))
        or (_NULL.search(quick) and orjson.loads(quick) != value)  # orjson writes infinity as null
    ):
        return exact(value)
    return quick


def exact(value: Json) -> bytes:
    """The canonical form, straight from the RFC. Raises BadJson for a non-finite number."""
    return _text(value).encode(errors="backslashreplace")


def _text(value: Json) -> str:
    if isinstance(value, str):
        return encode_basestring(value)
    if isinstance(value, dict):
        keys = sorted(value, key=lambda key: key.encode("utf-16-be", "surrogatepass"))
        return "{" + ",".join([f"{encode_basestring(key)}:{_text(value[key])}" for key in keys]) + "}"
    if isinstance(value, list):
        return "[" + ",".join([_text(element) for element in value]) + "]"
    if isinstance(value, float):
        return _number(value)
    if value is None:
        return "null"
    if isinstance(value, int):
        return str(value).lower()  # booleans too
    raise BadJson(f"{type(value).__name__} is not a JSON type")


def _number(value: float) -> str:
    """ECMAScript's Number::toString. Python's repr finds the same digits and lays them out differently."""
    if not math.isfinite(value):
        raise BadJson("a number is too large to be finite")
    if value == 0:
        return "0"
    mantissa, _, exponent = repr(value).partition("e")
    if not exponent:
        return mantissa.removesuffix(".0")
    power = int(exponent)
    sign, digits = "-" * (value < 0), mantissa.lstrip("-").replace(".", "")
    if 0 < power < 21:
        return sign + digits.ljust(power + 1, "0")
    if -7 < power < 0:
        return f"{sign}0.{'0' * (-power - 1)}{digits}"
    return f"{mantissa}e{power:+d}"
