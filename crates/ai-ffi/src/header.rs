//! Generates `include/wily.h`, and fails when the committed one differs.

use std::path::Path;

use crate::layout::SIZES;

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

fn declarations() -> String {
    let config = cbindgen::Config::from_file(Path::new(CRATE).join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(Path::new(CRATE).join("src/lib.rs"));
    let mut text = Vec::new();
    builder.generate().unwrap().write(&mut text);
    // A struct is named by its typedef alone.
    String::from_utf8(text)
        .unwrap()
        .replace("struct Wily", "Wily")
        .replace("typedef Wily", "typedef struct Wily")
}

/// A function's rule follows from the owners that it takes, as it does in Rust.
fn thread_rule(prototype: &str, declarations: &str) -> String {
    let parameters = prototype.trim_end_matches(");").split_once('(').unwrap().1.split(", ");
    let rules: Vec<_> = parameters
        .filter_map(|parameter| {
            let (kind, name) = parameter.split_once(" *").filter(|(_, name)| !name.starts_with('*'))?;
            let (verb, kind) = kind.strip_prefix("const ").map_or(("changes", kind), |kind| ("reads", kind));
            declarations
                .contains(&format!("typedef struct {kind} {kind};"))
                .then(|| format!("{verb} `{name}`"))
        })
        .collect();
    format!("/// Threads: {}.\n", if rules.is_empty() { "any".to_owned() } else { rules.join(", ") })
}

fn header() -> String {
    let declarations = declarations();
    let mut body = String::new();
    for line in declarations.trim().lines() {
        if line.contains(" wily_") && line.ends_with(");") && !line.starts_with("///") {
            body += &thread_rule(line, &declarations);
        }
        body += line;
        body += "\n";
    }
    let sizes = SIZES.iter().map(|(path, size)| {
        format!("WILY_ASSERT_SIZE({}, {size});\n", path.rsplit(':').next().unwrap().trim())
    });
    include_str!("../wily.h.in")
        .replace("@DECLARATIONS@\n", &body)
        .replace("@SIZES@\n", &sizes.collect::<String>())
}

#[test]
fn the_committed_header_is_current() {
    let (path, header) = (Path::new(CRATE).join("../../include/wily.h"), header());
    if std::env::var_os("WILY_UPDATE_HEADER").is_some() {
        std::fs::write(&path, &header).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(committed == header, "include/wily.h is stale; run `WILY_UPDATE_HEADER=1 cargo test -p ai-ffi`");

    let structs = header.lines().filter_map(|line| line.strip_prefix("typedef struct ")?.strip_suffix(" {"));
    for name in structs {
        assert!(header.contains(&format!("WILY_ASSERT_SIZE({name},")), "layout.rs has no size for {name}");
    }
}

#[test]
fn the_version_number_is_the_packages() {
    let parts = env!("CARGO_PKG_VERSION").split('.').map(|part| part.parse::<u32>().unwrap());
    assert_eq!(parts.fold(0, |number, part| number * 1000 + part), crate::version::WILY_VERSION);
}
