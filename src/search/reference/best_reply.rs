//! Best-reply search (BRS+): paranoid search of a smaller tree. Between two turns of the root seat, one opponent moves
//! freely, and the others make the move that is ranked first.

use crate::eval::Ranking;
use crate::game::{Cpu, MOST_PLIES, Move, NO_MOVE, Rules, Seat, dispatch, mix};
use crate::search::alphabeta::{self, MoveFilter, Ranked, move_of, ranked};
use crate::search::memory::Memory;
use crate::search::report::Line;
use crate::search::task::Task;

pub(in crate::search) fn search<G: Rules>(task: &Task<G>, memory: &mut Memory) -> Vec<Line> {
    if task.game.seats() == 2 {
        return alphabeta::search(task, memory, None);
    }
    let (game, root_seat) = (task.game, task.game.seat(&task.root));
    let filter = || -> Box<dyn MoveFilter<G::State>> {
        Box::new(OneFreeReply {
            game,
            ranking: task.settings.ranking.as_deref(),
            root_seat,
            steps: [Step::default(); MOST_PLIES + 1],
        })
    };
    alphabeta::search(task, memory, Some(&filter))
}

/// A position on the way from the root.
#[derive(Clone, Copy, Default)]
struct Step {
    /// An opponent has used up the one free choice of this round.
    strayed: bool,
    /// The first-ranked move, if an opponent acts.
    expected: Option<Move>,
}

struct OneFreeReply<'a, G> {
    game: &'a G,
    ranking: Option<&'a Ranking>,
    root_seat: Seat,
    steps: [Step; MOST_PLIES + 1],
}

impl<G: Rules> MoveFilter<G::State> for OneFreeReply<'_, G> {
    fn enter(&mut self, ply: usize, played: Move) -> u64 {
        let before = self.steps[ply - 1];
        let strayed = match played {
            NO_MOVE => before.strayed,
            _ => before.expected.is_some_and(|expected| before.strayed || played != expected),
        };
        self.steps[ply] = Step { strayed, expected: None };
        if strayed { const { mix(1) } } else { 0 }
    }

    fn only_move(&mut self, state: &G::State, ply: usize, moves: &[Ranked]) -> Option<Move> {
        let (game, step) = (self.game, &mut self.steps[ply]);
        if game.seat(state) != self.root_seat {
            step.expected = dispatch!(|cpu| cpu.run(
                #[inline(always)]
                || {
                    let (ranking, mut best) = (Ranking::of_moves(self.ranking, cpu, game, state), Ranked::MIN);
                    for &entry in moves {
                        best = best.max(ranked(move_of(entry), ranking(move_of(entry))));
                    }
                    Some(move_of(best))
                }
            ));
        }
        step.expected.filter(|_| step.strayed)
    }
}
