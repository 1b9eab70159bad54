//! Reviewed games as one HTML file, with the page's own board, graph and move list. The file grows by a game at a
//! time, and is a whole page after each.

mod changes;

use std::fmt::Write as _;
use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

use super::frame::Frame;
use super::page;
use crate::files::FileKind;
use crate::tools::import::ReplayedGame;
use crate::tools::review::Judgement;
use changes::FrameChanges;

/// A review is known by this, so that one of any release may be replaced.
const START: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'">
<title>Plyforge review</title>
"#;
const REVIEW: FileKind = FileKind { name: "a review from analyze", start: Some(START.as_bytes()) };

pub(crate) struct Report {
    path: PathBuf,
    /// An earlier review stays until there is a game to replace it with.
    file: Option<File>,
    /// The last game's. The next game stores only the keys in which its own differs.
    stage: Map<String, Value>,
}

impl Report {
    pub fn new(path: &Path) -> Result<Self> {
        REVIEW.check(path)?;
        Ok(Self { path: path.to_owned(), file: None, stage: Map::new() })
    }

    /// `text` is the review for a reader without scripts.
    pub fn add<'a>(
        &mut self,
        game: &ReplayedGame,
        judgements: impl Iterator<Item = &'a Judgement>,
        text: &str,
    ) -> Result<()> {
        // With no `<`, no name from a record can end the element that holds the data.
        let data = self.data(game, judgements)?.to_string().replace('<', "\\u003c");
        let text = escape(text);
        let part =
            format!("<script type=\"application/json\">{data}</script>\n<noscript><pre>{text}</pre></noscript>\n");
        let Some(file) = &mut self.file else {
            self.file = Some(REVIEW.replace(&self.path, (head() + &part).as_bytes())?);
            return Ok(());
        };
        let length = file.stream_position();
        let written = file.write_all(part.as_bytes()).inspect_err(|_| drop(length.and_then(|end| file.set_len(end))));
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }

    fn data<'a>(&mut self, game: &ReplayedGame, judgements: impl Iterator<Item = &'a Judgement>) -> Result<Value> {
        let (mut position, mut frame) = (game.start.clone(), Frame::new(&game.start, None)?);
        let (mut moves, mut frames, mut betters) = (Vec::new(), vec![FrameChanges::new(None, &frame)], Vec::new());
        for (word, judgement) in game.moves.iter().zip(judgements) {
            let better = judgement.fault.map(|_| Frame::new(&position, judgement.best.first())).transpose()?;
            betters.push(better.map(|better| FrameChanges::new(Some(&frame), &better)));
            let next = Frame::new(&position, Some(word))?;
            frames.push(FrameChanges::new(Some(&frame), &next));
            moves.push(json!({"move": word, "seat": position.seat() + 1, "review": judgement}));
            position.play_words(&[word])?;
            frame = next;
        }
        let mut stage: Map<String, Value> = serde_json::from_value(json!(game.start.picture().stage()))?;
        stage.retain(|key, value| self.stage.insert(key.clone(), value.clone()).as_ref() != Some(value));
        let record = &game.record;
        let record = json!({"spec": record.spec, "players": record.players, "moves": moves, "ending": record.ending});
        Ok(json!({"record": record, "stage": stage, "frames": frames, "betters": betters}))
    }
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
