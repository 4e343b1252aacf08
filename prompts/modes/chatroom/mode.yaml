seats: {least: 2, usual: 3, most: 20}
cast: roles
id_prefix: chat
layout: chatroom
before:
  - {stage: frame}
each_round:
  - {stage: look_up, shared: true}
  - {stage: speak, first: opening, later: response}
  - {stage: file}
after:
  - {stage: write, form: synthesis}
stop: [converged, settled, stable]
