# Claims, questions, generated points and rich lists. squad.json says the same.
wily: 1

keys:
  enemy: entity
  enemy_at: vec3
  leader: entity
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

utility:
  manoeuvre:
    options:
      hide:
        for_each: spot in ring(enemy_at, 12, 16)
        claim: { slot: cover, at: spot.position }
        if: hidden(spot.position, enemy_at)
        consider: { near: { input: "distance(self, spot.position)", range: [30, 0] } }
        do: walk
        with: { to: on_mesh(spot.position) }
      restock:
        for_each: crate in crates
        if: crate.sort == ammo and crate.rounds > 0
        cooldown: { seconds: 60, per_candidate: true }
        claim: [crate.owner, { slot: porter, on: crate }]
        do: walk
        with: { to: crate.lid }
      roam: { for_each: "spot in disc(self, 8, 12)", weight: 0.1, do: walk, with: { to: spot.position } }

senses:
  sentry:
    sight: { radius: 5 + 15 * daylight }
    hearing: { through_walls: 0.2, timeout: 1 }
    bind: { threat: { if: candidate != leader, target: enemy, position: enemy_at } }
