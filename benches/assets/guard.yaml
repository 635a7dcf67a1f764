wily: 1

keys:
  health: float
  has_target: bool
  distance: float
  heard_noise: bool

actions:
  drop_weapon: {}
  run_to_cover: {}
  bandage: {}
  aim: {}
  strike: {}
  recover: {}
  shout: {}
  pursue: {}
  turn_to_noise: {}
  walk_to_noise: {}
  search: {}
  walk_out: {}
  look_around: {}
  walk_back: {}
  stand: {}

trees:
  guard:
    priority:
      - name: flee
        while: health < 25
        sequence: [{ do: drop_weapon }, { do: run_to_cover }, { do: bandage }]
      - name: attack
        while: has_target and distance < 3
        sequence: [{ do: aim }, { do: strike }, { do: recover }]
      - name: chase
        while: has_target
        sequence: [{ do: shout }, { do: pursue }]
      - name: investigate
        while: heard_noise
        sequence: [{ do: turn_to_noise }, { do: walk_to_noise }, { do: search }]
      - name: patrol
        sequence: [{ do: walk_out }, { do: look_around }, { do: walk_back }, { do: stand }]
