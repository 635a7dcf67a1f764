//! The front end, embedded.

macro_rules! embed {
    ($($path:literal),* $(,)?) => { &[$(($path, include_str!(concat!("../web/", $path)))),*] };
}

const FILES: &[(&str, &str)] = embed![
    "brain/brain.css",
    "brain/goap.js",
    "brain/graph.js",
    "brain/layout.js",
    "brain/node.js",
    "brain/picture.js",
    "brain/states.css",
    "brain/states.js",
    "brain/tree.js",
    "brain/utility.js",
    "icon.svg",
    "index.html",
    "kit/colours.js",
    "kit/dom.js",
    "kit/focus.js",
    "kit/kit.css",
    "kit/requests.js",
    "kit/steady.js",
    "kit/text.js",
    "kit/widgets.js",
    "map/camera.js",
    "map/labels.js",
    "map/paint.js",
    "map/view.js",
    "viewer/address.js",
    "viewer/brain.js",
    "viewer/breakpoints.js",
    "viewer/control.js",
    "viewer/findings.js",
    "viewer/keys.js",
    "viewer/main.js",
    "viewer/map.js",
    "viewer/notices.js",
    "viewer/page.css",
    "viewer/panels.css",
    "viewer/roster.js",
    "viewer/session.js",
    "viewer/state.js",
    "viewer/stats.css",
    "viewer/stats.js",
    "viewer/sync.js",
    "viewer/tables.js",
    "viewer/time.js",
    "viewer/timeline.css",
    "viewer/timeline.js",
    "viewer/toolbar.js",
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
