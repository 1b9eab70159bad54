//! A match's result as text for people.

use std::fmt::{self, Display, Formatter};

use super::summary::{EngineSummary, Strength, Summary, Test};
use super::tally::Results;

/// The interval rests on the spread of the samples, which fewer than this can badly understate.
const FEW_ROTATIONS: u64 = 15;

impl Display for Results {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        write!(formatter, "+{} -{} ={}", self.wins, self.losses, self.draws)
    }
}

impl Strength {
    fn elo_text(&self) -> String {
        self.elo.zip(self.elo_error).map_or("-".into(), |(elo, error)| format!("{} +/- {error:.1}", rounded(elo, 1)))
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
            Some(_) => write!(formatter, "{}, Elo {}", self.results, self.elo_text()),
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
        let interrupted = if self.interrupted { ", interrupted" } else { "" };
        write!(formatter, "{} against {}: ", names[0], names[1..].join(", "))?;
        writeln!(formatter, "{} games of {}, seed {}{interrupted}\n", self.games, self.game, self.seed)?;
        write_columns(formatter, &self.facts(names[0]))?;
        if self.engines.len() > 2 {
            let engines = self.engines.iter().map(|engine| (engine.name.clone(), &engine.strength));
            write_standings(formatter, "Engine", engines)?;
        }
        if self.tables.len() > 1 {
            let tables = self.tables.iter().map(|table| (table.engines.join(" - "), &table.strength));
            write_standings(formatter, "Table", tables)?;
        }
        let head = ["Engine", "Limit", "Mean time", "Longest", "Depth", "Nodes", "Forfeits"].map(String::from);
        writeln!(formatter)?;
        write_columns(formatter, &[head].into_iter().chain(self.engines.iter().map(conduct)).collect::<Vec<_>>())
    }
}

impl Summary {
    fn facts(&self, first: &str) -> Vec<[String; 2]> {
        let mut facts = Vec::new();
        let mut add = |label: &str, text: String| facts.push([label.to_owned(), text]);
        let Results { wins, losses, draws } = self.strength.results;
        add("Result", format!("{wins} wins, {losses} losses, {draws} draws for {first}"));
        if let Some(pairs) = &self.strength.pentanomial {
            add("Score", self.strength.share_text());
            add("Elo", self.strength.elo_text());
            add("Pentanomial", pairs.iter().map(u64::to_string).collect::<Vec<_>>().join(","));
        } else {
            let (share, par) = (self.strength.share_text(), 100.0 / self.seats as f64);
            add("Win share", format!("{share} over {} rotations; par is {par:.1}%", self.strength.rotations));
            add("Elo", self.strength.elo_text());
        }
        if self.strength.rotations < FEW_ROTATIONS {
            add("", "(too few games for the interval to be trusted)".to_owned());
        }
        if let Some(test) = &self.sprt {
            add("SPRT", test.to_string());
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

fn write_standings<'a>(
    formatter: &mut Formatter,
    title: &str,
    standings: impl Iterator<Item = (String, &'a Strength)>,
) -> fmt::Result {
    let head = [title, "Result", "Share", "Elo"].map(String::from);
    let rows = standings
        .map(|(name, strength)| [name, strength.results.to_string(), strength.share_text(), strength.elo_text()]);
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
