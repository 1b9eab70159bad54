//! The opening of each round.

pub(crate) mod book;
mod screen;

use std::sync::Arc;

use ahash::{AHashMap, AHashSet};
use anyhow::{Context, Result};

use crate::game::{Random, mix};
use crate::tools::records::{Opening, Ruleset};
use crate::{Position, Registry};
use screen::Screen;

/// Candidates that are judged before the most even of them will do.
const MOST_JUDGED: usize = 12;
/// Candidates that are drawn before a repeated opening will do.
const MOST_DRAWS: usize = 200;
/// Unless the user fixed its length, an opening gains a move after this many repeats.
const REPEATS_PER_MOVE: usize = 4;

/// Where openings come from.
pub(crate) enum Source {
    Random { moves: Option<usize>, balance: i32 },
    Book(Vec<Opening>),
}

impl Source {
    /// How many rounds it takes to try all that it offers. A random one repeats itself only when it finds nothing new.
    pub fn rounds_to_try_all(&self) -> usize {
        if let Self::Book(openings) = self { openings.len() } else { 0 }
    }

    /// Tells this source from any other.
    pub fn describe(&self) -> String {
        match self {
            Self::Random { moves: None, balance } => format!("random, within {balance} cp"),
            Self::Random { moves: Some(moves), balance } => format!("{moves} random moves, within {balance} cp"),
            Self::Book(openings) => {
                let words = openings.iter().flat_map(|opening| opening.fen.iter().chain(&opening.moves));
                let hash = words.flat_map(|word| word.bytes()).fold(0, |hash, byte| mix(hash ^ u64::from(byte)));
                format!("{} from a file, fingerprint {hash:016x}", openings.len())
            }
        }
    }
}

/// What the games of one round start from.
pub(crate) struct Start {
    pub rules: Ruleset,
    pub opening: Opening,
    /// After the opening.
    pub position: Position,
    /// For the engines' own random choices.
    pub seed: u64,
}

/// Makes the rounds' openings in order. Each depends on the match's seed and the earlier openings alone.
pub(crate) struct Openings<'a> {
    registry: &'a Registry,
    rules: &'a Ruleset,
    source: &'a Source,
    seed: u64,
    screen: Screen,
    /// The spec and opening of rounds that an earlier run began. They are neither searched for again, nor changed by
    /// a new evaluation in the middle of a rotation.
    recorded: AHashMap<usize, (String, Opening)>,
    used: AHashSet<u64>,
    next_round: usize,
    current: Option<Arc<Start>>,
    /// Whether two rounds so far start from one position.
    pub has_repeated: bool,
}

impl<'a> Openings<'a> {
    pub fn new(registry: &'a Registry, rules: &'a Ruleset, source: &'a Source, seed: u64) -> Result<Self> {
        let screen = Screen::new()?;
        let (recorded, used) = (AHashMap::new(), AHashSet::new());
        Ok(Self {
            registry,
            rules,
            source,
            seed,
            screen,
            recorded,
            used,
            next_round: 0,
            current: None,
            has_repeated: false,
        })
    }

    pub fn remember(&mut self, round: usize, spec: String, opening: Opening) {
        self.recorded.entry(round).or_insert((spec, opening));
    }

    /// Only for openings that come from a book or are remembered, since a drawn one depends on those before it.
    pub fn skip_to(&mut self, round: usize) {
        self.next_round = round;
    }

    /// Rounds must be asked for in order.
    pub fn of_round(&mut self, round: usize) -> Result<Arc<Start>> {
        while self.next_round <= round {
            let start = self.next().with_context(|| format!("the opening of round {}", self.next_round + 1))?;
            self.has_repeated |= !self.used.insert(start.position.key());
            self.current = Some(Arc::new(start));
            self.next_round += 1;
        }
        Ok(self.current.clone().expect("the loop has run at least once"))
    }

    fn next(&mut self) -> Result<Start> {
        let mut random = Random::new(mix(self.seed).wrapping_add(self.next_round as u64));
        let seed = random.bits();
        let (rules, opening) = match (self.recorded.remove(&self.next_round), self.source) {
            (Some((spec, opening)), _) => {
                (Ruleset::with_files(self.registry, spec.parse()?, self.rules.files.clone())?, opening)
            }
            (None, Source::Book(openings)) => (self.rules.clone(), openings[self.next_round % openings.len()].clone()),
            (None, &Source::Random { moves, balance }) => return self.draw_even(&mut random, moves, balance, seed),
        };
        let position = rules.variant.position(opening.fen.as_deref(), &opening.moves)?;
        Ok(Start { rules, opening, position, seed })
    }

    fn draw_even(&mut self, random: &mut Random, moves: Option<usize>, balance: i32, seed: u64) -> Result<Start> {
        let (mut best, mut repeated): (Option<(i32, Start)>, _) = (None, None);
        let (mut judged, mut repeats) = (0, 0);
        let usual = if draws_boards(self.rules) { 0 } else { 2 * self.rules.variant.start().seats() };
        for _ in 0..MOST_DRAWS {
            let length = moves.unwrap_or(usual + repeats / REPEATS_PER_MOVE);
            let Some(start) = random_start(self.registry, self.rules, random, length, seed)? else { continue };
            if self.used.contains(&start.position.key()) {
                repeats += 1;
                repeated = Some(start);
                continue;
            }
            let tilt = self.screen.tilt(&start.position)?;
            if best.as_ref().is_none_or(|&(least, _)| tilt < least) {
                best = Some((tilt, start));
            }
            judged += 1;
            if tilt <= balance || judged == MOST_JUDGED {
                break;
            }
        }
        best.map(|(_, start)| start).or(repeated).context("random moves keep ending the game; lower --opening-moves")
    }
}

/// A spec that names its seed keeps its board.
fn draws_boards(rules: &Ruleset) -> bool {
    rules.has_seeded_boards() && rules.spec.get("seed").is_none()
}

/// Plays at least `length` random moves, up to the start of a turn. None if they end the game.
pub(crate) fn random_start(
    registry: &Registry,
    rules: &Ruleset,
    random: &mut Random,
    length: usize,
    seed: u64,
) -> Result<Option<Start>> {
    let rules = if draws_boards(rules) {
        let spec = rules.spec.clone().with("seed", random.bits() >> 33);
        Ruleset::with_files(registry, spec, rules.files.clone())?
    } else {
        rules.clone()
    };
    let (mut position, mut opening) = (rules.variant.start(), Opening::default());
    while position.outcome().is_none() {
        if opening.moves.len() >= length && position.is_settled() {
            return Ok(Some(Start { rules, opening, position, seed }));
        }
        let legal = position.legal_moves();
        let action = legal[random.below(legal.len())];
        opening.moves.push(position.write_move(action));
        position.play_unchecked(action);
    }
    Ok(None)
}
