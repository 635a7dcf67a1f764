wily: 1
keys:
  coins: int
  price: { type: int, default: 3 }
  has_axe: bool
  has_wood: bool
  shed: { type: vec3, default: [-4, 0, 0] }
  shop: { type: vec3, default: [10, 0, 0] }
  tree: { type: vec3, default: [20, 0, 0] }
actions: { fetch_axe: {}, buy_axe: {}, chop: {} }
goap:
  woodcutter:
    goals:
      stocked: { want: [has_wood] }
    actions:
      fetch_axe:
        gives: [has_axe]
        cost: 1 + distance(self, shed)
        at: shed
      buy_axe:
        needs: [coins >= price]
        gives: [has_axe, coins -= price]
        cost: 1 + distance(self, shop)
        at: shop
      chop:
        needs: [has_axe]
        gives: [has_wood]
        cost: 1 + distance(self, tree)
        at: tree
