//! How long an engine may think.

use std::fmt;
use std::time::Duration;

use anyhow::{Context, Result, bail};

/// A year, in seconds. It keeps every sum of times far from overflow.
const LONGEST: f64 = 365.0 * 86_400.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Clock(TimeControl),
    MoveTime(Duration),
    Nodes(u64),
    Depth(u32),
}

impl Limit {
    pub fn clock(text: &str) -> Result<Self> {
        let control = TimeControl::parse(text);
        control
            .map(Self::Clock)
            .with_context(|| format!("'{text}' is no time control; write [MOVES/]SECONDS[+INCREMENT], such as 10+0.1"))
    }

    pub fn move_time(text: &str) -> Result<Self> {
        Ok(Self::MoveTime(Duration::from_millis(positive::<u32>(text)?.into())))
    }

    pub fn nodes(text: &str) -> Result<Self> {
        positive(text).map(Self::Nodes)
    }

    pub fn depth(text: &str) -> Result<Self> {
        positive(text).map(Self::Depth)
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Clock(TimeControl { moves, base, increment }) => {
                let period = moves.map(|moves| format!("{moves}/")).unwrap_or_default();
                let [base, increment] = [base, increment].map(|time| time.div_duration_f64(Duration::from_secs(1)));
                write!(formatter, "tc={period}{base}+{increment}")
            }
            Self::MoveTime(time) => write!(formatter, "movetime={}", time.as_millis()),
            Self::Nodes(nodes) => write!(formatter, "nodes={nodes}"),
            Self::Depth(depth) => write!(formatter, "depth={depth}"),
        }
    }
}

fn positive<T: std::str::FromStr + PartialOrd + Default>(text: &str) -> Result<T> {
    match text.parse() {
        Ok(number) if number > T::default() => Ok(number),
        _ => bail!("'{text}' is not a whole number above zero, or is too large"),
    }
}

pub(crate) fn parse_timeout(text: &str) -> Result<Duration> {
    parse_seconds(text).filter(|time| !time.is_zero()).context("give a number of seconds above zero")
}

/// Reads `SECONDS` or `MINUTES:SECONDS`.
fn parse_seconds(text: &str) -> Option<Duration> {
    let (minutes, seconds) = text.split_once(':').unwrap_or(("0", text));
    let (minutes, seconds) = (minutes.parse::<u32>().ok()?, seconds.parse::<f64>().ok()?);
    let total = f64::from(minutes) * 60.0 + seconds;
    (seconds >= 0.0 && total <= LONGEST).then(|| Duration::from_secs_f64(total))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TimeControl {
    /// The base time is added again after each run of this many moves.
    moves: Option<u32>,
    base: Duration,
    increment: Duration,
}

impl TimeControl {
    fn parse(text: &str) -> Option<Self> {
        let (moves, times) = match text.split_once('/') {
            Some((moves, times)) => (Some(positive(moves).ok()?), times),
            None => (None, text),
        };
        let (base, increment) = times.split_once('+').unwrap_or((times, "0"));
        let (base, increment) = (parse_seconds(base)?, parse_seconds(increment)?);
        (!(base + increment).is_zero()).then_some(Self { moves, base, increment })
    }
}

/// One seat's clock during a game.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    control: TimeControl,
    pub left: Duration,
    pub moves_to_go: Option<u32>,
}

impl Clock {
    pub fn new(control: TimeControl) -> Self {
        // Without a base time, the first move is played on its increment.
        let left = if control.base.is_zero() { control.increment } else { control.base };
        Self { control, left, moves_to_go: control.moves }
    }

    pub fn increment(&self) -> Duration {
        self.control.increment
    }

    pub fn charge(&mut self, spent: Duration) {
        self.left = self.left.saturating_sub(spent) + self.control.increment;
        self.moves_to_go = self.moves_to_go.map(|moves| moves - 1);
        if self.moves_to_go == Some(0) {
            self.left += self.control.base;
            self.moves_to_go = self.control.moves;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_controls_read_as_other_runners_write_them() {
        for (text, meaning) in [("1+0.01", "tc=1+0.01"), ("60", "tc=60+0"), ("40/2:30+1.5", "tc=40/150+1.5")] {
            assert_eq!(Limit::clock(text).unwrap().to_string(), meaning);
        }
        for text in ["", "0", "0+0", "-1+2", "1+-1", "1+", "0/5", "nan", "inf", "1e30", "1,5", "1+1+1"] {
            assert!(Limit::clock(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_clock_gains_its_increment_each_move_and_its_base_each_period() {
        let mut clock = Clock::new(TimeControl::parse("2/10+1").unwrap());
        clock.charge(Duration::from_secs(4));
        assert_eq!((clock.left.as_secs(), clock.moves_to_go), (7, Some(1)));
        clock.charge(Duration::from_secs(2));
        assert_eq!((clock.left.as_secs(), clock.moves_to_go), (16, Some(2)));
    }
}
