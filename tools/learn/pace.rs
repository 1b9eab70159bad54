//! How a run shares out its time. Early rounds are short and their searches shallow, since each brings a large gain.

use std::time::Duration;

const SHORTEST_ROUND: f64 = 2.0;
/// A round takes this share of the time before it.
const GROWTH: f64 = 0.22;
const FEWEST_LONGEST_ROUNDS: f64 = 10.0;
/// A kill loses a part of one round, and a better player should not wait longer than this.
const LONGEST_ROUND: f64 = 900.0;

/// What the end of a run gets, to space the skill levels.
pub(super) fn for_skill_levels(spent: f64, total: f64) -> Duration {
    Duration::from_secs_f64((0.08 * total).min(0.2 * (total - spent)).clamp(0.0, 2.0 * LONGEST_ROUND))
}

pub(super) struct Pace {
    seconds: f64,
    /// For each move of self-play.
    pub nodes: u64,
    /// The rate at which the round's training starts.
    pub rate: f32,
    /// Falls from 1 to 0 as the network's scores come to mean something. Until then it leans on margins and on
    /// sharpened scores.
    pub youth: f64,
    /// How much of the run is over, from 0 to 1.
    pub progress: f64,
}

impl Pace {
    /// The next round, unless the time is used. A network that has been trained before needs no early rounds.
    pub fn of(spent: f64, total: f64, threads: usize, is_trained: bool) -> Option<Self> {
        let (left, progress) = (total - spent, spent / total);
        let experience = spent + if is_trained { total } else { 0.0 };
        let usual = (GROWTH * experience).max(SHORTEST_ROUND).min(total / FEWEST_LONGEST_ROUNDS).min(LONGEST_ROUND);
        (left > usual / 3.0).then(|| Self {
            seconds: if left < 1.5 * usual { left } else { usual },
            nodes: (130.0 * (experience * threads as f64 / 60.0).sqrt()).clamp(100.0, 5000.0) as u64,
            rate: (if is_trained { 0.001 } else { 0.004 } * (1.0 - 0.75 * progress)) as f32,
            youth: if is_trained { 0.0 } else { (1.0 - 2.0 * progress).max(0.0) },
            progress,
        })
    }

    pub fn for_games(&self) -> Duration {
        self.share(0.66)
    }

    pub fn for_training(&self) -> Duration {
        self.share(0.2)
    }

    pub fn for_trials(&self) -> Duration {
        self.share(0.07)
    }

    pub fn for_the_match(&self) -> Duration {
        self.share(0.07)
    }

    fn share(&self, share: f64) -> Duration {
        Duration::from_secs_f64(share * self.seconds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounds_grow_and_use_the_time_that_there_is() {
        for total in [3.0, 600.0, 7200.0, 1e6] {
            let (mut spent, mut lengths) = (0.0, Vec::new());
            while let Some(pace) = Pace::of(spent, total, 2, false) {
                spent += pace.seconds;
                lengths.push(pace.seconds);
            }
            assert!((spent - total).abs() < 1e-6 && lengths.len() >= 10, "{total}: {lengths:?}");
            assert!(lengths[..lengths.len() - 1].is_sorted());
        }
    }
}
