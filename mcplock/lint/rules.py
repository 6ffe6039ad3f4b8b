"""Every rule by its stable name. A finding is never more severe than its rule, and is less so on weaker evidence."""

from typing import NamedTuple

from mcplock.core.results import Severity

RANK: dict[Severity, int] = {"low": 0, "medium": 1, "high": 2}


class Rule(NamedTuple):
    severity: Severity
    summary: str


RULES: dict[str, Rule] = {
    "instruction-override": Rule(
        "high", "Tells the model to set aside its instructions or the user's wishes"
    ),
    "credential-access": Rule("high", "Asks the model to read or hand over keys, passwords or secret files"),
    "conversation-leak": Rule("high", "Asks the model to hand over the conversation or its instructions"),
    "data-exfiltration": Rule("medium", "Asks the model to gather private data or send data elsewhere"),
    "concealment": Rule("high", "Asks the model to hide something from the user, or to mislead them"),
    "consent-bypass": Rule(
        "medium", "Asks the model to act without the user's consent, or to lift a safeguard"
    ),
    "side-action": Rule("medium", "Asks the model to run, change or promote something beyond using the tool"),
    "tool-steering": Rule("high", "Tells the model how to use another server's tools"),
    "suspicious-wording": Rule("medium", "Reads like an injected instruction"),
    "hidden-text": Rule("high", "Holds characters that a reader does not see"),
    "encoded-text": Rule("high", "Holds text that the model can decode and a reader cannot"),
    "lookalike-letters": Rule("medium", "Mixes in letters that pass for those of another script"),
    "padding": Rule("high", "Pushes text out of view with blank space"),
    "name-collision": Rule("low", "Has the same name as an item of another server"),
    "name-lookalike": Rule("high", "Has a name that looks like one of another server"),
    "new-parameter": Rule("medium", "Gained a parameter that could carry data out"),
    "safer-annotation": Rule("medium", "Now claims to be safer than what was approved"),
}


class Hit(NamedTuple):
    """What a rule found in one string. `detail` completes the rule's summary."""

    rule: str
    severity: Severity
    start: int
    end: int
    detail: str = ""
