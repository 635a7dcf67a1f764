# Several agents, groups, the host's claims, questions, and expected arguments and keys.
assets: ../assets/squad.yaml
brain: soldier
group: red
dt: 0.5
ticks: 12
agents:
  rifle: { count: 2, entity: 1, keys: { enemy: 50 } }
  ann:
    keys: { enemy: 50 }
    host: { attack: [{ after: 20, result: failure }] }
  scout:
    entity: 10
    group: blue
    senses: sentry
    brain: soldier
    answers: { on_mesh: [{ value: [1, 0, 1] }] }
  sapper: { group: null, stops: {}, keys: { self: [20, 0, 0], enemy_at: [0, 0, 0] } }
host:
  attack: [{ after: 3, result: success }]
answers:
  hidden:
    - { with: { at: [8.485, 0, 8.485] }, after: 1, value: true }
    - { value: false }
  on_mesh: [{ value: near }]
set:
  - { tick: 0, agent: [rifle, ann], keys: { leader: 10 } }
  - { tick: 9, agent: scout, keys: { tokens: 1 } }
  - { tick: 10, keys: { crates: [{ entity: 30, rounds: 6, owner: 31, lid: [2, 1, 2], sort: ammo }] } }
groups:
  - { tick: 7, agent: rifle_1, join: blue }
claims:
  - { tick: 1, holder: 99, claim: { slot: attacker, group: red }, result: failure }
  - { tick: 1, holder: 99, seize: { slot: attacker, group: red } }
  - { tick: 4, holder: 99, release: { slot: attacker, group: red } }
  - { tick: 0, holder: 99, claim: { slot: cover, at: [12, 0, 0] } }
  - { tick: 0, holder: 99, claim: { slot: porter, on: 30 } }
  - { tick: 0, holder: 99, claim: 32 }
entities: [{ tick: 0, entity: 50, position: [100, 0, 0] }]
damage: [{ tick: 2, source: 50, victim: 10, amount: 1 }]
expect_keys:
  - { tick: 8, agent: rifle_1, keys: { tokens: 2, leader: 10 } }
  - { tick: 9, agent: rifle_1, keys: { tokens: 1 } }
  - { tick: 10, keys: { crates: [30] } }
expect:
  - 0 scout start walk
  - 0 rifle_1 start attack(whom=50)
  - 0 rifle_2 start attack(whom=50)
  - 1 rifle_2 stop attack
  - 1 sapper start walk(to=[8.485, 0, 8.485])
  - 5 rifle_2 start attack(whom=50)
  - 5 ann start attack(whom=50)
  - 7 rifle_1 start attack(whom=50)
  - 10 rifle_2 start attack(whom=50)
  - 10 scout stop walk
  - 10 scout start walk(to=[2, 1, 2])
