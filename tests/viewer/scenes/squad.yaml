# Three soldiers take cover on a ring, after two of them have had a turn to shoot.
assets:
  wily: 1
  keys:
    enemy_at: { type: vec3, scope: world, default: [0, 0, 0] }
    has_shot: bool
  slots:
    attacker: { capacity: 2 }
    cover: { radius: 2 }
  actions: { shoot: { at: vec3 }, hide: { to: vec3 } }
  trees:
    soldier:
      priority:
        - let: { mark: enemy_at }
          if: not has_shot
          claim: { slot: attacker }
          finally: { has_shot: true }
          do: shoot
          with: { at: mark }
        - run: take_cover
  utility:
    take_cover:
      options:
        hide:
          for_each: spot in ring(enemy_at, 10, 8)
          claim: { slot: cover, at: spot.position }
          consider: { near: { input: "distance(self, spot.position)", range: [24, 0] } }
          with: { to: spot.position }
duration: 10

agents:
  ann: { brain: soldier, at: [16, 1] }
  bob: { brain: soldier, at: [16, -2] }
  cy: { brain: soldier, at: [17, 4] }

actions:
  shoot: { wait: 2 }
  hide: [{ move: to }, { wait: forever }]
