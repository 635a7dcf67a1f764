# Every field of a script.
assets: ../assets/keep.yaml
brain: guard
senses: watchman
seed: 3
dt: 0.25
ticks: 64
host:
  walk: [{ after: 2, result: success }]
  look: [{ after: 1, result: success }, { after: 1, result: success }, { after: 2, result: failure }]
  hum: [{ after: 0, result: success }]
  bow: [{ after: 1, result: success }]
  fight: [{ after: 1, result: failure }, { after: 1, result: success }]
  flinch: [{ after: 2, result: success }]
  shout: [{ after: 1, result: success }]
stops:
  climb: [{ after: 1 }]
answers:
  way_is_clear: [{ after: 1, value: true }]
set:
  - { tick: 0, keys: { post: [3, 0, 0], self: [0, 0, 0], beds: [{ entity: 21, position: [1, 0, 5], comfort: 0.5 }] } }
  - { tick: 26, keys: { struck: true, mood: wary, basket: 42 } }
  - { tick: 58, keys: { health: 10, basket: null } }
entities:
  - { tick: 0, entity: 0, team: guards, facing: [1, 0, 0] }
  - { tick: 12, entity: 7, team: wolves, position: [13, 0, 0], velocity: [-4, 0, 0] }
  - { tick: 17, entity: 7, blocked: true }
  - { tick: 19, entity: 7, blocked: false }
  - { tick: 24, entity: 7, velocity: [0, 0, 0] }
  - { tick: 30, entity: 7, visible: false }
  - { tick: 34, entity: 7, remove: true }
  - { tick: 36, entity: 8, team: crows, position: [0, 0, 9] }
noises: [{ tick: 38, source: 8, position: [0, 0, 8], loudness: 0.9, range: 20 }]
damage: [{ tick: 26, source: 7, amount: 10 }]
sight: { after: 1 }
expect:
  - 0 start walk
  - 3 start walk
  - 7 start walk
  - 10 start walk
  - 13 start look
  - 14 start walk
  - 14 start shout
  - 15 update walk
  - 16 start walk
  - 17 update walk
  - 19 start walk
  - 20 update walk
  - 21 start walk
  - 22 update walk
  - 23 start fight
  - 24 start fight
  - 25 start fight
  - 26 start flinch
  - 28 start fight
  - 28 start shout
  - 29 start fight
  - 31 start fight
  - 32 start fight
  - 33 start fight
  - 34 start walk
  - 37 start walk
  - 38 stop walk
  - 38 start look
  - 39 start look
  - 41 start look
  - 42 start look
  - 43 start look
  - 45 start look
  - 46 start look
  - 47 start look
  - 49 start look
  - 50 start walk
  - 53 start walk
  - 57 start walk
  - 59 start flee
