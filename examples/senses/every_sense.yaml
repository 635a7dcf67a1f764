# Each sense, and each way to bind what it finds.
wily: 1

keys:
  enemy: entity
  enemies: int
  alerted: trigger
  noise_at: vec3
  player: entity
  player_at: vec3
  can_attack: bool

teams:
  guards: { hostile: [intruders, wolves], friendly: villagers }
  villagers: { friendly: guards }
  intruders: {}
  wolves: { hostile: [wolves, villagers] }

senses:
  sentry:
    sight: { radius: 15, lose_radius: 18, full_angle: 120, line_of_sight: true }
    hearing: { threshold: 0.1, radius: 40 }
    damage: { memory: 10, detect: [hostile, neutral] }
    team: { radius: 30, every: 0.5 }
    far: [{ beyond: 50, every: 1 }, { beyond: 150, every: 4 }]
    bind:
      threat:
        from: [sight, damage]
        best: candidate.damage + 10 / (1 + candidate.distance)
        target: enemy
        count: enemies
        gained: alerted
      noise: { from: hearing, best: candidate.strength, position: noise_at }

  beast:
    proximity:
      chase: { radius: 10, every: 1 }
      attack: { radius: 2, every: 0.25 }
    bind:
      quarry: { from: chase, target: player, position: player_at }
      in_reach: { from: attack, sensed: can_attack }
