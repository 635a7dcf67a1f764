# Claims, questions, generated points, rich lists, state machines and variants. squad.json says the same.
wily: 1

keys:
  enemy: entity
  enemy_at: vec3
  leader: entity
  duty: { type: enum, values: [watch, drill, rest] }
  tokens: { type: int, scope: group, default: 2 }
  daylight: { type: float, scope: world, default: 1 }
  hidden: { type: bool, ask: { params: { at: vec3, from: vec3 }, max_age: 1 } }
  on_mesh: { type: vec3, ask: { params: { near: vec3 } } }
  crates:
    type: list
    scope: world
    fields: { rounds: int, owner: entity, lid: vec3, sort: { type: enum, values: [ammo, food] } }

slots:
  attacker: { capacity: tokens, scope: group, rest: 1 }
  porter: { capacity: 2 }
  cover: { radius: 2, linger: 3 }

actions:
  attack: { whom: entity }
  walk: { to: vec3 }
  salute: { whom: entity }

trees:
  soldier:
    priority:
      - let: { foe: enemy }
        claim: { slot: attacker }
        sequence: [{ do: attack, with: { whom: foe } }, { forget: foe }]
      - { if: "holder(self.entity, porter) is set", do: salute, with: { whom: holder(leader) } }
      - run: manoeuvre

  sergeant: { run: orders, replace: { exercise: parade } }
  orders:
    priority:
      - { if: since(duty) > 0.35 and since(duty) < 1, cooldown: forever, do: salute, with: { whom: enemy } }
      - key: duty
        resume: forever
        from_any: [{ on: failure, finish: failure }]
        states:
          watch: { wait: forever, go: [{ after: 1, if: tokens % 2 == 0, to: drill }] }
          drill: { run: exercise, go: [{ on: success, to: rest }] }
          rest: { ends: any, parallel: [wait: 1, until: duty < rest], go: [{ on: end, to: watch }] }
  exercise: { ends: main, parallel: [wait: 1] }
  parade:
    repeat: tokens
    no_repeat: 1
    random:
      - { do: walk, with: { to: "toward(self, enemy_at, if(angle(self, enemy_at, [1, 0, 0]) > 90, 2, -2))" } }
      - { resume: 2, sequence: [wait: 0.2, { ends: all, parallel: [wait: 0.3, wait: 0.5] }] }

utility:
  manoeuvre:
    options:
      hide:
        for_each: spot in ring(enemy_at, 12, 16)
        claim: { slot: cover, at: spot.position }
        if: hidden(spot.position, enemy_at)
        consider: { near: { input: "distance(self, spot.position)", range: [30 * daylight, 0] } }
        do: walk
        with: { to: on_mesh(spot.position) }
      restock:
        for_each: crate in crates
        if: crate.sort == ammo and crate.rounds > 0
        cooldown: { seconds: 60, per_candidate: true }
        claim: [crate.owner, { slot: porter, on: crate }]
        do: walk
        with: { to: crate.lid }
      roam: { for_each: "spot in disc(self, 8, 12)", weight: 0.1 * daylight, do: walk, with: { to: spot.position } }

senses:
  sentry:
    sight: { radius: 5 + 15 * daylight }
    hearing: { through_walls: 0.2, timeout: 1 }
    bind: { threat: { if: candidate != leader, target: enemy, position: enemy_at } }
