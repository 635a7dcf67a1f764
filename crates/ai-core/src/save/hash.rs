//! The state hash, which goes by names: two libraries may give the same things other numbers.

use bincode::config::standard;
use bincode::enc::write::Writer;
use bincode::error::EncodeError;

use super::format::{Agent, Board, Brain, Candidate, Stage, State, Value};
use crate::brain::Compiled;
use crate::model::Type;
use crate::value::{ActionId, BrainId, NodeId, digest, mix};

/// Takes in each number as it is encoded, with one wide multiplication. The same on every platform.
struct Hasher(u64);

impl Writer for Hasher {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) -> Result<(), EncodeError> {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            let mixed = (self.0 ^ u64::from_le_bytes(word)).wrapping_add(0x9E37_79B9_7F4A_7C15);
            let product = u128::from(mixed) * 0xBF58_476D_1CE4_E5B9;
            self.0 = product as u64 ^ (product >> 64) as u64;
        }
        Ok(())
    }
}

/// What stands for a name.
fn code(name: &str) -> u32 {
    digest(0, name.as_bytes()) as u32
}

/// The places of the names that are no gaps, in the order of those names.
fn in_order<T>(members: &[(String, T)]) -> Vec<usize> {
    let mut places: Vec<usize> = (0..members.len()).filter(|place| !members[*place].0.is_empty()).collect();
    places.sort_unstable_by_key(|place| &members[*place].0);
    places
}

fn name_value(value: &mut Value, declared: &Type) {
    if let Value::Enum(number) = value {
        *number = declared.values.get(*number as usize).map_or(0, |name| code(name));
    }
}

/// Puts a code in place of each number that stands for a name, and sorts what was in the order of those numbers.
struct Namer<'a> {
    library: &'a Compiled,
    /// By key, its code and the order of its fields.
    keys: Vec<(u32, Vec<usize>)>,
    /// By action, the order of its parameters.
    parameters: Vec<Vec<usize>>,
    /// By brain, its code.
    brains: Vec<u32>,
    spare_fields: Vec<f32>,
    spare_arguments: Vec<Value>,
}

impl State {
    /// The state is one of a world under `library`.
    pub(super) fn hash(mut self, library: &Compiled) -> u64 {
        let model = &library.model;
        let mut namer = Namer {
            library,
            keys: model.keys.iter().map(|key| (code(&key.name), in_order(&key.declared.fields))).collect(),
            parameters: model.actions.iter().map(|action| in_order(&action.parameters)).collect(),
            brains: model.brains.iter().map(|brain| code(&brain.name)).collect(),
            spare_fields: Vec::new(),
            spare_arguments: Vec::new(),
        };
        namer.board(&mut self.world);
        self.groups.iter_mut().for_each(|(_, board)| namer.board(board));
        self.agents.iter_mut().for_each(|agent| namer.agent(agent));
        self.queues.running_searches.iter_mut().for_each(|search| search.findings.0 = None);
        self.senses.iter_mut().for_each(|senses| senses.sort_names());
        let mut hasher = Hasher(0);
        // These types cannot fail to encode, nor the hasher to take them.
        _ = bincode::encode_into_writer(self, &mut hasher, standard().with_fixed_int_encoding());
        mix(hasher.0, 0)
    }
}

impl Namer<'_> {
    fn board(&mut self, board: &mut Board) {
        let model = &self.library.model;
        for (key, value) in &mut board.keys {
            name_value(value, &model.keys[*key as usize].declared);
            *key = self.keys[*key as usize].0;
        }
        board.keys.sort_unstable_by_key(|(key, _)| *key);
        for (key, candidates) in &mut board.lists {
            candidates.iter_mut().for_each(|candidate| self.fields(*key, candidate));
            *key = self.keys[*key as usize].0;
        }
        board.lists.sort_unstable_by_key(|(key, _)| *key);
        board.cooldowns.iter_mut().for_each(|(id, _)| *id = code(&model.cooldowns[*id as usize].name));
        board.cooldowns.sort_unstable();
    }

    fn fields(&mut self, list: u32, Candidate { fields, details, .. }: &mut Candidate) {
        let declared = &self.library.model.keys[list as usize].declared.fields;
        details.0.iter_mut().for_each(|(field, _)| *field = code(&declared[*field as usize].0));
        details.0.sort_unstable_by_key(|(field, _)| *field);
        self.spare_fields.clear();
        let order = self.keys[list as usize].1.iter();
        self.spare_fields.extend(order.map(|place| fields.get(*place).copied().unwrap_or(0.0)));
        std::mem::swap(fields, &mut self.spare_fields);
    }

    fn agent(&mut self, agent: &mut Agent) {
        self.board(&mut agent.board);
        self.brain(&mut agent.brain);
        let (Some(rare), actions) = (&mut agent.rare, &self.library.model.actions) else { return };
        rare.disabled.retain(|action| !actions[*action as usize].retired);
        let slow = rare.stopping.iter_mut().map(|stop| &mut stop.action);
        for action in rare.disabled.iter_mut().chain(slow) {
            *action = code(&actions[*action as usize].name);
        }
        rare.disabled.sort_unstable();
        rare.asks.iter_mut().for_each(|ask| ask.key = self.keys[ask.key as usize].0);
        rare.asks.sort_unstable_by_key(|ask| ask.key);
        rare.suspended.iter_mut().for_each(|(brain, _)| self.brain(brain));
        agent.rare.take_if(|rare| **rare == Default::default());
    }

    fn brain(&mut self, brain: &mut Brain) {
        let program = self.library.program(BrainId(brain.brain));
        brain.brain = self.brains[brain.brain as usize];
        brain.firings.0.iter_mut().for_each(|firing| firing.trigger = self.keys[firing.trigger as usize].0);
        brain.firings.0.sort_unstable();
        if let Some(records) = &mut brain.records.0 {
            for (key, seen, _) in &mut records.changes {
                seen.iter_mut()
                    .for_each(|seen| name_value(seen, &self.library.model.keys[*key as usize].declared));
                *key = self.keys[*key as usize].0;
            }
            records.changes.sort_unstable_by_key(|(key, ..)| *key);
        }
        for last_known in &mut brain.last_known.0 {
            self.fields(last_known.list, &mut last_known.candidate);
            last_known.list = self.keys[last_known.list as usize].0;
        }
        for position in &mut brain.positions {
            if let Stage::Running { arguments, .. } = &mut position.stage
                && !arguments.is_empty()
                && let Some(call) =
                    program.ops_of(NodeId(position.node)).and_then(|(_, core)| program.call_at(core))
            {
                self.arguments(call.action, arguments);
            }
        }
        for (node, values) in brain.planning.iter_mut().flat_map(|planning| &mut planning.planned_with) {
            for (value, kept) in values.iter_mut().zip(program.slots.values_of(NodeId(*node))) {
                if let Some(key) = kept.key {
                    name_value(value, &self.library.model.keys[key.index()].declared);
                }
            }
        }
    }

    fn arguments(&mut self, action: ActionId, arguments: &mut Vec<Value>) {
        let parameters = &self.library.model.actions[action.index()].parameters;
        arguments.iter_mut().zip(parameters).for_each(|(value, (_, declared))| name_value(value, declared));
        self.spare_arguments.clear();
        self.spare_arguments.extend(self.parameters[action.index()].iter().map(|place| arguments[*place]));
        std::mem::swap(arguments, &mut self.spare_arguments);
    }
}
