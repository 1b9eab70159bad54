//! Long work that a command asks for. A job owns all that it needs, so any thread can run it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::Options;
use crate::game::{InputError, Move, quoted, refuse};
use crate::games::Position;
use crate::protocol::{Dialect, Go, Info, Peer, Reply, Score};
use crate::search::{
    Clock, Control, Event, GameClock, Limits, Line, Memory, Report, Request, Settings, Signals, Value,
};

pub(crate) type Output<'a> = &'a (dyn Fn(Reply) + Sync);

pub(crate) struct Job {
    pub position: Box<dyn Position>,
    pub work: Work,
    pub memory: Arc<Mutex<Memory>>,
    pub clock: Arc<dyn Clock>,
    pub started: Duration,
}

pub(crate) enum Work {
    Search(Box<Search>),
    Perft(u32),
}

pub(crate) struct Search {
    settings: Settings,
    limits: Limits,
    only: Vec<Move>,
    /// Only `stop` brings its `bestmove`.
    endless: bool,
    names_ponder_move: bool,
    dialect: Dialect,
}

impl Search {
    /// Reports what is wrong with the command or the options, and makes the best of the rest.
    pub fn prepare(go: &Go, options: &Options, peer: &Peer, position: &dyn Position, output: Output) -> Self {
        let resolved = options.resolve(position);
        let (only, bad_move) = read_search_moves(go, position);
        let (clock, bad_clock) = match read_clock(go, options, position) {
            Ok(clock) => (clock, None),
            Err(fault) => (None, Some(fault)),
        };
        let moves_in_a_count = if peer.dialect == Dialect::Uci { position.seats() as i64 } else { 1 };
        let mut limits = Limits {
            depth: go.depth.map(|depth| depth.clamp(1, u32::MAX.into()) as u32),
            nodes: go.nodes.filter(|&nodes| nodes > 0).map(|nodes| nodes as u64),
            movetime: go.movetime.map(milliseconds),
            clock,
            mate: go.mate.map(|count| count.saturating_mul(moves_in_a_count).clamp(1, u32::MAX.into()) as u32),
        };
        let fault = go.fault.clone().or(bad_clock).or(bad_move);
        let spent = [go.depth, go.nodes, go.mate].into_iter().flatten().any(|limit| limit <= 0);
        if spent || (fault.is_some() && limits.is_endless() && !go.infinite) {
            limits.movetime = Some(Duration::ZERO);
        }
        fault.iter().chain(&resolved.misfits).for_each(|fault| output(Reply::error(fault)));
        let limits = resolved.capped(limits);
        let endless = go.infinite || limits.is_endless();
        let names_ponder_move = options.ponder && peer.reads_ponder_moves();
        Self { settings: resolved.settings, limits, only, endless, names_ponder_move, dialect: peer.dialect }
    }
}

fn milliseconds(count: i64) -> Duration {
    /// Thirty years, which leaves room to compute with.
    const LONGEST: i64 = 1_000_000_000_000;
    Duration::from_millis(count.clamp(0, LONGEST) as u64)
}

fn read_clock(go: &Go, options: &Options, position: &dyn Position) -> Result<Option<GameClock>, InputError> {
    let seat = position.seat();
    let Some(remaining) = go.times[seat] else {
        if go.times.iter().chain(&go.increments).chain([&go.moves_to_go]).any(Option::is_some) {
            refuse!("seat {0} is to act, but there is no p{0}time", seat + 1);
        }
        return Ok(None);
    };
    Ok(Some(GameClock {
        remaining: milliseconds(remaining),
        increment: milliseconds(go.increments[seat].unwrap_or(0)),
        // Some hosts send zero for sudden death.
        moves_to_go: go.moves_to_go.filter(|&moves| moves > 0).map(|moves| moves.min(u32::MAX.into()) as u32),
        overhead: options.overhead,
    }))
}

/// The legal ones, and the first fault.
fn read_search_moves(go: &Go, position: &dyn Position) -> (Vec<Move>, Option<InputError>) {
    let (mut moves, mut fault) = (Vec::new(), None);
    for word in &go.search_moves {
        match position.read_word(word) {
            Ok(turn) => moves.extend(turn.first().copied().filter(|action| !moves.contains(action))),
            Err(error) => fault = fault.or_else(|| Some(error.within(format!("searchmoves {}", quoted(word))))),
        }
    }
    (moves, fault)
}

impl Job {
    #[cfg(feature = "process")]
    pub fn is_endless(&self) -> bool {
        matches!(&self.work, Work::Search(search) if search.endless)
    }

    /// Does the work and gives its last line, which the caller may hold back. A stopped perft has none.
    pub fn run(&self, signals: &Signals, output: Output) -> Option<Reply> {
        match &self.work {
            Work::Search(search) => Some(self.search(search, signals, output)),
            Work::Perft(depth) => self.perft(*depth, signals, output),
        }
    }

    fn search(&self, search: &Search, signals: &Signals, output: Output) -> Reply {
        let position = &*self.position;
        let listener = |event: Event| match event {
            Event::Progress(report) => {
                infos(position, &report, search.dialect).for_each(|info| output(Reply::Info(Box::new(info))));
            }
            Event::Notice(text) => output(Reply::Notice(text.to_owned())),
            Event::Fault(cause) => output(Reply::error(cause)),
        };
        let Search { settings, limits, only, .. } = search;
        let (clock, started) = (&*self.clock, self.started);
        let request = Request { settings, limits: *limits, only, signals, clock, started, listener: &listener };
        log::debug!("searching with {:?} within {limits:?}", settings.searcher);
        // A host that gets no move hangs, so even a fault of ours must end in one.
        let moves = match attempt(|| position.search(&request, &mut self.memory.lock())) {
            Ok(lines) => lines.into_iter().next().map(|line| line.moves).unwrap_or_default(),
            Err(cause) => {
                output(Reply::error(cause.within("the search failed; playing the first legal move")));
                self.memory.lock().clear();
                only.iter().copied().chain(position.legal_moves()).take(1).collect()
            }
        };
        let mut words = position.write_line(&moves).into_iter();
        Reply::BestMove { best: words.next(), ponder: words.next().filter(|_| search.names_ponder_move) }
    }

    fn perft(&self, depth: u32, signals: &Signals, output: Output) -> Option<Reply> {
        let control = Control::new(Limits::default(), 1, signals, &*self.clock, self.started);
        let report = |word: &str, count: u64| output(Reply::Text(format!("{word}: {count}")));
        match attempt(|| self.position.divide(depth, true, &control, report)) {
            Ok(total) => Some(Reply::Text(format!("Nodes searched: {}", total?))),
            Err(cause) => Some(Reply::error(cause.within("perft failed"))),
        }
    }
}

/// Turns a panic into an error, since the rules may be anyone's.
fn attempt<T>(work: impl FnOnce() -> T) -> Result<T, InputError> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        InputError(message.and_then(|message| message.lines().next()).unwrap_or("a panic").to_owned())
    })
}

/// One `info` for each line of a report.
fn infos<'a>(position: &'a dyn Position, report: &'a Report, dialect: Dialect) -> impl Iterator<Item = Info> + 'a {
    (1..).zip(report.lines).map(move |(rank, line)| Info {
        depth: Some(report.depth.into()),
        selective_depth: Some(report.selective_depth.into()),
        rank: Some(rank),
        score: Some(match line.value.and_then(Value::mate) {
            Some(moves) if dialect == Dialect::Uci => {
                Score::Mate(moves.signum() * own_turns(position, line, moves.unsigned_abs() as usize))
            }
            Some(moves) => Score::Mate(moves),
            None => Score::Centipawns(line.centipawns),
        }),
        exact: line.value.map(|value| value.to_string()),
        wdl: line.wdl,
        shares: line.shares.clone(),
        nodes: Some(report.nodes),
        nodes_per_second: Some(per_second(report.nodes, report.elapsed)),
        fullness: Some(report.fullness.into()),
        milliseconds: Some(report.elapsed.as_millis() as u64),
        moves: position.write_line(&line.moves),
    })
}

/// The turns that the seat to act has in the next `moves` of a line, which is how UCI counts the way to a mate.
fn own_turns(position: &dyn Position, line: &Line, moves: usize) -> i32 {
    let (seat, mut position, mut turns) = (position.seat(), position.duplicate(), 0);
    for (index, &action) in line.moves.iter().take(moves).enumerate() {
        turns += i32::from(position.seat() == seat && (index == 0 || position.is_settled()));
        position.play(action);
    }
    // A line from tables is shorter than its distance. Past its end, the seats are taken to go round.
    let unseen = 0..moves.saturating_sub(line.moves.len());
    turns + unseen.filter(|later| (position.seat() + later) % position.seats() == seat).count() as i32
}

pub(super) fn per_second(count: u64, elapsed: Duration) -> u64 {
    (u128::from(count) * 1_000_000 / elapsed.as_micros().max(1)) as u64
}
