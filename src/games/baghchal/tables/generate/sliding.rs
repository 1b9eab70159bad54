//! Retrograde analysis of the sliding phase, for one number of goats taken.
//!
//! A position is a placement and its set of *gaps*, the empty slots. Each round settles one distance.
//! A placement changes only its own positions, by reading what its neighbours settled in the round
//! before, so the threads share nothing that is written.

use super::super::code::{DRAW, GOATS, LOST, TIGERS, is_win};
use super::super::layout::Layout;
use super::super::parallel;
use super::super::subsets::{Ranking, subsets};
use super::super::variant::{POINTS, map_bits};
use super::links::Link;
use crate::game::Cpu;
use crate::games::baghchal::geometry::each_point;

/// The codes of one placement's positions, for each side to move, in the order of [`subsets`].
pub(super) type Codes = [Vec<u8>; 2];

/// The gaps of the positions that a round settled, for each side to move.
type Frontier = [Vec<u32>; 2];

struct Slice {
    codes: Codes,
    /// For each position, the moves not yet known to lose; 0 once it has a code.
    open: [Vec<u8>; 2],
    /// The neighbours of each slot.
    neighbours: [u32; POINTS],
    /// For each step: the placement that it leads to, the slot that the tiger leaves empty there, and the map
    /// from that placement's slots back to these.
    steps: Vec<(usize, usize, [u8; POINTS])>,
    highest_code: u8,
}

pub(super) struct Solver<'a> {
    layout: &'a Layout,
    links: &'a [Vec<Link>],
    sets: Vec<u32>,
    ranking: Ranking,
    /// The solution with one more goat taken, unless that ends the game.
    after_capture: Option<(&'a [Codes], Ranking)>,
}

impl<'a> Solver<'a> {
    pub fn new(layout: &'a Layout, links: &'a [Vec<Link>], taken: u8, after_capture: Option<&'a [Codes]>) -> Self {
        let (slots, gaps) = (layout.variant.slots(), layout.variant.gaps(taken));
        let after_capture = after_capture.map(|codes| (codes, Ranking::new(slots, gaps + 1)));
        Self { layout, links, sets: subsets(slots, gaps).collect(), ranking: Ranking::new(slots, gaps), after_capture }
    }

    pub fn solve(&self, cpu: impl Cpu, threads: usize) -> Vec<Codes> {
        let mut tables = parallel::map(threads, 0..self.links.len(), |placement| {
            cpu.run(
                #[inline(always)]
                || self.start(placement),
            )
        });
        let mut frontiers = vec![Frontier::default(); tables.len()];
        let mut code = LOST;
        while tables.iter().any(|table| table.highest_code + 1 >= code) {
            frontiers = parallel::map(threads, tables.iter_mut().enumerate(), |(placement, table)| {
                cpu.run(
                    #[inline(always)]
                    || self.round(placement, table, &frontiers, code),
                )
            });
            code += 1;
        }
        tables.into_iter().map(|table| table.codes).collect()
    }

    /// Counts each position's moves, and gives a code to those that have none or that captures decide.
    #[inline(always)]
    fn start(&self, placement: usize) -> Slice {
        let mut table = self.empty_table(placement);
        let mut steps_to = [0; POINTS];
        for (_, left, back) in &table.steps {
            steps_to[usize::from(back[*left])] += 1;
        }
        for (rank, &gaps) in self.sets.iter().enumerate() {
            let slides: u32 = each_point(gaps).map(|gap| (table.neighbours[gap] & !gaps).count_ones()).sum();
            table.open[GOATS][rank] = slides as u8;
            table.codes[GOATS][rank] = if slides == 0 { LOST } else { DRAW };

            let steps: u8 = each_point(gaps).map(|gap| steps_to[gap]).sum();
            (table.codes[TIGERS][rank], table.open[TIGERS][rank]) = match self.best_capture(placement, gaps) {
                // The capture is a way out that never closes.
                DRAW => (DRAW, steps + 1),
                code if is_win(code) || steps == 0 => (code, 0),
                _ => (DRAW, steps),
            };
        }
        table.highest_code = table.codes.iter().flatten().copied().max().unwrap_or(DRAW);
        table
    }

    fn empty_table(&self, placement: usize) -> Slice {
        let (variant, own) = (self.layout.variant, &self.layout.placements[placement]);
        let slots = &self.layout.frame(own.tigers).slots;
        let step = |link: &Link| {
            let mut back = [0; POINTS];
            for slot in 0..variant.slots() {
                back[usize::from(link.slots[slot])] = slot as u8;
            }
            (link.target, link.slots[link.landing].into(), back)
        };
        let zeros = || [vec![0; self.sets.len()], vec![0; self.sets.len()]];
        Slice {
            codes: zeros(),
            open: zeros(),
            neighbours: own.points.map(|point| map_bits(variant.neighbours(point.into()) & !own.tigers, slots)),
            steps: self.links[placement].iter().filter(|link| link.over.is_none()).map(step).collect(),
            highest_code: DRAW,
        }
    }

    /// The code that the tigers would have if they could only jump.
    #[inline(always)]
    fn best_capture(&self, placement: usize, gaps: u32) -> u8 {
        let (mut fastest_win, mut slowest_loss, mut draws) = (u8::MAX, LOST, false);
        for link in &self.links[placement] {
            let Some(over) = link.over else { break };
            if gaps & (1 << over | 1 << link.landing) != 1 << link.landing {
                continue;
            }
            let Some((codes, ranking)) = &self.after_capture else { return LOST + 1 };
            match codes[link.target][GOATS][ranking.rank(map_bits(gaps | 1 << over, &link.slots))] {
                DRAW => draws = true,
                reply if is_win(reply) => slowest_loss = slowest_loss.max(reply + 1),
                reply => fastest_win = fastest_win.min(reply + 1),
            }
        }
        match (fastest_win, draws) {
            (u8::MAX, true) => DRAW,
            (u8::MAX, false) => slowest_loss,
            _ => fastest_win,
        }
    }

    /// Takes back every move that leads into the frontiers, and returns the positions that now have `code`.
    #[inline(always)]
    fn round(&self, placement: usize, table: &mut Slice, frontiers: &[Frontier], code: u8) -> Frontier {
        for &gaps in &frontiers[placement][TIGERS] {
            for gap in each_point(gaps) {
                for goat in each_point(table.neighbours[gap] & !gaps) {
                    self.take_back(placement, table, GOATS, gaps ^ (1 << gap | 1 << goat), code);
                }
            }
        }
        for step in 0..table.steps.len() {
            let (target, left, back) = table.steps[step];
            for &gaps in &frontiers[target][GOATS] {
                if gaps >> left & 1 == 1 {
                    self.take_back(placement, table, TIGERS, map_bits(gaps, &back), code);
                }
            }
        }
        [self.sets_with(&table.codes[GOATS], code), self.sets_with(&table.codes[TIGERS], code)]
    }

    /// Notes that the position has a move worth `code` to the side that makes it.
    #[inline(always)]
    fn take_back(&self, placement: usize, table: &mut Slice, side: usize, gaps: u32, code: u8) {
        let rank = self.ranking.rank(gaps);
        let (known, open) = (&mut table.codes[side][rank], &mut table.open[side][rank]);
        if is_win(code) {
            // A slower win by a capture gives way.
            if *known == DRAW || *known > code {
                (*known, *open) = (code, 0);
                table.highest_code = table.highest_code.max(code);
            }
        } else if *open > 0 {
            *open -= 1;
            if *open == 0 {
                *known = if side == TIGERS { code.max(self.best_capture(placement, gaps)) } else { code };
                table.highest_code = table.highest_code.max(*known);
            }
        }
    }

    #[inline(always)]
    fn sets_with(&self, codes: &[u8], code: u8) -> Vec<u32> {
        const CHUNK: usize = 64;
        let mut found = Vec::new();
        for (codes, sets) in codes.chunks(CHUNK).zip(self.sets.chunks(CHUNK)) {
            // Without an early exit this is a vector comparison, and most chunks fail it.
            if codes.iter().fold(0, |any, &each| any | u8::from(each == code)) != 0 {
                found.extend(codes.iter().zip(sets).filter(|&(&each, _)| each == code).map(|(_, &set)| set));
            }
        }
        found
    }
}
