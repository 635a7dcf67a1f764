# Claims and questions: four soldiers take separate cover from a gunner, and two at a time come out to shoot.
# wily run examples/sandbox/skirmish.yaml --trace
assets:
  wily: 1
  keys:
    enemy_at: { type: vec3, scope: world }
    hidden: { type: bool, ask: { params: { at: vec3, from: vec3 } } }
    path_to: { type: float, ask: { params: { to: vec3 } } }
  slots:
    cover: { radius: 2 }
    attacker: { capacity: 2, scope: group, rest: 0.5 }
  actions: { run: { to: vec3 }, duck: {}, shoot: { at: vec3 } }
  utility:
    soldier:
      options:
        take_cover:
          for_each: spot in ring(enemy_at, 12, 24)
          claim: { slot: cover, at: spot.position }
          if: hidden(spot.position, enemy_at)
          consider:
            near: { input: "distance(self, spot.position)", range: [40, 0] }
            quick: { input: "path_to(spot.position)", range: [60, 0] }
          hold: true
          sequence:
            - { do: run, with: { to: spot.position } }
            - { repeat: forever, run: trade_fire }
  trees:
    trade_fire:
      priority:
        - { claim: { slot: attacker }, do: shoot, with: { at: enemy_at } }
        - do: duck
duration: 40

walls:
  - [[-8, -10], [-2, -10]]
  - [[2, -10], [8, -10]]

keys: { enemy_at: [0, 0] }

agents:
  soldier: { count: 4, brain: soldier, group: squad, at: [[-3, -24], [3, -20]], speed: 4 }

answers:
  hidden: { hidden: at, from: from }
  path_to: { route_length: to }

actions:
  run: { move: to }
  duck: { wait: forever }
  shoot: [{ face: at }, { wait: 2 }]
