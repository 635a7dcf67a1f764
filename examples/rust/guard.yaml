wily: 1

keys:
  health: { type: float, default: 100 }

actions:
  flee: {}
  patrol: {}

trees:
  guard:
    priority:
      - { if: health < 25, while: health < 60, do: flee }
      - sequence: [{ do: patrol }, { wait: [1, 3] }]
