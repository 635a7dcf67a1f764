# A set with tiers, vetoes, gates, commitment, ranges, computed inputs and subtrees, whose options end.
wily: 1

keys:
  hunger: float
  energy: float
  coins: float
  danger: float
  company: float
  hour: float

actions:
  hum: {}
  wave: {}
  flee: {}
  hide: {}
  cook: {}
  eat: {}
  sleep: {}
  work: {}
  trade: { budget: float }
  chat: {}
  stroll: {}

utility:
  villager:
    every: 0.125
    options:
      flee:
        tier: 2
        consider:
          afraid: { input: danger, range: [90, 100], curve: { power: { exponent: 0.5 } } }
          able: { input: energy > 20 }
      hide:
        tier: 1
        consider:
          uneasy: { input: danger - company / 4, range: [75, 100] }
      dine:
        hold: true
        consider:
          hungry: { input: hunger, range: [0, 100], curve: { power: { exponent: 1.7 } } }
          affordable: { input: coins, range: [5, 40] }
          mealtime: { input: hour, range: [0, 100], curve: { points: [[0, 0.2], [0.3, 1], [0.5, 0.4], [0.8, 0.9], [1, 0.1]] } }
        sequence: [{ do: cook }, { do: eat }]
      sleep:
        weight: 1.1
        cooldown: 1
        consider:
          tired: { input: energy, range: [100, 0], curve: { logistic: { steepness: 60, midpoint: 0.7 } } }
          late: { input: abs(hour - 50), range: [0, 50], curve: { linear: { slope: 0.8, offset: 0.2 } } }
      work:
        weight: 0.9
        consider:
          poor: { input: coins, range: [100, 0], curve: { logit: { steepness: 6, midpoint: 0.5 } } }
          rested: { input: energy, range: [10, 70] }
          fed: { input: hunger, range: [0, 100], curve: { power: { exponent: 4, slope: -1, offset: 1 } } }
          daylight: { input: hour, range: [0, 100], curve: { gaussian: { center: 0.5, width: 0.3 } } }
          safe: { input: danger, range: [120, 20] }
        parallel: [{ do: work }, { do: hum }]
      trade:
        if: coins > 50
        weight: 0.8
        consider:
          rich: { input: coins, range: [30, 100] }
          crowded: { input: company, range: [0, 100], curve: { points: [[0.1, 0], [0.6, 1]] } }
        with: { budget: coins / 2 }
        do: trade
      chat:
        weight: 0.7
        consider:
          lonely: { input: "min(100 - company, energy)", range: [0, 80], curve: { power: { exponent: 2 } } }
        sequence: [{ do: wave }, { wait: 0.25 }, { do: chat }]
      stroll: { weight: 0.31 }
