//! Why a move was a mistake: what happens in the line after it, and does not in the line after the better move.

use serde::{Deserialize, Serialize};

use super::Rating;
use crate::Position;
use crate::game::{Move, Outcome, Stake};

/// Later turns of a line are too unsure to explain anything.
const MOST_TURNS: usize = 10;
/// What is shown of a line in which nothing is won or lost.
const QUIET_TURNS: usize = 4;
const OPPONENT: &str = "the opponent";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Reason {
    /// What mistakes of this kind have in common, such as "lets the opponent complete a row".
    pub kind: String,
    /// Such as "lets Black complete a row in two turns".
    pub text: String,
    /// The moves that show it, from the position before the mistake. They begin with the better move if it is about
    /// what was missed.
    pub line: Vec<String>,
}

/// A line as it is played out.
struct Course {
    /// Before each move, and then after the last.
    positions: Vec<Position>,
    moves: Vec<Move>,
}

impl Course {
    /// As far as the words are legal, since any engine may have given them.
    fn new(start: &Position, words: &[String]) -> Self {
        let mut course = Self { positions: vec![start.clone()], moves: Vec::new() };
        for word in words {
            let Ok(moves) = course.last().read_word(word) else { break };
            for action in moves {
                course.positions.push(course.last().after(action));
                course.moves.push(action);
            }
        }
        course
    }

    fn last(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// After how many moves each turn is over.
    fn turn_ends(&self) -> Vec<usize> {
        let is_end = |&moves: &usize| self.positions[moves].is_settled() || self.positions[moves].outcome().is_some();
        (1..=self.moves.len()).filter(is_end).collect()
    }

    /// How many turns it tells of. A game that is over stays as it is.
    fn reach(&self) -> usize {
        if self.last().outcome().is_some() { usize::MAX } else { self.turn_ends().len() }
    }

    /// The moves of its first turns.
    fn length_of(&self, turns: usize) -> usize {
        self.turn_ends().into_iter().take(turns).next_back().unwrap_or(self.moves.len())
    }

    fn words(&self, moves: usize) -> Vec<String> {
        self.positions[0].write_line(&self.moves[..moves])
    }

    /// The turns within so many moves that are the mover's own, or that are not.
    fn turns_within(&self, moves: usize, is_own: bool) -> usize {
        let mover = self.positions[0].seat();
        let starts = (0..moves).filter(|&index| index == 0 || self.positions[index].is_settled());
        let count = starts.filter(|&index| (self.positions[index].seat() == mover) == is_own).count();
        if is_own { count } else { count.div_ceil(self.positions[0].seats() - 1) }
    }

    /// The same for the whole line, unless its rating has another distance.
    fn turns_to_end(&self, rating: &Rating, is_own: bool) -> Option<usize> {
        rating.may_last(self.moves.len()).then(|| self.turns_within(self.moves.len(), is_own))
    }
}

/// A move that lost something, with the lines that a search has found.
pub(super) struct Mistake<'a> {
    position: &'a Position,
    sides: &'a [&'a str],
    played: Course,
    best: Course,
}

impl<'a> Mistake<'a> {
    pub fn new(position: &'a Position, sides: &'a [&'a str], played: &[String], best: &[String]) -> Self {
        Self { position, sides, played: Course::new(position, played), best: Course::new(position, best) }
    }

    /// `before` is the value of the best line, and `after` that of the played one.
    pub fn reason(&self, before: &Rating, after: &Rating) -> Reason {
        let stakes = self.position.stakes().iter().enumerate();
        let by_stakes = || stakes.clone().find_map(|(index, stake)| self.by_stake(index, stake, MOST_TURNS));
        // A proof whose line does not reach the end shows less than a row or a goat that is lost on the way.
        let by_margin = self.by_margin(before, after);
        let by_proof = || self.by_proof(before, after);
        let found = by_margin.or_else(|| self.by_ending(before, after)).or_else(by_stakes).or_else(by_proof);
        // Lines that come to the same in the end may still differ in what comes at once.
        let by_haste = || self.by_stake(0, self.position.stakes().first()?, self.sides.len());
        found.or_else(by_haste).unwrap_or_else(|| self.by_position())
    }

    fn by_margin(&self, before: &Rating, after: &Rating) -> Option<Reason> {
        let lost = Some(before.margin()? - after.margin()?).filter(|&lost| lost > 0)?;
        let stake = self.position.stakes().first().unwrap_or(&Stake::POINTS);
        let text = format!("gives up {} of the final margin", things(stake, lost, false));
        Some(Reason {
            kind: format!("gives up {}", stake.plural),
            text,
            line: self.played.words(self.played.moves.len()),
        })
    }

    /// Where a line goes to a proven end.
    fn by_ending(&self, before: &Rating, after: &Rating) -> Option<Reason> {
        let (mover, played, best) = (self.position.seat(), &self.played, &self.best);
        let whole = |course: &Course| course.words(course.moves.len());
        if after.is_lost()
            && let Some(Outcome::Win(winner)) = played.last().outcome()
            && winner != mover
        {
            let time = played.turns_to_end(after, false).map_or(" by force".to_owned(), when);
            let text = format!("lets {} win{time}", self.sides[winner]);
            return Some(Reason { kind: format!("lets {OPPONENT} win by force"), text, line: whole(played) });
        }
        (before.is_won() && best.last().outcome() == Some(Outcome::Win(mover))).then(|| {
            let kind = "misses a forced win".to_owned();
            let counted = best.turns_to_end(before, true).map(|count| format!("misses a win in {}", turns(count)));
            Reason { text: counted.unwrap_or(kind.clone()), kind, line: whole(best) }
        })
    }

    fn by_proof(&self, before: &Rating, after: &Rating) -> Option<Reason> {
        let (kind, course) = match after {
            _ if after.is_lost() => (format!("lets {OPPONENT} win by force"), &self.played),
            _ if before.is_won() => ("misses a forced win".to_owned(), &self.best),
            _ if after.is_proven() => ("allows a draw".to_owned(), &self.played),
            _ => return None,
        };
        let text = match self.sides {
            [first, second] => kind.replace(OPPONENT, [second, first][self.position.seat()]),
            _ => kind.replace(OPPONENT, "another side"),
        };
        Some(Reason { kind, text, line: course.words(course.length_of(MOST_TURNS)) })
    }

    /// Compares the two lines over as many turns.
    fn by_stake(&self, index: usize, stake: &Stake, most_turns: usize) -> Option<Reason> {
        let (mover, horizon) = (self.position.seat(), self.played.reach().min(self.best.reach()).min(most_turns));
        let owners = |is_harm| (0..self.sides.len()).filter(move |&owner| stake.harms(mover, owner) == is_harm);
        let rise =
            |position: &Position, owner| (position.tally(index, owner) - self.position.tally(index, owner)).max(0);
        let [played, best] = [&self.played, &self.best].map(|course| &course.positions[course.length_of(horizon)]);
        let excess = |one, other, owner| rise(one, owner) - rise(other, owner);
        let conceded: i32 = owners(true).map(|owner| excess(played, best, owner)).sum();
        let missed: i32 = owners(false).map(|owner| excess(best, played, owner)).sum();
        if conceded + missed < stake.least.max(1) {
            return None;
        }
        let is_conceded = conceded >= missed;
        let (course, end, other) = if is_conceded { (&self.played, played, best) } else { (&self.best, best, played) };
        let owner = owners(is_conceded).max_by_key(|&owner| excess(end, other, owner))?;
        let mut ends = course.turn_ends().into_iter();
        let moves = ends.find(|&moves| rise(&course.positions[moves], owner) >= rise(end, owner))?;
        let time = course.turns_within(moves, !is_conceded);
        let is_reached = |position: &Position| rise(position, owner) >= rise(end, owner);
        // No move is blamed for what the better one allows as well, or credited with what an opponent does.
        let is_fair = if is_conceded {
            time > 1 || !turn_can_reach(&self.best.positions[self.best.length_of(1)], &is_reached)
        } else {
            course.positions[moves - 1].seat() == mover
        };
        if !is_fair {
            return None;
        }
        let deed = |side: &str, things: String| match (is_conceded, stake.is_loss) {
            (true, true) => format!("loses {things}"),
            (true, false) => format!("lets {side} {} {things}", stake.verb),
            (false, _) => format!("misses the chance to {} {things}", stake.verb),
        };
        let amount = things(stake, excess(end, other, owner), rise(other, owner) > 0);
        let usual = if stake.least > 1 { stake.plural.to_owned() } else { things(stake, 1, false) };
        let text = deed(self.sides[owner], amount) + &when(time);
        Some(Reason { kind: deed(OPPONENT, usual), text, line: course.words(moves) })
    }

    fn by_position(&self) -> Reason {
        let (played, kind) = (&self.played, "weakens the position".to_owned());
        let line = played.words(played.length_of(QUIET_TURNS));
        let answer = (1..line.len()).find(|&index| played.positions[index].seat() != self.position.seat());
        let answer =
            answer.map(|index| format!(": {} can answer {}", self.sides[played.positions[index].seat()], line[index]));
        Reason { text: kind.clone() + &answer.unwrap_or_default(), kind, line }
    }
}

/// Whether the turn that begins or goes on here can end in a position that passes the test.
fn turn_can_reach(position: &Position, test: &dyn Fn(&Position) -> bool) -> bool {
    position.legal_moves().into_iter().map(|action| position.after(action)).any(|next| {
        if next.is_settled() || next.outcome().is_some() { test(&next) } else { turn_can_reach(&next, test) }
    })
}

/// "a row", "3 rows", or beside others "one more row".
fn things(stake: &Stake, count: i32, is_more: bool) -> String {
    let Stake { singular, plural, .. } = stake;
    match (count, is_more) {
        (1, true) => format!("one more {singular}"),
        (1, false) if singular.starts_with(['a', 'e', 'i', 'o']) => format!("an {singular}"),
        (1, false) => format!("a {singular}"),
        (_, true) => format!("{count} more {plural}"),
        (_, false) => format!("{count} {plural}"),
    }
}

fn turns(count: usize) -> String {
    let words = ["one turn", "two turns", "three turns", "four turns", "five turns"];
    words.get(count.max(1) - 1).map_or_else(|| format!("{count} turns"), |&words| words.to_owned())
}

fn when(count: usize) -> String {
    if count <= 1 { " at once".to_owned() } else { format!(" in {}", turns(count)) }
}
