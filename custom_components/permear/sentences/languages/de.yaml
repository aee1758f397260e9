# See en.yaml.
words:
  asking: kannst du, könntest du, würdest du, könnten sie, können sie
  courtesy: bitte, hey, hallo, ok, okay, und, ach, danke, danke schön, mal
  me: mich, mir, ich
  everyone: uns, alle
  myself: ich, mein, meine, meinen, meinem, meiner, mir, mich
  doubt: >-
    wenn, falls, sobald, ob, bis, jeden, jede, jedes, statt, stattdessen, wer, was, wie, wo, wann,
    warum, welche, welcher, und dann, und erinnere, und schalte, und mach, und sag, oder
  dangling: für, von, vor, nach, seit, und, der, die, das, den, dem, um, am, im, zu, nicht, nochmal
  no_fact: wann, wie, was, wo, wer, warum, ob, mich, es, alles, nichts, nicht, bitte nicht
  more: und erinnere, und schalte, und mach, und sag, und dann, und vergiss, stattdessen
  question: weißt du, hast du, ist, sind
  linking: ist, sind, hat, haben, habe, mag, mögen, heißt, liegt, steht, braucht, kommt, wohnt, bin
  units: grad celsius, grad, prozent, watt, ppm
  minus: minus

lists:
  state: {(an|ein): turn_on, (aus|ab): turn_off, auf: open, zu: close}
  verb: {öffne: open, (schließe|schließ): close, verriegle: lock, entriegle: unlock, (starte|start): start}
  infinitive:
    (einschalten|anschalten|anmachen): turn_on
    (ausschalten|abschalten|ausmachen): turn_off
    (öffnen|aufmachen): open
    (schließen|zumachen): close
    (abschließen|verriegeln): lock
    starten: start
  change:
    (aufgeht|öffnet|geöffnet wird|offen ist|offen steht): open
    (zugeht|schließt|geschlossen (wird|ist)|zu ist): closed
    (angeht|eingeschaltet wird|an ist|startet): "on"
    (ausgeht|ausgeschaltet wird|aus ist|stoppt): "off"
    (fertig ist|durch ist|endet): finished
  move:
    (nach hause|heim) (komme|kommt): home
    (heimkomme|heimkommt): home
    (zu hause|zuhause|daheim) (bin|ist): home
    (das haus (verlasse|verlässt)|gehe|weggehe|weggeht): not_home
  side: {über: above, unter: below}
  each: {(immer|jedes mal|jedesmal) wenn: "yes"}
  today: {heute: today}

rules:
  soft: "[bitte|mal|doch|doch bitte|bitte mal]"
  remind: ((erinnere|erinner) {who} <soft>|(stell|stelle|erstelle|setze) [mir] eine erinnerung [für])
  about: (an|ans|daran [dass]|dran [dass]|dass)
  turn: (schalt|schalte|mach|mache|stell|stelle) <soft>
  when: (wenn|sobald|{each})
  happens: "[sich] {watch} ({change}|{side} {number} (steigt|fällt|sinkt|geht|liegt|ist)|{move})"
  tell: ((sag|sage|gib) [mir] <soft> bescheid|(benachrichtige|informiere|warne) mich <soft>)
  task: (erinnerung|aufgabe)
  drop: (lösch|lösche|entferne|streiche|storniere) <soft>

intents:
  remind:
    - <remind> {time} [<about>] {message}
    - <remind> <about> {message} {time}
    - <remind> (daran|dran) {time} {message}
    - "{who} <soft> {time} (an|ans) {message} erinnern"
    - "{who} <soft> {time} [daran|dran] erinnern [dass] {message}"
    - <remind> <about> {message} <when> <happens>
    - <when> <happens> <remind> [<about>] {message}
  nag:
    - <remind> {time} <about> {message} bis (ich es (erledigt|gemacht) habe|es erledigt ist)
  act:
    - <turn> ({name} {time}|{time} {name}) [für {length}] {state}
    - <turn> ({name} für {length}|für {length} {name}) {state}
    - <turn> {name} {state} ({time}|für {length})
    - "{verb} <soft> ({name} {time}|{time} {name}|{name} für {length})"
    - "({name} {time}|{time} {name}|{name} für {length}) {infinitive}"
    - (<when>|falls) <happens> [dann] (<turn> {name} [für {length}] {state}|{verb} {name})
    - (<turn> {name} [für {length}] {state}|{verb} {name}) <when> <happens>
  notify:
    - <tell> (<when>|falls) <happens>
    - (sag|sage) mir <soft> <when> <happens>
    - mir <soft> bescheid (sagen|geben) <when> <happens>
    - (<when>|falls) <happens> <tell>
  list:
    - welche (erinnerungen|aufgaben) (habe ich|hab ich|gibt es) [[für] {today}]
    - welche (erinnerungen|aufgaben) stehen [{today}] an
    - (was sind|zeig [mir]|zeige [mir]|nenne [mir]|liste) [alle] meine erinnerungen [auf] [für {today}]
    - (habe|hab) ich [{today}] erinnerungen
  cancel:
    - <drop> [die] <task> [nummer] {number}
    - <drop> (die|meine) letzte erinnerung
    - <drop> (die|meine) erinnerung (an|ans|für) {task}
    - <drop> (die|meine) {task} erinnerung
  move:
    - (verschieb|verschiebe) <soft> (die|meine) (erinnerung (an|ans|für) {task}|{task} erinnerung) auf {time}
  done:
    - "[ist|schon|habe ich|hab ich|ich habe es|das ist] erledigt"
    - (habe|hab) ich gemacht
  snooze:
    - (schlummern|erinnere mich später [nochmal|noch einmal])
    - (erinnere|erinner) mich <soft> in {length} (nochmal|noch mal|noch einmal|wieder) [daran]
  briefing:
    - (gib|schick|schicke) (mir|uns) <soft> {time} ein morgenbriefing
    - (stoppe|beende|kein) [das] morgenbriefing [mehr]
  remember:
    - ((merk|merke|notiere|notier) [dir] <soft>|vergiss nicht|dir <soft> merken) dass {fact}
    - (merk|merke) dir <soft> {statement}
  recall:
    - was weißt du [noch] (über|von) {topic}
    - was hast du dir (über|zu) {topic} gemerkt
  forget:
    - vergiss <soft> [dass|das mit] {topic}
  forget_all:
    - (vergiss|lösche|lösch) <soft> alles (über|zu|zum thema|von) {topic}
  confirm:
    - ja (vergiss|lösche|lösch) [das] alles
  bring_back:
    - (hol|hole) (das|es|sie|alles) <soft> [wieder] zurück
    - (stell|stelle) (das|es|sie|alles) <soft> wieder her
  learned:
    - was hast du [zuletzt] [neues] (gelernt|dazugelernt)
    - was hast du {period} [neues] (gelernt|dazugelernt)
