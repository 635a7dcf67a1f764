//! Memory behind the views that exports return.

use std::fmt::Display;

use bumpalo::Bump;

use super::WilyText;

/// What is put in stays where it is until the arena is emptied or dropped, even if the arena moves.
#[derive(Default)]
pub(crate) struct Arena(Bump);

impl Arena {
    /// Invalidates its views, and keeps its memory for the next.
    pub(crate) fn emptied(&mut self) -> &Self {
        self.0.reset();
        self
    }

    pub(crate) fn text(&self, text: impl Display) -> WilyText {
        WilyText::terminated(bumpalo::format!(in &self.0, "{}\0", text).into_bump_str().as_bytes())
    }

    /// A pointer and a count.
    pub(crate) fn array<T: Copy>(&self, items: impl IntoIterator<Item = T>) -> (*const T, usize) {
        let items = bumpalo::collections::Vec::from_iter_in(items, &self.0).into_bump_slice();
        (items.as_ptr(), items.len())
    }

    pub(crate) fn texts(&self, texts: impl IntoIterator<Item: Display>) -> (*const WilyText, usize) {
        self.array(texts.into_iter().map(|text| self.text(text)))
    }
}
