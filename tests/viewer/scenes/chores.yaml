wily: 1
keys: { unrelated: int, laps: int, spare: float }
actions: { sweep: {}, mop: {}, dust: {}, rest: {}, loiter: {} }
trees:
  cleaner:
    sequence:
      - run: clean_the_whole_of_the_ground_floor
      - do: rest
      - set: { laps: laps + 1, spare: spare }
  clean_the_whole_of_the_ground_floor:
    sequence: [{ do: sweep }, { do: mop }, { do: dust }]
  idler: { while: unrelated == 0, do: loiter }
