//! What the pages refer to exists.

use std::collections::BTreeSet;
use std::path::Path;

use crate::pages::{Page, pages, read, root};
use crate::terminal::Terminal;

/// As GitHub makes it.
fn anchor(heading: &str) -> String {
    let is_kept = |character: &char| character.is_alphanumeric() || " -_".contains(*character);
    heading.to_lowercase().chars().filter(is_kept).collect::<String>().replace(' ', "-")
}

fn resolves(page: &Page, link: &str) -> bool {
    let (file, fragment) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.path.clone() } else { page.path.parent().unwrap().join(file) };
    let has_heading =
        || Page::parse(&target, &read(&target)).headings.iter().any(|it| anchor(it) == fragment);
    root().join(&target).exists() && (fragment.is_empty() || has_heading())
}

#[test]
fn relative_links_and_their_anchors_resolve() {
    let mut broken = Vec::new();
    for page in pages() {
        let links = page.links.iter().filter(|link| !link.contains("://") && !resolves(&page, link));
        broken.extend(links.map(|link| format!("{}: {link}", page.path.display())));
    }
    assert!(broken.is_empty(), "{broken:#?}");

    let page = Page::parse("docs/new.md", "");
    assert!(resolves(&page, "assets.md#goap-domains"));
    assert!(!resolves(&page, "assets.md#goap") && !resolves(&page, "asset.md"));
}

#[test]
fn the_front_page_links_to_every_page_of_the_manual() {
    let linked = Page::parse("README.md", &read("README.md")).links;
    for page in pages().iter().filter(|page| page.path.starts_with("docs")) {
        assert!(linked.iter().any(|link| Path::new(link) == page.path), "{}", page.path.display());
    }
}

#[test]
fn paths_in_the_text_exist() {
    const FOLDERS: [&str; 10] = [
        ".ci/",
        "benches/",
        "bindings/",
        "compatibility/",
        "crates/",
        "docs/",
        "examples/",
        "fuzz/",
        "include/",
        "tests/",
    ];
    let mut missing = Vec::new();
    for page in pages() {
        let is_path =
            |span: &&String| FOLDERS.iter().any(|it| span.starts_with(it)) && !span.contains([' ', '*']);
        // A name in capitals stands for any, and is not looked for.
        let paths = page.spans.iter().filter(is_path).filter(|span| !span.contains(char::is_uppercase));
        missing.extend(
            paths
                .filter(|path| !root().join(path).exists())
                .map(|it| format!("{}: {it}", page.path.display())),
        );
    }
    assert!(missing.is_empty(), "{missing:#?}");
}

fn options(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '-').filter(|word| word.starts_with("--"))
}

#[test]
fn the_text_and_the_help_name_the_same_commands_and_options() {
    let terminal = Terminal::new();
    let spans: BTreeSet<String> = pages().into_iter().flat_map(|page| page.spans).collect();
    for span in &spans {
        let command = span.strip_prefix("wily ").and_then(|rest| rest.split(' ').next());
        if let Some(command) = command.filter(|word| word.chars().all(char::is_lowercase)) {
            let (status, help) = terminal.run(&format!("wily {command} --help"));
            assert!(
                status == 0 && options(span).all(|option| options(&help).any(|it| it == option)),
                "{span}"
            );
        }
    }

    let mentioned: BTreeSet<&str> = spans.iter().flat_map(|span| options(span)).collect();
    let (_, help) = terminal.run("wily --help");
    let commands = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands = commands.map_while(|line| line.split_whitespace().next()).filter(|name| *name != "help");
    let commands: Vec<_> = commands.collect();
    assert!(commands.contains(&"why"));
    for command in commands {
        assert!(read("docs/commands.md").contains(&format!("| `wily {command}")), "{command}");
        let (_, help) = terminal.run(&format!("wily {command} --help"));
        for option in options(&help) {
            assert!(mentioned.contains(option), "no page mentions `wily {command} {option}`");
        }
    }
}
