name: Spanish
markers: '[¿¡ñ]|\b(?:el|los|las|del|qué|cómo|cuál|debería\w*|debemos|nuestr[oa]s?)\b'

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
  OPEN QUESTIONS: [PREGUNTAS ABIERTAS]
  CONCLUSION: [CONCLUSIÓN]
  ONLY IF: [SOLO SI, SÓLO SI]
  FOR: [A FAVOR DE]
  TITLE: [TÍTULO]
  UNANIMOUS: [UNÁNIME]

keywords:
  out_of: [de, sobre]
  because: [porque]
  new: [nueva opción, nueva, nuevo]
  option: [la opción, opción, opcion]
  none: [ninguna, ninguno, nada]
  off_topic: [fuera de tema]
  'yes': [sí, si]
  'no': ['no']
  quoted: [citado, citada, cita]
  inferred: [inferido, inferida]
  not_covered: [no cubierto, no cubierta]
  wrong: [erróneo, incorrecto]
  contradictory: [contradictorio]

openings:
  choose: 'Lo mejor es “{option}”, porque '
  reconsider: 'Si '
  options: puede hacer una de estas dos cosas
  first_step: 'El primer paso es '
  choose_if: 'Elija “{option}” si '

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
  synthesis_raw: Síntesis tal como se escribió
  chart: Votos por ronda
  agent: Agente
  lens: Enfoque
  round: Ronda {number}
  consensus: 'Consenso: {seats} de {seats} agentes de IA eligieron {option}'
  agreement: 'Acuerdo: {seats} de {seats} agentes de IA eligieron {option}'
  majority: 'Mayoría: {votes} de {seats} agentes de IA eligieron {option}'
  deadlock: 'Sin mayoría: ninguna opción reúne a más de la mitad de los {seats} agentes'
  examined: 'Examinado: {gaps} de {questions} preguntas hallaron una laguna o un fallo'
  effective: Solo {usable} de {seats} agentes dieron un último turno utilizable.
  stands: La decisión anterior se mantiene.
  amended: La decisión anterior se modifica.
  reversed: La decisión anterior se revierte.
  undecided: La decisión anterior queda en duda, pues ninguna opción tiene ahora mayoría.
  new_fact: 'Novedad desde entonces: {fact}'
  facts: 'Agentes: {seats} · Rondas: {rounds} ({reason}) · {date} · Modelo: {models} · Coste: {cost}'
  unknown: desconocido
  converged: hubo convergencia
  stable: 'estable: nadie se movió en dos rondas'
  nothing_new: no surgía nada nuevo
  synthesis_ready: toda objeción tuvo respuesta
  max_rounds: límite de rondas
  budget: detenido por el presupuesto
  stopped: detenido por el usuario
  unfinished: sin terminar
  weak: Este debate usó un modelo integrado pequeño ({model}), así que su consejo es poco fiable. No base en él una decisión real.
  no_synthesis: 'Incompleto: no hay síntesis, así que este informe solo tiene los votos y los turnos. Ejecute `synthesize {id}` para escribirla.'
  nothing: No consta nada.
  mind: 'Cambiaría de opinión: {text}'
  unlisted: una opción no listada
  filed: clasificado por el moderador
  excluded: 'excluido: {reason}'
  blind: Cada uno respondió antes de ver a los demás (confianza {confidence}).
  later: Se alcanzó solo tras debatir (confianza {confidence}).
  switch: '{agent} pasó de “{before}” a “{after}”'
  persuaded: convencido por {agent}
  unexplained: 'sin explicar: no cita ningún turno anterior de otro agente'
  refiled: su voto anterior era solo la lectura del moderador
  no_switch: Nadie cambió de opción.
  same_model: Todos los agentes eran el mismo modelo, así que su acuerdo no es una prueba independiente.
  assumed: 'Supuesto: {text}'
  last_usable: su último turno utilizable
  amendment: '{agent} modificaría el plan: {text}'
  opinion: opinión, no prueba
  lookup_failed: 'Falló una consulta de {agent} a {source}: {error}'
  chart_key: El color es la opción y la barra, la confianza sobre 10. El moderador clasificó las celdas de borde discontinuo.
  commit_messages: Mensajes de los commits
  contents: Contenido
  back_to: Volver a
  top: Inicio
  decided_before: Lo que se decidió antes
  earlier_report: Abrir el informe anterior
  part_number: Parte {number}
  you_said: Antes de esta ronda, dijiste
  plainly: '{outcome}.'
  conditionally: '{outcome}, con condiciones.'
  still_differ: Siguen discrepando.
  judgement_call: Siguen discrepando, así que es una cuestión de criterio.
  only_if: 'Solo si: {text} ({agent})'
  rider: 'El voto vino con estas palabras: {text} ({agent})'
  departs: 'Este consejo se aparta de la votación. Su autor recomienda: {text}'
  not_unanimous: El autor dice que todos coinciden, pero el recuento muestra que no.
  material: 'Material: {names}'
  and_more: '{names} y {count} más'
  clarified: 'Usted añadió: {text}'
  model: Modelo
  final_vote: Voto final
  settled: todos nombraron la misma opción
  conceded: '{agent} ante {to}'
  no_such_turn: 'sin verificar: no hay un turno utilizable {text}'
  no_such_source: 'sin verificar: no se obtuvo {text}'
  no_such_line: 'sin verificar: los agentes no vieron {text}'
  misquoted: 'sin verificar: “{text}” no está en lo que cita'
  shortened: 'sin verificar: “{text}” omite palabras'
  withheld: 'No se mostró a los agentes ({reason}): {names}'
  masked: 'Secretos ocultados: {names}'
  probe_quoted: Citado del contexto
  probe_inferred: Inferido
  probe_not_covered: No cubierto
  probe_wrong: Erróneo
  probe_contradictory: Se contradice
  probe_misquoted: Se da por citado, pero no está en el contexto
  probe_unmarked: Respondido sin indicar en qué se basa
  probe_unanswered: Sin respuesta
  approve: Aprobar
  request_changes: Solicitar cambios
  incomplete: Incompleta
  review_title: Revisión de {name}
  focus: 'Enfoque: {text}'
  review_facts: 'Agentes: {seats} · Partes: {rounds} · {date} · Modelo: {models} · Coste: {cost}'
  empty_change: No hay ningún cambio que revisar.
  found: 'Hallazgos: {counts}.'
  found_nothing: Sin hallazgos.
  blocker: bloqueante
  major: grave
  minor: menor
  confirmed: confirmado
  unconfirmed: sin confirmar
  refuted: refutado
  no_evidence: el verificador no dio una línea que lo resuelva
  unchecked: el verificador no lo trató
  still_open: sigue abierto
  new: nuevo
  fixed: corregido
  optional_title: Menores y opcionales
  fixed_title: Corregidos
  ruled_out: Descartados
  evidence: véase {text}
  fix: Corrección
  checker: El verificador
  found_by: hallado por {count} de {seats}
  by_checker: hallado por el verificador
  by_code: hallado por el programa
  lacks_seat: Un revisor no dio una respuesta utilizable.
  lacks_checker: El verificador no dio una respuesta utilizable.
  lacks_part: Parte del cambio no se revisó.
  secret_title: El cambio toca un archivo secreto
  secret_detail: Los archivos de este tipo suelen contener credenciales, así que su contenido se retuvo y nadie lo revisó.
  secret_fix: Manténgalo fuera del repositorio y sustituya toda credencial que se haya llegado a subir.
  mapped: '{name} (un mapa de {count} archivos)'
  read: 'Leído: {names}'
  searched: 'Búsquedas: {names}'
  no_lookups: No se consultó nada, así que los agentes solo vieron el mapa de la carpeta.
  crosses_vendors: El acuerdo abarca a varios proveedores ({vendors}).
  one_vendor: Solo un proveedor lo respalda ({vendors}).
  earlier_decision: Esto reabre {id}, que eligió “{option}”.
  earlier_debate: Esto reabre {id}.
  known_fact: 'Ya se sabía: {fact}'
  remark: 'Antes de la ronda {number}, usted dijo: {text}'
  followup: Seguimiento
  option: Opción
  mean_place: Puesto medio
  places: Puestos asignados
  differ_most: 'Los agentes discrepan más sobre “{option}”:'
  crux_title: Qué cambiaría la respuesta

# Shipped roles, parts and reasons, by their English names.
terms:
  Architect: Arquitecto
  Pragmatist: Pragmático
  Critic: Crítico
  Operator: Operador
  Junior Developer: Desarrollador júnior
  Security Engineer: Ingeniero de seguridad
  Performance Engineer: Ingeniero de rendimiento
  User Advocate: Defensor del usuario
  Business Strategist: Estratega de negocio
  Engineer: Ingeniero
  Designer: Diseñador
  Support Lead: Responsable de soporte
  Data Analyst: Analista de datos
  Sales Lead: Responsable de ventas
  Optimist: Optimista
  Skeptic: Escéptico
  Synthesizer: Sintetizador
  Competitor: Competidor
  Investor: Inversor
  Executor: Ejecutor
  Customer: Cliente
  Contrarian: Disidente
  Finance Lead: Responsable de finanzas
  Minimalist: Minimalista
  Futurist: Futurista
  Historian: Historiador
  Compliance Officer: Responsable de cumplimiento
  Experimenter: Experimentador
  Maintainer: Mantenedor
  Team Lead: Jefe de equipo
  Ethicist: Especialista en ética
  Outsider: Observador externo
  Risk Manager: Gestor de riesgos
  Closer: Decisor
  for: a favor
  against: en contra
  advocate: abogado del diablo
  questioner: preguntador
  defender: defensor
  refused: se negó
  cut off: cortado
  empty: vacío
  failed: falló
  off topic: fuera de tema
  secret: secreto
  binary: binario
  ignored: ignorado
  generated: generado
  Eager intern: Becario entusiasta
  Aerospace engineer: Ingeniera aeroespacial
  AI systems analyst: Analista de sistemas de IA
  Economist: Economista
  Veteran operations lead: Jefa de operaciones veterana
  Security red-teamer: Especialista en equipo rojo
  Correctness Reviewer: Revisor de corrección
  Integration Reviewer: Revisor de integración
  Reliability Reviewer: Revisor de fiabilidad
  Test Reviewer: Revisor de pruebas
  Security Reviewer: Revisor de seguridad
  Performance Reviewer: Revisor de rendimiento
  Implementer: Implementador
