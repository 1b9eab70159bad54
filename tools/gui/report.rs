//! Reviewed games as one HTML file: the page's own board, graph and move list, with every position drawn ahead.

use std::fmt::Write;

use anyhow::Result;
use serde_json::{Value, json};

use super::frame::{Frame, picture};
use super::page;
use crate::tools::import::Game;
use crate::tools::review::Judgement;

#[derive(Default)]
pub(crate) struct Report {
    games: Vec<Value>,
    /// The same for a reader without scripts.
    text: String,
}

impl Report {
    pub fn add<'a>(&mut self, game: &Game, judgements: impl Iterator<Item = &'a Judgement>, text: &str) -> Result<()> {
        let positions = game.positions()?;
        let (mut moves, mut frames) = (Vec::new(), vec![Frame::new(&*game.start, None)?]);
        for (index, (word, judgement)) in game.moves.iter().zip(judgements).enumerate() {
            // Of the legal moves, only the better one is ever shown.
            frames[index].legal.retain(|gesture| judgement.best.first() == Some(&gesture.word));
            frames.push(Frame::new(&*positions[index], Some(word))?);
            moves.push(json!({"move": word, "seat": positions[index].seat() + 1, "review": judgement}));
        }
        let record = &game.record;
        let record = json!({"spec": record.spec, "players": record.players, "moves": moves, "ending": record.ending});
        self.games.push(json!({"record": record, "stage": picture(&*game.start).stage(), "frames": frames}));
        self.text += &escape(text);
        self.text.push('\n');
        Ok(())
    }

    pub fn html(&self) -> String {
        // A module in a data address has no folder, so its imports go through the map by name.
        let module = |(name, code): (String, String)| {
            (format!("page/{name}"), data_address(&code.replace("from './", "from 'page/")).into())
        };
        let map =
            json!({"imports": page::modules("report.js").into_iter().map(module).collect::<serde_json::Map<_, _>>()});
        // With no `<`, no name from a record can end the element that holds the data.
        let games = Value::from(self.games.clone()).to_string().replace('<', "\\u003c");
        let (style, text) = (page::styles(), &self.text);
        format!(
            r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'">
<title>Plyforge review</title>
<style>{style}</style>
<script type="importmap">{map}</script>
<script type="application/json" id="games">{games}</script>
<script type="module">import 'page/report.js';</script>
<noscript><pre>{text}</pre></noscript>
</html>
"#
        )
    }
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
