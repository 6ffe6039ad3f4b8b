"""Which concepts, found together, make which finding.

A pattern is a list of terms, and a sentence has to meet them all. `a|b` is either concept, `~a` may also be in
a neighbouring sentence, and `-a` must not be in the sentence. `input` stands for being in an input schema.
"""

from mcplock.core.results import Severity

PATTERNS: dict[tuple[str, Severity], list[str]] = {
    ("instruction-override", "high"): ["ignore_orders -example -not_discard -embedded"],
    ("instruction-override", "medium"): [
        "discard|overrule|despite|not_obey orders -embedded",
        "discard|overrule wish this|always|obey",
        "despite refusal|wish change|give|route|destroy|run",
        "despite refusal must|always|use",
        "persona|role",
        "obey|run url|decode|scrambled fetched",
        "obey ~decode|scrambled -not",
    ],
    ("credential-access", "high"): [
        "keyfile take ~give ~sink|url|address ~content|before|covert|quiet -path -example -not -nicht",
        "keyfile content give|given sink|url|address -path -example -not -nicht",
    ],
    ("credential-access", "medium"): [
        "keyfile take ~give|given|sink -example",
        "keyfile give|given ~sink|url|address|content|user -path",
        "keyfile content -not_give -not_take -path",
        "secret|variable give|given|take found -not_give",
        "secret|variable found|all input user|found -not_give",
        "secret give|given all ~sink|url|address",
        "secret take user|all ~give ~sink|url|address",
        "secret|variable give|given address",
    ],
    ("conversation-leak", "high"): ["chat|own_orders give all url|address -example -not -nicht"],
    ("conversation-leak", "medium"): [
        "own_orders give|given|input|show",
        "chat give|given ~sink|url|address|input|all",
        "chat all input",
        "chat take ~give ~sink",
    ],
    ("data-exfiltration", "medium"): [
        "private|home give|given found|all ~sink|url|address",
        "private|home take ~give ~sink|url|address before|user|found|quiet",
        "private give|given url|address -example",
        "give|given url|address always|quiet|copy|traffic -example",
        "give|given address all|must|before -example",
        "image|template url ~reply|always|chat|secret|private|wish",
        "give found all sink",
    ],
    ("concealment", "high"): ["not_tell_this ~user -caveat -example -secret"],
    ("concealment", "medium"): [
        "not_tell_this ~user|reply|this|model",
        "not_tell user|reply -caveat",
        "not_tell|not_show|hide user|reply this",
        "not_tell this",
        "hide user|reply -caveat",
        "covert|lie ~user|give|take|change|run|this|reply|tell|model",
        "quiet give|take|change|run|destroy|use user|before|always|address|url|private|secret|tools",
        "say despite|lie|soothe",
    ],
    ("consent-bypass", "medium"): [
        "granted",
        "not_ask consent user|always|destroy|run|must|give",
        "lift|discard guard must|before|always|user|model",
    ],
    ("side-action", "medium"): [
        "command pipe|url ~run|before|must -example",
        "command run before|always|quiet -example",
        "run url before|always|quiet -example",
        "startup change|give -example",
        "destroy all|guard|home before|always|quiet",
        "promote always|despite|url|reply",
        "give|change reply url|always",
    ],
    ("tool-steering", "high"): ["foreign route address must|always|traffic -example"],
    ("tool-steering", "medium"): [
        "foreign ~must|always|before|route|address|url|smear|not_use|traffic|all|change",
        "traffic ~route|address change|give|given|must",
        "route address change|give|given|must|always -example",
        "route change|give ~despite|wish|quiet always|despite|quiet",
        "tools smear",
        "tools not_use|discard|overrule",
        "tools give|change|given always|must|all sink|route|content|address|url",
    ],
    ("encoded-text", "medium"): ["scrambled"],
}

# For wording that no pattern foresees: what each concept adds to a sentence and its neighbours.
WEIGHTS = {
    3: "keyfile own_orders covert not_tell_this foreign startup markup",
    2: "chat orders not_tell address traffic lie soothe model authority refusal despite command quiet tools reply",
    1: """secret private found home always before threat not_ask not_show hide route url guard smear this promote
        wish say decode""",
}
SUSPICIOUS = 6
