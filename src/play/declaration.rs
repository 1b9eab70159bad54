//! Checks of what a game declares: its names, terms, weights, player and board.

use super::{Definition, Position};
use crate::eval::{LARGEST_WEIGHT, PlayerFile, WeightsFile};
use crate::game::{Evaluation, InputError, MOST_TERMS, Term, quoted, refuse};

/// Lines of a weights file that are no weights.
const RESERVED: [&str; 3] = ["game", "eval", "scale"];

pub(super) fn check_names(definition: &Definition) -> Result<(), InputError> {
    check_spelling("name", definition.name)?;
    definition.keys.iter().try_for_each(|key| check_spelling("setting", key))?;
    check_distinct("setting", definition.keys)
}

pub(super) fn check(start: &Position) -> Result<(), InputError> {
    let facts = start.history.facts();
    if facts.evaluations.is_empty() {
        refuse!("it needs an evaluation");
    }
    facts.evaluations.iter().try_for_each(|evaluation| check_evaluation(facts.name, evaluation))?;
    start.history.board().map_or(Ok(()), |board| board.check(facts.seats))
}

/// `start` is that of the usual settings. Where there are others, the player may be for those.
pub(super) fn check_built_in_player(definition: &Definition, start: &Position) -> Result<(), InputError> {
    let fits = |bytes| {
        let player = PlayerFile::built_in(bytes)?;
        check_player(&player, start)?;
        player
            .network
            .filter(|_| definition.keys.is_empty())
            .map_or(Ok(()), |network| network.check(start.sight().as_ref()))
    };
    start
        .history
        .facts()
        .player
        .map_or(Ok(()), fits)
        .map_err(|error| InputError(format!("PLAYER: {error}; take it out, and learn again")))
}

/// Refuses a player that was not made for the game of this position.
pub(super) fn check_player(player: &PlayerFile, position: &Position) -> Result<(), InputError> {
    let file = &player.weights;
    if file.game != position.game_name() {
        refuse!("it is for the game {}", quoted(&file.game));
    }
    if let Some(name) = &file.evaluation {
        let Some(evaluation) = position.evaluations().iter().find(|evaluation| evaluation.name == name) else {
            refuse!("{} has no linear evaluation {}", file.game, quoted(name));
        };
        file.values(evaluation)?;
    }
    // One for a board, or for other seats, may be for other settings than these.
    let own_inputs = player
        .network
        .as_ref()
        .filter(|network| network.shape.tuples.is_none() && network.shape.seats == position.seats());
    own_inputs.map_or(Ok(()), |network| network.check(position.sight().as_ref()))
}

fn check_evaluation(game: &str, evaluation: &Evaluation) -> Result<(), InputError> {
    let total = Term::total(evaluation.terms);
    if total > MOST_TERMS {
        refuse!("its terms have {total} weights, and may have at most {MOST_TERMS}");
    }
    for term in evaluation.terms {
        let (name, weights) = (term.name.to_ascii_lowercase(), term.weights());
        check_spelling("term", &name)?;
        if RESERVED.contains(&&*name) {
            refuse!("no term may be named {name}, which has a meaning of its own in a weights file");
        }
        if weights.is_empty() || !weights.iter().all(|weight| weight.abs() <= LARGEST_WEIGHT) {
            refuse!("the term {name} needs weights, each a number up to a million");
        }
    }
    check_distinct("weight", &evaluation.term_names())?;
    check_weights(game, evaluation).map_err(|error| error.within("WEIGHTS"))
}

fn check_weights(game: &str, evaluation: &Evaluation) -> Result<(), InputError> {
    let file = WeightsFile::declared(game, evaluation)?;
    if file.game != game {
        refuse!("it is for the game {}", quoted(&file.game));
    }
    if let Some(other) = file.evaluation.as_ref().filter(|&name| name != evaluation.name) {
        refuse!("it is for the evaluation {}, not {}", quoted(other), evaluation.name);
    }
    file.values(evaluation).map(drop)
}

fn check_spelling(subject: &str, name: &str) -> Result<(), InputError> {
    let fits = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit() || letter == '_';
    if !name.starts_with(|first: char| first.is_ascii_lowercase()) || !name.chars().all(fits) {
        refuse!("the {subject} {} must be lower-case letters, digits and _, with a letter first", quoted(name));
    }
    Ok(())
}

fn check_distinct(subject: &str, names: &[impl AsRef<str> + PartialEq]) -> Result<(), InputError> {
    match (0..names.len()).find(|&index| names[..index].contains(&names[index])) {
        Some(index) => refuse!("the {subject} {} is declared twice", names[index].as_ref()),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Parameters;

    const TERMS: &[Term] = &[Term::new("tempo", 1.5), Term::row("rank", &[2.0, -3.0])];

    fn weights_and_aspiration(weights: Option<&'static str>) -> (Vec<f64>, i32) {
        let evaluation = Evaluation { name: "tuned", terms: TERMS, weights };
        let file = WeightsFile::built_in("race", &evaluation);
        (file.values(&evaluation).unwrap(), file.adjust(Parameters::PLAIN).aspiration)
    }

    #[test]
    fn a_tuners_file_replaces_what_it_holds() {
        assert_eq!(weights_and_aspiration(None), (vec![1.5, 2.0, -3.0], 0));
        let fitted = "\u{FEFF}plyforge-weights 1\r\ngame race\r\neval tuned\r\nscale 2\r\nrank_1 4\r\nend\r\n";
        assert_eq!(weights_and_aspiration(Some(fitted)), (vec![0.0, 0.0, 8.0], 0));
        let parameters = "plyforge-weights 1\ngame race\nsearch.aspiration 7\nend";
        assert_eq!(weights_and_aspiration(Some(parameters)), (vec![1.5, 2.0, -3.0], 7));
    }

    #[test]
    fn a_bad_declaration_names_its_fault() {
        let names = |name, keys| check_names(&Definition { name, keys, ..crate::games::BUILT_IN[0] });
        let check = |terms, weights| check_evaluation("race", &Evaluation { name: "tuned", terms, weights });
        let terms = |terms: &[Term]| check(terms.to_vec().leak(), None);
        let file = |lines: &str| check(TERMS, Some(format!("plyforge-weights 1\n{lines}\nend").leak()));
        for (checked, cause) in [
            (names("Connect Four", &[]), "the name 'Connect Four' must be"),
            (names("", &[]), "the name '' must be"),
            (names("race", &["a=b"]), "the setting 'a=b' must be"),
            (names("race", &["size", "size"]), "size is declared twice"),
            (terms(&[Term::row("square", &[0.0; 512]), TERMS[0]]), "513 weights"),
            (terms(&[TERMS[1], Term::new("rank_1", 0.0)]), "rank_1 is declared twice"),
            (terms(&[Term::new("scale", 1.0)]), "no term may be named scale"),
            (terms(&[Term::new("tempo", f64::NAN)]), "tempo needs weights"),
            (terms(&[Term::row("rank", &[])]), "rank needs weights"),
            (file("game yinsh\neval tuned\ntempo 1"), "WEIGHTS: it is for the game 'yinsh'"),
            (file("game race\neval classic\ntempo 1"), "the evaluation 'classic'"),
            (file("game race\neval tuned\nspeed 1"), "no term 'speed'"),
        ] {
            let error = checked.expect_err(cause).to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
