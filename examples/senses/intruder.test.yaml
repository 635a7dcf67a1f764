# wily test examples/senses/intruder.test.yaml
assets: watchman.yaml
brain: guard
senses: watchman
dt: 1
ticks: 20

entities:
  - { tick: 0, entity: 0, team: guards }
  # An intruder walks into view, stops, and ducks behind a wall.
  - { tick: 0, entity: 7, team: intruders, position: [20, 0, 0], velocity: [-2, 0, 0] }
  - { tick: 5, entity: 7, velocity: [0, 0, 0] }
  - { tick: 6, entity: 7, blocked: true }
  - { tick: 16, entity: 7, remove: true }

noises:
  # Forgotten by now, he throws a stone.
  - { tick: 14, source: 7, position: [0, 0, 8], range: 20 }

expect:
  - 0 start patrol
  - 4 stop patrol
  - 4 start attack
  - 7 stop attack
  - 7 start search
  - 11 stop search
  - 11 start patrol
  - 14 stop patrol
  - 14 start search
  - 16 stop search
  - 16 start patrol
