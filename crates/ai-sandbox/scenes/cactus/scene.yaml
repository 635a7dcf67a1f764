# A cactus, a food shack, a walled oasis with two doors, and a player who spoils the second meal.
assets: cactus.yaml
duration: 200

walls:
  - [[20, 4], [20, -4]]                             # between the doors
  - [[20, 6], [20, 14], [36, 14], [36, -14], [20, -14], [20, -9]]

places:
  shack: [-15, 8]
  small_door: [19, 5]
  big_door: [19, -6.5]
  oasis: [28, 0]

keys: { shack: shack, small_door: small_door, big_door: big_door, oasis: oasis }

agents:
  cactus:
    brain: cactus
    senses: cactus
    team: cacti
    at: [0, 0]
    speed: 3.5
    keys: { health: 55, stamina: 60 }
    stats:
      health: { drift: -1, range: [0, 100] }
      stamina: { drift: -0.8, range: [0, 100] }

actors:
  player:
    team: players
    at: [-35, 8]
    speed: 6
    script:
      - wait: 112
      - move: [-22, 8]
      - { await: cacti, within: 2 }
      - wait: 2.5                                   # takes a few blows,
      - move: [-28, 8]                              # steps out of reach,
      - { await: cacti, within: 2 }
      - wait: 1.5
      - move: [-80, 8]                              # and runs away

actions:
  relax: { wait: 5 }
  wander: { wander: 10 }
  walk: { move: to }
  eat: { wait: 5, drift: { health: 16 } }
  rest: { wait: 5, drift: { stamina: 20 } }
  chase: { move: quarry, within: 1.5 }
  attack: [{ face: victim }, { wait: 1 }]
