# Six soldiers guard a yard. The player makes a noise, is seen, fights from two places and slips away, again and again.
assets: [soldier.yaml, combat.yaml]
duration: 130

# Two rows of barricades, each 3 m long.
walls:
  - [[-13.5, 12], [-10.5, 12]]
  - [[-5.5, 12], [-2.5, 12]]
  - [[2.5, 12], [5.5, 12]]
  - [[10.5, 12], [13.5, 12]]
  - [[-9.5, 18], [-6.5, 18]]
  - [[-1.5, 18], [1.5, 18]]
  - [[6.5, 18], [9.5, 18]]
  - [[-20, 4], [-20, 7]]
  - [[20, 4], [20, 7]]

props:
  covers:
    - { at: [-12, 12.6], fields: { edge: [-9.5, 12] } }
    - { at: [-4, 12.6], fields: { edge: [-1.5, 12] } }
    - { at: [4, 12.6], fields: { edge: [1.5, 12] } }
    - { at: [12, 12.6], fields: { edge: [9.5, 12] } }
    - { at: [-8, 18.6], fields: { edge: [-10.5, 18] } }
    - { at: [0, 18.6], fields: { edge: [2.5, 18] } }
    - { at: [8, 18.6], fields: { edge: [10.5, 18] } }
    - { at: [-20.6, 5.5], fields: { edge: [-20, 3] } }
    - { at: [20.6, 5.5], fields: { edge: [20, 3] } }
    # These face the player, so they are no use against him.
    - { at: [-4, 11.4], fields: { edge: [-1.5, 12] } }
    - { at: [4, 11.4], fields: { edge: [1.5, 12] } }

agents:
  sentry:
    count: 2
    brain: soldier
    senses: soldier
    team: soldiers
    group: squad
    at: [[-8, 8], [8, 10]]
    keys: { post_a: [[-10, 7], [-6, 10]], post_b: [[6, 7], [10, 10]] }
  reserve:
    count: 4
    brain: soldier
    senses: soldier
    team: soldiers
    group: squad
    at: [[-12, 26], [12, 32]]
    keys: { post_a: [[-16, 26], [-8, 32]], post_b: [[8, 26], [16, 32]] }

actors:
  player:
    team: intruders
    at: [0, -40]
    speed: 4
    loop: true
    script:
      - move: [[-4, -6], [4, -4]]
      - noise: 22                             # He kicks a can.
      - wait: [11, 14]
      - { noise: 45, loudness: 5 }            # A stun grenade.
      - wait: [6, 10]
      - { noise: 45, loudness: 5 }
      - move: [[-12, -2], [12, 2]]
      - wait: [6, 10]
      - { noise: 45, loudness: 5 }
      - wait: [10, 14]
      - visible: false                        # Smoke.
      - { move: [0, -40], speed: 6 }
      - wait: [50, 60]
      - visible: true

answers:
  hidden: { hidden: at, from: from }

actions:
  walk: [{ set: { in_cover: false } }, { move: to }]
  run: [{ set: { in_cover: false } }, { move: to, speed: 5 }]
  stare: [{ face: at }, { wait: forever }]
  look_around: { turn: 360, seconds: 4 }
  call_allies: { wait: 1 }
  stagger: { wait: 1 }

  take_cover: [{ set: { in_cover: false } }, { move: cover, speed: 5 }, { set: { in_cover: true } }]
  duck: { wait: forever }
  reload: [{ wait: 1.5 }, { set: { bursts: 3 } }]
  aim: [{ face: at }, { wait: 0.5 }]
  shoot: [{ face: at }, { wait: 1.5 }, { add: { bursts: -1 } }]
  suppress: [{ wait: 1.5 }, { add: { bursts: -1 } }]
  pull_pin: { wait: 0.5 }
  throw_grenade: [{ face: at }, { wait: 2 }]
