seats: {least: 2, usual: 2, most: 2}
parts:
  - {name: questioner}
  - {name: defender}
decided_by: gaps
min_rounds: 2
before:
  - {stage: frame}
each_round:
  - {stage: look_up, parts: [questioner]}
  - {stage: speak, parts: [questioner], first: questions}
  - {stage: look_up, parts: [defender]}
  - {stage: speak, parts: [defender], first: answers}
  - {stage: judge}
after:
  - {stage: write, form: conclusion}
stop: [stable, nothing_new, synthesis_ready]
