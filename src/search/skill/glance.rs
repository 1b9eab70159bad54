//! What a player sees of a move without thinking: how it looks, and what the next turn can do.

use crate::eval::Judge;
use crate::game::{Board, Derived, Hints, MOST_PLIES, Move, Outcome, Rules, Seat, dispatch};
use crate::search::score;
use crate::search::task::Task;

/// The worst that a move leads to by the end of the next turn, the mildest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::search) enum Danger {
    None,
    /// The next turn can take one of the game's first stake.
    Exposes,
    /// The move itself gives one away.
    Gives,
    Loses,
}

pub(super) struct Glance<'a, G: Rules> {
    task: &'a Task<'a, G>,
    seat: Seat,
    judge: Judge<'a>,
    board: Option<Board>,
    /// Where this seat's last turn began.
    before: G::State,
}

impl<'a, G: Rules> Glance<'a, G> {
    pub fn new(task: &'a Task<'a, G>, before: G::State) -> Self {
        let (seat, judge) = (task.game.seat(&task.root), Judge::new(&task.settings.evaluator));
        Self { task, seat, judge, board: task.game.board(), before }
    }

    /// The score at the end of the move's turn.
    pub fn look(&mut self, action: Move) -> i32 {
        let (game, seat, judge) = (self.task.game, self.seat, &mut self.judge);
        let mut value = |state: &G::State, ply| match game.checked_outcome(state) {
            Some(outcome) => score::finished(game, state, outcome, seat, ply),
            None => dispatch!(|cpu| judge.evaluate(cpu, game, state, seat)),
        };
        Outlook { game, seat, best: i32::MAX, value: &mut value }.of(&game.after(&self.task.root, action), 0, 1)
    }

    /// Whether the move repeats a position, or only puts the seat's pieces back where they stood a turn ago.
    pub fn goes_back(&self, action: Move) -> bool {
        let (game, root) = (self.task.game, &self.task.root);
        let next = game.after(root, action);
        let own_pieces = |board: &Board, state| {
            let mut pieces = board.empty();
            game.pieces(state, &mut pieces);
            pieces.each().filter(|&(kind, _)| board.kinds()[kind].owner == Some(self.seat)).collect::<Vec<_>>()
        };
        let mut recent = self.task.earlier.iter().rev().take(game.hints().reversible_moves(&next));
        recent.any(|&key| key == game.key(&next))
            || self.board.as_ref().is_some_and(|board| {
                let after = own_pieces(board, &next);
                after == own_pieces(board, &self.before)
                    && after != own_pieces(board, root)
                    && game.score(&next, self.seat) <= game.score(root, self.seat)
            })
    }
}

pub(in crate::search) fn danger<G: Rules>(task: &Task<G>, action: Move) -> Danger {
    let (game, root, seat) = (task.game, &task.root, task.game.seat(&task.root));
    let mut value = |state: &G::State, _| match game.checked_outcome(state) {
        Some(Outcome::Win(winner)) => -2 * i32::from(winner != seat),
        _ => -i32::from(stake_rises(task, state, true)),
    };
    let (mut outlook, next) = (Outlook { game, seat, best: 0, value: &mut value }, game.after(root, action));
    match outlook.of(&next, 1, 1) {
        0 => Danger::None,
        -1 if outlook.of(&next, 0, 1) == 0 => Danger::Exposes,
        -1 => Danger::Gives,
        _ => Danger::Loses,
    }
}

/// Whether the move's own turn can take one of the game's first stake.
pub(in crate::search) fn takes<G: Rules>(task: &Task<G>, action: Move) -> bool {
    let (game, mut value) = (task.game, |state: &G::State, _| i32::from(stake_rises(task, state, false)));
    Outlook { game, seat: game.seat(&task.root), best: 1, value: &mut value }.of(&game.after(&task.root, action), 0, 1)
        > 0
}

/// Whether the first stake has risen since the root, to the harm of the seat that acts there or to its gain.
fn stake_rises<G: Rules>(task: &Task<G>, state: &G::State, is_harm: bool) -> bool {
    let (game, seat) = (task.game, task.game.seat(&task.root));
    let mut owners =
        (0..game.seats()).filter(|&owner| G::STAKES.first().is_some_and(|first| first.harms(seat, owner) == is_harm));
    owners.any(|owner| game.tally(state, 0, owner) > game.tally(&task.root, 0, owner))
}

/// Minimax over a turn or two, with values of the caller's choice.
struct Outlook<'a, G: Rules> {
    game: &'a G,
    seat: Seat,
    /// No value is higher.
    best: i32,
    /// Gets a settled or finished position, and its ply.
    value: &'a mut dyn FnMut(&G::State, usize) -> i32,
}

impl<G: Rules> Outlook<'_, G> {
    /// The value once the turn under way and so many more are over.
    fn of(&mut self, state: &G::State, turns: u32, ply: usize) -> i32 {
        let (game, is_settled) = (self.game, self.game.is_settled(state));
        if (is_settled && turns == 0) || game.outcome(state).is_some() {
            return (self.value)(state, ply);
        }
        if ply >= MOST_PLIES {
            return 0;
        }
        let is_ours = game.seat(state) == self.seat;
        let mut found = if is_ours { i32::MIN } else { i32::MAX };
        for action in game.legal_moves(state) {
            let value = self.of(&game.after(state, action), turns - u32::from(is_settled), ply + 1);
            found = if is_ours { found.max(value) } else { found.min(value) };
            if is_ours && found >= self.best {
                break;
            }
        }
        found
    }
}
