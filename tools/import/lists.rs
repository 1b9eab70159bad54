//! Games written as lists of moves. The rules tell which game it is, and where one ends if nothing else does.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::replay::{Game, Replay};
use super::sheets::{Gap, Sheet, Word, scan};
use super::{Games, Reader};
use crate::game::{InputError, Spec, quoted};
use crate::tools::records::Ruleset;

/// Fewer legal moves than this do not show that a new game has begun: they may be a slip in the old one.
const FEWEST_MOVES: usize = 3;

pub(super) fn games<'a>(text: &str, reader: &'a Reader) -> Games<'a> {
    let usual = reader.required.clone().map_or_else(|| candidates(reader), |required| vec![required]);
    let mut likely = reader.likely.as_ref().map(|rules| rules.spec.name.clone());
    Box::new(scan(text, reader.registry).into_iter().flat_map(move |sheet| {
        let mut games = Vec::new();
        if let Err(error) = read_sheet(&sheet, reader, &usual, &mut likely, &mut games) {
            games.push(Err(error));
        }
        games
    }))
}

/// Every game that its moves alone can fix, which leaves out those with many boards.
fn candidates(reader: &Reader) -> Vec<Ruleset> {
    let mut specs = Vec::new();
    for game in reader.registry.definitions().iter().filter(|game| !game.keys.contains(&"seed")) {
        specs.push(Spec::named(game.name));
        if game.keys.contains(&"players") {
            specs.extend([3, 4].map(|players| Spec::named(game.name).with("players", players)));
        }
    }
    let open = |spec| Ruleset::with_files(reader.registry, spec, std::collections::BTreeMap::new()).ok();
    specs.into_iter().filter_map(open).chain(reader.likely.clone().filter(Ruleset::has_seeded_boards)).collect()
}

fn read_sheet(
    sheet: &Sheet,
    reader: &Reader,
    usual: &[Ruleset],
    likely: &mut Option<String>,
    games: &mut Vec<Result<Game>>,
) -> Result<()> {
    if let Some(fault) = &sheet.fault {
        bail!(fault.clone());
    }
    // A bare name leaves the settings to `--game`.
    let adds_nothing =
        |spec: &Spec| reader.required.as_ref().is_some_and(|rules| *spec == Spec::named(&rules.spec.name));
    let candidates = match &sheet.spec {
        Some((line, spec)) if !adds_nothing(spec) => {
            let files = reader.required.as_ref().map(|rules| rules.files.clone()).unwrap_or_default();
            vec![Ruleset::with_files(reader.registry, spec.clone(), files).with_context(|| format!("line {line}"))?]
        }
        _ => usual.to_vec(),
    };
    let list = List { sheet, candidates: fitting_the_fen(sheet, candidates)? };
    let mut first = 0;
    loop {
        let attempt = list.choose(first, likely.as_deref())?;
        *likely = Some(attempt.rules.spec.name.clone());
        first = attempt.end;
        let is_last = first == sheet.words.len();
        games.push(Ok(attempt.replay.finish(&sheet.names, sheet.verdict.filter(|_| is_last))));
        if is_last {
            return Ok(());
        }
    }
}

fn fitting_the_fen(sheet: &Sheet, mut candidates: Vec<Ruleset>) -> Result<Vec<Ruleset>> {
    let Some((line, fen)) = &sheet.fen else { return Ok(candidates) };
    if let [only] = &candidates[..] {
        only.set_up(Some(fen)).with_context(|| format!("line {line}"))?;
    }
    candidates.retain(|rules| rules.set_up(Some(fen)).is_ok());
    ensure!(!candidates.is_empty(), "line {line}: which game has the position {}? {NAME_THE_GAME}", quoted(fen));
    Ok(candidates)
}

const NAME_THE_GAME: &str = "Name it with --game SPEC, or with a line such as 'Game: filler:seed=7' above";

struct List<'a> {
    sheet: &'a Sheet,
    candidates: Vec<Ruleset>,
}

/// How far one game's rules get.
struct Attempt<'a> {
    rules: &'a Ruleset,
    replay: Replay,
    /// The first word that was not played.
    end: usize,
    fault: Option<InputError>,
}

impl List<'_> {
    fn play<'a>(&self, rules: &'a Ruleset, first: usize, end: usize) -> Result<Attempt<'a>> {
        let mut replay = Replay::new(rules, self.sheet.fen.as_ref().map(|(_, fen)| &**fen))?;
        for (index, Word { text, line, number, .. }) in (first..).zip(&self.sheet.words[first..end]) {
            if let Err(fault) = replay.play(text, *line, number.unwrap_or(index - first + 1)) {
                return Ok(Attempt { rules, replay, end: index, fault: Some(fault) });
            }
        }
        Ok(Attempt { rules, replay, end, fault: None })
    }

    /// The game that starts at a word, by the rules that get furthest.
    fn choose(&self, first: usize, likely: Option<&str>) -> Result<Attempt<'_>> {
        let words = &self.sheet.words;
        ensure!(!self.candidates.is_empty(), "which game is this? {NAME_THE_GAME}");
        let attempts = self.candidates.iter().map(|rules| self.play(rules, first, words.len()));
        let mut attempts = attempts.collect::<Result<Vec<_>>>()?;
        let furthest = attempts.iter().map(|attempt| attempt.end).max().unwrap_or(first);
        attempts.retain(|attempt| attempt.end == furthest);
        let line = words.get(first).map(|word| word.line).or(self.sheet.fen.as_ref().map(|fen| fen.0)).unwrap_or(1);
        let title = self.sheet.title.replace(['-', ' '], "");
        let named = attempts.iter().position(|attempt| title.contains(&attempt.rules.spec.name));
        let chosen = named.or_else(|| attempts.iter().position(|attempt| Some(&*attempt.rules.spec.name) == likely));
        if chosen.is_none() && attempts.len() > 1 && furthest == words.len() {
            let specs: Vec<_> = attempts.iter().map(|attempt| attempt.rules.spec.to_string()).collect();
            bail!("line {line}: this could be {}. {NAME_THE_GAME}", specs.join(" or "));
        }
        let attempt = attempts.remove(chosen.unwrap_or(0));
        let Some(fault) = &attempt.fault else { return Ok(attempt) };
        if let Some(next) = self.next_game(first, &attempt) {
            return self.play(attempt.rules, first, next);
        }
        ensure!(self.candidates.len() > 1, fault.clone());
        // Rules that get equally far each have their own reason, and any of them may be meant.
        attempts.insert(0, attempt);
        attempts.dedup_by_key(|attempt| &attempt.rules.spec.name);
        let reason = |attempt: &Attempt| Some(format!("{} (read as {})", attempt.fault.as_ref()?, attempt.rules.spec));
        let reasons = attempts.iter().filter_map(reason).collect::<Vec<_>>().join("; or ");
        Err(if furthest == first {
            anyhow!("{reasons}. Is it another game? {NAME_THE_GAME}")
        } else {
            anyhow!(reasons)
        })
    }

    /// Where another game began, if that explains why a word does not fit: at its paragraph, or at its line.
    fn next_game(&self, first: usize, attempt: &Attempt) -> Option<usize> {
        let words = &self.sheet.words;
        let start_of = |gap| (first + 1..=attempt.end).rev().find(|&index| words[index].gap >= gap);
        [Gap::BlankLine, Gap::Line].into_iter().filter_map(start_of).find(|&start| {
            let word = &words[start];
            let is_clear =
                word.gap == Gap::Title || (start == attempt.end && attempt.replay.position.outcome().is_some());
            // One move a line says nothing about where games end, and neither does one move a paragraph.
            let length =
                words[start + 1..].iter().take(FEWEST_MOVES).take_while(|next| next.gap < word.gap).count() + 1;
            let end = (attempt.end + 1).max(start + FEWEST_MOVES).min(words.len());
            let starts = |rules| self.play(rules, start, end).is_ok_and(|next| next.fault.is_none());
            word.number.is_none() && (is_clear || length >= FEWEST_MOVES) && self.candidates.iter().any(starts)
        })
    }
}
