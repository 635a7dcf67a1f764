wily: 1

keys:
  nearest: entity

actions:
  stand: {}

teams:
  lookouts: { hostile: walkers }
  walkers: {}

senses:
  eyes:
    every: 0
    memory: 5
    capacity: 64 # more than anyone meets, so that nothing is dropped
    sight: { radius: 10, lose_radius: 12, full_angle: 120, line_of_sight: false, detect: hostile }
    bind:
      threat: { target: nearest }

trees:
  lookout: { do: stand }
