//! An engine for each open tab, so that tabs do not interrupt each other and each keeps its hash table.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;
use parking_lot::Mutex;
use serde_json::Value;

use super::staff::{Staff, Work};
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
    name: String,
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

impl Staff for Engines {
    fn name(&self) -> &str {
        &self.name
    }

    fn with(&self, tab: u32, work: Work) -> Result<Value> {
        let desk = self.desk(tab);
        let ticket = desk.latest.fetch_add(1, Ordering::Relaxed) + 1;
        work(&mut *desk.engine.lock(), &|| desk.latest.load(Ordering::Relaxed) != ticket)
    }
}
