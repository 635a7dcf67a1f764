# A colony of 200, with fewer beds, logs, benches and posts than takers. A day lasts six minutes.
assets: [colonist.yaml, work.yaml]
dt: 0.25
duration: 360
drift_every: 3

places:
  square: [[-15, -12], [15, 12]]
  houses: [[-40, -20], [-18, 20]]
  forest: [[25, 15], [45, 35]]
  workshop: [[16, -14], [28, -4]]
  fence: [[-30, 28], [15, 30]]

keys: { hour: 15, canteen: [-8, -14], woodpile: [20, 0], store: [14, -16], wood_in_pile: 12 }

props:
  beds: [{ count: 180, at: houses }]
  logs: [{ count: 50, at: forest }]
  benches: [{ count: 40, at: workshop }]
  posts: [{ count: 20, at: fence }]

agents:
  hauler:
    count: 100
    brain: hauler
    senses: colonist
    at: square
    speed: [1.8, 2.4]
    keys: &day_keys { hunger: [0, 70], fatigue: [30, 95], loneliness: [0, 70], diligence: [0, 1] }
    stats: &needs
      hunger: { drift: 0.3, range: [0, 100] }
      fatigue: { drift: 0.25, range: [0, 100] }
      loneliness: { drift: 0.3, range: [0, 100] }
  crafter:
    count: 70
    brain: crafter
    senses: colonist
    at: square
    speed: [1.8, 2.4]
    keys: *day_keys
    stats: *needs
  guard:
    count: 30
    brain: guard
    senses: colonist
    at: houses
    speed: [1.8, 2.4]
    keys: { night_shift: true, hunger: [0, 50], fatigue: [20, 40], loneliness: [0, 70], diligence: [0.5, 1] }
    stats: *needs

events:
  - { every: 15, do: { add: { hour: 1 } } }
  - { at: 135, every: 360, do: { set: { hour: 0 } } }

# Whatever is done with a thing fails unless the thing is at hand.
actions:
  walk: { move: to, within: 0.5 }
  eat: [{ wait: 6 }, { set: { hunger: 0 } }]
  sleep: [{ reach: bed }, { wait: forever, drift: { fatigue: -1.2 } }]
  loaf: [{ move: square }, { wait: [5, 15] }]
  approach: { move: whom, within: 1.5 }
  chat:
    - { reach: to, within: 2 }
    - wait: [5, 8]
    - set: { loneliness: 0 }
    - { set: { loneliness: 0 }, on: to }
  listen: [{ face: to }, { wait: forever }]

  pick_up: [{ wait: 1 }, { pick_up: log }]
  # The log becomes wood in the pile, and its prop serves as the next to be felled.
  stack: [{ reach: woodpile }, { wait: 1 }, { put_down: log, at: forest }, { add: { wood_in_pile: 1 } }]
  take_wood: [{ reach: woodpile }, { wait: 1 }, { add: { wood_in_pile: -1, wood: 1 } }]
  saw: [{ reach: bench }, { wait: 3 }, { add: { wood: -1, planks: 2 } }]
  assemble: [{ reach: bench }, { wait: 5 }, { add: { planks: -3 } }, { set: { has_chair: true } }]
  deliver: [{ reach: store }, { wait: 1 }]
  stand_watch: [{ reach: post }, { turn: 360, seconds: 30 }]
