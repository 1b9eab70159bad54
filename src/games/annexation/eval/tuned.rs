//! The evaluation `tuned`.
//!
//! Most terms count cells. A lead in cells is worth less the more cells are still contested, so counts are divided by
//! a measure of that doubt, and one set of weights serves every board.

use super::super::bits::Bits;
use super::super::board::{Annexation, State};
use super::super::rules::MOST_COLOURS;
use super::race::Race;
use crate::game::{Evaluation, MOST_SEATS, Rules, Seat, Sink, terms};

// A row of two has one weight for the seat to act and one for the other.
terms! {
    /// Being the seat to act.
    TEMPO,
    /// The same, as a number of cells.
    TEMPO_CELLS,
    /// Cells held, cut off or reached first, less the other seat's. The terms that follow correct this.
    LEAD,
    /// Cells held.
    HELD,
    /// Cells that only this seat has a path to.
    CUT_OFF,
    /// Cells reached first by one move only.
    NARROW[2],
    /// Cells reached first that touch the other seat's.
    BORDER[2],
    /// Cells reached first that lie just behind those.
    BEHIND_BORDER[2],
    /// Contested cells reached first, and within three moves.
    NEAR[2],
    /// Contested cells in the regions that touch the territory.
    FRONTIER[2],
    /// The number of those regions.
    FRONTIER_REGIONS[2],
    /// The most of those cells that one move takes.
    BEST_CAPTURE[2],
    /// Those of them in the other seat's colour.
    BLOCKED[2],
    /// Cells in the regions that touch both territories.
    SHARED,
    /// The most of those cells that one move takes.
    BEST_SHARED,
    /// With three seats or four: a constant for each, which sets what an even game is worth.
    CROWD[2],
    /// Cells held, cut off or reached first, less those of the best rival and of the second best.
    CROWD_LEAD[2],
    /// Cells held, less the best rival's.
    CROWD_HELD,
    /// Cells cut off, less the best rival's.
    CROWD_CUT_OFF,
    /// Cells on the border, less the best rival's.
    CROWD_BORDER,
    /// Contested cells that touch the territory, less the best rival's.
    CROWD_FRONTIER,
    /// Contested cells within three moves, less the best rival's.
    CROWD_NEAR,
    /// The moves that the seat must wait for its turn, less the best rival's.
    CROWD_WAIT,
}

pub(super) const EVALUATION: Evaluation =
    Evaluation { name: "tuned", terms: TERMS, weights: Some(include_str!("../weights/tuned.txt")) };

/// About the contested cells to the power 3/4; square roots are rounded alike on every machine. It also grows with the
/// lead, so that even a rout stays in the range of scores, where more is still better.
#[inline(always)]
pub(super) fn doubt(contested_cells: i32, all_cells: usize, lead: i32) -> f32 {
    let cells = (contested_cells + all_cells as i32 / 32 + 4) as f32;
    (cells * cells.sqrt()).sqrt() + lead.abs() as f32 / 5.0
}

/// Passes counts of cells on to a sink, divided by the doubt that is left.
struct Scaled<'a, S> {
    sink: &'a mut S,
    factor: i32,
}

impl<'a, S: Sink> Scaled<'a, S> {
    const ONE: i32 = 1 << 20;

    #[inline(always)]
    fn new(sink: &'a mut S, sign: i32, contested_cells: i32, all_cells: usize, lead: i32) -> Self {
        let doubt = doubt(contested_cells, all_cells, lead);
        Self { sink, factor: sign * (Self::ONE as f32 / doubt) as i32 }
    }

    #[inline(always)]
    fn add(&mut self, term: usize, cells: i32) {
        self.sink.add_ratio(term, cells * self.factor, Self::ONE);
    }
}

impl<const BLOCKS: usize> Annexation<BLOCKS> {
    #[inline(always)]
    pub(super) fn duel_features(&self, state: &State<BLOCKS>, seat: Seat, sink: &mut impl Sink) {
        let (graph, mover) = (&self.graph, self.seat(state));
        let seats = [mover, mover ^ 1];
        let frontiers = [state.frontier(seats[0]), state.frontier(seats[1])];
        let colours = [usize::from(state.colours[seats[0]]), usize::from(state.colours[seats[1]])];
        let race = Race::run(self, state, &frontiers, graph.of_colour(colours[1]));
        let contested = race.contested(graph, &state.free);
        let behind_border = graph.around(&race.border) & !race.border;
        let shared = graph.weigh_by_colour(&(frontiers[0] & frontiers[1]));

        let sign = if seat == mover { 1 } else { -1 };
        sink.add(TEMPO, sign);
        let contested_cells = graph.weigh(&contested);
        let held = i32::from(state.cells[seats[0]]) - i32::from(state.cells[seats[1]]);
        let cut_off = graph.weigh(&(race.won[0] & !contested));
        let lead = held + 2 * graph.weigh(&race.won[0]) - i32::from(state.free_cells);
        let mut sink = Scaled::new(sink, sign, contested_cells, self.layout.cell_count(), lead);
        sink.add(TEMPO_CELLS, 1);
        sink.add(LEAD, lead);
        sink.add(HELD, held);
        sink.add(CUT_OFF, 2 * cut_off + contested_cells - i32::from(state.free_cells));
        sink.add(SHARED, shared.iter().sum());
        sink.add(BEST_SHARED, shared.into_iter().fold(0, i32::max));
        for (side, sign) in [(0, 1), (1, -1)] {
            let (won, frontier) = (race.won[side] & contested, frontiers[side] & contested);
            let mut captures = graph.weigh_by_colour(&frontier);
            let (cells, blocked) = (captures.iter().sum::<i32>(), captures[colours[1 - side] % MOST_COLOURS]);
            if side == 0 {
                // Only the seat to act is held up: it gives up its own colour before the other moves.
                captures[colours[1] % MOST_COLOURS] = 0;
            }
            sink.add(NARROW + side, sign * graph.weigh(&(won & race.narrow)));
            sink.add(BORDER + side, sign * graph.weigh(&(won & race.border)));
            sink.add(BEHIND_BORDER + side, sign * graph.weigh(&(won & behind_border)));
            sink.add(NEAR + side, sign * graph.weigh(&(won & race.near)));
            sink.add(FRONTIER + side, sign * cells);
            sink.add(FRONTIER_REGIONS + side, sign * frontier.count() as i32);
            sink.add(BEST_CAPTURE + side, sign * captures.into_iter().fold(0, i32::max));
            sink.add(BLOCKED + side, sign * blocked);
        }
    }

    #[inline(always)]
    pub(super) fn crowd_features(&self, state: &State<BLOCKS>, seat: Seat, sink: &mut impl Sink) {
        let (graph, mover, seats) = (&self.graph, self.seat(state), self.seats());
        let (mut frontiers, mut held, mut blocked) = ([Bits::EMPTY; MOST_SEATS], [0; MOST_SEATS], Bits::EMPTY);
        for wait in 0..seats {
            let seat = (mover + wait) % seats;
            (frontiers[wait], held[wait]) = (state.frontier(seat), i32::from(state.cells[seat]));
            blocked |= *graph.of_colour(state.colours[seat].into());
        }
        let race = Race::run(self, state, &frontiers, &blocked);
        let contested = race.contested(graph, &state.free);
        let mut totals = held;
        for (total, won) in totals.iter_mut().zip(&race.won) {
            *total += graph.weigh(won);
        }
        let own = (seat + seats - mover) % seats;
        let best_but = |left_out: [usize; 2]| {
            (0..seats).filter(|wait| !left_out.contains(wait)).max_by_key(|&wait| totals[wait]).unwrap_or(own)
        };
        let rival = best_but([own, own]);

        sink.add(CROWD + seats - 3, 1);
        let mut sink =
            Scaled::new(sink, 1, graph.weigh(&contested), self.layout.cell_count(), totals[own] - totals[rival]);
        sink.add(CROWD_LEAD + 1, totals[own] - totals[best_but([own, rival])]);
        for (wait, sign) in [(own, 1), (rival, -1)] {
            let won = race.won[wait];
            sink.add(CROWD_LEAD, sign * totals[wait]);
            sink.add(CROWD_HELD, sign * held[wait]);
            sink.add(CROWD_CUT_OFF, sign * graph.weigh(&(won & !contested)));
            sink.add(CROWD_BORDER, sign * graph.weigh(&(won & race.border)));
            sink.add(CROWD_FRONTIER, sign * graph.weigh(&(frontiers[wait] & contested)));
            sink.add(CROWD_NEAR, sign * graph.weigh(&(won & contested & race.near)));
            sink.add(CROWD_WAIT, sign * wait as i32);
        }
    }
}
