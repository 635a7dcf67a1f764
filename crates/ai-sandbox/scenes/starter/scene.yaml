# A scene: a stand-in for the game. Points are [x, y] on the ground, in metres.
# Watch it with `wily run scene.yaml --trace`.
assets: guard.yaml
duration: 60

walls:
  - [[4, 8], [16, 8]]

places:
  gate: [20, 0]
  tower: [0, 0]

agents:
  guard:
    brain: guard
    senses: eyes
    team: guards
    at: tower
    speed: 2
    keys: { gate: gate, tower: tower }
    stats:
      stamina: { drift: -2, range: [0, 100] }

actors:                 # these have no brain, only a script
  thief:
    team: thieves
    at: [18, 20]
    speed: 2
    script:
      - move: [18, 6]
      - { await: guards, within: 5 }
      - { move: [17, 10], speed: 6 }
      - { move: [-30, 14], speed: 6 }

actions:                # what each of the asset's actions does here
  walk: { move: to }
  chase: { move: to, speed: 4, within: 1 }
  look_around: { turn: 360, seconds: 3 }
  rest: { wait: 5, drift: { stamina: 20 } }
