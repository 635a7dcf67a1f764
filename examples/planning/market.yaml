# wily plan examples/planning/market.yaml --set hunger=80
wily: 1

keys:
  hunger: float
  coins: int
  has_food: bool
  market: vec3

beliefs:
  at_market: distance(self, market) < 2

actions:
  walk: { to: vec3 }
  buy_food: {}
  eat: {}

goap:
  get_fed:
    goals:
      fed: { want: [hunger < 20] }
    actions:
      go_to_market:
        gives: [at_market]
        cost: 1 + distance(self, market) / 10
        do: walk
        with: { to: market }
      buy_food: { needs: [at_market, coins >= 2], gives: [has_food, coins -= 2] }
      eat: { needs: [has_food], gives: [hunger = 0, not has_food] }
