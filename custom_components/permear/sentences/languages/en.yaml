# Templates are in hassil's syntax, and of whole words. A slot with no list takes any words, which commands.py then checks.
# Case, accents, apostrophes and hyphens do not count. `words` are separated by commas.
words:
  asking: can you, could you, would you, will you
  courtesy: >-
    please, hey, hi, ok, okay, oh, and, also, just, kindly, thanks, thank you, for me please,
    I need you to, I want you to, I'd like you to, I would like you to
  me: me, I
  everyone: us, everyone, everybody
  myself: I, my, me, mine, I'm, I've
  doubt: >-
    if, unless, when, whenever, until, till, every, each, instead, who, what, which, how, where,
    why, and then, and also, and remind, and tell, and turn, and switch, and set, and keep, or
  dangling: >-
    for, about, to, by, before, after, from, of, the, and, at, a, an, my, next, this, last, since,
    than, is, was, not, again
  no_fact: >-
    to, not to, when, how, what, where, who, why, if, whether, me, the time, the day, time, day,
    night, it, all, everything, about, nothing
  more: and remind, and turn, and switch, and set, and tell, and then, and forget, and add, instead
  question: do you, did you, don't you, does, is, are, can, will, I can't, I don't, you
  linking: is, are, has, have, likes, like, loves, hates, prefers, needs, goes, go, comes, takes, lives, works, am, was, hangs, prefer, eats, drinks, wears, starts, opens, closes
  units: degrees celsius, degrees fahrenheit, degrees, degree, percent, watts, watt, ppm
  state_words: is, are, has, am
  minus: minus, negative

lists:
  state: {"on": turn_on, "off": turn_off}
  verb:
    open: open
    (close|shut): close
    lock: lock
    unlock: unlock
    (start|run): start
    (stop|kill): turn_off
  someone: {opens: open, closes: closed, unlocks: unlocked}
  change:
    (opens|is open|is opened|gets opened|is left open|stays open|has been open): open
    (closes|shuts|is closed|is shut|gets closed): closed
    (turns on|comes on|goes on|switches on|is on|is turned on|is switched on|starts): "on"
    (turns off|goes off|switches off|is off|is turned off|is switched off|stops): "off"
    (finishes|is finished|has finished|is done|ends): finished
    (unlocks|is unlocked|gets unlocked): unlocked
    (locks|is locked|gets locked): locked
  move:
    (get|gets|come|comes|arrive|arrives) [back] home: home
    (am|is) [back] home: home
    (leave|leaves) [home|the house]: not_home
  side:
    (goes|gets|rises|climbs|is) [up] (above|over): above
    (exceeds|(gets|is) (warmer|hotter|higher) than): above
    (gets|is) (colder|cooler|lower) than: below
    (goes|gets|drops|falls|is) (below|under): below
  each: {(every time|each time|whenever): "yes"}
  today: {today: today}

rules:
  remind: >-
    ((remind|ping|nudge|alert|notify) {who}|give me a (shout|nudge|ping|heads up)|
    (set|set up|create|add|make|schedule|give me|send me|I need|I want|I'd like|(can|could|may) I (get|have)) (a|an)
    [new] reminder [for {who}]|[new] reminder|(don't let me|make sure I don't) forget|help me remember)
  about: (to|about|that|of|not to forget [to]|[that] I (need|have) to)
  must: (I|we) (need to|have to|must|should|have got to)
  nag: until (I've done it|I have done it|I do it|it's done|it is done|I say it's done)
  act: >-
    ((turn|switch|put|shut|power) ({state} {name}|{name} {state})|{verb} {name}|
    [I want|I need|I'd like|have|get|keep|leave] {name} [switched|turned] {state}|
    (have|let|make sure|(set|schedule|get|I want)) {name} [to]
    ((turn|turns|switch|switches|come|comes|go|goes|is) {state}|{verb}))
  when: (when|once|as soon as|[the] next time|the moment|{each})
  happens: >-
    ({watch} ({change} [for [more than|over|longer than] {held}]|{side} {number}|{move})|
    it {side} {number} in {watch}|(someone|somebody|anyone) {someone} {watch})
  tell: >-
    (tell me|let me know|(notify|alert|warn|message|ping|text|inform) me|I (want|need) to know|
    (send me|give me|I'd like|I want|(can|could|may) I (get|have)) (a|an) (message|notification|alert|text|shout|heads up))
  task: (reminder|task)
  tasks: (reminders|tasks)
  drop: (cancel|delete|remove|drop|scrap|clear|get rid of)
  named: ((the|my) {task} reminder|(the|my) reminder (to|about|for) {task})
  keep: (remember|note|note down|write down|don't forget|keep in mind|bear in mind|make a note|save|for the record|for future reference)

intents:
  remind:
    - <remind> [for] {time} <about> {message}
    - <remind> [for] {time} {aside}
    - <remind> <about> {message} {time}
    - <remind> {time} <about> {message} {clock}
    - "{time} <remind> <about> {message}"
    - tell {who} {time} to {message}
    - <must> {message} {time} [so] [please] (remind me|don't let me forget|can you remind me)
    - "{aside} {time} [please] remind me"
    - "{aside} so [please] <remind> [for] {time}"
    - <remind> <about> {message} <when> <happens>
    - <remind> <when> <happens> <about> {message}
    - <when> <happens> <remind> <about> {message}
  nag:
    - (keep reminding|nag|pester) {who} {time} <about> {message} [<nag>]
    - (keep reminding|nag|pester) {who} <about> {message} {time} [<nag>]
    - remind {who} {time} <about> {message} [and keep reminding me] <nag>
    - remind {who} <about> {message} {time} [and keep reminding me] <nag>
  act:
    - <act> {time}
    - <act> [{time}] for [the next] {length}
    - <act> for {length} {time}
    - "{time} [please] <act> [for {length}]"
    - <act> [for {length}] (<when>|if) <happens>
    - (<when>|if) <happens> [then|please] <act> [for {length}]
  notify:
    - <tell> <when> <happens>
    - (<when>|if) <happens> [please] <tell>
  notify_if:
    - <tell> if <happens>
  list:
    - (what|which) <tasks> (do I have|have I got|are there|are set|are pending|are scheduled|have I set) [coming up] [[for] {today}]
    - (what are|list|show [me]|read [me|out]|tell me) [all] my [upcoming] reminders [[for] {today}]
    - (list|show [me]) [all] [the] (reminders|(pending|scheduled|upcoming) tasks)
    - "[do I have|have I got|are there] any reminders [set|coming up] [[for] {today}]"
    - (is anything|what's|what is|what have (I|you)) scheduled
  cancel:
    - <drop> <task> [number] {number}
    - <drop> (that|[the|my] last) reminder
    - <drop> <named>
    - I (don't|no longer) need <named> [any more|anymore]
  move:
    - (move|change|push|reschedule|postpone|shift) <named> [back] to {time}
  done:
    - "[I've|I have|it's|it is|that's] done [it|that]"
    - I did (it|that)
    - mark (it|that|the reminder|<named>) [as] done
  snooze:
    - snooze [it|that|the reminder] [[for] {length}]
    - remind me again in {length}
  briefing:
    - (give me|send me|send us|I want|I'd like|set up|set) (a|the|my) morning briefing [for] {time}
    - (stop|cancel|turn off|no more) [the|my] morning (briefing|briefings)
  remember:
    - <keep> that {fact}
    - <keep> [this] {statement}
    - "{before} [so] [please] (remember|note|don't forget|save) (that|this)"
    - "{before} [so] [please] (keep|bear) (that|this) in mind"
  recall:
    - what do you (remember|know) about {topic}
    - tell me what you (remember|know) about {topic}
  forget:
    - forget [that|about|what I (said|told you) about] {topic}
  forget_all:
    - (forget|delete) (everything|all) [you know|you remember|I said|I told you] about {topic}
  confirm:
    - yes (forget|delete) ((it|that|them) all|all of (it|that|them)|them|everything)
  bring_back:
    - bring (that|it|them|those|it all|all that) back
    - (restore|bring back) (that memory|those memories|the last memory|what you [just] forgot)
  learned:
    - what (did you learn|have you learned|have you learnt)
    - what (did you learn|have you learned|have you learnt) {period}
