//! The evaluations of the published game's Easy and Normal players.

use super::board::Twistago;
use super::squares::members;
use super::state::{HOME, SUNK, State};
use crate::game::{Evaluation, Rules, Seat, Sink, terms};

terms! {
    /// Our score less the opponents' mean.
    SCORE,
    /// The spins that our pieces need to come home.
    DISTANCE,
    /// How many more spins our commander needs than the opponents' do on average.
    COMMANDER_LAG,
}

pub(super) const CLASSIC: Evaluation =
    Evaluation { name: "classic", terms: TERMS, weights: Some(include_str!("classic.txt")) };
/// The same terms, for a player who knows the way through the hole.
pub(super) const SHORTCUT: Evaluation =
    Evaluation { name: "shortcut", terms: TERMS, weights: Some(include_str!("shortcut.txt")) };

/// A rescue takes back the 10 points for a sunk piece, and costs a core.
const RESCUE_POINTS: i32 = 10 - CORE_POINTS;
const CORE_POINTS: i32 = 6;

impl Twistago {
    #[inline(always)]
    pub(super) fn classic_features(&self, state: &State, seat: Seat, knows_shortcut: bool, sink: &mut impl Sink) {
        let distances = &self.crews[seat].distances;
        let (sunk, held) = (i32::from(state.sunk[seat]), i32::from(state.held[seat]));
        // A sunk piece that a core can pay for is as good as rescued, a turn from now. Any other is as far from home as
        // a rescue can leave it, so that sinking a piece of one's own never looks like progress.
        let rescued = if knows_shortcut { sunk.min(held) } else { 0 };
        let mut spins = rescued * (i32::from(distances.nearest_rescue) + 1)
            + (sunk - rescued) * i32::from(distances.farthest_rescue);
        for square in members(state.pieces[seat]).map(usize::from) {
            let (around, through) =
                (distances.direct[square].into(), i32::from(distances.shortcut[square]) + CORE_POINTS + 1);
            spins += if knows_shortcut && held > sunk { through.min(around) } else { around };
        }
        sink.add(DISTANCE, spins);

        let opponents = self.seats() as i32 - 1;
        let (mut lead, mut lag) = (opponents * rescued * RESCUE_POINTS, 0);
        for other in 0..self.seats() {
            lead += state.score(seat) - state.score(other);
            lag += self.commander_distance(state, seat) - self.commander_distance(state, other);
        }
        sink.add_ratio(SCORE, lead, opponents);
        sink.add_ratio(COMMANDER_LAG, lag.max(0), opponents);
    }

    #[inline(always)]
    fn commander_distance(&self, state: &State, seat: Seat) -> i32 {
        let distances = &self.crews[seat].distances;
        i32::from(match state.commander[seat] {
            HOME => 0,
            SUNK => distances.farthest,
            square => distances.direct[usize::from(square)],
        })
    }
}
