# The miller is mis-tuned on purpose, so that there is something for `wily diagnose` to find.
#
# Each chore scores higher the farther away it is. Walking to one therefore lowers its own score and
# raises the other's, and with no commitment he turns round at once: he paces between the two for ever.
#
# To cure him, give both options `hold: true`.
wily: 1

keys:
  mill: vec3
  granary: vec3

actions:
  grind_flour: { at: vec3 }
  fetch_grain: { at: vec3 }

utility:
  miller:
    every: 0.5
    commitment: 0
    options:
      grind_flour:
        consider:
          mill_neglected: { input: "distance(self, mill)", range: [0, 30] }
        with: { at: mill }
      fetch_grain:
        consider:
          granary_neglected: { input: "distance(self, granary)", range: [0, 30] }
        with: { at: granary }
