//! The `teams` section, and the `detect` lists that name teams.

use super::one_or_many;
use crate::check::checker::Checker;
use crate::check::handles::Places;
use crate::check::symbols::find;
use crate::document::{Entry, Item, quoted};
use crate::model::{Attitudes, Detect, Team, TeamSet};
use crate::value::limits::MAX_TEAMS;

const ATTITUDES: [&str; 3] = ["friendly", "neutral", "hostile"];

impl Checker {
    pub(super) fn declare_teams(&mut self, entries: &[Entry], earlier: &[String], teams: &mut Vec<Team>) {
        let retired =
            |name: &String| Team { name: name.clone(), attitudes: Attitudes::default(), retired: true };
        let places = Places::reserve(&earlier[..earlier.len().min(MAX_TEAMS)], teams, retired);
        for entry in entries {
            let name = entry.name().to_owned();
            if ATTITUDES.contains(&entry.name()) {
                self.reader
                    .error(&entry.key, format!("{} is an attitude, so it cannot name a team", quoted(&name)));
            }
            let bit = if places.index(&name, teams) < MAX_TEAMS {
                1 << places.put(&name, teams, Team { retired: false, ..retired(&name) })
            } else {
                let counting =
                    if earlier.is_empty() { "" } else { ", counting those that reloads have removed" };
                self.reader.error(&entry.key, format!("more teams than the limit of {MAX_TEAMS}{counting}"));
                0
            };
            self.teams.insert(name, bit);
        }
        for entry in entries {
            let own = self.teams.get(entry.name()).copied().unwrap_or_default();
            let attitudes = self.attitudes(&entry.value, own);
            if let Some(team) = teams.get_mut(own.trailing_zeros() as usize) {
                team.attitudes = attitudes;
            }
        }
    }

    /// A team is friendly to itself unless it lists itself otherwise.
    fn attitudes(&mut self, item: &Item, own: TeamSet) -> Attitudes {
        let fields = self.reader.fields(item, &ATTITUDES);
        let mut listed = 0;
        let [friendly, _, hostile] = ATTITUDES.map(|attitude| {
            let mut teams = 0;
            for name in fields.get(attitude).map_or(&[][..], one_or_many) {
                let team = find(&self.teams, &mut self.reader, name, "team").copied().unwrap_or_default();
                if listed & team != 0 {
                    self.reader.error(name, format!("the team {} is listed twice", name.describe()));
                }
                listed |= team;
                teams |= team;
            }
            teams
        });
        Attitudes { friendly: friendly | own & !listed, hostile }
    }

    pub(super) fn detect(&mut self, item: &Item) -> Detect {
        let words = one_or_many(item);
        if words.is_empty() {
            self.reader.error(item, "`detect` is empty; it needs at least one attitude or team");
        }
        let mut detect = Detect::default();
        for item in words {
            match self.reader.text(item).map(|word| (word, self.teams.get(word))) {
                Some(("friendly", _)) => detect.friendly = true,
                Some(("neutral", _)) => detect.neutral = true,
                Some(("hostile", _)) => detect.hostile = true,
                Some((_, Some(team))) => {
                    self.reader.note_use(item, None, "team", None);
                    detect.named |= team;
                }
                Some(_) => {
                    let known = ATTITUDES.into_iter().chain(self.teams.keys().map(String::as_str));
                    self.reader.unknown(item, "attitude or team", known);
                }
                None => {}
            }
        }
        detect
    }
}
