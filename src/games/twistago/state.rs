//! A position, and the single steps from which a turn is made.

use super::board::Twistago;
use super::circle::Circle;
use super::squares::{Squares, bit, members};

/// Where a commander is when it is on no square.
pub(super) const HOME: u8 = 254;
pub(super) const SUNK: u8 = 255;

/// Arrays go by seat. Pieces and their counts include the commander.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct State {
    pub(super) pieces: [Squares; 4],
    pub(super) cores: Squares,
    /// A square, [`HOME`] or [`SUNK`].
    pub(super) commander: [u8; 4],
    pub(super) home: [u8; 4],
    pub(super) sunk: [u8; 4],
    pub(super) held: [u8; 4],
    pub(super) cores_in_hole: u8,
    pub(super) seat: u8,
    /// Turns since a piece came home.
    pub(super) quiet: u16,
}

impl State {
    pub(super) fn start(board: &Twistago) -> Self {
        let mut state = Self { cores: board.cores, commander: [SUNK; 4], ..Self::default() };
        for (seat, crew) in board.crews.iter().enumerate() {
            (state.pieces[seat], state.commander[seat]) = (crew.start, crew.commander);
        }
        state
    }

    #[inline(always)]
    pub(super) fn mover(&self) -> usize {
        usize::from(self.seat % 4)
    }

    #[inline(always)]
    pub(super) fn all_pieces(&self) -> Squares {
        self.pieces[0] | self.pieces[1] | self.pieces[2] | self.pieces[3]
    }

    #[inline(always)]
    pub(super) fn occupied(&self) -> Squares {
        self.all_pieces() | self.cores
    }

    /// Empty when the commander is off the board.
    #[inline(always)]
    pub(super) fn commander_square(&self, seat: usize) -> Squares {
        if self.commander[seat] < HOME { bit(self.commander[seat]) } else { 0 }
    }

    #[inline(always)]
    pub(super) fn ordinary(&self, seat: usize) -> Squares {
        self.pieces[seat] & !self.commander_square(seat)
    }

    #[inline(always)]
    pub(super) fn score(&self, seat: usize) -> i32 {
        10 * (i32::from(self.home[seat]) - i32::from(self.sunk[seat])) + 6 * i32::from(self.held[seat])
    }

    #[inline(always)]
    pub(super) fn others_sunk(&self) -> u8 {
        self.sunk.iter().sum::<u8>() - self.sunk[self.mover()]
    }

    #[inline(always)]
    pub(super) fn spin(&mut self, board: &Twistago, circle: &Circle) {
        for pieces in &mut self.pieces[..board.crews.len()] {
            *pieces = circle.turn(*pieces);
        }
        self.cores = circle.turn(self.cores);
        self.commander = circle.carry_all(self.commander);
        if circle.has_exit {
            self.clear_exits(board);
        }
    }

    /// Takes off the board what a spin carried into the hole or its own mothership.
    #[inline(always)]
    fn clear_exits(&mut self, board: &Twistago) {
        let mover = self.mover();
        self.held[mover] += (self.cores & board.hole).count_ones() as u8;
        self.cores &= !board.hole;
        for (seat, crew) in board.crews.iter().enumerate().take(4) {
            for square in members(self.pieces[seat] & (board.hole | bit(crew.mothership))) {
                self.pieces[seat] ^= bit(square);
                let landed = square == crew.mothership;
                if self.commander[seat] == square {
                    self.commander[seat] = if landed { HOME } else { SUNK };
                }
                if landed {
                    let reward = self.cores_in_hole.min(1);
                    self.cores_in_hole -= reward;
                    self.held[mover] += reward;
                    self.come_home(seat);
                } else {
                    self.sunk[seat] += 1;
                }
            }
        }
    }

    #[inline(always)]
    fn come_home(&mut self, seat: usize) {
        self.home[seat] += 1;
        self.quiet = 0;
    }

    #[inline(always)]
    pub(super) fn beam(&mut self, square: u8) {
        let mover = self.mover();
        self.pieces[mover] &= !bit(square);
        self.come_home(mover);
    }

    #[inline(always)]
    pub(super) fn rescue(&mut self, square: u8, commander: bool) {
        let mover = self.mover();
        self.pieces[mover] |= bit(square);
        self.sunk[mover] -= 1;
        self.held[mover] -= 1;
        self.cores_in_hole += 1;
        if commander {
            self.commander[mover] = square;
        }
    }
}
