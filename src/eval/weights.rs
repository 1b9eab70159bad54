//! The text format of weights and search parameters.
//!
//! ```text
//! plyforge-weights 1
//! game yinsh
//! eval tuned
//! tempo 21.5
//! search.aspiration 40
//! end
//! ```

use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::Arc;

use super::{FULL_SKILL, Ladder, Ranking, Rung};
use crate::game::{Evaluation, InputError, Parameters, Term, quoted, refuse, text};

const HEADER: &str = "plyforge-weights";
const VERSION: &str = "1";
const SEARCH_PREFIX: &str = "search.";
const SKILL_PREFIX: &str = "skill.";
const MOST_LINES: usize = 10_000;
pub(crate) const LARGEST_WEIGHT: f64 = 1e6;

/// Weights of a linear evaluation, search parameters, or both.
#[derive(Clone, Debug, PartialEq)]
pub struct WeightsFile {
    /// The game's [`Rules::NAME`](crate::Rules::NAME).
    pub game: String,
    /// Which evaluation the terms belong to. A file of search parameters alone names none.
    pub evaluation: Option<String>,
    /// Turns every weight into `cp`.
    pub scale: f64,
    /// Each weight with its name.
    pub terms: Vec<(String, f64)>,
    /// Each search parameter with its name.
    pub search: Vec<(String, i32)>,
    /// The order in which the search tries moves.
    pub ranking: Option<Arc<Ranking>>,
    /// How the skill levels play.
    pub ladder: Option<Arc<Ladder>>,
}

impl WeightsFile {
    /// One that holds nothing yet.
    pub fn blank(game: &str) -> Self {
        Self {
            game: game.to_owned(),
            evaluation: None,
            scale: 1.0,
            terms: Vec::new(),
            search: Vec::new(),
            ranking: None,
            ladder: None,
        }
    }

    /// What one of a registered game's evaluations comes with.
    pub fn built_in(game: &str, evaluation: &Evaluation) -> Self {
        Self::declared(game, evaluation).expect("registration reads every built-in weights file")
    }

    /// An evaluation's own text, with its terms' weights if that has none.
    pub(crate) fn declared(game: &str, evaluation: &Evaluation) -> Result<Self, InputError> {
        let file =
            evaluation.weights.map_or(Ok(Self::blank(game)), |weights| text::decode(weights.as_bytes()).parse())?;
        if !file.terms.is_empty() {
            return Ok(file);
        }
        let weights = evaluation.terms.iter().flat_map(Term::weights).copied();
        let terms = evaluation.term_names().into_iter().zip(weights).collect();
        Ok(Self { evaluation: Some(evaluation.name.to_owned()), scale: 1.0, terms, ..file })
    }

    /// The weights in `cp`, by index. A term that the file lacks weighs nothing, so that a file means the same after
    /// an evaluation has gained terms.
    pub fn values(&self, evaluation: &Evaluation) -> Result<Vec<f64>, InputError> {
        let names = evaluation.term_names();
        let mut values = vec![0.0; names.len()];
        for (name, weight) in &self.terms {
            let Some(index) = names.iter().position(|known| known == name) else {
                refuse!("the {} evaluation of {} has no term {}", evaluation.name, self.game, quoted(name));
            };
            values[index] = weight * self.scale;
        }
        Ok(values)
    }

    /// `parameters` with the file's in their place.
    pub fn adjust(&self, mut parameters: Parameters) -> Parameters {
        parameters.set_all(&self.search);
        parameters
    }

    /// Whether it has search parameters or a ranking.
    pub fn shapes_the_search(&self) -> bool {
        !self.search.is_empty() || self.ranking.is_some()
    }

    /// Whether it says how to play, beside how to judge.
    pub fn shapes_the_play(&self) -> bool {
        self.shapes_the_search() || self.ladder.is_some()
    }

    fn read_setting(&mut self, name: &str, value: &str) -> Result<(), InputError> {
        let weight = || match value.replace('\u{2212}', "-").parse::<f64>() {
            Ok(number) if number.abs() <= LARGEST_WEIGHT => Ok::<_, InputError>(number),
            _ => refuse!("{} needs a number such as -1.5, up to a million, not {}", quoted(name), quoted(value)),
        };
        match (name, name.strip_prefix(SEARCH_PREFIX)) {
            ("game", _) => value.clone_into(&mut self.game),
            ("eval", _) => self.evaluation = Some(value.to_owned()),
            ("scale", _) => self.scale = weight()?,
            (_, Some("ranking")) => self.ranking = Some(Arc::new(value.parse()?)),
            (_, Some(parameter)) => self.search.push(Parameters::read(parameter, value)?),
            _ => self.terms.push((name.to_owned(), weight()?)),
        }
        Ok(())
    }

    fn check_whole(self) -> Result<Self, InputError> {
        if self.game.is_empty() {
            refuse!("it has no 'game' line");
        }
        if self.evaluation.is_none() && !self.terms.is_empty() {
            refuse!("it has weights but no 'eval' line");
        }
        if self.terms.is_empty() && (self.evaluation.is_some() || !self.shapes_the_play()) {
            refuse!("it has no weights");
        }
        if let Some((name, _)) = self.terms.iter().find(|(_, weight)| (weight * self.scale).abs() > LARGEST_WEIGHT) {
            refuse!("{} times the scale is over a million", quoted(name));
        }
        Ok(self)
    }
}

fn read_rung(rungs: &mut [Option<Rung>], level: &str, value: &str) -> Result<(), InputError> {
    let Some(rung) = level.parse().ok().and_then(|level: usize| rungs.get_mut(level)) else {
        refuse!("a ladder has the skill levels 0 to {}, not {}", FULL_SKILL - 1, quoted(level));
    };
    *rung = Some(value.parse()?);
    Ok(())
}

fn whole_ladder(rungs: &[Option<Rung>]) -> Result<Option<Arc<Ladder>>, InputError> {
    let given: Vec<_> = rungs.iter().flatten().copied().collect();
    match rungs.iter().position(Option::is_none) {
        Some(level) if !given.is_empty() => refuse!("its ladder lacks {SKILL_PREFIX}{level}"),
        _ => Ok(given.try_into().ok().map(|rungs| Arc::new(Ladder(rungs)))),
    }
}

impl FromStr for WeightsFile {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        if text.lines().nth(MOST_LINES).is_some() {
            refuse!("it has more than {MOST_LINES} lines");
        }
        let text = text.to_lowercase();
        let mut lines = (1..)
            .zip(text.lines())
            .map(|(number, line)| (number, line.split('#').next().unwrap_or("").split_whitespace().collect::<Vec<_>>()))
            .filter(|(_, words)| !words.is_empty());
        match lines.next().as_ref().map(|(_, words)| words.as_slice()) {
            Some([HEADER, VERSION]) => {}
            Some([HEADER, version]) => refuse!("it has format {}, and this release reads {VERSION}", quoted(version)),
            _ => refuse!("it is not a weights file, which starts with '{HEADER} {VERSION}'"),
        }
        let mut file = Self::blank("");
        let (mut seen, mut rungs) = (ahash::AHashSet::default(), [None; FULL_SKILL as usize]);
        while let Some((number, words)) = lines.next() {
            match words[..] {
                ["end"] => match lines.next() {
                    Some((number, _)) => refuse!("line {number}: nothing may follow 'end'"),
                    None => return Self { ladder: whole_ladder(&rungs)?, ..file }.check_whole(),
                },
                [name, _] if !seen.insert(name) => refuse!("line {number}: {} is given twice", quoted(name)),
                [name, value] => {
                    let read = match name.strip_prefix(SKILL_PREFIX) {
                        Some(level) => read_rung(&mut rungs, level, value),
                        None => file.read_setting(name, value),
                    };
                    read.map_err(|error| error.within(format!("line {number}")))?;
                }
                _ => refuse!("line {number}: expected a name and a value, not {}", quoted(&words.join(" "))),
            }
        }
        refuse!("it is cut off: the last line must be 'end'")
    }
}

impl Display for WeightsFile {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "{HEADER} {VERSION}\ngame {}", self.game)?;
        if let Some(evaluation) = &self.evaluation {
            writeln!(formatter, "eval {evaluation}\nscale {}", self.scale)?;
        }
        for (name, weight) in &self.terms {
            writeln!(formatter, "{name} {}", (weight * 1e4).round() / 1e4)?;
        }
        for (name, value) in &self.search {
            writeln!(formatter, "{SEARCH_PREFIX}{name} {value}")?;
        }
        if let Some(ranking) = &self.ranking {
            writeln!(formatter, "{SEARCH_PREFIX}ranking {ranking}")?;
        }
        for (level, rung) in self.ladder.iter().flat_map(|ladder| ladder.0.iter().enumerate()) {
            writeln!(formatter, "{SKILL_PREFIX}{level} {rung}")?;
        }
        writeln!(formatter, "end")
    }
}
