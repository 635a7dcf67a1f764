# An inn, for the calls about claims, questions and lists. The C++ and C# tests and the fuzzer load it too.
wily: 1

keys:
  bed: { type: entity, scope: world }
  stranger: entity
  paid: bool
  danger: { type: vec3, default: [0, 0, 0] }
  jobs:
    type: list
    fields:
      pay: int
      kind: { type: enum, values: [sweep, cook] }
      item: entity
      drop: vec3
      hurry: float
  hidden:
    type: bool
    ask:
      params: { at: vec3, stance: { type: enum, values: [upright, crouched] } }
      max_age: 1

slots:
  diner: { capacity: 2, rest: 1 }
  cook: { scope: group }
  cover: { radius: 2, linger: 3 }

actions:
  sleep: {}
  wander: {}
  work: { item: entity, to: vec3 }
  hide: { to: vec3 }

senses:
  nose:
    proximity: { near: { radius: 5 } }
    bind:
      anyone: { target: stranger }

trees:
  guest:
    selector:
      - { claim: bed, do: sleep }
      - do: wander
  thief: { while: not paid, run: take_cover }

utility:
  take_cover:
    options:
      hide:
        for_each: spot in ring(danger, 10, 4)
        claim: { slot: cover, at: spot.position }
        if: hidden(spot.position, crouched)
        with: { to: spot.position }
  servant:
    options:
      work:
        for_each: job in jobs
        if: job.kind == cook
        consider:
          pay: { input: job.pay, range: [0, 10] }
        with: { item: job.item, to: job.drop }

goap:
  earner:
    goals:
      earn: { want: [paid] }
    actions:
      work: { for_each: job in jobs, cost: 20 - job.pay, gives: [paid], with: { item: job.item, to: job.drop } }
  lurker:
    goals:
      lurk: { want: [paid] }
    actions:
      hide:
        for_each: spot in ring(danger, 10, 4)
        cost: 1 + distance(self, spot.position)
        gives: [paid]
        with: { to: spot.position }
