# What every colonist does. The variants differ in their work, which is in work.yaml.
wily: 1

keys:
  hunger: float
  fatigue: float
  loneliness: float
  diligence: { type: float, default: 0.5 }
  night_shift: bool
  neighbours: list

  hour: { type: int, scope: world }
  canteen: { type: vec3, scope: world }
  beds: { type: list, scope: world }

beliefs:
  bedtime: if(night_shift, hour >= 10 and hour < 17, hour >= 22 or hour < 5)
  on_shift: if(night_shift, hour >= 20 or hour < 8, hour >= 6 and hour < 19)

slots:
  # A colonist holds this on himself, to show that he has time for a word.
  at_leisure: {}
  inviter: {}
  listener: {}

actions:
  walk: { to: vec3 }
  eat: {}
  sleep: { bed: entity }
  loaf: {}
  approach: { whom: entity }
  chat: { to: entity }
  listen: { to: entity }

senses:
  colonist:
    every: 3
    capacity: 6
    proximity: { earshot: { radius: 8 } }
    bind: { company: { list: neighbours } }

trees:
  hauler: { run: colonist, replace: { work: haul } }
  crafter: { run: colonist, replace: { work: craft } }
  guard: { run: colonist, replace: { work: keep_watch } }
  # With no trade, there is never work to do.
  work: { finish: failure }

  # He listens for as long as the invitation stands, and his claim tells its sender so.
  accept_invitation:
    let: { friend: "holder(self.entity, inviter)" }
    while: holder(self.entity, inviter) == friend
    claim: { slot: listener, on: friend }
    do: listen
    with: { to: friend }

utility:
  # He finishes what he has begun, unless he is only loafing.
  colonist:
    every: 1
    options:
      listen: { weight: 2, hold: true, run: accept_invitation }
      eat:
        hold: true
        consider: { hungry: { input: hunger, range: [50, 90] } }
        sequence: [{ do: walk, with: { to: canteen } }, { do: eat }]
      sleep: { if: bedtime, weight: 0.9, hold: true, run: go_to_bed }
      nap: { if: fatigue > 90, weight: 0.8, hold: true, run: go_to_bed }
      work: { if: on_shift, weight: 0.3 + 0.4 * diligence, hold: true, run: work }
      talk:
        hold: true
        consider: { lonely: { input: loneliness, range: [30, 100] } }
        run: invite
      loaf: { weight: 0.05, claim: { slot: at_leisure, on: self.entity } }

  go_to_bed:
    options:
      bed:
        for_each: bed in beds
        claim: bed
        hold: true
        consider: { near: { input: "distance(self, bed.position)", range: [150, 0] } }
        sequence:
          - { do: walk, with: { to: bed.position } }
          - ends: any
            parallel: [{ until: not bedtime and fatigue < 40 }, { do: sleep, with: { bed: bed } }]

  invite:
    options:
      friend:
        for_each: friend in neighbours
        if: holder(friend, at_leisure) is set
        # Both or neither, so nobody is in two conversations.
        claim: [{ slot: inviter, on: friend }, { slot: inviter, on: self.entity }]
        hold: true
        consider: { near: { input: "distance(self, friend.position)", range: [20, 0] } }
        sequence:
          - { until: "holder(self.entity, listener) == friend", timeout: 1.5 }
          - while: holder(self.entity, listener) == friend
            sequence:
              - { do: approach, with: { whom: friend } }
              - { do: chat, with: { to: friend } }

# `wily explore` tries to break these, and `wily run` and `wily replay` say if a game has. They hold for every variant.
rules:
  colonist:
    own_keys: { host_never_writes: [delivered] }
    has_a_canteen: { assume: canteen is set }
    listens_only_when_asked: { when: "holder(self.entity, inviter) is not set", then: not doing(listen), within: 1 }
    chats_only_with_a_listener: { when: "holder(self.entity, listener) is not set", then: not doing(chat), within: 1 }
    gets_up: { when: not bedtime and fatigue < 40, then: not doing(sleep), within: 1 }
