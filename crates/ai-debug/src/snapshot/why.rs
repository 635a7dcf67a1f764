//! The Why section: transitions, obstacles, unmet facts, conditions and considerations, in that order.

use ai_core::NodeId;
use ai_core::internal::{ConditionAnswer, FactorRange, Hindered, Hindrance, NodeState, Pursuit};

use super::text::{beside, choice_name, missing_text, rounded};
use super::{Capture, DebugRow, RowKind, RowMark};

impl Capture<'_> {
    pub(super) fn why(&mut self) {
        self.view.path().to_vec().iter().for_each(|active| self.transitions(active.node));
        let hindered = self.view.hindrances();
        self.obstacles(&hindered);
        let entered = self.view.path().iter().filter(|active| active.state != NodeState::Entering);
        let mut nodes: Vec<NodeId> = entered.map(|active| active.node).collect();
        let pursuits: Vec<Pursuit> = nodes.iter().filter_map(|node| self.view.pursuit(*node)).collect();
        pursuits.iter().for_each(|pursuit| self.unmet_facts(pursuit));

        let is_live = |node| self.view.is_active(node) || pursuits.iter().any(|pursuit| pursuit.goal == node);
        let conditions = self.view.conditions();
        let conditions = Vec::from_iter(conditions.iter().map(|it| self.condition(it, is_live(it.node))));
        self.rows.extend(conditions);

        nodes.extend(hindered.iter().filter(|each| each.goes_on).map(|each| each.at));
        nodes.sort_unstable();
        nodes.dedup();
        nodes.into_iter().for_each(|node| self.considerations(node));
    }

    fn obstacles(&mut self, hindered: &[Hindered]) {
        // The entries that follow a composite with no choice are its children's, and are indented under it.
        let mut open: Vec<NodeId> = Vec::new();
        for each in hindered {
            while open.pop_if(|composite| self.view.parent(each.node) != Some(*composite)).is_some() {}
            let mut value = self.hindrance_text(&each.hindrance);
            if self.view.label(each.at) != self.view.label(each.node) {
                value = format!("at {}, {value}", self.view.label(each.at));
            }
            let row = self.node_row(RowKind::Obstacle, each.node, each.candidate, value);
            // A bare position would seem to be that of whatever the value names last.
            let detail = row.position.map(|_| format!("its point is {}", row.detail)).unwrap_or_default();
            let mark = match each.hindrance {
                Hindrance::Outscored { .. } => Some(RowMark::Outscored),
                Hindrance::NoChoice => Some(RowMark::NoChoice),
                _ => None,
            };
            self.rows.push(DebugRow { detail, depth: open.len() as u8, mark, ..row });
            open.extend(each.goes_on.then_some(each.at));
        }
    }

    fn unmet_facts(&mut self, pursuit: &Pursuit) {
        let wanted = pursuit.unmet.iter().map(|fact| (fact, "wanted", pursuit.goal));
        let next = pursuit.steps.get(pursuit.begun).into_iter();
        let needed = next.flat_map(|step| pursuit.unmet_needs.iter().map(|fact| (fact, "needed", *step)));
        for (fact, verb, node) in wanted.chain(needed) {
            let detail = beside(format!("{verb} by {}", self.view.label(node)), fact);
            let row = DebugRow::new(RowKind::Fact, &*fact.text, "unmet").at(node, self.view.parent(node));
            self.rows.push(DebugRow { active: node == pursuit.goal, detail, ..row.marked(RowMark::False) });
        }
    }

    fn condition(&self, answer: &ConditionAnswer, active: bool) -> DebugRow {
        let ConditionAnswer { node, keyword, reading, last, now, .. } = answer;
        let mut site = match *keyword {
            "check" | "until" => keyword.to_string(),
            _ => format!("`{keyword}` of {}", self.view.label(*node)),
        };
        match now {
            Ok(now) if *last == Some(*now) => {}
            Ok(now) => site = format!("{site}, now {now}"),
            Err(_) => site = format!("{site}, now unknown"),
        }
        let value = last.map_or("unseen".to_owned(), |last| last.to_string());
        let row = DebugRow::new(RowKind::Condition, &*reading.text, value).at(*node, self.view.parent(*node));
        let mark = last.map_or(RowMark::Unseen, |last| if last { RowMark::True } else { RowMark::False });
        DebugRow {
            active,
            detail: beside(site, reading),
            field: Some(keyword.to_string()),
            ..row.marked(mark)
        }
    }

    fn considerations(&mut self, set: NodeId) {
        for option in self.view.scores(set) {
            for factor in &option.factors {
                let name =
                    format!("{}.{}", choice_name(&self.view, option.node, option.candidate), factor.name);
                let missing = factor.missing.map(|missing| missing_text(missing).to_owned());
                let input =
                    factor.input.map(|it| if factor.is_never { "never".to_owned() } else { rounded(it) });
                let input = input.or(missing.clone()).unwrap_or_else(|| "unset".to_owned());
                let mut detail = format!("`{}` is {input}", factor.reading.text);
                if !matches!(&factor.reading.operands[..], [only] if *only.name == *factor.reading.text) {
                    detail = beside(detail, &factor.reading);
                }
                if let Some(FactorRange { reading, ends, .. }) = &factor.range {
                    let ends =
                        ends.map(|[start, end]| format!("from {} to {}", rounded(start), rounded(end)));
                    let ends = ends.or(missing.clone()).unwrap_or_else(|| "unset".to_owned());
                    detail = format!("{detail}; its range `{}` is {ends}", reading.text);
                }
                let row = DebugRow::new(
                    RowKind::Consideration,
                    name,
                    missing.unwrap_or_else(|| rounded(factor.factor)),
                );
                let row = row
                    .at(option.node, Some(set))
                    .for_candidate(option.candidate)
                    .with_number(factor.missing.is_none().then_some(factor.factor));
                self.rows.push(DebugRow {
                    active: option.to_beat.is_some(),
                    detail,
                    input: factor.input.filter(|_| !factor.is_never),
                    range: factor.range.as_ref().and_then(|range| range.ends),
                    x: factor.x,
                    field: Some(factor.name.to_string()),
                    ..row
                });
            }
        }
    }
}
