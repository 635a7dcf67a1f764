# An asset: what the guard knows, what it can do, and how it chooses.
# Check it with `wily check guard.yaml`.
wily: 1

keys:
  stamina: { type: float, default: 100 }
  intruder: entity      # unset until the senses write it
  last_seen: vec3
  can_see: bool
  gate: vec3
  tower: vec3

actions:                # the game performs these; in the sandbox, scene.yaml does
  walk: { to: vec3 }
  chase: { to: vec3 }
  look_around: {}
  rest: {}

teams:
  guards: { hostile: thieves }
  thieves: {}

senses:
  eyes:
    detect: hostile
    sight: { radius: 12, full_angle: 140, memory: 10 }
    bind:
      threat: { target: intruder, position: last_seen, visible: can_see }

trees:
  guard:
    priority:           # the first branch that is ready runs, and interrupts any below it
      - name: hunt
        while: intruder is set
        sequence:
          - { do: chase, with: { to: last_seen }, track: true }
          - do: look_around
      - { name: recover, if: stamina < 20, do: rest }
      - name: patrol
        sequence:
          - { do: walk, with: { to: gate } }
          - { do: walk, with: { to: tower } }
