//! A script's `expect`, and the commands as lines to compare with it.

use std::collections::BTreeMap;

use ai_core::Library;
use ai_core::internal::document::{Item, Reader};

use super::Issued;
use super::agents::Agents;
use super::expect_line::ExpectLine;
use super::issued::spell_arguments;
use super::values::{self, Pattern};

#[derive(Clone, Debug)]
pub(super) struct ExpectedCommands {
    /// Each tick's are in the order of their agents.
    pub lines: Vec<String>,
    /// The arguments of each line, by the rest of it. It is empty if no line has any.
    arguments: BTreeMap<String, Vec<Pattern>>,
}

impl ExpectedCommands {
    pub fn read(reader: &mut Reader, library: &Library, agents: &Agents, list: &Item) -> Self {
        let items = reader.list(list);
        let mut read: Vec<_> =
            items.iter().filter_map(|item| ExpectLine::read(reader, library, agents, item)).collect();
        read.chunk_by_mut(|one, next| one.tick == next.tick)
            .for_each(|tick| tick.sort_by_key(|line| line.agent));
        let spell = |line: &ExpectLine| line.head.clone() + &spell_arguments(line.action, &line.arguments);
        let mut expected = Self { lines: read.iter().map(spell).collect(), arguments: BTreeMap::new() };
        if read.iter().any(|line| !line.arguments.is_empty()) {
            for line in read {
                expected.arguments.entry(line.head).or_default().push(line.arguments);
            }
        }
        expected
    }

    /// One tick's commands, each with the place of its agent, as lines that are the expected ones if they match.
    pub fn spell(&self, library: &Library, commands: &[(usize, Issued)]) -> Vec<String> {
        let mut commands = Vec::from_iter(commands);
        commands.sort_by_key(|(agent, _)| agent);
        if self.arguments.is_empty() {
            return commands.iter().map(|(_, issued)| issued.to_string()).collect();
        }
        let mut unmatched = BTreeMap::new();
        let spell = |(_, issued): &(usize, Issued)| {
            let head = issued.to_string();
            let patterns = self.arguments.get(&head).map_or(&[][..], Vec::as_slice);
            let pattern = unmatched.entry(head.clone()).or_insert(patterns.iter()).next();
            let (Some(pattern), Some(action)) = (pattern, issued.declaration(library)) else {
                return issued.with_arguments(library);
            };
            let shown = pattern.iter().map(|&(place, written)| {
                let found = issued.arguments.get(place).copied().unwrap_or_default();
                (place, if values::is_like(written, found) { written } else { found })
            });
            head + &spell_arguments(action, &shown.collect())
        };
        commands.into_iter().map(spell).collect()
    }
}
