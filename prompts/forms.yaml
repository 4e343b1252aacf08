# Every reply's fields, declared once. The format instructions, the parser and the local grammar follow from this file.
#   kind      a rule of grammar.j2 (default: line)
#   items     [least, most] makes the field a list; `local_items` is the most that an embedded model may write
#   required  a reply without it is asked for again
#   optional  a reply may leave it out
#   tokens    a reply's usual length, for estimates

opening:
  tokens: 600
  fields:
    - &position {label: POSITION, ask: your answer in one sentence}
    - {label: ARGUMENTS, items: [3, 5], local_items: 3, ask: "each one fact or mechanism, from your viewpoint"}
    - {label: PROPOSAL, ask: "what to do, with the first step"}
    - {label: CONCERNS, ask: how your own proposal could fail}
    - &option {label: OPTION, kind: option, required: true, ask: "one listed letter, or NEW and a short name"}
    - &confidence {label: CONFIDENCE, kind: confidence, required: true, ask: "1 to 10, in that option"}

response:
  tokens: 600
  fields:
    - {label: AGREEMENTS, kind: cited, ask: "what you accept from others, citing turns"}
    - {label: DISAGREEMENTS, kind: cited, ask: "the strongest objection to your view, and your answer to it"}
    - {label: REFINED PROPOSAL, ask: what to do now}
    - *position
    - *option
    - *confidence
    - {label: PERSUADED BY, kind: turn-or-none, optional: true, ask: "if you changed option, the turn id and why"}
    - &mind {label: WOULD CHANGE MY MIND, optional: true, ask: one fact or test}

case:
  tokens: 600
  fields:
    - *position
    - &arguments {label: ARGUMENTS, items: [2, 4], local_items: 2, ask: "each with its evidence and citation"}
    - &bridges {label: BRIDGES, kind: bridges, ask: up to three that you used}
    - &beliefs {label: BELIEFS, ask: what you now believe about this question}
    - *mind
    - *option
    - *confidence

rebuttal:
  tokens: 600
  fields:
    - *position
    - *arguments
    - *bridges
    - {label: WEAKEST POINT, kind: cited, ask: "another seat's weakest point and why it fails, citing the turn"}
    - {label: EVIDENCE GAPS, ask: what they have not shown}
    - {label: STRONGEST POINT, kind: cited, ask: "their strongest point, stated fairly, citing the turn"}
    - {label: MIDDLE GROUND, ask: what both could accept}
    - &concession {label: CONCESSION, kind: concession, ask: "[turn id] what you give up, because why; or none"}
    - *beliefs
    - *mind
    - *option
    - *confidence

questions:
  tokens: 600
  fields:
    - {label: QUESTIONS, kind: question, items: [2, 4], local_items: 2, required: true, ask: each about one thing}
    - &holds {label: CONFIDENCE, kind: confidence, required: true, ask: "1 to 10, that the subject holds up"}

answers:
  tokens: 600
  fields:
    - label: ANSWERS
      kind: answer
      items: [2, 4]
      local_items: 2
      required: true
      ask: one per question, in order, each starting with QUOTED, INFERRED or NOT COVERED and a colon
    - *concession
    - *beliefs
    - *holds

solo:
  tokens: 100
  fields: [*position, *option, *confidence]

frame:
  tokens: 100
  fields:
    - label: OPTIONS
      kind: name
      items: [0, 8]
      ask: the choices that the question or context names, a few words each; or none
    - {label: DOMAIN, kind: choice, choices: [software, product, strategy], ask: "software, product or strategy"}
    - {label: CAST, kind: cast, ask: "the ids of the best-fitting personas, most fitting first"}
    - {label: LANGUAGE, kind: language, ask: the two-letter code of the question's language}
    - {label: CLARIFY, kind: none, ask: "only if the question is too vague to debate, one question for the user; otherwise none"}
    - {label: ASSUMPTION, kind: none, ask: "in that case, what to assume without an answer; otherwise none"}

filing:
  tokens: 100
  fields:
    - label: FILINGS
      kind: filings
      required: true
      ask: one line per turn, its id and then "= B" for a listed option, "= NEW short name" or "= OFF TOPIC"

judge:
  tokens: 100
  fields:
    - label: SCORES
      kind: scores
      required: true
      ask: one line per turn, its id and then "= evidence N, novelty N, concession N, coherence N, rebuttal N, calibration N", each 0 to 10
    - {label: ANYTHING NEW, kind: choice, choices: ["yes", "no"], ask: "yes or no: did this round add an argument or evidence?"}
    - {label: ALL ANSWERED, kind: choice, choices: ["yes", "no"], ask: "yes or no: has every open objection had an answer?"}

plan:
  tokens: 100
  fields:
    - {label: LOOKUPS, kind: lookup, items: [0, 3], local_items: 1, ask: "each in one of the forms above; or none"}

ask:
  tokens: 100
  fields:
    - {label: ANSWER, required: true, ask: your opinion in at most four sentences}

web:
  tokens: 300
  fields:
    - {label: RESULTS, items: [0, 3], ask: "each as address | title | a passage copied exactly; or none"}

synthesis:
  tokens: 800
  fields:
    - &summary {label: SUMMARY, ask: one short paragraph on what was argued and what decided it}
    - &consensus {label: CONSENSUS, kind: cited, items: [0, 4], local_items: 2, ask: "points that no seat disputes, citing each side"}
    - &disagreements {label: DISAGREEMENTS, kind: cited, items: [0, 4], local_items: 2, ask: "sharpest first, each side as it would put it"}
    - {label: RECOMMENDATION, required: true, ask: "what to do and the first step, in at most three sentences"}
    - {label: RISKS, kind: cited, items: [0, 4], local_items: 2, ask: risks that nobody resolved}
    - &highlights {label: HIGHLIGHTS, kind: cited, items: [0, 3], local_items: 1, ask: the arguments that mattered most}
    - &crux {label: CRUX, ask: the one fact or test that would change the answer}
    - &off_topic {label: OFF TOPIC, kind: none, optional: true, ask: ids of turns that you left out as off topic}

conclusion:
  tokens: 800
  fields:
    - *summary
    - *consensus
    - *disagreements
    - *highlights
    - {label: OPEN QUESTIONS, kind: question, items: [0, 4], local_items: 2, ask: what remains unknown}
    - {label: CONCLUSION, required: true, ask: "what holds, and under which conditions; name no winner"}
    - *crux
    - *off_topic

# Added to each turn of a reopened debate.
reopened:
  tokens: 0
  fields:
    - {label: AMENDMENT, kind: line-or-none, ask: "what the new fact changes in the earlier plan; or none"}
