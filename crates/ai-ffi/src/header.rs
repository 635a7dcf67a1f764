//! Generates `include/wily.h`, and fails when the committed one differs.

use std::fs;
use std::path::Path;

use crate::layout::SIZES;

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

/// A file's text, with the same line ends in every checkout.
fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

fn declarations(folder: &Path) -> String {
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs"));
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

/// Panics if the template lacks the line, so that a header without its contents is never written.
fn fill(template: &str, placeholder: &str, lines: &str) -> String {
    let (before, after) = template
        .split_once(&format!("{placeholder}\n"))
        .unwrap_or_else(|| panic!("wily.h.in has no line {placeholder}"));
    [before, lines, after].concat()
}

/// The header of the crate in `folder`.
fn header(folder: &Path) -> String {
    let declarations = declarations(folder);
    let mut body = String::new();
    for line in declarations.trim().lines() {
        if line.starts_with("///") || !line.ends_with(");") {
            body += line;
        } else if line.starts_with("typedef ") {
            body += &line.replacen("(*", "(WILY_CALL *", 1);
        } else {
            body += &thread_rule(line, &declarations);
            body += &line.replacen("wily_", "WILY_CALL wily_", 1);
        }
        body += "\n";
    }
    let sizes = SIZES.iter().map(|(path, [wide, narrow, x86])| {
        format!("WILY_ASSERT_SIZE({}, {wide}, {narrow}, {x86});\n", path.rsplit(':').next().unwrap().trim())
    });
    let declared = fill(&read(&folder.join("wily.h.in")), "@DECLARATIONS@", &body);
    fill(&declared, "@SIZES@", &sizes.collect::<String>())
}

#[test]
fn the_committed_header_is_current() {
    let (path, header) = (Path::new(CRATE).join("../../include/wily.h"), header(Path::new(CRATE)));
    let structs = header.lines().filter_map(|line| line.strip_prefix("typedef struct ")?.strip_suffix(" {"));
    for name in structs {
        assert!(header.contains(&format!("WILY_ASSERT_SIZE({name},")), "layout.rs has no size for {name}");
    }

    if std::env::var_os("WILY_UPDATE_HEADER").is_some() {
        fs::write(&path, &header).unwrap();
    }
    assert!(
        read(&path) == header,
        "include/wily.h is stale; run `WILY_UPDATE_HEADER=1 cargo test -p ai-ffi`"
    );
}

fn copy_with_crlf(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir_all(to).unwrap();
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            copy_with_crlf(&entry.path(), &to.join(entry.file_name()));
        }
    } else {
        fs::write(to, read(from).replace('\n', "\r\n")).unwrap();
    }
}

#[test]
fn a_checkout_with_crlf_gives_the_same_header() {
    let copy = std::env::temp_dir().join(format!("wily-crlf-{}", std::process::id()));
    for name in ["src", "cbindgen.toml", "wily.h.in"] {
        copy_with_crlf(&Path::new(CRATE).join(name), &copy.join(name));
    }
    let from_copy = header(&copy);
    fs::remove_dir_all(copy).unwrap();
    assert!(from_copy == header(Path::new(CRATE)));
}

#[test]
#[should_panic = "wily.h.in has no line @SIZES@"]
fn a_template_that_cannot_be_filled_gives_no_header() {
    fill("@SIZES@ \n", "@SIZES@", "");
}

#[test]
fn the_version_number_is_the_packages() {
    let parts = env!("CARGO_PKG_VERSION").split('.').map(|part| part.parse::<u32>().unwrap());
    assert_eq!(parts.fold(0, |number, part| number * 1000 + part), crate::version::WILY_VERSION);
}
