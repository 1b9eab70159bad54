//! Results that the tree has proven, and what finished games are worth to each seat.

use crate::game::{Derived, Hints, MOST_SEATS, Outcome, Rules, Seat};
use crate::search::report::Value;

/// How the game ends from a position when every seat does its best.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Proof {
    pub outcome: Outcome,
    /// The winner's lead where the game is played for the margin, or else the moves that the proof takes.
    pub amount: u16,
}

impl Proof {
    pub const BITS: u32 = 19;
    const DRAW: u64 = MOST_SEATS as u64 + 1;

    #[inline(always)]
    pub fn of_finished<G: Rules>(game: &G, state: &G::State, outcome: Outcome) -> Self {
        let amount = match outcome {
            Outcome::Win(winner) if game.hints().plays_for_margin() => game.margin(state, winner) as u16,
            _ => 0,
        };
        Self { outcome, amount }
    }

    /// Never zero, which stands for no proof.
    #[inline(always)]
    pub fn pack(self) -> u64 {
        let outcome = if let Outcome::Win(seat) = self.outcome { seat as u64 + 1 } else { Self::DRAW };
        outcome << 16 | u64::from(self.amount)
    }

    #[inline(always)]
    pub fn unpack(bits: u64) -> Option<Self> {
        let outcome = match bits >> 16 & 7 {
            0 => return None,
            Self::DRAW => Outcome::Draw,
            seat => Outcome::Win(seat as usize - 1),
        };
        Some(Self { outcome, amount: bits as u16 })
    }

    /// Orders proofs as `seat` likes them: by result, then by the larger lead or the quicker win.
    pub fn appeal(self, seat: Seat, for_margin: bool) -> (i32, i32) {
        let amount = if for_margin { i32::from(self.amount) } else { -i32::from(self.amount) };
        match self.outcome {
            Outcome::Win(winner) if winner == seat => (1, amount),
            Outcome::Draw => (0, 0),
            Outcome::Win(_) => (-1, -amount),
        }
    }

    /// The proof of a position in which `seat` acts, from those of its moves.
    pub fn of_choice<G: Rules>(
        game: &G,
        seat: Seat,
        moves: impl Iterator<Item = Option<Self>> + Clone,
    ) -> Option<Self> {
        let for_margin = game.hints().plays_for_margin();
        let best = moves.clone().flatten().max_by_key(|proof| proof.appeal(seat, for_margin))?;
        let wins = best.outcome == Outcome::Win(seat);
        // A seat that cannot win may still choose who does, and nothing says whom it would choose.
        let agrees = |proof: Self| wins || best.outcome == Outcome::Draw || proof.outcome == best.outcome;
        let certain = (wins && !for_margin) || moves.into_iter().all(|proof| proof.is_some_and(agrees));
        certain.then_some(Self { amount: best.amount.saturating_add((!for_margin).into()), ..best })
    }

    /// The tree finds a win, not the quickest, so no distance is claimed.
    pub fn value<G: Rules>(self, game: &G, seat: Seat) -> Value {
        match self.appeal(seat, true) {
            (_, margin) if game.hints().plays_for_margin() && game.seats() == 2 => Value::Margin(margin),
            (1, _) => Value::Win(None),
            (0, _) => Value::Draw,
            _ => Value::Loss(None),
        }
    }
}

/// What one descent found, from 0 to 1 for each seat.
#[derive(Clone, Copy, Default)]
pub(super) struct Reward {
    pub results: [f32; MOST_SEATS],
    /// Where the game is played for the margin: a little more for a larger one.
    pub bonuses: [f32; MOST_SEATS],
    pub drawn: bool,
}

impl Reward {
    /// Small enough that no lead is worth a real risk of losing.
    const MOST_BONUS: f32 = 0.2;
    /// The lead that earns three quarters of the most.
    const CLEAR_LEAD: f32 = 16.0;

    #[inline(always)]
    pub fn of<G: Rules>(game: &G, proof: Proof) -> Self {
        let (mut results, mut bonuses) = ([0.0; MOST_SEATS], [0.0; MOST_SEATS]);
        let lead = f32::from(proof.amount);
        let (even, share) = (Self::MOST_BONUS / 2.0, lead / (lead + Self::CLEAR_LEAD));
        if game.hints().plays_for_margin() {
            bonuses = [even * (1.0 - share); MOST_SEATS];
        }
        match proof.outcome {
            Outcome::Draw => results = [1.0 / game.seats() as f32; MOST_SEATS],
            Outcome::Win(winner) => {
                results[winner % MOST_SEATS] = 1.0;
                bonuses[winner % MOST_SEATS] += if game.hints().plays_for_margin() { 2.0 * even * share } else { 0.0 };
            }
        }
        Self { results, bonuses, drawn: proof.outcome == Outcome::Draw }
    }

    /// From each seat's expected result by the evaluation.
    #[inline(always)]
    pub fn estimated<G: Rules>(game: &G, expected: [f32; MOST_SEATS]) -> Self {
        let total = expected.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        let results = expected.map(|result| result / total);
        let most = if game.hints().plays_for_margin() { Self::MOST_BONUS } else { 0.0 };
        Self { results, bonuses: results.map(|result| result * most), drawn: false }
    }
}
