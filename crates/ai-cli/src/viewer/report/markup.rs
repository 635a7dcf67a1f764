//! HTML in which only the program's own literals are markup.

use std::fmt::{self, Display};

/// Adds to a [`Markup`]. Every argument is escaped, so the template may have only `{}` in it, and no names.
macro_rules! html {
    ($markup:expr, $template:literal $(, $argument:expr)* $(,)?) => {
        // Through `concat!`, a template cannot capture a variable.
        $markup.0.push_str(&format!(concat!($template) $(, $crate::viewer::report::markup::Escaped(&$argument))*))
    };
}
pub(super) use html;

#[derive(Default)]
pub struct Markup(pub String);

/// Safe between tags, and in a quoted attribute.
pub struct Escaped<T>(pub T);

impl<T: Display> Display for Escaped<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.to_string().chars().try_for_each(|character| match character {
            '<' => formatter.write_str("&lt;"),
            '>' => formatter.write_str("&gt;"),
            '&' => formatter.write_str("&amp;"),
            '"' => formatter.write_str("&quot;"),
            '\'' => formatter.write_str("&#39;"),
            _ if character.is_control() => formatter.write_str("\u{fffd}"),
            _ => write!(formatter, "{character}"),
        })
    }
}
