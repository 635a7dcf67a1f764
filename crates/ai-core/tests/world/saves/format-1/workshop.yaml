wily: 1
keys:
  wood: int
  planks: int
  coins: int
  place: { type: enum, values: [home, forest, market] }
  is_light: { type: bool, ask: { max_age: 0.5, timeout: 0.5 } }
  is_dry: { type: bool, ask: { max_age: 0.5, timeout: 0.5 } }
actions:
  walk: { to: { type: enum, values: [home, forest, market] } }
  chop: {}
  saw: {}
  sell: {}
  shelter: {}
trees:
  main:
    priority:
      - { while: is_light and is_dry, do: shelter }
      - run: trade
goap:
  trade:
    goals:
      rich: { want: [coins >= 9, place == home] }
    actions:
      go_home: { gives: [place = home], apply: true, do: walk, with: { to: home } }
      go_out: { gives: [place = forest], apply: true, do: walk, with: { to: forest } }
      go_to_town: { gives: [place = market], apply: true, do: walk, with: { to: market } }
      chop: { needs: [place == forest], gives: [wood += 1], apply: true }
      saw: { needs: [wood >= 1, place == home], gives: [wood -= 1, planks += 2], apply: true }
      sell: { needs: [planks >= 1, place == market], gives: [planks -= 1, coins += 2], apply: true }
