# Played by scenario.rs, scenario.c, scenario.cpp and Scenario.cs, which must all print the same.
wily: 1

keys:
  hunger: float
  has_food: bool
  enemy: entity
  last_seen: vec3
  can_see: bool
  gate_open: { type: bool, ask: { max_age: 0.5 } }

actions:
  chase: { whom: entity, to: vec3 }
  climb: { slow_stop: 2 }
  patrol: {}
  buy_food: {}
  eat: {}

teams:
  guards: { hostile: intruders }
  intruders: {}

senses:
  eyes:
    every: 0
    detect: hostile
    sight: { radius: 8, full_angle: 140 }
    bind:
      threat: { target: enemy, position: last_seen, visible: can_see }

trees:
  guard:
    priority:
      - { while: can_see, do: chase, with: { whom: enemy, to: last_seen }, track: true }
      - { if: hunger > 70, run: get_fed }
      - run: leisure

utility:
  leisure:
    pick: weighted
    options:
      patrol: { consider: { fed: { input: hunger, range: [120, 0] } } }
      climb: { if: gate_open, weight: 2 }
      rest: { weight: 0.2, wait: [0.2, 0.6] }

goap:
  get_fed:
    goals:
      fed: { want: [hunger < 20] }
    actions:
      buy_food: { gives: [has_food], apply: true }
      eat: { needs: [has_food], gives: [hunger = 0, not has_food], apply: true }
