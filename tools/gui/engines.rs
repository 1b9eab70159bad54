//! An engine for each open tab, so that tabs do not interrupt each other and each keeps its hash table.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;
use parking_lot::Mutex;

use crate::tools::review::{Analyst, Launch};

/// Beyond this many, a new tab takes over the engine that has been left alone for longest.
const MOST_ENGINES: usize = 4;

struct Desk {
    engine: Mutex<Analyst>,
    /// The number of the latest request. Earlier ones give way to it.
    latest: AtomicU64,
}

pub(super) struct Engines {
    launch: Launch,
    /// Each with its tab's number, the last used at the end. The first engine waits for a tab.
    desks: Mutex<Vec<(Option<u32>, Arc<Desk>)>>,
    pub name: String,
}

impl Desk {
    fn new(engine: Analyst) -> Arc<Self> {
        Arc::new(Self { engine: Mutex::new(engine), latest: AtomicU64::new(0) })
    }
}

impl Engines {
    /// Starts one engine, so that a wrong `--engine` is reported at once.
    pub fn start(launch: Launch) -> Result<Self> {
        let mut engine = Analyst::new(launch.clone());
        Ok(Self { launch, name: engine.name()?, desks: Mutex::new(vec![(None, Desk::new(engine))]) })
    }

    /// `work` gets the tab's engine, and a test for whether a later request is waiting for it.
    pub fn with<T>(&self, tab: u32, work: impl FnOnce(&mut Analyst, &dyn Fn() -> bool) -> T) -> T {
        let desk = self.desk(tab);
        let ticket = desk.latest.fetch_add(1, Ordering::Relaxed) + 1;
        let mut engine = desk.engine.lock();
        work(&mut engine, &|| desk.latest.load(Ordering::Relaxed) != ticket)
    }

    fn desk(&self, tab: u32) -> Arc<Desk> {
        let mut desks = self.desks.lock();
        let own = desks.iter().position(|(owner, _)| owner.is_none_or(|owner| owner == tab));
        let desk = match own.or((desks.len() == MOST_ENGINES).then_some(0)) {
            Some(index) => desks.remove(index).1,
            None => Desk::new(Analyst::new(self.launch.clone())),
        };
        desks.push((Some(tab), desk.clone()));
        desk
    }
}
