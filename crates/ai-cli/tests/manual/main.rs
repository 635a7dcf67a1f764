//! Holds every Markdown page in the repository to the product. CONTRIBUTING.md has the rules for a block of code.

mod blocks;
mod links;
mod pages;
mod reference;
mod terminal;
