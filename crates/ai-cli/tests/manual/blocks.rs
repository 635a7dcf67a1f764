//! Every block of code is run here, is run by another check, or is quoted from a file that is tested.

use std::path::Path;

use crate::pages::{Block, Page, files, pages, read};
use crate::terminal::Terminal;

/// The sources that tests compile or load.
struct Tested(Vec<String>);

impl Tested {
    fn read() -> Self {
        let is_source = |path: &&Path| {
            path.extension().is_some_and(|it| {
                ["c", "cpp", "cs", "gd", "hpp", "jsonl", "rs", "yaml"].iter().any(|known| it == *known)
            })
        };
        let files = [files("examples"), files("tests")].concat();
        Self(files.iter().map(AsRef::as_ref).filter(is_source).map(|path| unindented(&read(path))).collect())
    }

    /// Whether one file has each of the block's paragraphs, as whole lines and in order.
    fn holds(&self, block: &str) -> bool {
        let has_all = |file: &String| {
            let mut paragraphs = block.split("\n\n").map(unindented);
            let after =
                |from: usize, lines: String| Some(from + file[from..].find(&lines)? + lines.len() - 1);
            paragraphs.try_fold(0, after).is_some()
        };
        self.0.iter().any(has_all)
    }
}

fn unindented(text: &str) -> String {
    text.lines().fold("\n".into(), |all, line| all + line.trim() + "\n")
}

/// Rustdoc runs the Rust of some pages. `code_of` gives a step of CI the first block in some language.
/// Godot's editor saves and plays the whole scripts of its guide.
fn is_run_elsewhere(page: &Page, block: &Block) -> bool {
    let from_docs = page.path.strip_prefix("docs").map_or(Path::new("..").join(&page.path), Path::to_owned);
    let is_first = page.blocks.iter().find(|it| it.language == block.language).unwrap().line == block.line;
    let is_in_a_step = |words: String| files(".ci/steps").into_iter().any(|step| read(step).contains(&words));
    let includes_page = |file| read(file).contains(&format!("../../{}\")", page.path.display()));
    match block.language.as_str() {
        "rust" => includes_page("examples/rust/manual.rs"),
        "c" if is_first && includes_page("tests/c/main.rs") => true,
        "gdscript" => {
            block.text.starts_with("extends ")
                && is_in_a_step(format!("WILY_GUIDE=$root/{}", page.path.display()))
        }
        "" | "console" => false,
        language => is_first && is_in_a_step(format!("code_of {} {language}", from_docs.display())),
    }
}

/// An asset must load without a warning, a script must pass, and a scene must play. `None` for any other YAML.
fn try_document(terminal: &Terminal, name: &str, text: &str) -> Option<Result<(), String>> {
    let has = |field| text.lines().any(|line| line.starts_with(field));
    let commands: &[_] = match (has("wily:"), has("assets:"), has("ticks:")) {
        (true, ..) => &["check --strict"],
        (_, true, true) => &["check --strict", "test"],
        (_, true, false) => &["check --strict", "run"],
        _ => return None,
    };
    Some(commands.iter().try_for_each(|command| match terminal.run(&format!("wily {command} {name}")) {
        (0, _) => Ok(()),
        (_, output) => Err(output),
    }))
}

fn try_block(terminal: &mut Terminal, tested: &Tested, page: &Page, block: &Block) -> Result<(), String> {
    let text = &block.text;
    if block.language == "yaml" {
        let named =
            text.lines().next().and_then(|line| line.strip_prefix("# ")).filter(|it| it.ends_with(".yaml"));
        let name = named.unwrap_or("unnamed.yaml");
        terminal.write(name, text);
        if let Some(result) = try_document(terminal, name, text) {
            return result;
        }
    }
    match block.language.as_str() {
        _ if is_run_elsewhere(page, block) => Ok(()),
        "diff" => terminal.edit(text),
        "sh" => text.lines().filter(|line| !line.is_empty()).try_for_each(|line| terminal.enter(line, None)),
        "console" => {
            let session = text.strip_prefix("$ ").ok_or("it must begin with `$ `")?.replace("\n$ ", "\n\0");
            let mut commands = session.split('\0').map(|command| command.split_once('\n').unwrap());
            commands.try_for_each(|(line, shown)| terminal.enter(line, Some(shown)))
        }
        _ if tested.holds(text) => Ok(()),
        _ => Err("nothing runs it, and no file under examples/ or tests/ has these lines".into()),
    }
}

fn faults(page: &Page, tested: &Tested) -> Vec<String> {
    let mut terminal = Terminal::new();
    let fault = |block: &Block| {
        let fault = try_block(&mut terminal, tested, page, block).err()?;
        Some(format!("{}:{}: {fault}", page.path.display(), block.line))
    };
    page.blocks.iter().filter_map(fault).collect()
}

#[test]
fn every_block_is_run_or_quoted_from_tested_code() {
    let (tested, pages) = (Tested::read(), pages());
    let faults: Vec<_> = std::thread::scope(|scope| {
        let readers: Vec<_> = pages.iter().map(|page| scope.spawn(|| faults(page, &tested))).collect();
        readers.into_iter().flat_map(|reader| reader.join().unwrap()).collect()
    });
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn every_example_asset_script_and_scene_works() {
    let terminal = Terminal::new();
    let mut paths = files("examples");
    paths.retain(|path| path.extension().is_some_and(|it| it == "yaml"));
    assert!(paths.len() >= 8);
    for path in paths {
        assert_eq!(try_document(&terminal, path.to_str().unwrap(), &read(&path)), Some(Ok(())), "{path:?}");
    }
}

#[test]
fn an_untrue_block_is_a_fault() {
    let tested = Tested::read();
    for (language, text) in [
        ("rust", "world.stride(0.1)?;"),
        ("yaml", "sight: { radius: 15, lose_radius: 19 }"),
        ("yaml", "wily: 1\ntrees: { guard: { do: nothing } }"),
        ("sh", "wily run starter --tracing"),
        ("sh", "wily view gone.wlog"),
        ("sh", "willy demo"),
        ("console", "$ wily run starter\nPlayed 2 agents…"),
        ("diff", "# examples/rust/guard.yaml\n-  sleep: {}"),
        ("text", "Played 1 agent"),
    ] {
        let page = Page::parse("docs/new.md", &format!("```{language}\n{text}\n```\n"));
        assert_eq!(faults(&page, &tested).len(), 1, "{text}");
    }
}
