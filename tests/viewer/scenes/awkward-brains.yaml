wily: 1

keys: { has_key: bool, is_out: bool }
actions: { open_door: {}, hum: {} }

trees:
  noisy:
    sequence:
      - log: '"><script>alert(1)</script>'
      - do: hum

goap:
  stuck:
    goals:
      escape: { want: [is_out] }
    actions:
      open_door: { needs: [has_key], gives: [is_out] }
