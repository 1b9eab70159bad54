//! Proves whether the seat to act can gain a given number of cells on the other, by null-window search.
//!
//! All threads search the same tree. After a position's first move, each puts off those that another is in (ABDADA).

use std::sync::atomic::Ordering::Relaxed;

use super::super::bits::ones;
use super::super::rules::Customs;
use super::map::Map;
use super::node::{GUESS_UNIT, Node};
use super::root::{Candidate, Prover};
use super::table::ProofTable;
use crate::game::Cpu;
use crate::search::Meter;

/// Keeps the recursion within a small thread's stack. A game that lasts longer is far too large to solve.
const MOST_PLIES: u32 = 300;
const WATCH_INTERVAL: u64 = 256;
/// Added to the promise of the move that proved the last bound.
const PROVEN_BEFORE: i32 = 100;

/// Taken off the promise of a move that is put off.
const PUT_OFF: i32 = 1 << 20;
/// With fewer contested cells, a proof is too short to be worth sharing out.
const FEWEST_SHARED_CELLS: i32 = 10;

/// A thread's part in a proof.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Alone,
    Leader,
    Helper,
}

/// When to give up.
pub(super) struct Budget<'a> {
    pub role: Role,
    pub meter: Meter<'a>,
    pub most_nodes: u64,
    /// Called now and then with the table's fullness. Returns whether to go on.
    pub watch: &'a dyn Fn(u32) -> bool,
}

/// A move and the position that it leads to.
struct Child<M: Map> {
    node: Node<M>,
    key: u64,
    gain: i32,
    promise: i32,
    colour: u8,
}

pub(super) struct Search<'a, M: Map, C> {
    cpu: C,
    map: &'a M,
    rules: Customs,
    root: Node<M>,
    table: &'a ProofTable<'a>,
    budget: Budget<'a>,
    nodes: u64,
    /// The slots that it has filled since it last told the table.
    filled: usize,
    /// The moves that wait to be tried, for all positions on the way from the root.
    children: Vec<Child<M>>,
}

impl<'a, M: Map, C: Cpu> Search<'a, M, C> {
    pub fn new(
        cpu: C,
        map: &'a M,
        rules: Customs,
        root: Node<M>,
        table: &'a ProofTable<'a>,
        budget: Budget<'a>,
    ) -> Self {
        Self { cpu, map, rules, root, table, budget, nodes: 0, filled: 0, children: Vec::new() }
    }

    /// A lower bound on the gain if that is at least `need`, else an upper bound. None when the budget is spent.
    fn prove(&mut self, node: &Node<M>, key: u64, need: i32, ply: u32) -> Option<i32> {
        self.cpu.run(
            #[inline(always)]
            || {
                let mut entry = self.table.find(key);
                if let Some(bound) = decided(entry.lower.into(), entry.upper.into(), need) {
                    return Some(bound);
                }
                let (nodes_before, first) = (self.nodes, self.children.len());
                self.count_node(ply)?;
                let mut best = self.expand(node, need);
                if best < need {
                    self.judge(first, entry.colour);
                }
                let is_shared = self.budget.role != Role::Alone
                    && self.map.weigh(node.reach[0] & node.reach[1]) >= FEWEST_SHARED_CELLS;
                let listed = self.children.len();
                while best < need && self.children.len() > first {
                    let may_wait = is_shared && self.children.len() < listed;
                    let child = self.take_most_promising(first);
                    let mark = self.table.busy_mark(child.key);
                    if may_wait && child.promise > -PUT_OFF / 2 && mark.load(Relaxed) == child.key {
                        self.children.push(Child { promise: child.promise - PUT_OFF, ..child });
                        continue;
                    }
                    if is_shared {
                        mark.store(child.key, Relaxed);
                    }
                    best = best.max(child.gain - self.prove(&child.node, child.key, child.gain - need + 1, ply + 1)?);
                    if is_shared {
                        mark.store(0, Relaxed);
                    }
                    entry.colour = if best >= need { child.colour } else { entry.colour };
                }
                self.children.truncate(first);
                *(if best >= need { &mut entry.lower } else { &mut entry.upper }) = best as i16;
                entry.effort = entry.effort.max((self.nodes - nodes_before).ilog2() as u8 + 1);
                self.filled += usize::from(self.table.store(key, entry));
                Some(best)
            },
        )
    }

    #[inline(always)]
    fn count_node(&mut self, ply: u32) -> Option<()> {
        self.nodes += 1;
        let allowed = ply < MOST_PLIES && self.nodes <= self.budget.most_nodes && self.budget.meter.tick();
        (allowed && (!self.nodes.is_multiple_of(WATCH_INTERVAL) || self.watch())).then_some(())
    }

    #[cold]
    fn watch(&mut self) -> bool {
        self.table.count_filled(std::mem::take(&mut self.filled));
        if self.budget.role != Role::Helper {
            self.table.grow();
        }
        (self.budget.watch)(self.table.fullness())
    }

    /// Lists the moves that neither counting nor the table decides, and returns the best bound of the others. It
    /// stops early when one of them is good enough.
    #[inline(always)]
    fn expand(&mut self, node: &Node<M>, need: i32) -> i32 {
        let (first, mut best) = (self.children.len(), i32::from(i16::MIN));
        for colour in ones(u64::from(node.moves(self.map, self.rules))) {
            let (node, gain) = node.play(self.map, self.rules, colour as u8);
            let (lower, upper) = node.bounds(self.map);
            match decided(gain - upper, gain - lower, need) {
                Some(bound) if bound >= need => return bound,
                Some(bound) => best = best.max(bound),
                None => self.children.push(Child { key: node.key(), node, gain, promise: 0, colour: colour as u8 }),
            }
        }
        // In a loop of their own, the look-ups wait for memory side by side.
        for index in (first..self.children.len()).rev() {
            let Child { key, gain, .. } = self.children[index];
            let entry = self.table.find(key);
            if let Some(bound) = decided(gain - i32::from(entry.upper), gain - i32::from(entry.lower), need) {
                best = best.max(bound);
                self.children.swap_remove(index);
            }
        }
        best
    }

    #[inline(always)]
    fn judge(&mut self, first: usize, proven_before: u8) {
        if let children @ [_, _, ..] = &mut self.children[first..] {
            for child in children {
                child.promise = promise(self.map, self.rules, &child.node, child.gain)
                    + PROVEN_BEFORE * i32::from(child.colour == proven_before);
            }
        }
    }

    #[inline(always)]
    fn take_most_promising(&mut self, first: usize) -> Child<M> {
        let mut best = first;
        for index in first + 1..self.children.len() {
            best = if self.children[index].promise > self.children[best].promise { index } else { best };
        }
        self.children.swap_remove(best)
    }

    /// Like [`Self::prove`], for what one move gains.
    fn prove_move(&mut self, node: &Node<M>, colour: u8, need: i32) -> Option<i32> {
        let (child, gain) = node.play(self.map, self.rules, colour);
        let (lower, upper) = child.bounds(self.map);
        decided(gain - upper, gain - lower, need)
            .or_else(|| Some(gain - self.prove(&child, child.key(), gain - need + 1, 0)?))
    }

    /// The moves of `node`, the most promising first, and of equals the one that takes most.
    fn candidates_of(&self, node: &Node<M>) -> Vec<Candidate> {
        let mut ranked = Vec::new();
        for colour in ones(u64::from(node.moves(self.map, self.rules))) {
            let (child, gain) = node.play(self.map, self.rules, colour as u8);
            let (lower, upper) = child.bounds(self.map);
            let candidate = Candidate { colour: colour as u8, lower: gain - upper, upper: gain - lower };
            ranked.push((-promise(self.map, self.rules, &child, gain) - gain, candidate));
        }
        ranked.sort_by_key(|&(rank, _)| rank);
        ranked.into_iter().map(|(_, candidate)| candidate).collect()
    }
}

impl<M: Map, C: Cpu> Prover for Search<'_, M, C> {
    fn candidates(&self) -> Vec<Candidate> {
        self.candidates_of(&self.root)
    }

    fn test(&mut self, colour: u8, need: i32) -> Option<i32> {
        let root = self.root;
        self.prove_move(&root, colour, need)
    }

    fn line(&mut self, mut chosen: Candidate) -> Vec<u8> {
        let (mut node, mut line) = (self.root, Vec::new());
        loop {
            line.push(chosen.colour);
            let (next, gain) = node.play(self.map, self.rules, chosen.colour);
            let (lower, upper) = (gain - chosen.upper, gain - chosen.lower);
            let replies = if next.is_over() { Vec::new() } else { self.candidates_of(&next) };
            let mut holds =
                |reply: &Candidate| self.prove_move(&next, reply.colour, lower).is_some_and(|bound| bound >= lower);
            let Some(reply) = replies.into_iter().find(&mut holds) else { return line };
            (node, chosen) = (next, Candidate { lower, upper, ..reply });
        }
    }
}

/// The bound that answers whether a value between `lower` and `upper` is at least `need`, if one does.
#[inline(always)]
fn decided(lower: i32, upper: i32, need: i32) -> Option<i32> {
    if lower >= need { Some(lower) } else { (upper < need).then_some(upper) }
}

/// A move that leaves few replies is quicker to prove.
#[inline(always)]
fn promise<M: Map>(map: &M, rules: Customs, child: &Node<M>, gain: i32) -> i32 {
    GUESS_UNIT * gain - child.guess(map) - child.moves(map, rules).count_ones() as i32
}
