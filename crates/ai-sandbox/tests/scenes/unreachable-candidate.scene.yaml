# The nearer item is walled in, and fetching the other takes 3 s.
assets:
  wily: 1
  keys: { loot: { type: list, scope: world } }
  actions: { fetch: { item: entity } }
  utility:
    looter:
      options:
        fetch:
          for_each: it in loot
          consider: { near: { input: "distance(self, it.position)", range: [20, 0] } }
          with: { item: it }
duration: 60
walls: [[[-3, -1], [-1, -1], [-1, 1], [-3, 1], [-3, -1]]]
agents: { looter: { brain: looter } }
props: { loot: [{ name: caged, at: [-2, 0] }, { name: open, at: [12, 0] }] }
actions: { fetch: [{ reach: item, within: 30 }, { wait: 3 }, { remove: item }] }
