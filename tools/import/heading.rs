//! What stands above a game's moves, and which rules that leaves to try on them.

use anyhow::{Context, Result, ensure};

use super::Reader;
use super::items::Detail;
use crate::Position;
use crate::game::records::Verdict;
use crate::game::{MOST_SEATS, Spec, quoted};
use crate::tools::records::Ruleset;

pub(super) const NAME_THE_GAME: &str = "Name it with --game SPEC, or with a line 'Game: SPEC' above";

#[derive(Clone, Default)]
pub(super) struct Heading {
    /// The line of its first header, if it has any.
    pub line: Option<usize>,
    /// In lower case, with the names of the games whose own words the headers use.
    pub title: String,
    /// With its line.
    pub spec: Option<(usize, Spec)>,
    pub settings: Vec<(String, String)>,
    pub fen: Option<(usize, String)>,
    pub usual_spec: Option<&'static str>,
    pub names: [String; MOST_SEATS],
    /// Names that go by colour, each after it.
    pub colours: Vec<(String, String)>,
    /// Each with its line.
    pub verdicts: Vec<(usize, Verdict)>,
    pub has_result: bool,
    /// A result has ended the game before any move.
    pub is_closed: bool,
}

impl Heading {
    /// Takes a header, unless it says again what has been said, and so belongs to the next game.
    pub fn add(&mut self, line: usize, detail: &Detail) -> bool {
        match detail {
            Detail::Spec(spec, _) => match &self.spec {
                Some((_, earlier)) if earlier.name == spec.name && *spec == Spec::named(&spec.name) => {}
                Some((_, earlier)) if *earlier != Spec::named(&spec.name) && earlier != spec => return false,
                _ => self.spec = Some((line, spec.clone())),
            },
            Detail::Setting(key, _) if self.settings.iter().any(|(earlier, _)| earlier == key) => return false,
            Detail::Setting(key, value) => self.settings.push((key.clone(), value.clone())),
            Detail::Fen(..) if self.fen.is_some() => return false,
            Detail::Fen(fen, usual_spec) => (self.fen, self.usual_spec) = (Some((line, fen.clone())), *usual_spec),
            Detail::Name(seat, ..) if !self.names[*seat].is_empty() => return false,
            Detail::Name(seat, name, game) => {
                self.names[*seat].clone_from(name);
                self.title.extend(*game);
            }
            Detail::Colour(colour, ..) if self.colours.iter().any(|(earlier, _)| earlier == colour) => return false,
            Detail::Colour(colour, name, game) => {
                self.colours.push((colour.clone(), name.clone()));
                self.title += game;
            }
        }
        self.line.get_or_insert(line);
        true
    }

    pub fn has_players(&self) -> bool {
        !self.names.concat().is_empty() || !self.colours.is_empty()
    }

    /// The names by seat in a game.
    pub fn players(&self, position: &Position) -> Result<[String; MOST_SEATS]> {
        let (mut names, line) = (self.names.clone(), self.line.unwrap_or(1));
        for (colour, name) in &self.colours {
            let seat = position.picture().stage().sides.iter().position(|side| side.name.eq_ignore_ascii_case(colour));
            let seat = seat.with_context(|| {
                format!("line {line}: the headers name a player of {colour}, but the game has no such side")
            })?;
            ensure!(names[seat].is_empty() || names[seat] == *name, "line {line}: the headers give {colour} two names");
            names[seat].clone_from(name);
        }
        Ok(names)
    }

    pub fn fen(&self) -> Option<&str> {
        self.fen.as_ref().map(|(_, fen)| &**fen)
    }

    /// The rules that fit the headers: those that they name, or else some of the `usual` ones.
    pub fn candidates(&self, reader: &Reader, usual: &[Ruleset]) -> Result<Vec<Ruleset>> {
        let files = reader.required.as_ref().map(|rules| rules.files.clone()).unwrap_or_default();
        let open = |spec: &Spec| match usual.iter().find(|rules| rules.spec == *spec) {
            Some(rules) => Ok(rules.clone()),
            None => Ruleset::with_files(reader.registry, spec.clone(), files.clone()),
        };
        let mut candidates = match (&self.spec, &reader.required) {
            // A bare name leaves the settings to `--game`.
            (Some((_, spec)), Some(required)) if *spec == Spec::named(&required.spec.name) => vec![required.clone()],
            (Some((line, spec)), _) => vec![open(spec).with_context(|| format!("line {line}"))?],
            // A FEN leaves the settings open, and may fit no board but the likely game's own.
            (None, _) => {
                let likely = reader
                    .likely
                    .iter()
                    .filter(|likely| self.fen.is_some() && usual.iter().all(|rules| rules.spec != likely.spec));
                likely.chain(usual).cloned().collect()
            }
        };
        let line = self.line.unwrap_or(1);
        for (key, value) in &self.settings {
            let set = |rules: &Ruleset| {
                if rules.has_key(key) { open(&rules.spec.clone().with(key, value)) } else { Ok(rules.clone()) }
            };
            candidates = keep(&candidates, set, line)?;
            candidates.dedup_by(|one, other| one.spec == other.spec);
        }
        if let Some((line, fen)) = &self.fen {
            candidates = keep(&candidates, |rules| rules.set_up(Some(fen)).map(|_| rules.clone()), *line)?;
            if let Some(spec) = self.usual_spec.filter(|_| candidates.is_empty()) {
                candidates =
                    keep(&[open(&spec.parse()?)?], |rules| rules.set_up(Some(fen)).map(|_| rules.clone()), *line)?;
            }
            ensure!(
                !candidates.is_empty(),
                "line {line}: which game has the position {}? {NAME_THE_GAME}",
                quoted(fen)
            );
        }
        ensure!(!candidates.is_empty(), "line {line}: which game is this? {NAME_THE_GAME}");
        if let Some(last) = self.names.iter().rposition(|name| !name.is_empty()) {
            candidates.retain(|rules| rules.variant.start().seats() > last);
            ensure!(
                !candidates.is_empty(),
                "line {line}: the headers name a player {}, but the game has no such seat",
                last + 1
            );
        }
        // Where no rules have the colours, the game's end says so.
        if candidates.iter().any(|rules| self.players(&rules.variant.start()).is_ok()) {
            candidates.retain(|rules| self.players(&rules.variant.start()).is_ok());
        }
        Ok(candidates)
    }
}

/// The candidates that pass a step. Where there is only one, its fault is the text's.
fn keep<E: Into<anyhow::Error>>(
    candidates: &[Ruleset],
    step: impl Fn(&Ruleset) -> Result<Ruleset, E>,
    line: usize,
) -> Result<Vec<Ruleset>> {
    match candidates {
        [only] => Ok(vec![step(only).map_err(|error| error.into().context(format!("line {line}")))?]),
        _ => Ok(candidates.iter().filter_map(|rules| step(rules).ok()).collect()),
    }
}

/// Every game that its moves alone can fix, which leaves out those with many boards.
pub(super) fn usual_rules(reader: &Reader) -> Vec<Ruleset> {
    if let Some(required) = &reader.required {
        return vec![required.clone()];
    }
    let games = reader.registry.definitions().iter().filter(|game| !game.keys.contains(&"seed"));
    let specs = games.flat_map(|game| std::iter::once(&game.name).chain(game.records.guesses));
    let open =
        |spec: &&str| Ruleset::with_files(reader.registry, spec.parse().ok()?, std::collections::BTreeMap::new()).ok();
    specs.filter_map(open).chain(reader.likely.clone().filter(Ruleset::has_seeded_boards)).collect()
}
