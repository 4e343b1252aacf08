seats: {least: 2, usual: 2, most: 2}
outcome: examined
parts:
  - {name: questioner}
  - {name: defender}
steps:
  - {parts: [questioner], first: questions}
  - {parts: [defender], first: answers}
