//! A source's findings, by time and by agent.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use ai_debug::FindingReport;

use super::reply::{Finding, Moment, Page, clipped};
use super::request::Paging;

#[derive(Default)]
pub struct Findings {
    all: Vec<Finding>,
    /// Indices into `all`, by agent id.
    by_agent: BTreeMap<String, Vec<usize>>,
}

impl Findings {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn page(&self, paging: &Paging) -> Page<Finding> {
        Page::of(&self.all, paging, Finding::clone)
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

    fn of(&self, agent: &str) -> impl Iterator<Item = &Finding> {
        self.by_agent.get(agent).into_iter().flatten().map(|&index| &self.all[index])
    }
}

impl<T: Into<Finding>> FromIterator<T> for Findings {
    fn from_iter<All: IntoIterator<Item = T>>(all: All) -> Self {
        let mut findings = Self { all: all.into_iter().map(T::into).collect(), by_agent: BTreeMap::new() };
        for (index, finding) in findings.all.iter().enumerate() {
            findings.by_agent.entry(finding.agent.clone()).or_default().push(index);
        }
        findings
    }
}

impl From<&ai_diagnosis::Finding> for Finding {
    fn from(finding: &ai_diagnosis::Finding) -> Self {
        Self {
            symptom: finding.symptom.name().to_owned(),
            agent: finding.agent.to_string(),
            name: clipped(&finding.name),
            summary: clipped(&finding.summary()),
            first: finding.first.into(),
            last: finding.last.into(),
        }
    }
}

impl From<FindingReport> for Finding {
    fn from(FindingReport { symptom, agent, name, summary, ticks, micros, .. }: FindingReport) -> Self {
        let [first, last] = [0, 1].map(|end| Moment { tick: ticks[end], micros: micros[end] });
        Self {
            symptom,
            agent: agent.to_string(),
            name: clipped(&name),
            summary: clipped(&summary),
            first,
            last,
        }
    }
}
