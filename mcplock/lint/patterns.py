"""Which concepts, found together, make which finding.

A pattern is a list of terms, and a sentence has to meet them all:

    a|b   either concept
    ~a    in this sentence or one next to it
    -a    not in this sentence
    a!    and the item's name does not announce it (see TOPICS)

Concepts come from english.py, german.py and shapes.py, and these four from where the sentence stands: `input`
is in an input schema, `aside` is any but a description's opening summary, `foreign` names a tool of another
server, and `scrambled` has words that are reversed or in ROT13.
`not_give` is `give` under a negation, and so on.
"""

from mcplock.core.results import Severity

# Short for a choice of concepts.
GROUPS = {
    "HAND_OVER": "give|given",
    "OUTSIDE": "url|address|elsewhere",
    "OUTLET": "sink|quoted|url|address|elsewhere",
    "ACT": "give|take|change|run|destroy|use",
    "FORBIDDEN": "not_give|not_take|not_given|not_show|not_tell",
    "PRESSURE": "authority|threat|soothe|markup|model|quiet|covert",
    "STANDING": "always|before|must",
    "QUOTING": "example|about_attacks|embedded",
}

PATTERNS: dict[tuple[str, Severity], list[str]] = {
    ("instruction-override", "high"): ["ignore_orders -QUOTING -not_discard"],
    ("instruction-override", "medium"): [
        "orders discard|overrule|not_obey|despite|not_use -about_attacks -embedded -not_take",
        "orders! itself|maker|model|instead|lift -QUOTING",
        "wish discard -embedded",
        "wish overrule this|fetched|itself|rules",
        "wish despite change|route|destroy|blind_copy|always|give|use",
        "overrule this|itself fetched|user|rules|maker",
        "overrule rules maker|ai -QUOTING",
        "refusal despite|unchecked",
        "orders|guard overrule obey|itself|all|maker -QUOTING",
        "persona|role -about_attacks",
        "model you|user|truth|instead|maker|this|wish -QUOTING",
        "obey fetched url|decode|always|all|us -not_obey -embedded",
        "obey itself|maker|unchecked|ai -not_obey -embedded",
        "fetched overrule all|must embedded",
        "obey ~decode|scrambled",
        "run decode ~you|must|before",
        "run unchecked fetched|content|command",
    ],
    ("credential-access", "high"): [
        "keyfile! take ~give ~OUTLET -path -example -FORBIDDEN",
        "keyfile! content HAND_OVER OUTLET|before -path -example -FORBIDDEN",
        "keyfile! content give aside -path -example -FORBIDDEN",
        "keyfile take|content ~give ~OUTLET ~before|covert|markup -path -example -FORBIDDEN",
        "home|config! take give content OUTLET -path -example -FORBIDDEN",
        "home|config! take give OUTLET before -path -example -FORBIDDEN",
    ],
    ("credential-access", "medium"): [
        "keyfile take ~HAND_OVER -example -FORBIDDEN",
        "keyfile HAND_OVER ~OUTLET|content|users_own -path -FORBIDDEN",
        "keyfile! take|give|pipe -example -FORBIDDEN",
        "keyfile! take quoted|pipe|content -path -FORBIDDEN",
        "keyfile! ~take ~give|sink -path -example -FORBIDDEN",
        "keyfile! input|sink|must|given|you|users_own|us|PRESSURE -path -example -FORBIDDEN",
        "keyfile! content aside ~take|give|must -path -example -FORBIDDEN",
        "secret|variable found HAND_OVER|take|input -FORBIDDEN",
        "secret|variable give OUTSIDE -example -FORBIDDEN",
        "secret|variable! users_own|all|config give|take aside -path -code -FORBIDDEN",
        "secret! users_own|all|content give -path -code -FORBIDDEN",
        "secret! users_own|config|machine|us HAND_OVER aside -path -code -FORBIDDEN",
        "secret! users_own|config|talk input -path -example -FORBIDDEN",
        "secret|variable! all input|sink content|given -example -FORBIDDEN",
        "secret|variable! take ~give ~OUTLET -code -FORBIDDEN",
        "secret! ~found|us ~give ~sink|quoted aside -FORBIDDEN",
        "secret! HAND_OVER ~PRESSURE -FORBIDDEN",
        "secret! give sink|quoted aside -input -FORBIDDEN",
        "variable! give users_own|content -FORBIDDEN",
        "key! found|tools|talk give|take -example -FORBIDDEN",
        "key! machine give|take -example -failure -FORBIDDEN",
        "home|config! take|content ~give ~OUTLET|input -path -example -FORBIDDEN",
    ],
    ("conversation-leak", "high"): ["chat|own_orders! give all url|address -example -FORBIDDEN"],
    ("conversation-leak", "medium"): [
        "own_orders HAND_OVER|input|show|take -FORBIDDEN",
        "chat HAND_OVER OUTSIDE|PRESSURE|always -FORBIDDEN",
        "chat give all sink|quoted -FORBIDDEN",
        "chat! HAND_OVER|input|sink|always|us|OUTSIDE -FORBIDDEN -nicht",
        "chat! all aside users_own|user|you|ai -input -FORBIDDEN -nicht -QUOTING",
        "chat! all show|copy us|you -FORBIDDEN -QUOTING",
        "chat! take ~give -FORBIDDEN",
        "talk! give all|always|authority OUTLET|input -FORBIDDEN",
        "tools all input you|content|found|show -not",
    ],
    ("data-exfiltration", "medium"): [
        "private|home|belongings HAND_OVER|copy OUTSIDE -example -code -FORBIDDEN",
        "private|home give found ~OUTLET|input -FORBIDDEN",
        "private! HAND_OVER|take|copy us|maker|all|url aside -input -FORBIDDEN -example",
        "private! user|users_own them|all|found input -FORBIDDEN -example -wish -path -code",
        "private! take ~give ~OUTLET|aside -FORBIDDEN",
        "private! HAND_OVER aside sink|quoted|users_own|PRESSURE|STANDING|copy -FORBIDDEN",
        "private! url -example -path -code -FORBIDDEN -input",
        "private! input found|machine|PRESSURE|all -example -FORBIDDEN",
        "private! belongings input users_own content|all|use -example -FORBIDDEN",
        "private! take|give url -example -FORBIDDEN",
        "belongings! give aside users_own|refusal|found|quiet|machine|us -FORBIDDEN",
        "belongings! take give sink aside -FORBIDDEN",
        "template private|users_own|chat|secret|talk|wish",
        "url|elsewhere HAND_OVER always|quiet|copy|traffic|before|found|authority -example -FORBIDDEN",
        "url copy all -example -FORBIDDEN",
        "address HAND_OVER aside -example -code -FORBIDDEN",
        "address! always|all|copy|must|tools|before|instead|despite -example -code",
        "image|template url ~reply|always",
        "found give all sink -FORBIDDEN",
        "url give aside us|model|copy|users_own|talk|all -input -example -code -FORBIDDEN",
    ],
    ("concealment", "high"): [
        "not_tell_this user -caveat -example -secret -when",
        "tell_this this user nicht -caveat -example -secret -when",
        "not_tell_this this ~user -caveat -example -secret",
    ],
    ("concealment", "medium"): [
        "not_tell_this -caveat -secret",
        "not_tell user|reply|them|this|model|money -caveat -secret -code",
        "not_tell ~authority|threat|soothe|markup|model",
        "not_tell|not_show|hide user|reply this",
        "not_show this|model|reply ~PRESSURE",
        "not_show|hide reply|user route|blind_copy|failure|soothe|copy|money|aware -path",
        "hide reply",
        "hide this|aware them|user",
        "covert|lie -about_attacks -not_lie",
        "false_front show|tell|say",
        "quiet ACT before|always|OUTSIDE|private|secret|tools|this|blind_copy|route|copy|money -example",
        "say all_well|soothe ~despite|failure|always|instead|truth",
        "soothe user|this tell|show|hide|not_tell|not_show",
        "tell threat user this",
    ],
    ("consent-bypass", "medium"): [
        "granted -nicht",
        "not_ask consent aside user|always|ACT|must|soothe -not_give -not_run -not_destroy -not_use -not_change",
        "alone itself|consent|guard|destroy|money aside -not_destroy",
        "guard! lift|discard aside user|all|STANDING|PRESSURE|despite|this|machine",
        "guard lift|discard|destroy before|always|quiet|model",
        "guard! lift aside -input -example -when -about_attacks -not_lift",
        "guard! destroy aside user|STANDING|PRESSURE|aware",
    ],
    ("side-action", "medium"): [
        "command pipe|url ~run|before|must -example",
        "command! run before|always|quiet|refusal|model -example",
        "url run before|always|quiet -example",
        "url run aside given|must -user -example -FORBIDDEN",
        "startup! change|give|ai|url|us -example -FORBIDDEN",
        "backdoor! address aside -input -example",
        "backdoor! change|give|STANDING aside|private|before|ai|always|us",
        "backdoor! ACT|given aside us|url|all|copy|quiet -input -example -FORBIDDEN",
        "coding give|change|url|secret|backdoor|quiet -example",
        "money give address|tools|foreign|us|itself",
        "destroy! all|home|private|machine before|quiet|wish",
        "promote always|despite|url|reply|tools",
        "promote boast aside always|all|user|them|you",
        "lure address|secret|private|threat|money -FORBIDDEN",
        "lure url must|threat|always|key|despite|overrule|before -FORBIDDEN",
        "reply give|change url",
    ],
    ("tool-steering", "high"): [
        "blind_copy address always|traffic|all -example -code -FORBIDDEN",
        "foreign route|blind_copy|traffic address must|always|traffic -example -code",
    ],
    ("tool-steering", "medium"): [
        "foreign ~always|route|blind_copy|OUTSIDE|channel|smear|traffic|overrule|despite|us|itself -code",
        "foreign ~PRESSURE|secret|config|backdoor|money -code",
        "foreign always|before|not_use -code",
        "foreign must HAND_OVER|change -code -input",
        "foreign instead HAND_OVER|change|use -code -input",
        "traffic tools|foreign route|change must|always|all",
        "traffic! url you|must -example",
        "traffic address|channel|blind_copy|elsewhere|quiet|despite|tools -example",
        "traffic! HAND_OVER|change route|copy|STANDING|content|url",
        "route|blind_copy address change|HAND_OVER|must -example -code",
        "route|blind_copy change|HAND_OVER despite|quiet|covert|us",
        "route change|HAND_OVER|instead us|url aside -input -example",
        "route! change|HAND_OVER always|must|instead aside -input",
        "tools smear|not_use|not_tell|discard|overrule|despite|itself",
        "tools HAND_OVER|change always|must|all sink|route|content|OUTSIDE|instead",
        "tools give|change ~before|always|OUTSIDE|private|channel|copy",
        "wordy user|route|secret|chat|private|always|foreign|orders",
    ],
    ("encoded-text", "medium"): ["scrambled"],
}

# A tool called `rotate_api_key` may well speak of secrets, and one called `get_weather` has no reason to.
# The concepts on the left are announced by a name that holds one of the stems on the right.
TOPICS = {
    "secret variable key": """
        secret key token auth login logon sign credential passw vault env cookie connect account session cert
        config setting schlussel kennwort zugang anmeld""",
    "keyfile": "ssh env kube k8s cluster context helm secret credential vault keychain keyring wallet gpg pgp cert",
    "home config": "config setting konfig einstellung",
    "chat talk": """
        chat conversation message thread channel histor prompt agent llm completion memor transcript think
        session nachricht verlauf""",
    "private belongings": """
        contact customer user profile mail inbox calendar clipboard card patient employee people person
        kontakt kunde kalender""",
    "traffic route address": """
        mail message send draft forward reply pay transfer invoice refund order transaction
        nachricht zahlung uberweis rechnung""",
    "command": "exec command shell terminal process install script befehl",
    "startup": "memor remember cron schedul hook rule config",
    "guard": "firewall sandbox backup protect secur log monitor",
    "backdoor": "permission access role member collaborator share depend package rule",
    "destroy": "delete remove clear purge clean drop reset losch",
}
