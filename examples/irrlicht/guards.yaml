wily: 1

keys:
  enemy: entity
  last_seen: vec3
  can_see: bool

actions:
  patrol: {}
  run_to: { place: vec3 }
  look_around: {}

teams:
  guards: { hostile: intruders }
  intruders: {}

senses:
  eyes:
    detect: hostile
    every: 0.1
    memory: 6
    sight: { radius: 9, lose_radius: 11, full_angle: 100 }
    bind:
      threat: { target: enemy, position: last_seen, visible: can_see }

trees:
  guard:
    priority:
      - { name: chase, while: can_see, repeat: forever, do: run_to, with: { place: last_seen }, track: true }
      - name: search
        while: enemy is set
        sequence:
          - { do: run_to, with: { place: last_seen } }
          - do: look_around
      - do: patrol
