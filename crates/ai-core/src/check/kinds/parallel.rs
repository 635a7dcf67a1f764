//! `parallel`: branches that may loop, and which of the others end it.

use super::*;

pub(super) const SYNTAX: KindSyntax = KindSyntax { keyword: "parallel", fields: &["ends"], read };

const ENDS: [(&str, ParallelEnd); 3] =
    [("main", ParallelEnd::Main), ("all", ParallelEnd::All), ("any", ParallelEnd::Any)];

fn read(checker: &mut Checker, body: &Item, fields: Fields) -> Option<KindData> {
    let ends = fields.get("ends").and_then(|item| checker.reader.choice(item, "ending", &ENDS));
    let (ends, mut loops) = (ends.unwrap_or(ParallelEnd::Main), Vec::new());
    for item in checker.child_items(&SYNTAX, body) {
        let is_main = loops.is_empty() && ends == ParallelEnd::Main;
        let fields = checker.node(item, if is_main { &[] } else { &["loop"] }, None);
        loops.push(checker.flag(fields, "loop"));
    }
    if ends != ParallelEnd::Main && !loops.is_empty() && !loops.contains(&false) {
        checker.reader.error(body, "every branch of this `parallel` loops, so none can end it");
    }
    Some(KindData::Parallel(Parallel { loops, ends }))
}

impl KindRules for Parallel {
    fn structure(&self) -> Structure {
        match self.ends {
            ParallelEnd::Main => Structure::Over(Visit::First),
            ParallelEnd::All | ParallelEnd::Any => {
                Structure::Stated(Endings::new(May::AtOnce, May::AtOnce, [Start, Pass, Met, Fail]))
            }
        }
    }

    fn readiness(&self) -> Readiness<'_> {
        Readiness::WithAllChildren
    }

    fn review(&self, review: &mut Review) {
        if self.ends == ParallelEnd::Main {
            review.side_branches();
        }
    }

    fn footprint(&self, out: &mut Footprint) {
        out.conduct = Conduct::RunsAll;
    }

    fn digest(&self, digest: &mut Digest, _: usize) {
        digest.each(&self.loops, Digest::put);
        self.unusual_ending().into_iter().for_each(|word| _ = digest.put(word));
    }

    fn describe(&self, out: &mut Description) {
        out.properties.add_any("ends", self.unusual_ending());
    }

    fn describe_child(&self, ordinal: usize, out: &mut Description) {
        out.properties.flag("loop", self.loops[ordinal]);
    }
}

impl Parallel {
    fn unusual_ending(&self) -> Option<&'static str> {
        ENDS[1..].iter().find(|(_, ends)| *ends == self.ends).map(|(word, _)| *word)
    }
}
