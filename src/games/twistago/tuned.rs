//! The `tuned` evaluation: one profile for each seat, weighed by whose it is and by how near the end is.
//!
//! Every term but the last is a row of twelve weights, three for each role. The three are for the start, the middle and
//! the end of a game, and a position blends the two that it lies between.

use super::board::Twistago;
use super::squares::{MOST_SQUARES, Squares, members};
use super::state::{HOME, SUNK, State};
use crate::game::{Evaluation, MOST_SEATS, Rules, Seat, Sink, terms};

const STAGES: usize = 3;
const ROW: usize = 4 * STAGES;

/// With two seats, our profile less the opponent's.
const DUEL: usize = 0;
/// With more: ours, that of the opponent who stands best, and the sum of the others'.
const OWN: usize = STAGES;
const RIVAL: usize = 2 * STAGES;
const FIELD: usize = 3 * STAGES;

terms! {
    PIECES_HOME[ROW],
    PIECES_SUNK[ROW],
    /// Sunk pieces that no core in hand can pay for.
    UNPAID[ROW],
    CORES[ROW],
    /// A core in hand beyond those that the sunk pieces need.
    SPARE_CORE[ROW],
    /// The cores in the hole that the pieces still out could collect by landing.
    LANDING_CORES[ROW],
    /// The spins home around the hole, summed.
    DISTANCE[ROW],
    /// The spins that the way through the hole would save.
    SHORTCUT[ROW],
    /// The same with a spare core.
    PAID_SHORTCUT[ROW],
    /// The spins of the farthest piece.
    STRAGGLER[ROW],
    /// The squares on anybody's way home, each counted once.
    PATHS[ROW],
    /// Pairs of pieces that gain from the same spin.
    CONVOYS[ROW],
    NEAR_HOME[ROW],
    COMMANDER_HOME[ROW],
    COMMANDER_DISTANCE[ROW],
    COMMANDER_SHORTCUT[ROW],
    COMMANDER_SUNK[ROW],
    /// Sunk, with no core to pay for it.
    COMMANDER_STRANDED[ROW],
    /// The spins by which the commander would miss the end of the game, and with it any win.
    COMMANDER_LATE[ROW],
    /// The distance that is left to go without the commander's second spins.
    LEADERLESS[ROW],
    /// Pieces that an opponent could sink with one spin.
    THREATENED[ROW],
    /// Pieces next to the hole, threatened or not.
    ON_BRINK[ROW],
    /// One spin would sink an opponent's piece and beam one home.
    CAN_SINK[ROW],
    /// The same for the seat to act, times the distance that the beam would save.
    SINKS_NOW[ROW],
    CAN_TAKE_CORE[ROW],
    TAKES_CORE_NOW[ROW],
    /// The turns that others take before this seat.
    WAIT[ROW],
    /// The points by which it is likely to lead when the quickest seat ends the game.
    FINISHING_LEAD[ROW],
    /// It would win if the game ended here.
    LEADS[ROW],
    /// The same, times how far the 50 rounds have run, in eighths.
    LEADS_QUIETLY[ROW],
    /// By stage, with three seats and then with four.
    BASE[2 * STAGES],
}

pub(super) const TUNED: Evaluation =
    Evaluation { name: "tuned", terms: TERMS, weights: Some(include_str!("tuned.txt")) };

/// The steps in which one stage blends into the next.
const BLEND: i32 = 16;
/// No lead counts for more than this, in points.
const SAFE_LEAD: i32 = 12;

/// One seat's counts, indexed by term.
#[derive(Clone, Copy, Default)]
pub(super) struct Profile(pub [i32; BASE / ROW]);

impl Profile {
    #[inline(always)]
    fn set(&mut self, term: usize, count: impl Into<i32>) {
        self.0[term / ROW] = count.into();
    }

    #[inline(always)]
    fn get(&self, term: usize) -> i32 {
        self.0[term / ROW]
    }

    /// A measure of the time that the seat needs to bring everyone home, on the scale of a sum of distances.
    #[inline(always)]
    fn effort(&self) -> i32 {
        (3 * self.get(DISTANCE) + 4 * self.get(PATHS)) / 4 + 8 * self.get(UNPAID)
    }

    #[inline(always)]
    fn plus(mut self, other: &Self, sign: i32) -> Self {
        for (count, added) in self.0.iter_mut().zip(other.0) {
            *count += sign * added;
        }
        self
    }
}

/// How far the game has come: the earlier of two stages, and the share of the later one.
#[derive(Clone, Copy)]
struct Stage {
    earlier: usize,
    blend: i32,
}

impl Stage {
    /// The middle stage is where the quickest seat has a third of its journey left.
    #[inline(always)]
    fn new(least_effort: i32, journey: i32) -> Self {
        let left = (3 * BLEND * least_effort / journey).min(3 * BLEND);
        if left > BLEND {
            Self { earlier: 0, blend: (3 * BLEND - left) / 2 }
        } else {
            Self { earlier: 1, blend: BLEND - left }
        }
    }

    #[inline(always)]
    fn add(self, term: usize, count: i32, sink: &mut impl Sink) {
        sink.add_ratio(term + self.earlier, count * (BLEND - self.blend), BLEND);
        sink.add_ratio(term + self.earlier + 1, count * self.blend, BLEND);
    }

    #[inline(always)]
    fn add_profile(self, role: usize, profile: &Profile, sink: &mut impl Sink) {
        for (index, &count) in profile.0.iter().enumerate() {
            self.add(index * ROW + role, count, sink);
        }
    }
}

#[inline(always)]
fn size(set: Squares) -> i32 {
    set.count_ones() as i32
}

impl Twistago {
    /// The profile of each of the game's `seats`, and the effort of the quickest.
    #[inline(always)]
    pub(super) fn profiles(&self, state: &State, seats: usize) -> ([Profile; MOST_SEATS], i32) {
        let mut profiles = [Profile::default(); MOST_SEATS];
        let mut least_effort = i32::MAX;
        for (owner, profile) in profiles[..seats].iter_mut().enumerate() {
            self.count_journey(state, owner, profile);
            self.count_commander(state, owner, profile);
            least_effort = least_effort.min(profile.effort());
        }
        self.count_threats(state, &mut profiles[..seats]);
        self.count_prospects(state, least_effort, &mut profiles[..seats]);
        (profiles, least_effort)
    }

    #[inline(always)]
    pub(super) fn tuned_features(&self, state: &State, seat: Seat, sink: &mut impl Sink) {
        let seats = self.seats().min(MOST_SEATS);
        let (profiles, least_effort) = self.profiles(state, seats);
        let stage = Stage::new(least_effort, self.crews[0].routes.journey);
        if seats == 2 {
            return stage.add_profile(DUEL, &profiles[seat % 2].plus(&profiles[1 - seat % 2], -1), sink);
        }
        let (mut rival, mut rival_burden, mut field) = (0, i32::MAX, Profile::default());
        for other in (0..seats).filter(|&other| other != seat) {
            let burden = profiles[other].effort() - 6 * profiles[other].get(CORES);
            (rival_burden, rival) = (rival_burden, rival).min((burden, other));
            field = field.plus(&profiles[other], 1);
        }
        stage.add_profile(OWN, &profiles[seat], sink);
        stage.add_profile(RIVAL, &profiles[rival], sink);
        stage.add_profile(FIELD, &field.plus(&profiles[rival], -1), sink);
        stage.add(BASE + (seats - 3) * STAGES, 1, sink);
    }

    #[inline(always)]
    fn count_journey(&self, state: &State, seat: Seat, profile: &mut Profile) {
        let (crew, pieces) = (&self.crews[seat], state.pieces[seat]);
        let (sunk, held) = (state.sunk[seat], state.held[seat]);
        let from_hole = i32::from(crew.distances.nearest_rescue) + 1;
        let (mut around, mut through, mut farthest, mut paths, mut convoys) = (0, 0, 0, 0, 0);
        for square in members(pieces).map(|square| usize::from(square) % MOST_SQUARES) {
            let (direct, route) = (i32::from(crew.distances.direct[square]), &crew.routes.from[square]);
            around += direct;
            through += i32::from(crew.distances.shortcut[square]);
            farthest = farthest.max(direct);
            paths |= route.path;
            convoys += size(route.convoy & pieces);
        }
        profile.set(PIECES_HOME, state.home[seat]);
        profile.set(PIECES_SUNK, sunk);
        profile.set(UNPAID, sunk.saturating_sub(held));
        profile.set(CORES, held);
        profile.set(SPARE_CORE, held > sunk);
        profile
            .set(LANDING_CORES, (size(pieces) + i32::from(sunk)).min(i32::from(state.cores_in_hole + sunk.min(held))));
        profile.set(DISTANCE, around + i32::from(sunk) * from_hole);
        profile.set(SHORTCUT, around - through);
        profile.set(PAID_SHORTCUT, i32::from(held > sunk) * (around - through));
        profile.set(STRAGGLER, farthest.max(i32::from(sunk > 0) * from_hole));
        profile.set(PATHS, size(paths).max(i32::from(sunk > 0) * from_hole));
        profile.set(CONVOYS, convoys);
        profile.set(NEAR_HOME, size(pieces & crew.routes.near));
        profile.set(ON_BRINK, size(pieces & self.brink));
    }

    #[inline(always)]
    fn count_commander(&self, state: &State, seat: Seat, profile: &mut Profile) {
        let distances = &self.crews[seat].distances;
        match state.commander[seat] {
            HOME => {
                profile.set(COMMANDER_HOME, 1);
                profile.set(LEADERLESS, profile.get(DISTANCE));
            }
            SUNK => {
                profile.set(COMMANDER_SUNK, 1);
                profile.set(COMMANDER_STRANDED, state.held[seat] == 0);
                profile.set(COMMANDER_DISTANCE, distances.nearest_rescue);
            }
            square => {
                let square = usize::from(square) % MOST_SQUARES;
                profile.set(COMMANDER_DISTANCE, distances.direct[square]);
                profile.set(
                    COMMANDER_SHORTCUT,
                    i32::from(distances.direct[square]) - i32::from(distances.shortcut[square]),
                );
            }
        }
    }

    /// What single spins at the edge of the hole would do.
    #[inline(always)]
    fn count_threats(&self, state: &State, profiles: &mut [Profile]) {
        let (everyone, mut reach) = (state.all_pieces(), [0; MOST_SEATS]);
        for edge in &self.edges {
            for (reach, pieces) in reach.iter_mut().zip(state.pieces) {
                *reach |= if pieces & edge.circle == 0 { 0 } else { edge.brink };
            }
        }
        for (seat, profile) in profiles.iter_mut().enumerate() {
            let hostile = (1..MOST_SEATS).fold(0, |set, step| set | reach[(seat + step) % MOST_SEATS]);
            let acts = seat == state.mover();
            let can_sink = (reach[seat] & everyone & !state.pieces[seat] != 0) & (state.ordinary(seat) != 0);
            let can_take = reach[seat] & state.cores != 0;
            profile.set(THREATENED, size(hostile & state.pieces[seat]));
            profile.set(CAN_SINK, can_sink);
            profile.set(SINKS_NOW, i32::from(can_sink & acts) * profile.get(STRAGGLER));
            profile.set(CAN_TAKE_CORE, can_take);
            profile.set(TAKES_CORE_NOW, can_take & acts);
        }
    }

    /// What the end of the game, when the quickest seat brings it about, would mean for each.
    #[inline(always)]
    fn count_prospects(&self, state: &State, least_effort: i32, profiles: &mut [Profile]) {
        let (seats, leader) = (profiles.len(), self.winner(state));
        let eighths = i32::from(8 * state.quiet / self.quiet_limit());
        let mut finals = [0; MOST_SEATS];
        for (seat, profile) in profiles.iter_mut().enumerate() {
            let late = (profile.get(COMMANDER_DISTANCE) + 8 * profile.get(COMMANDER_STRANDED) - least_effort).max(0);
            let out = size(self.crews[seat].start) - profile.get(PIECES_HOME);
            // About one piece stays out for each eight that the seat is behind.
            let left_behind = (10 * (profile.effort() - least_effort) / 8).min(10 * out);
            let whole = state.score(seat) + 10 * out + 4 * profile.get(PIECES_SUNK) + 3 * profile.get(LANDING_CORES);
            finals[seat] = if late > 0 { 0 } else { whole - left_behind };
            profile.set(COMMANDER_LATE, late);
            profile.set(WAIT, (seat + if seat < state.mover() { seats } else { 0 } - state.mover()) as i32);
            profile.set(LEADS, leader == Some(seat));
            profile.set(LEADS_QUIETLY, i32::from(leader == Some(seat)) * eighths);
        }
        for (seat, profile) in profiles.iter_mut().enumerate() {
            let best_other = (1..MOST_SEATS).fold(0, |best, step| best.max(finals[(seat + step) % MOST_SEATS]));
            profile.set(FINISHING_LEAD, (finals[seat] - best_other).clamp(-SAFE_LEAD, SAFE_LEAD));
        }
    }
}
