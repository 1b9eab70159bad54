//! The evaluations: the classic players' two counts, their sum, a tuned one, and a network.

mod network;
mod race;
#[cfg(test)]
mod tests;
mod tuned;

use super::bits::ones;
use super::board::{Annexation, State};
use crate::game::{Cpu, Derived, Evaluation, Features, Inputs, Layout, MOST_SEATS, Rules, Seat, Sink, Term};

const AREA: Term = Term::new("area", 0.0);
const FRONTIER: Term = Term::new("frontier", 0.0);

const TUNED: usize = 0;
const CLASSIC: usize = 1;
const AREA_ALONE: usize = 2;

const EVALUATIONS: &[Evaluation] = &[
    tuned::EVALUATION,
    Evaluation { name: "classic", terms: &[AREA, FRONTIER], weights: Some(include_str!("../weights/classic.txt")) },
    Evaluation { name: "area", terms: &[AREA], weights: Some(include_str!("../weights/area.txt")) },
    Evaluation { name: "frontier", terms: &[FRONTIER], weights: Some(include_str!("../weights/frontier.txt")) },
];

impl<const BLOCKS: usize> Features for Annexation<BLOCKS> {
    fn evaluations(&self) -> &'static [Evaluation] {
        EVALUATIONS
    }

    #[inline(always)]
    fn is_slow(&self) -> bool {
        true
    }

    #[inline(always)]
    fn layout(&self) -> Option<&'static Layout> {
        network::LAYOUTS.get(self.seats() - 2)
    }

    fn suits_layout(&self) -> bool {
        true
    }

    #[inline(always)]
    fn inputs<C: Cpu>(&self, _cpu: C, state: &State<BLOCKS>) -> Inputs {
        if self.seats() == 2 { self.network_inputs::<2>(state) } else { self.network_inputs::<MOST_SEATS>(state) }
    }

    /// Not inlined: one copy for each processor level serves every searcher.
    #[inline(never)]
    fn count<C: Cpu>(&self, cpu: C, evaluation: usize, state: &State<BLOCKS>, seat: Seat, sink: &mut impl Sink) {
        cpu.run(
            #[inline(always)]
            || match evaluation {
                TUNED if self.seats() == 2 => self.duel_features(state, seat, sink),
                TUNED => self.crowd_features(state, seat, sink),
                CLASSIC => {
                    sink.add(0, self.margin(state, seat));
                    sink.add(1, self.frontier_margin(state, seat));
                }
                AREA_ALONE => sink.add(0, self.margin(state, seat)),
                // Fractal looks to its own border alone.
                _ => sink.add(0, self.neighbouring_cells(state, seat)),
            },
        );
    }
}

impl<const BLOCKS: usize> Annexation<BLOCKS> {
    /// The free cells that share a side with the seat's territory, less the most that any other seat has.
    fn frontier_margin(&self, state: &State<BLOCKS>, seat: Seat) -> i32 {
        let others = (0..self.seats()).filter(|&other| other != seat);
        self.neighbouring_cells(state, seat)
            - others.map(|other| self.neighbouring_cells(state, other)).max().unwrap_or(0)
    }

    fn neighbouring_cells(&self, state: &State<BLOCKS>, seat: Seat) -> i32 {
        let touches = |&&cell: &&usize| self.layout.neighbours(cell).iter().any(|&next| self.holds(state, seat, next));
        let mut count = 0;
        for (word, &members) in state.frontier(seat).words().iter().enumerate() {
            for place in ones(members) {
                let cells = &self.patches.regions[word * 64 + place].cells;
                count += if cells.len() == 1 { 1 } else { cells.iter().filter(touches).count() };
            }
        }
        count as i32
    }
}
