# Rules of each form, and each warning allowed by its name.
wily: 1
allow:
  - always_true
  - dead_goal
  - dead_transition
  - false_start
  - lapsed_claim
  - late_cooldown
  - never_true
  - outranked
  - outweighed
  - replaces_nothing
  - restarted_service
  - separate_candidates
  - shadowed
  - truncates
  - unmoved_belief
  - unreachable
  - unset_inequality
  - unused
  - while_trigger
  - writes_bound
keys: { health: { type: float, default: 100 }, fled: bool }
actions: { attack: {}, flee: {}, call_for_help: {} }
trees:
  guard:
    priority:
      - { while: health < 25, finally: { fled: true }, do: flee }
      - do: attack
      - { if: health < 50, do: call_for_help, allow: after_fallback }
rules:
  guard:
    flees_only_when_hurt: { never: doing(flee) and health >= 25 }
    flees_in_time: { when: health < 25, then: doing(flee), within: 2 }
    sane_health: { assume: health >= 0 and health <= 100 }
    own_keys: { host_never_writes: [fled] }
