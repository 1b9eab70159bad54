//! Between a match's terms and the protocol's.

use std::time::Duration;

use anyhow::{Context, Result};
use serde::Serialize;

use crate::game::Seat;
use crate::protocol::{self, Command, Dialect, Go, Info, Reply};
use crate::tools::limit::{Clock, Limit};
use crate::tools::records::{MoveRecord, RecordedScore};

/// How engines that lack our form of error begin their complaints.
const COMPLAINTS: [&str; 4] = ["error", "no such option", "unknown option", "invalid option"];

/// What an engine in a match speaks. UCI and UAI differ from UGI only in a few words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Protocol {
    #[default]
    Ugi,
    Uci,
    Uai,
}

impl Protocol {
    pub fn parse(text: &str) -> Result<Self> {
        let known = [Self::Ugi, Self::Uci, Self::Uai].into_iter().find(|known| known.name().eq_ignore_ascii_case(text));
        known.context("write ugi, uci or uai")
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Ugi => "ugi",
            Self::Uci => "uci",
            Self::Uai => "uai",
        }
    }

    #[expect(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
    pub fn is_ugi(&self) -> bool {
        *self == Self::Ugi
    }

    pub fn lines(self, commands: impl IntoIterator<Item = Command>) -> String {
        let line = |command: Command| match (&command, self) {
            (Command::Hello(_), _) => self.name().to_owned(),
            (Command::NewGame, _) => format!("{}newgame", self.name()),
            // White moves first under UCI, and Black under UAI.
            (Command::Go(_), Self::Uci) => command.to_string().replace(" p1", " w").replace(" p2", " b"),
            (Command::Go(_), Self::Uai) => command.to_string().replace(" p1", " b").replace(" p2", " w"),
            _ => command.to_string(),
        };
        commands.into_iter().map(|command| line(command) + "\n").collect()
    }

    /// Reads a line as if it were UGI's.
    pub fn hear(self, line: &str) -> Reply {
        match hear(line) {
            _ if line.strip_suffix("ok") == Some(self.name()) => Reply::Greeted(Dialect::Ugi),
            Reply::Info(mut info) if !self.is_ugi() => {
                // These count only the winner's moves.
                if let Some(protocol::InfoScore::Mate(moves)) = &mut info.score {
                    *moves = moves.saturating_mul(2) - i32::from(*moves > 0);
                }
                Reply::Info(info)
            }
            reply => reply,
        }
    }
}

pub(crate) fn lines(commands: impl IntoIterator<Item = Command>) -> String {
    commands.into_iter().map(|command| command.to_string() + "\n").collect()
}

pub(crate) fn set_option((name, value): (String, String)) -> Command {
    Command::SetOption { name, value }
}

pub(crate) fn go(limit: Limit, seat: Seat, clocks: &[Option<Clock>]) -> Command {
    let milliseconds = |time: Duration| Some(time.as_millis() as i64);
    let mut go = Go::default();
    match limit {
        Limit::MoveTime(time) => go.movetime = milliseconds(time),
        Limit::Nodes(nodes) => go.nodes = Some(nodes.try_into().unwrap_or(i64::MAX)),
        Limit::Depth(depth) => go.depth = Some(depth.into()),
        Limit::Clock(control) => {
            let own = clocks[seat].unwrap_or(Clock::new(control));
            go.moves_to_go = own.moves_to_go.map(i64::from);
            for (seat, clock) in clocks.iter().enumerate() {
                // Some engines insist on a time for every seat, so one without a clock is shown with theirs.
                let clock = clock.unwrap_or(own);
                (go.times[seat], go.increments[seat]) = (milliseconds(clock.left), milliseconds(clock.increment()));
            }
        }
    }
    Command::Go(Box::new(go))
}

/// Reads a line, and takes other engines' complaints for errors too. A bound is no score, so of its line only the
/// counts are kept.
pub(crate) fn hear(line: &str) -> Reply {
    let complains = |text: &str| {
        COMPLAINTS.iter().any(|start| text.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start)))
    };
    let mut fields = line.split_whitespace().take_while(|&word| word != "string");
    match Reply::parse(line) {
        Reply::Info(info) if fields.any(|word| matches!(word, "lowerbound" | "upperbound")) => {
            Reply::Info(Box::new(Info { nodes: info.nodes, milliseconds: info.milliseconds, ..Info::default() }))
        }
        Reply::Notice(text) | Reply::Text(text) if complains(&text) => Reply::Error(text),
        reply => reply,
    }
}

/// Keeps the latest word on the best line.
pub(crate) fn note(info: Info, report: &mut MoveRecord) {
    report.nodes = info.nodes.or(report.nodes);
    if info.rank.is_some_and(|rank| rank > 1) {
        return;
    }
    report.depth = info.depth.and_then(|depth| depth.try_into().ok()).or(report.depth);
    let (cp, mate) = match info.score {
        Some(protocol::InfoScore::Centipawns(centipawns)) => (Some(centipawns), None),
        Some(protocol::InfoScore::Mate(moves)) => (None, Some(moves)),
        None => return,
    };
    report.score = Some(RecordedScore {
        cp,
        mate,
        exact: info.exact.map(String::from),
        shares: info.shares,
        ..RecordedScore::default()
    });
}

/// The largest value in the description of a spin option.
pub(crate) fn largest_value(description: &str) -> Option<u64> {
    description.split_whitespace().skip_while(|&word| word != "max").nth(1)?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_record_gets_the_best_line_and_the_last_node_count() {
        let mut report = MoveRecord::default();
        for line in [
            "info depth 1 score cp 5 exact draw nodes 10 pv a",
            "info depth 2 multipv 1 tbhits 0 score mate 3 shares 0 1000 0 nodes 50 pv a",
            "info depth 2 multipv 2 score cp -90 nodes 70 pv b",
            "info nodes 99 currmove c",
        ] {
            let Reply::Info(info) = hear(line) else { panic!("{line}") };
            note(*info, &mut report);
        }
        assert_eq!(
            serde_json::to_string(&report).unwrap(),
            r#"{"move":"","score":{"mate":3,"shares":[0,1000,0]},"depth":2,"nodes":99}"#
        );
    }
}
