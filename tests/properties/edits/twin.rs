//! Plays two worlds side by side, whose libraries give the same names other numbers.

use ai_core::internal::Input;
use ai_core::{Candidate, Commands, KeyId, Library, Queries, Value, World};
use wily_tests::{Host, Move};

/// The host plays `world`. The twin gets the same calls by name, and must give the same answers and hashes.
pub fn play_both(host: &mut Host, world: &mut World, twin: &mut World, moves: usize) {
    assert_eq!(world.state_hash(), twin.state_hash(), "at the start");
    for count in 0..moves {
        let (from, to) = (world.library().clone(), twin.library().clone());
        let made = host.play(world);
        match &made {
            // A report on a slow stop acknowledges it.
            Move::Gave(input @ Input::Finish { .. }, _) | Move::Gave(input, true) => {
                twin.apply(&translate(input.clone(), &from, &to)).unwrap();
            }
            Move::Took(commands, queries) => {
                let (mut its_commands, mut its_queries) = Default::default();
                twin.take_commands(&mut its_commands);
                twin.take_queries(&mut its_queries);
                assert_eq!(
                    command_texts(commands, &from),
                    command_texts(&its_commands, &to),
                    "at move {count}"
                );
                assert_eq!(query_texts(queries, &from), query_texts(&its_queries, &to), "at move {count}");
            }
            _ => {}
        }
        assert_eq!(world.state_hash(), twin.state_hash(), "at move {count}, {made:?}");
    }
}

fn translate(mut input: Input, from: &Library, to: &Library) -> Input {
    let same_key = |key: KeyId| to.key_id(from.key_name(key)).unwrap();
    let same_brain = |brain| to.brain(from.brain_name(brain)).unwrap();
    match &mut input {
        Input::Spawn { brain, .. }
        | Input::SetBrain { brain, .. }
        | Input::OverrideBrain { brain, .. }
        | Input::GivePlan { domain: brain, .. } => *brain = same_brain(*brain),
        Input::SetTrap(spec) => spec.brain = same_brain(spec.brain),
        Input::SetActionEnabled { action, .. } => *action = to.action(from.action_name(*action)).unwrap(),
        Input::SetTeam { team: Some(team), .. } => *team = to.team(from.team_name(*team)).unwrap(),
        Input::SetSenses { profile: Some(profile), .. } => {
            *profile = to.senses(from.senses_name(*profile)).unwrap()
        }
        Input::Set { key, value, .. } => {
            if let Value::Enum(number) = *value {
                let name = &from.key_info(*key).unwrap().values()[number as usize];
                *value = to.enum_value(same_key(*key), name).unwrap();
            }
            *key = same_key(*key);
        }
        Input::SetList { key, candidates, .. } => {
            let (written, read) = (from.key_info(*key).unwrap(), to.key_info(same_key(*key)).unwrap());
            for Candidate { fields, .. } in candidates {
                let given = *fields;
                for (field, declared) in fields.iter_mut().zip(read.fields()) {
                    *field = written.fields().position(|it| it == declared).map_or(0.0, |place| given[place]);
                }
            }
            *key = read.id();
        }
        _ => {}
    }
    input
}

fn command_texts(commands: &Commands, library: &Library) -> Vec<String> {
    let texts = commands.iter().map(|command| {
        let action = library.action_info(command.action()).unwrap();
        let given = action.parameters().zip(command.arguments()).enumerate();
        let arguments = given.filter(|(_, ((name, _), _))| !name.is_empty()).map(
            |(place, ((name, _), value))| match value {
                Value::Enum(number) => {
                    format!("{name}: {}", action.parameter_values(place)[*number as usize])
                }
                _ => format!("{name}: {value:?}"),
            },
        );
        let arguments: std::collections::BTreeSet<String> = arguments.collect();
        format!("{:?} {} {arguments:?} {:?}", command.kind(), action.name(), command.ticket())
    });
    texts.collect()
}

fn query_texts(queries: &Queries, library: &Library) -> Vec<String> {
    let keys = queries.keys().iter().map(|query| format!("{:?} {}", query.id, library.key_name(query.key)));
    keys.chain(queries.sights().iter().map(|query| format!("{query:?}"))).collect()
}
