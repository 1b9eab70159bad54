//! Long work that a command asks for. A job owns all that it needs, so any thread can run it.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use crate::game::{InputError, Move, quoted, refuse};
use crate::play::{Analysis, Options, Position, Searcher, Stopper};
use crate::protocol::{Dialect, Go, Info, InfoScore, Peer, Proof, Reply};
use crate::search::{GameClock, Limits, Line, Value};

pub(crate) type Output<'a> = &'a (dyn Fn(Reply) + Sync);

pub(crate) struct Job {
    pub position: Position,
    pub work: Work,
    pub searcher: Arc<Mutex<Searcher>>,
    pub started: Duration,
}

pub(crate) enum Work {
    Search(Order),
    Perft(u32),
}

/// What a `go` asks for.
pub(crate) struct Order {
    limits: Limits,
    only: Vec<Move>,
    /// Only `stop` brings its `bestmove`.
    #[cfg(feature = "process")]
    endless: bool,
    names_ponder_move: bool,
    dialect: Dialect,
}

impl Order {
    /// Reports what is wrong with the command or the options, and makes the best of the rest.
    pub fn of(go: &Go, searcher: &mut Searcher, peer: &Peer, position: &Position, output: Output) -> Self {
        let options = searcher.options();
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
        let names_ponder_move = options.ponder && peer.reads_ponder_moves();
        let resolved = searcher.resolve(position);
        fault.map(Reply::error).into_iter().chain(resolved.misfits.iter().map(Reply::error)).for_each(output);
        Self {
            limits,
            only,
            #[cfg(feature = "process")]
            endless: go.infinite || resolved.capped(limits).is_endless(),
            names_ponder_move,
            dialect: peer.dialect,
        }
    }
}

fn milliseconds(count: i64) -> Duration {
    /// Thirty years, which leaves room to compute with.
    const LONGEST: i64 = 1_000_000_000_000;
    Duration::from_millis(count.clamp(0, LONGEST) as u64)
}

fn read_clock(go: &Go, options: &Options, position: &Position) -> Result<Option<GameClock>, InputError> {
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
fn read_search_moves(go: &Go, position: &Position) -> (Vec<Move>, Option<InputError>) {
    let (mut moves, mut fault) = (Vec::new(), None);
    for word in &go.search_moves {
        match position.read_word(word) {
            Ok(turn) => moves.extend(turn.first().copied().filter(|action| !moves.contains(action))),
            Err(error) => fault = fault.or_else(|| Some(error.within(format!("searchmoves {}", quoted(word))).into())),
        }
    }
    (moves, fault)
}

impl Job {
    #[cfg(feature = "process")]
    pub fn is_endless(&self) -> bool {
        matches!(&self.work, Work::Search(order) if order.endless)
    }

    /// Does the work and gives its last line, which the caller may hold back. A stopped perft has none.
    pub fn run(&self, stopper: &Stopper, output: Output) -> Option<Reply> {
        match &self.work {
            Work::Search(order) => Some(self.search(order, stopper, output)),
            Work::Perft(depth) => self.perft(*depth, stopper, output),
        }
    }

    fn search(&self, order: &Order, stopper: &Stopper, output: Output) -> Reply {
        let (position, mut searcher) = (&self.position, self.searcher.lock());
        if position.outcome().is_some() {
            return Reply::BestMove { best: None, ponder: None };
        }
        let mut search = (searcher.prepare(position, order.limits).among(&order.only).stopped_by(stopper))
            .on_progress(|analysis| {
                infos(position, analysis, order.dialect).for_each(|info| output(Reply::Info(info.into())));
            })
            .on_notice(|notice| {
                output(if notice.is_fault { Reply::error(&notice.text) } else { Reply::Notice(notice.text.clone()) });
            });
        (search.started, search.tolerant) = (self.started, true);
        let moves = match search.run() {
            Ok(mut analysis) => analysis.lines.swap_remove(0).moves,
            // A host that gets no move hangs, so even a fault of ours must end in one.
            Err(cause) => {
                output(Reply::error(cause.within("the search failed; playing the first legal move")));
                order.only.iter().copied().chain(position.legal_moves()).take(1).collect()
            }
        };
        let mut words = position.write_line(&moves).into_iter();
        Reply::BestMove { best: words.next(), ponder: words.next().filter(|_| order.names_ponder_move) }
    }

    fn perft(&self, depth: u32, stopper: &Stopper, output: Output) -> Option<Reply> {
        let report = |action, count| output(Reply::Text(format!("{}: {count}", self.position.write_move(action))));
        match self.position.perft(depth, true, stopper, report) {
            Ok(total) => Some(Reply::Text(format!("Nodes searched: {}", total?))),
            Err(cause) => Some(Reply::error(cause.within("perft failed"))),
        }
    }
}

/// One `info` for each line of a report.
fn infos<'a>(position: &'a Position, report: &'a Analysis, dialect: Dialect) -> impl Iterator<Item = Info> + 'a {
    (1..).zip(&report.lines).map(move |(rank, line)| Info {
        depth: Some(report.depth.into()),
        selective_depth: Some(report.selective_depth.into()),
        rank: Some(rank),
        score: Some(match line.value.and_then(Value::mate) {
            Some(moves) if dialect == Dialect::Uci => {
                InfoScore::Mate(moves.signum() * own_turns(position, line, moves.unsigned_abs() as usize))
            }
            Some(moves) => InfoScore::Mate(moves),
            None => InfoScore::Centipawns(line.centipawns),
        }),
        exact: line.value.map(Proof::from),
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
fn own_turns(position: &Position, line: &Line, moves: usize) -> i32 {
    let (seat, mut position, mut turns) = (position.seat(), position.clone(), 0);
    for (index, &action) in line.moves.iter().take(moves).enumerate() {
        turns += i32::from(position.seat() == seat && (index == 0 || position.is_settled()));
        position.play_unchecked(action);
    }
    // A line from tables is shorter than its distance. Past its end, the seats are taken to go round.
    let unseen = 0..moves.saturating_sub(line.moves.len());
    turns + unseen.filter(|later| (position.seat() + later) % position.seats() == seat).count() as i32
}

pub(crate) fn per_second(count: u64, elapsed: Duration) -> u64 {
    (u128::from(count) * 1_000_000 / elapsed.as_micros().max(1)) as u64
}
