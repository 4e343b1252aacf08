# Every reply's fields, declared once. The format instructions, the reader and the local grammar follow from this file.
# A debate keeps a copy of the forms that it uses, so an edit affects only later debates.
#   kind         how it is read, and a rule of grammar.j2 (default: line)
#   items        [least, most] makes the field a list
#   local_items  the most items that an embedded model may write; 0 leaves any field out for it
#   required     a reply without it is asked for again
#   optional     a reply may leave it out
#   when         it is asked only in a debate with this condition
#   each         it is given once for each finding, and the first such field opens one
#   tokens       a reply's usual length, for estimates

opening:
  fields:
    - {label: PROPOSAL, kind: advice, ask: "your whole answer, in Markdown"}
    - &position {label: POSITION, kind: position, ask: your answer in one sentence}
    - {label: CONCERNS, ask: your main doubt in one sentence}
    - &option {label: OPTION, kind: option, required: true, ask: "a listed name, or NEW and a name if none says what you would do"}
    - &confidence {label: CONFIDENCE, kind: confidence, required: true, ask: 1 to 10}
    - &only_if {label: ONLY IF, kind: line-or-none, optional: true, local_items: 0, ask: "almost always omit; in ten words, a fix without which you vote no"}
    - &ranking {label: RANKING, kind: ranking, required: true, when: ranked, ask: "every listed option by name, best first, one a line"}
    - &to_check {label: TO CHECK, kind: line-or-none, optional: true, when: mapped, local_items: 0, ask: "only if your vote hangs on code that nobody has looked at: what"}
    - &amendment {label: AMENDMENT, kind: line-or-none, when: reopened, ask: "what the new fact changes in the earlier plan; or none"}

response:
  fields:
    - {label: DISAGREEMENTS, kind: cited, ask: "what is wrong or missing in the others' turns, citing them"}
    - {label: REFINED PROPOSAL, ask: what to do now}
    - *position
    - *option
    - *confidence
    - *only_if
    - *ranking
    - *to_check
    - {label: PERSUADED BY, kind: turn-or-none, optional: true, ask: "if you changed option, the turn and why"}
    - &mind {label: WOULD CHANGE MY MIND, optional: true, ask: one fact or test}
    - *amendment

case:
  fields:
    - *position
    - &arguments {label: ARGUMENTS, items: [2, 4], local_items: 2, ask: "each with its evidence and citation"}
    - &bridges {label: BRIDGES, kind: bridges, ask: up to three that you used}
    - &beliefs {label: BELIEFS, kind: position, ask: what you now believe about this question}
    - *mind
    - *option
    - *confidence
    - *only_if
    - *ranking
    - *to_check
    - *amendment

rebuttal:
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
    - *only_if
    - *ranking
    - *to_check
    - *amendment

questions:
  fields:
    - {label: QUESTIONS, kind: question, items: [2, 4], local_items: 2, required: true, ask: each about one thing}
    - &holds {label: CONFIDENCE, kind: confidence, required: true, ask: "1 to 10, that the subject holds up"}
    - *to_check
    - *amendment

answers:
  fields:
    - label: ANSWERS
      kind: answer
      items: [2, 4]
      local_items: 2
      required: true
      ask: one per question, in order, each starting with QUOTED, INFERRED, NOT COVERED, WRONG or CONTRADICTORY and a colon
    - *concession
    - *beliefs
    - *holds
    - *amendment

solo:
  tokens: 100
  fields: [*position, *option, *confidence]

frame:
  tokens: 100
  fields:
    - label: OPTIONS
      kind: name
      items: [0, 26]
      when: find_options
      ask: the choices that the question or context names, each a short action; or none
    - {label: DOMAIN, kind: choice, choices: [software, product, strategy], when: pick_domain, ask: "software, product or strategy"}
    - {label: CAST, kind: cast, when: pick_cast, ask: "the ids of the best-fitting personas, most fitting first"}
    - {label: LANGUAGE, kind: language, when: find_language, ask: the question's two-letter code}
    - {label: CLARIFY, kind: none, when: check_clarity, ask: "only if you cannot tell what is being decided, one question; else none"}
    - {label: ASSUMPTION, kind: none, when: check_clarity, ask: "in that case, how to read it, inventing no facts; else none"}

filing:
  tokens: 100
  fields:
    - label: FILINGS
      kind: filings
      required: true
      ask: one line per turn, its id, then "=" and a listed name, "NEW" and a short name, or "OFF TOPIC"

judge:
  tokens: 100
  fields:
    - label: SCORES
      kind: scores
      required: true
      ask: one line per turn, its id and then "= evidence N, novelty N, concession N, coherence N, rebuttal N, calibration N", each 0 to 10
    - {label: ANYTHING NEW, kind: yes-or-no, ask: "yes or no: did this round add an argument or evidence?"}
    - {label: ALL ANSWERED, kind: yes-or-no, ask: "yes or no: has every open objection had an answer?"}

plan:
  tokens: 100
  fields:
    - {label: LOOKUPS, kind: lookup, items: [0, 3], local_items: 1, when: unmapped, ask: "each in one of the forms above; or none"}
    - {label: LOOKUPS, kind: lookup, items: [0, 8], local_items: 1, when: mapped, ask: "each in one of the forms above, with no comment; or none"}

ask:
  tokens: 100
  fields:
    - {label: ANSWER, required: true, ask: your opinion in at most four sentences}

web:
  tokens: 300
  fields:
    - {label: RESULTS, items: [0, 3], ask: "each as address | title | a passage copied exactly; or none"}

# The fields that code checks come first, so that the answer can be shown while it is being written.
synthesis:
  tokens: 800
  fields:
    - &for {label: FOR, kind: recommended, when: voted, ask: "the listed name of the option that you recommend, or none"}
    - &unanimous {label: UNANIMOUS, kind: yes-or-no, when: voted, local_items: 0, ask: "yes or no: will you say that all seats agree?"}
    - &title {label: TITLE, when: long_question, local_items: 0, ask: the question in under ten words}
    - {label: RECOMMENDATION, kind: markdown, required: true, ask: the answer}
    - &disagreements {label: DISAGREEMENTS, kind: cited, items: [0, 2], local_items: 0, ask: "only a dispute that could still change the decision, with both sides; usually none"}
    - {label: RISKS, items: [0, 1], ask: "only a serious risk that your answer does not cover; usually none"}
    - &crux {label: CRUX, kind: supposition, ask: "in a sentence or two, when to choose otherwise, and what"}
    - &consensus {label: CONSENSUS, kind: cited, items: [0, 2], local_items: 1, ask: undisputed points}
    - &highlights {label: HIGHLIGHTS, kind: cited, items: [0, 2], local_items: 1, ask: the arguments that mattered most}
    - &summary {label: SUMMARY, local_items: 0, ask: one sentence on what the debate changed}

conclusion:
  tokens: 800
  fields:
    - *for
    - *unanimous
    - *title
    - {label: CONCLUSION, kind: markdown, required: true, ask: the answer}
    - *disagreements
    - {label: OPEN QUESTIONS, kind: question, items: [0, 3], local_items: 1, ask: what remains unknown}
    - *crux
    - *consensus
    - *highlights
    - *summary
