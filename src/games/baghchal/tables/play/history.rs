//! What the game's earlier moves do to a value: a third occurrence, or too long without a capture, is a draw.
//!
//! Neither rule can turn a draw into anything else, and a winner never needs to visit a position twice. So the only
//! question is whether the winner can get round the positions that have occurred twice, in time. The tables' distance
//! is a lower bound on that way, which makes it a search with a nearly perfect guide.

use ahash::AHashMap;

use super::super::board::Board;
use super::super::code::{self, DRAW};
use super::super::error::Damage;
use super::super::probe::Prober;
use crate::search::Value;

/// The distance of a win that does not exist.
const NEVER: u32 = u32::MAX / 2;

/// The game since the last drop or capture.
#[derive(Clone, Default)]
pub(super) struct History {
    /// Its positions, the present one included, as far as they are known.
    pub boards: Vec<Board>,
    /// How many more moves without a capture make a draw.
    pub moves_left: u32,
}

impl History {
    pub fn occurrences(&self, board: Board) -> usize {
        self.boards.iter().filter(|&&earlier| earlier == board).count()
    }
}

/// What is known about a position's value for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Proven(Value),
    /// The tables say this, but it may take longer or be a draw.
    Doubtful(Value),
}

impl Verdict {
    /// The verdict on the move that leads to the position.
    pub fn backed_up(self) -> Self {
        match self {
            Self::Proven(value) => Self::Proven(code::backed_up(value)),
            Self::Doubtful(value) => Self::Doubtful(code::backed_up(value)),
        }
    }
}

enum Stop {
    Damaged(Damage),
    OutOfWork,
}

/// Judges the positions that moves from the present one lead to.
pub(super) struct Judge<'a> {
    history: &'a History,
    /// The positions that have occurred twice, and are not drawn anyway.
    barred: Vec<Board>,
    /// The shortest distance among them. Wins that are no longer cannot pass through any.
    nearest_barred: u32,
    /// The least and most that a distance can be, by position, and by moves left where they matter.
    bounds: AHashMap<(Board, u32), (u32, u32)>,
}

/// One question to a [`Judge`].
struct Search<'a, 'b> {
    prober: &'a mut Prober<'b>,
    tigers_win: bool,
    may_go_on: &'a mut dyn FnMut(u64) -> bool,
}

impl<'a> Judge<'a> {
    pub fn new(history: &'a History, prober: &mut Prober) -> Result<Self, Damage> {
        let (mut barred, mut nearest_barred) = (Vec::new(), NEVER);
        for &board in history.boards.iter().filter(|&&board| history.occurrences(board) >= 2) {
            let code = prober.code(board)?;
            if code != DRAW && !barred.contains(&board) {
                barred.push(board);
                nearest_barred = nearest_barred.min(u32::from(code) - 1);
            }
        }
        Ok(Self { history, barred, nearest_barred, bounds: AHashMap::new() })
    }

    /// The verdict on the position after a step. The search for it ends when `may_go_on(prober.work)` says so.
    pub fn after_step(
        &mut self,
        board: Board,
        prober: &mut Prober,
        may_go_on: &mut dyn FnMut(u64) -> bool,
    ) -> Result<Verdict, Damage> {
        let code = prober.code(board)?;
        if code == DRAW {
            return Ok(Verdict::Proven(Value::Draw));
        }
        let wins = code::is_win(code);
        let value = |moves| if wins { Value::Win(Some(moves)) } else { Value::Loss(Some(moves)) };
        let mut search = Search { prober, tigers_win: wins == board.tigers_to_move, may_go_on };
        let mut limit = u32::from(code) - 1;
        loop {
            match self.distance(&mut search, board, self.history.moves_left - 1, limit) {
                Ok(distance) if distance <= limit => return Ok(Verdict::Proven(value(limit))),
                Ok(NEVER..) => return Ok(Verdict::Proven(Value::Draw)),
                Ok(distance) => limit = distance,
                Err(Stop::OutOfWork) => return Ok(Verdict::Doubtful(value(limit))),
                Err(Stop::Damaged(damage)) => return Err(damage),
            }
        }
    }

    /// The winner's distance by the tables alone.
    fn estimate(&self, search: &mut Search, board: Board) -> Result<u32, Stop> {
        let code = search.prober.code(board).map_err(Stop::Damaged)?;
        let same_winner = code != DRAW && (code::is_win(code) == board.tigers_to_move) == search.tigers_win;
        Ok(if same_winner && !self.barred.contains(&board) { u32::from(code) - 1 } else { NEVER })
    }

    /// A result of at most `limit` is a distance that the winner can keep to. A larger one is a lower bound.
    fn distance(&mut self, search: &mut Search, board: Board, moves_left: u32, limit: u32) -> Result<u32, Stop> {
        let estimate = self.estimate(search, board)?;
        if moves_left == 0 && estimate > 0 {
            return Ok(NEVER);
        }
        if estimate > limit || estimate <= self.nearest_barred.min(moves_left) {
            return Ok(estimate);
        }
        // Within the limit the counter cannot run out, so what is learned holds for every such counter.
        let key = (board, if limit < moves_left { NEVER } else { moves_left });
        let (least, most) = self.bounds.get(&key).copied().unwrap_or((estimate, NEVER));
        if least > limit || most <= limit {
            return Ok(if most <= limit { most } else { least });
        }
        if !(search.may_go_on)(search.prober.work) {
            return Err(Stop::OutOfWork);
        }
        let distance = self.distance_by_children(search, board, moves_left, limit)?;
        self.bounds.insert(key, if distance <= limit { (least, distance) } else { (distance, most) });
        Ok(distance)
    }

    fn distance_by_children(
        &mut self,
        search: &mut Search,
        board: Board,
        moves_left: u32,
        limit: u32,
    ) -> Result<u32, Stop> {
        let is_winner = board.tigers_to_move == search.tigers_win;
        let mut children = Vec::new();
        for &child in board.children(search.prober.variant).iter() {
            children.push((self.estimate(search, child)?, child));
        }
        children.sort_by_key(|&(estimate, _)| if is_winner { estimate } else { NEVER - estimate });
        let mut best = if is_winner { NEVER } else { 0 };
        for (estimate, child) in children {
            // A capture wipes the history out.
            let rest = if child.taken > board.taken {
                estimate
            } else {
                self.distance(search, child, moves_left - 1, limit - 1)?
            };
            best = if is_winner { best.min(rest + 1) } else { best.max(rest + 1) };
            if (best <= limit) == is_winner {
                break;
            }
        }
        Ok(best.min(NEVER))
    }
}
