//! A source's findings, by time, by agent and by where they are.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use ai_debug::FindingReport;

use crate::viewer::api::{
    Finding, FindingGroup, FindingsRequest, Moment, Page, Paging, clipped, clipped_path,
};

/// On the map.
const MOST_AT_ONCE: usize = 200;

#[derive(Default)]
pub struct Findings {
    all: Vec<Finding>,
    /// Indices into `all`, by agent id.
    by_agent: BTreeMap<String, Vec<usize>>,
    groups: Vec<Group>,
}

/// A finding, with its brain and its place there.
pub struct Placed(Finding, String, String);

struct Group {
    /// It is the same from one listing of a live game's findings to the next.
    id: String,
    brain: String,
    place: String,
    /// Indices into `all`.
    members: Vec<usize>,
}

/// The indices of the items that share each key, in order of their first.
pub fn grouped<Key: Ord>(keys: impl IntoIterator<Item = Key>) -> Vec<Vec<usize>> {
    let mut by_key = BTreeMap::<Key, Vec<usize>>::new();
    keys.into_iter().enumerate().for_each(|(index, key)| by_key.entry(key).or_default().push(index));
    let mut groups: Vec<_> = by_key.into_values().collect();
    groups.sort_unstable();
    groups
}

impl Findings {
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.all == other.all
    }

    pub fn page(&self, request: &FindingsRequest, paging: &Paging) -> Page<Finding> {
        let Some(id) = &request.group else { return Page::of(&self.all, paging, Finding::clone) };
        let members =
            self.groups.iter().find(|group| group.id == *id).map_or(&[][..], |group| &group.members);
        Page::of(members, paging, |&index| self.all[index].clone())
    }

    pub fn groups(&self, paging: &Paging) -> Page<FindingGroup> {
        Page::of(&self.groups, paging, |Group { id, brain, place, members }| {
            let findings = members.iter().map(|&index| &self.all[index]);
            let earliest = findings.clone().min_by_key(|finding| finding.first.tick);
            FindingGroup {
                id: id.clone(),
                brain: clipped(brain),
                place: clipped_path(place),
                findings: members.len(),
                ongoing: findings.clone().filter(|finding| finding.is_ongoing).count(),
                agents: findings.map(|finding| &finding.agent).collect::<BTreeSet<_>>().len(),
                earliest: earliest.unwrap_or(&self.all[members[0]]).clone(),
            }
        })
    }

    pub fn symptoms_of(&self, agent: &str) -> Vec<String> {
        let symptoms: BTreeSet<&String> = self.of(agent).map(|finding| &finding.symptom).collect();
        symptoms.into_iter().cloned().collect()
    }

    pub fn during(&self, agent: &str, ticks: &Range<u64>) -> Vec<&Finding> {
        self.of(agent)
            .filter(|finding| finding.first.tick < ticks.end && finding.last.tick >= ticks.start)
            .collect()
    }

    pub fn going_on_at(&self, tick: u64) -> Vec<Finding> {
        let has_lasted = |finding: &&Finding| finding.is_ongoing || finding.last.tick >= tick;
        self.all
            .iter()
            .filter(|it| it.first.tick <= tick && has_lasted(it))
            .take(MOST_AT_ONCE)
            .cloned()
            .collect()
    }

    fn of(&self, agent: &str) -> impl Iterator<Item = &Finding> {
        self.by_agent.get(agent).into_iter().flatten().map(|&index| &self.all[index])
    }
}

impl<T: Into<Placed>> FromIterator<T> for Findings {
    fn from_iter<All: IntoIterator<Item = T>>(all: All) -> Self {
        let placed: Vec<Placed> = all.into_iter().map(T::into).collect();
        let groups =
            grouped(placed.iter().map(|Placed(finding, brain, place)| (&finding.symptom, brain, place)));
        let groups = groups.into_iter().map(|members| {
            let (Placed(finding, brain, place), mut hasher) = (&placed[members[0]], DefaultHasher::new());
            (&finding.symptom, brain, place).hash(&mut hasher);
            Group {
                id: format!("{:x}", hasher.finish()),
                brain: brain.clone(),
                place: place.clone(),
                members,
            }
        });
        let mut findings = Self { groups: groups.collect(), ..Self::default() };
        for (index, Placed(finding, ..)) in placed.into_iter().enumerate() {
            findings.by_agent.entry(finding.agent.clone()).or_default().push(index);
            findings.all.push(finding);
        }
        findings
    }
}

impl From<&ai_diagnosis::Finding> for Placed {
    fn from(finding: &ai_diagnosis::Finding) -> Self {
        let listed = Finding {
            symptom: finding.symptom.name().to_owned(),
            agent: finding.agent.to_string(),
            name: clipped(&finding.name),
            summary: brief(&finding.summary(), &finding.place()),
            first: finding.first.into(),
            last: finding.last.into(),
            is_ongoing: finding.ongoing,
        };
        Self(listed, finding.brain.clone(), finding.place())
    }
}

impl From<FindingReport> for Placed {
    fn from(
        FindingReport { symptom, agent, name, brain, place, summary, ticks, micros, ongoing, .. }: FindingReport,
    ) -> Self {
        let [first, last] = [0, 1].map(|end| Moment { tick: ticks[end], micros: micros[end] });
        let (agent, name, summary) = (agent.to_string(), clipped(&name), brief(&summary, &place));
        Self(Finding { symptom, agent, name, summary, first, last, is_ongoing: ongoing }, brain, place)
    }
}

/// A summary may begin with a path, which would leave no room for what was counted. Its last step is enough.
fn brief(summary: &str, place: &str) -> String {
    let steps_above = place.rfind('/').map_or("", |last| &place[..=last]);
    clipped(summary.strip_prefix(steps_above).unwrap_or(summary))
}
