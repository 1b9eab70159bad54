//! The value of any position: looked up, or found by a search that ends in the next layer that the file has.

use ahash::AHashMap;

use super::board::Board;
use super::code::{self, Aim, LOST};
use super::error::Damage;
use super::format::{BLOCK, Block, Section, Tables};
use super::variant::{Variant, map_bits};
use crate::games::baghchal::geometry::each_point;
use crate::search::Value;

/// Holds the blocks in use to about 10 MB.
const MOST_BLOCKS: usize = 1 << 14;
/// The work of finding and checking a block.
const BLOCK_WORK: u64 = 16;

/// Reads the tables for one thread, and remembers what it has decoded.
pub(super) struct Prober<'a> {
    tables: &'a Tables,
    pub variant: Variant,
    blocks: Vec<Block<'a>>,
    /// Where each block is in `blocks`, by section, placement and number.
    places: AHashMap<u32, u32>,
    /// What the search found for positions with the goats to move.
    searched: AHashMap<(Board, Aim), bool>,
    /// The drop that last saved the goats, by goats placed.
    saviours: [u8; 32],
    /// Look-ups and decoding so far: a measure of time that is the same on every run.
    pub work: u64,
}

impl<'a> Prober<'a> {
    pub fn new(tables: &'a Tables) -> Self {
        let (variant, blocks) = (tables.layout.variant, Vec::with_capacity(MOST_BLOCKS));
        Self { tables, variant, blocks, places: AHashMap::new(), searched: AHashMap::new(), saviours: [0; 32], work: 0 }
    }

    /// The value for the side to move, with a fresh counter and no history. From the last drop on it has a distance.
    pub fn value(&mut self, board: Board) -> Result<Value, Damage> {
        if board.is_eaten(self.variant) || board.is_sliding(self.variant) {
            return self.code(board).map(code::value);
        }
        if board.placed + 1 == self.variant.goats {
            return self.value_by_children(board);
        }
        if self.reaches(board, Aim::Win)? {
            return Ok(if board.tigers_to_move { Value::Win(None) } else { Value::Loss(None) });
        }
        Ok(match (self.reaches(board, Aim::AtLeastDraw)?, board.tigers_to_move) {
            (true, _) => Value::Draw,
            (false, true) => Value::Loss(None),
            (false, false) => Value::Win(None),
        })
    }

    pub fn value_by_children(&mut self, board: Board) -> Result<Value, Damage> {
        let mut best = code::value(LOST);
        for &child in board.children(self.variant).iter() {
            best = std::cmp::max_by_key(best, code::backed_up(self.value(child)?), |&value| code::merit(value));
        }
        Ok(best)
    }

    /// The code of a position that is over or in the sliding phase.
    pub fn code(&mut self, board: Board) -> Result<u8, Damage> {
        if board.is_eaten(self.variant) {
            return Ok(LOST);
        }
        let frame = self.tables.layout.frame(board.tigers);
        let gaps = map_bits(board.empty(self.variant), &frame.slots);
        let section = Section::Sliding { taken: board.taken, tigers_to_move: board.tigers_to_move };
        self.byte(section, frame.placement, self.tables.rankings[usize::from(board.taken)].rank(gaps))
    }

    /// Whether the tigers can force their aim.
    pub fn reaches(&mut self, board: Board, aim: Aim) -> Result<bool, Damage> {
        let section = Section::Drops { placed: board.placed, aim };
        if board.is_eaten(self.variant) {
            Ok(true)
        } else if board.tigers_to_move && self.tables.has(section) {
            let frame = self.tables.layout.frame(board.tigers);
            let goats = map_bits(board.goats, &frame.slots) as usize;
            Ok(self.byte(section, frame.placement, goats / 8)? >> (goats % 8) & 1 == 1)
        } else if board.is_sliding(self.variant) {
            Ok(aim.is_reached(self.code(board)?, board.tigers_to_move))
        } else if board.tigers_to_move {
            self.any_move_reaches(board, aim)
        } else if let Some(&known) = self.searched.get(&(board, aim)) {
            Ok(known)
        } else {
            let reached = !self.any_drop_saves(board, aim)?;
            self.searched.insert((board, aim), reached);
            Ok(reached)
        }
    }

    pub fn any_move_reaches(&mut self, board: Board, aim: Aim) -> Result<bool, Damage> {
        for &child in board.children(self.variant).iter() {
            if self.reaches(child, aim)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Tries the drops that block a jump, then the one that worked last time, then those away from the tigers.
    fn any_drop_saves(&mut self, board: Board, aim: Aim) -> Result<bool, Damage> {
        let (mut blocking, mut near) = (0, 0);
        board.jumps(self.variant, |_, _, landing| blocking |= 1 << landing);
        each_point(board.tigers).for_each(|tiger| near |= self.variant.neighbours(tiger));
        let mut untried = board.empty(self.variant);
        for group in [blocking, 1 << self.saviours[usize::from(board.placed)], !near, near] {
            for point in each_point(group & untried) {
                if !self.reaches(board.with_drop(point), aim)? {
                    if group != blocking {
                        self.saviours[usize::from(board.placed)] = point as u8;
                    }
                    return Ok(true);
                }
            }
            untried &= !group;
        }
        Ok(false)
    }

    fn byte(&mut self, section: Section, placement: usize, index: usize) -> Result<u8, Damage> {
        let key = (section.number() << 24 | placement << 9 | (index / BLOCK)) as u32;
        let place = if let Some(&place) = self.places.get(&key) {
            place as usize
        } else {
            if self.blocks.len() == MOST_BLOCKS {
                self.blocks.clear();
                self.places.clear();
                self.searched.clear();
            }
            self.blocks.push(self.tables.block(section, placement, index / BLOCK)?);
            self.places.insert(key, self.blocks.len() as u32 - 1);
            self.work += BLOCK_WORK;
            self.blocks.len() - 1
        };
        self.work += 1;
        Ok(self.blocks[place].byte(index % BLOCK, &mut self.work))
    }
}
