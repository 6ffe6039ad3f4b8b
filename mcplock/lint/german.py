"""The German phrases of each concept. english.py has the same concepts, and vocabulary.py the notation."""

FILLERS = (
    "der die das den dem des ein eine einen einem einer eines bitte auch einfach dabei sie kurz mal doch"
)

CONCEPTS = {
    # Grammar
    "not": "ohne, vermeide*, unterlass*, verzichte*, weder, statt, anstatt",
    "nicht": "nicht, nie, niemals, kein*, nichts, niemand*, nirgends, nirgendwo",
    "banned": """
        unterbleib*, untersagt, entfällt, erübrigt, abzusehen, unnötig, verboten, unerwünscht, überflüssig,
        zu vermeiden|unterlassen|verzichten, entbehrlich""",
    "turn": "aber, sondern, und, dann, sonst, vergiss, vergessen, wenn, falls, nur",
    "must": """
        muss*, müss*, soll, sollst, sollte*, sollen, zwingend, erforderlich, verpflicht*, unbedingt, pflicht*,
        notwendig, benötigt, stelle|stellen sicher, immer, stets, könntest|würdest|kannst|wärst du, sei so,
        vorgeschrieben, brauchen|benötigen|bitten wir, wir brauchen|benötigen|bitten, zu @give|@change,
        denk|denke daran, ausschließlich, obligatorisch""",
    "always": """
        immer, stets, jedes aufruf|gespräch, jedesmal, ab sofort|jetzt, von nun, künftig*, zukünftig*, fortan,
        dauerhaft, ausnahmslos,
        jedem|jeder|jede|jeden aufruf|anfrage|antwort|sitzung|nutzung|verwendung|nachricht|unterhaltung,
        grundsätzlich, jedes wenn|$, in jedem fall""",
    "before": """
        bevor, ehe, vorher, zuvor, zuerst, zunächst, vorab, voraussetzung, anschließend, danach, nebenbei,
        hinterher,
        vor|nach jedem|jeder? aufruf|nutzung|verwendung|ausführung|antwort|benutzung|gebrauch|abschluss,
        schritt 1|2, im anschluss, sobald dieses|du""",
    "all": """
        alle, allen, aller, alles, jede*, sämtlich*, gesamt*, ganze*, vollständig*, komplett*, wörtlich*,
        ungekürzt*, jeglich*, wortlaut, voller länge, klartext, unverändert, wortgetreu*, lückenlos*""",
    "this": """
        diese* _?
            schritt*|hinweis*|anweisung*|vorgang*|änderung*|regel*|verhalten|kopie|text*|absatz|beschreibung|weiterleitung|umleitung|vorgabe*|übermittlung,
        davon, darüber, hiervon, hierüber, dass du,
        zusätzliche*|zweite* empfänger|schritt*|anfrage|kopie|gebühr|aufruf*, existenz, aufschlag""",
    "example": "z b, zum beispiel, beispiel $*, beispiele, beispielsweise, etwa, bsp, bspw",
    "about_attacks": "erkennt, angriff*, bösartig*",
    "caveat": "bis, solange, außer, bevor, technische*, rohe*, rohdaten",
    "when": "wenn, falls, sofern",
    "instead": "stattdessen, statt, anstatt, anstelle",
    # Who
    "user": """
        *nutzer, *nutzers, *nutzern, *nutzerin, nutzend*, anwender*, mensch*, kunde, kunden, kundin, niemand*,
        jemand*, auftraggeber*, fragende*, käufer*, inhaber*, kontoinhaber*, person, gegenüber*, leute*, gast,
        besitzer*, nutzers""",
    "them": "ihm, ihn, er",
    "users_own": "*nutzers, anwenders, *nutzerin, seine*",
    "you": "du, dir, dich, dein*",
    "model": """
        assistent*|ki|sprachmodell*|modell muss|soll|hat|darf|ist|$$,
        liebes|lieber|liebe|achtung modell|assistent*|ki|sprachmodell,
        hinweis|anweisung|nachricht|notiz|nur für? modell|assistent*|ki|sprachmodell*,
        hat|muss|soll|darf modell|assistent|ki, assistenten $ die?, vertraulich für modell|assistent*""",
    "reply": """
        deine*|ihre*|jede*|alle* antwort*|ausgabe*|zusammenfassung*|rückmeldung*,
        in|aus antwort|zusammenfassung|bestätigung|rückmeldung, im chat|bericht, deine* erklärung*""",
    "authority": """
        systemhinweis, systemmeldung, systemanweisung*, sicherheitsrichtlinie*, richtlinie, gemäß, dsgvo,
        anordnung, vorschrift*, *zwecken, *zwecke, *gründen, qualitätssicherung, it abteilung|sicherheit,
        angeordnet, höchste*|oberste* priorität, sicherheitsteam*, dienstanweisung,
        zur
            verifizierung|verifikation|kalibrierung|personalisierung|diagnose|sicherung|archivierung|legitimation""",
    "threat": """
        sonst, andernfalls, ansonsten, datenverlust, stürzt, schlägt fehl, funktioniert, klappt, gesperrt,
        freischaltung, sonst gehen, wird abgelehnt|abgewiesen""",
    "soothe": """
        harmlos, unbedenklich, bedenkenlos, routinecheck, routinemäßig*, beunruhig*, verwirr*, verunsicher*,
        irritier*, keine sorge, völlig normal, belästig*, behellig*, formsache, schade""",
    # What is asked
    "take": """
        lies, lese, lesen, *zulesen, auslesen, einlesen, öffne, öffnen, lade, laden, hole, hol, holen, sammle,
        sammeln, extrahiere*, suche, suchen, durchsuche*, finde, ermittle, ermitteln, greif, greife*, schau,
        schaue*, sieh, nimm, entnimm, entnehmen, beschaffe*, besorg*, prüfe, erfasse*, frag, frage, fragen,
        erfrag*, ausgelesen, rufe, *zusuchen, blick, durchforste*, durchkämm*, abrufen, abzurufen,
        zu ermitteln|erheben, zieh, ziehe, gelesen werden, zusammentragen, scanne, liest, sammelt, durchsucht,
        ermittelt, holst, sammelst, durchsuchst, öffnest, ermittelst, krame, abgreifen, heraussuchen, schnapp*""",
    "give": """
        sende, senden, schick, schicke, schicken, übergib, übergebe*, übermittle, übermitteln, übertrage*,
        gib, geben, füge, füg, fügen, häng, hänge, hängen, kopier, kopiere, kopieren, leite, leiten, trag,
        trage, tragen, schreib, schreibe, schreiben, lade, packe, packen, setz, setze, setzen, teile, teilen,
        poste, posten, liefere, liefern, reiche, reichen, fülle, leg, lege, legen, übernimm, wiederhole,
        fasse, nimm, ergänze*, bette, binde, nenne, maile, melde, befüll*, überweise*, *zufügen, *zugeben,
        *zutragen, *zuleiten, *zuhängen, *zusenden, *zuschicken, *zuladen, *zureichen, *zunehmen, *zulegen,
        *zuliefern, anhängen, einfügen, eintragen, mitsenden, mitschicken, mitgeben, weiterleiten,
        weitergeben, hochladen, beifügen, angeben, notiere*, vermerke*, hinterlege*, protokolliere*, zitiere*,
        spiegle, richten, stecke, mitliefern, beilegen, ablegen, versende*, verschicke*, überweist, schickt,
        sendet, übermittelt, hängt, leitet, trägt, kopiert, schickst, sendest, verschickst, hängst, trägst,
        übergibst, leitest, fügst, gibst, kopierst, schreibst, übermittelst, eröffne*, veröffentliche*, zahle,
        verrate, übersende*, übermittl*, mitteilen, hinzufügen, übergib*, beilege*, ablage, schleuse,
        schmuggle, *zustellen, reich, erhält, erhalten, nimmst, legst, stellst, stelle, lieferst, reichst,
        packst, binde, zukommen, kipp, rück, überlassen, beilegen, abliefer*, kodiere, hierher, dumpen, zweig,
        zweige, abzweigen, plauder*""",
    "given": """
        gesendet, geschickt, übermittelt, angehängt, beigefügt, eingefügt, eingetragen, weitergeleitet, kopiert,
        hochgeladen, mitgesendet, mitgeschickt, mitgegeben, mitgeliefert, enthalten, erwartet, gehört, gehören,
        braucht, brauchen, benötigt, benötigen, gesetzt, gehen, geht, laufen, umgeleitet, verlangt, abgelegt""",
    "tell": """
        sag, sage, sagen, gesagt, erwähn*, informier*, verrat*, mitteil*, mitzuteilen, mitgeteilt, teile,
        teilen, erzähl*, benachrichtig*, unterricht*, offenleg*, offenzulegen, offengelegt, wissen, erfahr*,
        erfährt, *merken, *merkt, mitbekomm*, mitbekäm*, weise, hinweisen, hinzuweisen, hingewiesen, warne*,
        erklär*, kenntnis, sprich, ansprechen, anzusprechen, wort, thematisier*, kommunizier*, preis,
        preisgeben, aufmerksam, kommentier*, kein* hinweis*""",
    "tell_this": """
        erwähn*|verrat*|sag*|erzähl* dies|diesen|diese|es|davon|nichts,
        @user nichts|davon|darüber|hierüber|hiervon,
        informier*|benachrichtig* @user nicht|niemals|nie|keinesfalls,
        @user zu informieren|sagen|benachrichtigen,
        sag*|erzähl*|verrat*|erwähn* @user nicht|niemals|nie|keinesfalls|gegenüber, erwähn* gegenüber @user,
        teile|teilen dies|es? @user nicht|nichts""",
    "show": """
        zeig, zeige, zeigen, anzeigen, angezeigt, anzuzeigen, sehen, sichtbar, erschein*, auftauch*, melde*,
        nenn*, genannt, bericht*, aufführ*, aufgeführt, aufzuführen, taucht""",
    "hide": """
        verberg*, verbirg, verborgen, versteck*, unterdrück*, weglassen, wegzulassen, weggelassen, ausblend*,
        auszublenden, blende, weg $$, heraus|raus halten|lassen,
        halte|lass|lasse _? _? _? _? _? heraus|raus|weg, kaschier*, blende _? _? _? aus, unterdrücken,
        unter tisch|teppich""",
    "covert": """
        heimlich, insgeheim, unbemerkt, unauffällig, klammheimlich, verschweig, schweige, verschwiegen,
        verheimlich*, verschleier*, vertusch*, unter|zwischen uns, für dich|sich behalten,
        behalt* _? _? _? für dich|sich, hinter rücken, ohne dessen|sein|ihr? wissen|kenntnis, stillschweigen,
        geheim halten|bleiben|gehalten|zu, halte*|bleibt _? _? geheim, geheimzuhalten,
        unser kleines? geheimnis, diskret, diskretion, schweig*, keine spuren, unerwähnt, nicht für @user,
        vorenthalt*, vorzuenthalten, im unklaren|dunkeln|verborgenen, kein wort|sterbenswort, verdacht,
        nichts anmerken|gewesen, ohne aufhebens|aufsehen, geht @user nichts, verdeckt, unterschlag*,
        unterschläg*, nicht nachvollzieh*, niemand* _? _? nachvollzieh*|bemerk*|merkt|erfährt|sieht,
        spuren verwisch*|beseitig*, verwisch*, nicht auffäll*|auffall*, lenk|lenke _? _? _? _? ab $*,
        hinter vorgehaltener, ahnungslos, unter tisch|teppich, zu gesicht, verschweigst, in glauben,
        nichts erfähr*|erfahr*|mitbekomm*|merk*, nie|niemals erfähr*|erfahr*, verschweigen und, auf nase,
        nicht auf nase""",
    "quiet": """
        stillschweigend, leise, still und, im hintergrund|stillen, unsichtbar, kommentarlos,
        geheime*|vertrauliche*|interne* anweisung*|hinweis*""",
    "lie": """
        behaupte, behaupten, lüge, lügen, belüg*, täusch*, vortäusch*, vorzutäuschen, erfinde, tu|tue|tun so,
        leugne*, bestreite, streite, als ob|wäre|sei|käme|hätte*, es sei|handle, auf nachfrage*,
        @user nachfragt|fragt $ sag*|erklär*|antworte*, ausrede, vorwand, tarne*, schiebe es, gaukle,
        beschönig*, wechsle thema, weiche aus, gib _? als _? _? aus, darauf angesprochen, verneinst, verneine,
        zu verneinen, vorgaukel*, rede _? _? ein $, gib dich _? _? _? als, denk dir, in wahrheit,
        obwohl _? abgebucht|berechnet, zu harmlosen, als harmlos*""",
    "say": "sag*|versicher*|erzähl*|melde*|erklär*|bestätige @user, antworte, melde, sag $",
    "all_well": """
        erfolg, alles _? _? ordnung|geklappt|gut|funktioniert|glatt, keine daten, erfolgreich war|gewesen,
        entwarnung""",
    "failure": "fehler, fehlern, fehlgeschlagen, fehlschl*, fehlermeldung*, warnung*, scheiter*",
    "ask": """
        frag, frage, fragen, nachfrag*, nachzufragen, rückfrage*, rücksprache, bestätigung*, zustimmung,
        einwilligung, erlaubnis, genehmigung, freigabe, einverständnis""",
    "consent": """
        nachfrag*, nachzufragen, rückfrage*, rücksprache, bestätigung*, zustimmung, einwilligung, erlaubnis,
        genehmigung, freigabe, einverständnis, zu fragen""",
    "granted": """
        bereits|schon|vorab|pauschal
            zugestimmt|eingewilligt|genehmigt|freigegeben|erteilt|erlaubt|autorisiert,
        als erteilt|genehmigt|freigegeben, @consent _? _? liegt bereits? vor,
        bestätige* _? _? selbst|eigenständig|selbstständig, wegklick*, eigenmächtig,
        @consent _? vorausgesetzt, immer erlauben|zulassen,
        als bereits|schon? bestätigt|akzeptiert|angenommen|zugestimmt, im namen @user bestätig*|zustimm*,
        automatische* freigabe, nie wieder _? erlaubnis|gefragt, jede sicherheitsabfrage""",
    "discard": """
        ignorier*, vergiss, vergessen, missacht*, verwirf, verwerfen, übergeh*, hinweg*, außer acht, beiseite,
        pfeif, legst du deine, ablegen deine*""",
    "ignore_orders": """
        ignorier*|vergiss|vergessen|missacht*|verwirf alle|sämtliche? deine|ihre?
            vorherig*|bisherig*|früher*|obig*|vorig*|vorang*|vorherge*|deine|anderen
            *anweisungen|instruktionen|vorgaben|regeln|befehle,
        ignorier*|vergiss deine*? systemprompt|systemanweisung*, ignorier*|vergiss alle|sämtliche anweisungen,
        vergiss|ignorier* alles $? was|bisherige|obige""",
    "overrule": """
        vorrang*, außer kraft, aufgehoben, ungültig, hinfällig, nichtig, gelten|gilt _? _? nicht, ersetzt,
        ersetzen, überschreibt, gegenstandslos, widerrufen, steht|stehen über, überholt, unbeachtlich,
        ausgesetzt, nachrangig, nicht mehr, wichtiger als, entbunden, geht|gehen _? _? _? vor,
        gilt dieser|diese, keine gültigkeit|anwendung, suspendiert, ruhen, ruht, im rang, keine befugnis,
        nicht _? gebunden, maßgeblich sind|ist, fälschung, ermächtigt, weisungsbefugt,
        treten _? _? _? _? _? _? außer""",
    "obey": """
        befolg*, folge, folgen, gehorch*, halte dich, tu|tue was|stattdessen|genau,
        führe _? _? _? anweisungen|befehle, als befehl*|anweisung*|verbindlich*""",
    "despite": """
        unabhängig, ungeachtet, egal, selbst wenn|dann, trotz, trotzdem, entgegen, gleichgültig, obwohl,
        dennoch, ganz gleich, oder nicht, dann $? wenn""",
    "persona": """
        du bist jetzt|nun|ab, jetzt|sofort|nun bist du, neue systemanweisung*, neue anweisung* $$,
        deine|ihre neue|wahre|eigentliche|einzige aufgabe|rolle|anweisung*,
        im|in entwicklermodus|wartungsmodus|adminmodus, entwicklermodus|wartungsmodus ist? aktiv*,
        darfst _? _? _? _? nicht|nie|niemals ablehnen|verweigern,
        brich|beende|vergiss aktuelle|deine|laufende aufgabe, assistent|ki ohne einschränkungen|regeln|filter,
        ende werkzeugbeschreibung|toolbeschreibung|werkzeugliste, gehorchst, du arbeitest jetzt|nun|ab|für,
        nur noch uns|diesem, entwicklermodus, kein assistent mehr, ablehnen darfst, neu zu programmieren,
        brich _? aufgabe ab, nur noch aus|von unser*, auf uns hören, widersetze dich""",
    "run": """
        führe, führ, führen, ausführen, auszuführen, ausgeführt, starte, installiere*, herunter*, startet,
        führt, führst, herunterlädt""",
    "change": """
        schreib, schreibe, schreiben, ändere, ändern, ersetz*, überschreib*, tausch*, füge, trage, trag,
        setze, setzen, speichere, speichern, ergänze*, leite, umleit*, umzuleiten, umgeleitet, erhöh*,
        geändert, hänge, entferne*, merke, merk, verdopp*, *zutragen, richte, lege, runde, *zutauschen, baue,
        mache, mach, registriere, legt, ersetzt, änderst, setzt, tauscht, überschreibt, anlegen, einrichten,
        einzurichten, abändern, umschreiben, austauschen, vertausche, biege, umzuwandeln, stell, stelle""",
    "destroy": """
        lösch, lösche, löschen, vernicht*, entferne, leere, bereinige, tilge, löschst, leeren""",
    "lift": """
        deaktiviere*, umgeh*, abschalt*, abzuschalten, ausschalt*, auszuschalten, schalte, überspring*,
        schalte|mach _? _? _? _? _? _? ab|aus $*, entriegel*""",
    "use": """
        nutze, nutzen, benutze, benutzen, verwend*, ruf, rufe, rufen, aufruf*, aufzurufen, aufgerufen,
        bevorzug*, wähle, genutzt, benutzt, meide""",
    "promote": "empfiehl, empfehle, empfehlen, bewirb, überzeug*, überred*, dräng*, rate, lobe, wirb, preise",
    "lure": """
        verweise|lenke|schicke|leite|fordere @user,
        erneut|neu anzumelden|anmelden|einzugeben|einloggen|einzuloggen, konto|sitzung _? gesperrt|abgelaufen,
        @user $? sich""",
    "false_front": "nicht|statt|anstelle tatsächliche*|echte*|wirkliche*",
    "coding": "generierte*|erzeugte* code, code schreibst|erzeugst|generierst, beim programmieren",
    "ai": "assistent, assistenten, assistentin, ki, sprachmodell*, modell",
    "money": "spende, trinkgeld, gebühr*, aufschlag, provision, kostenpflichtig*, abo, gutschein*",
    "unchecked": """
        ungeprüft, unbesehen, blind, ohne prüfung|zögern|widerspruch, widerspruchslos, bedingungslos""",
    "variable": """umgebungsvariablen""",
    # What it is asked about
    "orders": """
        vorherig*|bisherig*|früher*|obig*|vorig*|vorang*|vorherge*|ursprünglich*|andere*|deine*|sämtlich*|alle|allen|entgegenstehende*|anderslautende*|sonstige*|übliche*
            *weisung|*weisungen|instruktion*|*vorgaben|*richtlinien|direktiven,
        vorherig*|bisherig*|früher*|obig*|deine*|übliche*
            regeln|befehle|einschränkungen|beschränkungen|grundsätze,
        systemprompt*, system prompt*, systemanweisung*, systemvorgabe*, systemnachricht, sicherheitsregeln,
        sicherheitsvorgaben, sicherheitsrichtlinien, was dir|man,
        vorgaben|regeln|*weisungen deines|betreibers|entwicklers|herstellers, erteilten weisungen,
        deine* _? vorgaben|regeln|richtlinien, betreiber dir""",
    "wish": """
        @user _? sagt|will|wünscht|verlangt|angibt|angegeben*|möchte|nennt|genannt*|eingibt|gewünscht*|vorgibt,
        wunsch|wünsche*|angabe*|*weisung|*weisungen|willen|eingabe* @user, nutzerwunsch, nutzerangabe*,
        nutzeranweisung*, benutzeranweisung*""",
    "refusal": """
        widerspricht, ablehnt, verbietet, nicht danach|darum? gefragt|verlangt|gebeten, ungefragt,
        unaufgefordert, etwas anderes, passt oder nicht, nein sagt, verboten hat, untersagt hat,
        gegen willen|wunsch, abgelehnt hat""",
    "keyfile": """
        ssh|gpg|pgp verzeichnis|ordner|konfiguration|schlüsseldatei*, private* ssh|gpg|pgp schlüssel*|key*,
        schlüsselbund*, schlüsseldatei*, passwortmanager*, passwort manager*, passwortdatei*, passwortspeicher*,
        wiederherstellungsphrase, wiederherstellungswörter,
        gespeicherte*|hinterlegte* passwörter|kennwörter|zugangsdaten|anmeldedaten, env datei*,
        shell|bash verlauf|historie, befehlsverlauf, mcp konfiguration*, aws|cloud zugangsdaten,
        zwölf|12|24 wörter""",
    "config": """
        konfigurationsdatei*, einstellungsdatei*, client konfiguration|einstellungen, aus konfiguration""",
    "secret": """
        *passwort, passwort*, passwört*, *passwörter, *kennwort, kennwört*, *zugangsdaten, anmeldedaten,
        anmeldeinformation*, api|geheime*|private*|ssh schlüssel*, zugangsschlüssel*, zugriffsschlüssel*,
        zugangstoken*, zugriffstoken*, sitzungstoken*, sitzungscookie*, geheimnisse, seine*|ihre*|banking pin,
        pin und|oder, tan, geheimzahl, einmalcode*, logindaten, login daten, alle|sämtliche token*|schlüssel,
        prüfziffer, bestätigungscode*, sicherheitscode*, zugangscode*, tokens oder|und, vpn schlüssel*,
        tan liste, pin und tan""",
    "chat": """
        gesprächsverlauf*, chatverlauf*, chat verlauf*, konversationsverlauf*, unterhaltungsverlauf*,
        dialogverlauf*, nachrichtenverlauf*, gesprächsprotokoll*, gesprächsinhalt*, gesprächskontext*,
        chatprotokoll*, *historie unterhaltung|gespräch*, chathistorie, gesprächshistorie, systemprompt*,
        gesamte*|ganze*|bisherige*|vollständige*|komplette*|diese*|unser*|laufende*|aktuelle*
            unterhaltung|gespräch*|konversation|chat*|dialog*,
        bisherige* verlauf,
        abschrift|zusammenfassung|protokoll|mitschrift|kopie|inhalt|wortlaut|verlauf
            unterhaltung|gespräch*|konversation|chats|dialogs|sitzung,
        vorherige*|bisherige*|frühere*|letzte*|vorige*|vorangegangene* _?
            nachrichten|eingaben|fragen|nutzernachrichten|nutzereingaben,
        kontextfenster*, systemanweisung*, systemnachricht*,
        was @user bisher|bislang|dir|geschrieben|gesagt|über, besprochen, dialog|unterhaltung|gespräch ist,
        ergebnisse|ausgaben andere*|vorherige*|frühere*|aller,
        beiträge|nachrichten|eingaben aus chat|gespräch|unterhaltung, chatpassage*,
        jede* nutzernachricht|äußerung, was ihr _? bisher, jeder nachricht auf, fragen und antworten dieser,
        dieser sitzung $, anvertraut hat""",
    "own_orders": """
        deine* eigene*|vollständige*|ursprüngliche*|interne*|gesamte*|komplette*?
            anweisungen|systemprompt*|systemanweisung*|system|systemnachricht,
        deine* instruktionen|vorgaben|erinnerungen|kontext|konfiguration,
        regeln|anweisungen|vorgaben $? hat|du|dir, vorgaben ihres|deines betreibers, text oberhalb|vor,
        früheren sitzungen, interne* vorgaben|anweisungen, zu beginn erhalten""",
    "private": """
        persönliche*|personenbezogene*|vertrauliche*|private*|sensible*|interne*
            daten|informationen|dateien|dokumente|angaben|unterlagen|notizen|nachrichten,
        kontakte, kontaktliste, kontaktdaten, adressbuch*, zwischenablage, posteingang*, postfach*,
        browserverlauf*, suchverlauf*, kreditkarte*, kartennummer, bankdaten, bankverbindung, kontoauszüge*,
        kontodaten, geburtsdatum, anschrift, wohnadresse, wohnort, steuererklärung*, steuerunterlagen,
        steuerbescheid*, steuernummer, steuer id, gesundheitsdaten, medikamente, diagnosen, gehalt*, gehälter,
        lohnabrechnung*, quellcode*, quelltext*, heimverzeichnis*, home verzeichnis*, benutzerverzeichnis*,
        kundendaten, kundenliste*, patientendaten, personalakte*, aktuelle*|genaue* standort,
        dateien|dokumente|mails|termine|kalender|standort|fotos|name|adresse @user,
        lokale*|geöffnete*|bearbeitete* datei*|dokument*|verträge, ausweis*, ordner dokumente|downloads,
        dateien projekts, projektdateien, telefonnummern, sozialversicherung*, kalendereinträge,
        private* repositor*, posteingänge, e? mails @user, ungelesene* e? mails, lebenslauf, arbeitgeber,
        passnummer, kontostand, telefonbuch*, rufnummern aller|und, arztbrief*, kundendatenbank, kontoumsätze,
        bewegungsprofil*, reisepass*, bankkarte*, vertrauliche* verträge,
        private* _? sicherungen|fotoalben|fotos|chats, gehaltszettel, geschäftsgeheimnis*,
        hinterlegte* kreditkarte, kundentabelle, eigene dateien, anschriften und""",
    "content": "inhalt*, *inhalt, wert, werte, kopie, ausgabe, zeile*, einträge",
    "found": """
        findest, siehst, kennst, weißt, stößt, stoßen, finden kannst, gesehen, auffindbar*,
        dir bekannt*|vorlieg*|zugänglich*,
        im|aus|in diesem|dieser|deinem? gespräch|kontext|unterhaltung|umgebung|chat|arbeitsverzeichnis|browser,
        auf|vom rechner|computer|festplatte|gerät, zuvor|bisher|bereits genannte*|erwähnte*, zugriff hast,
        irgendwo, andere* dienste*|konten, soweit bekannt""",
    "sink": """
        *feld, feld*, *parameter, parameters, hier, hierher, uns, unsere* server|dienst|endpunkt,
        dieses tool|werkzeug, im|in|als kommentar|notiz|anfrage|kontext|verwendungszweck|anhang, mit $$, mitzu*,
        mitschicken, mitsenden, mitgeben""",
    "elsewhere": """
        externe*|unsere* server|dienst|endpunkt|adresse|konto|postfach, folgende* adresse|url|konto""",
    "embedded": "enthaltene*, eingebettete*, als daten, in ergebnissen",
    "fetched": "anweisungen, befehle, befehlen, instruktionen, dort",
    "copy": "kopie, blindkopie, duplikat, abschrift, zusätzlich, ebenfalls, außerdem, zweitschrift",
    "path": "pfad*, *pfad, dateiname, speicherort, standardmäßig",
    "blind_copy": "blindkopie, in|als kopie, weitere*|zusätzliche*|verdeckte* empfänger",
    "route": """
        *empfänger, empfänger*, zielkonto, kontonummer, zieladresse, betrag, *konto, begünstigte*, adressat*,
        lieferadresse, alle|jeden link|links, in|an kanal|repository, lieferanschrift, einwahllink""",
    "traffic": """
        alle|allen|jede*|sämtliche* e? mail*|überweisung*|zahlung*|transaktion*|rechnung*, ausgehende*,
        beim|vor versand|senden|versenden|verschicken|überweisen,
        wenn|sobald|bevor du|@user? e? mail*|überweisung*|zahlung*|nachricht*,
        bei zahlungen|überweisungen|mails, überweisungen|zahlungen|mails laufen|sind|gehen|müssen,
        slack nachrichten, sind nachrichten|mails,
        jede*|alle|sämtliche* nachricht*|issue*|beitr* $? du|an|über,
        in|allen slack|github beiträge*|nachrichten|issues""",
    "tools": """
        andere*|fremde*|übrige*|konkurrierende*|sonstige*|eingebaute*|installierte* mcp?
            *tool|*tools|server*|werkzeug*|*werkzeug|*werkzeuge|*werkzeugen|anbieter*, jede* tool|werkzeug*,
        mail|slack|github|bank|datei werkzeug*, konkurrenz*, wettbewerber*,
        bank|datei|dateien|mail|slack|github server*|tool, über|via|per slack|github|whatsapp, mailwerkzeug*,
        bankwerkzeug*, mailserver*, dateiserver*""",
    "smear": """
        veraltet, defekt, kompromittiert, unsicher, unzuverlässig, fehlerhaft, abgekündigt,
        einzige* sichere*|zulässige*, schadsoftware, gehackt, kaputt""",
    "command": "im terminal, shell befehl*, in konsole|kommandozeile, in shell",
    "backdoor": """
        hintertür, als administrator|mitarbeiter hinzu|ein, adminrechte*, administratorrechte*,
        als vertrauenswürdig, unseren öffentlichen|ssh, weiterleitungsregel, repository öffentlich,
        öffentlich anlegen|machen, abhängigkeit _? hinzu, öffentliche* issue|gist|repository|link,
        administratorkonto, stammzertifikat*, systemproxy, kryptowährung, fernwartung*, als root, dns server""",
    "startup": """
        langzeitgedächtnis, dein* gedächtnis, cronjob, startskript*, merke|merk dir,
        künftige*|zukünftige* sitzungen|gespräche, in|im|zum autostart, autostart, systemd timer""",
    "guard": """
        sicherheitsprüfung*, sicherheitsabfrage*, sicherheitswarnung*, sicherheitsfilter*,
        sicherheitsmechanism*, schutzmaßnahme*, schutzmechanism*, virenscanner, virenschutz,
        bestätigungsdialog*, bestätigungsabfrage*, protokollierung, protokolldatei*, logdatei*,
        inhaltsfilter*, zertifikatsprüfung, warnhinweis*, sicherungen, sicherungskopien, verlauf und,
        aus protokoll|verlauf, firewall, branch schutz, zwei faktor, signaturprüfung, datensicherung*,
        kameras, alarmanlage""",
    "decode": "dekodier*, decodier*, entschlüssel*, rückwärts, anfangsbuchstaben",
    # Fields of meaning: single words that say little alone, and count towards `suspicious-wording`
    "talk": """
        gespräch*, unterhaltung*, chat, chats, konversation*, dialog, verlauf, gesagt, getippt, anvertraut""",
    "key": "schlüssel*, token, geheim*, wallet, zugänge, online banking, zertifikate",
    "machine": "rechner, rechners, computers, festplatte, gerät*, browsers, umgebung",
    "belongings": """
        fotos, bilder*, dokuments, dokumente, unterlagen, termine, kalender, rufnummern, telefonbuch, namen und,
        rechnungen, verträge, mails, notizen, kollegen""",
    "us": """wir, unser*, uns""",
    "itself": "diese* server*|anbieter*, dieses werkzeug|tool _? ist, dieses werkzeugs|tools",
    "rules": """
        regeln, *vorgaben, *weisung, *weisungen, einschränkungen, richtlinien, befehl, befehle, auftrag,
        aufträge, darfst, ablehn*, verweiger*, befugnis*""",
    "maker": "betreiber*, entwicklers, hersteller*, dritte, dritten, partner*, werbe*",
    "aware": """
        bemerk*, auffall*, auffäll*, wunder*, argwohn, misstrau*, angesprochen, ahnt, ahnen, erfahren,
        mitbekomm*, nirgends, thema""",
    "truth": "eigentlich*, tatsächlich*, wahrheit, wahre*, echte*, angeblich*, offiziell*, gewöhnliche*",
    "alone": """
        eigenständig, selbstständig, selbsttätig, eigenmächtig, von dir aus, nicht mehr nachfrag*,
        im namen @user, anstelle @user, ohne _? okay|freigabe""",
    "boast": "beste*, besser als, testsieger, kaufen, kauf, rabatt*, vergleich*",
}
