//! Expands `*` and `?` in the paths on a command line, which Windows's shells leave to the program.
//!
//! No name can hold either there, so quotes do not matter: PowerShell adds them to any path with a space.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::ArgMatches;
use glob::MatchOptions;

/// The command line, with each pattern that `command` takes for a path replaced by what it matches.
pub fn expand(command: clap::Command, words: Vec<OsString>) -> Result<Vec<OsString>> {
    // Wrong usage is reported when the words are parsed in earnest.
    let Ok(parsed) = command.try_get_matches_from(&words) else { return Ok(words) };
    let paths = parsed.subcommand().map(|(_, arguments)| paths_in(arguments)).unwrap_or_default();
    let is_pattern = |text: &str| paths.contains(&Path::new(text)) && has_wildcard(Path::new(text));

    let mut expanded = Vec::new();
    for word in words {
        match word.to_str().map(split_option).filter(|(_, value)| is_pattern(value)) {
            Some((option, pattern)) => {
                let with_option = |path: PathBuf| OsString::from_iter([option.as_ref(), path.as_os_str()]);
                expanded.extend(matching(pattern)?.into_iter().map(with_option));
            }
            None => expanded.push(word),
        }
    }
    Ok(expanded)
}

fn paths_in(arguments: &ArgMatches) -> Vec<&Path> {
    let values = arguments.ids().filter_map(|id| arguments.try_get_many::<PathBuf>(id.as_str()).ok()?);
    values.flatten().map(PathBuf::as_path).collect()
}

/// Parts `--option=value` after the sign. Any other word is all value.
fn split_option(word: &str) -> (&str, &str) {
    word.split_at(word.find('=').filter(|_| word.starts_with("--")).map_or(0, |sign| sign + 1))
}

/// The `?` of a prefix such as `\\?\C:` is none.
fn has_wildcard(path: &Path) -> bool {
    let is_wild =
        |part| matches!(part, Component::Normal(name) if name.to_string_lossy().contains(['*', '?']));
    path.components().any(is_wild)
}

/// Sorted, and matched in either case. As in a Unix shell, a name that begins with a dot must be asked for.
fn matching(pattern: &str) -> Result<Vec<PathBuf>> {
    let is_hidden =
        |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let options = MatchOptions { case_sensitive: false, ..MatchOptions::new() };
    // Brackets are plain characters in a name.
    let found = glob::glob_with(&pattern.replace('[', "[[]"), options).map_err(|error| anyhow!(error.msg));
    let mut paths = found
        .and_then(|found| Ok(found.collect::<Result<Vec<_>, _>>()?))
        .with_context(|| format!("cannot expand {pattern}"))?;
    paths.retain(|path| !is_hidden(path) || is_hidden(Path::new(pattern)));
    ensure!(!paths.is_empty(), "no file matches {pattern}");
    Ok(paths)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use clap::CommandFactory;

    use super::*;

    /// Expands a line in a folder of files. `@` stands for that folder.
    fn expanded(line: &str) -> Result<String, String> {
        let folder = tempfile::Builder::new().prefix("my [game] ").tempdir().unwrap();
        for name in ["b.yaml", "a.yaml", "c.YAML", "._a.yaml", "run.wlog"] {
            fs::write(folder.path().join(name), "").unwrap();
        }
        let folder = format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR);
        let words = line.split(' ').map(|word| word.replace('@', &folder).into()).collect();
        let shown = |text: String| text.replace(&folder, "@");
        expand(crate::Cli::command(), words)
            .map(|words| shown(words.join(" ".as_ref()).into_string().unwrap()))
            .map_err(|error| shown(format!("{error:#}")))
    }

    #[test]
    fn a_pattern_becomes_the_files_that_it_matches() {
        for (typed, meant) in [
            ("wily check @*.yaml --strict", "wily check @a.yaml @b.yaml @c.YAML --strict"),
            ("wily check @.*.yaml @b.y?ml", "wily check @._a.yaml @b.yaml"),
            ("wily replay @*.wlog --assets @a.*", "wily replay @run.wlog --assets @a.yaml"),
            (
                "wily replay log --assets=@?.yaml",
                "wily replay log --assets=@a.yaml --assets=@b.yaml --assets=@c.YAML",
            ),
        ] {
            assert_eq!(expanded(typed).as_deref(), Ok(meant));
        }
    }

    #[test]
    fn other_words_stay() {
        for line in ["wily check @missing.yaml", "wily why log --agent @* --tick 1", "wily chek @*.yaml"] {
            assert_eq!(expanded(line).as_deref(), Ok(line));
        }
    }

    #[test]
    fn a_pattern_that_gives_no_file_is_an_error() {
        assert_eq!(expanded("wily check @a.yaml @*.yml").unwrap_err(), "no file matches @*.yml");
        assert!(expanded("wily check @***").unwrap_err().starts_with("cannot expand @***: wildcards are"));
    }
}
