//! Who searches for the page.

use anyhow::Result;
use parking_lot::Mutex;
use serde_json::Value;

use crate::tools::review::{Adviser, Resident};

/// It gets an engine, and a test for whether a later request is waiting for that engine.
pub(super) type Work<'a> = &'a dyn Fn(&mut dyn Adviser, &(dyn Fn() -> bool + Sync)) -> Result<Value>;

pub(super) trait Staff: Send + Sync {
    /// What the engines call themselves.
    fn name(&self) -> &str;

    /// Does the work with the engine of this tab.
    fn with(&self, tab: u32, work: Work) -> Result<Value>;
}

/// One engine, whose caller asks one thing at a time.
impl Staff for Mutex<Resident> {
    fn name(&self) -> &'static str {
        crate::Engine::NAME
    }

    fn with(&self, _tab: u32, work: Work) -> Result<Value> {
        work(&mut *self.lock(), &|| false)
    }
}
