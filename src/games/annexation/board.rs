//! The game on one board: positions and moves.

use std::sync::Arc;

use super::bits::{Bits, ones};
use super::graph::Graph;
use super::patches::{Patches, Place};
use super::rules::{MOST_COLOURS, Rules};
use super::tiling::Layout;
use crate::game::{Cpu, Game, MOST_SEATS, Move, Outcome, Random, Seat, fold, mix};

/// Annexation on a board of up to `256 * BLOCKS` free regions. A move is a colour's index.
pub(super) struct Annexation<const BLOCKS: usize> {
    pub rules: Rules,
    pub layout: Arc<Layout>,
    pub patches: Patches,
    pub graph: Graph<BLOCKS>,
    /// Random words that depend on the board and the rules, one for each word of a set.
    salts: Bits<BLOCKS>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct State<const BLOCKS: usize> {
    pub free: Bits<BLOCKS>,
    /// For each seat, the regions that it has taken and the free ones that touch its territory.
    claims: [Bits<BLOCKS>; MOST_SEATS],
    pub cells: [u16; MOST_SEATS],
    pub colours: [u8; MOST_SEATS],
    pub free_cells: u16,
    /// Moves in a row that took nothing.
    pub idle: u16,
    seat: u8,
}

impl<const BLOCKS: usize> State<BLOCKS> {
    /// The free regions that touch a seat's territory.
    #[inline(always)]
    pub fn frontier(&self, seat: Seat) -> Bits<BLOCKS> {
        self.claims[seat % MOST_SEATS] & self.free
    }
}

impl<const BLOCKS: usize> Annexation<BLOCKS> {
    pub fn new(rules: Rules, layout: Arc<Layout>, patches: Patches) -> Self {
        let switches = [rules.colours, rules.forced.into(), rules.majority.into(), rules.enclosure.into()];
        let mut salt = mix(patches.fingerprint() ^ u64::from(u32::from_le_bytes(switches)));
        let mut salts = Bits::EMPTY;
        for word in salts.words_mut() {
            salt = mix(salt.wrapping_add(1));
            *word = salt;
        }
        Self { rules, layout, graph: Graph::new(&patches), patches, salts }
    }

    /// The position that the board was made from.
    pub fn first_state(&self, seat: Seat, idle: u16) -> State<BLOCKS> {
        let territory = |seat: Seat| self.patches.territories.get(seat);
        State {
            free: (0..self.patches.regions.len()).collect(),
            claims: std::array::from_fn(|seat| self.patches.touching(seat).collect()),
            cells: std::array::from_fn(|seat| territory(seat).map_or(0, |territory| territory.size)),
            // An empty seat shows a colour that no move names.
            colours: std::array::from_fn(|seat| {
                territory(seat).map_or(MOST_COLOURS as u8, |territory| territory.colour)
            }),
            free_cells: self.patches.regions.iter().map(|region| region.size).sum(),
            idle,
            seat: seat as u8,
        }
    }

    #[inline(always)]
    pub fn holds(&self, state: &State<BLOCKS>, seat: Seat, cell: usize) -> bool {
        match self.patches.places[cell] {
            Place::Territory(owner) => Seat::from(owner) == seat,
            Place::Region(region) => state.claims[seat].contains(region.into()) && !state.free.contains(region.into()),
        }
    }

    pub fn owner(&self, state: &State<BLOCKS>, cell: usize) -> Option<Seat> {
        (0..self.rules.seats).find(|&seat| self.holds(state, seat, cell))
    }

    /// The colour of each cell.
    pub fn cell_colours(&self, state: &State<BLOCKS>) -> Vec<u8> {
        let colour = |(cell, &place): (usize, &Place)| match place {
            Place::Territory(seat) => state.colours[Seat::from(seat)],
            Place::Region(region) => self
                .owner(state, cell)
                .map_or(self.patches.regions[usize::from(region)].colour, |seat| state.colours[seat]),
        };
        self.patches.places.iter().enumerate().map(colour).collect()
    }

    /// The free regions that more than one seat has a path to.
    pub fn contested(&self, state: &State<BLOCKS>) -> Bits<BLOCKS> {
        let (mut once, mut twice) = (Bits::EMPTY, Bits::EMPTY);
        for seat in 0..self.rules.seats {
            let reach = self.graph.flood(&state.frontier(seat), &state.free);
            twice |= once & reach;
            once |= reach;
        }
        twice
    }

    #[inline(always)]
    fn next_seat(&self, seat: Seat) -> Seat {
        if seat + 1 == self.rules.seats { 0 } else { seat + 1 }
    }

    #[inline(always)]
    pub fn has_majority(&self, state: &State<BLOCKS>) -> bool {
        let most = state.cells.into_iter().fold(0, u16::max);
        self.rules.majority && 2 * usize::from(most) > self.patches.places.len()
    }

    /// A bit for each legal colour.
    #[inline(always)]
    fn legal_colours(&self, state: &State<BLOCKS>) -> u8 {
        let held = state.colours.into_iter().fold(0, |held, colour| held | 1u32 << colour);
        let mut touching = 0;
        if self.rules.forced {
            let frontier = state.frontier(self.seat(state));
            for colour in 0..MOST_COLOURS {
                touching |= u8::from(frontier.intersects(self.graph.of_colour(colour))) << colour;
            }
        }
        self.rules.legal_colours(held as u8, touching)
    }

    /// The free regions that no seat but the mover has a path to, once `taken` is gone.
    fn enclosed<C: Cpu>(&self, cpu: C, state: &State<BLOCKS>, taken: &Bits<BLOCKS>) -> Bits<BLOCKS> {
        cpu.run(
            #[inline(always)]
            || {
                let (rest, mut seeds) = (state.free & !*taken, Bits::EMPTY);
                for other in (0..self.rules.seats).filter(|&other| other != self.seat(state)) {
                    seeds |= state.claims[other];
                }
                rest & !self.graph.flood(&seeds, &rest)
            },
        )
    }
}

impl<const BLOCKS: usize> Game for Annexation<BLOCKS> {
    type State = State<BLOCKS>;

    #[inline(always)]
    fn seats(&self) -> usize {
        self.rules.seats
    }

    #[inline(always)]
    fn seat(&self, state: &Self::State) -> Seat {
        Seat::from(state.seat) % MOST_SEATS
    }

    #[inline(always)]
    fn outcome(&self, state: &Self::State) -> Option<Outcome> {
        let over = state.free_cells == 0 || self.has_majority(state) || self.rules.is_stalled(state.idle);
        over.then(|| Outcome::of_scores(&self.scores(state)))
    }

    #[inline(always)]
    fn moves<C: Cpu>(&self, _cpu: C, state: &Self::State, mut visit: impl FnMut(Move)) {
        for colour in ones(u64::from(self.legal_colours(state))) {
            visit(Move(colour as u16));
        }
    }

    #[inline(always)]
    fn apply<C: Cpu>(&self, cpu: C, state: &mut Self::State, action: Move) {
        let seat = self.seat(state);
        let mut taken = state.frontier(seat) & *self.graph.of_colour(action.0.into());
        let met = self.graph.around(&taken);
        if self.rules.enclosure {
            taken |= self.enclosed(cpu, state, &taken);
        }
        state.free &= !taken;
        for claims in &mut state.claims[..self.rules.seats] {
            *claims &= !taken;
        }
        state.claims[seat] |= taken | met & state.free;
        let gain = self.graph.weigh(&taken) as u16;
        // Whole arrays are written, since a read of one has to wait long for a write to a part of it.
        state.cells = std::array::from_fn(|other| state.cells[other] + gain * u16::from(other == seat));
        state.free_cells -= gain;
        state.idle = if gain == 0 { state.idle.saturating_add(1) } else { 0 };
        let change = u32::from(state.colours[seat] ^ action.0 as u8) << (8 * seat);
        state.colours = (u32::from_le_bytes(state.colours) ^ change).to_le_bytes();
        state.seat = self.next_seat(seat) as u8;
    }

    #[inline(always)]
    fn key(&self, state: &Self::State) -> u64 {
        let idle = if self.rules.forced { 0 } else { state.idle };
        let mut key = u64::from(u32::from_le_bytes(state.colours)) << 32 | u64::from(idle) << 8 | u64::from(state.seat);
        for claims in &state.claims[..self.rules.seats] {
            key = mix(key);
            for ((claimed, free), salt) in claims.words().iter().zip(state.free.words()).zip(self.salts.words()) {
                key = key.wrapping_add(fold(claimed ^ salt, free ^ salt.rotate_left(29)));
            }
        }
        mix(key)
    }

    #[inline(always)]
    fn scores(&self, state: &Self::State) -> [i32; MOST_SEATS] {
        state.cells.map(i32::from)
    }

    #[inline(always)]
    fn plays_for_margin(&self) -> bool {
        !self.rules.majority
    }

    #[inline(always)]
    fn count_moves<C: Cpu>(&self, _cpu: C, state: &Self::State) -> usize {
        self.legal_colours(state).count_ones() as usize
    }

    #[inline(always)]
    fn random_move<C: Cpu>(&self, _cpu: C, state: &Self::State, random: &mut Random, _: &mut Vec<Move>) -> Move {
        let legal = self.legal_colours(state);
        Move(NTH_BIT[usize::from(legal)][random.below(legal.count_ones() as usize) % 8].into())
    }
}

/// The places of each byte's set bits, since a loop of random length would be mispredicted on every move.
static NTH_BIT: [[u8; 8]; 256] = {
    let (mut table, mut byte) = ([[0; 8]; 256], 0);
    while byte < 256 {
        let (mut rest, mut index) = (byte, 0);
        while rest != 0 {
            table[byte][index] = rest.trailing_zeros() as u8;
            (rest, index) = (rest & (rest - 1), index + 1);
        }
        byte += 1;
    }
    table
};
