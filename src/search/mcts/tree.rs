//! The tree, in the search memory and shared by all threads without locks.
//!
//! A position's moves lie together in a block, behind a header. Blocks are only ever appended, so each lies after
//! its parent's, and one forward pass can slide the live ones together.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::proof::{Proof, Reward};
use crate::game::{MOST_SEATS, Move, Seat};

/// A whole result, in the sums of a node.
const UNIT: f32 = 4096.0;
/// A prior lies above the sum of results, in so many parts.
const PRIOR_SHIFT: u32 = 48;
const PRIOR_UNIT: f32 = u16::MAX as f32;
const PROOF_SHIFT: u32 = u64::BITS - Proof::BITS;
/// Where the root lies in a new or compacted tree.
const FIRST_ROOT: usize = 0;

/// A move and what is known of it, for the seat that makes it.
///
/// The words are: the move, the number of children and the first child; visits and draws; the sum of results and
/// the prior; the sum of bonuses and the proof. A header has the block's length in its first word, and in its second, during
/// compaction, one more than its parent's new index.
#[derive(Clone, Copy)]
pub(super) struct Node<'a>(&'a [AtomicU64; 4]);

impl Node<'_> {
    #[inline(always)]
    fn reset(self, first_word: u64) {
        self.set([first_word, 0, 0, 0]);
    }

    #[inline(always)]
    fn set(self, words: [u64; 4]) {
        self.0.iter().zip(words).for_each(|(word, value)| word.store(value, Relaxed));
    }

    #[inline(always)]
    pub fn action(self) -> Move {
        self.0[0].load(Relaxed) as Move
    }

    /// Empty until the node is expanded.
    #[inline(always)]
    pub fn children(self) -> Range<usize> {
        let word = self.0[0].load(Acquire);
        let first = (word >> 32) as usize;
        first..first + usize::from((word >> 16) as u16)
    }

    #[inline(always)]
    fn set_children(self, children: Range<usize>) {
        let word = u64::from(self.action()) | (children.len() as u64) << 16 | (children.start as u64) << 32;
        self.0[0].store(word, Release);
    }

    #[inline(always)]
    pub fn visits(self) -> u32 {
        self.0[1].load(Relaxed) as u32
    }

    /// Counts a visit before its result is known. Until then it looks like a loss, which sends other threads elsewhere.
    #[inline(always)]
    pub fn visit(self) -> u32 {
        self.0[1].fetch_add(1, Relaxed) as u32
    }

    #[inline(always)]
    pub fn credit(self, reward: &Reward, seat: Seat) {
        self.0[2].fetch_add((reward.results[seat % MOST_SEATS] * UNIT + 0.5) as u64, Relaxed);
        if reward.drawn {
            self.0[1].fetch_add(1 << 32, Relaxed);
        }
        if reward.bonuses[seat % MOST_SEATS] > 0.0 {
            self.0[3].fetch_add((reward.bonuses[seat % MOST_SEATS] * UNIT) as u64, Relaxed);
        }
    }

    /// Its share of its position's promise, from 0 to 1.
    #[inline(always)]
    pub fn prior(self) -> f32 {
        f32::from((self.0[2].load(Relaxed) >> PRIOR_SHIFT) as u16) / PRIOR_UNIT
    }

    #[inline(always)]
    fn results(self) -> u64 {
        self.0[2].load(Relaxed) % (1 << PRIOR_SHIFT)
    }

    /// The sum of results and bonuses.
    #[inline(always)]
    pub fn worth(self) -> f32 {
        (self.results() + self.0[3].load(Relaxed) % (1 << PROOF_SHIFT)) as i64 as f32 / UNIT
    }

    /// The mean result, and the share of draws.
    pub fn record(self) -> Option<(f64, f64)> {
        let (visits, draws) = (f64::from(self.visits()), (self.0[1].load(Relaxed) >> 32) as f64);
        (visits > 0.0).then(|| (self.results() as f64 / f64::from(UNIT) / visits, draws / visits))
    }

    #[inline(always)]
    pub fn proof(self) -> Option<Proof> {
        Proof::unpack(self.0[3].load(Relaxed) >> PROOF_SHIFT)
    }

    /// The first proof stands.
    pub fn prove(self, proof: Proof) {
        let with_proof = |word: u64| (word >> PROOF_SHIFT == 0).then_some(word | proof.pack() << PROOF_SHIFT);
        let _ = self.0[3].fetch_update(Relaxed, Relaxed, with_proof);
    }
}

pub(super) struct Tree<'a> {
    nodes: &'a [[AtomicU64; 4]],
    used: AtomicUsize,
    pub root: usize,
}

impl<'a> Tree<'a> {
    /// The tree that an earlier search left in these words. With `used` zero, a new one.
    pub fn new(words: &'a [AtomicU64], root: usize, used: usize) -> Self {
        let nodes = words.as_chunks().0;
        let mut tree = Self { nodes: &nodes[..nodes.len().min(u32::MAX as usize)], used: used.into(), root };
        if used == 0 {
            tree.clear();
        }
        tree
    }

    pub fn clear(&mut self) {
        self.node(FIRST_ROOT).reset(0);
        (self.root, self.used) = (FIRST_ROOT, AtomicUsize::new(FIRST_ROOT + 1));
    }

    #[inline(always)]
    pub fn node(&self, index: usize) -> Node<'a> {
        Node(&self.nodes[index])
    }

    #[inline(always)]
    pub fn children(&self, node: Node) -> impl Iterator<Item = Node<'a>> + Clone + use<'a> {
        self.nodes[node.children()].iter().map(Node)
    }

    pub fn used(&self) -> usize {
        self.used.load(Relaxed)
    }

    /// Thousandths of the memory in use.
    pub fn fullness(&self) -> u32 {
        (self.used() as u64 * 1000 / self.nodes.len() as u64) as u32
    }

    /// Gives a node its children, unless memory is full. If two threads do so at once, one's block goes unused.
    #[inline(always)]
    pub fn expand(&self, node: Node, moves: &[Move], priors: &[f32]) -> bool {
        let grown = |used: usize| Some(used + 1 + moves.len()).filter(|&end| end <= self.nodes.len());
        let Ok(header) = self.used.fetch_update(Relaxed, Relaxed, grown) else { return false };
        self.node(header).reset(moves.len() as u64);
        for (index, action) in (header + 1..).zip(moves) {
            self.node(index).reset((*action).into());
        }
        for (index, prior) in (header + 1..).zip(priors) {
            self.nodes[index][2].store(u64::from((prior * PRIOR_UNIT) as u16) << PRIOR_SHIFT, Relaxed);
        }
        if node.children().is_empty() {
            node.set_children(header + 1..header + 1 + moves.len());
        }
        true
    }

    /// Keeps only what lies below the root, less the children of nodes with under `least_visits`. If `gives_up` says
    /// so on the way, the tree is cleared instead and the result is `false`.
    pub fn compact(&mut self, least_visits: u32, gives_up: impl Fn() -> bool) -> bool {
        const BLOCKS_BETWEEN_CHECKS: usize = 512;
        let (mut header, mut free) = (self.node(self.root).children().start.max(2) - 1, FIRST_ROOT + 1);
        self.relocate(self.root, FIRST_ROOT, 0);
        self.root = FIRST_ROOT;
        for blocks in 1.. {
            if header >= self.used() {
                break;
            }
            if blocks % BLOCKS_BETWEEN_CHECKS == 0 && gives_up() {
                self.clear();
                return false;
            }
            let [length, mark] = [0, 1].map(|word| self.nodes[header][word].load(Relaxed) as usize);
            if let Some(parent) = mark.checked_sub(1) {
                self.node(free).reset(length as u64);
                self.node(parent).set_children(free + 1..free + 1 + length);
                (1..=length).for_each(|child| self.relocate(header + child, free + child, least_visits));
                free += 1 + length;
            }
            header += 1 + length;
        }
        self.used = free.into();
        true
    }

    /// Moves a node, and marks its children's block as live or lets it go.
    fn relocate(&self, from: usize, to: usize, least_visits: u32) {
        let node = self.node(to);
        node.set(self.nodes[from].each_ref().map(|word| word.load(Relaxed)));
        // A proof outlives the moves behind it. If they had few visits, they are soon found again.
        if !node.children().is_empty() && node.visits() >= least_visits {
            self.nodes[node.children().start - 1][1].store(to as u64 + 1, Relaxed);
        } else {
            node.set_children(0..0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shape(tree: &Tree, node: Node) -> String {
        let children: String = tree.children(node).map(|child| shape(tree, child)).collect();
        format!("({}{children})", node.action())
    }

    #[test]
    fn compaction_keeps_the_visited_part_below_the_root() {
        let words: Vec<AtomicU64> = (0..4 * 14).map(|_| AtomicU64::new(u64::MAX)).collect();
        let mut tree = Tree::new(&words, 0, 0);
        for (parent, moves) in [(0, [1, 2]), (2, [3, 4]), (3, [5, 6]), (8, [7, 8])] {
            assert!(tree.expand(tree.node(parent), &moves, &[]));
        }
        assert!(!tree.expand(tree.node(9), &[9], &[]), "the memory is full");
        tree.node(8).visit();
        tree.root = 3;
        assert!(tree.compact(1, || false));
        assert_eq!((shape(&tree, tree.node(tree.root)).as_str(), tree.used()), ("(2(5(7)(8))(6))", 7));
        assert!(tree.compact(2, || false));
        assert_eq!((shape(&tree, tree.node(tree.root)).as_str(), tree.used()), ("(2(5)(6))", 4));
    }
}
