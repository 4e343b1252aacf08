seats: {least: 3, usual: 3, most: 20}
steps:
  - {first: case, later: rebuttal}
