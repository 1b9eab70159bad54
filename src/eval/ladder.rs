//! What each Skill Level below the top allows itself.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::game::{InputError, quoted, refuse};

/// The Skill Level that holds nothing back.
pub const FULL_SKILL: u8 = 20;

/// How one level plays. It is all whole numbers, so that a level is the same on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rung {
    /// How often in a hundred moves it notices what the next turn can take from it. It notices a win or a loss in one
    /// turn twice as often.
    pub alertness: u32,
    /// How far it misjudges a move at first sight, in hundredths of the usual difference between the moves.
    pub blur: u32,
    /// How many moves it thinks about, in tenths.
    pub candidates: u32,
    /// The nodes that it spends on them, on average.
    pub nodes: u32,
}

/// The rungs of the levels from 0 to 19.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ladder(pub [Rung; FULL_SKILL as usize]);

/// Rungs from a random mover up, each stronger than the last. A ladder picks its own from between them.
pub struct Slope(Vec<Rung>);

const MOST_NODES: u32 = 10_000_000;

impl Slope {
    /// The way from one mark to the next.
    pub const STRIDE: u32 = 100;
    /// The first height at which nothing at hand is overlooked.
    pub const ALERT: u32 = 3 * Self::STRIDE;

    /// First sight gets better, and then it thinks about ever more moves, with twice the nodes at each mark.
    pub fn up_to(most_nodes: u32) -> Self {
        const SIGHT: [(u32, u32); 7] =
            [(0, 6400), (25, 2400), (60, 1200), (100, 600), (100, 300), (100, 170), (100, 100)];
        const CANDIDATES: [u32; 11] = [15, 20, 30, 45, 70, 100, 150, 220, 350, 600, 2000];
        const FEWEST_NODES: u32 = 24;
        let most_nodes = most_nodes.clamp(2 * FEWEST_NODES, MOST_NODES);
        let doublings = (most_nodes / FEWEST_NODES).ilog2();
        let looking = SIGHT.map(|(alertness, blur)| Rung { alertness, blur, candidates: 10, nodes: 0 });
        let thinking = (0..=doublings).map(|doubled| Rung {
            alertness: 100,
            blur: 70,
            candidates: CANDIDATES[(doubled * 10 / doublings) as usize],
            nodes: most_nodes >> (doublings - doubled),
        });
        Self(looking.into_iter().chain(thinking).collect())
    }

    /// The height of the last mark.
    pub fn top(&self) -> u32 {
        Self::STRIDE * (self.0.len() as u32 - 1)
    }

    /// The rung at a height from 0 to the top.
    pub fn at(&self, height: u32) -> Rung {
        let (mark, part) = ((height / Self::STRIDE) as usize, height % Self::STRIDE);
        let [below, above] = [mark, mark + 1].map(|mark| self.0[mark.min(self.0.len() - 1)]);
        let between =
            |field: fn(Rung) -> u32| (field(below) * (Self::STRIDE - part) + field(above) * part) / Self::STRIDE;
        Rung {
            alertness: between(|rung| rung.alertness),
            blur: between(|rung| rung.blur),
            candidates: between(|rung| rung.candidates),
            nodes: between(|rung| rung.nodes),
        }
    }
}

impl Ladder {
    /// The first level that overlooks nothing at hand.
    pub const ALERT_LEVEL: usize = 4;

    /// A guess, for a game whose ladder has not been measured.
    pub fn usual(most_nodes: u32) -> Self {
        let (slope, lowest) = (Slope::up_to(most_nodes), 2 * Slope::STRIDE);
        let steps = u32::from(FULL_SKILL) - 1;
        Self(std::array::from_fn(|level| slope.at(lowest + (slope.top() - lowest) * level as u32 / steps)))
    }
}

/// `100,70,45,480`: the fields in their order.
impl Display for Rung {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{},{},{},{}", self.alertness, self.blur, self.candidates, self.nodes)
    }
}

impl FromStr for Rung {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let numbers: Result<Vec<u32>, _> = text.split(',').map(str::parse).collect();
        let Ok(&[alertness @ 0..=100, blur @ 0..=100_000, candidates @ 10..=100_000, nodes @ 0..=MOST_NODES]) =
            numbers.as_deref()
        else {
            refuse!(
                "a skill level needs ALERTNESS,BLUR,CANDIDATES,NODES within 0 to 100, 0 to 100000, 10 to 100000 and \
                 0 to {MOST_NODES}, not {}",
                quoted(text)
            );
        };
        Ok(Self { alertness, blur, candidates, nodes })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_ladder_rises_to_its_most_nodes_and_is_alert_in_time() {
        for most_nodes in [48, 2000, 30_000, MOST_NODES] {
            let Ladder(rungs) = Ladder::usual(most_nodes);
            for pair in rungs.windows(2) {
                let [lower, higher] =
                    [pair[0], pair[1]].map(|rung| [rung.alertness, !rung.blur, rung.candidates, rung.nodes]);
                assert!(lower != higher && lower.iter().zip(higher).all(|(&low, high)| low <= high), "{pair:?}");
            }
            assert_eq!((rungs[19].nodes, rungs[Ladder::ALERT_LEVEL].alertness), (most_nodes, 100));
            assert!(rungs.iter().all(|rung| rung.to_string().parse().ok() == Some(*rung)));
        }
    }
}
