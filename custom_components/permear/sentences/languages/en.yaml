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
  linking: is, are, has, have, likes, like, loves, hates, prefers, needs, goes, go, comes, takes, lives, works, am
  units: degrees celsius, degrees fahrenheit, degrees, degree, percent, watts, watt, ppm
  minus: minus, negative

lists:
  state: {"on": turn_on, "off": turn_off}
  verb: {open: open, close: close, shut: close, lock: lock, unlock: unlock, (start|run): start}
  change:
    (opens|is open|is opened|gets opened): open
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
    (goes|gets|rises|climbs|is) (above|over): above
    exceeds: above
    (goes|gets|drops|falls|is) (below|under): below
  each: {(every time|each time|whenever): "yes"}
  past: {(above|over): above, (below|under): below}
  today: {today: today}

rules:
  remind: >-
    (remind {who}|(set|create|add|make|schedule|give me|I need) (a|an) [new] reminder [for {who}]|
    [new] reminder|don't let me forget)
  about: (to|about|that|of)
  nag: until (I've done it|I have done it|I do it|it's done|it is done)
  act: ((turn|switch|put) ({state} {name}|{name} {state})|{verb} {name})
  when: (when|once|as soon as|next time|{each})
  happens: ({watch} ({change} [for {held}]|{side} {number}|{move}))
  tell: (tell me|let me know|notify me|alert me|warn me|message me|ping me)
  task: (reminder|task)
  tasks: (reminders|tasks)

intents:
  remind:
    - <remind> [for] {time} <about> {message}
    - <remind> <about> {message} {time}
    - <remind> {time} <about> {message} {clock}
    - "{time} <remind> <about> {message}"
    - <remind> <about> {message} <when> <happens>
    - <remind> <when> <happens> <about> {message}
    - <when> <happens> <remind> <about> {message}
  nag:
    - keep reminding {who} {time} <about> {message} [<nag>]
    - keep reminding {who} <about> {message} {time} [<nag>]
    - remind {who} {time} <about> {message} [and keep reminding me] <nag>
    - remind {who} <about> {message} {time} [and keep reminding me] <nag>
  act:
    - <act> {time}
    - <act> [{time}] for {length}
    - <act> for {length} {time}
    - "{time} <act> [for {length}]"
    - <act> [for {length}] <when> <happens>
    - (<when>|if) <happens> [then] <act> [for {length}]
  notify:
    - <tell> <when> <happens>
    - <tell> if {watch} (goes|gets|rises|climbs|drops|falls) {past} {number}
    - (<when>|if) <happens> <tell>
  list:
    - (what|which) <tasks> (do I have|have I got|are there|are set|are pending|are scheduled|have I set) [[for] {today}]
    - (what are|list|show [me]|read [me]|tell me) [all] my reminders [[for] {today}]
    - (list|show [me]) [all] [the] (reminders|(pending|scheduled) tasks)
    - do I have any reminders [[for] {today}]
  cancel:
    - (cancel|delete|remove) <task> [number] {number}
    - (cancel|delete|remove) (that|[the|my] last) reminder
    - (cancel|delete|remove) (the|my) {task} reminder
    - (cancel|delete|remove) (the|my) reminder (to|about|for) {task}
  done:
    - "[I've|I have|it's|it is|that's] done [it|that]"
    - I did (it|that)
    - mark (it|that|the reminder) [as] done
    - mark (the|my) {task} reminder [as] done
  snooze:
    - snooze [it|that|the reminder] [[for] {length}]
    - remind me again in {length}
  remember:
    - (remember|note|don't forget|keep in mind|make a note|save) that {fact}
    - remember this {fact}
    - (remember|don't forget) {statement}
  recall:
    - what do you (remember|know) about {topic}
    - tell me what you (remember|know) about {topic}
  forget:
    - forget [that|about|what I (said|told you) about] {topic}
