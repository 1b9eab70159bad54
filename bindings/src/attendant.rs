//! Runs long work on a thread with stack enough for any search, while its caller's thread attends to the callbacks.
//!
//! A phone's or a game engine's threads may have half a mebibyte of stack, and Python hears Ctrl-C on one thread only.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use parking_lot::Mutex;
use plyforge::process::system;
use plyforge::protocol::Command;
use plyforge::search::helper_thread;
use plyforge::{Engine, Stopper};

use crate::failure::{alone, guard, Failure, Kind};
use crate::registry;

const PULSE: Duration = Duration::from_millis(50);

/// `hear` gets each piece of news while the work waits, and `None` when there has been none for a while. Once it
/// returns `false`, it is not called again, and the work is stopped.
pub fn attend<T: Send, News: Send>(
    stopper: &Stopper,
    work: impl FnOnce(&(dyn Fn(News) + Sync)) -> Result<T, Failure> + Send,
    mut hear: impl FnMut(Option<News>) -> bool,
) -> Result<T, Failure> {
    let ((sender, news), (acknowledge, heard)) = (mpsc::channel(), mpsc::channel());
    let heard = Mutex::new(heard);
    let tell = move |piece| {
        if sender.send(piece).is_ok() {
            let _ = heard.lock().recv();
        }
    };
    std::thread::scope(|scope| {
        let worker = helper_thread().spawn_scoped(scope, move || guard(|| work(&tell)));
        let worker = worker.map_err(|error| Failure::new(Kind::Resources, format!("no thread can be had: {error}")))?;
        let (acknowledge, mut goes_on) = (acknowledge, true);
        loop {
            let piece = match news.recv_timeout(PULSE) {
                Err(RecvTimeoutError::Disconnected) => return worker.join().expect("its work is guarded"),
                piece => piece.ok(),
            };
            let is_awaited = piece.is_some();
            goes_on = goes_on && hear(piece);
            if !goes_on {
                stopper.stop();
            }
            if is_awaited {
                let _ = acknowledge.send(());
            }
        }
    })
}

/// An engine that one thread can stop while another waits for it.
pub struct SharedEngine {
    pub engine: Mutex<Engine>,
    stopper: Stopper,
    /// A command resets the stopper as it begins, and a `stop` may have come just before that.
    is_stopped: AtomicBool,
}

impl SharedEngine {
    pub fn new() -> Result<Self, Failure> {
        let engine = Engine::with_host(registry()?.clone(), system::host());
        Ok(Self { stopper: engine.stopper(), engine: Mutex::new(engine), is_stopped: false.into() })
    }

    /// `hear` is as for [`attend`].
    pub fn execute(&self, line: &str, mut hear: impl FnMut(Option<String>) -> bool) -> Result<(), Failure> {
        if matches!(Command::parse(line), Ok(Some(Command::Stop | Command::Quit))) {
            self.is_stopped.store(true, Relaxed);
            self.stopper.stop();
            return Ok(());
        }
        let engine = &mut *alone(&self.engine)?;
        self.is_stopped.store(false, Relaxed);
        let work = |tell: &(dyn Fn(String) + Sync)| {
            engine.execute(line, |reply| tell(reply.to_owned()));
            Ok(())
        };
        attend(&self.stopper, work, |news| {
            if self.is_stopped.load(Relaxed) {
                self.stopper.stop();
            }
            hear(news)
        })
    }
}
