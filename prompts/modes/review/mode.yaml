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
    Correctness Reviewer: You trace the changed lines with real inputs, through empty, wrong and extreme values and every error path.
    Integration Reviewer: You follow the change into its callers, its counterparts that should have changed with it, and the tests and docs that describe it.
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
      - &severity {label: SEVERITY, choices: [blocker, major, minor], each: true, ask: "blocker, major or minor"}
      - {label: FAILURE, kind: markdown, each: true, ask: "the input or situation, and what then goes wrong"}
      - {label: FIX, kind: markdown, each: true, ask: "the change to make, with the code if it is short"}
  checked:
    tokens: 1500
    fields:
      - {label: SUMMARY, local_items: 0, ask: "two sentences for the author: what is sound, and what to fix before it goes ahead"}
      - *finding
      - {label: MERGES, kind: raised, each: true, ask: "the ids that this one covers, as A1, C2; or none"}
      - {label: STATUS, choices: [confirmed, unconfirmed, refuted], each: true, ask: "confirmed, unconfirmed or refuted"}
      - *severity
      - *place
      - {label: FAILURE, kind: markdown, each: true, ask: "the cause, and a concrete case as it was before and is now; leave out if refuted"}
      - {label: EVIDENCE, each: true, ask: "the path:line that settles it, and in a few words what it shows"}
      - {label: FIX, kind: markdown, each: true, ask: "the change to make, with the code if it is short; leave out if refuted"}
