name: Spanish
markers: '[¿¡ñ]|\b(?:el|los|las|del|qué|cómo|cuál|debería\w*|debemos|nuestr[oa]s?)\b'
closed_question:
  pattern: '(?!.* o )¿?(?:deber\w+|debemos|es|son|podemos|conviene) .*'
  answers: [Sí, "No"]

# Unlisted aliases on the command line.
aliases:
  argumentar: argue
  reanudar: resume
  transcripción: transcript
  transcripcion: transcript
  sintetizar: synthesize
  estado: status
  detener: stop
  --rondas: --rounds
  --modo: --mode
  --preguntador: --questioner
  --defensor: --defender
  --abogado: --advocate
  socrático: socratic
  socratico: socratic
  abogado-del-diablo: devils-advocate

labels:
  POSITION: [POSICIÓN, POSICION, POSTURA]
  ARGUMENTS: [ARGUMENTOS, RAZONAMIENTO]
  PROPOSAL: [PROPUESTA]
  CONCERNS: [PREOCUPACIONES, INQUIETUDES]
  OPTION: [OPCIÓN, OPCION]
  CONFIDENCE: [CONFIANZA, NIVEL DE CONFIANZA]
  AGREEMENTS: [ACUERDOS]
  DISAGREEMENTS: [DESACUERDOS]
  REFINED PROPOSAL: [PROPUESTA REFINADA, PROPUESTA REVISADA, PROPUESTA]
  PERSUADED BY: [PERSUADIDO POR, CONVENCIDO POR]
  WOULD CHANGE MY MIND: [CAMBIARÍA DE OPINIÓN, ME HARÍA CAMBIAR DE OPINIÓN]
  BRIDGES: [PUENTES]
  BELIEFS: [CREENCIAS]
  WEAKEST POINT: [PUNTO MÁS DÉBIL]
  STRONGEST POINT: [PUNTO MÁS FUERTE]
  EVIDENCE GAPS: [LAGUNAS DE EVIDENCIA]
  MIDDLE GROUND: [PUNTO MEDIO]
  CONCESSION: [CONCESIÓN, CONCESION]
  QUESTIONS: [PREGUNTAS]
  ANSWERS: [RESPUESTAS]
  ANSWER: [RESPUESTA]
  AMENDMENT: [ENMIENDA]
  OPTIONS: [OPCIONES]
  DOMAIN: [DOMINIO]
  LANGUAGE: [IDIOMA]
  ASSUMPTION: [SUPUESTO]
  SUMMARY: [RESUMEN]
  CONSENSUS: [CONSENSO]
  RECOMMENDATION: [RECOMENDACIÓN, RECOMENDACION]
  RISKS: [RIESGOS]
  HIGHLIGHTS: [DESTACADOS, PUNTOS DESTACADOS]
  CRUX: [CLAVE, PUNTO CLAVE]
  OFF TOPIC: [FUERA DE TEMA]
  OPEN QUESTIONS: [PREGUNTAS ABIERTAS]
  CONCLUSION: [CONCLUSIÓN]

patterns:
  out_of: '(?:de|sobre)\b'
  from: '\b(?:desde|de)\b'
  negation: '\b(?:sin|ni|nunca|ning[uú]n\w*|falta)\b'
  because: '\b(?:porque|ya que|dado que)\b'
  about: '\b(?:un|aproximadamente|ahora)\b'
  choose: '(?:elijo|prefiero|voto por)(?: la\b)?|la(?= opci)'
  with: '(?:con|pero)\b'
  after_score: '(?:en|para|por)\b'
  now: '\bahora\b'
  new: 'nuev[ao](?: opci[oó]n)?\b'
  option: '\bopci[oó]n\b'
  or: '(?:o|y)\b'
  none: 'ningun[ao]|nada'
  off_topic: 'fuera de tema'
  say_yes: 's[ií]\b'
  say_no: 'no\b'
  unanimity: '\bun[aá]nim\w+|\b(?:hubo|hay|alcanz\w+|lleg\w+ a) (?:un )?consenso\b'
  everyone: '\b(?:todos|ambos)(?: los (?:agentes|participantes))? (?:est\w+ de acuerdo|coincid\w+|eligieron|votaron)'
  majority: '\bla mayor[ií]a(?: de los agentes)? (?:eligió|votó|prefi\w+|apoy\w+)'
  at_first: 'al principio|en la primera ronda'
  chose: '(?:eligió|votó|pasó a|cambió a)'
  vote: '\bvotación (?:fue )?(?:de )?'
  towards: '(?:en|por|que|usar)\b'
  endorsed: 'es (?:la |lo )?mejor'
  quoted: 'cita(?:d[oa])?\b'
  inferred: 'inferid[oa]\b'
  not_covered: 'no cubiert[oa]\b'

words:
  recommended: Acción recomendada
  participants: Participantes
  consensus_title: Consenso
  disagreements_title: Desacuerdos clave
  changed: Qué cambió el debate
  risks: Riesgos sin resolver
  highlights_title: Lo más destacado
  argue_consensus_title: Puntos de acuerdo
  argue_disagreements_title: Puntos de desacuerdo real
  argue_highlights_title: Argumentos más sólidos
  concessions: Registro de concesiones
  open_questions: Preguntas abiertas
  conclusion: Conclusión matizada
  gaps: Lagunas
  covered: Lo que tuvo respuesta
  sources: Fuentes
  notes: Notas
  transcript: Transcripción completa
  synthesis_raw: Síntesis tal como se escribió, sin comprobar
  chart: Votos por ronda
  chart_key: La letra es la opción y la barra, la confianza sobre 10. El moderador clasificó las celdas de borde discontinuo.
  crux: Qué cambiaría la respuesta
  sharpest: Mayor desacuerdo
  agent: Agente
  role: Rol
  option: Opción
  final_option: Opción final
  final_confidence: Confianza final
  confidence: Confianza
  weight: Peso principal
  lens: Enfoque
  who: Quién
  what: Qué
  why: Por qué
  round: Ronda {number}
  round_column: Ronda
  consensus: "Consenso: los {seats} agentes eligieron {option}, todos con 8 o más sobre 10."
  agreement: "Acuerdo sin consenso: los {seats} agentes están en {option}, pero no todos la votaron con 8 o más sobre 10."
  majority: "Mayoría: {votes} de {seats} agentes eligieron {option}."
  deadlock: "Sin mayoría: ninguna opción reúne a más de la mitad de los {seats} agentes. Es una cuestión de criterio."
  examined: "Examinado: {gaps} de {questions} preguntas dejaron una laguna."
  stable_split: "Un desacuerdo estable: los agentes se escucharon y no se movieron."
  effective: "Solo {usable} de {seats} agentes dieron un último turno utilizable."
  stands: La decisión anterior se mantiene.
  amended: La decisión anterior se modifica.
  reversed: La decisión anterior se revierte.
  undecided: La decisión anterior queda en duda, pues ninguna opción tiene ahora mayoría.
  new_fact: "Novedad desde {parent}: {fact}"
  facts: "Agentes: {seats} · Rondas: {rounds} ({reason}) · {date} · Modelo: {models} · Coste: {cost}"
  unknown: desconocido
  converged: hubo convergencia
  stable: "estable: nadie se movió en dos rondas"
  nothing_new: no surgía nada nuevo
  synthesis_ready: toda objeción tuvo respuesta
  max_rounds: límite de rondas
  budget: detenido por el presupuesto
  stopped: detenido por el usuario
  unfinished: sin terminar
  weak: Este debate usó un modelo integrado pequeño ({model}), así que su consejo es poco fiable. No base en él una decisión real.
  incomplete: "Incompleto: no hay síntesis, así que este informe solo tiene los votos y los turnos. Ejecute `synthesize {id}` para escribirla."
  no_recommendation: No hay ninguna recomendación que supere las comprobaciones.
  nothing: No consta nada.
  no_dissent: Nadie terminó en otra opción.
  minority: minoría
  mind: "Cambiaría de opinión: {text}"
  assigned: defendió un lado asignado; el voto es su propia opinión
  unlisted: una opción no listada
  filed: clasificado por el moderador
  excluded: "excluido: {reason}"
  unverified: sin verificar
  blind: Los agentes ya coincidían en la primera ronda, a ciegas, antes de escucharse.
  later: Los agentes no coincidían en la primera ronda, a ciegas. El acuerdo llegó después, lo que es una prueba más débil.
  switch: "{agent} pasó de {before} a {after} en {turn}"
  persuaded: convencido por {turn}
  unexplained: "sin explicar: no cita ningún turno anterior de otro agente"
  refiled: su voto anterior era solo la lectura del moderador
  no_switch: Nadie cambió de opción.
  same_model: Todos los agentes eran el mismo modelo, así que su acuerdo no es una prueba independiente.
  assumed: "La pregunta era imprecisa, así que el moderador supuso: {text}"
  dropped: "Afirmaciones de la síntesis omitidas porque la transcripción no las respalda: {count}."
  left_out: La síntesis omitió {turns} por estar fuera de tema.
  not_found: "sin verificar, pues no coincide con nada guardado"
  last_usable: su último turno utilizable
  amendment: "{agent} modificaría el plan: {text}"
  opinion: opinión, no prueba
  uncited: "Resultados obtenidos pero no citados: {count}."
  lookup_failed: "Falló una consulta de {agent} a {source}: {error}"
  quoted: citado del contexto
  inferred: inferido
  not_covered: no cubierto
  unanswered: sin respuesta
