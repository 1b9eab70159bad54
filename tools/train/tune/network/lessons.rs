//! Positions from files of games, as a network's inputs with the expected result that it should give.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::super::samples::{HELD_OUT_ONE_IN, Verdict, targets};
use crate::Registry;
use crate::eval::expected_result;
use crate::game::{Layout, mix};
use crate::tools::halt::Halt;
use crate::tools::records::Ruleset;
use crate::tools::train::data::{PlayedGame, Reader};

/// What the games say counts this much beside a true result. It tells an easy draw from one that hangs by a thread.
const PRACTICE_SHARE: f32 = 0.3;

pub(super) struct Lessons {
    pub game: &'static str,
    pub layout: &'static Layout,
    tables: Option<String>,
    /// Each position's words, and in the next fields the rest of it.
    pub words: Vec<u64>,
    pub counts: Vec<i16>,
    pub heads: Vec<u8>,
    /// Only where there are tables may a position be without one, until they are consulted.
    pub targets: Vec<Option<f32>>,
    pub training: Vec<usize>,
    pub held_out: Vec<usize>,
    games: usize,
    /// Tells these games from any others.
    pub fingerprint: u64,
}

fn layout_of(rules: &Ruleset) -> Result<&'static Layout> {
    rules.variant.start().layout().with_context(|| format!("no network can judge {}", rules.spec))
}

impl Lessons {
    pub fn new(rules: &Ruleset, tables: Option<&str>) -> Result<Self> {
        let (game, layout) = (rules.variant.start().game_name(), layout_of(rules)?);
        if let Some(folder) = tables {
            // Asking about no position finds a missing file before the games are read.
            layout.teacher.with_context(|| format!("--tables: {game} has none"))?(folder, &[], &|| false)?;
        }
        Ok(Self {
            game,
            layout,
            tables: tables.map(str::to_owned),
            words: Vec::new(),
            counts: Vec::new(),
            heads: Vec::new(),
            targets: Vec::new(),
            training: Vec::new(),
            held_out: Vec::new(),
            games: 0,
            fingerprint: 0,
        })
    }

    /// Adds a file's games, or some of them if halted.
    pub fn read(&mut self, path: &Path, registry: &Registry, lookahead: f64, halt: &Halt) -> Result<()> {
        let (mut reader, place) = (Reader::open(path)?, || path.display().to_string());
        let rules = reader.header.rules(registry).with_context(place)?;
        let held = rules.variant.start().game_name();
        ensure!(held == self.game, "{} holds games of {held}, not of {}", path.display(), self.game);
        layout_of(&rules).with_context(place)?;
        while let Some(game) = reader.next_game()?.filter(|_| !halt.is_raised()) {
            self.add(&game, registry, &rules, lookahead).with_context(place)?;
        }
        Ok(())
    }

    fn add(&mut self, game: &PlayedGame, registry: &Registry, rules: &Ruleset, lookahead: f64) -> Result<()> {
        let (mut verdicts, mut kept) = (Vec::<Verdict>::new(), Vec::new());
        game.replay(registry, rules, |position, ply| {
            self.fingerprint = mix(self.fingerprint ^ position.key()).wrapping_add(ply.score.unwrap_or(0) as u64);
            if position.is_settled() && (ply.score.is_some() || self.tables.is_some()) {
                let inputs = position.inputs();
                self.words.extend(&inputs.words[..self.layout.words]);
                self.counts.extend(&inputs.counts[..self.layout.counts]);
                self.heads.push(inputs.head as u8);
                kept.push(verdicts.len());
            }
            verdicts.push((position.seat(), ply.score.map(|score| expected_result(score.into()))));
        })?;
        self.games += 1;
        let places = if self.games.is_multiple_of(HELD_OUT_ONE_IN) { &mut self.held_out } else { &mut self.training };
        places.extend(self.targets.len()..self.heads.len());
        let by_seat = [0, 1].map(|seat| targets(&verdicts, game.outcome, seat, 2, lookahead));
        self.targets.extend(kept.into_iter().map(|ply| by_seat[verdicts[ply].0][ply].map(|target| target as f32)));
        Ok(())
    }

    pub fn consult_tables(&mut self, halt: &Halt) -> Result<()> {
        let Some((folder, teacher)) = self.tables.as_ref().zip(self.layout.teacher) else { return Ok(()) };
        for (target, truth) in self.targets.iter_mut().zip(teacher(folder, &self.words, &|| halt.is_raised())?) {
            *target = Some(truth + PRACTICE_SHARE * (target.unwrap_or(truth) - truth));
        }
        Ok(())
    }
}
