# The guards of a keep: a little of everything that the C ABI reaches.
wily: 1

keys:
  health: { type: float, default: 100 }
  coins: int
  fed: bool
  mood: { type: enum, values: [calm, wary] }
  enemy: entity
  last_seen: vec3
  can_see: bool
  startled: trigger
  doors: { type: list, fields: { width: float } }
  alarm: { type: bool, scope: group }
  night: { type: bool, scope: world }
  has_path: { type: bool, ask: { max_age: 1 } }
  hits: float
  shots: float

slots:
  post: {}

beliefs:
  hurt: health < 25

actions:
  patrol: {}
  attack: { victim: entity }
  flee: {}
  work: {}
  dine: {}

teams:
  guards: { hostile: intruders }
  intruders: {}

senses:
  watchman:
    detect: hostile
    sight: { radius: 15, lose_radius: 18, full_angle: 120 }
    hearing: {}
    damage: {}
    bind:
      threat: { target: enemy, position: last_seen, visible: can_see }

trees:
  guard:
    priority:
      - { name: run, while: hurt, do: flee }
      - { name: fight, while: can_see, do: attack, with: { victim: enemy } }
      - { name: walk, do: patrol }
  scout:
    selector:
      - { if: has_path, do: patrol }
      - do: flee

goap:
  day:
    goals:
      eat: { want: [fed], priority: 1 }
    actions:
      work: { gives: [coins += 1], cost: 3 }
      dine: { needs: [coins >= 2], gives: [fed, coins -= 2], if: not hurt }
