# A soldier in a stealth shooter: how he notices the player, and how alert he is. combat.yaml has the fight.
wily: 1

keys:
  post_a: vec3
  post_b: vec3
  suspicion: float
  alert: { type: enum, values: [patrol, suspicious, alarm, combat, search] }

  # The senses write these.
  enemy: entity
  enemy_at: vec3
  enemy_distance: float
  can_see: bool
  clue_at: vec3
  heard: trigger
  stunned: trigger

  # The squad's radio: a report, and where it puts the player.
  reported: { type: trigger, scope: group }
  contact: { type: vec3, scope: group }

beliefs:
  squad_has_contact: since(reported) < 12

slots:
  caller: { scope: group }
  search_spot: { scope: group, radius: 3 }

actions:
  walk: { to: vec3 }
  run: { to: vec3 }
  stare: { at: vec3 }
  look_around: {}
  call_allies: {}
  stagger: {}

teams:
  soldiers: { hostile: intruders }
  intruders: {}

senses:
  soldier:
    detect: hostile
    memory: 20
    # Once alerted, he looks farther and wider.
    sight: { radius: "if(alert == patrol, 18, 30)", full_angle: "if(alert == patrol, 120, 180)" }
    hearing: { threshold: 0.1 }
    bind:
      threat: { from: sight, target: enemy, position: enemy_at, distance: enemy_distance, visible: can_see }
      clue: { position: clue_at }
      noise: { from: hearing, gained: heard }
      blast: { from: hearing, if: candidate.strength > 2, gained: stunned }

trees:
  soldier:
    # Suspicion grows while he sees the player, and faster from near by. It fades slowly.
    services:
      - every: 0.2
        set: { suspicion: "clamp(suspicion + if(can_see, 10 - enemy_distance / 4, -1), 0, 100)" }
    repeat: forever
    priority:
      - { if: stunned, do: stagger }
      # Above the alert levels, so that no change of mind leaves him with a live grenade.
      - run: grenade
      - run: alertness

  alertness:
    key: alert
    resume: forever
    from_any: [{ if: squad_has_contact, to: combat }]
    states:
      patrol:
        sequence:
          - { do: walk, with: { to: post_a } }
          - wait: [1, 3]
          - { do: walk, with: { to: post_b } }
          - wait: [1, 3]
        go: [{ if: heard or suspicion > 20, to: suspicious }]
      suspicious:
        priority:
          - { while: can_see, do: stare, with: { at: enemy_at }, track: true }
          - sequence: [{ do: walk, with: { to: clue_at } }, { do: look_around }]
        go:
          - { if: suspicion >= 100, to: alarm }
          - { on: end, to: patrol }
      alarm:
        # One of them calls. The others keep their eyes on the player.
        claim: { slot: caller }
        sequence: [{ do: call_allies }, { run: report }]
      combat:
        parallel:
          - { repeat: forever, run: fight }
          - { loop: true, sequence: [{ until: can_see }, { run: report }, { wait: 0.5 }] }
        go: [{ if: not squad_has_contact, to: search }]
      search:
        run: comb_area
        go:
          - { if: can_see, to: alarm }
          - { after: 20, to: patrol }

  report:
    set: { contact: enemy_at, reported: true }

utility:
  comb_area:
    pick: weighted
    options:
      check_spot:
        for_each: spot in disc(contact, 10, 16)
        claim: { slot: search_spot, at: spot.position }
        hold: true
        sequence: [{ do: run, with: { to: spot.position } }, { do: look_around }]

# `wily explore` tries to break these, and `wily run` and `wily replay` say if a game has.
rules:
  soldier:
    own_keys: { host_never_writes: [suspicion] }
    has_a_round: { assume: post_a is set and post_b is set }
    sees_somebody: { assume: not can_see or (enemy is set and enemy_at is set and enemy_distance >= 0) }
    has_ammunition_or_none: { assume: bursts >= 0 }
    holds_fire_until_alerted: { never: alert != combat and (doing(aim) or doing(shoot) or doing(suppress)) }
    stares_only_at_what_he_sees: { never: doing(stare) and not can_see }
    patrols_only_when_all_is_quiet: { when: squad_has_contact, then: not doing(walk), within: 1 }
    stands_down: { when: not squad_has_contact, then: not (doing(duck) or doing(take_cover)), within: 1 }
