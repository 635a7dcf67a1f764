# A guard is a behaviour tree, because its duties come in a strict order.
wily: 1

keys:
  post_a: vec3
  post_b: vec3

  # The senses write these.
  sees_intruder: bool
  last_seen: vec3
  lost_sight: trigger

  # A squad shares these. Each member sees a trigger once, and it needs no clearing.
  called: { type: trigger, scope: group }
  rally_point: { type: vec3, scope: group }

actions:
  call_allies: {}
  chase: { to: vec3 }
  challenge: {}
  look_around: {}

cooldowns:
  # One call for the whole squad, however many of them see him.
  call: { seconds: 20, scope: group, from: start }

senses:
  watchman:
    detect: hostile
    # He is kept in sight farther off than he is first noticed, so he does not flicker at the edge.
    sight: { radius: 18, lose_radius: 24, full_angle: 160, memory: 15 }
    bind:
      intruder: { visible: sees_intruder, position: last_seen, lost: lost_sight }

trees:
  guard:
    # The first branch that is ready runs, and takes over from any below it.
    priority:
      - name: raise_alarm
        if: sees_intruder
        cooldown: { shared: call }
        sequence:
          - set: { rally_point: last_seen }
          - do: call_allies
          - set: { called: true }
      - name: pursue
        while: sees_intruder
        repeat: forever
        sequence:
          - { do: chase, with: { to: last_seen }, track: true }
          - do: challenge
      - { name: search, if: lost_sight, run: investigate, with: { place: last_seen } }
      - { name: answer_call, if: called, run: investigate, with: { place: rally_point } }
      - name: patrol
        sequence:
          - { run: visit, with: { place: post_a } }
          - { run: visit, with: { place: post_b } }

  investigate:
    params: { place: vec3 }
    sequence:
      - { do: run, with: { to: place } }
      - do: look_around
