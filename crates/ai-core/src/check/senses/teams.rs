//! The `teams` section, and the `detect` lists that name teams.

use super::one_or_many;
use crate::check::checker::Checker;
use crate::check::handles::Places;
use crate::check::symbols::{Table, find};
use crate::document::{Entry, Item, quoted};
use crate::model::{Attitudes, Detect, Team, TeamSet};
use crate::value::limits::MAX_TEAMS;

const ATTITUDES: [&str; 3] = ["friendly", "neutral", "hostile"];

/// Each team's bit.
pub(super) type TeamNames = Table<TeamSet>;

impl Checker {
    pub(super) fn declare_teams(
        &mut self,
        entries: &[Entry],
        earlier: &[String],
        teams: &mut Vec<Team>,
    ) -> TeamNames {
        let retired =
            |name: &String| Team { name: name.clone(), attitudes: Attitudes::default(), retired: true };
        let places = Places::reserve(&earlier[..earlier.len().min(MAX_TEAMS)], teams, retired);
        let mut names = TeamNames::default();
        for entry in entries {
            let name = entry.name().to_owned();
            if ATTITUDES.contains(&entry.name()) {
                self.reader
                    .error(&entry.key, format!("{} is an attitude, so it cannot name a team", quoted(&name)));
            }
            if places.index(&name, teams) < MAX_TEAMS {
                names.insert(
                    name.clone(),
                    1 << places.put(&name, teams, Team { retired: false, ..retired(&name) }),
                );
            } else {
                let counting =
                    if earlier.is_empty() { "" } else { ", counting those that reloads have removed" };
                self.reader.error(&entry.key, format!("more teams than the limit of {MAX_TEAMS}{counting}"));
                names.insert(name.clone(), 0);
            }
        }
        for entry in entries {
            let own = names.get(entry.name()).copied().unwrap_or_default();
            let attitudes = self.attitudes(&entry.value, own, &names);
            if let Some(team) = teams.get_mut(own.trailing_zeros() as usize) {
                team.attitudes = attitudes;
            }
        }
        names
    }

    /// A team is friendly to itself unless it lists itself otherwise.
    fn attitudes(&mut self, item: &Item, own: TeamSet, names: &TeamNames) -> Attitudes {
        let fields = self.reader.fields(item, &ATTITUDES);
        let mut listed = 0;
        let [friendly, _, hostile] = ATTITUDES.map(|attitude| {
            let mut teams = 0;
            for name in fields.get(attitude).map_or(&[][..], one_or_many) {
                let team = find(names, &mut self.reader, name, "team").copied().unwrap_or_default();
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

    pub(super) fn detect(&mut self, item: &Item, teams: &TeamNames) -> Detect {
        let words = one_or_many(item);
        if words.is_empty() {
            self.reader.error(item, "`detect` is empty; it needs at least one attitude or team");
        }
        let mut detect = Detect::default();
        for item in words {
            match self.reader.text(item).map(|word| (word, teams.get(word))) {
                Some(("friendly", _)) => detect.friendly = true,
                Some(("neutral", _)) => detect.neutral = true,
                Some(("hostile", _)) => detect.hostile = true,
                Some((_, Some(team))) => {
                    self.reader.note_use(item, None, "team", None);
                    detect.named |= team;
                }
                Some(_) => self.reader.unknown(
                    item,
                    "attitude or team",
                    ATTITUDES.into_iter().chain(teams.keys().map(String::as_str)),
                ),
                None => {}
            }
        }
        detect
    }
}
