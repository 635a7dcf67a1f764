# Every field of an asset, each used once. validate_assets.py changes them one at a time.
wily: 1
$schema: wily.schema.json
allow: unused
keys:
  flag: bool
  foe: entity
  size: float
  spot: vec3
  seats: { type: list, fields: { warmth: float, sort: { type: enum, values: [stool] } } }
  spare: int
  mode: { type: enum, values: [idle] }
  count: { type: int, default: 1, scope: group }
  is_on: { type: bool, default: true }
  share: { type: float, default: 0.5 }
  owner: { type: entity, default: 7 }
  mood: { type: enum, values: [calm, wary], default: calm }
  wind: { type: vec3, direction: true, default: [1, 0, 0] }
  bell: { type: trigger }
  clear: { type: bool, ask: { max_age: 1, timeout: 2 } }
  hidden: { type: bool, ask: { params: { at: vec3 } } }
slots:
  table: { capacity: 2, scope: group, rest: 1, linger: 1 }
  cover: { radius: 2 }
beliefs: { big: size > 1 }
actions:
  idle: {}
  walk: { to: vec3 }
  unused: { slow_stop: 1, pace: float, whom: { type: entity, default: null } }
cooldowns:
  shout: 1
  throw: { seconds: [1, 2], from: start, scope: world }
trees:
  top:
    params: { pause: { type: float, default: 1 } }
    name: top
    allow: [shadowed]
    let: { was: size }
    uninterruptible: true
    if: flag
    while: flag
    cooldown: { seconds: 1, from: success }
    claim: [foe, { slot: table, on: foe }, { slot: cover, at: spot }]
    chance: 0.5
    finally: { flag: false }
    timeout: 1
    result: invert
    repeat: 2
    services: [{ every: 1, set: { size: 1 } }]
    sequence:
      - { do: walk, with: { to: spot }, track: true }
      - { wait: 1, retry: forever, cooldown: { shared: shout } }
  second:
    priority: [until: flag, check: flag, set: { spot: [0, 0, 0] }, clear: flag, forget: foe, log: hello, finish: success]
    retry_after: 1
  third: { random: [{ weight: 2, run: second, replace: { fourth: second } }], no_repeat: 1 }
  fourth: { parallel: [selector: [wait: 1], { loop: true, wait: 1 }], ends: main }
  fifth:
    key: mode
    resume: 1
    from_any: [{ on: end, finish: success }]
    states: { idle: { go: [{ if: flag, after: 1, to: idle }] } }
utility:
  choose:
    params: { bias: { type: int, default: 0 } }
    allow: outweighed
    every: 1
    commitment: 0.1
    retry_after: 1
    pick: { top: 2 }
    no_repeat: 1
    options:
      idle:
        for_each: seat in seats
        cooldown: { seconds: 1, per_candidate: true }
        weight: 1
        tier: 1
        hold: true
        consider:
          a: { input: size, range: [0, 2], curve: { linear: { slope: 1, offset: 0 } } }
          b: { input: size, curve: { power: { exponent: 2 } } }
          c: { input: size, curve: { logistic: { steepness: 2, midpoint: 0.5 } } }
          d: { input: size, curve: { logit: { steepness: 2, midpoint: 0.5 } } }
          e: { input: size, curve: { gaussian: { center: 0, width: 1 } } }
          f: { input: size, curve: { points: [[0, 1]] } }
goap:
  plan:
    params: { bias: { type: int, default: 0 } }
    exclusive: [[big, flag]]
    replan_on: [size]
    allow: dead_goal
    margin: 1
    retry_after: 1
    goals:
      done: { want: [flag], priority: 1, if: big, while: big, allow: never_true }
    actions:
      idle: { for_each: seat in seats, needs: [big], gives: [flag], cost: 1, at: [1, 0, 2], apply: true }
teams:
  red: { friendly: red, hostile: [blue] }
  blue: { neutral: blue }
senses:
  eyes:
    every: 1
    memory: 1
    detect: hostile
    capacity: 4
    far: [{ beyond: 50, every: 1 }]
    sight: { radius: 1, lose_radius: 2, full_angle: 90, line_of_sight: true, timeout: 1, every: 1, memory: 1, detect: [red] }
    hearing: { radius: 9, threshold: 0.1, through_walls: 0.2, timeout: 1, memory: 1, detect: red }
    damage: { memory: 1, detect: red }
    team: { radius: 9, every: 1, memory: 1, detect: red }
    bind:
      threat: { from: [sight], detect: red, remembered: true, if: flag, best: size, margin: 1, target: foe }
  whiskers:
    proximity: { near: { radius: 1, lose_radius: 2, every: 1, memory: 1, detect: red } }
rules:
  top:
    calm: { never: flag }
    prompt: { when: flag, then: is_on, within: 1 }
    sane: { assume: size >= 0 }
    own: { host_never_writes: [spare] }
