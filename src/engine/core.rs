//! The engine without a process: it takes a command and answers through a callback.

use std::sync::Arc;

use parking_lot::Mutex;

use super::describe;
use super::job::{Job, Order, Output, Work};
use crate::game::{InputError, Spec, refuse};
use crate::play::{Error, Host, OptionKind, Options, Position, Registry, Searcher, Stopper, Variant};
use crate::protocol::{Command, Dialect, Peer, Reply};
use crate::search::{Clock, perft};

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
    game: Spec,
    variant: Variant,
    position: Position,
    searcher: Arc<Mutex<Searcher>>,
    stopper: Stopper,
    peer: Peer,
}

impl Engine {
    /// What it calls itself.
    pub const NAME: &str = concat!("Plyforge ", env!("CARGO_PKG_VERSION"));

    /// An engine for the registry's first game, with default options.
    pub fn new(registry: Registry, clock: impl Clock + 'static) -> Self {
        Self::with_host(registry, Host::new(clock))
    }

    /// Lets the engine read the files that EvalFile and game specs name. `read` may take the bytes from anywhere.
    pub fn with_files(mut self, read: impl Fn(&str) -> std::io::Result<Vec<u8>> + Send + Sync + 'static) -> Self {
        self.host.files = Some(Arc::new(read));
        self
    }

    /// A handle that ends the search that is running. It does nothing to later ones.
    pub fn stopper(&self) -> Stopper {
        self.stopper.clone()
    }

    /// The value of the Game option.
    pub fn game(&self) -> &Spec {
        &self.game
    }

    /// The position that `go` would search.
    pub fn position(&self) -> &Position {
        &self.position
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
                self.stopper.0.reset(matches!(&command, Command::Go(go) if go.ponder));
                let job = self.handle(&command, &output);
                job.and_then(|job| job.run(&self.stopper, &output)).into_iter().for_each(output);
            }
            Err(error) => output(Reply::error(error)),
        }
    }

    /// The same on a host that may have files and tables, and know how much memory is free.
    pub fn with_host(registry: Registry, host: Host) -> Self {
        let game = Spec::named(registry.definitions()[0].name);
        let variant = registry.open(&game.name).expect("a game opens with its default settings");
        let (position, searcher) = (variant.start(), Arc::new(Mutex::new(Searcher::on(host.clone()))));
        Self { registry, host, game, variant, position, searcher, stopper: Stopper::default(), peer: Peer::default() }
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
                self.searcher.lock().new_game();
                self.position = self.variant.start();
            }
            Command::Position { .. } | Command::Moves(_) => self.position = self.position_after(command)?,
            Command::Go(_) if self.peer.is_astray() => output(Reply::BestMove { best: None, ponder: None }),
            Command::Go(go) => {
                let order = || Order::of(go, &mut self.searcher.lock(), &self.peer, &self.position, output);
                return Ok(Some(self.job(|| Work::Search(order()))));
            }
            Command::Perft(depth) if *depth > perft::MOST_DEPTH => {
                refuse!("perft counts at most {} moves deep", perft::MOST_DEPTH);
            }
            Command::Perft(depth) => return Ok(Some(self.job(|| Work::Perft(*depth)))),
            Command::Query(query) if self.peer.is_astray() => {
                output(Reply::Response(describe::answer_when_astray(*query, &self.position)));
            }
            Command::Query(query) => output(Reply::Response(describe::answer(*query, &self.position))),
            Command::Draw => say(&describe::board(&self.position)),
            Command::Evaluate => {
                let mut searcher = self.searcher.lock();
                let resolved = searcher.resolve(&self.position);
                resolved.misfits.iter().for_each(|misfit| output(Reply::error(misfit)));
                say(&describe::evaluation(&self.position, &resolved.settings.evaluator));
            }
            Command::Help => say(describe::HELP),
            Command::Stop | Command::PonderHit | Command::Debug(_) | Command::Quit => {}
        }
        Ok(None)
    }

    /// The position that a command would leave, or why it would be refused.
    pub(crate) fn position_after(&self, command: &Command) -> Result<Position, Error> {
        let mut position = self.position.clone();
        match command {
            Command::Position { fen, moves } => return self.variant.position(fen.as_deref(), moves),
            Command::Moves(moves) => position.play_words(moves)?,
            _ => {}
        }
        Ok(position)
    }

    fn job(&self, work: impl FnOnce() -> Work) -> Job {
        Job {
            started: self.host.clock.now(),
            position: self.position.clone(),
            work: work(),
            searcher: self.searcher.clone(),
        }
    }

    fn greet(&self, dialect: Dialect, output: Output) {
        output(Reply::Name(Self::NAME.to_owned()));
        output(Reply::Author("the Plyforge developers".to_owned()));
        // A host need not send what it takes for the default, and `--game` may have changed that.
        let game = ("Game", OptionKind::Text(self.game.to_string()));
        for (name, kind) in
            [game].into_iter().chain(Options::declarations(dialect == Dialect::Uci, &self.registry, &self.host))
        {
            output(Reply::Option { name: name.to_owned(), description: kind.to_string() });
        }
        output(Reply::Greeted(dialect));
    }

    /// What `setoption` does.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let mut searcher = self.searcher.lock();
        if !name.eq_ignore_ascii_case("Game") {
            let mut options = searcher.options().clone();
            options.set(name, value, &self.registry, &self.host)?;
            return searcher.set_options(options);
        }
        let game = value.parse().map_err(|cause: InputError| Error::Spec(cause.0))?;
        self.variant = self.registry.open_with(&game, &|path| self.host.read_file(path))?;
        (self.game, self.position) = (game, self.variant.start());
        searcher.forget();
        Ok(())
    }
}
