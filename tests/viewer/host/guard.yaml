wily: 1
keys: { alarm: bool, stamina: float, mood: float, enemy: entity }
actions: { hide: {}, watch: {}, sulk: {} }
senses:
  eyes: { sight: { radius: 10, line_of_sight: false }, bind: { threat: { target: enemy } } }
trees:
  guard:
    priority:
      - { while: alarm and stamina > 0, do: hide }
      - { while: mood < 0, do: sulk }
      - { if: enemy is set, do: watch }
