//! Holds all that a text says of a game's result against itself and against the rules.

use crate::Position;
use crate::game::records::Verdict;
use crate::game::{InputError, Outcome, quoted, refuse};
use crate::tools::records::Ending;

fn describe(outcome: Outcome) -> String {
    match outcome {
        Outcome::Win(seat) => format!("a win for seat {}", seat + 1),
        Outcome::Draw => "a draw".to_owned(),
    }
}

/// Each verdict has its line.
pub(super) fn ending(position: &Position, verdicts: &[(usize, Verdict)]) -> Result<Option<Ending>, InputError> {
    let seats = position.seats();
    let mut known = position.outcome().map(|outcome| (outcome, "the moves end in".to_owned()));
    let (mut loser, mut forfeit, mut unclear) = (None, None, None);
    for (line, verdict) in verdicts {
        let (winner, lost) = match verdict {
            Verdict::Won(seat) => (Some(*seat), None),
            Verdict::Lost(seat) => (None, Some(*seat)),
            Verdict::Resigned(seat) | Verdict::OutOfTime(seat) => {
                forfeit = Some((line, matches!(verdict, Verdict::Resigned(_))));
                (None, *seat)
            }
            Verdict::Drawn => (None, None),
            Verdict::Unclear(words) => {
                unclear = Some((line, words));
                continue;
            }
        };
        if let Some(seat) = winner.or(lost).filter(|&seat| seat >= seats) {
            refuse!("line {line}: the result names seat {}, but the game has {seats}", seat + 1);
        }
        loser = lost.or(loser);
        let winner = winner.or(lost.filter(|_| seats == 2).map(|seat| 1 - seat));
        let Some(outcome) = winner.map(Outcome::Win).or((*verdict == Verdict::Drawn).then_some(Outcome::Draw)) else {
            continue;
        };
        let (earlier, source) = known.get_or_insert_with(|| (outcome, format!("line {line} gives")));
        if *earlier != outcome {
            refuse!("line {line}: the result is {}, but {source} {}", describe(outcome), describe(*earlier));
        }
    }
    let outcome = known.map(|(outcome, _)| outcome);
    let mut winner = if let Some(Outcome::Win(seat)) = outcome { Some(seat) } else { None };
    let (cause, offender, reason) = match (position.ending(), forfeit, unclear) {
        (_, Some((line, _)), _) if seats == 2 && outcome == Some(Outcome::Draw) => {
            refuse!("line {line}: a player gives up the game, but it is also said to be a draw")
        }
        (Some(reason), ..) => (Ending::BY_THE_RULES, None, reason),
        (_, Some((_, resigned)), _) => {
            let seat = loser.or(winner.filter(|_| seats == 2).map(|seat| 1 - seat)).unwrap_or(position.seat());
            winner = winner.or((seats == 2).then(|| 1 - seat));
            if resigned { ("resignation", Some(seat), "resigned") } else { ("time", Some(seat), "ran out of time") }
        }
        _ if outcome.is_some() => ("declared", None, "as the record says"),
        _ if loser.is_some() => ("declared", loser, "lost, as the record says"),
        (.., Some((line, words))) => refuse!("line {line}: who won by {}? Write 1-0, 0-1 or 1/2-1/2", quoted(words)),
        _ => return Ok(None),
    };
    let [winner, offender] = [winner, offender].map(|seat| seat.map(|seat| seat + 1));
    let (cause, reason) = (cause.to_owned(), reason.to_owned());
    Ok(Some(Ending { winner, cause, offender, reason, scores: position.scores(), ..Ending::default() }))
}
