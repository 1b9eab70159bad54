//! A review for a terminal.

use std::fmt::{self, Write};

use super::command::Reviewed;
use super::judge::Fault;
use super::profile::{Accuracy, Place, Profile, Profiles};
use super::sources::Source;

const GRAPH_WIDTH: usize = 20;
const LINE_MOVES: usize = 5;
/// How many mistakes of a kind are pointed to.
const EXAMPLES: usize = 3;

/// A record's text may hold the control characters that drive a terminal.
fn printable(text: &str) -> String {
    text.chars().take(80).map(|character| if character.is_control() { ' ' } else { character }).collect()
}

impl fmt::Display for Reviewed {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let players: Vec<_> = (0..self.sides.len()).map(|seat| self.player(seat)).collect();
        writeln!(out, "{}: {}", printable(&self.game.record.spec), players.join(" against "))?;
        if let Some(ending) = &self.game.record.ending {
            let named = |seat: Option<usize>| seat.and_then(|seat| players.get(seat.wrapping_sub(1)));
            let result = named(ending.winner).map_or("No winner".to_owned(), |name| format!("Won by {name}"));
            let offender = named(ending.offender).map(|name| format!("{name} ")).unwrap_or_default();
            writeln!(out, "{result}: {offender}{}.", printable(&ending.reason))?;
        }
        self.write_moves(out)?;
        for (seat, player) in players.iter().enumerate() {
            let ([inaccuracies, mistakes, blunders], loss) = self.summary(seat);
            write!(out, "\n{player}: inaccuracies {inaccuracies}, mistakes {mistakes}, blunders {blunders}")?;
            write!(out, ", mean loss {:.1}%", loss * 100.0)?;
        }
        writeln!(out)
    }
}

impl Reviewed {
    fn player(&self, seat: usize) -> String {
        match self.game.record.players.get(seat).filter(|player| !player.name.is_empty()) {
            Some(player) => format!("{} ({})", printable(&player.name), self.sides[seat]),
            None => self.sides[seat].to_owned(),
        }
    }

    /// With two seats the graph keeps the first one's view, and with more it takes each mover's.
    fn write_moves(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let view = if self.sides.len() == 2 { self.sides[0] } else { "the mover [for each seat]" };
        let width = self.game.moves.iter().map(String::len).max().unwrap_or(0).max(4) + 2;
        writeln!(out, "\nturn  {:<9} {:<width$} {:>11}  expected result for {view}", "side", "move", "value")?;
        for (played, word) in self.moves.iter().zip(&self.game.moves) {
            let judgement = &played.judgement;
            let (sign, name) = judgement.fault.map_or(("", ""), Fault::sign_and_name);
            let is_opponent = self.sides.len() == 2 && played.seat == 1;
            let after = if is_opponent { judgement.after.opposite() } else { judgement.after.clone() };
            let (expected, word) = (after.expected(self.sides.len()), format!("{word}{sign}"));
            let bar = "#".repeat((expected * GRAPH_WIDTH as f64).round() as usize);
            let mut line = format!("{:>4}  {:<9} {word:<width$} ", played.turn, self.sides[played.seat]);
            write!(line, "{after:>11}  {bar:.<GRAPH_WIDTH$} {:>3.0}%", expected * 100.0)?;
            if let Some(shares) = after.shares.as_ref().filter(|shares| shares.len() == self.sides.len()) {
                let percents: Vec<_> =
                    shares.iter().map(|&share| format!("{:>3.0}", f64::from(share) / 10.0)).collect();
                write!(line, "  [{}]", percents.join(" "))?;
            }
            if let (Some(_), [best, rest @ ..]) = (judgement.fault, &judgement.best[..]) {
                let lost = match judgement.points {
                    Some(1) => "1 point".to_owned(),
                    Some(points) => format!("{points} points"),
                    None => format!("{:.1}%", judgement.loss * 100.0),
                };
                write!(line, "  {name}, loses {lost}; better: {best}")?;
                if !rest.is_empty() {
                    write!(line, " ({})", printable(&rest[..rest.len().min(LINE_MOVES)].join(" ")))?;
                }
            }
            writeln!(out, "{line}")?;
            if let Some(reason) = &judgement.reason {
                writeln!(out, "{:16}It {}. Line: {}", "", reason.text, reason.line.join(" "))?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}, number {}", self.file.replace(char::is_control, " "), self.number)
    }
}

impl fmt::Display for Accuracy {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:.0}%", self.percent().unwrap_or_default())
    }
}

/// What all games together say about each player.
pub(super) struct Summary<'a> {
    pub profiles: &'a Profiles,
    pub sources: &'a [Source],
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (index, Profile { name, title, accuracy, phases, games, trend, kinds }) in
            self.profiles.0.iter().enumerate()
        {
            let (gap, noun) = (if index > 0 { "\n" } else { "" }, if games.len() == 1 { "game" } else { "games" });
            writeln!(out, "{gap}{} in {} {noun} of {title}: accuracy {accuracy}", printable(name), games.len())?;
            let phases: Vec<_> = phases.iter().map(|(phase, accuracy)| format!("{phase} {accuracy}")).collect();
            writeln!(out, "  By phase: {}", phases.join(", "))?;
            if games.len() > 1 {
                let each: Vec<_> = games.iter().map(|game| game.accuracy.to_string()).collect();
                writeln!(out, "  By game: {}", each.join(" "))?;
            }
            if let Some([earlier, later]) = trend {
                writeln!(out, "  Trend: {earlier} in the earlier half, {later} in the later")?;
            }
            for kind in kinds {
                let place = |Place { game, turn, .. }: &Place| match self.sources.len() {
                    1 => format!("turn {turn}"),
                    _ => format!("game {game} turn {turn}"),
                };
                let places: Vec<_> = kind.places.iter().take(EXAMPLES).map(place).collect();
                let more = if kind.places.len() > EXAMPLES { ", ..." } else { "" };
                writeln!(out, "  {:>3} x {} ({}{more})", kind.places.len(), kind.kind, places.join(", "))?;
            }
        }
        Ok(())
    }
}
