//! Counts the move sequences of a given length, to test and time move generation.

use super::control::{Control, Meter};
use crate::game::{Cpu, Move, Rules, Shortcuts, dispatch};

pub(crate) const MOST_DEPTH: u32 = 64;

/// Counts the sequences of `depth` moves, or gives `None` when stopped. `bulk` counts the last moves without
/// making them.
pub(crate) fn perft<G: Rules>(game: &G, state: &G::State, depth: u32, bulk: bool, control: &Control) -> Option<u64> {
    let mut walk = Walk { game, bulk, meter: Meter::new(control), moves: Vec::new() };
    let count = if depth == 0 { 1 } else { dispatch!(|cpu| walk.count(cpu, state, depth)) };
    (!walk.meter.is_stopped()).then_some(count)
}

struct Walk<'a, G> {
    game: &'a G,
    bulk: bool,
    meter: Meter<'a>,
    /// The moves of every position on the current path.
    moves: Vec<Move>,
}

impl<G: Rules> Walk<'_, G> {
    fn count<C: Cpu>(&mut self, cpu: C, state: &G::State, depth: u32) -> u64 {
        cpu.run(
            #[inline(always)]
            || self.count_here(cpu, state, depth),
        )
    }

    #[inline(always)]
    fn count_here<C: Cpu>(&mut self, cpu: C, state: &G::State, depth: u32) -> u64 {
        let game = self.game;
        if game.outcome(state).is_some() || (depth > 1 && !self.meter.tick()) {
            return 0;
        }
        let first = self.moves.len();
        game.shortcuts().moves_on(cpu, state, |action| self.moves.push(action));
        let mut total = 0;
        for index in first..self.moves.len() {
            let mut next = *state;
            game.shortcuts().apply_on(cpu, &mut next, self.moves[index]);
            total += match depth {
                1 => {
                    // Or the compiler would drop the move that nothing reads.
                    std::hint::black_box(&next);
                    1
                }
                2 if self.bulk && game.outcome(&next).is_some() => 0,
                2 if self.bulk => game.shortcuts().count_moves(cpu, &next) as u64,
                _ => self.count(cpu, &next, depth - 1),
            };
        }
        self.moves.truncate(first);
        total
    }
}
