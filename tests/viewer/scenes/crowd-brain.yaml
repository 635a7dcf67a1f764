wily: 1

actions: { rest: {}, stroll: {} }

trees:
  citizen:
    sequence: [{ do: rest }, { do: stroll }]
