//! A utility set and its options.

use super::*;
use crate::check::warnings::warn_if_misleading;
use crate::value::{NodeId, micros};

const SET_FIELDS: &[&str] =
    &["options", "every", "commitment", "retry_after", "pick", "no_repeat", "params", "allow"];
const OPTION_FIELDS: &[&str] = &["consider", "weight", "tier", "hold", "for_each"];

pub(crate) fn read_set(checker: &mut Checker, brain: &BrainDeclaration) {
    if !checker.count_node(&brain.entry.value) {
        return;
    }
    checker.table.open(&brain.entry.value);
    checker.read_allow(None, &brain.entry.value);
    let (fields, mut options) = (checker.reader.fields(&brain.entry.value, SET_FIELDS), Vec::new());
    for entry in checker.named_children(fields, "options") {
        let id = NodeId::from_index(checker.table.nodes.len());
        options.push(checker.named_child(entry, OPTION_FIELDS, |checker, fields, for_each| {
            checker.option(id, entry, fields, for_each)
        }));
    }
    checker.close_set(fields, options);
}

impl Checker {
    #[inline(never)]
    fn close_set(&mut self, fields: Fields, options: Vec<UtilityOption>) {
        let set = UtilitySet {
            options,
            every: micros(self.amount(fields, "every", 0.2)),
            commitment: self.amount(fields, "commitment", 0.15) as f32,
            retry_after: self.retry_after(fields),
            pick: fields.get("pick").and_then(|item| self.pick(item)).unwrap_or(Pick::Best),
            no_repeat: no_repeat::read(self, fields),
        };
        self.table.close(Some(KindData::Utility(set)));
    }

    fn pick(&mut self, item: &Item) -> Option<Pick> {
        if item.as_mapping().is_none() {
            let words = [("best", Pick::Best), ("weighted", Pick::Top(u32::MAX))];
            return self.reader.choice(item, "pick", &words);
        }
        let fields = self.reader.fields(item, &["top"]);
        let count = self.reader.required(fields, "top")?;
        self.reader.integer(count, 1..=u32::MAX).map(Pick::Top)
    }

    #[inline(never)]
    fn option(
        &mut self,
        id: NodeId,
        entry: &Entry,
        fields: Fields,
        for_each: Option<ForEach>,
    ) -> UtilityOption {
        warn_if_misleading(&mut self.findings, &entry.key, self.table.endings(id));
        let considered = fields.get("consider").map_or(&[][..], |item| self.reader.entries(item));
        let tier = fields.get("tier").and_then(|item| self.reader.integer(item, -i32::MAX..=i32::MAX));
        let varying_weight =
            fields.get("weight").filter(|item| item.as_text().is_some()).map(|it| self.quantity(it));
        UtilityOption {
            name: self.label(&entry.key),
            considerations: considered.iter().filter_map(|entry| self.consideration(entry)).collect(),
            weight: if varying_weight.is_some() { 1.0 } else { self.amount(fields, "weight", 1.0) as f32 },
            varying_weight,
            tier: tier.unwrap_or(0),
            hold: self.flag(fields, "hold"),
            for_each,
        }
    }
}

impl KindRules for UtilitySet {
    fn structure(&self) -> Structure {
        Structure::Stated(Endings::new(May::Later, May::AtOnce, [Start, Fail]))
    }

    fn readiness(&self) -> Readiness<'_> {
        Readiness::WithAnyOption(self)
    }

    fn review<'a>(&'a self, review: &mut Review<'a>) {
        review.options(self);
    }

    fn footprint<'a>(&'a self, out: &mut Footprint<'a>) {
        for option in &self.options {
            out.candidates(option.for_each.as_ref());
            out.add(Usage::Other, &option.varying_weight);
            for each in &option.considerations {
                out.add(Usage::Scored(each.range), [&each.input]);
                out.add(Usage::Other, each.varying_range.iter().flat_map(|range| &range.ends));
            }
        }
        out.unbounded = (self.pick != Pick::Best).then_some("draws among its options");
    }

    fn digest(&self, digest: &mut Digest, _: usize) {
        let Self { options, every, commitment, retry_after, pick, no_repeat } = self;
        let top = if let Pick::Top(count) = pick { Some(count) } else { None };
        digest.put((every, commitment, retry_after, top)).each(options, |digest, option| {
            let UtilityOption { name, considerations, weight, varying_weight, tier, hold, for_each } = option;
            varying_weight.iter().for_each(|weight| _ = digest.put("weight").formula(weight));
            digest.put((&**name, weight, tier, hold)).each(for_each, Digest::for_each);
            digest.each(considerations, Digest::consideration)
        });
        no_repeat::digest(*no_repeat, digest);
    }

    fn describe(&self, out: &mut Description) {
        out.properties.add("every", seconds(self.every));
        out.properties.add("commitment", self.commitment);
        out.properties.add("retry_after", seconds(self.retry_after));
        out.properties.add_any("no_repeat", self.no_repeat);
        match self.pick {
            Pick::Best => out.properties.add("pick", "best"),
            Pick::Top(u32::MAX) => out.properties.add("pick", "weighted"),
            Pick::Top(count) => out.properties.add("pick", format_args!("top {count}")),
        }
    }

    fn describe_child(&self, ordinal: usize, out: &mut Description) {
        let option = &self.options[ordinal];
        out.for_each(option.for_each.as_ref());
        match &option.varying_weight {
            Some(weight) => out.properties.add("weight", weight),
            None => out.properties.add("weight", option.weight),
        }
        out.properties.add("tier", option.tier);
        out.properties.flag("hold", option.hold);
    }
}
