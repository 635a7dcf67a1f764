# Answers from the walls, and props with fields of every type.
assets:
  - ../assets/squad.yaml
  - wily: 1
    keys:
      in_view: { type: bool, ask: { params: { at: vec3, from: vec3 } } }
      connected: { type: bool, ask: { params: { a: vec3, b: vec3 } } }
      metres: { type: float, ask: { params: { a: vec3, b: vec3 } } }
      echo: { type: vec3, ask: { params: { point: vec3 } } }
      camp: { type: vec3, scope: world }
      vault: { type: vec3, scope: world }
    actions: { report: { metres: float, at: vec3 } }
    trees:
      surveyor:
        if: not in_view(vault, self) and not connected(camp, vault)
        do: report
        with: { metres: "metres(camp, on_mesh(vault))", at: echo(camp) }
duration: 30

walls:
  - [[-8, -9], [8, -9]]
  - [[20, -22], [24, -22], [24, -18], [20, -18], [20, -22]]

places:
  depot: [[-30, -30], [-26, -26]]

keys: { camp: [0, -25], vault: [21, -20] }

agents:
  soldier:
    count: 2
    brain: soldier
    group: red
    at: [[-2, -22], [2, -20]]
    keys: { enemy_at: [0, 0] }
  porter: { brain: soldier, at: [-25, -25] }
  lookout: { brain: soldier, senses: sentry, at: [60, 0], keys: { leader: porter } }
  surveyor: { brain: surveyor, at: [0, -25] }

actors:
  raider: { at: [70, 0] }

props:
  crates:
    - { name: larder, at: depot, fields: { rounds: 0, sort: food, owner: null, lid: depot } }
    - { at: depot, fields: { rounds: [5, 20], sort: ammo, owner: self, lid: self } }

answers:
  hidden: { hidden: at, from: from }
  on_mesh: { nearest: near }
  in_view: { line_to: at, from: from }
  connected: { route_to: b, from: a }
  metres: { route_length: b, from: a }
  echo: point

actions:
  attack: { wait: 1 }
  walk: [{ move: to }, { wait: 5 }]
  salute: { wait: 1 }
  report: { wait: forever }

events:
  - { at: 10, do: { change: larder, fields: { rounds: 3, sort: ammo, owner: surveyor, lid: [-20, -20] } } }
