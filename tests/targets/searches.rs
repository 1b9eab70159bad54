//! Prints a hash of short searches in every game, and 1 if networks use vectors. `.ci/targets` compares that
//! between this machine and others.

use std::array::from_fn;
use std::time::Duration;

use plyforge::game::cpu::{self, Widest};
use plyforge::game::{Cpu, Portable, Random, mix};
use plyforge::{Limits, Registry, Searcher};

/// Real networks seldom overflow, so the extremes are tried here.
fn compare_kernels(cpu: Widest) {
    let mut random = Random::new(1);
    let mut number = || [i16::MIN, i16::MAX, 0, 0, random.bits() as i16][random.below(5)];
    for _ in 0..1000 {
        let (left, right, factor) = (from_fn(|_| number()), from_fn(|_| number()), number());
        assert_eq!(cpu.add_times(left, &right, factor), Portable.add_times(left, &right, factor));
        assert_eq!(cpu.differences(&left, &right), Portable.differences(&left, &right));
        let sums = from_fn(|_| i32::from(number()) << 16 | i32::from(number() as u16));
        let (weights, values) = (from_fn(|_| [number(), number()]), [number(), number()]);
        assert_eq!(cpu.add_products(sums, &weights, values), Portable.add_products(sums, &weights, values));
    }
}

/// The hash of the first moves that the engine plays in each game, with their scores.
// SAFETY: nothing else has this name.
#[unsafe(no_mangle)]
pub extern "C" fn signature() -> u64 {
    cpu::widest().into_iter().for_each(compare_kernels);
    let (registry, mut searcher, mut hash) = (Registry::built_in(), Searcher::new(|| Duration::ZERO), 0);
    for definition in registry.definitions() {
        for spec in std::iter::once(&definition.name).chain(definition.samples) {
            let mut position = registry.open(spec).unwrap().start();
            for _ in 0..14 {
                if position.outcome().is_some() {
                    break;
                }
                let analysis = searcher.search(&position, Limits::nodes(300)).unwrap();
                hash = mix(hash ^ u64::from(analysis.best_move()) ^ (analysis.lines[0].centipawns as u64) << 16);
                position.play(analysis.best_move()).unwrap();
            }
        }
    }
    hash
}

/// Whether the kernels that were compared are other than the portable ones.
// SAFETY: nothing else has this name.
#[unsafe(no_mangle)]
pub extern "C" fn has_vectors() -> bool {
    cpu::widest().is_some() && Widest::NAME != Portable::NAME
}

fn main() {
    println!("{} {}", signature(), u8::from(has_vectors()));
}
