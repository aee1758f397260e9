# See en.yaml.
words:
  asking: você pode, você poderia, pode, poderia, dá para, dá pra
  courtesy: por favor, por gentileza, oi, ei, olá, ok, obrigado, obrigada, valeu
  me: me, eu
  everyone: nos, todos, todo mundo, a gente
  myself: eu, meu, minha, meus, minhas
  doubt: >-
    se, caso, quando, até, todo, toda, todos, cada, em vez, quem, qual, o que, como, onde, por que,
    e depois, e me, e ligue, e desligue, ou
  dangling: para, pra, de, do, da, e, o, a, as, antes, depois, desde, no, na, em, não, de novo
  no_fact: quando, como, qual, onde, quem, se, de, o que, isso, tudo, nada
  more: e me lembre, e me avise, e ligue, e desligue, e depois, e esqueça, em vez
  question: você, será que
  linking: é, são, tem, está, fica, gosta, se chama, mora, prefere, precisa, sou
  units: graus celsius, graus, grau, por cento, watts, ppm
  minus: menos

lists:
  verb:
    (ligue|liga|ligar|acenda|acende|acender): turn_on
    (desligue|desliga|desligar|apague|apaga|apagar): turn_off
    (abra|abre|abrir): open
    (feche|fecha|fechar): close
    (tranque|tranca|trancar): lock
    (destranque|destranca|destrancar): unlock
    (inicie|inicia|iniciar): start
  change:
    (abrir|for (aberta|aberto)|estiver (aberta|aberto)): open
    (fechar|for (fechada|fechado)|estiver (fechada|fechado)): closed
    (ligar|acender|for (ligada|ligado)): "on"
    (desligar|apagar|parar|for (desligada|desligado)): "off"
    (terminar|acabar): finished
  move:
    chegar [em casa]: home
    sair [de casa]: not_home
  side:
    (passar de|(ficar|estiver|subir) acima de): above
    (ficar|estiver|cair) abaixo de: below
  each: {(sempre|toda vez|cada vez) que: "yes"}
  today: {hoje: today}

rules:
  remind: >-
    ({who} (lembre|lembra|lembrar)|(lembre|lembra|lembrar) {who}|lembre-me|lembra-me|
    (crie|cria|criar|coloque|coloca) um lembrete [para])
  about: (de|do|da|dos|das|que|de que|para|pra|sobre)
  act: "{verb} {name}"
  when: (quando|assim que|{each})
  happens: "{watch} ({change}|{side} {number}|{move})"
  tell: (me (avise|avisa|avisar|notifique)|avise-me|avise|avisa)
  task: (lembrete|tarefa)
  drop: (cancele|cancela|cancelar|apague|apaga|exclua|remova)
  for: (por|durante)

intents:
  remind:
    - <remind> {time} <about> {message}
    - <remind> <about> {message} {time}
    - <remind> {time} <about> {message} {clock}
    - "{time} <remind> <about> {message}"
    - <remind> <about> {message} <when> <happens>
    - <when> <happens> <remind> <about> {message}
  nag:
    - <remind> {time} <about> {message} até eu fazer
    - <remind> <about> {message} {time} até eu fazer
  act:
    - <act> {time}
    - <act> [{time}] <for> {length}
    - "{time} <act> [<for> {length}]"
    - <act> [<for> {length}] <when> <happens>
    - (<when>|se) <happens> <act> [<for> {length}]
  notify:
    - <tell> (<when>|se) <happens>
    - (<when>|se) <happens> <tell>
  list:
    - quais [são] [os] meus lembretes [[de|para] {today}]
    - (quais|que) lembretes [eu] tenho [[para] {today}]
    - (liste|lista|mostre|mostra) [os] meus lembretes [de {today}]
    - "[eu] tenho algum lembrete [[para] {today}]"
  cancel:
    - <drop> [o|a] <task> [número] {number}
    - <drop> (o|[o] meu) último lembrete
    - <drop> (o|[o] meu) lembrete (de|do|da|dos|das|sobre|para) {task}
  move:
    - (mude|muda|passe|passa|adie) (o|[o] meu) lembrete (de|do|da|sobre) {task} para {time}
  done:
    - "[já está|está|tá] feito"
    - já fiz [isso]
  snooze:
    - (adie|adiar|adia) [o lembrete] [[por] {length}]
    - me (lembre|lembra) (de novo|novamente) (em|daqui a) {length}
  briefing:
    - (quero|me mande|me envie) (um|o) resumo (da manhã|matinal) {time}
    - (pare|cancele) o resumo (da manhã|matinal)
  remember:
    - (lembre|lembre-se|lembra|anote|anota|guarde|memorize|não [se] esqueça) [aí] [de] que {fact}
    - (anote|anota|memorize) [aí] {statement}
  recall:
    - o que você (sabe|lembra) (sobre|de|do|da) {topic}
  forget:
    - (esqueça|esquece) [que] {topic}
  forget_all:
    - (esqueça|esquece|apague|apaga) tudo [[o] que você sabe] sobre {topic}
  confirm:
    - sim (esqueça|esquece|apague|apaga) tudo
  bring_back:
    - (traga|traz) (isso|tudo) de volta
    - (restaure|restaura|recupere|recupera) (isso|essa memória|essas memórias)
  learned:
    - o que você aprendeu [de novo]
    - o que você aprendeu [de novo] {period}
