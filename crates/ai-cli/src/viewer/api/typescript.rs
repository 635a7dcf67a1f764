//! Writes web/types.d.ts from the replies, and holds it to them.

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use ai_debug::BrainOutline;
use ts_rs::{Config, TS, TypeVisitor};

use super::{FindingGroup, Frame, Level, ListedNode, Roster, ScoreSample, Session, Stats, Timeline};

const RENEWAL: &str = "WILY_UPDATE_TYPES=1 cargo test -p ai-cli --bin wily types";

/// Each type that has been met, by name.
struct Declarations(Config, BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only a type with a name of its own has a path.
        if T::output_path().is_some() && !self.1.contains_key(&T::ident(&self.0)) {
            let declaration = format!("{}export {}", T::docs().unwrap_or_default(), T::decl(&self.0));
            self.1.insert(T::ident(&self.0), declaration);
            T::visit_dependencies(self);
        }
        T::visit_generics(self);
    }
}

#[test]
fn the_pages_types_are_those_of_the_replies() {
    let mut all = Declarations(Config::new().with_large_int("number"), BTreeMap::new());
    all.visit::<(Session, Roster, FindingGroup, Timeline, ScoreSample)>();
    all.visit::<(Frame, BrainOutline, Level, Stats, ListedNode)>();
    let declarations = Vec::from_iter(all.1.into_values()).join("\n\n");
    let lines = declarations.lines().map(|line| format!("{}\n", line.trim_end()));
    let text =
        format!("// The server's replies. `{RENEWAL}` writes this file.\n\n{}", String::from_iter(lines));

    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/viewer/web/types.d.ts");
    if env::var_os("WILY_UPDATE_TYPES").is_some() {
        fs::write(&path, &text).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap().lines().eq(text.lines()), "it is out of date: run {RENEWAL}");
}
