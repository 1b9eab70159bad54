//! An engine in a child process that answers questions about any position, and is started again after a failure.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use tempfile::NamedTempFile;

use super::{Adviser, Findings, Listener, Question};
use crate::game::Spec;
use crate::protocol::{Command, Dialect, Reply};
use crate::tools::entrant::Description;
use crate::tools::halt::Halt;
use crate::tools::import::ReplayedGame;
use crate::tools::process::{Moment, NoLine, Process, Program, excerpt};
use crate::tools::records::{Ruleset, play_and_spell};
use crate::tools::wire;

const TIME_TO_GET_READY: Duration = Duration::from_secs(15);
/// How long an engine may go on after its time is up or it was told to stop.
const GRACE: Duration = Duration::from_secs(5);
/// Far more than any engine needs, so that only one that hangs is stopped.
const MOST_MILLISECONDS_PER_NODE: i64 = 10;
/// How often a search looks whether it is still wanted, and the pause after which its lines are passed on.
const PULSE: Duration = Duration::from_millis(20);

/// The engine that the user chose on the command line.
#[derive(Clone)]
pub(crate) struct Launch {
    program: Program,
    options: BTreeMap<String, String>,
}

impl Launch {
    /// Takes a program's path, or words as `match --engine` does.
    pub fn read(words: Option<&str>) -> Result<Self> {
        let mut description = Description::default();
        let path = words.filter(|words| !words.contains('=') || Path::new(words).is_file());
        if let Some(words) = words.filter(|_| path.is_none()) {
            description.read(words).context("--engine")?;
        }
        let program =
            path.map_or_else(|| description.program(), |path| Program { cmd: path.into(), ..Program::default() });
        Ok(Self { program, options: description.options })
    }
}

pub(crate) struct Analyst {
    launch: Launch,
    running: Option<Running>,
}

struct Running {
    process: Process,
    name: String,
    /// The options that the engine lists, in lower case, each with its value once that was set.
    options: BTreeMap<String, Option<String>>,
    game: Option<(Spec, BTreeMap<String, String>)>,
}

impl Analyst {
    pub fn new(launch: Launch) -> Self {
        Self { launch, running: None }
    }

    /// Starts the engine if need be, and gives the name that it calls itself.
    pub fn name(&mut self) -> Result<String> {
        self.with_process(|running| Ok(running.name.clone()))
    }

    /// After any failure the process is ended, since nobody knows what it would say next.
    fn with_process<T>(&mut self, work: impl FnOnce(&mut Running) -> Result<T>) -> Result<T> {
        let mut running = self.running.take().map_or_else(|| Running::start(&self.launch), Ok)?;
        let result = work(&mut running)?;
        self.running = Some(running);
        Ok(result)
    }
}

impl Adviser for Analyst {
    fn ask(&mut self, question: &Question, listener: &dyn Listener) -> Result<(String, Findings)> {
        self.with_process(|running| running.set_up(question).and_then(|()| running.search(question, listener)))
    }
}

impl Running {
    fn start(launch: &Launch) -> Result<Self> {
        let process = Process::start(&launch.program, &Halt::default(), None)
            .with_context(|| format!("the engine {} cannot start", launch.program.cmd.display()))?;
        let mut running = Self { process, name: "Engine".to_owned(), options: BTreeMap::new(), game: None };
        running.exchange([Command::Hello(Dialect::Ugi)], &Reply::Greeted(Dialect::Ugi))?;
        let options = launch.options.clone().into_iter().map(wire::set_option);
        running.exchange(options.chain([Command::IsReady]), &Reply::Ready)?;
        Ok(running)
    }

    fn exchange(&mut self, commands: impl IntoIterator<Item = Command>, awaited: &Reply) -> Result<()> {
        self.process.send(&wire::lines(commands));
        let deadline = Moment::now() + TIME_TO_GET_READY;
        loop {
            match wire::hear(&self.process.receive(deadline).map_err(|why| self.failure(why))?) {
                reply if reply == *awaited => return Ok(()),
                Reply::Name(name) => self.name = name,
                Reply::Option { name, .. } => drop(self.options.insert(name.to_ascii_lowercase(), None)),
                Reply::Error(error) => bail!("the engine reports an error: {}", excerpt(&error)),
                _ => {}
            }
        }
    }

    fn failure(&mut self, why: NoLine) -> anyhow::Error {
        match why {
            NoLine::Closed => anyhow!("the engine {}", self.process.cause_of_death()),
            NoLine::Flood => anyhow!("the engine prints without end"),
            NoLine::Late | NoLine::Halted => anyhow!("the engine does not answer"),
        }
    }

    /// The command for an option that the engine has, unless it has that value already.
    fn option(&mut self, name: &str, value: String) -> Option<Command> {
        let known = self.options.get_mut(&name.to_ascii_lowercase())?;
        (known.replace(value.clone()).as_ref() != Some(&value)).then(|| wire::set_option((name.to_owned(), value)))
    }

    fn set_up(&mut self, question: &Question) -> Result<()> {
        let ReplayedGame { rules, start, fen, .. } = question.game;
        let (mut commands, mut files) = (Vec::new(), Vec::new());
        let game = Some((rules.spec.clone(), rules.files.clone()));
        if self.game != game {
            commands.extend(self.option("Game", spec_with_copies(rules, &mut files)?));
            self.game = game;
        }
        commands.extend(self.option("Level", question.level.to_owned()));
        commands.extend(self.option("Skill Level", question.skill_level.to_string()));
        commands.extend(self.option("Seed", question.seed.to_string()));
        // A weak level must not profit from what a strong one has left in the table.
        if !commands.is_empty() {
            commands.push(Command::NewGame);
        }
        commands.extend(self.option("MultiPV", question.lines.to_string()));
        // An engine that cannot be told the spec must be shown the board.
        let needs_board = rules.has_seeded_boards() && !self.options.contains_key("game");
        let fen = fen.clone().or_else(|| needs_board.then(|| start.fen()));
        commands.extend([Command::Position { fen, moves: question.moves.to_vec() }, Command::IsReady]);
        self.exchange(commands, &Reply::Ready)
    }

    fn search(&mut self, question: &Question, listener: &dyn Listener) -> Result<(String, Findings)> {
        let mut position = question.game.start.clone();
        position.play_words(question.moves)?;
        let time = question.go.movetime.or(question.go.times[position.seat()]);
        let time =
            time.or(question.go.nodes.map(|nodes| nodes.saturating_mul(MOST_MILLISECONDS_PER_NODE))).unwrap_or(0);
        let mut deadline = Moment::now() + Duration::from_millis(time.max(0) as u64) + GRACE;
        self.process.send(&wire::lines([Command::Go(Box::new(question.go.clone()))]));
        listener.begin();
        let (mut analysis, mut is_news, mut stopped) = (Findings::default(), false, false);
        loop {
            if !stopped && (listener.is_gone() || Moment::now() > deadline) {
                self.process.send(&wire::lines([Command::Stop]));
                (stopped, deadline) = (true, Moment::now() + GRACE);
            }
            ensure!(!stopped || Moment::now() < deadline, self.failure(NoLine::Late));
            match self.process.receive(Moment::now() + PULSE).map(|line| wire::hear(&line)) {
                Ok(Reply::Info(info)) => {
                    analysis.note(*info);
                    is_news = true;
                }
                Ok(Reply::BestMove { best, .. }) => {
                    let word = best.context("the engine has no move in an unfinished game")?;
                    let spelled = play_and_spell(&mut position, &[word]).context("the engine's move is illegal")?;
                    return Ok((spelled.into_iter().next().unwrap_or_default(), analysis));
                }
                Err(NoLine::Late) if std::mem::take(&mut is_news) => listener.hear(&analysis),
                Ok(_) | Err(NoLine::Late) => {}
                Err(why) => return Err(self.failure(why)),
            }
        }
    }
}

/// A record may come from anyone, so the engine gets copies of its files and never the paths that it names.
fn spec_with_copies(rules: &Ruleset, copies: &mut Vec<NamedTempFile>) -> Result<String> {
    let mut spec = rules.spec.clone();
    for (key, text) in rules.files_by_key() {
        let mut copy = NamedTempFile::new().context("cannot copy the board for the engine")?;
        copy.write_all(text.as_bytes()).context("cannot copy the board for the engine")?;
        spec = spec.with(key, copy.path().display());
        copies.push(copy);
    }
    // A line break would start a command of its own.
    Ok(spec.to_string().replace(char::is_control, " "))
}
