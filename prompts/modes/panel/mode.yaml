seats: {least: 3, usual: 3, most: 20}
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
