//! Counts the errors that no person makes, by the rules alone.

use std::fmt;

use plyforge::{Outcome, Position};

/// How often something was done, of the times that there was a choice.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Count {
    pub done: u32,
    pub chances: u32,
}

#[derive(Debug, Default)]
pub struct Habits {
    pub missed_wins: Count,
    /// It let the next turn win, and could have stopped that.
    pub allowed_losses: Count,
    /// It let the next turn take the game's first stake, and could have stopped that without losing.
    pub gifts: Count,
    /// It put its pieces back where they stood before its last turn, for no gain.
    pub steps_back: Count,
}

/// Whether `seat` can make `is_good` hold when the turn under way and so many more are over.
fn can_force(position: &Position, seat: usize, turns: u32, is_good: &dyn Fn(&Position) -> bool) -> bool {
    if position.outcome().is_some() || (turns == 0 && position.is_settled()) {
        return is_good(position);
    }
    let turns = turns - u32::from(position.is_settled());
    let holds = |&action: &u16| can_force(&position.after(action), seat, turns, is_good);
    let moves = position.legal_moves();
    if position.seat() == seat { moves.iter().any(holds) } else { moves.iter().all(holds) }
}

impl Count {
    fn note(&mut self, position: &Position, next: &Position, is_right: impl Fn(&Position) -> bool) {
        let rights: Vec<_> =
            position.legal_moves().into_iter().map(|action| is_right(&position.after(action))).collect();
        if rights.contains(&true) && rights.contains(&false) {
            self.chances += 1;
            self.done += u32::from(!is_right(next));
        }
    }
}

impl Habits {
    /// Counts one seat's moves among all positions of a game.
    pub fn watch(&mut self, game: &[Position], seat: usize) {
        let (board, stake) = (game[0].board(), game[0].stakes()[0]);
        let own_pieces = |position: &Position| {
            let board = board.as_ref()?;
            let is_own = |&(kind, _): &(usize, usize)| board.kinds()[kind].owner == Some(seat);
            Some(position.pieces(board).each().filter(is_own).collect::<Vec<_>>())
        };
        let mut before = None;
        for (position, next) in game.iter().zip(&game[1..]).filter(|(position, _)| position.seat() == seat) {
            let has_won = |end: &Position| end.outcome() == Some(Outcome::Win(seat));
            let has_not_lost = |end: &Position| has_won(end) || !matches!(end.outcome(), Some(Outcome::Win(_)));
            let has_kept = |end: &Position| {
                let mut harmful = (0..end.seats()).filter(|&owner| stake.harms(seat, owner));
                has_won(end)
                    || (has_not_lost(end) && harmful.all(|owner| end.tally(0, owner) <= position.tally(0, owner)))
            };
            self.missed_wins.note(position, next, |next| can_force(next, seat, 0, &has_won));
            self.allowed_losses.note(position, next, |next| can_force(next, seat, 1, &has_not_lost));
            self.gifts.note(position, next, |next| can_force(next, seat, 1, &has_kept));
            let now = own_pieces(position);
            self.steps_back.note(position, next, |next| {
                before.is_none()
                    || before == now
                    || own_pieces(next) != before
                    || next.scores()[seat] > position.scores()[seat]
            });
            if position.is_settled() {
                before = now;
            }
        }
    }
}

impl fmt::Display for Habits {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [wins, losses, gifts, steps] = [self.missed_wins, self.allowed_losses, self.gifts, self.steps_back]
            .map(|Count { done, chances }| format!("{done} of {chances}"));
        write!(out, "missed wins {wins}, allowed losses {losses}, gifts {gifts}, steps back {steps}")
    }
}
