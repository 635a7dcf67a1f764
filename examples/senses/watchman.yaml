# A guard who attacks what he sees, and searches where he last saw or heard it.
wily: 1

keys:
  enemy: entity
  last_seen: vec3
  can_see: bool

actions:
  attack: { victim: entity }
  search: { at: vec3 }
  patrol: {}

teams:
  guards: { hostile: intruders }
  intruders: {}

senses:
  watchman:
    detect: hostile
    sight: { radius: 15, lose_radius: 18, full_angle: 120 }
    hearing: {}
    bind:
      threat: { target: enemy, position: last_seen, visible: can_see }

trees:
  guard:
    priority:
      - { while: can_see, do: attack, with: { victim: enemy }, track: true }
      - { while: enemy is set, do: search, with: { at: last_seen }, track: true }
      - do: patrol
