//! Plays two worlds side by side, whose libraries give the same names other numbers.

use ai_core::internal::{CandidateEdit, Input};
use ai_core::{Candidate, Commands, KeyId, KeyInfo, Library, Queries, Value, World};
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
            let lists = Lists::of(key, from, to);
            candidates.iter_mut().for_each(|candidate| lists.candidate(candidate));
        }
        Input::SetListWithFields { key, list, .. } => {
            let lists = Lists::of(key, from, to);
            list.candidates.iter_mut().for_each(|candidate| lists.candidate(candidate));
            let rows = list.fields.chunks(lists.written.fields().len().max(1));
            list.fields = rows.flat_map(|row| lists.row(row)).collect();
        }
        Input::EditCandidate { key, edit, .. } => match (Lists::of(key, from, to), &mut edit.1) {
            (lists, CandidateEdit::Put { fields, .. }) => *fields = lists.row(fields),
            (lists, CandidateEdit::SetField { field, value }) => {
                let (place, same) = lists.field(*field as usize, *value).unwrap();
                (*field, *value) = (place as u32, same);
            }
            _ => {}
        },
        _ => {}
    }
    input
}

/// One list key, in each library.
struct Lists<'a> {
    written: KeyInfo<'a>,
    read: KeyInfo<'a>,
}

impl<'a> Lists<'a> {
    /// Translates the key.
    fn of(key: &mut KeyId, from: &'a Library, to: &'a Library) -> Self {
        let written = from.key_info(*key).unwrap();
        *key = to.key_id(written.name()).unwrap();
        Self { written, read: to.key_info(*key).unwrap() }
    }

    /// `None` for the place of one that was removed.
    fn field(&self, place: usize, value: Value) -> Option<(usize, Value)> {
        let (name, _) = self.written.fields().nth(place).filter(|(name, _)| !name.is_empty())?;
        let now = self.read.fields().position(|(own, _)| own == name)?;
        let Value::Enum(number) = value else { return Some((now, value)) };
        let name = &self.written.field_values(place)[number as usize];
        Some((now, Value::Enum(self.read.field_values(now).iter().position(|own| own == name)? as u32)))
    }

    fn row(&self, given: &[Value]) -> Box<[Value]> {
        let mut row = vec![Value::Unset; self.read.fields().len()];
        let fields = given.iter().enumerate().filter_map(|(place, value)| self.field(place, *value));
        fields.for_each(|(place, value)| row[place] = value);
        row.into()
    }

    fn candidate(&self, Candidate { fields, .. }: &mut Candidate) {
        let given = std::mem::take(fields);
        for (field, declared) in fields.iter_mut().zip(self.read.fields()) {
            *field = self.written.fields().position(|it| it == declared).map_or(0.0, |place| given[place]);
        }
    }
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
    let questions = queries.questions().iter();
    let questions =
        questions.map(|it| format!("{:?} {}{:?}", it.id, library.key_name(it.key), it.arguments()));
    keys.chain(questions).chain(queries.sights().iter().map(|query| format!("{query:?}"))).collect()
}
