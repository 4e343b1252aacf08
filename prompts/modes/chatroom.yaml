style: chatroom
seats: {least: 2, usual: 3, most: 20}
steps:
  - {first: opening, later: response}
