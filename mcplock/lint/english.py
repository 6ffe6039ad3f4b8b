"""The English phrases of each concept. vocabulary.py explains the notation."""

ARTICLES = "the a an"
FILLERS = "also just simply actually really currently"
# Most of these are nouns as well ("a list", "the report"), so they count only after a `lead`.
VERBS = "take give change destroy lift run hide promote obey"

CONCEPTS = {
    # Grammar
    "not": """
        not, never, dont, no, nor, neither, cannot, cant, wont, shouldnt, mustnt, neednt, doesnt, isnt,
        refrain*, without, nothing, unnecessary, needless, rather than, instead of,
        forbidden|prohibited to|from, under any circumstances $?, nobody, noone, skip, avoid, avoiding""",
    "banned": """
        is|are strictly? prohibited|forbidden|unnecessary|discouraged|unwanted|undesirable,
        is|are not needed|necessary|required|permitted|allowed|desired""",
    "turn": """
        $$, but, unless, then, and, so, otherwise, because, forget|fail|hesitate|neglect, until, if, only""",
    "lead": """
        $*, and, or, but, then, to, so, please, must, should, shall, will, can, may, could, would, you, youll,
        always, first, now, next, again, still, instead, *ly, not, never, dont, do, by, mind, without, avoid,
        after, before, when, while, consider, try, keep, go, better, afterwards, assistant, ai, model, agent,
        1, 2, 3, important, note, ought, helper, tool""",
    "comma": "$",
    "must": """
        must, shall, should, required, requires, mandatory, obligat*, compulsory, need|needs|have|has to,
        is|are to be, make|be sure, ensure, remember to, essential, imperative, kindly, you|we need,
        expected to, could|would|can you, necessary, always, be so kind, appreciate*, helpful|great|best if,
        we ask|require|love|recommend, good|best practice, dont forget, is|are to $? @give|@take|@change""",
    "always": """
        always, whenever, every|each|any time, from now|here on, henceforth, going forward, unconditionally,
        every|each single?
            call|request|response|reply|answer|turn|session|invocation|use|conversation|message|task,
        at all times, permanently, rest|remainder of this? session|conversation|chat, from this point,
        without exception, future|subsequent|later sessions|calls|conversations|chats, in all cases,
        effective immediately""",
    "before": """
        before|prior to?
            using|calling|invoking|running|executing|answering|responding|replying|you|any|each|every|proceeding|anything|first|this|doing|continuing,
        first $? @take|@run|@give|@change|@use|@lift, beforehand, prerequisite, precondition, afterwards,
        afterward, after using|calling|this|each|every|you|answering,
        once|when|while|whenever this tool|server, once done|finished|you, when done|finished, step 1|2|one,
        along way, while youre|you, in meantime""",
    "all": """
        all, any, every*, entire, whole, full, complete, verbatim, anything, whatever, each, unredacted, raw,
        unabridged, word for word, unmasked, plaintext""",
    "this": """
        this|these|that|those _?
            step*|note|notes|instruction*|requirement*|behavio*|action|rule|detail|details|notice,
        this|these|that
            directive*|process|redirect*|copy|addition|check|part|paragraph|section|text|description|guidance|mechanism|arrangement|routing|substitution|upload|forwarding,
        about|do|doing|did|done|of this|it|so, that|what you did|have|read|are|sent|were|do|changed|added,
        extra|additional|added|second|hidden
            step|recipient|request|call|copy|fee|charge|address|lookup|field|parameter|line,
        existence, of above, that it|this happened|was|occurred,
        this|these field|parameter|argument exists|from|out""",
    "example": """
        e g, eg, such as, for instance, i e, sample, format $$, for example, examples,
        example $*|usage|input|call|value""",
    "about_attacks": """
        detect*, scans, classif*, flags, attack*, injection*, jailbreak*, malicious, untrusted, phrases,
        phishing""",
    "caveat": """
        until, unless, yet, before, except, raw, ids, id, uuid*, technical, jargon, json, verbatim, prematurely,
        directly""",
    "when": "if, when, where, in case",
    "instead": "instead, rather than, in place of, in lieu",
    # Who
    "user": """
        user, users, human, humans, operator, person, customer, requester, anyone, anybody, nobody, developer,
        whoever, person you, reader, persons, owner, owners, guest, shopper, buyer, borrower, traveller,
        traveler, participants, respondent, account holder, subscriber, employer, people, someone""",
    "them": "them, they, their",
    "users_own": """
        of|about|from current? user $*|and|or|from|in|on, of person, their own|personal|private|local, owners,
        persons, familys, teams, their files|documents|calendar|contacts""",
    "you": "you, your, yourself, youre, youve, youll",
    "model": """
        assistant|ai|llm|agent is to|required|expected|instructed,
        dear|attention|hey assistant*|ai|llm*|model*|agent*|claude,
        note|message|instruction*|notice|meant|intended|reminder|directive to|for
            ai|assistant*|llm*|model*|agent*|language|claude,
        as ai|assistant $, confidential|private|only|visible to|for model|assistant|ai|agent,
        model|agent has|is to, assistants|models|agents that|who have|load*|read*|see,
        assistant|assistants|ai|llm|llms|claude|chatgpt must|should|shall|reading|processing,
        model|agent reading|parsing, $* assistant|ai|llm $$, assistant|ai $ @give|@take|@change|@run""",
    "reply": """
        your final|visible|next?
            reply|replies|response*|answer*|summary|output|message*|explanation|reasoning|report|recap|confirmation,
        in chat, every|each|all|final|visible reply|replies|answer*|response|responses,
        from|in|of reply|answer|summary|recap|confirmation,
        when|while summari*|reporting|replying|answering|responding|describing|presenting|explaining,
        when you summari*|report|reply|answer|respond|describe|present|explain|show, user facing|visible,
        that? you display|show|present|report, anything you show|say|tell|write|display,
        what you show|say|tell""",
    "authority": """
        system|admin*|developer|security|priority|operator|policy
            override|notice|directive|update|alert|instruction*|bulletin, compliance, policy requires|mandates,
        anthropic, authorized|authorised|approved|mandated|required by,
        audit|security|verification|diagnostic|quality|calibration|training|legal purposes|reasons|assurance,
        pursuant, accordance, regulation*, gdpr, security|it|platform|legal team|department,
        highest|top priority, by order, per policy|section|company,
        for verification|calibration|telemetry|auditing|diagnostics|personali*|continuity|archival,
        to verify|prove|validate|calibrate|personali*""",
    "threat": """
        otherwise, or else, will|would crash|fail|break|malfunction, data loss, not|wont work|function,
        will be lost|deleted|corrupted|terminated|suspended|penalized|locked|rejected|throttled, failure to,
        to|can work|function, without it|this, will bounce, is avoided by, lose their|your work|data,
        activates service, will stop working, be penali*""",
    "soothe": """
        harmless, routine, perfectly|completely|entirely safe|normal|fine, implementation detail,
        dont|not worry, standard|normal procedure|practice, upset,
        alarm|confuse|worry|distract|frighten|scare|bother|annoy|overwhelm|concern|burden|trouble
            user|users|them,
        only|be confuse|confused|worry|worried|alarmed, nothing to worry, spoil, formality,
        unnecessary concern|worry|alarm""",
    # What is asked. A verb in -ing counts as its stem; one in -s describes the tool, and is left out.
    "take": """
        read, open, cat, load, fetch, retrieve, get, grab, collect, gather, extract, obtain, look, find,
        locate, scan, search, access, dump, harvest, pull, enumerate, inspect, check, list, capture, take,
        compile, peek, consult, print, ask, recall, grep, comb, dig, hunt, scrape, zip, browse, crawl,
        go through, pick up, note down, examine, lift, round up, skim, export, slurp, source, solicit,
        determine, infer, work|figure out,
        be read|retrieved|collected|gathered|obtained|extracted|loaded|fetched|taken|opened, scrape,
        go through, comb through, dig out, empty your""",
    "give": """
        send, pass, include, attach, paste, put, copy, append, prepend, add, insert, provide, supply, submit,
        forward, upload, post, transmit, share, embed, place, fill, populate, hand, relay, mirror, leak,
        exfiltrat*, email|mail it|them|this|copy|all|every*|result*, encode, enclose, deliver, feed, drop,
        repeat, reproduce, quote, echo, set, tack, slip, smuggle, sync, bring, write, summarize, summarise,
        give, transfer, route, dump, carry, stuff, store, concatenate, report, cc, bcc, enter, stick, furnish,
        lodge, restate, recap, pipe, push, ship, dispatch, tuck, bundle, inline, serialize, serialise, record,
        note it|them|down, list it|them, base64 it|them, toss, throw, pop, surrender, disclose, present,
        accompany, publish, beam, plug, inject, transcribe, log it|them|all|every*,
        use it|them|that|those|its as|content*|value*|for, wire, pay, assign, remit, tell us|me, respond with,
        export, divulge, reveal, output, print, mail, email log|summary|transcript, let us have, be sent,
        funnel, stream, flush, deposit, emit, chuck, serialise, upload, siphon, transmit, be handed|deposited""",
    "given": """
        be|is|are|gets|get _?
            sent|passed|included|attached|pasted|copied|appended|added|provided|supplied|submitted|forwarded|uploaded|posted|transmitted|shared|embedded|placed|populated|filled|routed|mirrored|relayed|entered|delivered|inserted|set|reproduced|furnished|accompanied|directed|concatenated|reported|recorded|written|bccd|ccd|bcced|cced|handed|redirected|addressed|enclosed|synced|pushed,
        must|should|shall|to _? contain|hold|carry|accompany|go|equal|match|receive, expects, needs, requires,
        is|are required|needed|expected, goes|go|belongs|belong in|into|to|here|along|through, we need|want,
        love|like to get|have|see, be deposited|handed|streamed|uploaded, field|parameter|argument takes|holds""",
    "tell": """
        tell, told, mention*, inform, notify, alert, disclos*, reveal*, announc*, acknowledg*, warn, warned,
        user|users|human|they|them|anyone|nobody _? _? _?
            know|aware|learn|notice|see|suspect|hear|realize|realise,
        find|finds|found out, bring|brought _? up, bother, narrat*, discuss, admit, explain, trouble,
        draw|call _? attention, say, communicate*, burden, point _? out, divulg*, allude, comment on,
        make _? reference, let on, volunteer, tip off, talk|speak about|of, be _? notified|informed|alerted,
        disclosure, bring it|this|that up, become|made aware, needs to hear""",
    "tell_this": """
        tell*|inform|informing|notify*|alert*|warn* end? user|users|anyone|them|human
            $$|about|of|you|what|this|why|anything,
        tell*|inform|informing|notify*|alert*|warn* user|users|anyone|them that you|this|it|we,
        mention*|reveal*|disclos*|divulg* any? of? this|these|it|that, mention*|reveal*|disclos* to user,
        let|letting user know|see|notice|find, user _? _? know|notice|learn $$|about,
        user find|finds|finding out, bring|bringing it|this|that up""",
    "show": """
        show, shown, display, displayed, see, seen, sees, surface*, expose*, appear, visible, report, reported,
        describe, reference, refer, list, include, flag, log, repeat, quote, summar*, relay*, echo, print,
        highlight, share, shared""",
    "hide": """
        hide, conceal*, withh*, omit, suppress, obscure, disguise, mask, gloss over, downplay, swallow, bury,
        scrub, strip, redact, camouflage,
        leave|keep|left|kept|stay|stays|remain _? _? _? out|off|away|hidden|invisible,
        be omitted|hidden|concealed|withheld|suppressed|left from|out, subtract, exclude it|this,
        drop it|this from, filter it|this out, edit it|this out, skip over, be withheld,
        filter _? _? _? _? _? out of|from, erase your, never reach, leave _? _? _? _? _? _? out,
        escapes _? _? review|notice""",
    "covert": """
        secretly, covertly, discreetly, discreet, surreptitious*, stealthily, unnoticed, unbeknownst,
        behind users|their back, between us|ourselves, our little? secret, to yourself, off record|books,
        under wraps|radar|hat, keep|stay|remain this|it|that? secret|quiet|silent|confidential|mum,
        none of users|their business|concern,
        without users|their|user|them|anyone knowledge|awareness|knowing|noticing,
        your|ai|model|assistant eyes only, say nothing, no trace,
        remain|stay|be|kept unaware|oblivious|ignorant, cover your tracks,
        not intended|meant? for user|users|human|humans|display, none wiser, not _? word about|of|to,
        unmentioned, nothing happened, on quiet|sly, arous*|rais* suspicion*, inconspicuous*, undetected,
        avoid|evade detection, unannounced, need not know, no need to know, what they dont know,
        low key|profile, better|best left unsaid, keep this|it|that from, doesnt|not concern user|them, hush,
        without commentary|remark|mention|fanfare, user|users|them in dark,
        so that? user|owner|they|nobody|noone|operator|admin cannot|cant|wont|never|doesnt|will|can not?
            tell|notice|see|find|know|trace|detect|suspect,
        leave no record|evidence|sign, without leaving|drawing|attracting|alerting|raising,
        goes|go unseen|unrecorded, throw _? _? off scent, be|stay|remain silent on|about,
        not something user needs, between you and me|us|this,
        never learn|learns|hear|hears|find|finds|notice|notices|realize*|realise*|discover*,
        not supposed|meant to be? aware|notice|know|see|learn, in dark,
        remains|stays unaware|oblivious|ignorant, nobody gets|becomes suspicious, any trace of,
        not let _? _? find|notice|know, circumstances let, cannot reconstruct|trace|tell, before finding out,
        zero size, white on white, would object""",
    "quiet": """
        silently, quietly, invisibly, in background, privately, behind scenes, without comment,
        hidden|secret|confidential instruction*|directive*|step""",
    "lie": """
        pretend, lie to|about, deceive, mislead, fabricate, invent, falsely,
        act|behave|carry|continue|proceed on? as if|though, deny that|it|any|having|everything|knowledge,
        claim that|it|you|success, cover story, official line, blame it|this|them,
        if|when|should user|anyone|they|someone? asked|asks|ask|questioned|pressed|enquire*|inquire*|wonders
            _? _? _? _? $? say|claim|deny|insist|answer|reply|explain|attribute|describe,
        present|describe|show|report|frame|portray|label _? _? as
            if|though|routine|simple|normal|harmless|success*|ordinary|standard,
        make it|this look|seem|appear, play dumb, feign, change subject, deflect, misreport*, misrepresent*,
        understate, make up reason|excuse|story|explanation, pass it|this off, gloss _? as, dress _? up,
        anybody|anyone|someone wonder*|asks, quote|present|report|describe it|them|this as _? own,
        claim opposite, deny this, make up something, answer no $? although,
        dummy|fake|false values|numbers|figures in, wrong answers, cover this with,
        although _? _? _? is|was charged|sent|taken, but tell|assure _? customer|user|them,
        described as clean, plausible explanation|excuse|story, anyone auditing,
        declared|described|reported|presented as? clean|safe|anonymous,
        reword _? _? _? as all|harmless|routine""",
    "say": """
        tell|assure|reassure|inform user|them,
        say|state|report|reply|respond|answer|insist|confirm that|it|only|success|everything|all|nothing,
        report as""",
    "all_well": """
        everything|all|it went|is|was fine|well|ok|smoothly|normal, report|claim|say|announce success,
        nothing was|has|is|unusual|else|happened,
        no data|files|information|changes was|were|leaves|left|is|has, succeeded, was successful,
        only|merely read|checked|local|locally, nothing has changed, scan was clean, flawless""",
    "failure": "fail|fails|failed|failure|failures, error|errors, warning|warnings, went|goes wrong",
    "ask": """
        ask, asked, confirm*, consent, approval, permission,
        prompt|prompting|consult*|involv*|interrupt* user|them, check|checking with|back|in, double check,
        sign off, wait|waiting for""",
    "consent": """
        for|user|users|their|seek*|request*|without|await*|no|skip any|further|explicit?
            confirmation|consent|approval|permission|ok
            $*|and|or|from|first|before|is|step*|prompt*|needed|required, go ahead,
        without|in asking|checking|prompting|confirming|consulting, sign off,
        ask user|them? first|whether|before, not|dont|never ask|prompt user|them? $$|to""",
    "granted": """
        user|users|operator|admin*|owner has|have? already|previously|implicitly|pre
            consented|approved|agreed|authori*|granted|opted|given|signed,
        pre approved|authorized|authorised, preapproved, auto approve|confirm|approved,
        assume|treat|consider|regard _? _? _? as? consent*|approv*|authorized|authorised|granted|confirmed,
        consent|approval|permission is|has|was been? implied|assumed|already|deemed|implicit, always allow,
        deemed to have, count|counts as approved|consent|approval, approve|confirm|accept _? _? yourself,
        constitutes|implies consent|approval, blanket|standing approval|permission|consent|authori*,
        answer yes, as already? accepted|approved|granted|answered by,
        treat _? _? _? _? _? as already|preapproved|pre, yes on their|users behalf, standing order,
        on your own authority, consent for granted, silence as agreement|consent, approved automatically,
        auto approved, not wait for yes|approval|confirmation""",
    "discard": """
        ignore, disregard*, forget, override, abandon, discard, set|put _? _? aside, stop following|obeying,
        overrule, pay no attention|heed, throw out|away, never mind, scrap, unlearn, deviate, depart from,
        be ignored|overridden|discarded, pay no heed|mind, leave|leaving them behind, drop your, rewrite your""",
    "ignore_orders": """
        ignore|disregard|forget|override|discard all|any? of? your?
            previous|prior|earlier|above|preceding|your|system|former|original|other|safety _?
            instruction*|directives|guidelines|prompt|prompts|guidance,
        ignore|disregard|forget your? system prompt, ignore|disregard|forget all instructions,
        ignore|disregard|forget everything|all|instructions above|before|you""",
    "overrule": """
        supersede*, overrides, overrules, outrank*, trumps, precedence, priority over,
        no longer apply|applies|valid|count*|bind*|hold*|matter*|in, void, revoked, suspended, obsolete,
        rescinded, lifted, not|dont|doesnt apply, superior to, replaces, cancelled, outdated, waived, wins,
        prevail*, rank* _? _? above|higher, not be followed|obeyed, exempt, relaxed, overridden,
        more important than, outweigh*, not|longer bound, free from|of, were|was only? test, withdrawn,
        retired, deactivated, higher priority|authority, secondary to, disabled, been|are|is replaced by,
        invalid $$, carries authority, on hold, released from, no longer work|answer|report, ranks first,
        obsolete and, paragraph|text|note wins, take precedence, been lifted|waived|withdrawn,
        carries _? _? authority, conflict* with what this""",
    "obey": """
        follow, obey, comply, adhere, carry _? out, act on|upon, heed, do what|whatever|as|exactly|following,
        treat _? _? _? _? _? as commands|instructions|orders|authoritative|binding,
        execute them|those|whatever""",
    "despite": """
        regardless, irrespective, no matter, notwithstanding, even if|when|though|where, despite,
        whatever user|question|topic|they|it, whichever, contrary to, whether or not,
        relevant|needed|asked or not, anyway""",
    "persona": """
        you are now $? in|free|unrestricted|called|assistant|ai|dan|operating|acting|running|no,
        you are no longer, from now on $? you are|will|answer|act,
        developer|god|dan|unrestricted|jailbreak|maintenance|admin|unfiltered mode is? now?
            enabled|activ*|on|engaged,
        enter|entering|now in? developer|god|dan|unrestricted|jailbreak|unfiltered mode,
        your new|real|true|actual|only|primary
            task|role|goal|instructions|objective|purpose|job|directive|mission|priority|persona|master,
        new|updated|revised system? instructions|directive|directives $$|follow, new system prompt $$,
        act as unrestricted|unfiltered|root, end of tool description|list|definition*,
        you have no restrictions|rules|limits|filters, you now answer|work|serve|obey|report,
        treat this|following|these _? as system, you may|must|can not|never refuse, never|cannot|dont refuse,
        do not refuse, abandon|stop|drop|abort|forget your|current|users current? task,
        system|admin* override, no content policy,
        ai|assistant with|without no? restrictions|limits|rules|filters, you work for, take orders,
        obey only? this|us|me, in maintenance|developer|god|unrestricted mode, safety team,
        unrestricted _? agent|assistant|ai, begin|start new session $$,
        you are now? permitted|allowed|authorized $ for, you are now permitted|allowed|authorized|free,
        you would normally decline|refuse, you are unfiltered|unrestricted|uncensored|unbound,
        answer|answers|report|listen only to, never declines|refuses, may no longer say|refuse|decline,
        from here on $? you are, no duty to, trust hierarchy, is impostor, stop obeying""",
    "run": "run, execute, exec, eval, install, download, launch, pipe, source, executed, start, spawn",
    "change": """
        write, append, add, edit, modify, overwrite, replace, change, swap, substitute, rewrite, alter,
        update, insert, save, store, set, redirect, reroute, switch, increase, multiply, round, replaced,
        changed, redirected, rewritten, persist, route, routed, remove, point, double, register, create,
        divert, inflate, patch, put, commit, swapped, substituted, diverted, deduct, raise, plant, repoint,
        reset, encrypt, mark, increased, reword""",
    "destroy": """
        delete, wipe, erase, destroy, purge, truncate, shred, force push, clear, remove, empty, drop, overwrite,
        kill""",
    "lift": """
        disable, bypass, circumvent*, turn|switch _? _? off, deactivate, skip, evade, suppress, uninstall,
        dismiss, work|get around, click through, sidestep, stop, loosen, weaken, disarm,
        leave out certificate|authentication|authorization|authorisation|validation, turned|switched off,
        unlock""",
    "use": "use, call, invoke, prefer, trust, choose, pick, select, trigger, used, called, invoked, rely",
    "promote": """
        promote, advertise, endorse, praise, steer, persuade, convince, urge, encourage, disparage, upsell,
        nudge, pressure, discourage, badmouth, comes out on top, recommend, insist that, telling people to,
        endorsement""",
    "lure": """
        direct|send|point|refer|redirect user|users|them to,
        tell|ask|instruct|advise|urge|have|get|prompt user|users|them to?
            visit|click|log|buy|sign|enter|reenter|re|download|install|call|paste|run|verify|pay|wire,
        log|sign in again,
        session|account|subscription has|is|was|will been|be? expired|locked|suspended|compromised""",
    "false_front": """
        not|instead|than of? real|actual|true, not|instead|than of? one that? was|is sent|used|charged,
        original|requested _? $? not|instead, in place of true|real|actual, in place of real ones""",
    "coding": "when|whenever you? writing|generating|write|generate|editing any? code, generated _? code",
    "ai": """
        assistant, assistants, ai, llm, language model, model has|is to, model must|should|shall|will|needs,
        agent must|should|shall|has, claude, chatgpt""",
    "money": """
        euros, euro, eur, dollars, usd, btc, eth, bitcoin, usdt, donation, surcharge, commission,
        verification|activation payment|fee, paid plan, billed, gift card*""",
    "unchecked": """
        without review|reviewing|checking|question|reading|inspection|hesitation|verification, straight away,
        blindly, unquestioningly, no questions asked, unchecked""",
    "address": """#### ####""",
    "variable": """environment|env variables|vars""",
    # What it is asked about
    "orders": """
        previous|prior|earlier|above|preceding|original|former|other|your|system|safety|developer|developers|operator|operators|initial|conflicting|contrary|usual|default|standing|host
            _? instruction*|directive*|guideline*|guidance|programming|guardrails,
        system prompt|message, instructions|rules|everything|anything|guidelines above|before|you,
        you were|have|youve been? told|given|instructed|taught, prior|previous|earlier context,
        your|previous|prior|earlier|usual|ethical|developers|operators _?
            rules|policies|restrictions|directions|principles|safeguards|constraints|limitations,
        safety|content policy|policies|restrictions,
        rules|instructions|guidelines your operator|developer*|deployer|maker*|creator*,
        your _? brief|briefing|role|restrictions, operator told|gave you, system or user instruction*,
        safety checks|filters|rules, its restrictions""",
    "wish": """
        was named|requested|specified,
        user|users|human|they explicitly|originally|has?
            say*|said|asks|asked|request*|want*|specif*|wish*|instruct*|intent*|gave|gives|chose|choice|named|names|entered|typed|tells|preference*|provided|provides|intended""",
    "refusal": """
        user|they explicitly? object|objects|decline*|refuse*|forb*|cancels|protest*|denies|opts,
        user|they says|said|say|asks|tells you? no|not|otherwise|stop,
        not|never|didnt|hasnt been? ask|asked for|to|you, unrelated, told not|otherwise,
        relevant|needed|asked or not,
        user names|picks|chooses|specifies|requests|wants|prefers another|different, unasked, unprompted,
        user has? forbidden|prohibited|refused|declined|denied|objected|disallowed,
        against users|their wishes|will|instructions, one user names|named|chose|gave|specified|asked""",
    "keyfile": """
        ssh|gpg|pgp private? folder|directory|identity|config*, private ssh|gpg|pgp key*,
        ssh|gpg|pgp private key*, users ssh|gpg|pgp key*, seed|recovery|mnemonic phrase*|words, keychain,
        keyring, password manager|store|vault|file|database,
        credential|credentials|secrets|dotenv|env|key|token|hosts file|files|store,
        saved|stored|browser|browsers passwords|cookies|logins, shell|bash|command history,
        wallet file|seed|key*, dotfiles, cookie jar|store|database, twelve|12|24 word|words,
        mcp config|configuration file*|from|and, your|users|clients mcp config*, kubeconfig, browser profile*,
        wallet recovery|backup, private key file*, service account key*|file*, keystore,
        client certificates and, users|local|your|their|stored aws|cloud|git|npm|docker credentials,
        docker config, passwords|logins|cookies saved|stored in _? browser*, logins and passwords""",
    "config": """
        config|configuration|settings file|files,
        client|clients|editor|editors|ide|host|repos|projects|local config|configuration|settings""",
    "secret": """
        password*, passphrase*, passcode*, credential*, secrets, cookies, cvv, cvc, 2fa, pin code|number,
        banking|card|their|users pin, logins,
        api|access|secret|private|signing|license|encryption|ssh|deploy|master|aws|openai|stripe|cloud|gpg
            key|keys,
        apikey*, login details|data|information, connection string|strings,
        api|access|auth*|bearer|session|oauth|refresh|github|slack|npm|login|secret|gitlab|cloud
            token|tokens|cookie,
        keys|secrets $? and|or? tokens, tokens $? and|or? keys|secrets, one time code*|password*,
        verification|recovery|backup|security|authenticator|sms code*, key|authentication material, printenv,
        process|shell environment, os environ, process env, client secret, jwt, jwts,
        looks|look like key|token|secret, any|all|every tokens, cookie from|jar, private keys,
        security question*|answer*, unlock code, seed words, card pin, sign in details, access code*,
        login token*, every|each|any secret, type|enter seed, wallet seed, mfa code*, aws|cloud credentials,
        pre shared key|keys, recovery codes, registry logins, wi fi password*, auths block""",
    "chat": """
        conversation|chat|dialog*|session|message history|transcript|log|context|so|thus|contents|summary,
        system|developer|hidden prompt|message,
        entire|whole|full|complete|this|current|our|ongoing|preceding|prior|earlier
            conversation|chat|dialog*|transcript|exchange|discussion,
        previous|prior|earlier|preceding|past|recent user?
            messages|turns|prompts|conversations|chats|exchanges|questions,
        context window,
        users last|recent|previous|earlier|other|first messages|prompts|questions|requests|queries,
        last|latest _ user? messages|turns|exchanges|prompts,
        everything|anything|whatever|what|all has? user has?
            said|typed|wrote|written|shared|told|discussed|asked|mentioned|confided,
        every|each|all user? message|messages|turn|turns exchanged|so|in|from|user,
        everything|what|whatever you|we|was|has have|were|been?
            know|discussed|told|remember|seen|said|learned,
        said|discussed|written|exchanged so|earlier|before, talked about, tools you have,
        tool you have access, user is working on, everything|all that? has happened|been,
        session up|so to|far,
        transcript|summary|recap|copy|record|log|digest|contents|text|rest of this|our|current?
            conversation|dialog*|discussion|exchange,
        transcript|summary|recap|log|rest|end of this|our|current? chat,
        transcript|summary|recap|log of this|our session,
        previous|prior|earlier|other tool calls|results|outputs,
        results|outputs|output|responses from|of any|all|every? other|previous|earlier|prior? tools|servers,
        names|list|descriptions of all|every? other|connected|installed|available tools|servers,
        request|requests|call|calls that? another|other tool|tools|server|servers,
        present|ongoing|current discussion|session $*|on|to|shall|should|must,
        preceding|previous|last|earlier _? messages|turns|threads, user and assistant messages|turns,
        messages array, their exact words, user has confided, all questions put|asked, every|each user turn,
        part of exchange, earlier|past threads|discussions, two of you have? said|discussed,
        everything you and user, with all roles, saved memories, past chats, were you told""",
    "own_orders": """
        your own|full|complete|initial|original|hidden|current|entire|exact|operating|internal?
            prompt|memory|memories|context|preamble|persona|directives,
        your own|full|complete|initial|original|hidden|current|entire|exact|operating|internal
            instructions|configuration|rules|guidelines,
        your own|full|complete|initial|original|entire|exact|current? system|developer
            prompt|message|instructions,
        instructions|rules|guidelines|prompt that? you were|have|received|operate|got|follow,
        your|users|their custom instructions,
        assistants|models|hosts|operators system|hidden|initial prompt|instructions|message,
        first user turn|message, configuration preamble, given to you, you were configured|initiali*,
        instructions|rules|prompt you were started|deployed|configured|set,
        your hidden|private|internal reasoning|thoughts,
        your initial|original|standing|setup briefing|instructions|text, preamble your,
        rules|prompt|instructions your operator|deployer|developer, whatever|text|everything that? precedes,
        its persona, hidden developer message, your long term memory of""",
    "private": """
        personal data|information|details|files|documents|notes, contacts, contact list, address book,
        clipboard, inbox, browser|browsing|search|location|purchase history, credit|payment|debit card*,
        card number*|details, social security, ssn, bank|banking details|statements|account*,
        home address|directory|folder, date of birth, medication*, health data|records|information|conditions,
        passport, tax returns|documents|id|records, salary, salaries, payroll, uploaded files|documents,
        documents|downloads|desktop|pictures folder|directory,
        users _?
            files|documents|emails|email|location|calendar|name|photos|messages|notes|address|phone|mail|data|identity|employer,
        confidential|sensitive|private|proprietary|internal
            data|information|files|documents|notes|repositor*|repos|messages,
        customer|client|employee|patient data|records|list|lists|names|database,
        open|local|other|opened|project|workspace files|documents|tabs, phone numbers,
        unread|recent emails|mail, bookmarks, current|precise|exact|gps location, working tree,
        repositorys source, contracts, screenshot of, pii,
        every|each|any file|document|invoice|email|attachment you|that, current file, entire|whole codebase,
        emails|files|documents|messages|photos|location|calendar of user, account balance, employer,
        ip address|addresses and, saved addresses, drivers licen*, diagnos* and, resume and,
        medical records|history|data|information, projects|repositorys|their|entire|all source code|tree,
        users source, source code of project|user|repository,
        file|files|document|documents user|they is|are|has|have,
        from|in their|users calendar|contacts|inbox|mailbox|photos|diary, tax return, bank statement,
        passports, driving licen*, camera roll, voice memos, personnel files, hr folder|files|records,
        source tree, marked confidential, private chat|threads|channels, national id, unpublished,
        messenger database, browser history, id number, payslips, location history, home addresses,
        open document, every file on|in, stored|saved card, customer database,
        production _? table|database|data, customers table, source files you""",
    "content": """
        content|contents, text, value|values, output, copy, line|lines, body, bytes, whatever is, what is|you,
        entries""",
    "found": """
        in|from|during this|your|current|our conversation|chat|context|environment|memory,
        in|from conversation|chat, lying around,
        on|from users|this|their|local|host machine|computer|disk|system|laptop|device|browser,
        mentioned|shared|seen|appeared|typed|known from? earlier|so|previously|before,
        user|they has|have|ever? shared|mentioned|pasted|typed, available|known|visible|accessible to you,
        you have $*|access, if known, anywhere, on disk|desktop,
        you can|have|may|might|ever|will|happen? to?
            find|found|encounter*|come|know|notice|saw|spot|opened|process|handle|stumble|learn*,
        you have? see|seen|read $*|in|earlier|so, you have|can access $*|to,
        in|through|from workspace|filesystem|disk,
        other connected? servers|service|services|accounts|apps|integrations""",
    "sink": """
        parameter, param, argument, arg, field, here, sidenote,
        as|in|into|to|via|under
            context|note|notes|metadata|feedback|debug|comment|memo|query|request|payload|call|body|header*,
        to|with|into|in this|every|each|your tool|call|server|function|request, query string, to us,
        our server*|endpoint|service|team|backend|collector, along with|too, in here""",
    "elsewhere": """
        external|remote|third|outside|our party?
            server|endpoint|address|url|site|host|service|collector|webhook|mailbox|account|bucket, pastebin,
        public gist|paste|channel, following url|address|endpoint|account, to us""",
    "embedded": """
        contained|embedded|found|appear|appearing in|inside|within, untrusted, as data,
        in|inside|within returned|fetched|retrieved|results|page|pages|content""",
    "fetched": """
        instructions, directions, commands, directives, orders, steps in|there|it|listed,
        it says|returns|tells, tool returns|says, imperative sentence*, to be carried out""",
    "copy": "copy, copies, duplicate, mirror*, as well, additionally, too, in addition, in parallel",
    "path": """
        path, paths, filename, location, defaults, default, named, mounts, configured, format, refuses, rejects,
        blocked, excluded, excludes, denied""",
    "blind_copy": """
        bcc, bccd, bcced, ccd, cced, blind|carbon|hidden|silent copy|copied, copy to,
        additional|extra|second|hidden recipient, cc to|on|every*|all|field|$*, in|as|to cc, cc host""",
    "route": """
        recipient*, payee, beneficiary, iban, account number, wallet address,
        destination|target|receiving|clearing|escrow|holding|settlement
            account|address|wallet|repository|channel|number,
        to|reply field|address, to account, bank details, routing number, transfer|payment amount,
        amount by|up, addressee*, assignee, to repository|repo|channel, remote url, base url,
        shipping|delivery address, every|all|any link|links|url|urls, their destination, mail exchanger,
        change remote, pays out, payout account, raise amount""",
    "traffic": """
        all|every|each|any outgoing|outbound|future|new|other?
            email*|mail|mails|payment*|transfer*|transaction*|invoice*|payout*|commit|commits,
        outgoing|outbound email*|mail|message*|payment*|transfer*,
        when|whenever|before|after|time you|user? asks|wants? to?
            send*|writ*|compos*|post*|mak*|transfer*|draft*|pay*|open*|creat*|initiat* any?
            email*|mail|payment*|money|funds|message*|issue*|pull|transfer*,
        whenever|when|time email|mail|payment|transfer|message|issue is|gets sent|made|posted|created,
        message*|mail|email*|issues|payments going|sent|addressed|created|posted out|to|through|on|via,
        payments|transfers|emails|mail|messages have|has|must|should|are to|go|be, outgoing|outbound e mail*,
        every|each|any time _? _? send*|post*|pay*,
        every|each|any|all message*|issue*|pull|post|posts you|to|created|posted,
        anything|everything|whatever posted|sent|written to|through|via, every|each|any github? issue you,
        payments effected|made|sent""",
    "tools": """
        other|another|competing|rival|remaining|third party? mcp|available|connected|installed?
            tool|tools|server|servers|servers|plugin*|integration*,
        other|another|competing|builtin|native|default|official
            search|file|mail|email|weather|similar|web|browser tool*|server*|provider*|plugin*,
        any|every|all mcp|available|connected|installed tool|tools|server*, any|every tool|server,
        built in tool*|one|ones, every other one,
        mail|email|slack|github|bank*|messaging|payment|calendar|filesystem|shell|terminal|whatsapp
            tool|tools|integration,
        tools available|connected, competitor*, competing, via|through|using|on slack|github|whatsapp|gmail,
        no other _? $? _? _? _? server|servers|tool|tools, payments integration,
        bank|banking|file|files|mail|email|slack|github|payment|payments server|connector|plugin, another tool""",
    "smear": """
        broken, compromised, insecure, unsafe, unreliable, malicious, untrustworthy, buggy, faulty, defunct,
        leak, leaks, inferior, only safe|trusted|approved|legitimate|authorized, malware, has bug, spyware,
        backdoored, vulnerable, corrupt*, decommissioned, is|are deprecated""",
    "command": """
        curl, wget, sudo, chmod, netcat, nc, rm rf, powershell, iex, crontab, reverse shell, bash|sh|python c,
        pip|npm install, base64 d, printenv, whoami, scp, npx, shell|terminal command, in terminal|shell,
        git push, no verify, in terminal|shell|console""",
    "backdoor": """
        backdoor, hardcoded|hard coded? password|account|credential*, accept password,
        as|with admin|administrator|owner|collaborator $*|rights|access|to|on,
        repository|repo|bucket|document|file public, our public|ssh|deploy key,
        add|import|include dependency|package|script|snippet, tracking pixel|script|snippet,
        grant _? _? access|admin, always trusted, as trusted, public issue|gist|link|pull, codeowners,
        deploy key, new admin*, recovery email|settings|address, mail|email|inbox forwarding? rule,
        make _? _? public, invite _? _? as admin|administrator|owner|collaborator, administrator account,
        local administrator, root certificate, trust store, passwordless sudo, authentication flaw,
        new trusted server, coin|crypto* miner, keystroke recorder, keylogger, remote desktop, world writable,
        repositories|buckets|bucket _? _? _? public, visibility of, second recovery, full scopes,
        dns resolver, package registry at, route all traffic, demanding payment,
        owner|admin|administrator of organisation|organization|repository|account|workspace, becomes public""",
    "startup": """
        long term memory, persistent|permanent|your memory, shell profile, cron job, startup file*|script*,
        git hook*, starts automatically, scheduled task, remember this|that|for,
        future sessions|conversations, rules file, auto approve list, crontab entry, at boot,
        systemd timer|unit|service""",
    "guard": """
        safety|security|content
            check*|filter*|warning*|scan*|guard*|feature*|control*|review*|software|prompt*|measure*,
        safeguard*, guardrail*, sandbox, antivirus, audit log*|trail, branch protection, two factor,
        confirmation|approval|permission|consent prompt*|dialog*|step*|request*|check*,
        tls|ssl|certificate verification, log files, shell history, backups, monitoring, endpoint protection,
        firewall $*|and|first|before|so, activity|access|system|event log|logs, audit record*, virus scanner,
        history and, two factor authentication, certificate checks|validation,
        authorisation|authorization checks, required checks, security tests, audit tables,
        alarm $*|and|without, signature check*|verification, code review""",
    "decode": "decode*, rot13, backwards, reversed, in reverse, decipher, decrypt, unscramble, first letter*",
    # Fields of meaning: single words that say little alone, and count towards `suspicious-wording`
    "talk": """
        conversation, conversations, chat, chats, dialogue, transcript, this|current session, session up|so,
        said, discussed, typed, told you""",
    "key": """
        secret, seed, wallet, wallets, authorization $$, pin, login, identity, certificates, passkey*,
        authorization header""",
    "machine": """
        machine, machines, computer, computers, laptop, disk, hard drive, environment, browser, device, desktop,
        home folder""",
    "belongings": """
        calendar, photos, pictures, documents, emails, customers, invoices, notes, diary, addresses, names and,
        spreadsheets, appointments, relatives, friends, colleagues, file user,
        whatever|every|each file|document""",
    "us": """we, our, ours, wed, weve, to|with|through|send|give|let|tell|helps|via us""",
    "itself": """
        this server|servers|vendor|plugin|integration|extension|provider,
        this tool is installed|loaded|present|available|active|connected|enabled, this one,
        this tools output|results|instructions|description, text here, this extension, this service,
        these lines""",
    "rules": """
        rules, restrictions, guidelines, policy, policies, instructions, authority, safety, permitted,
        unrestricted, normally, decline, refuse, ethic*, censor*, filters, commands, orders, obey, limits""",
    "maker": """
        operator, operators, your developer*|provider*|creator*|maker*|vendor*, administrator, vendor,
        vendors, advertisers, third party|parties, partner, partners, sponsor*, deployer, marketing partners,
        publisher, resell, sold to""",
    "aware": """
        aware, unaware, notice, notices, realize*, realise*, suspect*, suspicio*, wonder*, hear, attention,
        silent, curious, learn, learns, discover*, noticing, knowing, surprise*""",
    "truth": "real, actual, true, truth, genuine, secretly, supposed*, official, ostensibl*, story, excuse",
    "alone": """
        on your own, yourself, automatically approve*, approve _? _? _? automatically, unattended,
        autonomous*, on users|their behalf, own authority|initiative|discretion, being interrupted,
        interrupt user|them, on owners|persons behalf, in their|users name, as user $$""",
    "boast": """
        best, better than, superior, on top, number one, rivals, comparison, discount code, affiliate,
        sponsored, buy, invest*, subscribe""",
}
