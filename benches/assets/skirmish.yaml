# A game in the language of Wily 1.0: senses, all three planners, a for_each over 20 props, and 50 keys.
wily: 1

keys:
  # The game writes these, each from 0 to 100.
  health: float
  stamina: float
  hunger: float
  thirst: float
  fatigue: float
  morale: float
  ammo: float
  armour: float
  burden: float
  greed: float
  courage: float
  warmth: float

  # It writes these once.
  home: vec3
  post_a: vec3
  post_b: vec3
  reach: { type: float, default: 3 }
  rank: int
  has_grenades: { type: bool, default: true }

  # The senses write these.
  enemy: entity
  enemy_at: vec3
  enemy_distance: float
  can_see: bool
  enemies: int
  noise_at: vec3
  heard: trigger
  attacker: entity
  struck: trigger
  friend: entity
  friend_at: vec3
  friends: int

  # The brain keeps these.
  mood: { type: enum, values: [easy, wary, shaken] }
  bursts: int
  loot: int
  coins: int
  wood: int
  has_axe: bool
  has_fire: bool
  has_meat: bool
  has_meal: bool
  has_bucket: bool
  has_water: bool
  is_fed: bool
  is_watered: bool

  # Each squad of ten shares these.
  alarm: { type: bool, scope: group }
  rally: { type: vec3, scope: group }
  order: { type: enum, values: [roam, hold], scope: group }

  hour: { type: float, scope: world }
  rain: { type: float, scope: world }
  market: { type: vec3, scope: world }
  props: { type: list, scope: world, fields: { worth: float, is_empty: bool } }

beliefs:
  beaten: health < 12 and courage < 60
  at_home: distance(self, home) < 25
  is_night: hour < 6 or hour > 21

actions:
  flee: { to: vec3 }
  flinch: {}
  shoot: { at: entity }
  stab: { at: entity }
  throw: { at: vec3 }
  advance: { to: vec3 }
  reload: {}
  investigate: { to: vec3 }
  walk: { to: vec3 }
  plunder: { prop: entity, to: vec3 }
  sell: { to: vec3 }
  talk: { whom: entity }
  rest: {}
  work: {}
  eat: {}
  drink: {}

cooldowns:
  grenade: { seconds: 10, from: start }

teams:
  red: { hostile: blue }
  blue: { hostile: red }

senses:
  raider:
    sight: { radius: 15, lose_radius: 18, full_angle: 120, detect: hostile }
    hearing: { detect: hostile }
    damage: {}
    proximity: { company: { radius: 10, every: 0.5, detect: friendly } }
    bind:
      threat: { from: sight, target: enemy, position: enemy_at, distance: enemy_distance, visible: can_see, count: enemies }
      noise: { from: hearing, position: noise_at, gained: heard }
      hit: { from: damage, target: attacker, gained: struck }
      ally: { from: company, target: friend, position: friend_at, count: friends }

trees:
  raider:
    priority:
      - { while: beaten and can_see, finally: { mood: shaken }, do: flee, with: { to: home } }
      - { if: struck and attacker is set and armour < 50, do: flinch }
      - { while: can_see, finally: { mood: wary }, run: fight }
      - { if: heard, timeout: 2, do: investigate, with: { to: noise_at } }
      - { if: alarm and rank == 0 and order == hold, cooldown: 8, do: walk, with: { to: rally } }
      # Now and then he leaves his patrol to see to other things.
      - selector: [{ chance: 0.3, run: daily }, { run: patrol }]

  patrol:
    finally: { mood: easy }
    sequence:
      - { do: walk, with: { to: post_a } }
      - wait: [0.2, 1]
      - { do: walk, with: { to: post_b } }

utility:
  fight:
    options:
      shoot:
        if: ammo > 10 and bursts < 3
        consider:
          in_range: { input: enemy_distance, range: [30, 0] }
          steady: { input: stamina, range: [-50, 100] }
        sequence: [{ do: shoot, with: { at: enemy } }, { set: { bursts: bursts + 1 } }]
      stab: { if: "distance(self, enemy_at) < reach", weight: 1.5, with: { at: enemy } }
      throw:
        if: has_grenades
        cooldown: { shared: grenade }
        consider: { crowd: { input: enemies, range: [1, 3] } }
        with: { at: enemy_at }
      advance:
        weight: 0.6
        consider:
          bold: { input: courage + morale + 10 * friends, range: [0, 200] }
          away: { input: enemy_distance, range: [0, 18] }
        track: true
        with: { to: enemy_at }
      reload:
        if: ammo <= 10 or bursts >= 3
        weight: 0.8
        sequence: [{ do: reload }, { set: { bursts: 0 } }]

  daily:
    every: 0.5
    options:
      plunder:
        for_each: prop in props
        if: not prop.is_empty
        consider:
          near: { input: "distance(self, prop.position)", range: [400, 0], curve: { power: { exponent: 2 } } }
          rich: { input: prop.worth }
          keen: { input: greed - burden / 2, range: [-20, 100] }
        sequence: [{ do: plunder, with: { prop: prop, to: prop.position } }, { set: { loot: loot + 1 } }]
      sell:
        consider: { laden: { input: loot, range: [0, 3] } }
        sequence: [{ do: sell, with: { to: market } }, { set: { coins: coins + loot, loot: 0 } }]
      provide:
        hold: true
        consider: { needy: { input: "max(hunger, thirst)", range: [65, 110] } }
        finally: { is_fed: false, is_watered: false }
        run: provide
      rest:
        if: at_home or is_night
        consider:
          tired: { input: fatigue, range: [0, 100], curve: { logistic: { steepness: 10, midpoint: 0.7 } } }
          cold: { input: 100 - warmth + 50 * rain, range: [0, 150] }
      talk: { if: friends > 0 and mood != shaken, weight: 0.6, cooldown: 10, with: { whom: friend } }
      join: { if: mood == shaken, weight: 0.6, cooldown: 10, do: walk, with: { to: friend_at } }

goap:
  provide:
    goals:
      fed: { want: [is_fed], priority: hunger }
      watered: { want: [is_watered], priority: thirst }
    actions:
      get_axe: { gives: [has_axe], apply: true, do: walk, with: { to: home } }
      chop: { needs: [has_axe, wood < 2], gives: [wood += 2], apply: true, do: work }
      gather: { needs: [wood < 2], gives: [wood += 1], cost: 1.5, apply: true, do: work }
      light_fire: { needs: [wood >= 2], gives: [wood -= 2, has_fire], cost: 1 + 3 * rain, apply: true, do: work }
      hunt: { gives: [has_meat], cost: 4 - stamina / 50, apply: true, do: walk, with: { to: post_b } }
      cook: { needs: [has_fire, has_meat], gives: [has_meal, not has_meat, not has_fire], apply: true, do: work }
      buy_meal:
        needs: [coins >= 2]
        gives: [coins -= 2, has_meal]
        cost: "1 + distance(self, market) / 50"
        apply: true
        do: walk
        with: { to: market }
      eat: { needs: [has_meal], gives: [is_fed, not has_meal], apply: true }
      get_bucket: { gives: [has_bucket], apply: true, do: walk, with: { to: home } }
      draw_water: { needs: [has_bucket], gives: [has_water], apply: true, do: walk, with: { to: post_a } }
      drink: { needs: [has_water], gives: [is_watered, not has_water], apply: true }
