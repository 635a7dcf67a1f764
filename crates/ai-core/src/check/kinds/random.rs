//! `random`: children with weights.

use super::*;

pub(super) const SYNTAX: KindSyntax = KindSyntax { keyword: "random", fields: &["no_repeat"], read };

fn read(checker: &mut Checker, body: &Item, fields: Fields) -> Option<KindData> {
    let mut weights = Vec::new();
    for item in checker.child_items(&SYNTAX, body) {
        let weight = checker.node(item, &["weight"], None).get("weight");
        weights.push(weight.and_then(|item| checker.reader.positive(item)).unwrap_or(1.0) as f32);
    }
    Some(KindData::Random(Random { weights, no_repeat: no_repeat::read(checker, fields) }))
}

impl KindRules for Random {
    fn structure(&self) -> Structure {
        Structure::Over(Visit::Best)
    }

    fn readiness(&self) -> Readiness<'_> {
        Readiness::WithAnyChild
    }

    fn footprint<'a>(&'a self, out: &mut Footprint<'a>) {
        out.least_share =
            Some(self.weights.iter().copied().fold(f32::MAX, f32::min) / self.weights.iter().sum::<f32>());
    }

    fn digest(&self, digest: &mut Digest, _: usize) {
        no_repeat::digest(self.no_repeat, digest.each(&self.weights, Digest::put));
    }

    fn describe(&self, out: &mut Description) {
        out.properties.add_any("no_repeat", self.no_repeat);
    }

    fn describe_child(&self, ordinal: usize, out: &mut Description) {
        out.properties.add("weight", self.weights[ordinal]);
    }
}
