"""What a name or a value in a launch says about itself.

These lists are part of the lock's format: a change here changes the digests of some launches.
"""

import re
from functools import lru_cache
from itertools import pairwise

from mcplock.core.launch.placeholders import FILLER


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


AUTH_SCHEMES = _set("bearer basic token apikey api-key key bot")

_SECRET_WORDS = _set(
    "key keys pass pw pwd pat pin auth authorization bearer cookie credential credentials creds jwt "
    "secrets sig signature dsn otp"
)
_SECRET_ENDINGS = ("token", "secret", "password", "passwd", "passphrase", "apikey", "accesskey", "secretkey")
# What `--auth` and its like may be set to. No secret, and a change of one matters.
MODES = AUTH_SCHEMES | _set(
    "none no off false disabled yes on true enabled required optional auto default anonymous oauth oauth2 oidc "
    "saml jwt pat mtls kerberos ntlm iam env interactive browser device"
)
_OPEN_KEYS = _set("project space issue public partition sort cache")  # as in SPACE_KEY
_SWITCH_WORDS = _set("no use enable disable skip require allow with without ignore max")
_PATH_WORDS = _set("file path dir directory folder home root")
_CODE_WORDS = _set(
    "package packages pkg image version rev revision ref commit sha sha1 sha256 sha512 digest hash checksum "
    "integrity tag branch checkout module plugin script entrypoint command cmd exec require import loader "
    "registry host hostname egg subdirectory"
)
_PLAIN_WORDS = _set(
    "id name type mode method provider port url uri endpoint env var stdin scope scopes helper"
)

_CODE_VARIABLES = _set(
    "PATH PATHEXT NODE_OPTIONS NODE_PATH PYTHONPATH PYTHONHOME PYTHONSTARTUP PYTHONUSERBASE PYTHONWARNINGS "
    "PYTHONBREAKPOINT PYTHONINSPECT PYTHONPLATLIBDIR PYTHONPYCACHEPREFIX PYTHONEXECUTABLE VIRTUAL_ENV "
    "BASH_ENV ZDOTDIR SHELLOPTS PS4 GCONV_PATH OPENSSL_CONF RUBYOPT RUBYLIB GEM_HOME GEM_PATH BUNDLE_GEMFILE "
    "PERL5OPT PERL5LIB PERLLIB PHPRC PHP_INI_SCAN_DIR CLASSPATH JAVA_OPTS JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS "
    "_JAVA_OPTIONS DOTNET_STARTUP_HOOKS GOFLAGS GOPROXY GOSUMDB GONOSUMDB GOTOOLCHAIN RUSTC_WRAPPER "
    "BUN_OPTIONS JSR_URL DOCKER_HOST DOCKER_CONTEXT DOCKER_CONFIG CONTAINER_HOST GIT_SSH GIT_SSH_COMMAND "
    "GIT_EXEC_PATH GIT_ASKPASS ELECTRON_RUN_AS_NODE"
)
_CODE_PREFIXES = (
    *("LD_", "DYLD_", "NPM_CONFIG_", "PNPM_CONFIG_", "YARN_", "BUN_CONFIG_", "COREPACK_", "CORECLR_"),
    *("PIP_", "PIPX_", "UV_", "GIT_CONFIG", "BASH_FUNC_", "CARGO_REGISTR"),
)
_TOKEN_PREFIXES = (
    *("sk-", "sk_", "rk_", "pk_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "glsa_"),
    *("xoxb-", "xoxp-", "xoxa-", "xoxc-", "xoxd-", "xapp-", "AKIA", "ASIA", "AIza", "ya29.", "eyJ", "hf_"),
    *("npm_", "pypi-", "ntn_", "secret_", "lin_api_", "sbp_", "figd_", "tvly-", "pplx-", "ctx7sk-", "fc-"),
    *("sntrys_", "sntryu_", "dop_v1_", "shpat_", "whsec_", "ATATT", "SG."),
)
_FILE_ENDINGS = tuple(
    f".{ending}"
    for ending in _set(
        "js mjs cjs ts mts tsx py pyz sh rb pl php ps1 bat cmd exe dll so jar wasm whl tgz gz zip git json "
        "jsonc yaml yml toml ini cfg conf env txt pem crt key p12 db sqlite"
    )
)


@lru_cache(maxsize=256)
def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+\d*|[A-Z]+\d*(?![a-z])", name)] or [""]


def names_secret(name: str) -> bool:
    """`--api-key` and `DB_PASSWORD` do. `--token-file`, `--auth-mode` and `--no-auth` do not."""
    words = _words(name)
    if (words[0] in _SWITCH_WORDS and name.startswith("-")) or names_plain(name):
        return False
    words = [word for before, word in pairwise(["", *words]) if not (word == "key" and before in _OPEN_KEYS)]
    return any(word.rstrip("0123456789") in _SECRET_WORDS or word.endswith(_SECRET_ENDINGS) for word in words)


def names_code(name: str) -> bool:
    return _words(name)[-1] in _CODE_WORDS


def names_plain(name: str) -> bool:
    """Whether the name says that its value is something other than a secret, however random it looks."""
    last = _words(name)[-1]
    return last in _PATH_WORDS or last in _CODE_WORDS or last in _PLAIN_WORDS


def chooses_code(variable: str) -> bool:
    name = variable.upper()
    if name in _CODE_VARIABLES or name.startswith("GIT_CONFIG_KEY_"):
        return True
    return name.startswith(_CODE_PREFIXES) and not names_secret(variable)  # LD_API_KEY is LaunchDarkly's


def is_path(value: str, name: str = "") -> bool:
    if "://" in value and not value.startswith("file://"):
        return False
    if any(character in value for character in '\n"={'):
        return False
    named, ending = _words(name)[-1] in _PATH_WORDS, value.lower().endswith(_FILE_ENDINGS)
    if value.startswith(("./", "../", "~/", ".\\", "..\\", "~\\", "file://")) or value[1:3] in (":\\", ":/"):
        return True
    if value.lstrip(FILLER).startswith(("/", "\\")):
        # Base64 may begin with a slash too.
        return ending or ((named or not names_secret(name)) and not ("." not in value and is_random(value)))
    if named and (value in (".", "..", "~") or ("/" in value and not is_random(value))):
        return True
    return ending and " " not in value and (named or "/" in value or not names_secret(name))


def is_code(value: str) -> bool:
    """A package with its scope or version, or an image digest."""
    if "@" not in value and "==" not in value and "sha256:" not in value:
        return False
    return bool(
        re.fullmatch(r"@[a-z0-9._-]+/[a-z0-9._-]+(@\S+)?", value)
        or re.fullmatch(r"[a-z][\w./:\[\],-]*(@|==)(latest|[v^~]?\d+\.\d+(\.[\w.+-]+)?)", value)
        or re.fullmatch(r"([\w./:-]+@)?sha256:[0-9a-f]{64}", value)
    )


def is_commit(value: str) -> bool:
    return len(value) == 40 and not value.strip("0123456789abcdef")


def is_token(value: str) -> bool:
    """A credential by its issuer's prefix."""
    if len(value) < 16 or not value.startswith(_TOKEN_PREFIXES):
        return False
    return bool(re.fullmatch(r"[\w.+/=-]+", value) and re.search(r"[0-9A-Z]|[a-z]{16}", value[3:]))


def is_random(value: str) -> bool:
    """Long, and made of no words: it keeps switching between small letters, capitals and digits."""
    if len(value) < 16 or not re.fullmatch(r"[A-Za-z0-9_.+/=%~:-]+", value):
        return False
    if re.fullmatch(r"[0-9a-fA-F]{24,}|[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){4}[0-9a-fA-F]{8}", value):
        return True
    digits = sum(a.isalnum() and b.isalnum() and a.isdigit() != b.isdigit() for a, b in pairwise(value))
    capitals = sum(a.islower() and b.isupper() for a, b in pairwise(value))
    # Names such as /Users/ada/MyMcpServer2 switch as well, but less often, and between whole words.
    in_words = sum(map(len, re.findall(r"(?:[A-Z]|(?<![A-Za-z0-9]))[a-z]{2,}|[^A-Za-z0-9]", value)))
    longest = max(map(len, re.split(r"[^A-Za-z0-9]", value)))
    return digits + capitals >= 3 and longest >= 10 and (in_words < 0.75 * len(value) or digits >= 6)
