keys:
  coins: int
  fed: bool
  stance: { type: enum, values: [calm, alert] }
  alarm: { type: bool, scope: group }
  beds: { type: list, fields: { comfort: float } }
  stranger: entity
  seen_at: vec3
senses:
  watchman:
    sight: { radius: 10, line_of_sight: false }
    bind: { threat: { target: stranger, position: seen_at } }
trees:
  main:
    timeout: 6
    parallel:
      - run: dine
      - run: evening
      - priority: [{ while: alarm, do: walk, with: { to: seen_at } }, { do: climb }]
      - { loop: true, priority: [{ cooldown: 1, do: hum }, { wait: [1, 2] }] }
  cutscene: { repeat: 2, do: bow }
utility:
  evening:
    options:
      sleep: { for_each: bed in beds, consider: { soft: { input: bed.comfort } }, with: { on: bed } }
goap:
  dine:
    replan_on: [stance]
    goals: { full: { want: [fed] } }
    actions:
      earn: { gives: [coins += 1], apply: true }
      buy: { needs: [coins >= 2], gives: [fed] }
