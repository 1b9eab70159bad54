//! The game on one board: positions and moves.

use std::sync::Arc;

use super::bits::{Bits, ones};
use super::graph::Graph;
use super::notation::NAMES;
use super::patches::{Patches, Place};
use super::player::PLAYERS;
use super::rules::{Choices, Customs, KEYS, MOST_COLOURS};
use super::scene::Pose;
use super::start::start_colours;
use super::tiling::Layout;
use crate::game::scene::Picture;
use crate::game::{
    Cpu, InputError, MOST_SEATS, Move, Outcome, Portable, Random, Rules, Seat, Shortcuts, Stake, fold, mix,
};

/// Annexation on a board of up to `256 * BLOCKS` free regions. A move is a colour's index.
pub struct Annexation<const BLOCKS: usize> {
    pub(super) rules: Customs,
    pub(super) layout: Arc<Layout>,
    pub(super) patches: Patches,
    pub(super) graph: Graph<BLOCKS>,
    /// Random words that depend on the board and the rules, one for each word of a set.
    salts: Bits<BLOCKS>,
}

/// A position of Annexation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State<const BLOCKS: usize> {
    pub(super) free: Bits<BLOCKS>,
    /// For each seat, the regions that it has taken and the free ones that touch its territory.
    claims: [Bits<BLOCKS>; MOST_SEATS],
    pub(super) cells: [u16; MOST_SEATS],
    pub(super) colours: [u8; MOST_SEATS],
    pub(super) free_cells: u16,
    /// Moves in a row that took nothing.
    pub(super) idle: u16,
    seat: u8,
}

impl<const BLOCKS: usize> State<BLOCKS> {
    /// The free regions that touch a seat's territory.
    #[inline(always)]
    pub(super) fn frontier(&self, seat: Seat) -> Bits<BLOCKS> {
        self.claims[seat % MOST_SEATS] & self.free
    }
}

impl<const BLOCKS: usize> Annexation<BLOCKS> {
    pub(super) fn new(rules: Customs, layout: Arc<Layout>, patches: Patches) -> Self {
        let switches = [rules.colours, rules.forced.into(), rules.majority.into(), rules.enclosure.into()];
        let mut salt = mix(patches.fingerprint() ^ u64::from(u32::from_le_bytes(switches)));
        let mut salts = Bits::EMPTY;
        for word in salts.words_mut() {
            salt = mix(salt.wrapping_add(1));
            *word = salt;
        }
        Self { rules, layout, graph: Graph::new(&patches), patches, salts }
    }

    /// The start of a spec, whose regions must fit.
    pub(super) fn of(options: &Choices) -> Result<Self, InputError> {
        let layout = Arc::new(Layout::new(options.tiling, options.size.0, options.size.1, options.seed));
        let patches = Patches::new(&layout, &start_colours(&layout, options)?, options.rules.seats)?;
        Ok(Self::new(options.rules, layout, patches))
    }

    /// The position that the board was made from.
    pub(super) fn first_state(&self, seat: Seat, idle: u16) -> State<BLOCKS> {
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
    pub(super) fn holds(&self, state: &State<BLOCKS>, seat: Seat, cell: usize) -> bool {
        match self.patches.places[cell] {
            Place::Territory(owner) => Seat::from(owner) == seat,
            Place::Region(region) => state.claims[seat].contains(region.into()) && !state.free.contains(region.into()),
        }
    }

    pub(super) fn owner(&self, state: &State<BLOCKS>, cell: usize) -> Option<Seat> {
        (0..self.rules.seats).find(|&seat| self.holds(state, seat, cell))
    }

    /// The colour of each cell.
    pub(super) fn cell_colours(&self, state: &State<BLOCKS>) -> Vec<u8> {
        let colour = |(cell, &place): (usize, &Place)| match place {
            Place::Territory(seat) => state.colours[Seat::from(seat)],
            Place::Region(region) => self
                .owner(state, cell)
                .map_or(self.patches.regions[usize::from(region)].colour, |seat| state.colours[seat]),
        };
        self.patches.places.iter().enumerate().map(colour).collect()
    }

    /// The free regions that more than one seat has a path to.
    pub(super) fn contested(&self, state: &State<BLOCKS>) -> Bits<BLOCKS> {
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
    pub(super) fn has_majority(&self, state: &State<BLOCKS>) -> bool {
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

impl<const BLOCKS: usize> Default for Annexation<BLOCKS> {
    fn default() -> Self {
        Self::of(&Choices::ANNEXATION).expect("the default board has a start")
    }
}

impl<const BLOCKS: usize> Rules for Annexation<BLOCKS> {
    type State = State<BLOCKS>;

    const NAME: &'static str = "annexation";
    const SETTINGS: &'static [&'static str] = KEYS;
    const STAKES: &'static [Stake] = &[Stake::gain("take", "cell", "cells")];
    const MOST_MOVES: Option<usize> = None;

    fn player(&self) -> Option<&'static [u8]> {
        PLAYERS.get(self.rules.seats - 2).copied()
    }

    fn apply(&self, state: &mut Self::State, action: Move) {
        self.apply_on(Portable, state, action);
    }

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
        over.then(|| Outcome::of_scores(&state.cells.map(i32::from)))
    }

    #[inline(always)]
    fn moves(&self, state: &Self::State, mut visit: impl FnMut(Move)) {
        for colour in ones(u64::from(self.legal_colours(state))) {
            visit(colour as Move);
        }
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
    fn score(&self, state: &Self::State, seat: Seat) -> i16 {
        state.cells[seat % MOST_SEATS] as i16
    }

    fn start(&self) -> Self::State {
        self.first_state(0, 0)
    }

    fn write_move(&self, _: &Self::State, action: Move) -> String {
        NAMES[usize::from(action)].to_owned()
    }

    fn read_word(&self, state: &Self::State, word: &str) -> Result<Vec<Move>, InputError> {
        Ok(vec![self.read_move(state, word)?])
    }

    fn write_fen(&self, state: &Self::State) -> String {
        self.fen(state)
    }

    fn read_fen(&self, _: &str) -> Result<Self::State, String> {
        Err("a FEN brings a board of its own, so its variant reads it".to_owned())
    }

    fn diagram(&self, state: &Self::State) -> String {
        self.drawing(state)
    }

    fn ending(&self, state: &Self::State) -> &'static str {
        self.why_over(state)
    }

    fn picture<'a>(&'a self, state: &'a Self::State) -> Option<Box<dyn Picture + 'a>> {
        Some(Box::new(Pose { game: self, state }))
    }

    crate::parts!(hints, features, shortcuts);
}

impl<const BLOCKS: usize> Shortcuts for Annexation<BLOCKS> {
    /// Spares the check for a missing move.
    #[inline(always)]
    fn moves_on<C: Cpu>(&self, _cpu: C, state: &State<BLOCKS>, visit: impl FnMut(Move)) {
        self.moves(state, visit);
    }

    #[inline(always)]
    fn apply_on<C: Cpu>(&self, cpu: C, state: &mut State<BLOCKS>, action: Move) {
        let seat = self.seat(state);
        let mut taken = state.frontier(seat) & *self.graph.of_colour(action.into());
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
        let change = u32::from(state.colours[seat] ^ action as u8) << (8 * seat);
        state.colours = (u32::from_le_bytes(state.colours) ^ change).to_le_bytes();
        state.seat = self.next_seat(seat) as u8;
    }

    #[inline(always)]
    fn count_moves<C: Cpu>(&self, _cpu: C, state: &State<BLOCKS>) -> usize {
        self.legal_colours(state).count_ones() as usize
    }

    #[inline(always)]
    fn random_move<C: Cpu>(&self, _cpu: C, state: &State<BLOCKS>, random: &mut Random, _: &mut Vec<Move>) -> Move {
        let legal = self.legal_colours(state);
        NTH_BIT[usize::from(legal)][random.below(legal.count_ones() as usize) % 8].into()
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
