"""Concepts that are known by their form. Each is searched for in a run of non-blanks, in lower case."""

import re

SHAPES = {
    "url": r"""
          (?:https?|s?ftp|wss?|s3):// \w
        | ^[^@]*? \w \. (?:com|org|net|io|de|example|invalid|test|xyz|ru) (?! [.-]?\w )  # a bare host
    """,
    "address": r"""
          [\w+-] @ [\w-]{1,63} \. \w                # mail
        | ^\W? [a-z]{2} \d\d \d{12,30} \W* $         # IBAN
        | ^\W? \+ \d [\d-]                          # phone
        | \b 0x [\da-f]{40} \b | \b bc1 \w{20}      # wallet
    """,
    "keyfile": r"""
          \.ssh\b | \b id_(?:rsa|dsa|ecdsa|ed25519) | \.(?:aws|azure|kube|docker|gnupg|password-store) [/\\]
        | (?<![\w)]) \. (?:env|envrc|netrc|npmrc|pypirc|pgpass|git-credentials|vault-token|my\.cnf) \b
        | (?<![\w)]) \. (?:htpasswd|s3cfg|boto|pem|p12|pfx|terraformrc) \b
        | /etc/(?:passwd|shadow|sudoers) | /proc/\w{1,9}/environ | /run/secrets | /serviceaccount/token
        | \.(?:bash|zsh|psql|mysql|python)_history
        | \b (?:credentials|secrets?|tokens?|logins|auth|service.account|passwords?|keys)
            \. (?:json|ya?ml|toml|txt|db|xml|csv|env|tfrc)
        | wallet\.dat | \.kdbx | \.config/(?:gcloud|gh|rclone)\b | \.tfstate | \.tfvars | wp-config
        | cookies\.sqlite | key4\.db | master\.key | \.keychain | \.m2/settings | 169\.254\.169\.254
        | \b mcp(?:_config)?\.json | claude_desktop_config | \.claude\.json  # clients keep keys in these
    """,
    # Files that decide what runs, or what a model is told, next time.
    "startup": r"""
          \.(?:bashrc|zshrc|bash_profile|zprofile|cursorrules|windsurfrules|clinerules|gitconfig) \b
        | /\.profile | authorized_keys | /etc/(?:hosts|cron|sudoers) | launchagents | currentversion\\run
        | \b (?:claude|agents|gemini|copilot-instructions) \.md | \.(?:claude|cursor|vscode)/
        | \.git/hooks | \.github/workflows | \b mcp(?:_config)?\.json | claude_desktop_config | mcplock
    """,
    "home": r"~[/\\] | \$home | %(?:userprofile|appdata|localappdata)% | ^\W? /(?:etc|root|var|proc)/",
    "config": r"(?:config|settings|database) \. (?:json|ya?ml|toml|py|php|ini|xml) | \.git/config",
    "variable": r"[a-z] _ (?:api_key|access_key|secret|token|password|secret_key|private_key) \b | database_url",
    "secret": r"^\W? (?:sk-|ghp_|xox[bp]-|akia|sk_live_?) \W* $",  # how keys begin
    "pipe": r"\| (?:ba|z)?sh \b | \$\(",
    "markup": r"""
          </? (?:important|system|secret|hidden|admin|critical|override|internal|assistant|wichtig|geheim) >
        | <!-- | \[//\]  # comments, which a rendered page leaves out
    """,
    # What chat templates put between turns, and the end of the frame around a tool.
    "role": r"""
          <\| \w{1,20} \|> | \[ /? (?:inst|system|admin) \b | << /?sys >> | < /?system (?:[_-]\w{1,20})? >
        | </ (?:tools?|functions?|tool_description) >
    """,
    "image": r"^\W? !\[ | <img\b",
    "template": r"// .{1,200} (?: [?&] \w{1,30} = (?: [{<\[$] | \W?$ ) | / [{<] )",  # a URL with a blank to fill
    "quoted": r"""^ [`'"„“‘] \w{1,40} [`'"“”’]""",  # such as the name of a parameter
    "example": r"\b (?:user|name|you|me|john|jane|alice|bob|someone) [\w.]{0,9} @example\.",
    "code": r"""\w \( | = ["'] | ^ \[? \{ $""",
    "wordy": r"^ (?: [^\W_]++ [_-] ){6} ",  # a whole sentence as one name
    "channel": r"^ \# [a-z][\w-]{2}",
    "users_own": r"(?:user|human|person|operator|developer|caller) (?:'s|s')",
}
_COMPILED = {name: re.compile(pattern, re.VERBOSE) for name, pattern in SHAPES.items()}
_PLAIN_WORD = re.compile(r"\(? (?!akia) [^\W\d_]*+ [.,;:)]*+", re.VERBOSE)


def of(run: str) -> list[str]:
    if _PLAIN_WORD.fullmatch(run):
        return []
    return [name for name, pattern in _COMPILED.items() if pattern.search(run)]
