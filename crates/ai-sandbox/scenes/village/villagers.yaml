# A villager uses all three planners, each for what it is good at:
#
#   villager (tree)              emergencies come first, always
#     daily_life (utility)       needs are weighed against each other
#       find_bed (utility)       beds are weighed against each other
#       get_fed (GOAP)           a meal takes steps that depend on what is in the purse
#         odd_job (tree)         a fixed routine
wily: 1

keys:
  hunger: float
  fatigue: float
  coins: int
  has_food: bool
  home: vec3
  workplace: vec3
  heard_alarm: trigger

  # The game keeps these up to date.
  beds: { type: list, scope: world, fields: { comfort: float } }
  stalls: { type: list, scope: world, fields: { queue: float, open: bool } }

actions:
  hide: {}
  stroll: {}
  sleep: { bed: entity }
  work: {}
  buy_food: { stall: entity }
  eat: {}

senses:
  ears:
    hearing: { detect: guards }
    bind:
      shout: { gained: heard_alarm }

trees:
  villager:
    priority:
      - name: take_shelter
        if: heard_alarm
        sequence:
          - { do: run, with: { to: home } }
          - do: hide
      - run: daily_life

  odd_job:
    sequence:
      - { do: walk, with: { to: workplace } }
      - do: work

utility:
  daily_life:
    every: 1
    options:
      # Eating lowers the hunger that chose it. `hold` lets the meal be finished all the same.
      dine:
        consider:
          hungry: { input: hunger, range: [40, 100], curve: { logistic: { steepness: 8, midpoint: 0.4 } } }
        if: hunger > 40
        hold: true
        run: get_fed
      sleep:
        consider:
          tired: { input: fatigue, range: [50, 100], curve: { power: { exponent: 2 } } }
        hold: true
        run: find_bed
      earn:
        weight: 0.4
        consider:
          poor: { input: coins, range: [4, 0] }
        hold: true
        run: odd_job
      # With nothing to consider it is never vetoed, so there is always something to do.
      stroll: { weight: 0.25 }

  find_bed:
    options:
      sleep:
        for_each: bed in beds
        claim: bed    # whoever loses a bed takes his next best, in the same step
        consider:
          near: { input: "distance(self, bed.position)", range: [150, 0] }
          soft: { input: bed.comfort }
        hold: true
        with: { bed: bed }

goap:
  get_fed:
    goals:
      fed: { want: [hunger < 20] }
    actions:
      eat: { needs: [has_food], gives: [hunger = 0, not has_food] }
      buy_food:
        for_each: stall in stalls
        if: stall.open
        needs: [coins >= 2]
        gives: [has_food, coins -= 2]
        cost: stall.queue + distance(self, stall.position) / 1.5    # seconds, roughly
        with: { stall: stall }
      # A plan repeats this as often as the purse requires.
      earn_a_coin: { gives: [coins += 1], cost: 10, run: odd_job }
