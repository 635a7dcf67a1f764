assets: chores.yaml
duration: 10
agents:
  the_cleaner_of_the_west_wing: { brain: cleaner, at: [0, 0] }
  lodger: { brain: idler, at: [4, 0] }
  visitor: { brain: idler, at: [8, 0] }
actions:
  { sweep: { wait: 0.2 }, mop: { wait: 0.2 }, dust: { wait: 0.2 }, rest: { wait: 0.2 }, loiter: { wait: 99 } }
events: [{ at: 2, who: visitor, do: { remove: self } }]
