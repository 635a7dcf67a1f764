# Two ways to choose the same cover: by asking, and from a list for which the host has worked out every answer.
wily: 1

keys:
  enemy_at: vec3
  hidden: { type: bool, ask: { params: { at: vec3, from: vec3 } } }
  path_to: { type: float, ask: { params: { to: vec3 } } }
  spots: { type: list, fields: { hidden: bool, path: float } }

actions:
  hide: { to: vec3 }

utility:
  asking:
    options:
      hide:
        for_each: spot in ring(enemy_at, 12, 64)
        if: hidden(spot.position, enemy_at)
        consider:
          near: { input: "distance(self, spot.position)", range: [30, 0] }
          quick: { input: path_to(spot.position), range: [60, 0] }
        with: { to: spot.position }
  knowing:
    options:
      hide:
        for_each: spot in spots
        if: spot.hidden
        consider:
          near: { input: "distance(self, spot.position)", range: [30, 0] }
          quick: { input: spot.path, range: [60, 0] }
        with: { to: spot.position }
