seats: {least: 2, usual: 2, most: 2}
parts:
  - {name: for, assigned: true}
  - {name: against, assigned: true}
steps:
  - {first: case, later: rebuttal}
