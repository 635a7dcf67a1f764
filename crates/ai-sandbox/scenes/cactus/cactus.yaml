# A cactus that is one GOAP domain. Nothing here says in what order to do things: each action says
# what it needs and gives, and the planner finds the cheapest way to the most pressing goal.
wily: 1

keys:
  health: { type: float, default: 100 }
  stamina: { type: float, default: 100 }

  # The senses write these three.
  player: entity
  player_is_near: bool
  player_in_reach: bool

  # The game never makes these true, so the goals that want them are pursued again and again.
  relaxed: bool
  wandered: bool
  player_beaten: bool

  shack: { type: vec3, scope: world }
  small_door: { type: vec3, scope: world }
  big_door: { type: vec3, scope: world }
  oasis: { type: vec3, scope: world }

beliefs:
  at_shack: distance(self, shack) < 3
  at_small_door: distance(self, small_door) < 3
  at_big_door: distance(self, big_door) < 3
  at_oasis: distance(self, oasis) < 3

actions:
  relax: {}
  wander: {}
  walk: { to: vec3 }
  eat: {}
  rest: {}
  chase: { quarry: entity }
  attack: { victim: entity }

teams:
  cacti: { hostile: players }
  players: {}

senses:
  cactus:
    detect: hostile
    proximity:
      chase: { radius: 10, every: 0.5 }
      # A swing must not act on old news, so this one is sensed on every tick.
      attack: { radius: 2, every: 0 }
    bind:
      quarry: { from: chase, target: player, sensed: player_is_near }
      victim: { from: attack, sensed: player_in_reach }

goap:
  cactus:
    goals:
      seek_and_destroy: { priority: 3, while: player_is_near, want: [player_beaten] }
      # `if` only decides when a goal is taken up, so the first bite does not end the meal.
      keep_health_up: { priority: 2, if: health < 30, want: [health >= 50] }
      keep_stamina_up: { priority: 2, if: stamina < 10, want: [stamina >= 50] }
      # Goals of equal priority take turns.
      chill_out: { priority: 1, want: [relaxed] }
      roam: { priority: 1, want: [wandered] }

    # To arrive at one of these is to leave the others.
    exclusive: [[at_shack, at_small_door, at_big_door, at_oasis]]

    actions:
      relax: { gives: [relaxed] }
      wander: { gives: [wandered] }

      go_to_shack: { gives: [at_shack], do: walk, with: { to: shack } }
      eat: { needs: [at_shack], gives: [health = 100] }

      # Two ways into the oasis. The planner takes the cheaper.
      go_to_big_door: { gives: [at_big_door], do: walk, with: { to: big_door } }
      go_to_small_door: { gives: [at_small_door], do: walk, with: { to: small_door } }
      enter_by_big_door: { needs: [at_big_door], gives: [at_oasis], cost: 2, do: walk, with: { to: oasis } }
      enter_by_small_door: { needs: [at_small_door], gives: [at_oasis], do: walk, with: { to: oasis } }
      rest: { needs: [at_oasis], gives: [stamina = 100] }

      chase: { needs: [player_is_near], gives: [player_in_reach], with: { quarry: player } }
      # `needs` are tested again as each action starts, so there is no swing at a player who has left.
      attack: { needs: [player_in_reach], gives: [player_beaten], with: { victim: player } }
