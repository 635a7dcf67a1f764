//! Finds and parses the pages.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

#[derive(Default)]
pub struct Page {
    /// From the repository's root.
    pub path: PathBuf,
    pub blocks: Vec<Block>,
    /// Code within a line of text.
    pub spans: Vec<String>,
    /// Where its links and images lead.
    pub links: Vec<String>,
    pub headings: Vec<String>,
}

pub struct Block {
    pub language: String,
    pub text: String,
    pub line: usize,
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// With LF at the ends of its lines, whichever the checkout has.
pub fn read(path: impl AsRef<Path>) -> String {
    String::from_utf8_lossy(&fs::read(root().join(path)).unwrap()).replace("\r\n", "\n")
}

/// The files under a folder that Git does not ignore, from the repository's root.
pub fn files(folder: &str) -> Vec<PathBuf> {
    let mut walk = ignore::WalkBuilder::new(root().join(folder));
    let entries = walk.require_git(false).sort_by_file_path(Ord::cmp).build().map(Result::unwrap);
    let files = entries.filter(|entry| entry.path().is_file());
    files.map(|entry| entry.path().strip_prefix(root()).unwrap().to_owned()).collect()
}

pub fn pages() -> Vec<Page> {
    let paths = files("").into_iter().filter(|path| path.extension().is_some_and(|it| it == "md"));
    let pages: Vec<_> = paths.map(|path| Page::parse(&path, &read(&path))).collect();
    assert!(pages.len() > 20);
    pages
}

impl Page {
    pub fn parse(path: impl AsRef<Path>, markdown: &str) -> Self {
        let mut page = Self { path: path.as_ref().to_owned(), ..Self::default() };
        let (mut language, mut text) = (String::new(), String::new());
        for (event, range) in Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter() {
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    (language, text) = (info.to_string(), String::new());
                }
                Event::Start(Tag::CodeBlock(_) | Tag::Heading { .. }) => {
                    (language, text) = Default::default()
                }
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.to_string());
                }
                Event::Text(more) => text.push_str(&more),
                Event::Code(span) => {
                    text.push_str(&span);
                    page.spans.push(span.to_string());
                }
                Event::End(TagEnd::Heading(_)) => page.headings.push(text.clone()),
                Event::End(TagEnd::CodeBlock) => {
                    let line = markdown[..range.start].matches('\n').count() + 1;
                    page.blocks.push(Block { language: language.clone(), text: text.clone(), line });
                }
                _ => {}
            }
        }
        page
    }
}
