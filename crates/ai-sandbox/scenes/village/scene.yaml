# A village of 300: villagers, two squads of guards and a miller. An intruder keeps coming back.
assets: [common.yaml, guards.yaml, villagers.yaml, miller.yaml]
duration: 120

walls:
  - [[-30, 46], [6, 46]]                                  # the north wall, which the intruder runs behind
  - [[-12, -6], [-12, 6], [-4, 6], [-4, -6], [-12, -6]]   # the hall
  - [[14, -14], [14, 2]]                                  # the market's back wall

places:
  west_houses: [[-55, -25], [-20, 25]]
  east_houses: [[30, -25], [55, 25]]
  fields: [[-30, -38], [30, -28]]
  storehouse: [4, 38]

props:
  beds:
    - { count: 36, at: west_houses, fields: { comfort: [0.4, 1] } }
    - { count: 36, at: east_houses, fields: { comfort: [0.4, 1] } }
  stalls:
    - { name: baker, at: [18, -6], fields: { queue: 2, open: true } }
    - { name: butcher, at: [-16, 0], fields: { queue: 4, open: true } }
    - { name: grocer, at: [2, 14], fields: { queue: 1, open: true } }
    - { name: fishmonger, at: [0, -20], fields: { queue: 3, open: true } }

agents:
  west_villager:
    count: 150
    brain: villager
    senses: ears
    team: villagers
    at: west_houses
    speed: [1.3, 1.8]
    keys: &villager_keys { home: self, workplace: fields, hunger: [0, 70], fatigue: [0, 75], coins: [0, 5] }
    stats: &villager_stats
      hunger: { drift: 0.3, range: [0, 100] }
      fatigue: { drift: 0.15, range: [0, 100] }
  east_villager:
    count: 141
    brain: villager
    senses: ears
    team: villagers
    at: east_houses
    speed: [1.3, 1.8]
    keys: *villager_keys
    stats: *villager_stats
  north_guard:
    count: 4
    brain: guard
    senses: watchman
    team: guards
    group: north_squad
    at: [[-40, 28], [-10, 34]]
    keys: { post_a: [[10, 30], [24, 36]], post_b: [[-50, 28], [-30, 34]] }
  south_guard:
    count: 4
    brain: guard
    senses: watchman
    team: guards
    group: south_squad
    at: [[-40, -44], [40, -40]]
    keys: { post_a: [[30, -44], [50, -40]], post_b: [[-50, -44], [-30, -40]] }
  miller:
    brain: miller
    team: villagers
    at: [0, 22]
    keys: { mill: [-10, 22], granary: [19, 22] }

actors:
  intruder:
    team: intruders
    at: [12, 70]
    speed: 3
    loop: true
    script:
      - move: storehouse
      - { await: guards, within: 6 }
      - { move: [8, 48], speed: 7 }                       # round the end of the wall,
      - { move: [-28, 48], speed: 7 }                     # along the back of it,
      - { move: [-40, 90], speed: 7 }                     # and away into the woods
      - visible: false
      - wait: [30, 60]
      - move: [12, 70]
      - visible: true

events:
  - { at: 60, every: 240, do: { change: baker, fields: { open: false } } }
  - { at: 120, every: 240, do: { change: baker, fields: { open: true } } }

actions:
  walk: { move: to }
  run: { move: to, speed: 4 }

  call_allies: [{ noise: 25 }, { wait: 0.5 }]
  chase: { move: to, speed: 4, within: 1.5 }
  challenge: { wait: 1 }
  look_around: { turn: 360, seconds: 4 }

  hide: { wait: [5, 10] }
  stroll: [{ wander: 10 }, { wait: [2, 6] }]
  sleep: [{ move: bed }, { wait: 20, drift: { fatigue: -5 } }]
  work: [{ wait: [4, 8] }, { add: { coins: 1 } }]
  buy_food:
    - { move: stall, within: 1.5 }
    - wait: 2
    - add: { coins: -2 }
    - set: { has_food: true }
  eat: [{ wait: 4 }, { set: { hunger: 0, has_food: false } }]

  grind_flour: [{ move: at }, { wait: 6 }]
  fetch_grain: [{ move: at }, { wait: 3 }]
