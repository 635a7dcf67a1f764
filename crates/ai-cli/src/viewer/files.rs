//! The front end, embedded.

macro_rules! embed {
    ($($path:literal),* $(,)?) => { &[$(($path, include_str!(concat!("web/", $path)))),*] };
}

const FILES: &[(&str, &str)] = embed![
    "api.js",
    "brain/brain.css",
    "brain/goap.js",
    "brain/layout.js",
    "brain/node.js",
    "brain/panel.js",
    "brain/picture.js",
    "brain/states.css",
    "brain/states.js",
    "brain/tree.js",
    "brain/utility.js",
    "dom.js",
    "icon.svg",
    "index.html",
    "lists.js",
    "main.js",
    "map.js",
    "page.css",
    "panels.css",
    "parts.js",
    "state.js",
    "stats.css",
    "stats.js",
    "sync.js",
    "tables.js",
    "time.js",
    "timeline.css",
    "timeline.js",
    "toolbar.js",
];

/// A file's media type and text.
pub fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let wanted = if path.is_empty() { "index.html" } else { path };
    let (path, text) = FILES.iter().find(|(path, _)| *path == wanted)?;
    let media_type = match path.rsplit('.').next()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some((media_type, text))
}
