use std::array::from_fn;

use super::file::checksum;
use super::{Accumulator, Head, Network, PRODUCTS, Row};
use crate::game::{Cpu, Inputs, Layout, Portable, Random, dispatch};

const LAYOUT: Layout = Layout { words: 2, counts: 16, heads: 2, symmetries: 1, image: |_, bit| bit, teacher: None };

/// Every number lies within `bits` bits. With 16, sums overflow all the time.
fn random_network(bits: u32, random: &mut Random) -> Network {
    let mut number = || random.bits() as i16 >> (16 - bits);
    let mut head = |_| Head {
        weights: (0..PRODUCTS / 2 + LAYOUT.counts / 2).map(|_| Row(from_fn(|_| [number(), number()]))).collect(),
        biases: from_fn(|_| i32::from(number()) << 8),
        output_weights: from_fn(|_| number()),
        output_bias: i32::from(number()) << 8,
    };
    let heads = (0..LAYOUT.heads).map(&mut head).collect();
    let mut row = |_| Row(from_fn(|_| number()));
    Network { game: "test".to_owned(), biases: row(0), rows: (0..64 * LAYOUT.words).map(row).collect(), heads }
}

#[test]
fn updated_sums_on_the_fastest_processor_level_equal_fresh_ones_on_the_portable() {
    let random = &mut Random::new(1);
    for bits in [7, 10, 16] {
        let network = random_network(bits, random);
        let (mut kept, mut inputs, mut scores) = (Accumulator::new(&network), Inputs::EMPTY, Vec::new());
        for _ in 0..200 {
            for _ in 0..random.below(12) {
                inputs.words[random.below(LAYOUT.words)] ^= 1 << random.below(64);
            }
            (inputs.counts, inputs.head) = (from_fn(|_| random.bits() as i16 >> (16 - bits)), random.below(2));
            let updated = dispatch!(|cpu| cpu.run(|| kept.evaluate(cpu, &network, &LAYOUT, &inputs)));
            assert_eq!(updated, Accumulator::new(&network).evaluate(Portable, &network, &LAYOUT, &inputs));
            scores.push(updated);
        }
        assert!(scores.iter().any(|&score| score != scores[0]));
    }
}

#[test]
fn a_file_gives_back_its_network() {
    let network = random_network(16, &mut Random::new(2));
    assert_eq!(Network::read(&network.to_bytes()).unwrap(), network);
    assert!(network.check(Some(&LAYOUT)).is_ok());
    let error = network.check(Some(&Layout { words: 3, ..LAYOUT })).unwrap_err();
    assert!(error.0.contains("[2, 16, 2], and test needs [3, 16, 2]"), "{error}");
}

#[test]
fn a_file_that_is_wrong_is_refused_with_the_cause() {
    let bytes = random_network(8, &mut Random::new(3)).to_bytes();
    let numbers = &bytes["plyforge-network 1\ntest 2 16 2\n".len()..bytes.len() - 8];
    let sealed = |header: &str| {
        let body = [header.as_bytes(), numbers].concat();
        [&body[..], &checksum(&body).to_le_bytes()].concat()
    };
    let mut flipped = bytes.clone();
    flipped[5000] ^= 1;
    for (bytes, cause) in [
        (Vec::new(), "not a network"),
        (bytes[..bytes.len() - 1].to_vec(), "cut off"),
        (bytes[..19].to_vec(), "cut off"),
        (flipped, "checksum"),
        (sealed("plyforge-network 2\ntest 2 16 2\n"), "format '2'"),
        (sealed("plyforge-network 1\r\ntest 2 16 2\r\n"), "line ends"),
        (sealed("plyforge-network 1\ntest 2 16 0\n"), "second line must"),
        (sealed("plyforge-network 1\ntest 99999999999 16 2\n"), "second line must"),
        (sealed("plyforge-network 1\ntest 2 16 1\n"), "length"),
        (sealed("plyforge-network 1\ntest 3 16 2\n"), "length"),
    ] {
        let error = Network::read(&bytes).unwrap_err();
        assert!(error.0.contains(cause), "{error} lacks {cause}");
    }
}
