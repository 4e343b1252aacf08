seats: {least: 2, usual: 2, most: 20}
parts:
  - {name: advocate, assigned: true}
min_rounds: 2
before:
  - {stage: frame}
each_round:
  - {stage: look_up}
  - {stage: speak, first: case, later: rebuttal}
  - {stage: file}
  - {stage: judge}
after:
  - {stage: write, form: conclusion}
stop: [converged, settled, stable, nothing_new, synthesis_ready]
