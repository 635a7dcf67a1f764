# A deep tree: nested priorities and brains, cooldowns, waits, time-outs, loops, parallels and arithmetic.
wily: 1

keys:
  health: float
  ammo: float
  range: float
  threat: float
  morale: float
  noise: float
  alert: bool
  bursts: int

beliefs:
  outmatched: health + morale / 2 < threat * 0.75
  engaged: threat > 45 and range < 80

actions:
  call_out: {}
  scan: {}
  sprint: {}
  crawl: {}
  heal: {}
  reload: {}
  throw: { reach: float }
  shoot: { reach: float }
  stab: {}
  advance: {}
  listen: {}
  march: {}
  salute: {}

trees:
  soldier:
    priority:
      - name: retreat
        if: outmatched
        while: health < 70
        timeout: 1.5
        sequence:
          - parallel:
              - selector: [{ if: morale > 20, do: sprint }, { do: crawl }]
              - { cooldown: 2, do: call_out }
          - { uninterruptible: true, retry: 2, do: heal }
      - name: fight
        while: engaged
        finally: { alert: true }
        run: combat
      - name: search
        while: alert or noise > 85
        sequence:
          - { do: listen, result: success }
          - parallel:
              - wait: 0.25 + noise / 128
              - { loop: true, do: scan }
          - set: { alert: false }
      - name: patrol
        sequence:
          - { repeat: 2, do: march }
          - wait: 0.5
          - { result: success, timeout: 0.75, until: morale > 60 }
          - do: salute

  combat:
    priority:
      - { if: range < 10, do: stab }
      - name: rearm
        if: ammo < 15 or bursts >= 3
        sequence: [{ do: reload }, { set: { bursts: 0 } }]
      - name: engage
        priority:
          - { if: abs(range - 40) < 15, cooldown: 3, do: throw, with: { reach: range } }
          - name: burst
            while: range < 60
            sequence:
              - repeat: 2
                sequence:
                  - { do: shoot, with: { reach: "min(range, 50)" }, track: true }
                  - wait: 0.125
              - set: { bursts: bursts + 1 }
          - parallel: [{ do: advance }, { loop: true, sequence: [{ do: scan }, { wait: 0.25 }] }]
