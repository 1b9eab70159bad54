//! The ways to search, and how a game plays at each level.

use super::Parameters;

/// The choices of the Search option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    /// Paranoid with more than two seats.
    AlphaBeta,
    /// Monte Carlo tree search.
    Mcts,
    /// Each seat plays for itself.
    MaxN,
    /// Paranoid search in which, between two of our turns, only one opponent may stray from its first-ordered move.
    BestReply,
    /// Prunes nothing.
    Minimax,
    /// Looks one turn ahead.
    Greedy,
    /// Any legal move.
    Random,
}

/// The choices of the Level option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// Any legal move.
    Random,
    /// The weakest of a game's classic players.
    Easy,
    /// The one between.
    Medium,
    /// The strongest of them.
    Hard,
    /// Full strength.
    Max,
}

/// How a game plays at one level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    /// How it searches.
    pub algorithm: Algorithm,
    /// None means the game's best evaluation, or for MCTS random playouts.
    pub evaluation: Option<&'static str>,
    /// The most turns that it looks ahead.
    pub depth: Option<u32>,
    /// The most nodes, or for MCTS playouts.
    pub nodes: Option<u64>,
    /// In place of the game's own.
    pub parameters: Option<Parameters>,
}

impl Plan {
    /// A search with no limit but its own.
    pub const fn of(algorithm: Algorithm) -> Self {
        let depth = if matches!(algorithm, Algorithm::Greedy | Algorithm::Random) { Some(1) } else { None };
        Self { algorithm, evaluation: None, depth, nodes: None, parameters: None }
    }

    /// Alpha-beta to a fixed depth, with the value of plain minimax.
    pub const fn classic(evaluation: &'static str, depth: u32) -> Self {
        let parameters = Some(Parameters::PLAIN);
        Self { evaluation: Some(evaluation), depth: Some(depth), parameters, ..Self::of(Algorithm::AlphaBeta) }
    }
}
