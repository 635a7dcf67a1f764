//! Holds every Markdown page in the repository to the product. CONTRIBUTING.md has the rules for a block of code.

// The pages' commands are typed into a POSIX shell. `.ci/steps/66-wine` types the README's on Windows.
#![cfg(unix)]

mod blocks;
mod links;
mod pages;
mod reference;
mod terminal;
