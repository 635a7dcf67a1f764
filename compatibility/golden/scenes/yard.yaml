# Every field and every step of a scene.
assets: [../assets/keep.json]
seed: 5
dt: 0.1
duration: 30
drift_every: 0.5
up: z
units_per_metre: 100
walls:
  - [[6, 2], [6, 8], [9, 8]]
places:
  gate: [4, 0]
  market: [[10, 10], [12, 12]]
keys: { wind: [0, 1] }
agents:
  guard:
    count: 2
    brain: guard
    senses: watchman
    team: guards
    group: watch
    at: [[-1, -1], [1, 1]]
    facing: [1, 0]
    speed: [2, 3]
    keys: { post: gate, rounds: null, mood: wary }
  baker:
    brain: villager
    team: villagers
    at: market
    think_every: 0.2
    keys: { hunger: [60, 70], coins: 1 }
    stats: { hunger: { drift: 2, range: [0, 100] } }
  thief: { brain: climber, at: [-8, 0] }
actors:
  wolf:
    team: wolves
    at: [20, 0]
    speed: 3
    loop: true
    script:
      - { wait: 6 }
      - { visible: true }
      - { move: guard_1, within: 1, speed: 4 }
      - { await: guards, within: 3 }
      - { damage: guard_1, amount: 5 }
      - { add: { health: -40 }, on: guard_1 }
      - { set: { struck: true }, on: guard_1 }
      - { wait: 1 }
      - { flee: gate, distance: 8, speed: 5 }
      - { visible: false }
      - { teleport: [20, 0] }
props:
  beds:
    - { count: 2, at: [[0, 10], [4, 12]], fields: { comfort: [0.7, 1] } }
    - { name: hammock, at: [2, 14], fields: { comfort: 0.3, taken: false } }
actions:
  walk: { move: to, within: 0.5 }
  fight: [{ face: foe }, { reach: foe, within: 3 }, { wait: 0.5 }, { fail: 0.3 }]
  climb: { wait: forever }
  sleep: [{ claim: spot, field: taken }, { move: spot }, { wait: 2, drift: { health: 1 } }]
  flee: { flee: wolf }
  flinch: { wait: 0.2 }
  shout: [{ noise: 15, loudness: 0.8 }, { wait: 0.3 }]
  look: { turn: 90, seconds: 0.5 }
  hum: { wait: [0.2, 0.6] }
  bow: { wait: 0.3 }
  work: { wait: 1 }
  buy: { wait: 0.5 }
  eat: { wait: 0.5 }
  travel: { wander: 2, speed: 2 }
  rest: [{ set: { afraid: { line_to: wolf } } }, { wait: 1 }]
slow_stops: { climb: 0.3 }
answers: { way_is_clear: { route_to: market } }
events:
  - { at: 3, who: thief, do: { set: { afraid: true } } }
  - { at: 5, do: { change: hammock, fields: { comfort: 0.9 } } }
  - { at: 25, do: { remove: hammock } }
  - { every: 10, who: guard, do: [{ fail: 0.5 }, { add: { health: 5 } }] }
