//! Counting move sequences, to check a game's rules against known numbers.

use std::time::Duration;

use super::error::attempt;
use super::{Error, Position, Stopper};
use crate::game::Move;
use crate::search::{Control, Helpers, Limits};

impl Position {
    /// Counts the sequences of `depth` moves, ignoring repetition, and tells `report` the count of each first move.
    /// `bulk` counts the last moves without making them. Once stopped, it gives `None`.
    pub fn perft(
        &self,
        depth: u32,
        bulk: bool,
        stopper: &Stopper,
        mut report: impl FnMut(Move, u64),
    ) -> Result<Option<u64>, Error> {
        let Some(rest) = depth.checked_sub(1) else { return Ok(Some(1)) };
        let helpers = Helpers::default();
        let control = Control::new(Limits::default(), 1, &stopper.0, &|| Duration::ZERO, &helpers, Duration::ZERO);
        attempt(|| {
            self.legal_moves().into_iter().try_fold(0, |total, action| {
                let count = self.after(action).history.perft(rest, bulk, &control).filter(|_| !control.must_stop())?;
                report(action, count);
                Some(total + count)
            })
        })
    }
}
