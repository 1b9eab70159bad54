//! What an engine has said about a position.

use serde::{Deserialize, Serialize};

use super::Rating;
use crate::protocol::Info;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Findings {
    pub depth: u64,
    pub nodes: u64,
    pub milliseconds: u64,
    /// The best first.
    pub lines: Vec<Line>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Line {
    /// From the view of the seat to act.
    pub score: Rating,
    pub moves: Vec<String>,
}

impl Findings {
    pub(super) fn note(&mut self, info: Info) {
        self.nodes = info.nodes.unwrap_or(self.nodes);
        self.milliseconds = info.milliseconds.unwrap_or(self.milliseconds);
        let Some(score) = Rating::of_info(&info) else { return };
        let line = Line { score, moves: info.moves };
        let index = info.rank.unwrap_or(1).saturating_sub(1) as usize;
        if index == 0 {
            self.depth = info.depth.unwrap_or(self.depth);
        }
        match index.cmp(&self.lines.len()) {
            std::cmp::Ordering::Less => self.lines[index] = line,
            std::cmp::Ordering::Equal => self.lines.push(line),
            std::cmp::Ordering::Greater => {}
        }
    }
}
