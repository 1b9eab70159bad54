//! Searches.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::time::Duration;

use parking_lot::Mutex;
use plyforge::process::system;
use plyforge::{GameClock, Limits, Options, Searcher, Stopper};

use super::analysis::{Kept, PlyforgeAnalysis};
use super::position::PlyforgePosition;
use super::{call, give, given, read, PlyforgeStatus};
use crate::attendant::attend;
use crate::failure::{alone, Failure};
use crate::search::{self, Order, Report};

/// Finds moves in any game, and keeps what it has learned for the next search. It takes one call at a time.
pub struct PlyforgeSearcher(Mutex<Searcher>);

/// Ends a search from any thread. It stays stopped, so make one for each search.
pub struct PlyforgeStopper(Stopper);

/// Is called after each depth, on the thread that called `plyforge_search`. It returns whether to go on. The analysis
/// lasts for this call only.
pub type PlyforgeProgress = Option<extern "C" fn(analysis: &PlyforgeAnalysis, context: *mut c_void) -> bool>;

/// What to search for. Zero or null leaves a field out, and the first limit reached ends the search.
#[repr(C)]
pub struct PlyforgeSearch {
    pub nodes: u64,
    pub milliseconds: u32,
    /// In turns.
    pub depth: u32,
    /// Looks for a win within so many moves.
    pub mate: u32,
    /// The clock of the seat to act, of which the search takes its own share.
    pub clock_milliseconds: u32,
    pub increment_milliseconds: u32,
    pub moves_to_go: u32,
    /// The moves to choose from, with spaces between them.
    pub among: *const c_char,
    pub progress: PlyforgeProgress,
    /// Is handed to `progress`.
    pub context: *mut c_void,
    pub stopper: *const PlyforgeStopper,
}

impl PlyforgeSearch {
    fn limits(&self, overhead: Duration) -> Limits {
        let unless_zero = |number: u32| Some(number).filter(|&number| number > 0);
        let time = |milliseconds: u32| Duration::from_millis(milliseconds.into());
        let (increment, moves_to_go) = (time(self.increment_milliseconds), unless_zero(self.moves_to_go));
        let clock = |remaining| GameClock { remaining: time(remaining), increment, moves_to_go, overhead };
        Limits {
            depth: unless_zero(self.depth),
            nodes: Some(self.nodes).filter(|&nodes| nodes > 0),
            movetime: unless_zero(self.milliseconds).map(time),
            clock: unless_zero(self.clock_milliseconds).map(clock),
            mate: unless_zero(self.mate),
        }
    }
}

#[no_mangle]
pub extern "C" fn plyforge_searcher_new(searcher: Option<&mut MaybeUninit<Box<PlyforgeSearcher>>>) -> PlyforgeStatus {
    give(searcher, || Ok(Box::new(PlyforgeSearcher(Mutex::new(Searcher::on(system::host()))))))
}

#[no_mangle]
pub extern "C" fn plyforge_searcher_free(searcher: Option<Box<PlyforgeSearcher>>) {
    drop(searcher);
}

fn change(
    searcher: Option<&PlyforgeSearcher>,
    edit: impl FnOnce(&mut Options) -> Result<(), Failure>,
) -> PlyforgeStatus {
    call(|| {
        let mut searcher = alone(&given(searcher, "the searcher")?.0)?;
        let mut options = searcher.options().clone();
        edit(&mut options)?;
        Ok(searcher.set_options(options)?)
    })
}

/// Sets one of the protocol's options, such as Level, Seed, MultiPV, Hash or Threads.
#[no_mangle]
pub unsafe extern "C" fn plyforge_searcher_set(
    searcher: Option<&PlyforgeSearcher>,
    name: *const c_char,
    value: *const c_char,
) -> PlyforgeStatus {
    change(searcher, |options| {
        // SAFETY: the caller gives texts or null.
        let (name, value) = unsafe { (read(name)?, read(value)?) };
        search::set(options, given(name, "the name")?, given(value, "the value")?, &system::host())
    })
}

/// Plays with the bytes of a player file, which are copied. Null brings the built-in player back.
#[no_mangle]
pub unsafe extern "C" fn plyforge_searcher_set_player(
    searcher: Option<&PlyforgeSearcher>,
    bytes: *const u8,
    length: usize,
) -> PlyforgeStatus {
    // SAFETY: the caller gives so many bytes.
    let bytes = (!bytes.is_null()).then(|| unsafe { std::slice::from_raw_parts(bytes, length) });
    change(searcher, |options| search::set_player(options, bytes, &system::host()))
}

/// Forgets what searches have learned.
#[no_mangle]
pub extern "C" fn plyforge_searcher_new_game(searcher: Option<&PlyforgeSearcher>) -> PlyforgeStatus {
    call(|| alone(&given(searcher, "the searcher")?.0).map(|mut searcher| searcher.new_game()))
}

/// Returns when the search has ended. One that was stopped gives its best move so far.
#[no_mangle]
pub unsafe extern "C" fn plyforge_search(
    searcher: Option<&PlyforgeSearcher>,
    position: Option<&PlyforgePosition>,
    search: Option<&PlyforgeSearch>,
    analysis: Option<&mut MaybeUninit<*mut PlyforgeAnalysis>>,
) -> PlyforgeStatus {
    give(analysis, || {
        let (searcher, search) = (&mut *alone(&given(searcher, "the searcher")?.0)?, given(search, "the search")?);
        // A callback may play on in the caller's position.
        let position = &given(position, "the position")?.0.position.clone();
        // SAFETY: the caller gives a text or null, and a stopper or null.
        let (among, stopper) = unsafe { (read(search.among)?, search.stopper.as_ref()) };
        let among = among.map(|words| words.split_whitespace().collect());
        let (limits, is_watched) = (search.limits(searcher.options().overhead), search.progress.is_some());
        let is_stoppable = is_watched || stopper.is_some();
        let stopper = &stopper.map(|stopper| stopper.0.clone()).unwrap_or_default();
        let work = |tell: &(dyn Fn(Report) + Sync)| {
            Order { position, limits, among, stopper, is_stoppable, progress: is_watched.then_some(tell) }.run(searcher)
        };
        let hear = |news: Option<Report>| {
            news.zip(search.progress).is_none_or(|(news, progress)| progress(&Kept::of(&news).analysis, search.context))
        };
        Ok(Box::into_raw(Box::new(Kept::of(&attend(stopper, work, hear)?))).cast())
    })
}

#[no_mangle]
#[expect(clippy::unnecessary_box_returns, reason = "C gets a pointer")]
pub extern "C" fn plyforge_stopper_new() -> Box<PlyforgeStopper> {
    Box::new(PlyforgeStopper(Stopper::default()))
}

/// A search that has yet to begin ends at once too.
#[no_mangle]
pub extern "C" fn plyforge_stop(stopper: Option<&PlyforgeStopper>) {
    if let Some(stopper) = stopper {
        stopper.0.stop();
    }
}

#[no_mangle]
pub extern "C" fn plyforge_stopper_free(stopper: Option<Box<PlyforgeStopper>>) {
    drop(stopper);
}
