# Every planner, curve and sense, with random draws, an asked key and shared state.
wily: 1

keys:
  hunger: { type: float, default: 40 }
  coins: int
  has_food: bool
  alarm: { type: bool, scope: group }
  bell: { type: trigger, scope: world }
  way_is_clear: { type: bool, ask: { max_age: 1, timeout: 1 } }
  enemy: entity
  last_seen: vec3
  can_see: bool
  noise_at: vec3
  hurt: trigger
  neighbours: { type: list, fields: { distance: float } }
  company: int
  rumours: int

actions:
  move_to: { to: vec3 }
  greet: { whom: entity }
  attack: { victim: entity, slow_stop: 0.5 }
  flinch: {}
  throw: {}
  eat: {}
  buy: {}
  work: {}
  rest: {}
  stroll: {}
  sing: {}

cooldowns:
  grenade: { seconds: 2, scope: group, from: start }

teams:
  town: { hostile: raiders }
  raiders: { hostile: town }

senses:
  watchful:
    every: 0.5
    memory: 2
    sight: { radius: 7, lose_radius: 8, full_angle: 140, detect: hostile }
    hearing: { threshold: 0.1 }
    damage: {}
    team: { radius: 6, detect: hostile }
    proximity: { beside: { radius: 4, detect: friendly } }
    bind:
      threat: { from: sight, target: enemy, position: last_seen, visible: can_see }
      noise: { from: hearing, best: candidate.strength, position: noise_at }
      pain: { from: damage, gained: hurt }
      gossip: { from: team, count: rumours }
      friends: { from: beside, list: neighbours, count: company }

trees:
  guard:
    priority:
      - { if: hurt, do: flinch }
      - while: can_see
        sequence:
          - set: { alarm: true }
          - parallel:
              - { do: attack, with: { victim: enemy }, track: true }
              - { cooldown: { shared: grenade }, chance: 0.5, do: throw }
      - { if: (alarm or rumours > 0) and way_is_clear, cooldown: [1, 2], do: move_to, with: { to: last_seen } }
      - { cooldown: 3, do: move_to, with: { to: noise_at }, track: true }
      - random: [{ wait: [0.25, 1] }, { do: stroll, weight: 2 }]
  walker:
    priority:
      - { while: hunger > 70, do: eat }
      - sequence: [{ do: stroll }, { do: rest }]

utility:
  villager:
    every: 0.5
    options:
      dine:
        hold: true
        consider: { hungry: { input: hunger, range: [0, 100], curve: { logistic: { steepness: 9, midpoint: 0.5 } } } }
        run: get_fed
      greet:
        for_each: friend in neighbours
        cooldown: 2
        consider: { near: { input: friend.distance, range: [4, 0], curve: { power: { exponent: 1.7 } } } }
        with: { whom: friend }
      sing: { tier: 1, if: bell }
      stroll:
        consider:
          crowded: { input: company, range: [0, 5], curve: { gaussian: { center: 0.3, width: 0.35 } } }
          fed: { input: hunger, range: [100, 0], curve: { logit: { steepness: 7, midpoint: 0.4 } } }
      rest:
        consider: { rich: { input: coins, range: [0, 6], curve: { points: [[0, 0.1], [0.5, 0.5], [1, 0.3]] } } }
  idler:
    every: 0
    options:
      eat: { consider: { hungry: { input: hunger, range: [0, 100], curve: { power: { exponent: 2.5 } } } } }
      rest: { consider: { fed: { input: hunger, range: [0, 100], curve: { gaussian: { center: 0, width: 0.3 } } } } }

goap:
  get_fed:
    goals:
      fed: { want: [hunger < 20] }
    actions:
      eat: { needs: [has_food], gives: [hunger = 0, not has_food], apply: true }
      buy: { needs: [coins >= 3], gives: [has_food, coins -= 3], apply: true }
      work: { gives: [coins += 1], cost: 1 + hunger / 30, apply: true }
