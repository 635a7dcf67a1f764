# A hero wears a boss down, and goes on hitting him when he is dead. Every three minutes the encounter is reset.
assets: boss.yaml
duration: 170

places:
  lair: [0, 0]
  arena: [[-8, -8], [8, 8]]
  gate: [0, -40]

agents:
  boss:
    brain: boss
    senses: lair
    team: monsters
    at: lair
    speed: 4
    stats: { health: { drift: 0, range: [0, 100] } }

actors:
  hero:
    team: heroes
    at: gate
    speed: 5
    loop: true
    script:
      - { move: boss, within: 2 }
      - wait: [1, 2]
      - { add: { health: [-4, -2] }, on: boss }
      - move: arena

events:
  - { every: 180, who: hero, do: { teleport: gate } }
  - { at: 181, every: 180, who: boss, do: [{ teleport: lair }, { set: { health: 100 } }] }

actions:
  slumber: { wait: forever }
  transform: { wait: 3 }
  roar: { wait: 2 }
  recover: { wait: 1.5 }
  die: { wait: 4 }

  swipe: [{ move: at, within: 3 }, { wait: 0.8 }]
  slam: [{ move: at, within: 4 }, { wait: 1.5 }]
  stomp: { wait: 1 }
  charge: [{ wait: 0.5 }, { move: at, within: 1, speed: 12 }]
  grab: [{ move: whom, within: 2 }, { wait: 0.5 }]
  hurl: { wait: 1 }
  meteor: [{ face: at }, { wait: 2.5 }]
