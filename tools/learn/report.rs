//! A run's report: a page with the curve of Elo over time, the rounds and the best player's search.

use std::fmt::Write;

use anyhow::Result;

use super::folder::{Journal, Round};
use crate::eval::PlayerFile;
use crate::tools::chart::{Series, line_chart};

pub(super) const START: &str = "<!doctype html>\n<!-- plyforge learn -->\n";
const STYLE: &str = "body{font:16px sans-serif;max-width:50em;margin:2em auto;padding:0 1em}\
    td,th{padding:.15em .7em;text-align:right}tr.kept{color:#777}";

impl Round {
    pub fn summary(&self) -> String {
        let Self { seconds, nodes, positions, score, games, elo, .. } = self;
        let verdict = if self.promoted { "promoted" } else { "not promoted" };
        format!(
            "{:.1} min: {positions} positions at {nodes} nodes, {:.0}% in {games} games, {verdict}, {elo:+.0} Elo in all",
            seconds / 60.0,
            100.0 * score
        )
    }
}

/// The only text on it that is not ours is the spec, which the chart escapes.
pub(super) fn page(journal: &Journal, best: &PlayerFile) -> Result<String> {
    let points = journal.rounds.iter().map(|round| (round.seconds / 60.0, round.elo));
    let curve = Series { name: "best player", points: std::iter::once((0.0, 0.0)).chain(points).collect() };
    let chart =
        line_chart(journal.subject["game"].as_str().unwrap_or_default(), "minutes", "Elo over the start", &[curve])?;
    let mut page = format!(
        "{START}<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\
         <title>Learning</title><style>{STYLE}</style><h1>Learning</h1>{chart}\
         <p>The curve adds up what each promoted player scored against the one before it, in very quick games. It \
         shows progress, and overstates the gain: measure that with a match.</p><h2>Rounds</h2><table><tr><th>Round\
         <th>Minutes<th>Nodes<th>Positions<th>Width<th>Loss<th>Score<th>Games<th>Promoted<th>Elo"
    );
    for (number, round) in (1..).zip(&journal.rounds) {
        let Round { nodes, positions, width, loss, games, elo, .. } = round;
        let (class, verdict) = if round.promoted { ("", "yes") } else { (" class=\"kept\"", "no") };
        write!(
            page,
            "\n<tr{class}><td>{number}<td>{:.1}<td>{nodes}<td>{positions}<td>{width}<td>{loss:.4}<td>{:.1}%<td>{games}\
             <td>{verdict}<td>{elo:+.0}",
            round.seconds / 60.0,
            100.0 * round.score
        )?;
    }
    page += "</table><h2>The best player's search</h2><p>Zero turns a rule off.</p><table>";
    for (name, value) in &best.weights.search {
        write!(page, "\n<tr><th>{name}<td>{value}")?;
    }
    Ok(page + "</table></html>\n")
}
