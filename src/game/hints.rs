//! What a game tells a search about itself, beyond the rules.

use std::borrow::Borrow;

use super::derived::Usual;
use super::{Algorithm, Cpu, Derived, Features, Level, MOST_SEATS, Move, Parameters, Plan, Rules};

/// The number of history counters that a seat has.
pub const HISTORY_SLOTS: usize = 1 << 12;
/// The size of a learned ranking. See [`Hints::weigh_traits`].
pub const MOST_TRAITS: usize = 1 << 13;
const MOST_RANK: i32 = 4000;

/// Advice that makes a search faster or stronger, and never changes what is legal.
///
/// Write `impl Hints for YourGame` with the items that you need, and `parts!(hints);` in its [`Rules`]. Searches call
/// most of them at every node, so mark them `#[inline(always)]` (see [`Cpu`]).
pub trait Hints<R: Rules = Self>: Borrow<R> {
    /// Which reductions and pruning suit this game. The usual ones prune by no margin, which would need weights that
    /// are true to the scale of `cp`.
    fn parameters(&self) -> Parameters {
        Parameters { aspiration: 40, reduction: 45, reduction_base: 40, full_moves: 2, ..Parameters::PLAIN }
    }

    /// The player of a level. That of [`Level::Max`] is what `auto` means. Levels below it need a limit.
    fn plan(&self, level: Level) -> Plan {
        let evaluation = &self.borrow().features().evaluations()[0];
        let limits = match level {
            Level::Random | Level::Easy => Some((1, 30)),
            Level::Medium => Some((2, 300)),
            Level::Hard => Some((4, 3000)),
            Level::Max => None,
        };
        match limits {
            _ if evaluation.is_score_alone() => {
                Plan { nodes: limits.map(|(_, playouts)| playouts), ..Plan::of(Algorithm::Mcts) }
            }
            Some((depth, _)) => Plan::classic(evaluation.name, depth),
            None => Plan::of(Algorithm::AlphaBeta),
        }
    }

    /// Whether the game is played for the largest lead in [`Rules::score`] (at most 4,096), not only for the win.
    #[inline(always)]
    fn plays_for_margin(&self) -> bool {
        false
    }

    /// What decides the places, the higher the better, where the scores alone do not.
    #[inline(always)]
    fn standings(&self, state: &R::State) -> [i32; MOST_SEATS] {
        self.borrow().scores(state)
    }

    /// How many of the latest moves could be taken back by later ones. With [`Rules::REPETITION_DRAWS`], only so many
    /// positions are looked at for a repetition.
    #[inline(always)]
    fn reversible_moves(&self, _state: &R::State) -> usize {
        if R::REPETITION_DRAWS { usize::MAX } else { 0 }
    }

    /// [`Rules::rank`] for all moves of a position, which may share some work. History adds up to 1,024 either way.
    /// Past the root, a move of [`Parameters::URGENT`] or more is never reduced or pruned.
    #[inline(always)]
    fn ranking<C: Cpu>(&self, _cpu: C, state: &R::State) -> impl Fn(Move) -> i32 {
        #[inline(always)]
        |action| self.borrow().rank(state, action).clamp(-MOST_RANK, MOST_RANK)
    }

    /// Lets `learn` find a better ranking than [`Self::ranking`]. A trait is a fact about a move, such as "takes three
    /// stones" or "lands on an edge beside two enemies", with a number of its own under [`MOST_TRAITS`].
    ///
    /// For each move of this position, give the sum of `weight` over its traits, and whether it is
    /// [urgent](Parameters::URGENT). Do nothing else with the weights: the trainer sees the traits by those calls.
    #[inline(always)]
    fn weigh_traits<C: Cpu>(
        &self,
        _cpu: C,
        _state: &R::State,
        _weight: impl Fn(usize) -> i32,
    ) -> Option<impl Fn(Move) -> (i32, bool)> {
        None::<fn(Move) -> (i32, bool)>
    }

    /// Visits the legal moves at the start of a turn that must be tried before the evaluation can be trusted, for
    /// [`Parameters::quiescence`]. Any chain of them must be short.
    #[inline(always)]
    fn forcing_moves<C: Cpu>(&self, _cpu: C, _state: &R::State, _visit: impl FnMut(Move)) {}

    /// Moves with the same slot share a history counter. It is taken modulo [`HISTORY_SLOTS`].
    #[inline(always)]
    fn history_slot(&self, _state: &R::State, action: Move) -> usize {
        usize::from(action ^ (action >> 12))
    }

    /// Hands the turn on without a move, where that is a fair lower bound on the position: the null move. Returns
    /// whether it did.
    #[inline(always)]
    fn skip_turn(&self, _state: &mut R::State) -> bool {
        false
    }

    /// Whether a search of limited [`Parameters::width`] should leave this move out.
    #[inline(always)]
    fn is_dubious<C: Cpu>(&self, _cpu: C, _state: &R::State, _action: Move) -> bool {
        false
    }

    /// Mixed into the table's key where the value depends on more than [`Rules::key`], such as a move counter.
    #[inline(always)]
    fn table_salt(&self, _state: &R::State) -> u64 {
        0
    }

    /// How far a count of moves without progress has run toward ending the game, from 0 to 256. It lets
    /// [`Parameters::contempt`] see a draw coming.
    #[inline(always)]
    fn staleness(&self, _state: &R::State) -> i32 {
        0
    }

    /// How many times as long a node takes with these settings as with the usual ones, at least 1. The skill levels
    /// search as many times fewer, so that they answer as soon on a large board.
    fn node_cost(&self) -> u32 {
        1
    }

    /// Over how many more moves the seat to act should spread its clock.
    fn moves_to_go(&self, _state: &R::State) -> u32 {
        25
    }
}

impl<R: Rules> Hints<R> for Usual<R> {}
