//! The constants of a game's [`Rules`]: their checks, and the evaluation and search parameters that they stand for.

use std::any::TypeId;
use std::collections::BTreeMap;

use parking_lot::Mutex;

use super::{Rules, Term};
use crate::eval::{self, Evaluation, LARGEST_WEIGHT, MOST_TERMS, WeightsFile};
use crate::game::{InputError, Parameters, quoted, refuse, text};

/// What `auto` means in every game.
pub(super) const EVALUATION: &str = "tuned";
/// The evaluation of a game that has no terms.
const SCORE_ALONE: &[Term] = &[Term::new("score", 100.0)];
/// Lines of a weights file that are no weights.
const RESERVED: [&str; 3] = ["game", "eval", "scale"];
/// Nothing here prunes by a margin, which would need weights that are true to the scale of `cp`.
const PARAMETERS: Parameters =
    Parameters { aspiration: 40, reduction: 45, reduction_base: 40, full_moves: 2, ..Parameters::PLAIN };

#[derive(Clone, Copy)]
struct Declaration {
    name: &'static str,
    settings: &'static [&'static str],
    terms: &'static [Term],
    weights: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub(super) struct Tuning {
    pub evaluations: &'static [Evaluation],
    pub parameters: Parameters,
}

impl Tuning {
    /// An evaluation lasts as long as the program, so each game's is made only once.
    pub fn of<R: Rules>() -> Result<Self, InputError> {
        static MADE: Mutex<BTreeMap<TypeId, Result<Tuning, InputError>>> = Mutex::new(BTreeMap::new());
        let declaration = Declaration { name: R::NAME, settings: R::SETTINGS, terms: R::TERMS, weights: R::WEIGHTS };
        MADE.lock().entry(TypeId::of::<R>()).or_insert_with(|| declaration.tuning()).clone()
    }
}

impl Declaration {
    fn tuning(self) -> Result<Tuning, InputError> {
        self.check()?;
        let terms = if self.terms.is_empty() { SCORE_ALONE } else { self.terms };
        let sizes: Vec<_> =
            terms.iter().map(|term| eval::Term { name: term.name, size: term.weights().len() }).collect();
        let evaluation = Evaluation { name: EVALUATION, terms: sizes.leak(), weights: "" };
        let names = evaluation.term_names();
        check_distinct("weight", &names)?;

        let mut file = WeightsFile {
            game: self.name.to_owned(),
            evaluation: Some(EVALUATION.to_owned()),
            scale: 1.0,
            terms: names.into_iter().zip(terms.iter().flat_map(Term::weights).copied()).collect(),
            search: Vec::new(),
        };
        let mut parameters = PARAMETERS;
        if let Some(weights) = self.weights {
            let tuned = self.read(weights, &evaluation).map_err(|error| error.within("WEIGHTS"))?;
            parameters = tuned.adjust(parameters);
            if !tuned.terms.is_empty() {
                file = WeightsFile { search: Vec::new(), ..tuned };
            }
        }
        let weights = file.to_string().leak();
        Ok(Tuning { evaluations: vec![Evaluation { weights, ..evaluation }].leak(), parameters })
    }

    fn check(self) -> Result<(), InputError> {
        check_spelling("name", self.name)?;
        self.settings.iter().try_for_each(|key| check_spelling("setting", key))?;
        check_distinct("setting", self.settings)?;
        let total = Term::total(self.terms);
        if total > MOST_TERMS {
            refuse!("its terms have {total} weights, and may have at most {MOST_TERMS}");
        }
        for term in self.terms {
            let (name, weights) = (term.name, term.weights());
            check_spelling("term", name)?;
            if RESERVED.contains(&name) {
                refuse!("no term may be named {name}, which has a meaning of its own in a weights file");
            }
            if weights.is_empty() || !weights.iter().all(|weight| weight.abs() <= LARGEST_WEIGHT) {
                refuse!("the term {name} needs weights, each a number up to a million");
            }
        }
        Ok(())
    }

    fn read(self, weights: &str, evaluation: &Evaluation) -> Result<WeightsFile, InputError> {
        let file: WeightsFile = text::decode(weights.as_bytes()).parse()?;
        if file.game != self.name {
            refuse!("it is for the game {}", quoted(&file.game));
        }
        if let Some(other) = file.evaluation.as_ref().filter(|&name| name != EVALUATION) {
            refuse!("it is for the evaluation {}, not {EVALUATION}", quoted(other));
        }
        file.values(evaluation)?;
        Ok(file)
    }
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

    const TERMS: &[Term] = &[Term::new("tempo", 1.5), Term::row("rank", &[2.0, -3.0])];
    const GOOD: Declaration = Declaration { name: "race", settings: &["players"], terms: TERMS, weights: None };

    fn weights_and_aspiration(weights: Option<&'static str>) -> (Vec<f64>, i32) {
        let Tuning { evaluations, parameters } = Declaration { weights, ..GOOD }.tuning().unwrap();
        (evaluations[0].built_in().values(&evaluations[0]).unwrap(), parameters.aspiration)
    }

    #[test]
    fn a_tuners_file_replaces_what_it_holds() {
        assert_eq!(weights_and_aspiration(None), (vec![1.5, 2.0, -3.0], PARAMETERS.aspiration));
        let fitted = "\u{FEFF}plyforge-weights 1\r\ngame race\r\neval tuned\r\nscale 2\r\nrank_1 4\r\nend\r\n";
        assert_eq!(weights_and_aspiration(Some(fitted)), (vec![0.0, 0.0, 8.0], PARAMETERS.aspiration));
        let parameters = "plyforge-weights 1\ngame race\nsearch.aspiration 7\nend";
        assert_eq!(weights_and_aspiration(Some(parameters)), (vec![1.5, 2.0, -3.0], 7));
    }

    #[test]
    fn a_bad_declaration_names_its_fault() {
        let terms = |terms: &[Term]| Declaration { terms: terms.to_vec().leak(), ..GOOD };
        let file =
            |lines: &str| Declaration { weights: Some(format!("plyforge-weights 1\n{lines}\nend").leak()), ..GOOD };
        for (declaration, cause) in [
            (Declaration { name: "Connect Four", ..GOOD }, "the name 'Connect Four' must be"),
            (Declaration { name: "", ..GOOD }, "the name '' must be"),
            (Declaration { settings: &["a=b"], ..GOOD }, "the setting 'a=b' must be"),
            (Declaration { settings: &["size", "size"], ..GOOD }, "size is declared twice"),
            (terms(&[Term::row("square", &[0.0; 512]), TERMS[0]]), "513 weights"),
            (terms(&[TERMS[1], Term::new("rank_1", 0.0)]), "rank_1 is declared twice"),
            (terms(&[Term::new("scale", 1.0)]), "no term may be named scale"),
            (terms(&[Term::new("tempo", f64::NAN)]), "tempo needs weights"),
            (terms(&[Term::row("rank", &[])]), "rank needs weights"),
            (file("game yinsh\neval tuned\ntempo 1"), "WEIGHTS: it is for the game 'yinsh'"),
            (file("game race\neval classic\ntempo 1"), "the evaluation 'classic'"),
            (file("game race\neval tuned\nspeed 1"), "no term 'speed'"),
        ] {
            let error = declaration.tuning().err().expect(cause).to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
