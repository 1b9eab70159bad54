//! The engine without a process: it takes a command and answers through a callback.

use std::sync::Arc;

use parking_lot::Mutex;

use super::job::{Job, Output, Search, Work};
use super::{Host, Options, Registry, describe};
use crate::game::{InputError, refuse};
use crate::games::{Position, Variant};
use crate::protocol::{Command, Dialect, Peer, Reply};
use crate::search::{Clock, Memory, Signals, perft};

/// An engine that runs inside your program. It needs no standard input, and with one search thread it starts none.
///
/// ```
/// use plyforge::{Engine, Registry};
///
/// let start = std::time::Instant::now();
/// let mut engine = Engine::new(Registry::built_in(), move || start.elapsed());
/// let mut replies = Vec::new();
/// for command in ["setoption name Game value baghchal", "position startpos moves c3", "go depth 4"] {
///     engine.execute(command, |reply| replies.push(reply.to_owned()));
/// }
/// assert!(replies.last().unwrap().starts_with("bestmove "));
/// ```
pub struct Engine {
    registry: Registry,
    host: Host,
    options: Options,
    variant: Arc<dyn Variant>,
    position: Box<dyn Position>,
    memory: Arc<Mutex<Memory>>,
    signals: Arc<Signals>,
    peer: Peer,
}

/// Ends the search that an [`Engine`] is running, from its callback or from another thread.
#[derive(Clone)]
pub struct Stopper(Arc<Signals>);

impl Stopper {
    /// Makes the running search answer with its best move now. Does nothing if none is running.
    pub fn stop(&self) {
        self.0.stop();
    }
}

impl Engine {
    /// An engine for the registry's first game, with default options.
    pub fn new(registry: Registry, clock: impl Clock + 'static) -> Self {
        Self::with_host(registry, Host::new(Arc::new(clock)))
    }

    /// Lets the engine read the files that EvalFile and game specs name. `read` may take the bytes from anywhere.
    #[must_use]
    pub fn with_files(mut self, read: impl Fn(&str) -> std::io::Result<Vec<u8>> + Send + Sync + 'static) -> Self {
        self.host.files = Some(Box::new(read));
        self
    }

    /// A handle that ends this engine's searches.
    #[must_use]
    pub fn stopper(&self) -> Stopper {
        Stopper(self.signals.clone())
    }

    /// Runs one line of the protocol to its end, and calls `reply` with each line of the answer.
    ///
    /// A search runs on the calling thread. One without a limit returns when a [`Stopper`] ends it or when nothing
    /// is left to search, and so does `go ponder`.
    pub fn execute(&mut self, line: &str, reply: impl FnMut(&str) + Send) {
        let reply = Mutex::new(reply);
        let output = |line: Reply| reply.lock()(&line.to_string());
        match Command::parse(line) {
            Ok(None) => {}
            Ok(Some(command)) => {
                self.signals.reset(matches!(&command, Command::Go(go) if go.ponder));
                let job = self.handle(&command, &output);
                job.and_then(|job| job.run(&self.signals, &output)).into_iter().for_each(output);
            }
            Err(error) => output(Reply::error(error)),
        }
    }

    pub(crate) fn with_host(registry: Registry, host: Host) -> Self {
        let options = Options { table_path: host.table_path.clone(), ..Options::new(registry.default_spec()) };
        let variant = registry.open_default(&options.game.name).expect("a game opens with its default settings");
        let memory = Memory::new(options.hash_mebibytes).or_else(|_| Memory::new(1)).expect("out of memory");
        let (position, memory) = (variant.start(), Arc::new(Mutex::new(memory)));
        Self { registry, host, options, variant, position, memory, signals: Arc::default(), peer: Peer::default() }
    }

    /// Answers a command, or hands back the long work that it asks for. While that runs, only commands that change
    /// nothing may follow.
    pub(crate) fn handle(&mut self, command: &Command, output: Output) -> Option<Job> {
        let result = self.try_command(command, output);
        self.peer.note(command, result.is_ok());
        result.unwrap_or_else(|error| {
            let sequel =
                if self.peer.is_astray() { "; the game counts as over until a legal position is set" } else { "" };
            output(Reply::error(format_args!("{error}{sequel}")));
            None
        })
    }

    fn try_command(&mut self, command: &Command, output: Output) -> Result<Option<Job>, InputError> {
        let say = |text: &str| text.lines().for_each(|line| output(Reply::Text(line.to_owned())));
        match command {
            Command::Hello(dialect) => self.greet(*dialect, output),
            Command::IsReady => output(Reply::Ready),
            Command::SetOption { name, value } => self.set_option(name, value)?,
            Command::NewGame => {
                self.memory.lock().clear();
                self.position = self.variant.start();
            }
            Command::Position { .. } | Command::Moves(_) => self.position = self.position_after(command)?,
            Command::Go(_) if self.peer.is_astray() => output(Reply::BestMove { best: None, ponder: None }),
            Command::Go(go) => {
                let search = || Box::new(Search::prepare(go, &self.options, &self.peer, &*self.position, output));
                return Ok(Some(self.job(|| Work::Search(search()))));
            }
            Command::Perft(depth) if *depth > perft::MOST_DEPTH => {
                refuse!("perft counts at most {} moves deep", perft::MOST_DEPTH);
            }
            Command::Perft(depth) => return Ok(Some(self.job(|| Work::Perft(*depth)))),
            Command::Query(query) if self.peer.is_astray() => {
                output(Reply::Response(describe::answer_when_astray(*query, &*self.position)));
            }
            Command::Query(query) => output(Reply::Response(describe::answer(*query, &*self.position))),
            Command::Draw => say(&describe::board(&*self.position)),
            Command::Evaluate => {
                let resolved = self.options.resolve(&*self.position);
                resolved.misfits.iter().for_each(|misfit| output(Reply::error(misfit)));
                say(&describe::evaluation(&*self.position, &resolved.settings.evaluator));
            }
            Command::Help => say(describe::HELP),
            Command::Stop | Command::PonderHit | Command::Debug(_) | Command::Quit => {}
        }
        Ok(None)
    }

    /// The position that a command would leave, or why it would be refused.
    pub(crate) fn position_after(&self, command: &Command) -> Result<Box<dyn Position>, InputError> {
        let mut position = self.position.clone();
        match command {
            Command::Position { fen, moves } => return self.variant.position(fen.as_deref(), moves),
            Command::Moves(moves) => position.play_words(moves)?,
            _ => {}
        }
        Ok(position)
    }

    fn job(&self, work: impl FnOnce() -> Work) -> Job {
        let (clock, started) = (self.host.clock.clone(), self.host.clock.now());
        Job { position: self.position.clone(), work: work(), memory: self.memory.clone(), clock, started }
    }

    fn greet(&self, dialect: Dialect, output: Output) {
        output(Reply::Name(concat!("Plyforge ", env!("CARGO_PKG_VERSION")).to_owned()));
        output(Reply::Author("the Plyforge developers".to_owned()));
        for (name, kind) in self.options.declarations(dialect, &self.registry, &self.host) {
            output(Reply::Option { name: name.to_owned(), description: kind.to_string() });
        }
        output(Reply::Greeted(dialect));
    }

    pub(crate) fn set_option(&mut self, name: &str, value: &str) -> Result<(), InputError> {
        let mut options = self.options.clone();
        options.set(name, value, &self.registry, &self.host)?;
        match name.to_ascii_lowercase().as_str() {
            "game" => {
                self.variant = self.registry.open(&options.game, &|path| self.host.read_file(path))?;
                self.position = self.variant.start();
                self.memory.lock().forget();
            }
            "hash" => self.resize(options.hash_mebibytes)?,
            "threads" => check_threads(options.threads)?,
            "evalfile" => self.memory.lock().forget(),
            _ => {}
        }
        self.options = options;
        Ok(())
    }

    fn resize(&mut self, mebibytes: usize) -> Result<(), InputError> {
        self.host.check_memory(mebibytes, self.options.hash_mebibytes)?;
        let mut memory = self.memory.lock();
        *memory = Memory::new(mebibytes)?;
        memory.clear();
        Ok(())
    }
}

/// Starts the helper threads of a search once, all at the same time, to see that the system allows them.
fn check_threads(threads: usize) -> Result<(), InputError> {
    let gate = Mutex::new(());
    std::thread::scope(|scope| {
        let _closed = gate.lock();
        for _ in 1..threads {
            if let Err(error) = crate::search::helper_thread().spawn_scoped(scope, || drop(gate.lock())) {
                refuse!("{threads} threads cannot be had: {error}");
            }
        }
        Ok(())
    })
}
