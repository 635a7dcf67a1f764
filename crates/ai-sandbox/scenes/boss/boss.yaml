# A boss with three phases and an enrage timer.
wily: 1

keys:
  health: { type: float, default: 100 }
  phase: { type: int, default: 1 }
  enraged: bool
  life: { type: enum, values: [dormant, fighting, dead] }

  # The senses write these.
  foe: entity
  foe_distance: float

actions:
  slumber: {}
  transform: { phase: int }
  roar: {}
  recover: {}
  die: {}

  swipe: { at: entity }
  slam: { at: entity }
  stomp: {}
  charge: { at: entity }
  grab: { whom: entity }
  hurl: { whom: entity }
  meteor: { at: entity }

teams:
  monsters: { hostile: heroes }
  heroes: {}

senses:
  lair:
    detect: hostile
    proximity: { arena: { radius: 15, lose_radius: 30 } }
    bind: { threat: { target: foe, distance: foe_distance } }

trees:
  boss:
    key: life
    from_any: [{ if: health <= 0, to: dead }]
    states:
      dormant:
        do: slumber
        go: [{ if: foe is set, to: fighting }]
      fighting:
        finally: { phase: 1, enraged: false }
        repeat: forever
        run: fight
        go: [{ if: foe is not set, to: dormant }]
      dead:
        # He dies once, however long he is hit, and lies there until the game brings him back.
        sequence: [{ do: die, result: success }, { wait: forever }]
        go: [{ if: health > 0, to: dormant }]

  fight:
    priority:
      - { name: second_phase, if: phase == 1 and health < 66, run: next_phase }
      - { name: third_phase, if: phase == 2 and health < 33, run: next_phase }
      - name: enrage
        if: not enraged and since(life) >= 90
        uninterruptible: true
        sequence: [{ do: roar }, { set: { enraged: true } }]
      - name: attack
        sequence:
          - run: attacks
          # The player's opening, which an enraged boss does not give.
          - selector: [{ check: enraged }, { do: recover }]

  next_phase:
    uninterruptible: true
    sequence:
      - { do: transform, with: { phase: phase + 1 } }
      - set: { phase: phase + 1 }

utility:
  # One set serves every phase, so it remembers his last attack through a transformation.
  attacks:
    pick: weighted
    no_repeat: 1
    options:
      swipe: { weight: 3, hold: true, with: { at: foe } }
      slam: { weight: 2, hold: true, with: { at: foe } }
      stomp: { if: foe_distance < 5, weight: 2, hold: true }
      charge: { if: phase >= 2 and foe_distance > 4, weight: 6, hold: true, with: { at: foe } }
      throw:
        if: phase >= 2
        weight: 2
        hold: true
        sequence:
          - { do: grab, with: { whom: foe } }
          - { do: hurl, with: { whom: foe }, uninterruptible: true }
      meteor: { if: phase == 3, cooldown: 10, weight: 6, hold: true, with: { at: foe } }

# `wily explore` tries to break these, and `wily run` and `wily replay` say if a game has.
rules:
  boss:
    own_keys: { host_never_writes: [phase, enraged] }
    foe_is_somewhere: { assume: (foe is set) == (foe_distance is set) }
    rests_in_peace:
      never: health <= 0 and (doing(swipe) or doing(slam) or doing(stomp) or doing(charge) or doing(grab) or doing(meteor))
    dies_only_when_beaten: { never: doing(die) and health > 0 }
    wakes_for_a_foe: { when: foe is set and health > 0, then: life == fighting, within: 1 }
    three_phases: { never: phase < 1 or phase > 3 }
    starts_afresh: { never: life == dormant and (phase > 1 or enraged) }
    saves_the_best: { never: doing(meteor) and phase < 3 or (doing(charge) or doing(grab)) and phase < 2 }
    rage_gives_no_opening: { never: enraged and doing(recover) }
