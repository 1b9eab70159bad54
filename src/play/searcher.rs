//! Searching positions.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::error::attempt;
use super::{Analysis, Error, Host, Options, Position, Resolved};
use crate::eval::FULL_SKILL;
use crate::game::{Algorithm, Move};
use crate::search::{Clock, Event, Helpers, Limits, Memory, Request, Settings, Signals};

/// Searches positions of any game, and keeps what it has learned for the next search in the same game.
///
/// ```
/// use plyforge::{Limits, Position, Score, Searcher, Value};
///
/// let start = std::time::Instant::now();
/// let mut searcher = Searcher::new(move || start.elapsed());
/// let position = Position::from_fen("baghchal", "TGT1G/GGGG1/G1G1G/TGG1G/TGGG1 g 4 1 1")?;
/// let analysis = searcher.search(&position, Limits::nodes(1000))?;
/// assert_eq!(position.write_move(analysis.best_move()), "d5");
/// assert_eq!(analysis.score(), Score::Exact(Value::Win(Some(1))));
/// # Ok::<(), plyforge::Error>(())
/// ```
pub struct Searcher {
    host: Host,
    options: Options,
    memory: Memory,
    helpers: Helpers,
    /// The variant that the memory is about.
    variant: Option<u64>,
    resolved: Option<Resolved>,
}

/// Ends a search from its callback or from another thread.
#[derive(Clone, Default)]
pub struct Stopper(pub(crate) Arc<Signals>);

impl Stopper {
    /// Makes the search answer with its best move now. A [`Search`] that has yet to begin does so at once.
    pub fn stop(&self) {
        self.0.stop();
    }

    /// Whether [`Self::stop`] has been called.
    pub fn is_stopped(&self) -> bool {
        self.0.is_stopped()
    }
}

impl Searcher {
    /// A searcher with the default options. If no search has a time limit, the clock may stand still.
    pub fn new(clock: impl Clock + 'static) -> Self {
        Self::on(Host::new(clock))
    }

    /// The same on a host that may have tables, and know how much memory is free.
    pub fn on(host: Host) -> Self {
        let options = Options { table_path: host.table_path.clone(), ..Options::default() };
        let memory = Memory::new(options.hash_mebibytes).or_else(|_| Memory::new(1)).expect("out of memory");
        Self { host, options, memory, helpers: Helpers::default(), variant: None, resolved: None }
    }

    /// The present choices.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Replaces them, unless the machine cannot give the memory or the threads.
    pub fn set_options(&mut self, options: Options) -> Result<(), Error> {
        if options.threads == 0 {
            return Err(Error::Option("a search needs a thread".to_owned()));
        }
        if options.skill_level > FULL_SKILL {
            return Err(Error::Option(format!("Skill Level is at most {FULL_SKILL}, not {}", options.skill_level)));
        }
        let helpers = (options.threads != self.options.threads).then(|| Helpers::for_threads(options.threads));
        let helpers = helpers.transpose().map_err(|cause| Error::Resources(cause.0))?;
        if options.hash_mebibytes != self.options.hash_mebibytes {
            self.host.check_memory(options.hash_mebibytes, self.options.hash_mebibytes)?;
            self.memory = Memory::new(options.hash_mebibytes).map_err(|cause| Error::Resources(cause.0))?;
            self.memory.clear();
        }
        if let Some(helpers) = helpers {
            self.helpers = helpers;
        }
        if options.player != self.options.player {
            self.memory.forget();
        }
        (self.options, self.resolved) = (options, None);
        Ok(())
    }

    /// Forgets what searches have learned, so that the next one finds what a new searcher would.
    pub fn new_game(&mut self) {
        self.memory.clear();
    }

    /// Like [`Self::new_game`], but leaves memory that no search has used untouched.
    pub fn forget(&mut self) {
        self.memory.forget();
    }

    /// What the options mean in the game of a position.
    pub fn resolve(&mut self, position: &Position) -> &Resolved {
        if self.variant.replace(position.variant) != Some(position.variant) {
            self.memory.forget();
            self.resolved = None;
        }
        self.resolved.get_or_insert_with(|| self.options.resolve(position))
    }

    /// Lets a test search with settings that no options give.
    #[cfg(test)]
    pub(crate) fn impose(&mut self, position: &Position, settings: Settings) {
        self.resolve(position);
        self.helpers = Helpers::for_threads(settings.threads).unwrap();
        self.resolved.as_mut().unwrap().impose(settings);
    }

    /// Searches on the calling thread until the first limit is reached, or nothing is left to search.
    pub fn search(&mut self, position: &Position, limits: Limits) -> Result<Analysis, Error> {
        self.prepare(position, limits).run()
    }

    /// A search that can be watched, stopped or narrowed.
    pub fn prepare<'a>(&'a mut self, position: &'a Position, limits: Limits) -> Search<'a> {
        Search {
            started: self.host.clock.now(),
            searcher: self,
            position,
            limits,
            only: &[],
            stopper: None,
            progress: None,
            notices: None,
            solving: false,
            forecasts: true,
            tolerant: false,
        }
    }
}

/// A search that has yet to [run](Self::run).
///
/// ```
/// use plyforge::{Limits, Position, Searcher, Stopper};
///
/// let (mut searcher, stopper) = (Searcher::new(|| std::time::Duration::ZERO), Stopper::default());
/// let analysis = searcher
///     .prepare(&Position::new("baghchal")?, Limits::default())
///     .stopped_by(&stopper)
///     .on_progress(|analysis| if analysis.depth == 5 { stopper.stop() })
///     .run()?;
/// assert!(analysis.depth >= 5);
/// # Ok::<(), plyforge::Error>(())
/// ```
#[must_use = "a search does nothing until it is run"]
pub struct Search<'a> {
    searcher: &'a mut Searcher,
    position: &'a Position,
    limits: Limits,
    only: &'a [Move],
    stopper: Option<&'a Stopper>,
    progress: Option<Callback<'a, Analysis>>,
    notices: Option<Callback<'a, Notice>>,
    solving: bool,
    forecasts: bool,
    /// Options that do not fit count as `auto`, since a host that gets no move hangs.
    pub(crate) tolerant: bool,
    /// When the search was asked for.
    pub(crate) started: Duration,
}

type Callback<'a, News> = Box<dyn FnMut(&News) + Send + 'a>;

/// What a search has to say beside its lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    /// For the user to read.
    pub text: String,
    /// Whether something went wrong without stopping the search, such as a damaged file of tables.
    pub is_fault: bool,
}

impl<'a> Search<'a> {
    /// Chooses among these legal moves only. With none, among all.
    pub fn among(self, only: &'a [Move]) -> Self {
        Self { only, ..self }
    }

    /// Lets `stopper` end it.
    pub fn stopped_by(self, stopper: &'a Stopper) -> Self {
        Self { stopper: Some(stopper), ..self }
    }

    /// Calls `progress` after each depth, on the thread that runs the search.
    pub fn on_progress(self, progress: impl FnMut(&Analysis) + Send + 'a) -> Self {
        Self { progress: Some(Box::new(progress)), ..self }
    }

    /// Calls `notices` with what the user should know.
    pub fn on_notice(self, notices: impl FnMut(&Notice) + Send + 'a) -> Self {
        Self { notices: Some(Box::new(notices)), ..self }
    }

    /// Seeks exact values alone, and goes on until each wanted line has one.
    pub fn solving(self) -> Self {
        Self { solving: true, ..self }
    }

    /// Spares a game for three or four the forecast of each seat's result. Its scores then only rank the moves.
    pub fn for_the_move_alone(self) -> Self {
        Self { forecasts: false, ..self }
    }

    /// Searches on the calling thread until the first limit is reached, or nothing is left to search.
    pub fn run(self) -> Result<Analysis, Error> {
        let Self { searcher, position, only, started, .. } = self;
        position.check_unfinished()?;
        only.iter().try_for_each(|&action| position.clone().play(action))?;
        let resolved = searcher.resolve(position);
        if !self.tolerant {
            resolved.check()?;
        }
        let (mut settings, mut limits) = (resolved.within(self.limits), resolved.capped(self.limits));
        if self.solving {
            (settings, limits) =
                (Settings { algorithm: Algorithm::AlphaBeta, solving: true, skill: None, ..settings }, self.limits);
        }
        settings.forecaster.take_if(|_| !self.forecasts);
        log::debug!("searching with {:?} within {limits:?}", settings.algorithm);

        let is_watched = self.progress.is_some();
        let listeners = Mutex::new((Analysis::default(), self.progress, self.notices));
        let listener = &|event: Event| {
            let (latest, progress, notices) = &mut *listeners.lock();
            match event {
                Event::Progress(report) => {
                    *latest = Analysis::of(&report);
                    if let Some(progress) = progress {
                        progress(latest);
                    }
                }
                Event::Notice(text) | Event::Fault(text) => {
                    let notice = Notice { text: text.to_owned(), is_fault: matches!(event, Event::Fault(_)) };
                    if let Some(notices) = notices {
                        notices(&notice);
                    }
                }
            }
        };
        let (unheard, clock, helpers) = (Signals::default(), &*searcher.host.clock, &searcher.helpers);
        let signals = self.stopper.map_or(&unheard, |stopper| &*stopper.0);
        let request =
            Request { settings: &settings, limits, only, signals, clock, helpers, started, listener, is_watched };
        let lines = attempt(|| position.history.search(&request, &mut searcher.memory));
        let lines = lines.inspect_err(|_| searcher.memory.clear())?;
        Ok(Analysis { lines, ..listeners.into_inner().0 })
    }
}
