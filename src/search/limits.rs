//! When a search should end, and how a clock is shared out over a game.

use std::time::Duration;

/// The first limit reached ends a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// In turns.
    pub depth: Option<u32>,
    /// Positions, or for MCTS descents. With one thread, a search within this or a depth repeats exactly.
    pub nodes: Option<u64>,
    /// The time for this move.
    pub movetime: Option<Duration>,
    /// The search takes its own share of this.
    pub clock: Option<GameClock>,
    /// Looks for a win within this many moves, every seat's counted, and misses none. It is a limit on depth too.
    pub mate: Option<u32>,
}

/// The clock of the seat to act.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameClock {
    /// What it shows.
    pub remaining: Duration,
    /// Paid after each move.
    pub increment: Duration,
    /// The moves until more time is given, this one included.
    pub moves_to_go: Option<u32>,
    /// Lost on each move between the engine and the clock.
    pub overhead: Duration,
}

/// The time for one move: what it should take on average, and what it must never pass.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    pub soft: Duration,
    pub hard: Duration,
}

impl GameClock {
    /// A busy machine stalls a process now and then, so this many overheads are never planned with.
    const RESERVE: u32 = 10;
    /// How far a hard move may exceed the average.
    const STRETCH: u32 = 4;

    pub(super) fn allowance(&self, expected_moves: u32) -> Allowance {
        let moves = self.moves_to_go.unwrap_or(u32::MAX).min(expected_moves).max(1);
        let reserve = (self.overhead * Self::RESERVE).min(self.remaining / 2).max(self.overhead);
        let usable = self.remaining.saturating_sub(reserve);
        let income = (usable + self.increment * (moves - 1)).saturating_sub(self.overhead * (moves - 1));
        // Where overhead would eat the whole clock, a thin slice is still better than no search.
        let average = (income / moves).max(usable / moves / 4);
        let ceiling = if moves == 1 { usable * 9 / 10 } else { usable / 2 };
        Allowance { soft: average.min(ceiling), hard: (average * Self::STRETCH).min(ceiling) }
    }
}

impl Limits {
    /// So many turns ahead.
    pub fn depth(turns: u32) -> Self {
        Self { depth: Some(turns), ..Self::default() }
    }

    /// So many positions.
    pub fn nodes(count: u64) -> Self {
        Self { nodes: Some(count), ..Self::default() }
    }

    /// So much time.
    pub fn movetime(time: Duration) -> Self {
        Self { movetime: Some(time), ..Self::default() }
    }

    /// Whether there is no limit at all.
    pub fn is_endless(&self) -> bool {
        *self == Self::default()
    }

    /// These limits, held within a level's.
    pub(crate) fn capped(self, depth: Option<u32>, nodes: Option<u64>) -> Self {
        Self {
            depth: self.depth.into_iter().chain(depth).min(),
            nodes: self.nodes.into_iter().chain(nodes).min(),
            ..self
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clock(remaining: u64, increment: u64, moves_to_go: Option<u32>) -> GameClock {
        let [remaining, increment, overhead] = [remaining, increment, 10].map(Duration::from_millis);
        GameClock { remaining, increment, moves_to_go, overhead }
    }

    #[test]
    fn no_move_spends_the_overhead_or_an_unpaid_increment() {
        for remaining in [0, 5, 11, 50, 1000, 3_600_000] {
            for (increment, moves_to_go) in [(0, None), (10, None), (60_000, None), (0, Some(1)), (500, Some(2))] {
                let clock = clock(remaining, increment, moves_to_go);
                let Allowance { soft, hard } = clock.allowance(25);
                assert!(soft <= hard && hard <= clock.remaining.saturating_sub(clock.overhead), "{clock:?}");
            }
        }
    }

    #[test]
    fn increments_and_a_near_control_buy_time() {
        let soft = |clock: GameClock| clock.allowance(25).soft;
        let plain = soft(clock(10_000, 0, None));
        assert!(plain > Duration::from_millis(300) && plain < Duration::from_millis(400));
        assert!(soft(clock(10_000, 100, None)) > plain + Duration::from_millis(90));
        assert!(soft(clock(10_000, 0, Some(1))) > Duration::from_secs(8));
    }
}
