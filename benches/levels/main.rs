//! Measures a game's skill levels, for `docs/levels.md`.
//!
//!     cargo bench --bench levels -- steps|seats|habits SPEC SECONDS [PLAYER_FILE]
//!
//! Each match has 400 games, or as many whole rotations as begin within the seconds.

mod habits;

use std::time::{Duration, Instant};

use habits::Habits;
use plyforge::eval::{FULL_SKILL, PlayerFile, centipawns};
use plyforge::game::mix;
use plyforge::{Level, Limits, Options, Outcome, Position, Registry, Searcher};

const MOST_GAMES: usize = 400;
/// Level 20 has no limit of its own, so it gets so many times the nodes of level 19.
const FULL_SKILL_NODES: u64 = 3;

struct Arena {
    spec: String,
    time: Duration,
    options: Options,
    registry: Registry,
}

/// The first player's results from each seat: a win is 1, and all seats share a draw.
struct Results(Vec<Vec<f64>>);

/// The mean, and half of its 95% interval.
fn mean(results: &[f64]) -> (f64, f64) {
    let count = results.len() as f64;
    let mean = results.iter().sum::<f64>() / count;
    // A win and a loss more keep a short clean sweep from looking sure.
    let squares: f64 = results.iter().chain(&[0.0, 1.0]).map(|result| (result - mean).powi(2)).sum();
    (mean, 1.96 * (squares / (count + 1.0) / count).sqrt())
}

impl Results {
    /// With more seats, one player's odds against each of the others.
    fn elo(&self) -> (i32, i32) {
        let (all, others) = (self.0.concat(), self.0.len() as f64 - 1.0);
        let (score, error) = mean(&all);
        let score = score.clamp(0.5 / all.len() as f64, 1.0 - 0.5 / all.len() as f64);
        let elo = centipawns(score * others / (score * others + 1.0 - score));
        (elo, (error * 400.0 / std::f64::consts::LN_10 / (score * (1.0 - score))) as i32)
    }
}

impl Arena {
    fn skill(&self, skill_level: u8) -> Options {
        Options { skill_level, ..self.options.clone() }
    }

    fn classic(&self, level: Level) -> Options {
        Options { level, player: None, ..self.options.clone() }
    }

    /// A new board where the game has many.
    fn start(&self, number: u64) -> Position {
        let separator = if self.spec.contains(':') { ',' } else { ':' };
        let seeded = self.registry.open(&format!("{}{separator}seed={number}", self.spec));
        seeded.or_else(|_| self.registry.open(&self.spec)).expect("the spec").start()
    }

    /// The first player takes each seat in turn, and the second has the others. `watch` sees each game's positions.
    fn play(&self, players: [&Options; 2], mut watch: impl FnMut(&[Position], usize)) -> Results {
        let (started, start) = (Instant::now(), self.start(0));
        let (seats, top) = (start.seats(), self.skill(FULL_SKILL - 1).resolve(&start).settings.skill.expect("a rung"));
        let full_limits = Limits::nodes(FULL_SKILL_NODES * u64::from(top.nodes));
        let mut searchers: Vec<_> = (0..seats).map(|_| Searcher::new(move || started.elapsed())).collect();
        let mut results = vec![Vec::new(); seats];
        for number in (1..=MOST_GAMES.div_ceil(seats) as u64).take_while(|_| started.elapsed() < self.time) {
            for (own, results) in results.iter_mut().enumerate() {
                for (seat, searcher) in searchers.iter_mut().enumerate() {
                    let seed = mix(number << 8 | (own << 4 | seat) as u64) >> 1;
                    searcher
                        .set_options(Options { seed, ..players[usize::from(seat != own)].clone() })
                        .expect("options");
                    searcher.forget();
                }
                let mut game = vec![self.start(number)];
                while let Some(position) = game.last().filter(|position| position.outcome().is_none()) {
                    let searcher = &mut searchers[position.seat()];
                    let is_endless = searcher.resolve(position).capped(Limits::default()).is_endless();
                    let search = searcher.prepare(position, if is_endless { full_limits } else { Limits::default() });
                    game.push(position.after(search.for_the_move_alone().run().expect("a move").best_move()));
                }
                watch(&game, own);
                results.push(match game[game.len() - 1].outcome() {
                    Some(Outcome::Win(winner)) => f64::from(winner == own),
                    _ => 1.0 / seats as f64,
                });
            }
        }
        Results(results)
    }

    /// Level 0 against random movers, and each level against the one below.
    fn steps(&self) {
        let results = self.play([&self.skill(0), &self.classic(Level::Random)], |_, _| {}).0.concat();
        let (score, error) = mean(&results);
        println!("level 0 against random: {:.1}% ± {:.1} in {} games", 100.0 * score, 100.0 * error, results.len());
        for level in 1..=FULL_SKILL {
            let results = self.play([&self.skill(level), &self.skill(level - 1)], |_, _| {});
            let (elo, error) = results.elo();
            println!("level {level}: {elo:+} ± {error} Elo in {} games", results.0.concat().len());
        }
    }

    /// What a seat scores among its equals, and with four levels more.
    fn seats(&self) {
        for level in (0..FULL_SKILL).step_by(4) {
            let [equal, higher] =
                [0, 4].map(|more| self.play([&self.skill(level + more), &self.skill(level)], |_, _| {}));
            for (seat, (equal, higher)) in (1..).zip(equal.0.iter().zip(&higher.0)) {
                let [before, after] = [equal, higher].map(|results| {
                    format!("{:.0}% ± {:.0} in {}", 100.0 * mean(results).0, 100.0 * mean(results).1, results.len())
                });
                println!("seat {seat} against level {level}: {before}; with four more {after}");
            }
        }
    }

    /// Every player meets level 8, so that all face the same threats.
    fn habits(&self) {
        let skills = [0, 2, 4, 8, 12, 16].map(|level| (format!("level {level}"), self.skill(level)));
        let classics = [Level::Random, Level::Easy, Level::Medium, Level::Hard];
        for (name, player) in
            skills.into_iter().chain(classics.map(|level| (format!("{level:?}"), self.classic(level))))
        {
            let mut habits = Habits::default();
            let games = self.play([&player, &self.skill(8)], |game, seat| habits.watch(game, seat)).0.concat().len();
            println!("{name}, {games} games: {habits}");
        }
    }
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let [measure, spec, seconds, player @ ..] = &words[..] else {
        return eprintln!("give steps, seats or habits, a game, the seconds for each match, and any player's file");
    };
    let read = |path| PlayerFile::read(&std::fs::read(path).expect("the player's file")).expect("a player");
    let options = Options { hash_mebibytes: 2, player: player.first().map(read), ..Options::default() };
    let time = Duration::from_secs_f64(seconds.parse().expect("the seconds"));
    let arena = Arena { spec: spec.clone(), time, options, registry: Registry::built_in() };
    match measure.as_str() {
        "steps" => arena.steps(),
        "seats" => arena.seats(),
        "habits" => arena.habits(),
        other => eprintln!("there is no measure {other}"),
    }
}
