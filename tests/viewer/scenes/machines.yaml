# State machines of 2, 4 and 12 states, nested ones, and a set with the fields that take expressions.
assets:
  wily: 1
  keys:
    suspicion: float
    health: { type: float, default: 100 }
    day: float
    hunger: { type: float, default: 30 }
    appetite: { type: float, default: 60 }
    greed: { type: float, default: 0.5 }
    can_see: bool
    is_raining: bool
  actions:
    { patrol: {}, search: {}, fight: {}, work: {}, rest: {}, roar: {}, aim: {}, throw: {}, eat: {}, sing: {} }
  trees:
    lamp:
      states:
        lit: { do: work, go: [{ after: 1, to: dark }] }
        dark: { do: rest, go: [{ after: 1, to: lit }] }
    guard:
      from_any: [{ if: health <= 0, to: dead }]
      states:
        calm: { do: patrol, go: [{ if: suspicion > 20, to: wary }] }
        wary:
          sequence: [{ do: search }, { wait: 1 }]
          go:
            - { if: suspicion > 80, to: combat }
            - { if: suspicion <= 20, after: 5, to: calm }
            - { on: failure, finish: failure }
        combat:
          do: fight
          go: [{ if: suspicion <= 80 and since(can_see) > 5, to: wary }, { on: success, to: combat }]
        dead: { wait: forever }
    farmer:
      # The second of these is here to be drawn, and is never taken.
      allow: dead_transition
      from_any: [{ if: health < 20, to: flee }, { if: health <= 0, finish: failure }]
      states:
        asleep: { do: rest, go: [{ after: 0.5, to: breakfast }] }
        breakfast: { do: eat, go: [{ if: is_raining, to: mend_tools }, { after: 0.5, to: plough }] }
        plough: { do: work, go: [{ if: hunger > 70, to: lunch }, { on: success, to: sow }] }
        sow: { do: work, go: [{ if: is_raining, to: shelter }, { on: end, to: harvest }] }
        harvest: { do: work, go: [{ on: success, to: market }, { on: failure, to: plough }] }
        lunch: { do: eat, go: [{ on: end, to: plough }] }
        shelter: { do: rest, go: [{ if: not is_raining, to: sow }] }
        mend_tools: { do: work, go: [{ if: not is_raining, to: plough }, { after: 60, to: tavern }] }
        market: { do: work, go: [{ if: day > 100, finish: success }, { on: end, to: tavern }] }
        tavern: { do: sing, go: [{ after: 30, to: asleep }] }
        flee: { do: patrol, go: [{ on: end, to: hide }] }
        hide: { do: rest, go: [{ if: health > 50, to: asleep }] }
    boss:
      states:
        alive:
          go: [{ if: health <= 0, to: dead }]
          priority:
            - { if: day > 1, cooldown: forever, do: roar }
            - name: phases
              resume: forever
              states:
                aim: { go: [{ after: 0.5, to: throw }] }
                throw: { go: [{ on: end, to: aim }] }
        dead: { wait: forever }
    villager: { ends: all, parallel: [{ repeat: forever, run: pastime }, { wait: forever }] }
    pastime: { do: work }
    bard: { run: villager, replace: { pastime: leisure } }
  utility:
    leisure:
      no_repeat: 2
      options:
        sing: { weight: 3 }
        eat: { consider: { hungry: { input: hunger, range: [0, appetite] } } }
        work: { weight: greed, consider: { stale: { input: since(can_see), range: [0, 20] } } }
duration: 6
drift_every: 0

agents:
  lamp: { brain: lamp }
  guard: { brain: guard, at: [2, 0], stats: { suspicion: { drift: 20, range: [0, 50] } } }
  farmer: { brain: farmer, at: [4, 0] }
  boss: { brain: boss, at: [6, 0], stats: { day: { drift: 1, range: [0, 9] } } }
  bard: { brain: bard, at: [8, 0] }

actions:
  patrol: { wait: forever }
  search: { wait: forever }
  fight: { wait: 2 }
  work: { wait: 5 }
  rest: { wait: 5 }
  roar: { wait: 2 }
  aim: { wait: 2 }
  throw: { wait: 2 }
  eat: { wait: 5 }
  sing: { wait: 0.5 }
