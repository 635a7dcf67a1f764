# Agents that all watch one shared key, and that may all write it. The benchmark also loads this with `group` for `world`.
wily: 1

keys:
  level: { type: float, scope: world }
  alarm: { type: trigger, scope: world }
  limit: float
  own_level: float

actions:
  work: {}
  react: {}
  idle: {}

trees:
  watch_level:
    priority: [{ while: level > limit, do: react }, { do: idle }]
  watch_alarm:
    priority: [{ if: alarm, do: react }, { do: idle }]
  write_level:
    parallel:
      - { repeat: forever, sequence: [{ do: work }, { set: { level: own_level } }] }
      - { loop: true, run: watch_level }
  fire_alarm:
    parallel:
      - { repeat: forever, sequence: [{ do: work }, { set: { alarm: true } }] }
      - { loop: true, run: watch_alarm }
