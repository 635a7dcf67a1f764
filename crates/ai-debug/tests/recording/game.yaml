wily: 1
keys:
  afraid: bool
  fed: bool
  has_food: bool
actions: { flee: {}, gather: {}, eat: {}, rest: {} }
trees:
  villager:
    priority:
      - { while: afraid, sequence: [{ log: scared }, { do: flee }] }
      - run: leisure
utility:
  leisure:
    options:
      dine: { run: get_fed }
      rest: { weight: 0.2 }
goap:
  get_fed:
    goals:
      fed: { want: [fed] }
    actions:
      gather: { gives: [has_food], apply: true }
      eat: { needs: [has_food], gives: [fed, not has_food], apply: true }
