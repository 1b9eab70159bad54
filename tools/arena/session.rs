//! The conversation with one running engine.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::game::Seat;
use crate::protocol::{Command, Dialect, Reply};
use crate::tools::entrant::{Entrant, Stamp};
use crate::tools::halt::Halt;
use crate::tools::limit::{Clock, Limit};
use crate::tools::openings::Start;
use crate::tools::process::{FLOOD_BYTES, FLOOD_LINES, Moment, NoLine, Process, TrafficLog, excerpt};
use crate::tools::records::{MoveRecord, Participant, Ruleset};
use crate::tools::warn;
use crate::tools::wire;

/// How long after `stop` an engine that is out of time may still show that it was only slow.
const GRACE: Duration = Duration::from_secs(1);
/// A signal to a whole job may reach the engines this long before it reaches us.
const SIGNAL_DELAY: Duration = Duration::from_millis(500);

/// What all of a match's referees share.
pub(crate) struct Venue<'a> {
    pub entrants: &'a [Entrant],
    /// For each entrant, from when the match began.
    pub stamps: Vec<Vec<Stamp>>,
    pub patience: Patience,
    pub halt: Halt,
    pub log: Option<TrafficLog>,
}

/// The user's choices of how long to wait.
#[derive(Clone, Copy)]
pub(crate) struct Patience {
    pub margin: Option<Duration>,
    pub timeout: Option<Duration>,
}

impl Patience {
    fn to_get_ready(self) -> Duration {
        self.timeout.unwrap_or(Duration::from_secs(10))
    }

    fn for_move(self, limit: Limit, clock: Option<Clock>) -> Duration {
        match (limit, clock) {
            (_, Some(clock)) => clock.left + self.margin.unwrap_or_default(),
            // An engine may use all of its movetime, so its answer always comes a little later.
            (Limit::MoveTime(time), _) => time + self.margin.unwrap_or(Duration::from_millis(250)),
            _ => self.timeout.unwrap_or(Duration::from_secs(30)),
        }
    }
}

/// What costs an engine the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Crash,
    Hang,
    Time,
    Flood,
    Illegal,
}

impl Fault {
    pub fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::Time => "time",
            Self::Flood => "flood",
            Self::Illegal => "illegal",
        }
    }
}

/// Each text reads on from the engine's name.
pub(crate) enum Failure {
    Forfeit(Fault, String),
    /// The engine would not play as it was told to, so its games would mean nothing.
    Refused(String),
    Halted,
}

pub(crate) struct Answer {
    /// The move as the engine wrote it, and what it said of its search.
    pub report: MoveRecord,
    pub elapsed: Duration,
}

struct Offer {
    /// Some engines pass over a name in another letter case without a word.
    spelling: String,
    largest: Option<u64>,
}

pub(crate) struct Session<'a> {
    pub entrant: &'a Entrant,
    pub id: String,
    venue: &'a Venue<'a>,
    process: Process,
    /// The options that the engine lists, by their names in lower case.
    offered: BTreeMap<String, Offer>,
    /// The Game option's value.
    spec: String,
    /// What this game's `position` commands start from.
    fen: Option<String>,
    has_moved: bool,
    has_complained: bool,
}

impl<'a> Session<'a> {
    /// Starts an engine and sets its options. Returns none if the match was halted meanwhile.
    pub fn open(venue: &'a Venue<'a>, entrant: usize, rules: &Ruleset) -> Result<Option<Self>> {
        if let Some(Stamp { path, .. }) = venue.stamps[entrant].iter().find(|stamp| stamp.is_stale()) {
            bail!("{} has changed during the match; put it back, and go on with --resume", path.display());
        }
        let entrant = &venue.entrants[entrant];
        let (name, cmd) = (&entrant.name, entrant.program.cmd.display());
        let tap = venue.log.as_ref().map(|log| log.tap(format!("-/- {name}")));
        let process = Process::start(&entrant.program, &venue.halt, tap);
        let mut session = Self {
            entrant,
            id: String::new(),
            venue,
            process: process.with_context(|| format!("{name} cannot start ({cmd})"))?,
            offered: BTreeMap::new(),
            spec: String::new(),
            fen: None,
            has_moved: false,
            has_complained: false,
        };
        match session.shake_hands().and_then(|()| session.set_options(rules)) {
            Ok(()) => Ok(Some(session)),
            Err(Failure::Halted) => Ok(None),
            Err(Failure::Refused(cause)) => bail!("{name} {cause}"),
            Err(Failure::Forfeit(_, cause)) => bail!("{name} cannot start ({cmd}): it {cause}"),
        }
    }

    fn shake_hands(&mut self) -> Result<(), Failure> {
        self.send([Command::Hello(Dialect::Ugi)]);
        self.wait_for(&Reply::Greeted(Dialect::Ugi), &format!("{}ok", self.entrant.protocol.name()))
    }

    fn set_options(&mut self, rules: &Ruleset) -> Result<(), Failure> {
        let options = self.choose_game(rules).into_iter().chain(self.fixed_options());
        self.get_ready(options, None)
    }

    pub fn new_game(&mut self, start: &Start) -> Result<(), Failure> {
        // An engine that cannot be told the spec must be shown the board.
        let needs_board = start.rules.has_seeded_boards() && !self.offers("Game");
        self.fen = start.opening.fen.clone().or_else(|| needs_board.then(|| start.rules.variant.start().fen()));
        let options = self.choose_game(&start.rules).into_iter().chain(self.seed(start));
        self.get_ready(options, Some(Command::NewGame))
    }

    fn choose_game(&mut self, rules: &Ruleset) -> Option<(String, String)> {
        let spec = rules.spec_with_full_paths();
        if !self.offers("Game") || self.spec == spec {
            return None;
        }
        self.spec = spec;
        Some(("Game".to_owned(), self.spec.clone()))
    }

    pub fn offers(&self, option: &str) -> bool {
        self.offered.contains_key(&option.to_ascii_lowercase())
    }

    /// Tables that happen to lie on this machine must not change the result.
    fn fixed_options(&self) -> BTreeMap<String, String> {
        let mut options = self.entrant.options.clone();
        if self.offers("TablePath") && !self.entrant.sets("TablePath") {
            options.insert("TablePath".to_owned(), "<empty>".to_owned());
        }
        options
    }

    /// A fresh Seed for each round keeps an engine that plays at random from making the same choices in all.
    fn seed(&self, start: &Start) -> Option<(String, String)> {
        let largest = self.offered.get("seed").filter(|_| !self.entrant.sets("Seed"))?.largest?;
        Some(("Seed".to_owned(), (start.seed % (largest.min(i32::MAX as u64) + 1)).to_string()))
    }

    pub fn participant(&self, start: &Start) -> Participant {
        let mut options = self.fixed_options();
        options.extend(self.seed(start));
        let (name, id, limit) = (self.entrant.name.clone(), self.id.clone(), self.entrant.limit.to_string());
        Participant { name, id, options, limit, ..Participant::default() }
    }

    /// Marks this engine's lines in the log from now on.
    pub fn label(&mut self, game: usize, seat: usize) {
        self.process.tap = self.venue.log.as_ref().map(|log| log.tap(format!("{game}/{seat} {}", self.entrant.name)));
    }

    fn send(&mut self, commands: impl IntoIterator<Item = Command>) {
        self.process.send(&self.entrant.protocol.lines(commands));
    }

    fn get_ready(
        &mut self,
        options: impl Iterator<Item = (String, String)>,
        then: Option<Command>,
    ) -> Result<(), Failure> {
        let spelled =
            |name: String| self.offered.get(&name.to_ascii_lowercase()).map_or(name, |offer| offer.spelling.clone());
        let commands: Vec<_> = options.map(|(name, value)| wire::set_option((spelled(name), value))).collect();
        self.send(commands.into_iter().chain(then).chain([Command::IsReady]));
        self.wait_for(&Reply::Ready, "readyok")
    }

    fn wait_for(&mut self, awaited: &Reply, word: &str) -> Result<(), Failure> {
        let time = self.venue.patience.to_get_ready();
        let deadline = Moment::now() + time;
        loop {
            let line = self.process.receive(deadline).map_err(|why| self.failure(why, word, time))?;
            match self.entrant.protocol.hear(&line) {
                reply if reply == *awaited => return Ok(()),
                Reply::Name(name) => self.id = name,
                Reply::Option { name, description } => {
                    let largest = wire::largest_value(&description);
                    self.offered.insert(name.to_ascii_lowercase(), Offer { spelling: name, largest });
                }
                Reply::Error(error) => return Err(Failure::Refused(format!("reports an error: {}", excerpt(&error)))),
                _ => {}
            }
        }
    }

    /// Asks for a move. The time runs from before the request is written until the answer is read.
    pub fn think(&mut self, moves: &[String], seat: Seat, clocks: &[Option<Clock>]) -> Result<Answer, Failure> {
        let allowed = self.venue.patience.for_move(self.entrant.limit, clocks[seat]);
        let position = Command::Position { fen: self.fen.clone(), moves: moves.to_vec() };
        let request = self.entrant.protocol.lines([position, wire::go(self.entrant.limit, seat, clocks)]);
        let started = Moment::now();
        self.process.send(&request);
        let mut report = self.await_move(started + allowed, allowed);
        if matches!(report, Err(Failure::Forfeit(Fault::Hang, _))) {
            self.send([Command::Stop]);
            report = self.await_move(Moment::now() + GRACE, allowed + GRACE);
        }
        let (report, elapsed) = (report?, started.elapsed());
        if elapsed > allowed {
            return Err(Failure::Forfeit(Fault::Time, format!("took {elapsed:.1?} for a move, and had {allowed:.1?}")));
        }
        self.has_moved = true;
        Ok(Answer { report, elapsed })
    }

    fn await_move(&mut self, deadline: Moment, time: Duration) -> Result<MoveRecord, Failure> {
        let mut report = MoveRecord::default();
        loop {
            let line = self.process.receive(deadline).map_err(|why| self.failure(why, "bestmove", time))?;
            match self.entrant.protocol.hear(&line) {
                Reply::BestMove { best: Some(word), .. } => return Ok(MoveRecord { word, ..report }),
                Reply::BestMove { best: None, .. } => {
                    return Err(Failure::Forfeit(Fault::Illegal, "played no move in an unfinished game".to_owned()));
                }
                Reply::Info(info) => wire::note(*info, &mut report),
                // Some options can be judged only when a search begins.
                Reply::Error(error) if !self.has_moved => {
                    return Err(Failure::Refused(format!("reports an error at its first go: {}", excerpt(&error))));
                }
                Reply::Error(error) if !self.has_complained => {
                    self.has_complained = true;
                    warn(format_args!("{} reports an error during a game: {}", self.entrant.name, excerpt(&error)));
                }
                _ => {}
            }
        }
    }

    fn failure(&mut self, why: NoLine, awaited: &str, time: Duration) -> Failure {
        match why {
            NoLine::Late if awaited == "ugiok" => Failure::Forfeit(
                Fault::Hang,
                format!("sent no ugiok within {time:.1?}; it may need protocol=uci or uai"),
            ),
            NoLine::Late => Failure::Forfeit(Fault::Hang, format!("sent no {awaited} within {time:.1?}")),
            NoLine::Closed if self.venue.halt.is_raised_within(SIGNAL_DELAY) => Failure::Halted,
            NoLine::Closed => Failure::Forfeit(Fault::Crash, self.process.cause_of_death()),
            NoLine::Flood => {
                let limit = format!("{} MiB or {FLOOD_LINES} lines", FLOOD_BYTES >> 20);
                Failure::Forfeit(Fault::Flood, format!("printed over {limit} and no {awaited}"))
            }
            NoLine::Halted => Failure::Halted,
        }
    }

    pub fn quit(mut self) {
        self.send([Command::Quit]);
        self.process.finish();
    }
}
