use ai_core::Outcome::Success;
use ai_core::limits::MAX_NODE_DEPTH;

use crate::game::Game;

#[test]
fn the_deepest_asset_loads_and_runs_on_a_small_stack() {
    const DECORATORS: &str =
        "while: not stop, cooldown: 0.1, finally: { n: n + 1 }, timeout: 99, result: success, retry: 2";
    let run = |kind: &str, crowd: usize| {
        let mut node = "{ run: domain }".to_owned();
        for _ in 3..MAX_NODE_DEPTH - 1 {
            node = format!("{{ {DECORATORS}, {kind}: [{node}] }}");
        }
        let asset = format!(
            "
            keys: {{ stop: bool, n: int, done: bool }}
            trees: {{ main: {{ priority: [{node}] }} }}
            goap: {{ domain: {{ goals: {{ g: {{ want: [done] }} }}, actions: {{ act: {{ gives: [done] }} }} }} }}"
        );
        let mut game =
            Game::with_settings(&["act"], &asset, |settings| settings.budget = ai_core::Budget::UNLIMITED);
        game.reply("act", 1, Success);
        (1..crowd).for_each(|_| _ = game.spawn("main"));
        assert_eq!(game.step().matches("start act").count(), crowd, "{kind}");
        game.set("stop", true);
        game.step();
        assert_eq!(game.get("n"), (MAX_NODE_DEPTH as i32 - 4).into(), "{kind}");
    };
    let all = move || {
        [("sequence", 10_000), ("priority", 1), ("parallel", 1), ("random", 1)]
            .map(|(kind, crowd)| run(kind, crowd))
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(all).unwrap().join().unwrap();
}
