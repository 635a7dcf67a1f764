# What the village's other assets share. Files that load together may use each other's names.
wily: 1

actions:
  walk: { to: vec3 }
  run: { to: vec3 }

teams:
  guards: { friendly: villagers, hostile: intruders }
  villagers: { friendly: guards }
  intruders: {}

trees:
  # A tree with parameters serves many callers.
  visit:
    params: { place: vec3, pause: { type: float, default: 2 } }
    sequence:
      - { do: walk, with: { to: place } }
      - wait: pause
