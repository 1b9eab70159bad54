//! A clock that stands still while this program does, so that no engine is late because of Ctrl-Z or a closed lid.
//!
//! No signal tells of all the ways to be suspended. So a thread keeps reading the time, and a leap does not count.

use std::ops::Add;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

const HEARTBEAT: Duration = Duration::from_millis(25);
/// Longer than a busy machine keeps a sleeping thread waiting.
const LEAP: Duration = Duration::from_millis(250);

/// The last reading, and the time awake up to it.
static READING: LazyLock<Mutex<(Instant, Duration)>> = LazyLock::new(|| {
    // Without the thread the waits on engines still read the time often enough.
    let _ = std::thread::Builder::new().spawn(|| {
        loop {
            std::thread::sleep(HEARTBEAT);
            Moment::now();
        }
    });
    Mutex::new((Instant::now(), Duration::ZERO))
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Moment(Duration);

impl Moment {
    pub fn now() -> Self {
        let (last, awake) = &mut *READING.lock();
        let now = Instant::now();
        *awake += Some(now - std::mem::replace(last, now)).filter(|&step| step < LEAP).unwrap_or_default();
        Self(*awake)
    }

    pub fn elapsed(self) -> Duration {
        Self::now().0.saturating_sub(self.0)
    }

    pub fn time_left(self) -> Duration {
        self.0.saturating_sub(Self::now().0)
    }
}

impl Add<Duration> for Moment {
    type Output = Self;

    fn add(self, time: Duration) -> Self {
        Self(self.0.saturating_add(time))
    }
}
