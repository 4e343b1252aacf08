seats: {least: 2, usual: 2, most: 20}
parts:
  - {name: advocate, assigned: true}
steps:
  - {first: case, later: rebuttal}
