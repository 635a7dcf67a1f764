# One choice among many things, made by a set and by a domain. It depends on where the agent is, and on the thing.
wily: 1

keys:
  things: { type: list, scope: world, fields: { worth: float } }
  has_thing: bool

actions:
  fetch: { thing: entity }

utility:
  by_score:
    options:
      fetch:
        for_each: thing in things
        consider:
          near: { input: "distance(self, thing.position)", range: [300, 0], curve: { power: { exponent: 4 } } }
          rich: { input: thing.worth }
        with: { thing: thing }

goap:
  by_plan:
    goals:
      supplied: { want: [has_thing] }
    actions:
      fetch:
        for_each: thing in things
        cost: "distance(self, thing.position) + 50 * (1 - thing.worth)"
        gives: [has_thing]
        with: { thing: thing }
