# Every construct of version 1 of the asset format. keep.json says the same.
wily: 1

keys:
  health: { type: float, default: 100 }
  hunger: float
  coins: int
  rounds: { type: int, default: null }
  afraid: bool
  has_food: bool
  at_home: { type: bool, default: true }
  at_market: bool
  mood: { type: enum, values: [easy, wary], default: easy }
  struck: trigger
  post: { type: vec3, default: [4, 0, 0] }
  wind: { type: vec3, direction: true, scope: world, default: [1, 0, 0] }
  alarm: { type: bool, scope: group }
  way_is_clear: { type: bool, scope: agent, ask: { max_age: 0.5, timeout: 1 } }
  beds: { type: list, scope: world, fields: { comfort: float, taken: bool } }
  basket: entity
  enemy: entity
  enemy_at: vec3
  enemies: int
  spotted: trigger
  escaped: trigger
  foes: { type: list, fields: { visible: bool, distance: float } }
  in_view: bool
  in_reach: bool
  is_foe: bool
  is_friend: bool
  lost_for: float
  gap: float
  loudness: float
  harm: float

beliefs:
  wounded: health < 30
  at_post: distance(self, post) <= 1.5
  in_danger: wounded or (enemy is set and not at_post)
  見張り中: mood == wary and enemies != 0

actions:
  walk: { to: vec3, pace: { type: enum, values: [slow, quick], default: slow } }
  fight: { foe: entity, force: { type: float, default: 0.5 }, blows: { type: int, default: 1 }, fair: bool }
  climb: { slow_stop: 0.5 }
  sleep: { spot: entity }
  flee: {}
  flinch: {}
  shout: {}
  look: {}
  hum: {}
  bow: {}
  work: {}
  buy: {}
  eat: {}
  travel: {}
  rest: {}

cooldowns:
  horn: { seconds: 3, scope: group, from: start }
  bell: { seconds: [1, 2], scope: world, from: end }

teams:
  guards: { hostile: [wolves], friendly: villagers, neutral: [crows] }
  villagers: { friendly: [guards] }
  wolves: { hostile: [guards, villagers] }
  crows: {}

senses:
  watchman:
    every: 0.2
    memory: 2
    detect: [hostile, neutral, villagers]
    capacity: 4
    far: [{ beyond: 50, every: 1 }]
    sight: { radius: 12, lose_radius: 14, full_angle: 140, line_of_sight: true, timeout: 1, every: 0.1, memory: 1, detect: hostile }
    hearing: { threshold: 0.1, radius: 40, memory: 3, detect: [hostile, neutral] }
    damage: { memory: 4, detect: hostile }
    proximity:
      reach: { radius: 2, lose_radius: 2.5, every: 0.3, memory: 0.5, detect: hostile }
    team: { radius: 30, every: 0.5, memory: 1, detect: hostile }
    bind:
      threat:
        from: [sight, damage, team]
        detect: hostile
        remembered: true
        best: candidate.damage + 10 / (1 + candidate.distance)
        margin: 0.2
        target: enemy
        position: enemy_at
        count: enemies
        gained: spotted
        lost: escaped
        list: foes
        visible: in_view
        hostile: is_foe
        friendly: is_friend
        age: lost_for
        distance: gap
        damage: harm
      near: { from: proximity, remembered: false, sensed: in_reach }
      noise: { from: hearing, strength: loudness }

trees:
  guard:
    retry_after: 0.25
    priority:
      - { name: retreat, while: wounded and way_is_clear, do: flee }
      - { if: struck, uninterruptible: true, finally: { mood: wary }, do: flinch }
      - name: engage
        while: enemy is set
        services: [{ every: 0.5, set: { alarm: 見張り中 or in_view } }]
        parallel:
          - timeout: 2
            selector:
              - if: in_reach
                retry: 2
                do: fight
                with: { foe: enemy, force: "clamp(health / 100, 0.1, 1)", blows: "max(1, count(foes))", fair: not in_danger }
              - { do: walk, track: true, with: { to: enemy_at, pace: quick } }
          - { loop: true, cooldown: { shared: horn }, do: shout }
          - sequence: [{ until: escaped }, { log: lost him }]
      - { while: loudness > 0.2, retry: forever, do: look }
      - run: rounds
  rounds:
    sequence:
      - set: { rounds: 1, mood: easy }
      - { run: visit, with: { place: post } }
      - { run: visit, with: { place: [0, 0, 4], pause: "min(abs(-rounds) * 0.3, 1e1) - 0.1" } }
      - { result: invert, check: rounds >= 2 }
      - { result: success, chance: 0.5, repeat: 2, do: look }
      - selector:
          - { result: failure, cooldown: { shared: bell }, do: hum }
          - { cooldown: { seconds: [1, 2], from: success }, do: climb }
          - finish: success
      - random: [{ weight: 3, wait: [0.1, 0.3] }, { cooldown: 0.5, do: bow }, { finish: failure }]
      - clear: rounds
  visit:
    params: { place: vec3, pause: { type: float, default: 0.2 } }
    sequence: [{ do: walk, with: { to: place } }, { wait: pause }]
  ceremony: { repeat: forever, do: bow }
  climber: { priority: [{ while: afraid, do: flee }, { do: climb }] }
  fickle: { priority: [{ while: afraid, do: flee }, { do: rest }] }

utility:
  villager:
    every: 0.3
    commitment: 0.1
    retry_after: 0.4
    pick: best
    options:
      hide: { tier: 1, if: alarm, hold: true, do: flee }
      dine:
        consider:
          hungry: { input: hunger, range: [20, 100], curve: { logistic: { steepness: 8, midpoint: 0.4 } } }
        run: chores
        with: { wage: 2 }
      sleep:
        weight: 0.6
        for_each: bed in beds
        if: not bed.taken
        consider:
          near: { input: "distance(self, bed.position)", range: [40, 0], curve: { linear: { slope: 0.9, offset: 0.1 } } }
          soft: { input: bed.comfort, curve: { power: { exponent: 2, slope: 1, offset: 0 } } }
        with: { spot: bed }
      idle: { weight: 0.3, run: pastime, with: { zest: health / 100 } }
  pastime:
    params: { zest: { type: float, default: 1 } }
    pick: weighted
    options:
      hum: { consider: { glad: { input: zest, curve: { gaussian: { center: 1, width: 0.5 } } } } }
      fidget: { run: fidgets }
  fidgets:
    pick: { top: 2 }
    options:
      look: { consider: { calm: { input: not afraid, curve: { points: [[0, 0.1], [0.5, 0.2], [1, 0.9]] } } } }
      bow: { consider: { fit: { input: health, range: [0, 200], curve: { logit: { steepness: 4, midpoint: 0.5 } } } } }
      rest: { weight: 0.1 }

goap:
  chores:
    params: { wage: { type: float, default: 1 } }
    exclusive: [[at_home, at_market]]
    replan_on: [mood, wounded]
    margin: 0.5
    retry_after: 0.3
    goals:
      fed: { want: [hunger < 20], priority: hunger / 10, while: not afraid }
      home: { want: [at_home, basket is not set], priority: 1, if: hunger < 20 }
    actions:
      work: { needs: [at_home], gives: [coins += 1], cost: 4 / wage, apply: true }
      go_to_market: { gives: [at_market], cost: 3, apply: true, do: travel }
      go_home: { gives: [at_home, basket is not set], cost: 3, apply: true, do: travel }
      buy: { needs: [at_market, coins >= 2], gives: [has_food, coins -= 2], apply: true }
      eat: { needs: [has_food, not wounded], gives: [hunger = 0, not has_food], apply: true }
      borrow: { for_each: bed in beds, needs: [basket is not set], gives: [basket is set], cost: 2 - bed.comfort, do: sleep, with: { spot: bed } }
