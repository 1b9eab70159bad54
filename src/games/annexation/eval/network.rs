//! What a network sees of Annexation. No input names a cell, so one network serves every tiling and size: it sees the
//! race for the free regions, in cells divided by the doubt that is left, and the kind of game.

use super::super::bits::Bits;
use super::super::board::{Annexation, State};
use super::super::rules::MOST_COLOURS;
use super::race::Race;
use super::tuned::doubt;
use crate::game::{Inputs, Layout, Rules};

const SEAT_COUNTS: usize = 16;
const COMMON_COUNTS: usize = 8;
/// A lead beyond so many times the doubt always wins, and each time more adds this many `cp`.
const ROUT: f32 = 1.0;
const ROUT_CENTIPAWNS: f32 = 1000.0;

const fn layout(seats: usize) -> Layout {
    let counts = COMMON_COUNTS + SEAT_COUNTS * seats;
    Layout { words: 1, counts, heads: 3, symmetries: 1, image: |_, bit| bit, teacher: None }
}

/// For two, three and four seats.
pub(super) static LAYOUTS: [Layout; 3] = [layout(2), layout(3), layout(4)];

/// The largest of the numbers, and the next.
#[inline(always)]
fn two_largest(numbers: [i32; MOST_COLOURS]) -> (i32, i32) {
    numbers.into_iter().fold((0, 0), |(first, second), number| (first.max(number), second.max(first.min(number))))
}

impl<const BLOCKS: usize> Annexation<BLOCKS> {
    /// `SEATS` is 2, or else room for any number. Arrays have the seat to act first.
    #[inline(always)]
    pub(super) fn network_inputs<const SEATS: usize>(&self, state: &State<BLOCKS>) -> Inputs {
        let (graph, mover, seats) =
            (&self.graph, self.seat(state), if SEATS == 2 { 2 } else { self.seats().min(SEATS) });
        let (mut frontiers, mut held, mut colours) = ([Bits::EMPTY; SEATS], [0; SEATS], [0; SEATS]);
        let (mut blocked, mut touched, mut shared) = (Bits::EMPTY, Bits::EMPTY, Bits::EMPTY);
        for role in 0..seats {
            let seat = if mover + role < seats { mover + role } else { mover + role - seats };
            (frontiers[role], held[role]) = (state.frontier(seat), i32::from(state.cells[seat]));
            colours[role] = usize::from(state.colours[seat]) % MOST_COLOURS;
            blocked |= *graph.of_colour(colours[role]);
            shared |= touched & frontiers[role];
            touched |= frontiers[role];
        }
        let race = Race::run(self, state, &frontiers, &blocked);
        let contested = race.contested(graph, &state.free);
        let behind_border = graph.around(&race.border) & !race.border;
        let (contested_cells, all_cells) = (graph.weigh(&contested), self.layout.cell_count());
        let (mut totals, mut sure) = (held, held);
        for role in 0..seats {
            sure[role] += graph.weigh(&(race.won[role] & !contested));
            totals[role] = sure[role] + graph.weigh(&(race.won[role] & contested));
        }
        let lead = |cells: &[i32; SEATS], role: usize| {
            cells[role] - (0..seats).filter(|&other| other != role).fold(0, |most, other| most.max(cells[other]))
        };
        let best_lead = (0..seats).fold(0, |best, role| best.max(lead(&totals, role)));
        let scale = 1.0 / doubt(contested_cells, all_cells, best_lead);

        let mut inputs = Inputs::EMPTY;
        for role in 0..seats {
            let (won, frontier) = (race.won[role] & contested, frontiers[role] & contested);
            let mut captures = graph.weigh_by_colour(&frontier);
            let frontier_cells: i32 = captures.iter().sum();
            let withheld: i32 = colours[..seats].iter().map(|&colour| captures[colour]).sum();
            // The seats before this one will have given up their colours.
            colours[role..seats].iter().for_each(|&colour| captures[colour] = 0);
            let (best_capture, second_capture) = two_largest(captures);
            let disputed = graph.weigh_by_colour(&(frontier & shared));
            let counts: [i32; SEAT_COUNTS] = [
                6 * lead(&totals, role),
                3 * lead(&sure, role),
                3 * lead(&held, role),
                6 * graph.weigh(&(won & race.narrow)),
                3 * graph.weigh(&(won & race.border)),
                3 * graph.weigh(&(won & behind_border)),
                graph.weigh(&(won & race.near)),
                2 * graph.weigh(&(won & race.close)),
                4 * graph.weigh(&(won & race.close & race.border)),
                3 * frontier_cells,
                4 * frontier.count() as i32,
                8 * best_capture,
                8 * second_capture,
                8 * withheld,
                6 * disputed.iter().sum::<i32>(),
                10 * two_largest(disputed).0,
            ];
            for (input, count) in inputs.counts[COMMON_COUNTS + SEAT_COUNTS * role..].iter_mut().zip(counts) {
                *input = ((count as f32 * 96.0 * scale) as i32).clamp(-8000, 8000) as i16;
            }
            let relative = lead(&totals, role) as f32 * scale;
            inputs.surplus[role] = (ROUT_CENTIPAWNS * (relative - relative.clamp(-ROUT, ROUT))) as i16;
        }
        self.describe_the_game(state, contested_cells, contested.count() as i32, race.rounds_apart, &mut inputs);
        inputs.counts[COMMON_COUNTS - 1] = (1024.0 * scale) as i16;
        inputs
    }

    /// The rules, the board's size, and how far the game has come.
    #[inline(always)]
    fn describe_the_game(
        &self,
        state: &State<BLOCKS>,
        cells: i32,
        regions: i32,
        rounds_apart: i32,
        inputs: &mut Inputs,
    ) {
        let (rules, all_cells) = (self.rules, self.layout.cell_count() as i32);
        let (share, size) = (256 * cells / all_cells, (all_cells * all_cells).ilog2() as i32);
        let apart = if cells == 0 { 0 } else { rounds_apart.min(15) };
        let switches = u64::from(rules.forced) | u64::from(rules.majority) << 1 | u64::from(rules.enclosure) << 2;
        inputs.words[0] = switches
            | 1 << rules.colours
            | 1 << (9 + size / 2)
            | 1 << (22 + apart)
            | 1 << (38 + (cells * cells + 1).ilog2());
        let counts = [
            share,
            16 * size - 256,
            32 * apart,
            256 * (cells + 1) / (regions + 1) - 256,
            64 * i32::from(rules.colours) - 384,
            64 * i32::from(if rules.forced { 0 } else { state.idle.min(16) }),
            256 * i32::from(state.free_cells) / all_cells,
        ];
        for (input, count) in inputs.counts.iter_mut().zip(counts) {
            *input = count.min(2048) as i16;
        }
        inputs.head = usize::from(apart < 2) + usize::from(apart < 2 && 6 * cells < all_cells);
    }
}
