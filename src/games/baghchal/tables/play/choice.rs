//! Ranks the moves of a position: by value, and among equals by the chances that they give.

use std::cmp::Reverse;

use super::super::board::Board;
use super::super::code::{Aim, backed_up, merit};
use super::super::error::Damage;
use super::super::probe::Prober;
use super::glance::{glance, with_distance};
use super::history::{History, Judge, Verdict};
use super::traps::appeals;
use crate::search::Value;

/// The work that each move gets at first, to show what the history does to it.
const BRIEF_WORK: u64 = 1000;
/// How far the drop phase, which has no distances, is searched for a quick end.
const FINISH_DEPTH: u32 = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    /// Its place among the moves to choose from.
    pub index: usize,
    pub board: Board,
    /// For the side that moves.
    pub verdict: Verdict,
}

impl Candidate {
    /// A win in doubt ranks below every sure one, since it may be a draw.
    fn rank(&self) -> i32 {
        match self.verdict {
            Verdict::Doubtful(value @ Value::Win(_)) => merit(value) - merit(Value::Win(None)),
            Verdict::Doubtful(value) => merit(value) + 1,
            Verdict::Proven(value) => merit(value),
        }
    }

    /// The most that its rank can turn out to be.
    pub fn hope(&self) -> i32 {
        match self.verdict {
            Verdict::Doubtful(value) => merit(value).max(merit(Value::Draw)),
            Verdict::Proven(value) => merit(value),
        }
    }
}

pub(super) struct Chooser<'a, 'b> {
    pub prober: &'a mut Prober<'b>,
    pub root: Board,
    pub history: &'a History,
    /// How many of the best moves need their values.
    pub wanted: usize,
    /// Whether there is time for more work, given how much has been done.
    pub may_go_on: &'a mut dyn FnMut(u64) -> bool,
}

impl Chooser<'_, '_> {
    /// Ranks the positions that the moves lead to, the best first. Full ties keep their order.
    pub fn rank(&mut self, boards: &[Board]) -> Result<Vec<Candidate>, Damage> {
        let mut candidates = Vec::new();
        for (index, &board) in boards.iter().enumerate() {
            candidates.push(Candidate { index, board, verdict: self.by_the_tables(board)? });
        }
        self.settle_doubts(&mut candidates)?;
        let equals = candidates.iter().take_while(|each| each.rank() == candidates[0].rank()).count();
        if equals > 1 {
            self.order_equals(&mut candidates[..equals])?;
        }
        Ok(candidates)
    }

    fn by_the_tables(&mut self, board: Board) -> Result<Verdict, Damage> {
        let value = with_distance(self.prober.variant, board, self.prober.value(board)?, FINISH_DEPTH);
        let keeps_history = self.root.is_sliding(self.prober.variant) && board.taken == self.root.taken;
        let verdict = if keeps_history && value != Value::Draw { Verdict::Doubtful } else { Verdict::Proven };
        Ok(verdict(backed_up(value)))
    }

    /// Looks briefly at every doubt, then as long as time allows at those that matter. Leaves the best first.
    fn settle_doubts(&mut self, candidates: &mut [Candidate]) -> Result<(), Damage> {
        let in_doubt = |candidate: &Candidate| matches!(candidate.verdict, Verdict::Doubtful(_));
        let mut judge = Judge::new(self.history, self.prober)?;
        for candidate in candidates.iter_mut().filter(|candidate| in_doubt(candidate)) {
            let end = self.prober.work + BRIEF_WORK;
            candidate.verdict = judge.after_step(candidate.board, self.prober, &mut |work| work < end)?.backed_up();
        }
        // The best move gets all the time that it would get alone.
        for wanted in [1, self.wanted] {
            loop {
                candidates.sort_by_key(|candidate| Reverse(candidate.rank()));
                let bar = candidates[wanted.min(candidates.len()) - 1].rank();
                let matters =
                    |(place, each): &(usize, &mut Candidate)| in_doubt(each) && (*place < wanted || each.hope() > bar);
                let Some((_, candidate)) = candidates.iter_mut().enumerate().find(matters) else { break };
                candidate.verdict = judge.after_step(candidate.board, self.prober, self.may_go_on)?.backed_up();
                if in_doubt(candidate) {
                    candidates.sort_by_key(|candidate| Reverse(candidate.rank()));
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn order_equals(&mut self, equals: &mut [Candidate]) -> Result<(), Damage> {
        let (Verdict::Proven(value) | Verdict::Doubtful(value)) = equals[0].verdict;
        if let Value::Win(_) = value {
            // Any win will do, but one that takes a goat or shuts a tiger in is likely to be shorter.
            equals.sort_by_cached_key(|each| glance(self.prober.variant, each.board, 2));
            return Ok(());
        }
        // The question that the opponent must get right to keep what it has.
        let aim = if (value == Value::Draw) == self.root.tigers_to_move { Aim::Win } else { Aim::AtLeastDraw };
        let boards: Vec<Board> = equals.iter().map(|each| each.board).collect();
        let mut appeals: Vec<_> =
            appeals(self.prober, self.history, &boards, aim)?.into_iter().zip(equals.to_vec()).collect();
        appeals.sort_by(|left, right| right.0.total_cmp(&left.0));
        for (place, (_, candidate)) in equals.iter_mut().zip(appeals) {
            *place = candidate;
        }
        Ok(())
    }
}
