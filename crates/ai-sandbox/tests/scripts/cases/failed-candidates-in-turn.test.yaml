# Each bed fails after a second. All four are tried before any is tried again.
assets:
  wily: 1
  keys: { beds: { type: list } }
  actions: { sleep: { bed: entity }, stand: {} }
  utility:
    b:
      options:
        sleep: { for_each: b in beds, consider: { near: { input: "distance(self, b.position)", range: [50, 0] } }, with: { bed: b } }
        stand: { weight: 0.01 }
brain: b
dt: 0.1
ticks: 65
host: { sleep: [{ after: 10, result: failure }] }
set:
  - { tick: 0, keys: { self: [0,0,0], beds: [{entity: 1, position: [1,0,0]},{entity: 2, position: [2,0,0]},{entity: 3, position: [3,0,0]},{entity: 4, position: [4,0,0]}] } }
