//! Between a match's terms and the protocol's.

use std::time::Duration;

use crate::game::Seat;
use crate::protocol::{self, Command, Go, Info, Reply};
use crate::tools::limit::{Clock, Limit};
use crate::tools::records::{MoveRecord, Score};

/// How engines that lack our form of error begin their complaints.
const COMPLAINTS: [&str; 4] = ["error", "no such option", "unknown option", "invalid option"];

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

/// Reads a line, and takes other engines' complaints for errors too.
pub(crate) fn hear(line: &str) -> Reply {
    let complains = |text: &str| {
        COMPLAINTS.iter().any(|start| text.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start)))
    };
    match Reply::parse(line) {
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
        Some(protocol::Score::Centipawns(centipawns)) => (Some(centipawns), None),
        Some(protocol::Score::Mate(moves)) => (None, Some(moves)),
        None => return,
    };
    report.score = Some(Score { cp, mate, exact: info.exact, shares: info.shares, ..Score::default() });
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
