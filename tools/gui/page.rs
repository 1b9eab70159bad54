//! The page's files. A release build holds them, and a debug build reads them from the source tree.

use std::collections::BTreeMap;

use rust_embed::Embed;

#[derive(Embed)]
#[folder = "tools/gui/page"]
pub(super) struct PageFiles;

fn text(name: &str) -> String {
    let file = PageFiles::get(name).unwrap_or_else(|| panic!("the page lacks its file {name}"));
    String::from_utf8_lossy(&file.data).into_owned()
}

/// Every stretch of the text that lies between the two marks.
fn between<'a>(text: &'a str, opening: &'a str, closing: char) -> impl Iterator<Item = &'a str> {
    text.split(opening).skip(1).filter_map(move |rest| rest.split(closing).next())
}

/// The style sheets that the page links to, as one.
pub(super) fn styles() -> String {
    between(&text("index.html"), r#"rel="stylesheet" href=""#, '"').map(text).collect()
}

/// A module and all that it imports, by name.
pub(super) fn modules(entry: &str) -> BTreeMap<String, String> {
    let (mut modules, mut wanted) = (BTreeMap::new(), vec![entry.to_owned()]);
    while let Some(name) = wanted.pop() {
        modules.entry(name).or_insert_with_key(|name| {
            let code = text(name);
            // An import of types alone stands in a comment, and so ends in no semicolon.
            let imports = code.lines().filter(|line| line.ends_with("';"));
            wanted.extend(imports.flat_map(|line| between(line, "from './", '\'')).map(str::to_owned));
            code
        });
    }
    modules
}
