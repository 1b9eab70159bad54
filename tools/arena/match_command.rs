//! The `match` command.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::folder::{Folder, Manifest, ManifestEngine};
use super::match_shards;
use super::runner::{MOST_STALE_ROUNDS, Plan, Runner};
use super::schedule::{Schedule, Tournament};
use super::session::{Patience, Session, Venue};
use super::summary::Summary;
use crate::Registry;
use crate::process::terminal;
use crate::tools::entrant::Entrant;
use crate::tools::halt::{Halt, INTERRUPTED};
use crate::tools::limit::{Limit, parse_timeout};
use crate::tools::openings::{Source, book};
use crate::tools::process::TrafficLog;
use crate::tools::records::Ruleset;
use crate::tools::shards::{Inputs, Job, Merger, Sharing};
use crate::tools::statistics::{Model, Sprt, Verdict};
use crate::tools::warn;

const USUAL_GAMES: usize = 100;
const MOST_ENGINES: usize = 32;
const TEST_FAILED: u8 = 3;
const TEST_UNDECIDED: u8 = 4;

#[derive(clap::Args)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag of the command line")]
pub(crate) struct MatchArguments {
    /// The game, with its settings after a colon
    #[arg(long, value_name = "SPEC")]
    game: String,
    /// An engine, as 'name=A cmd=PATH option.Level=easy'. Keys: name, cmd (this project's engine if left out), arg,
    /// dir, protocol (ugi, uci or uai), option.NAME, and one of tc, movetime, nodes and depth. Results are from the first engine's view
    #[arg(long = "engine", value_name = "WORDS", required = true)]
    engines: Vec<String>,
    /// Words that apply to every engine, such as 'option.Hash=16'
    #[arg(long, value_name = "WORDS")]
    each: Vec<String>,
    /// Games to play, rounded up to whole rounds [default: 100, or with --sprt as many as it takes]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    games: Option<u32>,
    /// Games to play at a time
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    concurrency: u16,
    /// Who meets whom when there are more than two engines
    #[arg(long, value_name = "KIND", value_enum, default_value_t)]
    tournament: Tournament,
    /// Stop when a test has decided whether the first engine is ELO0 or ELO1 stronger
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true, value_parser = parse_bounds)]
    sprt: Option<(f64, f64)>,
    /// What the bounds of --sprt measure
    #[arg(long, value_enum, default_value_t)]
    model: Model,

    /// A clock in seconds, as [MOVES/]BASE[+INCREMENT]
    #[arg(long, value_name = "1+0.01", value_parser = Limit::clock, group = "limit", help_heading = "Limits")]
    tc: Option<Limit>,
    /// Milliseconds for each move
    #[arg(long, value_name = "MS", value_parser = Limit::move_time, group = "limit", help_heading = "Limits")]
    movetime: Option<Limit>,
    /// Nodes for each move
    #[arg(long, value_name = "N", value_parser = Limit::nodes, group = "limit", help_heading = "Limits")]
    nodes: Option<Limit>,
    /// Depth for each move, in turns
    #[arg(long, value_name = "D", value_parser = Limit::depth, group = "limit", help_heading = "Limits")]
    depth: Option<Limit>,
    /// Milliseconds by which a move may overrun [default: 0 on a clock, 250 with movetime]
    #[arg(long, value_name = "MS", help_heading = "Limits")]
    margin: Option<u32>,
    /// Seconds after which an engine has hung [default: 10 to get ready, 30 for a move limited by nodes or depth]
    #[arg(long, value_name = "SECONDS", value_parser = parse_timeout, help_heading = "Limits")]
    timeout: Option<Duration>,

    /// Picks the openings, the boards and the engines' Seed
    #[arg(long, value_name = "S", default_value_t = 0, help_heading = "Openings")]
    seed: u64,
    /// A file with a FEN or a list of moves on each line, in place of random openings
    #[arg(long, value_name = "FILE", conflicts_with_all = ["opening_moves", "balance"], help_heading = "Openings")]
    openings: Option<PathBuf>,
    /// Random moves in an opening [default: two for each seat, or none on a fresh board]
    #[arg(long, value_name = "N", help_heading = "Openings")]
    opening_moves: Option<u8>,
    /// Pass over random openings that a short search scores further from zero than this
    #[arg(long, value_name = "CP", default_value_t = 200, help_heading = "Openings")]
    balance: u16,

    /// Keep the records in this folder
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    out: Option<PathBuf>,
    /// Go on with the match in DIR
    #[arg(long, requires = "out", help_heading = "Output")]
    resume: bool,
    /// Also write a file for each game, with the winner in its name, in DIR/games
    #[arg(long, requires = "out", help_heading = "Output")]
    game_files: bool,
    /// Keep all traffic with the engines in DIR/traffic.log, or without --out print it on standard error
    #[arg(long, help_heading = "Output")]
    log: bool,
    /// Print the summary as JSON
    #[arg(long, help_heading = "Output")]
    json: bool,

    #[command(flatten)]
    sharing: Sharing,
}

fn parse_bounds(text: &str) -> Result<(f64, f64)> {
    let number = |text: &str| text.trim().parse().ok();
    let bounds = text.split_once(',').and_then(|(elo0, elo1)| number(elo0).zip(number(elo1)));
    bounds.context("give two numbers, such as 0,5")
}

impl MatchArguments {
    pub fn run(&self, registry: &Registry, output: &mut dyn Write) -> Result<ExitCode> {
        if let Some(path) = self.openings.as_ref().filter(|_| self.sharing.is_on()) {
            ensure!(path.is_file(), "--openings must name a file that every shard can read, not {}", path.display());
        }
        let plan = self.plan(registry)?;
        ensure!(!(self.log && self.sharing.merges()), "a merge has no traffic to --log; give it to one --shard");
        self.sharing.warn_of_threads(Some(self.concurrency));
        let out = self.out.as_ref().filter(|_| self.sharing.shard.is_none());
        let folder = out.map(|path| Folder::open(path, self.game_files)).transpose()?;
        let stamps = plan.entrants.iter().map(Entrant::stamps).collect();
        if let Some(folder) = &folder {
            let mut inputs = Inputs::default();
            plan.entrants.iter().try_for_each(|entrant| inputs.add_entrant(entrant))?;
            folder.claim(&self.manifest(&plan), &inputs, self.resume)?;
        }
        let margin = self.margin.map(|margin| Duration::from_millis(margin.into()));
        let venue = Venue {
            entrants: &plan.entrants,
            stamps,
            patience: Patience { margin, timeout: self.timeout },
            halt: Halt::on_interrupt(),
            log: self.traffic_log(folder.as_ref())?,
        };
        if let Some(shard) = &self.sharing.shard {
            return match_shards::play(registry, &plan, &venue, (&self.job(&plan)?, shard), output);
        }
        let Some(ids) = roll_call(&venue, &plan.rules)? else { return Ok(INTERRUPTED.into()) };
        let mut runner = Runner::new(registry, &plan, &ids, folder.as_ref())?;
        if !self.sharing.merges() {
            runner.run(&venue)?;
            return self.report(&Summary::new(&plan, &ids, &runner, venue.halt.is_raised()), output);
        }
        let backlog = out.map(|folder| folder.join("shards.pending"));
        let mut merger = Merger::open(&self.sharing, self.job(&plan)?, backlog, self.resume, &venue.halt)?;
        let ending = match_shards::merge(&mut runner, &plan, &ids, &mut merger).and_then(|()| {
            let summary = Summary::new(&plan, &ids, &runner, merger.fell_short());
            self.report(&summary, &mut *self.sharing.report_to(output))
        });
        merger.finish(ending)
    }

    fn report(&self, summary: &Summary, output: &mut dyn Write) -> Result<ExitCode> {
        let text = if self.json { serde_json::to_string(summary)? + "\n" } else { summary.to_string() };
        output.write_all(text.as_bytes())?;
        if summary.exhausted {
            warn(format_args!(
                "the match ends because {MOST_STALE_ROUNDS} rounds in a row repeated earlier games; it needs more openings"
            ));
        }
        Ok(ExitCode::from(match summary.sprt.as_ref().map(|test| test.verdict) {
            _ if summary.interrupted => INTERRUPTED,
            None | Some(Verdict::Passed) => 0,
            Some(Verdict::Failed) => TEST_FAILED,
            Some(Verdict::Undecided) => TEST_UNDECIDED,
        }))
    }

    fn plan(&self, registry: &Registry) -> Result<Plan> {
        let rules = Ruleset::open(registry, &self.game).context("--game")?;
        ensure!(self.engines.len() <= MOST_ENGINES, "a match takes at most {MOST_ENGINES} engines");
        let limit = self.tc.or(self.movetime).or(self.nodes).or(self.depth);
        let entrants = Entrant::read_all(&self.engines, &self.each, limit)?;
        let schedule = Schedule::new(self.tournament, entrants.len(), rules.variant.start().seats());
        let sprt = self.sprt.map(|(elo0, elo1)| Sprt::new(self.model, elo0, elo1, schedule.seats)).transpose()?;
        ensure!(sprt.is_none() || entrants.len() == 2, "an SPRT compares two engines, not {}", entrants.len());
        let openings = match &self.openings {
            Some(path) => Source::Book(book::read(path, &rules)?),
            None => Source::Random { moves: self.opening_moves.map(usize::from), balance: self.balance.into() },
        };
        let games = self.games.map(|games| games as usize).or(sprt.is_none().then_some(USUAL_GAMES));
        let games = games.map(|games| games.next_multiple_of(schedule.games_per_round()));
        let concurrency = usize::from(self.concurrency).min(games.unwrap_or(usize::MAX));
        let is_timed = entrants.iter().any(|entrant| matches!(entrant.limit, Limit::Clock(_) | Limit::MoveTime(_)));
        if let Ok(cores) = std::thread::available_parallelism()
            && is_timed
            && !self.sharing.is_on()
            && concurrency > cores.get()
        {
            warn(format_args!("{concurrency} timed games at once on {cores} cores will rob the engines of time"));
        }
        Ok(Plan { rules, entrants, schedule, openings, seed: self.seed, games, sprt, concurrency })
    }

    fn traffic_log(&self, folder: Option<&Folder>) -> Result<Option<TrafficLog>> {
        let sink: Box<dyn Write + Send> = match folder {
            _ if !self.log => return Ok(None),
            Some(folder) => Box::new(folder.log()?),
            None => Box::new(terminal::stderr()),
        };
        Ok(Some(TrafficLog::new(sink)))
    }

    fn job(&self, plan: &Plan) -> Result<Job> {
        let (mut inputs, mut recipe) = (Inputs::new(&plan.rules)?, serde_json::to_value(self.manifest(plan))?);
        self.openings.iter().for_each(|path| inputs.add_file(path));
        for (index, entrant) in plan.entrants.iter().enumerate() {
            inputs.add_entrant(entrant)?;
            if entrant.is_own {
                recipe["engines"][index]["cmd"].take();
            }
        }
        Job::new("match", recipe, inputs)
    }

    fn manifest<'a>(&self, plan: &'a Plan) -> Manifest<'a> {
        let engine = |entrant: &'a Entrant| {
            let Entrant { name, program, protocol, options, limit, .. } = entrant;
            ManifestEngine { name, program, protocol: *protocol, options, limit: limit.to_string() }
        };
        Manifest {
            version: Manifest::VERSION,
            spec: plan.rules.spec.to_string(),
            files: &plan.rules.files,
            seed: plan.seed,
            tournament: self.tournament,
            openings: plan.openings.describe(),
            engines: plan.entrants.iter().map(engine).collect(),
        }
    }
}

/// Starts each engine once before any game, so that one that is late in the schedule cannot fail late. Returns what
/// they call themselves, unless the match was halted.
fn roll_call(venue: &Venue, rules: &Ruleset) -> Result<Option<Vec<String>>> {
    let mut ids = Vec::new();
    for entrant in 0..venue.entrants.len() {
        let Some(session) = Session::open(venue, entrant, rules)? else { return Ok(None) };
        let name = &session.entrant.name;
        for option in session.entrant.options.keys().filter(|option| !session.offers(option)) {
            warn(format_args!("{name} does not list the option {option}, and may ignore it"));
        }
        ids.push(session.id.clone());
        session.quit();
    }
    Ok(Some(ids))
}
