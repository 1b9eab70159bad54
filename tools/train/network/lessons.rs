//! Positions from files of games, as a network's inputs with the results that it should expect. They wait in a
//! scratch file, so memory does not grow with them.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::Path;

use ahash::AHashSet;
use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use crate::eval::network::Sight;
use crate::eval::{centipawns, expected_result};
use crate::game::{Inputs, MOST_SEATS, Seat, mix};
use crate::tools::halt::Halt;
use crate::tools::records::Ruleset;
use crate::tools::train::play::result_for;
use crate::tools::train::targets::{HELD_OUT_ONE_IN, Verdict, targets};
use crate::tools::training_games::{PlayedGame, Reader};
use crate::{Position, Registry};

/// What the games say counts this much beside a true result. It tells an easy draw from one that hangs by a thread.
const PRACTICE_SHARE: f32 = 0.3;
/// The lessons that are read from the disk at once.
const BLOCK: usize = 256;
/// The games that are turned into lessons at once.
const GAMES_AT_ONCE: usize = 128;
/// Tables answer many positions far faster than a few, since like ones share the blocks that they decode.
const QUESTION_BYTES: usize = 48 << 20;
/// Stands for a target that only the tables will give.
const NO_TARGET: u16 = u16::MAX;
const CERTAIN: f32 = (u16::MAX - 1) as f32;

/// One position: its words, its counts, a target for each output, its head and its mover.
#[derive(Clone, Copy)]
pub(super) struct Lesson<'a> {
    words: &'a [u8],
    counts: &'a [u8],
    rest: &'a [u8],
}

fn outputs(sight: &Sight) -> usize {
    if sight.seats == 2 { 1 } else { sight.seats }
}

pub(super) fn size(sight: &Sight) -> usize {
    8 * sight.words + 2 * (sight.counts + outputs(sight) + 1)
}

/// A target that is not a number is left to the tables.
pub(super) fn put(bytes: &mut Vec<u8>, sight: &Sight, inputs: &Inputs, mover: Seat, targets: [f32; MOST_SEATS]) {
    let coded = |target: f32| if target.is_nan() { NO_TARGET } else { (target * CERTAIN).round() as u16 };
    bytes.extend(inputs.words[..sight.words].iter().flat_map(|word| word.to_le_bytes()));
    bytes.extend(inputs.counts[..sight.counts].iter().flat_map(|count| count.to_le_bytes()));
    bytes.extend(targets[..outputs(sight)].iter().flat_map(|&target| coded(target).to_le_bytes()));
    bytes.extend([inputs.head as u8, mover as u8]);
}

impl<'a> Lesson<'a> {
    #[inline(always)]
    pub fn new(bytes: &'a [u8], sight: &Sight) -> Self {
        let (words, rest) = bytes.split_at(8 * sight.words);
        let (counts, rest) = rest.split_at(2 * sight.counts);
        Self { words, counts, rest }
    }

    #[inline(always)]
    pub fn words(self) -> impl Iterator<Item = u64> {
        self.words.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word))
    }

    #[inline(always)]
    pub fn counts(self) -> impl Iterator<Item = i16> {
        self.counts.as_chunks().0.iter().map(|&count| i16::from_le_bytes(count))
    }

    /// Past the network's outputs they mean nothing.
    #[inline(always)]
    pub fn targets(self) -> [f32; MOST_SEATS] {
        let coded = self.rest.as_chunks().0;
        std::array::from_fn(|output| {
            coded.get(output).map_or(0.0, |&target| f32::from(u16::from_le_bytes(target)) / CERTAIN)
        })
    }

    pub fn head(self) -> usize {
        self.rest[self.rest.len() - 2].into()
    }

    pub fn mover(self) -> Seat {
        self.rest[self.rest.len() - 1].into()
    }
}

/// A position's key and score, for the fingerprint.
type Mark = (u64, u64);

/// How games become lessons.
pub(crate) struct Teaching<'a> {
    pub registry: &'a Registry,
    pub game: &'static str,
    pub sight: &'a Sight,
    /// See [`targets`].
    pub lookahead: f64,
    /// How much of a game's result is replaced by one that follows from its final margin.
    pub margin_share: f64,
    /// By how much each score's distance from an even game is multiplied.
    pub sharpness: f64,
    /// A folder of tables with true results.
    pub tables: Option<&'a str>,
    pub threads: &'a rayon::ThreadPool,
}

/// Some lessons in a row.
#[derive(Clone, Copy)]
pub(crate) struct Block<'a> {
    file: &'a File,
    start: u64,
    pub(super) length: usize,
}

impl Block<'_> {
    /// Puts their lessons in place of what `bytes` holds.
    pub(super) fn read_all(blocks: &[Self], bytes: &mut Vec<u8>) -> Result<()> {
        bytes.resize(blocks.iter().map(|block| block.length).sum(), 0);
        let mut rest = &mut bytes[..];
        for &Self { mut file, start, length } in blocks {
            let part = rest.split_off_mut(..length).expect("there is room for all");
            file.seek(SeekFrom::Start(start))
                .and_then(|_| file.read_exact(part))
                .context("cannot read the scratch file")?;
        }
        Ok(())
    }
}

/// A scratch file, which goes when the program does, and the lessons that have yet to reach it.
struct Shelf {
    file: File,
    length: u64,
    waiting: Vec<u8>,
}

pub(crate) struct Lessons {
    /// To train on, and held out.
    shelves: [Shelf; 2],
    size: usize,
    games: usize,
    /// Tells these games from any others.
    pub fingerprint: u64,
}

impl Lessons {
    /// Its scratch files lie in `folder`, since the system's own may be small or in memory.
    pub fn new(folder: &Path, sight: &Sight) -> Result<Self> {
        let shelf = || {
            let file = tempfile::tempfile_in(folder).with_context(|| format!("cannot write in {}", folder.display()));
            file.map(|file| Shelf { file, length: 0, waiting: Vec::new() })
        };
        Ok(Self { shelves: [shelf()?, shelf()?], size: size(sight), games: 0, fingerprint: 0 })
    }

    pub fn count(&self, held_out: bool) -> usize {
        self.shelves[usize::from(held_out)].length as usize / self.size
    }

    pub fn blocks(&self, held_out: bool) -> impl Iterator<Item = Block<'_>> {
        let (Shelf { file, length, .. }, step) = (&self.shelves[usize::from(held_out)], BLOCK * self.size);
        (0..*length).step_by(step).map(move |start| Block { file, start, length: step.min((length - start) as usize) })
    }

    /// Adds a file's games, or some of them if halted.
    pub fn read(&mut self, path: &Path, teaching: &Teaching, halt: &Halt) -> Result<()> {
        let (mut reader, place) = (Reader::open(path)?, || path.display().to_string());
        let rules = reader.header.rules(teaching.registry).with_context(place)?;
        let start = rules.variant.start();
        ensure!(
            start.game_name() == teaching.game,
            "{} holds games of {}, not of {}",
            place(),
            start.game_name(),
            teaching.game
        );
        let is_alike = |sight: Sight| (sight.frame, sight.seats) == (teaching.sight.frame, teaching.sight.seats);
        ensure!(
            start.sight().is_some_and(is_alike),
            "{}: one network cannot judge {} and the other games",
            place(),
            rules.spec
        );
        loop {
            let games = std::iter::from_fn(|| reader.next_game().transpose())
                .take(GAMES_AT_ONCE)
                .collect::<Result<Vec<_>>>()?;
            let is_last = games.len() < GAMES_AT_ONCE || halt.is_raised();
            let taught = teaching
                .threads
                .install(|| games.par_iter().map(|game| teaching.teach(game, &rules)).collect::<Result<Vec<_>>>());
            for (bytes, marks) in taught.with_context(place)? {
                self.games += 1;
                self.fingerprint =
                    marks.iter().fold(self.fingerprint, |hash, &(key, score)| mix(hash ^ key).wrapping_add(score));
                self.shelves[usize::from(self.games.is_multiple_of(HELD_OUT_ONE_IN))].waiting.extend(bytes);
            }
            for shelf in &mut self.shelves {
                if is_last || teaching.tables.is_none() || shelf.waiting.len() >= QUESTION_BYTES {
                    teaching.consult_tables(&mut shelf.waiting, halt)?;
                    let written = shelf.file.seek(SeekFrom::End(0)).and_then(|_| shelf.file.write_all(&shelf.waiting));
                    written.with_context(|| format!("cannot write the positions of {} to a scratch file", place()))?;
                    shelf.length += std::mem::take(&mut shelf.waiting).len() as u64;
                }
            }
            if is_last {
                return Ok(());
            }
        }
    }
}

impl Teaching<'_> {
    /// A game's lessons, and its positions' marks.
    fn teach(&self, game: &PlayedGame, rules: &Ruleset) -> Result<(Vec<u8>, Vec<Mark>)> {
        let (mut verdicts, mut kept, mut marks) = (Vec::<Verdict>::new(), Vec::new(), Vec::new());
        let even = f64::from(centipawns(1.0 / self.sight.seats as f64));
        let mut seen = AHashSet::with_capacity(game.plies.len());
        let end = game.replay(self.registry, rules, |position, ply| {
            marks.push((position.key(), ply.score.unwrap_or(0) as u64));
            // A game that goes round in circles would drown the others.
            if position.is_settled() && (ply.score.is_some() || self.tables.is_some()) && seen.insert(position.key()) {
                kept.push((verdicts.len(), position.inputs(self.sight)));
            }
            let expected = |score: i32| expected_result(even + self.sharpness * (f64::from(score) - even));
            verdicts.push((position.seat(), ply.score.map(expected)));
        })?;
        let seats = self.sight.seats;
        let by_seat: Vec<_> = (0..seats)
            .map(|seat| targets(&verdicts, self.result(game, &end, seat), seat, seats, self.lookahead))
            .collect();
        let mut bytes = Vec::new();
        for (ply, inputs) in kept {
            let mover = verdicts[ply].0;
            let targets = std::array::from_fn(|role| {
                by_seat[(mover + role) % seats][ply].map_or(f32::NAN, |target| target as f32)
            });
            if self.tables.is_some() || targets[..outputs(self.sight)].iter().all(|target| !target.is_nan()) {
                put(&mut bytes, self.sight, &inputs, mover, targets);
            }
        }
        Ok((bytes, marks))
    }

    /// A wide margin says more than a narrow one about the positions before it.
    fn result(&self, game: &PlayedGame, end: &Position, seat: Seat) -> f64 {
        let (scores, result) = (end.scores(), result_for(game.outcome, seat, end.seats()));
        let (least, whole) = (scores.iter().copied().min().unwrap_or(0).min(0), scores.len() as i32);
        let total = scores.iter().sum::<i32>() - whole * least;
        let by_margin = if total > 0 { f64::from(scores[seat] - least) / f64::from(total) } else { result };
        // Where the scores do not decide the game, they must not turn its result round.
        let agrees = (by_margin - 1.0 / f64::from(whole)) * (result - 1.0 / f64::from(whole)) > 0.0;
        if agrees { result + self.margin_share * (by_margin - result) } else { result }
    }

    fn consult_tables(&self, bytes: &mut [u8], halt: &Halt) -> Result<()> {
        let Some((folder, teacher)) = self.tables.zip(self.sight.teacher) else { return Ok(()) };
        let words: Vec<_> =
            bytes.chunks(size(self.sight)).flat_map(|lesson| Lesson::new(lesson, self.sight).words()).collect();
        for (lesson, truth) in bytes.chunks_mut(size(self.sight)).zip(teacher(folder, &words, &|| halt.is_raised())?) {
            let [.., target, _] = lesson.as_chunks_mut().0 else { unreachable!("a lesson has a target") };
            let practice = Some(u16::from_le_bytes(*target))
                .filter(|&coded| coded != NO_TARGET)
                .map_or(truth, |coded| f32::from(coded) / CERTAIN);
            *target = (((truth + PRACTICE_SHARE * (practice - truth)) * CERTAIN).round() as u16).to_le_bytes();
        }
        Ok(())
    }
}
