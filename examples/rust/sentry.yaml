wily: 1

keys:
  gate: { type: vec3, default: [6, 0, 0] }
  tower: { type: vec3, default: [0, 0, 0] }
  under_fire: bool

actions:
  walk: { to: vec3 }
  take_cover: {}

trees:
  sentry:
    priority:
      - { while: under_fire, do: take_cover }
      - name: rounds
        sequence:
          - { do: walk, with: { to: gate } }
          - wait: 1
          - { do: walk, with: { to: tower } }
          - wait: 1
