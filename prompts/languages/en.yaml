name: English
# Counted in a question to guess its language.
markers: '\b(?:the|should|we|is|or|our|what|which|how|to|of|and)\b'
# The small embedded model is given the options of a yes-or-no question, since it cannot find them.
closed_question:
  pattern: '(?!.* or )(?:should|shall|is|are|was|were|can|could|do|does|did|will|would|must|has|have) .*'
  answers: ["Yes", "No"]

# Other spellings of the labels in forms.yaml.
labels:
  POSITION: [FINAL POSITION, UPDATED POSITION]
  ARGUMENTS: [REASONING, ARGUMENT, KEY ARGUMENTS]
  REFINED PROPOSAL: [PROPOSAL, REVISED PROPOSAL]
  OPTION: [FINAL OPTION, MY OPTION, CHOSEN OPTION, VOTE]
  CONFIDENCE: [CONFIDENCE LEVEL, CONFIDENCE SCORE, FINAL CONFIDENCE, MY CONFIDENCE, UPDATED CONFIDENCE]
  WOULD CHANGE MY MIND: [WHAT WOULD CHANGE MY MIND]
  CONCESSION: [CONCESSIONS]
  LOOKUPS: [LOOK UPS]
  RECOMMENDATION: [RECOMMENDED ACTION]
  CONCLUSION: [NUANCED CONCLUSION, RECOMMENDATION]

# Regular expressions for the parser and the checks, matched without regard to case.
patterns:
  out_of: 'out of\b|of\b'
  from: '\bfrom\b|\bwas\b'
  negation: '\b(?:no|not|never|without|lack\w*|nor)\b|n[''’]t\b'
  because: '\b(?:because|since)\b'
  about: '\b(?:about|around|roughly|approx\w*|still|now|i am|i''m|at|a|solid)\b'
  choose: '(?:i )?(?:still |now )?(?:choose|recommend|pick|vote for|vote|support|prefer|(?:go|stay|stick)(?:ing)? with|(?:switch|mov|chang)(?:e|ing|ed)? to)\b|(?:still|now)\b'
  with: '(?:with|but|for now|is (?:best|my))\b'
  after_score: '(?:for|in|on|that|up|down|overall|now)\b'
  now: '\bnow\b'
  new: 'new(?: option)?\b'
  option: '\boption\b'
  or: '(?:or|and|vs\.?)\b'
  none: '(?:none|nothing(?=\W*$)|n/a|no (?:concessions?|change|amendment)s?)(?: (?:yet|needed|listed|named|raised|so far|this round))?'
  off_topic: 'off[ -]?topic'
  say_yes: '(?:yes|true)\b'
  say_no: '(?:no|false)\b'
  # Claims about the votes. Each needs the seats as its subject, since debates also discuss consensus and majorities.
  unanimity: '\bunanimous(?:ly)?\b|\b(?:reached|achieved|there (?:is|was)) (?:a )?(?:(?:full|clear|strong|broad) )?consensus\b(?! (?:algorithm|protocol|layer))|\bconsensus (?:was|is) (?:reached|clear)|\bno (?:remaining )?dissent\b|\b(?:nobody|no one) (?:dissent|disagree)'
  everyone: '\b(?:(?:all|both|every|each|the)(?: of)?(?: the)?(?: two| three| four| five| \d+)? (?:agents?|seats?|participants?|personas?|panel\w*|debaters?|sides|room|group|them)|(?:all|both)(?: two| three| four| five| \d+)?|everyone|everybody)(?: all| now| ultimately| eventually)? (?:agree[sd]?|concur(?:red)?|chose|voted|converged|settled|favou?red|backed|preferred|recommended)\b|\bthe consensus (?:is|was)\b'
  majority: '\b(?:(?:the|a) majority|most)(?: of the)?(?: agents| seats| participants)? (?:chose|voted|favou?r(?:s|ed)?|prefer(?:s|red)?|back(?:s|ed)?|support(?:s|ed)?)\b'
  at_first: '(?:at first|initially|in round (?:1|one)\b|in the (?:blind |opening |first )+round)'
  chose: '(?:(?:switched|moved|changed) to|chose|voted)\b'
  vote: '\bvoted? (?:was |of |ended )?'
  towards: '(?:on|for|to|that|use|using)\b'
  endorsed: '(?:is|was|as) (?:the )?(?:best|better|right|way|winner|answer)|should be (?:used|chosen)|wins\b|over\b'
  quoted: 'quoted?\b'
  inferred: 'inferred\b'
  not_covered: 'not[ _-]covered\b'

words:
  recommended: Recommended Action
  participants: Participants
  consensus_title: Consensus
  disagreements_title: Key Disagreements
  changed: What the Debate Changed
  risks: Unresolved Risks
  highlights_title: Debate Highlights
  argue_consensus_title: Points of Agreement
  argue_disagreements_title: Points of Genuine Disagreement
  argue_highlights_title: Strongest Arguments
  concessions: Concession Log
  open_questions: Open Questions
  conclusion: Nuanced Conclusion
  gaps: Gaps
  covered: What Was Answered
  sources: Sources
  notes: Notes
  transcript: Full transcript
  synthesis_raw: Synthesis as written, before checking
  chart: Votes by Round
  chart_key: The letter is the option, and the bar is confidence out of 10. A dashed cell was filed by the moderator.
  crux: What would change the answer
  sharpest: Sharpest disagreement
  agent: Agent
  role: Role
  option: Option
  final_option: Final option
  final_confidence: Final confidence
  confidence: Confidence
  weight: Main weight
  lens: Lens
  who: Who
  what: What
  why: Why
  round: Round {number}
  round_column: Round
  consensus: "Consensus: {seats} of {seats} agents chose {option}, each at 8 or more out of 10."
  agreement: "Agreement, short of consensus: {seats} of {seats} agents are on {option}, but not all voted for it at 8 or more out of 10."
  majority: "Majority: {votes} of {seats} agents chose {option}."
  deadlock: "Deadlock: no option has more than half of the {seats} agents. This is a real judgement call."
  examined: "Examined: {gaps} of {questions} questions left a gap."
  stable_split: "A stable disagreement: the seats heard each other and did not move."
  effective: "Only {usable} of {seats} agents gave a usable last turn."
  stands: The earlier decision stands.
  amended: The earlier decision is amended.
  reversed: The earlier decision is reversed.
  undecided: The earlier decision is unsettled, since no option now has a majority.
  new_fact: "New since {parent}: {fact}"
  facts: "Agents: {seats} · Rounds: {rounds} ({reason}) · {date} · Model: {models} · Cost: {cost}"
  unknown: unknown
  converged: converged
  stable: "stable: nobody moved for two rounds"
  nothing_new: nothing new was being said
  synthesis_ready: every objection had an answer
  max_rounds: the round limit
  budget: stopped at the budget
  stopped: stopped by the user
  unfinished: unfinished
  weak: This debate ran on a small embedded model ({model}), so its advice is weak. Do not base a real decision on it.
  incomplete: "Incomplete: there is no synthesis, so this report has only the votes and turns. Run `synthesize {id}` to write it."
  no_recommendation: No recommendation has been written that passes the checks.
  nothing: None recorded.
  no_dissent: No seat ended on another option.
  minority: minority
  mind: "Would change its mind: {text}"
  assigned: argued an assigned side; the vote is its own view
  unlisted: an unlisted option
  filed: filed by the moderator
  excluded: "excluded: {reason}"
  unverified: unverified
  blind: The seats already agreed in the blind first round, before hearing each other.
  later: The seats did not agree in the blind first round. Agreement came later, which is weaker evidence.
  switch: "{agent} moved from {before} to {after} in {turn}"
  persuaded: persuaded by {turn}
  unexplained: "unexplained: it cites no earlier turn by another seat"
  refiled: its earlier vote was only the moderator's reading
  no_switch: Nobody changed option.
  same_model: All seats were the same model, so their agreement is not independent evidence.
  assumed: "The question was vague, so the moderator assumed: {text}"
  dropped: "Statements left out of the synthesis because the transcript does not support them: {count}."
  left_out: The synthesis left out {turns} as off topic.
  not_found: "unverified, since nothing stored matches"
  last_usable: its last usable turn
  amendment: "{agent} would amend the plan: {text}"
  opinion: opinion, not evidence
  uncited: "Results retrieved but not cited: {count}."
  lookup_failed: "The {source} look-up by {agent} failed: {error}"
  quoted: quoted from the context
  inferred: inferred
  not_covered: not covered
  unanswered: unanswered
