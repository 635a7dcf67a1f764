# Three trades. Haulers bring logs to the woodpile, crafters make chairs of them, and guards keep watch.
wily: 1

keys:
  # The game writes these: the level, and what he has in his hands.
  logs: { type: list, scope: world }
  benches: { type: list, scope: world }
  posts: { type: list, scope: world }
  woodpile: { type: vec3, scope: world }
  store: { type: vec3, scope: world }
  wood_in_pile: { type: int, scope: world }
  wood: int
  planks: int
  has_chair: bool

  delivered: bool

slots:
  # One place for each log in the pile, so nobody sets out for wood that will be gone.
  wood: { capacity: wood_in_pile }

actions:
  pick_up: { log: entity }
  stack: { log: entity }
  take_wood: {}
  saw: { bench: entity }
  assemble: { bench: entity }
  deliver: {}
  stand_watch: { post: entity }

utility:
  haul:
    options:
      log:
        for_each: log in logs
        if: wood_in_pile < 60
        # It is his from before he sets out until it is on the pile.
        claim: log
        hold: true
        consider: { near: { input: "distance(self, log.position)", range: [150, 0] } }
        sequence:
          - { do: walk, with: { to: log.position } }
          - { do: pick_up, with: { log: log } }
          - { do: walk, with: { to: woodpile } }
          - { do: stack, with: { log: log } }

  # He keeps one bench for a whole plan.
  craft:
    options:
      bench:
        for_each: bench in benches
        claim: bench
        hold: true
        consider: { near: { input: "distance(woodpile, bench.position)", range: [50, 0] } }
        finally: { delivered: false }
        run: make_chair
        with: { bench: bench, bench_at: bench.position }

  keep_watch:
    options:
      post:
        for_each: post in posts
        claim: post
        hold: true
        consider: { near: { input: "distance(self, post.position)", range: [150, 0] } }
        sequence:
          - { do: walk, with: { to: post.position } }
          - { do: stand_watch, with: { post: post } }

goap:
  # A log makes two planks and a chair takes three, so the plan depends on what he has left over.
  make_chair:
    params: { bench: entity, bench_at: vec3 }
    goals:
      chair_in_store: { want: [delivered] }
    actions:
      fetch_wood:
        needs: [wood < 1, planks < 3]
        gives: [wood += 1]
        claim: { slot: wood }
        sequence: [{ do: walk, with: { to: woodpile } }, { do: take_wood }]
      saw:
        needs: [wood >= 1]
        gives: [wood -= 1, planks += 2]
        sequence: [{ do: walk, with: { to: bench_at } }, { do: saw, with: { bench: bench } }]
      assemble:
        needs: [planks >= 3]
        gives: [planks -= 3, has_chair]
        sequence: [{ do: walk, with: { to: bench_at } }, { do: assemble, with: { bench: bench } }]
      deliver:
        needs: [has_chair]
        gives: [delivered, not has_chair]
        apply: true
        sequence: [{ do: walk, with: { to: store } }, { do: deliver }]
