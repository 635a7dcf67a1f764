//! An asset that is only written differently is the same library.
//!
//! Release 1.0 wrote `format-1/workshop.save` while its three agents were searching, and `workshop.txt` as it played on.

use ai_core::{Commands, Library, Outcome, Source, World};

const ASSET: &str = include_str!("format-1/workshop.yaml");
const SAVE: &[u8] = include_bytes!("format-1/workshop.save");
const SEQUEL: &str = include_str!("format-1/workshop.txt");

fn open(sources: &[String], save: &[u8]) -> World {
    let sources: Vec<Source> = sources.iter().map(|text| Source::new("patched.yaml", text)).collect();
    World::from_save(Library::load(&sources).unwrap(), save).unwrap().0
}

/// Every action succeeds at once. Returns a line for each, and the hash after each step.
fn play(mut world: World) -> (Vec<String>, Vec<u64>) {
    let (mut commands, mut lines, mut hashes) = (Commands::new(), Vec::new(), Vec::new());
    for tick in world.steps()..300 {
        world.step(0.1).unwrap();
        world.take_commands(&mut commands);
        for command in &commands {
            let action = world.library().action_name(command.action());
            lines.push(format!("{tick} {action} {:x}", command.ticket().to_bits()));
            world.finish(command.ticket(), Outcome::Success);
        }
        hashes.push(world.state_hash());
    }
    (lines, hashes)
}

fn with_line_ends(end: &str) -> String {
    ASSET.lines().flat_map(|line| [line, end]).collect()
}

fn respellings() -> [Vec<String>; 5] {
    let asset = with_line_ends("\n");
    let (declarations, brains) = asset.split_at(asset.find("actions:").unwrap());
    let keys = declarations.lines().skip(2).collect::<Vec<_>>().into_iter().rev().collect::<Vec<_>>();
    [
        vec![with_line_ends("\r\n")],
        vec![format!("# The workshop.\n{asset}")],
        vec![asset.replace(" >= ", ">=")],
        vec![format!("wily: 1\n{brains}"), format!("wily: 1\nkeys:\n{}", keys.join("\n"))],
        vec![asset.replace("[home, forest, market]", "[home, sea, market, forest]")],
    ]
}

#[test]
fn a_save_in_mid_search_goes_on_exactly_under_any_spelling() {
    let mut world = open(&[ASSET.to_owned()], SAVE);
    world.step(0.1).unwrap();
    assert!(world.stats().searches_waiting > 0);
    let save = world.save();
    let unbroken = play(world);
    for sources in respellings() {
        assert_eq!(play(open(&sources, &save)), unbroken, "{sources:?}");
    }
}

#[test]
fn a_save_of_format_1_goes_on_exactly_under_its_own_text_with_either_line_end() {
    for end in ["\n", "\r\n"] {
        assert_eq!(play(open(&[with_line_ends(end)], SAVE)).0, SEQUEL.lines().collect::<Vec<_>>());
    }
}

#[test]
fn a_save_of_format_1_makes_the_same_plans_under_any_spelling() {
    let actions = |lines: Vec<&str>| {
        let words = lines.iter().map(|line| line.split(' ').collect::<Vec<_>>());
        let mut by_agent: Vec<_> =
            words.map(|words| (words[2][..7].to_owned(), words[1].to_owned())).collect();
        by_agent.sort_by_key(|(agent, _)| agent.clone());
        by_agent
    };
    for sources in respellings() {
        let (lines, _) = play(open(&sources, SAVE));
        assert_eq!(actions(lines.iter().map(String::as_str).collect()), actions(SEQUEL.lines().collect()));
    }
}

#[test]
fn an_edit_that_changes_a_number_is_another_library() {
    let world = open(&[ASSET.to_owned()], SAVE);
    let edited = open(&[ASSET.replace("coins >= 9", "coins >= 2")], &world.save());
    assert_ne!(edited.state_hash(), world.state_hash());
}
