//! Solves the game from its end: the sliding phase from the most goats taken, then the drops from the last.

mod drops;
mod links;
mod permute;
mod sliding;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io;

use links::Link;
use permute::Plan;
use sliding::{Codes, Solver};

use super::code::{self, Aim, DRAW, GOATS, TIGERS};
use super::counts::Counts;
use super::format::{Packer, Section, Unpacked, Writer};
use super::layout::Layout;
use super::parallel;
use super::subsets::subsets;
use super::variant::{Variant, map_bits};
use super::window::{WORD_SLOTS, Window};
use crate::game::Cpu;

/// Compression is fitted to about this many placements of each section.
const SAMPLE: usize = 64;

/// Hears of the steps done and the steps in all.
pub(crate) type Progress<'a> = &'a dyn Fn(u64, u64);

/// Whether the layer with the tigers to move is kept. Leaving out every other one, and all of the goats', means that
/// no position is more than three moves from a kept one. The first layers are tiny, and the widest to search.
fn is_kept(variant: Variant, placed: u8) -> bool {
    (variant.goats - placed).is_multiple_of(2) || placed <= variant.goats / 4
}

pub(super) fn generate(
    cpu: impl Cpu,
    variant: Variant,
    threads: usize,
    file: File,
    progress: Progress,
) -> io::Result<()> {
    let layout = Layout::new(variant);
    let links = layout.placements.iter().map(|placement| links::links(&layout, placement)).collect();
    let generator = Generator { cpu, threads, layout, links };
    let (mut writer, mut counts) = (Writer::new(file)?, Counts::zeros(variant.captures, variant.goats));
    let (mut done, steps) = (0, u64::from(variant.captures + 2 * variant.goats));
    progress(done, steps);
    let mut step = || {
        done += 1;
        progress(done, steps);
    };
    let sliding = generator.solve_sliding(&mut writer, &mut counts, &mut step)?;
    generator.solve_drops(&sliding, &mut writer, &mut counts, &mut step)?;
    writer.finish(variant, counts)
}

struct Generator<C> {
    cpu: C,
    threads: usize,
    layout: Layout,
    links: Vec<Vec<Link>>,
}

/// What a layer with the tigers to move is worked out from.
enum Source<'a> {
    /// The sliding phase, by goats taken.
    Sliding(&'a [Vec<Codes>], Aim),
    /// Each placement's moves, and the layer that they lead to.
    Moves(&'a [Vec<Plan>], &'a [Vec<u64>]),
}

impl<C: Cpu> Generator<C> {
    fn sample(&self) -> impl Iterator<Item = usize> + Send {
        (0..self.links.len()).step_by(self.links.len().div_ceil(SAMPLE))
    }

    fn packer(&self, sample: &[Unpacked]) -> Packer {
        self.cpu.run(
            #[inline(always)]
            || Packer::fitted_to(sample),
        )
    }

    fn pack(&self, packer: &Packer, table: Unpacked) -> Vec<u8> {
        self.cpu.run(
            #[inline(always)]
            || packer.pack(table),
        )
    }

    /// Returns the codes by goats taken and placement.
    fn solve_sliding(
        &self,
        writer: &mut Writer,
        counts: &mut Counts,
        step: &mut dyn FnMut(),
    ) -> io::Result<Vec<Vec<Codes>>> {
        let mut by_taken: Vec<Vec<Codes>> = Vec::new();
        for taken in (0..self.layout.variant.captures).rev() {
            let solver = Solver::new(&self.layout, &self.links, taken, by_taken.first().map(Vec::as_slice));
            let codes = solver.solve(self.cpu, self.threads);
            for side in [GOATS, TIGERS] {
                let table = |placement: usize| Unpacked::Codes(&codes[placement][side]);
                let packer = self.packer(&self.sample().map(table).collect::<Vec<_>>());
                let records = parallel::map(self.threads, 0..codes.len(), |index| self.pack(&packer, table(index)));
                writer.add(Section::Sliding { taken, tigers_to_move: side == TIGERS }, &packer, &records)?;
                counts.sliding[usize::from(taken)][side] = self.count_sliding(taken, side, &codes);
            }
            by_taken.insert(0, codes);
            step();
        }
        Ok(by_taken)
    }

    /// A symmetric placement has mirror images among its own positions, of which the lowest is counted.
    fn count_sliding(&self, taken: u8, side: usize, codes: &[Codes]) -> [u64; 5] {
        let variant = self.layout.variant;
        let sets: Vec<u32> = subsets(variant.slots(), variant.gaps(taken)).collect();
        let mut times = [0; 256];
        for (placement, codes) in self.layout.placements.iter().zip(codes) {
            let mirrors = &self.layout.stabiliser(placement)[1..];
            for (&gaps, &code) in sets.iter().zip(&codes[side]) {
                times[usize::from(code)] += u64::from(mirrors.iter().all(|mirror| map_bits(gaps, mirror) >= gaps));
            }
        }
        let mut row = [0, times[usize::from(DRAW)], 0, 0, 0];
        for code in (DRAW + 1..=u8::MAX).filter(|&code| times[usize::from(code)] > 0) {
            let (total, longest) = if code::is_win(code) { (0, 3) } else { (2, 4) };
            row[total] += times[usize::from(code)];
            row[longest] = u64::from(code) - 1;
        }
        row
    }

    fn empty_table(&self) -> Vec<u64> {
        vec![0; 1 << (self.layout.variant.slots() - WORD_SLOTS)]
    }

    fn solve_drops(
        &self,
        sliding: &[Vec<Codes>],
        writer: &mut Writer,
        counts: &mut Counts,
        step: &mut dyn FnMut(),
    ) -> io::Result<()> {
        let variant = self.layout.variant;
        let plans: Vec<_> = self.links.iter().map(|links| drops::plans(&self.layout, links)).collect();
        let empty_layer = || self.links.iter().map(|_| self.empty_table()).collect::<Vec<_>>();
        let (mut later, mut earlier) = (empty_layer(), empty_layer());
        for aim in Aim::BOTH {
            for placed in (1..=variant.goats).rev() {
                let source =
                    if placed == variant.goats { Source::Sliding(sliding, aim) } else { Source::Moves(&plans, &later) };
                let reached = self.solve_layers(&source, placed, aim, &mut earlier, writer)?;
                for (side, placed) in [(GOATS, placed - 1), (TIGERS, placed)] {
                    if let Some(rows) = counts.drops.get_mut(usize::from(placed)) {
                        let [wins, draws, losses] = &mut rows[side];
                        match aim {
                            Aim::Win => *wins = reached[side],
                            Aim::AtLeastDraw => {
                                (*draws, *losses) =
                                    (reached[side] - *wins, layer_size(variant, placed) - reached[side]);
                            }
                        }
                    }
                }
                std::mem::swap(&mut later, &mut earlier);
                step();
            }
        }
        Ok(())
    }

    /// Solves the tigers' layer with `placed` goats placed, and from it the goats' layer before that drop. Returns,
    /// for each, in how many positions the tigers reach their aim.
    fn solve_layers(
        &self,
        source: &Source,
        placed: u8,
        aim: Aim,
        before: &mut [Vec<u64>],
        writer: &mut Writer,
    ) -> io::Result<[u64; 2]> {
        let variant = self.layout.variant;
        let (window, window_before) = (Window::new(variant, placed), Window::new(variant, placed - 1));
        let packer = is_kept(variant, placed).then(|| {
            let sample =
                parallel::map(self.threads, self.sample(), |index| self.tigers_table(source, index, &window).0);
            self.packer(&sample.iter().map(|table| Unpacked::Bits(table, &window)).collect::<Vec<_>>())
        });
        let results = parallel::map(self.threads, before.iter_mut().enumerate(), |(index, before)| {
            let (table, reached) = self.tigers_table(source, index, &window);
            let reached_before = self.cpu.run(
                #[inline(always)]
                || {
                    drops::drop_goat(&table, before);
                    window_before.settle(before)
                },
            );
            let images = variant.symmetries().len() / self.layout.stabiliser(&self.layout.placements[index]).len();
            let record = packer.as_ref().map(|packer| self.pack(packer, Unpacked::Bits(&table, &window)));
            ([reached_before, reached].map(|count| count * images as u64), record.unwrap_or_default())
        });
        let (reached, records): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        if let Some(packer) = &packer {
            writer.add(Section::Drops { placed, aim }, packer, &records)?;
        }
        Ok([GOATS, TIGERS].map(|side| reached.iter().map(|counts| counts[side]).sum()))
    }

    /// A placement's table with the tigers to move, and the number of its positions in which they reach their aim.
    fn tigers_table(&self, source: &Source, placement: usize, window: &Window) -> (Vec<u64>, u64) {
        let mut table = self.empty_table();
        let reached = self.cpu.run(
            #[inline(always)]
            || {
                match *source {
                    Source::Sliding(sliding, aim) => {
                        let codes = sliding.iter().map(|codes| codes[placement][TIGERS].as_slice());
                        drops::copy_sliding(self.layout.variant, codes, aim, &mut table);
                    }
                    Source::Moves(plans, layer) => {
                        drops::move_tigers(&plans[placement], layer, &window.goats, &mut table);
                    }
                }
                window.settle(&mut table)
            },
        );
        (table, reached)
    }
}

/// How many positions a layer has, mirror images included.
fn layer_size(variant: Variant, placed: u8) -> u64 {
    let choose = |all: u64, some: u64| (0..some).fold(1, |ways, chosen| ways * (all - chosen) / (chosen + 1));
    let goat_sets: u64 =
        Window::new(variant, placed).goats.map(|goats| choose(variant.slots() as u64, goats.into())).sum();
    choose(variant.points.count_ones().into(), variant.tigers.into()) * goat_sets
}
