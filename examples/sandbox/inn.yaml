# Props and events: at nightfall, each guest claims the softest free bed.
# wily run examples/sandbox/inn.yaml --trace
assets:
  wily: 1
  keys:
    fatigue: { type: float, default: 100 }
    is_night: { type: bool, scope: world }
    beds: { type: list, scope: world, fields: { comfort: float, taken: bool } }
  actions: { sleep: { bed: entity }, chat: {} }
  utility:
    guest:
      options:
        sleep:
          for_each: bed in beds
          if: is_night and fatigue > 50 and not bed.taken
          consider: { soft: { input: bed.comfort } }
          hold: true
          with: { bed: bed }
        chat: { weight: 0.1 }

agents:
  guest: { count: 4, brain: guest, at: [[0, 0], [30, 10]] }

props:
  beds:
    - { count: 20, at: [[0, 0], [30, 10]], fields: { comfort: [0.4, 1] } }
    - { name: hammock, at: [40, 5], fields: { comfort: 0.3 } }

actions:
  sleep: [{ claim: bed, field: taken }, { move: bed }, { wait: 20, drift: { fatigue: -5 } }]
  chat: { wait: [5, 10] }

events:
  - { at: 30, do: { set: { is_night: true } } }
  - { every: 10, who: guest, do: [{ fail: 0.9 }, { add: { fatigue: 20 } }] }
