//! Which thread's move is played.

use crate::search::report::{Line, Value};

/// A thread's say for the worst score, in `cp`. Each `cp` more adds to it.
const LEAST_SAY: i32 = 8;

/// What a thread has found.
#[derive(Default)]
pub(super) struct Verdict {
    /// The best first.
    pub lines: Vec<Line>,
    /// The last depth that it finished.
    pub depth: u32,
}

impl Verdict {
    fn is_won(&self) -> bool {
        matches!(self.lines[0].value, Some(Value::Win(_)))
    }

    fn is_lost(&self) -> bool {
        self.lines[0].rating <= Value::Loss(None).centipawns()
    }
}

/// The helper's verdict that replaces the leader's, if any does. A proof stands, and otherwise each thread backs its
/// move by its depth and its score.
pub(super) fn overruling<'a>(leader: &'a Verdict, helpers: &'a [Verdict]) -> Option<&'a Verdict> {
    let helpers = || helpers.iter().filter(|helper| !helper.lines.is_empty());
    if leader.lines[0].value.is_some() || leader.is_lost() {
        return None;
    }
    if let Some(winner) = helpers().filter(|helper| helper.is_won()).max_by_key(|helper| helper.lines[0].rating) {
        return Some(winner);
    }
    let is_open = |verdict: &&Verdict| verdict.lines[0].value.is_none() && !verdict.is_lost();
    let voters = || helpers().filter(is_open).chain([leader]);
    let worst = voters().map(|voter| voter.lines[0].rating).min()?;
    let say = |voter: &Verdict| i64::from(voter.lines[0].rating - worst + LEAST_SAY) * i64::from(voter.depth);
    let votes = |verdict: &Verdict| {
        let backers = voters().filter(|voter| voter.lines[0].moves[0] == verdict.lines[0].moves[0]);
        (backers.map(say).sum::<i64>(), verdict.depth)
    };
    helpers().filter(is_open).max_by_key(|helper| votes(helper)).filter(|helper| votes(helper) > votes(leader))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn guess(action: u16, score: i32, depth: u32) -> Verdict {
        Verdict { lines: vec![Line::of(action, score)], depth }
    }

    fn played(leader: &Verdict, helpers: &[Verdict]) -> u16 {
        overruling(leader, helpers).unwrap_or(leader).lines[0].moves[0]
    }

    #[test]
    fn depth_score_and_numbers_win_a_vote_and_a_proof_beats_them_all() {
        let leader = guess(1, 20, 10);
        assert_eq!(played(&leader, &[Verdict::default(), guess(2, 20, 10)]), 1);
        assert_eq!(played(&leader, &[guess(2, 20, 11)]), 2);
        assert_eq!(played(&leader, &[guess(2, 30, 9)]), 2);
        assert_eq!(played(&leader, &[guess(2, 18, 10), guess(2, 19, 10)]), 2);
        let proof = |value| Verdict { lines: vec![Line::proven(vec![3], value)], depth: 2 };
        assert_eq!(played(&leader, &[guess(2, 900, 30), proof(Value::Win(Some(5)))]), 3);
        assert_eq!(played(&proof(Value::Draw), &[guess(2, 900, 30)]), 3);
        assert_eq!(played(&leader, &[proof(Value::Loss(Some(4)))]), 1);
    }
}
