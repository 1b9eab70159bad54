//! The switches and margins of the search.

use std::ops::RangeInclusive;

use super::{InputError, quoted, refuse};

macro_rules! parameters {
    ($($(#[$description:meta])* $name:ident $(as $key:literal)?: $range:expr,)*) => {
        /// The switches and margins of the search. Zero turns a rule off. Depths are in turns, margins in `cp`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Parameters {
            $($(#[$description])* pub $name: i32,)*
        }

        impl Parameters {
            /// Everything off, so that the search gives the value of plain minimax.
            pub const PLAIN: Self = Self { $($name: 0,)* };

            /// Every value, in the order of the fields.
            pub fn values(self) -> impl Iterator<Item = i32> {
                [$(self.$name,)*].into_iter()
            }

            /// Each parameter's key in files, allowed values and place.
            pub fn fields(&mut self) -> Vec<(&'static str, RangeInclusive<i32>, &mut i32)> {
                vec![$(([$($key,)? stringify!($name)][0], $range, &mut self.$name),)*]
            }
        }
    };
}

parameters! {
    /// Half the width of the first window around the last depth's score.
    aspiration: 0..=1000,
    /// How many forcing moves in a row are followed past the horizon.
    quiescence: 0..=8,
    /// From this depth on, moves are ordered by the evaluation of the position that they lead to.
    sorting_depth: 0..=64,
    /// Reverse futility pruning: up to this depth, a position far above beta is taken to hold.
    reverse_futility_depth as "standing_depth": 0..=16,
    /// How far above beta that is, for each turn of depth.
    reverse_futility_margin as "standing_margin": 0..=2000,
    /// Futility pruning: up to this depth, quiet moves are skipped in a position far below alpha.
    futility_depth: 0..=16,
    /// How far below alpha that is, for each turn of depth.
    futility_margin: 0..=2000,
    /// Late-move pruning: up to this depth, late quiet moves are skipped.
    late_move_depth: 0..=16,
    /// How many moves are tried before that, besides the square of the depth.
    late_move_count: 0..=200,
    /// Late-move reductions, in hundredths of a turn, times ln(depth) times ln(place in the order).
    reduction: 0..=300,
    /// Hundredths of a turn added to each reduction.
    reduction_base: 0..=300,
    /// How many moves are searched in full before reductions begin.
    full_moves: 0..=32,
    /// A reduction grows by a turn for each time that the move's evaluation lies this far below alpha, and shrinks
    /// likewise above it.
    shortfall_step: 0..=2000,
    /// The turns taken off the first search of each follow-up that ends a turn, but the first in the order.
    follow_up_reduction: 0..=6,
    /// Continuation history: how much a move's record in reply to the last move counts beside its history anywhere,
    /// in hundredths.
    continuation_weight as "reply_weight": 0..=200,
    /// Null-move pruning: the turns saved by the search after a skipped turn.
    null_move_reduction as "null_reduction": 0..=6,
    /// Internal iterative reduction: from this depth on, a position that the table has no move for loses a turn.
    iterative_reduction_depth as "unknown_depth": 0..=64,
    /// Beam search: only this many moves are tried in a position, the best by their evaluation.
    width: 0..=1000,
    /// Late-move and futility pruning also reach the expected line, after so many moves for each turn of depth.
    principal_moves: 0..=200,
    /// A quiet move is skipped if its rank lies this far below the best one's at one turn of depth, and half as far
    /// again for each further turn.
    gap_limit: 0..=8000,
    /// Futility pruning takes a move to be worse than the best by this much for each 1,024 of rank between them.
    gap_futility: 0..=1000,
    /// Reverse futility pruning asks this much less of a position that is better than a round ago ("improving").
    improving_margin: 0..=200,
    /// Correction history: how much of the error that evaluations have shown after the last two moves is taken off,
    /// in hundredths.
    correction: 0..=300,
    /// History counts beside the ranking as if divided by one plus so many hundredths.
    history_damping: 0..=3000,
    /// What a cut-off adds to a history counter for each turn of depth, besides 32 times the square of the depth.
    history_eagerness: 0..=2000,
    /// The rank that a move gains for each 100 `cp` by which it has lately raised the evaluation.
    gain_weight: 0..=4000,
    /// The rank that a killer move gains. With zero, killers come before all other quiet moves.
    killer_bonus: 0..=4000,
    /// How much worse than an even game a draw is for the seat that searches. Scores are shown without it.
    contempt: 0..=1000,
    /// MCTS with an evaluation: how much moves with few visits are favoured, in hundredths. Zero means 20.
    exploration: 0..=1000,
    /// MCTS with an evaluation: the rank that doubles a move's prior (PUCT). With zero there are no priors.
    prior_step: 0..=10_000,
}

impl Parameters {
    /// See [`Hints::ranking`](super::Hints::ranking).
    pub const URGENT: i32 = 2000;

    /// Reads one parameter's value, by its key.
    pub fn read(name: &str, value: &str) -> Result<(String, i32), InputError> {
        let mut plain = Self::PLAIN;
        let Some((key, range, _)) = plain.fields().into_iter().find(|(key, ..)| key.eq_ignore_ascii_case(name)) else {
            refuse!("there is no search parameter {}", quoted(name));
        };
        match value.parse() {
            Ok(number) if range.contains(&number) => Ok((key.to_owned(), number)),
            _ => {
                refuse!("{key} must be a whole number from {} to {}, not {}", range.start(), range.end(), quoted(value))
            }
        }
    }

    /// Puts values in place by their keys, each held within its range.
    pub fn set_all(&mut self, values: &[(String, i32)]) {
        if values.is_empty() {
            return;
        }
        for (key, range, field) in self.fields() {
            if let Some(&(_, value)) = values.iter().rfind(|(given, _)| given == key) {
                *field = value.clamp(*range.start(), *range.end());
            }
        }
    }

    /// Every value with its key.
    pub fn list(mut self) -> Vec<(String, i32)> {
        self.fields().into_iter().map(|(key, _, value)| (key.to_owned(), *value)).collect()
    }
}
