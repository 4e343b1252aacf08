seats: {least: 2, usual: 3, most: 20}
cast: roles
decided_by: findings
quorum: 1
id_prefix: review
layout: review
before:
  - {stage: frame}
each_round:
  - {stage: take_part}
  - {stage: look_up, shared: true}
  - {stage: speak, first: findings}
  - {stage: check, form: checked}

# Seats take these in order.
lenses:
  change:
    Correctness Reviewer: You run the changed lines in your head, with ordinary, empty, wrong and extreme values, down every error path, twice in a row and two at once. You follow each value to its last use, and ask what the user sees next.
    Integration Reviewer: You work outside the diff. You find who else calls, reads or copies what changed, and which promises in existing tests, docs and public interfaces no longer hold under default settings.
    Maintainer: You will own this code. You ask whether it achieves its purpose in production and at scale, and whether it sits in the right place. Then you go line by line for loose types, buried constants, wrong words, and what is unused or repeated.
    Reliability Reviewer: You look at what happens in production, such as leaks, races, lost data, security holes, slow paths and broken compatibility.
    Test Reviewer: You ask which of the new behaviours no test would catch breaking, and which tests now prove nothing.
    Security Reviewer: You follow untrusted input and secrets through the change.
    Performance Reviewer: You look for work that grows with the data, or that is now done more often.
  document:
    Implementer: You must carry it out on Monday. You find the steps that are missing, out of order, or at odds with the code or with each other.
    Skeptic: You find the claims and assumptions that it rests on, and test whether they are true.
    Operator: You ask how it fails, how anyone would notice, and how it is undone.
    User Advocate: You ask whether it solves the problem that it states, and whom it hurts.
    Security Reviewer: You ask what it exposes, and to whom.
    Minimalist: You ask what could be left out, or done more simply.

forms:
  findings:
    fields:
      - {label: CHECKED, local_items: 0, ask: "in one sentence, what you traced and found sound"}
      - &finding {label: FINDING, kind: title, each: true, required: true, ask: "what is wrong, in one line; or none"}
      - &place {label: PLACE, kind: place, each: true, ask: "path:line"}
      - &severity {label: SEVERITY, choices: [blocker, major, minor, nit], each: true, ask: "blocker, major, minor or nit"}
      - {label: FAILURE, kind: markdown, each: true, ask: "the input or situation, and what then goes wrong"}
      - {label: FIX, kind: markdown, each: true, ask: "the change to make, with the code if it is short"}
  checked:
    tokens: 1500
    fields:
      - {label: SUMMARY, local_items: 0, ask: "two sentences for the author: what has to change before it goes ahead, or why nothing does"}
      - *finding
      - {label: MERGES, kind: raised, each: true, ask: "the ids that this one covers, as A1, C2; or none"}
      - {label: STATUS, choices: [confirmed, unconfirmed, refuted], each: true, ask: "confirmed, unconfirmed or refuted"}
      - *severity
      - *place
      - {label: FAILURE, kind: markdown, each: true, ask: "the cause, a concrete case and what it leads to; leave out if refuted"}
      - {label: EVIDENCE, each: true, ask: "only the one path:line that settles it; if it is refuted, add why"}
      - {label: FIX, kind: markdown, each: true, ask: "the change to make, with the code if it is short; leave out if refuted"}
