name: English
# Counted in a question to guess its language.
markers: '\b(?:the|should|we|is|or|our|what|which|how|to|of|and)\b'

# Other spellings of the labels in forms.yaml.
labels:
  POSITION: [FINAL POSITION, UPDATED POSITION]
  ARGUMENTS: [REASONING, ARGUMENT, KEY ARGUMENTS]
  REFINED PROPOSAL: [PROPOSAL, REVISED PROPOSAL]
  OPTION: [FINAL OPTION, MY OPTION, CHOSEN OPTION, VOTE]
  CONFIDENCE: [CONFIDENCE LEVEL, CONFIDENCE SCORE, FINAL CONFIDENCE, MY CONFIDENCE, UPDATED CONFIDENCE, OVERALL CONFIDENCE]
  WOULD CHANGE MY MIND: [WHAT WOULD CHANGE MY MIND]
  CONCESSION: [CONCESSIONS]
  LOOKUPS: [LOOK UPS]
  RECOMMENDATION: [RECOMMENDED ACTION]
  DISAGREEMENTS: [KEY DISAGREEMENTS]
  RISKS: [UNRESOLVED RISKS]
  CONCLUSION: [NUANCED CONCLUSION, RECOMMENDATION]

# The words that a form asks for, in any case. Nothing else in a reply is interpreted.
keywords:
  out_of: [out of, of]
  because: [because]
  new: [new option, new]
  option: [option]
  none: [none, nothing, n/a]
  off_topic: [off topic, off-topic]
  'yes': ['yes', 'true']
  'no': ['no', 'false']
  quoted: [quoted, quote]
  inferred: [inferred]
  not_covered: [not covered, not_covered, not-covered]
  wrong: [wrong]
  contradictory: [contradictory]

# How the grammar opens the sentences that must agree with a vote.
openings:
  choose: 'The best choice is “{option}”, because '
  reconsider: 'If '
  options: you could either
  first_step: 'The first step is to '
  choose_if: 'Choose “{option}” if '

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
  synthesis_raw: Synthesis as written
  chart: Votes by Round
  agent: Agent
  lens: Lens
  round: Round {number}
  consensus: 'Consensus: {seats} of {seats} AI agents chose {option}'
  agreement: 'Agreement: {seats} of {seats} AI agents chose {option}'
  majority: 'Majority: {votes} of {seats} AI agents chose {option}'
  deadlock: 'Deadlock: no option has more than half of the {seats} agents'
  examined: 'Examined: {gaps} of {questions} questions found a gap or a fault'
  effective: Only {usable} of {seats} agents gave a usable last turn.
  stands: The earlier decision stands.
  amended: The earlier decision is amended.
  reversed: The earlier decision is reversed.
  undecided: The earlier decision is unsettled, since no option now has a majority.
  new_fact: 'New since then: {fact}'
  facts: 'Agents: {seats} · Rounds: {rounds} ({reason}) · {date} · Model: {models} · Cost: {cost}'
  unknown: unknown
  converged: converged
  stable: 'stable: nobody moved for two rounds'
  nothing_new: nothing new was being said
  synthesis_ready: every objection had an answer
  max_rounds: the round limit
  budget: stopped at the budget
  stopped: stopped by the user
  unfinished: unfinished
  weak: This debate ran on a small embedded model ({model}), so its advice is weak. Do not base a real decision on it.
  no_synthesis: 'Incomplete: there is no synthesis, so this report has only the votes and turns. Run `synthesize {id}` to write it.'
  nothing: None recorded.
  mind: 'Would change its mind: {text}'
  unlisted: an unlisted option
  filed: filed by the moderator
  excluded: 'excluded: {reason}'
  blind: Each answered before seeing the others (confidence {confidence}).
  later: Reached only after debate (confidence {confidence}).
  switch: '{agent} moved from “{before}” to “{after}”'
  persuaded: persuaded by {agent}
  unexplained: 'unexplained: it cites no earlier turn by another seat'
  refiled: its earlier vote was only the moderator's reading
  no_switch: Nobody changed option.
  same_model: All seats were the same model, so their agreement is not independent evidence.
  assumed: 'Assumed: {text}'
  last_usable: its last usable turn
  amendment: '{agent} would amend the plan: {text}'
  opinion: opinion, not evidence
  lookup_failed: 'The {source} look-up by {agent} failed: {error}'
  chart_key: The colour is the option, and the bar is confidence out of 10. A dashed cell was filed by the moderator.
  commit_messages: Commit messages
  contents: Contents
  back_to: Back to
  top: Top
  decided_before: What was decided before
  earlier_report: Open the earlier report
  part_number: Part {number}
  you_said: Before this round, you said
  plainly: '{outcome}.'
  conditionally: '{outcome}, with conditions.'
  still_differ: They still differ.
  judgement_call: They still differ, so this is a real judgement call.
  only_if: 'Only if: {text} ({agent})'
  rider: 'The vote came with these words: {text} ({agent})'
  departs: 'This advice departs from the vote. Its writer recommends: {text}'
  not_unanimous: The writer says that all agents agree, but the count shows that they do not.
  material: 'Material: {names}'
  and_more: '{names} and {count} more'
  clarified: 'You added: {text}'
  model: Model
  final_vote: Final vote
  settled: all named the same option
  conceded: '{agent} to {to}'
  no_such_turn: 'unverified: there is no usable turn {text}'
  no_such_source: 'unverified: {text} was not retrieved'
  no_such_line: 'unverified: {text} was not shown to the agents'
  misquoted: 'unverified: “{text}” is not in what it cites'
  shortened: 'unverified: “{text}” leaves words out'
  withheld: 'Not shown to the agents ({reason}): {names}'
  masked: 'Secrets masked: {names}'
  probe_quoted: Quoted from the context
  probe_inferred: Inferred
  probe_not_covered: Not covered
  probe_wrong: Wrong
  probe_contradictory: Contradicts itself
  probe_misquoted: Said to be quoted, but not in the context
  probe_unmarked: Answered without saying on what basis
  probe_unanswered: Unanswered
  approve: Approve
  request_changes: Request changes
  incomplete: Incomplete
  review_title: Review of {name}
  focus: 'Focus: {text}'
  review_facts: 'Agents: {seats} · Parts: {rounds} · {date} · Model: {models} · Cost: {cost}'
  empty_change: There is no change to review.
  found: 'Findings: {counts}.'
  found_nothing: No findings.
  blocker: blocker
  major: major
  minor: minor
  confirmed: confirmed
  unconfirmed: unconfirmed
  refuted: refuted
  no_evidence: the checker gave no line that settles it
  unchecked: the checker did not deal with it
  still_open: still open
  new: new
  fixed: fixed
  optional_title: Minor and Optional
  fixed_title: Fixed
  ruled_out: Ruled Out
  evidence: see {text}
  fix: Fix
  checker: The checker
  found_by: found by {count} of {seats} reviewers
  by_checker: found by the checker
  by_code: found by the program
  lacks_seat: A reviewer gave no usable reply.
  lacks_checker: The checker gave no usable reply.
  lacks_part: Some of the change was not reviewed.
  secret_title: The change touches a secret file
  secret_detail: Files of this kind usually hold credentials, so its content was withheld and nobody reviewed it.
  secret_fix: Keep it out of the repository, and replace any credential that was ever committed.
  mapped: '{name} (a map of {count} files)'
  read: 'Read: {names}'
  searched: 'Searched for: {names}'
  no_lookups: Nothing was looked up, so the agents saw only the map of the folder.
  crosses_vendors: The agreement crosses vendors ({vendors}).
  one_vendor: Only one vendor backs it ({vendors}).
  earlier_decision: This reopens {id}, which chose “{option}”.
  earlier_debate: This reopens {id}.
  known_fact: 'Already known: {fact}'
  remark: 'Before round {number}, you said: {text}'
  followup: Follow-up
  option: Option
  mean_place: Mean place
  places: Places given
  differ_most: 'The agents differ most on “{option}”:'
  crux_title: What Would Change the Answer
