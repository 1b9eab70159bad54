//! The protocol on standard input and output: what acts at once, and what waits for a search.
//!
//! One thread reads, and runs each command itself while the engine is idle. The other runs searches, and after each
//! the commands that waited for it. Both act under one lock, so answers keep the order of their commands.

use std::collections::VecDeque;
use std::io::Write;

use anyhow::Context;
use crossbeam::channel;
use parking_lot::{Condvar, Mutex};

use super::{lines, system, terminal};
use crate::Stopper;
use crate::engine::{Engine, Job};
use crate::game::InputError;
use crate::protocol::{Command, Reply};
use crate::search::helper_thread;

/// With this many commands waiting, no more are read, so that input which never ends cannot fill the memory.
const MOST_WAITING: usize = 10_000;

pub(super) fn run(engine: Engine) -> anyhow::Result<()> {
    system::give_freed_tables_back();
    let session = Mutex::new(Session { engine, running: None, waiting: VecDeque::new(), input_ended: false });
    let changed = Condvar::new();
    std::thread::scope(|scope| {
        let (jobs, arrivals) = channel::unbounded();
        let work = || arrivals.into_iter().for_each(|job| work_off(job, &session, &changed));
        helper_thread().spawn_scoped(scope, work).context("cannot start the search thread")?;
        for command in lines::commands(std::io::stdin().lock()) {
            let quits = command == Ok(Command::Quit);
            let job = session.lock().accept(command);
            changed.notify_one();
            if let Some(job) = job {
                jobs.send(job).ok().context("the search thread has ended")?;
            }
            if quits {
                break;
            }
            wait_for_room(&session, &changed);
        }
        session.lock().end_input();
        changed.notify_one();
        Ok(())
    })
}

fn wait_for_room(session: &Mutex<Session>, changed: &Condvar) {
    let mut session = session.lock();
    while session.waiting.len() >= MOST_WAITING {
        // Its `stop` could not be read.
        session.end_endless_search();
        changed.notify_one();
        changed.wait(&mut session);
    }
}

/// Runs a job, and then all that has waited for it.
fn work_off(job: Started, session: &Mutex<Session>, changed: &Condvar) {
    let mut next = Some(job);
    while let Some((job, stopper)) = next {
        let last_line = job.run(&stopper, &print);
        let mut session = session.lock();
        changed.wait_while(&mut session, |session| session.running.as_ref().is_some_and(Running::waits_for_host));
        last_line.into_iter().for_each(print);
        next = session.resume();
        changed.notify_one();
    }
}

#[expect(clippy::needless_pass_by_value, reason = "it is the core's callback")]
fn print(reply: Reply) {
    if let Err(error) = terminal::stdout().write_all(format!("{reply}\n").as_bytes()) {
        // Nobody is listening, so there is nothing left to do.
        terminal::complain(&error.into());
        std::process::exit(1);
    }
}

type Started = (Job, Stopper);

struct Session {
    engine: Engine,
    running: Option<Running>,
    waiting: VecDeque<Waiting>,
    input_ended: bool,
}

struct Running {
    stopper: Stopper,
    endless: bool,
}

impl Running {
    fn waits_for_host(&self) -> bool {
        !self.stopper.is_stopped() && (self.endless || self.stopper.0.is_pondering())
    }
}

struct Waiting {
    command: Result<Command, InputError>,
    /// Reaches the command's search, if it is one, before it has begun.
    stopper: Stopper,
}

impl Waiting {
    fn new(command: Result<Command, InputError>) -> Self {
        let stopper = Stopper::default();
        stopper.0.reset(matches!(&command, Ok(Command::Go(go)) if go.ponder));
        Self { command, stopper }
    }

    fn ends_endless_search(&self) -> bool {
        use Command::{Go, Moves, NewGame, Perft, Position};
        matches!(self.command, Ok(Position { .. } | Moves(_) | Go(_) | Perft(_) | NewGame))
    }
}

impl Session {
    fn accept(&mut self, command: Result<Command, InputError>) -> Option<Started> {
        log::debug!("{}", command.as_ref().map_or_else(ToString::to_string, ToString::to_string));
        let entry = Waiting::new(command);
        let Some(running) = &self.running else { return self.execute(entry) };
        let all_stoppers = || self.waiting.iter().map(|waiting| &waiting.stopper).chain([&running.stopper]);
        match &entry.command {
            Ok(Command::Stop) => all_stoppers().for_each(Stopper::stop),
            Ok(Command::PonderHit) => all_stoppers().for_each(|stopper| stopper.0.end_pondering()),
            Ok(Command::Quit) => {
                running.stopper.stop();
                self.waiting.clear();
            }
            // After a stop, the wait for earlier commands is short, and their errors must come first.
            Ok(Command::IsReady) if self.is_searching() => return self.execute(entry),
            Ok(Command::Query(_) | Command::Draw) | Err(_) if self.waiting.is_empty() => return self.execute(entry),
            // A position that will be refused must not end the search.
            Ok(command) if self.waiting.is_empty() && self.engine.position_after(command).is_err() => {
                return self.execute(entry);
            }
            _ => {
                if entry.ends_endless_search() {
                    self.end_endless_search();
                }
                self.waiting.push_back(entry);
            }
        }
        None
    }

    fn execute(&mut self, Waiting { command, stopper }: Waiting) -> Option<Started> {
        let command = command.map_err(|error| print(Reply::error(error))).ok()?;
        if let Command::Debug(on) = command {
            system::set_debug(on);
        }
        let job = self.engine.handle(&command, &print)?;
        self.running = Some(Running { stopper: stopper.clone(), endless: job.is_endless() });
        if self.input_ended || self.waiting.iter().any(Waiting::ends_endless_search) {
            self.end_endless_search();
        }
        Some((job, stopper))
    }

    /// Runs the commands that waited for a search, up to the next search.
    fn resume(&mut self) -> Option<Started> {
        self.running = None;
        while let Some(entry) = self.waiting.pop_front() {
            if let Some(started) = self.execute(entry) {
                return Some(started);
            }
        }
        None
    }

    /// Whether any search, running or waiting, has yet to be stopped.
    fn is_searching(&self) -> bool {
        let waiting =
            self.waiting.iter().filter(|entry| matches!(entry.command, Ok(Command::Go(_) | Command::Perft(_))));
        let mut stopper =
            waiting.map(|entry| &entry.stopper).chain(self.running.iter().map(|running| &running.stopper));
        stopper.any(|stopper| !stopper.is_stopped())
    }

    fn end_endless_search(&self) {
        if let Some(running) = self.running.as_ref().filter(|running| running.waits_for_host()) {
            running.stopper.stop();
        }
    }

    fn end_input(&mut self) {
        self.input_ended = true;
        self.end_endless_search();
    }
}
