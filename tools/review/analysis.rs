//! What an engine has said about a position.

use serde::{Deserialize, Serialize};

use crate::protocol::{self, Info};
use crate::tools::records::Score;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Analysis {
    pub depth: u64,
    pub nodes: u64,
    pub milliseconds: u64,
    /// The best first.
    pub lines: Vec<Line>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Line {
    /// From the view of the seat to act.
    pub score: Score,
    pub moves: Vec<String>,
}

impl Analysis {
    pub(super) fn note(&mut self, info: Info) {
        self.nodes = info.nodes.unwrap_or(self.nodes);
        self.milliseconds = info.milliseconds.unwrap_or(self.milliseconds);
        let (cp, mate) = match info.score {
            Some(protocol::Score::Centipawns(centipawns)) => (Some(centipawns), None),
            Some(protocol::Score::Mate(moves)) => (None, Some(moves)),
            None => return,
        };
        let line = Line { score: Score { cp, mate, exact: info.exact, ..Score::default() }, moves: info.moves };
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

impl Score {
    pub(super) fn proven(value: &str) -> Self {
        Self { exact: Some(value.to_owned()), ..Self::default() }
    }

    pub(super) fn is_proven(&self) -> bool {
        self.mate.is_some() || self.exact.is_some()
    }

    fn margin(&self) -> Option<i32> {
        self.exact.as_ref()?.parse().ok()
    }

    /// A win is 1, and a draw a half.
    pub(super) fn expected(&self) -> f64 {
        match (self.exact.as_deref(), self.margin().or(self.mate)) {
            (Some("win"), _) => 1.0,
            (Some("draw"), _) => 0.5,
            (Some("loss"), _) => 0.0,
            (_, Some(lead)) => f64::from(lead.signum() + 1) / 2.0,
            _ => 1.0 / (1.0 + 10_f64.powf(-f64::from(self.cp.unwrap_or(0)) / 400.0)),
        }
    }

    /// The same value for the only opponent.
    pub(super) fn opposite(&self) -> Self {
        let exact = self.exact.as_deref().map(|exact| match (exact, self.margin()) {
            (_, Some(margin)) => format!("{:+}", margin.saturating_neg()),
            ("win", _) => "loss".to_owned(),
            ("loss", _) => "win".to_owned(),
            _ => exact.to_owned(),
        });
        Self {
            cp: self.cp.map(i32::saturating_neg),
            mate: self.mate.map(i32::saturating_neg),
            exact,
            ..Self::default()
        }
    }

    pub(super) fn a_move_earlier(&self) -> Self {
        Self { mate: self.mate.map(|moves| moves.saturating_add(moves.signum())), ..self.clone() }
    }

    /// For people, such as `+0.35`, `win in 5` or `loss by 4`.
    pub(super) fn words(&self) -> String {
        let result = |lead: i32| if lead > 0 { "win" } else { "loss" };
        match (self.mate, self.margin(), &self.exact) {
            (Some(moves), ..) => format!("{} in {}", result(moves), moves.unsigned_abs()),
            (_, Some(0), _) => "draw".to_owned(),
            (_, Some(margin), _) => format!("{} by {}", result(margin), margin.unsigned_abs()),
            (.., Some(exact)) => exact.clone(),
            _ => format!("{:+.2}", f64::from(self.cp.unwrap_or(0)) / 100.0),
        }
    }
}
