//! A match's result as text for people.

use std::fmt::{self, Display, Formatter};

use super::strength::{Strength, Test};
use super::summary::{EngineSummary, Summary};
use super::tally::Results;

/// The interval rests on the spread of the samples, which fewer than this can badly understate.
const FEW_ROTATIONS: u64 = 15;

impl Display for Results {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        write!(formatter, "+{} -{} ={}", self.wins, self.losses, self.draws)
    }
}

impl Strength {
    pub(super) fn elo_text(&self, decimals: usize) -> String {
        let bound = match self.elo_interval {
            [Some(low), None] => format!("above {}", rounded(low, decimals)),
            [None, Some(high)] => format!("below {}", rounded(high, decimals)),
            _ => "unbounded".to_owned(),
        };
        match (self.elo, self.elo_error) {
            (Some(elo), Some(error)) => format!("{} +/- {error:.decimals$}", rounded(elo, decimals)),
            (Some(elo), None) => format!("{} ({bound})", rounded(elo, decimals)),
            (None, _) if self.rotations > 0 => bound,
            (None, _) => "-".to_owned(),
        }
    }

    fn share_text(&self) -> String {
        let percent = |share: f64| format!("{:.1}%", 100.0 * share);
        let text = |(share, [low, high]): (f64, [f64; 2])| {
            format!("{} ({} to {})", percent(share), percent(low), percent(high))
        };
        self.share.zip(self.share_interval).map_or("-".into(), text)
    }
}

/// The running score.
impl Display for Strength {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        match self.pentanomial {
            Some(_) => write!(formatter, "{}, Elo {}", self.results, self.elo_text(1)),
            None => write!(formatter, "{}, win share {}", self.results, self.share_text()),
        }
    }
}

impl Display for Test {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let Self { sprt, llr, llr_bounds: [lower, upper], verdict } = self;
        write!(formatter, "{verdict}: LLR {llr:.2} ({lower:.2}, {upper:.2})")?;
        write!(formatter, " for [{}, {}] {} Elo", sprt.elo0, sprt.elo1, sprt.model)
    }
}

impl Display for Summary {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let names: Vec<&str> = self.engines.iter().map(|engine| engine.name.as_str()).collect();
        let ending = match (self.interrupted, self.exhausted) {
            (true, _) => ", interrupted",
            (_, true) => ", out of new games",
            _ => "",
        };
        write!(formatter, "{} against {}: ", names[0], names[1..].join(", "))?;
        writeln!(formatter, "{} games of {}, seed {}{ending}\n", self.games, self.game, self.seed)?;
        write_columns(formatter, &self.facts(names[0]))?;
        if self.tables.len() > 1 {
            let tables = self.tables.iter().map(|table| (table.engines.join(" - "), &table.strength));
            write_tables(formatter, tables)?;
        }
        let head = ["Engine", "Limit", "Mean time", "Longest", "Depth", "Nodes", "Forfeits"].map(String::from);
        writeln!(formatter)?;
        write_columns(formatter, &[head].into_iter().chain(self.engines.iter().map(conduct)).collect::<Vec<_>>())?;
        self.write_ratings(formatter)
    }
}

impl Summary {
    fn write_ratings(&self, formatter: &mut Formatter) -> fmt::Result {
        let Some(ratings) = &self.ratings else { return Ok(()) };
        let mut rows = vec![["Rank", "Engine", "Rating", "Result", "Share"].map(String::from)];
        for (rank, rating) in (1..).zip(ratings) {
            let Some(EngineSummary { name, strength, .. }) =
                self.engines.iter().find(|engine| engine.name == rating.name)
            else {
                continue;
            };
            let elo = format!("{} +/- {:.1}", rounded(rating.elo, 1), rating.elo_error);
            rows.push([format!("{rank}"), name.clone(), elo, strength.results.to_string(), strength.share_text()]);
        }
        writeln!(formatter)?;
        write_columns(formatter, &rows)
    }

    fn facts(&self, first: &str) -> Vec<[String; 2]> {
        let mut facts = Vec::new();
        let mut add = |label: &str, text: String| facts.push([label.to_owned(), text]);
        let Results { wins, losses, draws } = self.strength.results;
        add("Result", format!("{wins} wins, {losses} losses, {draws} draws for {first}"));
        if let Some(pairs) = &self.strength.pentanomial {
            add("Score", self.strength.share_text());
            add("Elo", self.strength.elo_text(1));
            add("Pentanomial", pairs.iter().map(u64::to_string).collect::<Vec<_>>().join(","));
        } else {
            let (share, par) = (self.strength.share_text(), 100.0 / self.seats as f64);
            add("Win share", format!("{share} over {} rotations; par is {par:.1}%", self.strength.rotations));
            add("Elo", self.strength.elo_text(1));
        }
        if self.strength.rotations < FEW_ROTATIONS {
            add("", "(too few games for the interval to be trusted)".to_owned());
        }
        if let Some(test) = &self.sprt {
            add("SPRT", test.to_string());
        }
        if self.repeated_games > 0 {
            add("Repeats", format!("{} games repeat earlier ones, and count for no estimate", self.repeated_games));
        }
        for seat in &self.by_seat {
            add(&format!("Seat {}", seat.seat), format!("{} in all, {} for {first}", seat.results, seat.first_engine));
        }
        for (index, (how, games)) in self.endings.iter().enumerate() {
            add(if index == 0 { "Endings" } else { "" }, format!("{how}: {games}"));
        }
        let [length, choices] = [self.mean_game_length, self.moves_per_position].map(|mean| optional(mean, 1));
        add("Length", format!("{length} moves a game, {choices} legal moves a position"));
        facts
    }
}

fn conduct(engine: &EngineSummary) -> [String; 7] {
    let forfeits: Vec<_> = engine.forfeits.iter().map(|(cause, games)| format!("{cause}: {games}")).collect();
    [
        engine.name.clone(),
        engine.limit.clone(),
        format!("{} ms", optional(engine.mean_time_ms, 2)),
        format!("{:.2} ms", engine.longest_time_ms),
        optional(engine.mean_depth, 1),
        optional(engine.mean_nodes, 0),
        if forfeits.is_empty() { "none".to_owned() } else { forfeits.join(", ") },
    ]
}

fn write_tables<'a>(formatter: &mut Formatter, standings: impl Iterator<Item = (String, &'a Strength)>) -> fmt::Result {
    let head = ["Table", "Result", "Share", "Elo"].map(String::from);
    let rows = standings
        .map(|(name, strength)| [name, strength.results.to_string(), strength.share_text(), strength.elo_text(1)]);
    writeln!(formatter)?;
    write_columns(formatter, &[head].into_iter().chain(rows).collect::<Vec<_>>())
}

fn write_columns<const COLUMNS: usize>(formatter: &mut Formatter, rows: &[[String; COLUMNS]]) -> fmt::Result {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: [usize; COLUMNS] = std::array::from_fn(width);
    for row in rows {
        let cells: Vec<_> = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        writeln!(formatter, "{}", cells.join("  ").trim_end())?;
    }
    Ok(())
}

fn optional(value: Option<f64>, decimals: usize) -> String {
    value.map_or("-".into(), |value| rounded(value, decimals))
}

/// Never `-0.0`.
pub(super) fn rounded(value: f64, decimals: usize) -> String {
    let is_zero = value.abs() < 0.5 / 10_f64.powi(decimals as i32);
    format!("{:.decimals$}", if is_zero { 0.0 } else { value })
}
