# How a squad fights: each from cover of his own, and two at a time.
wily: 1

keys:
  # The game writes these. A cover's `edge` is where a soldier steps out to shoot.
  covers: { type: list, scope: world, fields: { edge: vec3 } }
  in_cover: bool
  bursts: { type: int, default: 3 }
  hidden: { type: bool, ask: { params: { at: vec3, from: vec3 } } }

slots:
  # It is kept for him while he staggers or throws a grenade.
  cover: { linger: 6 }
  # Whoever has waited longest is next.
  attacker: { capacity: 2, scope: group, rest: 0.5 }
  flanker: { scope: group, rest: 10 }

cooldowns:
  grenade: { seconds: 15, scope: group, from: start }

actions:
  take_cover: { cover: entity }
  duck: {}
  reload: {}
  aim: { at: vec3 }
  shoot: { at: entity }
  suppress: { at: vec3 }
  pull_pin: {}
  throw_grenade: { at: vec3 }

trees:
  fight:
    priority:
      - run: from_cover
      # With no cover left, he takes his turn from where he stands.
      - { run: take_turn, with: { edge: self } }

  take_turn:
    params: { edge: vec3 }
    priority:
      - { if: bursts == 0, do: reload }
      - name: attack
        claim: { slot: attacker }
        sequence:
          - selector: [{ run: flank }, { do: run, with: { to: edge } }]
          - run: fire
      - do: duck

  fire:
    sequence:
      - { do: aim, with: { at: contact } }
      - selector:
          - { if: can_see, do: shoot, with: { at: enemy } }
          - { do: suppress, with: { at: contact } }

  # After a stagger he goes on with the throw, and does not pull the pin again.
  grenade:
    if: alert == combat and in_cover and since(in_cover) > 2 and distance(self, contact) < 20
    cooldown: { shared: grenade }
    resume: forever
    sequence:
      - { do: pull_pin, uninterruptible: true }
      - { do: throw_grenade, with: { at: contact } }

utility:
  from_cover:
    options:
      cover:
        for_each: cover in covers
        while: hidden(cover.position, contact)
        claim: { slot: cover, on: cover }
        hold: true
        consider:
          near: { input: "distance(self, cover.position)", range: [60, 0], curve: { power: { exponent: 4 } } }
          can_fire: { input: "if(hidden(cover.edge, contact), 0.3, 1)" }
        repeat: forever
        sequence:
          - { do: take_cover, with: { cover: cover } }
          - { run: take_turn, with: { edge: cover.edge } }

  # One attacker at a time goes round to the player's side.
  flank:
    options:
      go_round:
        for_each: spot in ring(contact, 8, 12)
        if: not hidden(spot.position, contact)
        claim: { slot: flanker }
        hold: true
        consider:
          side:
            input: angle(self, contact, spot.position)
            range: [0, 180]
            curve: { points: [[0.33, 0], [0.5, 1], [0.67, 0]] }
        do: run
        with: { to: spot.position }
