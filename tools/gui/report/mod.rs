//! Reviewed games as one HTML file, with the page's own board, graph and move list. It is a head and a part for each
//! game, and a whole page after any of them.

mod changes;
#[cfg(feature = "tools")]
mod file;
mod trail;

use std::fmt::Write as _;

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::page;
use crate::tools::import::ReplayedGame;
use crate::tools::records::GameRecord;
use crate::tools::review::Profiles;
#[cfg(feature = "tools")]
pub(crate) use file::ReportFile;

/// A review is known by this, so that one of any release may be replaced.
const START: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'">
<title>Plyforge review</title>
"#;

#[derive(Default)]
pub(super) struct Report {
    /// The last game's. The next game stores only the keys in which its own differs.
    stage: Option<Map<String, Value>>,
}

impl Report {
    /// What the file gains with a game, which for the first is the head too. The record is as `saved::prepare` gives
    /// it, and `text` is for a reader without scripts.
    pub fn part(&mut self, game: &ReplayedGame, record: &GameRecord, text: &str) -> Result<String> {
        let head = if self.stage.is_none() { head() } else { String::new() };
        let known = self.stage.get_or_insert_default();
        let mut stage: Map<String, Value> = serde_json::from_value(json!(game.start.picture().stage()))?;
        stage.retain(|key, value| known.insert(key.clone(), value.clone()).as_ref() != Some(value));
        let (branches, main) = (record.unknown.get("branches"), record.unknown.get("main"));
        let shown = json!({"spec": record.spec, "players": record.players, "moves": record.moves,
            "ending": record.ending, "departures": record.unknown.get("departures").unwrap_or(&json!([])),
            "branches": branches.unwrap_or(&json!([])), "main": main});
        let data = element(&json!({"record": shown, "stage": stage, "frames": trail::of(&game.start, record)?}));
        Ok(format!("{head}{data}<noscript><pre>{}</pre></noscript>\n", escape(text)))
    }

    /// The last part.
    pub fn summary(profiles: &Profiles) -> String {
        element(&json!({ "players": profiles }))
    }
}

fn element(data: &Value) -> String {
    // With no `<`, no name from a record can end the element.
    format!("<script type=\"application/json\">{}</script>\n", data.to_string().replace('<', "\\u003c"))
}

/// A module runs only when the whole file has been read, so the games may follow it.
fn head() -> String {
    // A module in a data address has no folder, so its imports go through the map by name.
    let module = |(name, code): (String, String)| {
        (format!("page/{name}"), data_address(&code.replace("from './", "from 'page/")).into())
    };
    let map = json!({"imports": page::modules("report.js").into_iter().map(module).collect::<serde_json::Map<_, _>>()});
    let style = page::styles();
    format!(
        r#"{START}<style>{style}</style>
<script type="importmap">{map}</script>
<script type="module">import 'page/report.js';</script>
<body>
"#
    )
}

pub(super) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn data_address(code: &str) -> String {
    code.bytes().fold("data:text/javascript;charset=utf-8,".to_owned(), |mut address, byte| {
        if byte == b' ' || (byte.is_ascii_graphic() && !b"%#?<".contains(&byte)) {
            address.push(byte.into());
        } else {
            let _ = write!(address, "%{byte:02X}");
        }
        address
    })
}
