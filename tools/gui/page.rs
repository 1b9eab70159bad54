//! The page's files, which are part of the program.

macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("page/", $name)))),*]
    };
}

pub(super) const STYLES: [(&str, &str); 3] = embedded!["layout.css", "panels.css", "board.css"];

/// What it takes to show a game without a server.
pub(super) const VIEWER_MODULES: &[(&str, &str)] = &embedded![
    "board.js",
    "dom.js",
    "graph.js",
    "marks.js",
    "motion.js",
    "moves.js",
    "navigation.js",
    "record.js",
    "report.js",
    "score.js",
    "seats.js",
    "summary.js",
    "tree.js",
    "viewer.js",
];

const OTHERS: &[(&str, &str)] = &embedded![
    "index.html",
    "icon.svg",
    "analysis.js",
    "api.js",
    "chooser.js",
    "clock.js",
    "controls.js",
    "dialog.js",
    "editor.js",
    "engine.js",
    "files.js",
    "help.js",
    "lines.js",
    "main.js",
    "play.js",
    "review.js",
    "session.js",
    "setup.js",
    "storage.js",
    "targets.js",
];

/// The media type and the text at a path of the server.
pub(super) fn file(path: &str) -> Option<(&'static str, &'static str)> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let &(name, text) = STYLES.iter().chain(VIEWER_MODULES).chain(OTHERS).find(|(name, _)| *name == wanted)?;
    let kind = match name.rsplit('.').next()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some((kind, text))
}
