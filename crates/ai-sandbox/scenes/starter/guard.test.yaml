# A script: a regression test of the brain alone. Run it with `wily test guard.test.yaml`.
assets: guard.yaml
brain: guard
dt: 0.25
ticks: 20

host:                   # how each action ends, and after how many ticks
  walk: [{ after: 8, result: success }]
  chase: [{ after: 4, result: success }]

set:
  - { tick: 0, keys: { gate: [20, 0, 0], tower: [0, 0, 0] } }
  - { tick: 10, keys: { intruder: 7, last_seen: [18, 0, 6] } }
  - { tick: 16, keys: { intruder: null, stamina: 10 } }

expect:
  - 0 start walk
  - 8 start walk
  - 10 stop walk
  - 10 start chase
  - 14 start look_around
  - 16 stop look_around
  - 16 start rest
