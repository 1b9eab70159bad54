//! Who reaches each free region first, if the seats take turns to spread one step in every direction.

use super::super::bits::{Bits, ones};
use super::super::board::{Annexation, State};
use super::super::graph::Graph;
use crate::game::Rules;

/// In each array, the seat to act comes first and the others follow in turn.
pub(super) struct Race<const BLOCKS: usize, const SEATS: usize> {
    /// The regions that each seat reaches first.
    pub won: [Bits<BLOCKS>; SEATS],
    /// The regions that the next seat would have reached on its very next step.
    pub narrow: Bits<BLOCKS>,
    /// The regions that touch what another seat holds or wins.
    pub border: Bits<BLOCKS>,
    /// The regions that are reached in the first few rounds.
    pub near: Bits<BLOCKS>,
    /// The regions that are reached in the first two.
    pub close: Bits<BLOCKS>,
    /// The rounds that pass before two seats meet.
    pub rounds_apart: i32,
    /// The regions one step beyond the near ones.
    rim: Bits<BLOCKS>,
}

const NEAR_ROUNDS: usize = 3;

impl<const BLOCKS: usize, const SEATS: usize> Race<BLOCKS, SEATS> {
    /// `frontiers` may hold more seats than the game has, if theirs are empty. The seat to act must wait a round
    /// for the regions in `blocked`.
    #[inline(always)]
    pub fn run(
        game: &Annexation<BLOCKS>,
        state: &State<BLOCKS>,
        frontiers: &[Bits<BLOCKS>; SEATS],
        blocked: &Bits<BLOCKS>,
    ) -> Self {
        let seats = if SEATS == 2 { SEATS } else { game.seats().min(SEATS) };
        let mut race = Self {
            won: [Bits::EMPTY; SEATS],
            narrow: Bits::EMPTY,
            border: Bits::EMPTY,
            near: state.free,
            close: state.free,
            rounds_apart: 0,
            rim: Bits::EMPTY,
        };
        let (mut met, mut open, mut layer) = (*frontiers, state.free, Bits::EMPTY);
        met[0] &= !*blocked;
        for round in 0.. {
            let mut moved = 0;
            for (met, won) in met.iter_mut().zip(&mut race.won).take(seats) {
                race.narrow |= layer & *met;
                layer = *met & open;
                open &= !layer;
                *won |= layer;
                let occupied = layer.occupied_words();
                for word in ones(occupied) {
                    game.graph.add_neighbours(word, layer.words()[word], met);
                }
                moved |= occupied;
            }
            race.rounds_apart += i32::from(!race.narrow.intersects(&state.free));
            if round == 0 {
                met[0] |= frontiers[0];
            } else if moved == 0 {
                break;
            } else if round == 1 {
                race.close &= !open;
            } else if round + 1 == NEAR_ROUNDS {
                race.near &= !open;
                race.rim = met.iter().fold(Bits::EMPTY, |rim, met| rim | *met) & open;
            }
        }
        for (met, won) in met.iter().zip(&race.won) {
            race.border |= *met & state.free & !*won;
        }
        race
    }

    /// The regions that more than one seat has a path to. While the seats are far apart, a pocket too deep to be
    /// near counts among them: that is rare, and it saves a second pass over the whole board.
    #[inline(always)]
    pub fn contested(&self, graph: &Graph<BLOCKS>, free: &Bits<BLOCKS>) -> Bits<BLOCKS> {
        let (seeds, within) =
            if self.border.intersects(&self.near) { (self.border, *free) } else { (self.rim, self.near | self.rim) };
        graph.flood(&seeds, &within) | *free & !within
    }
}
