use std::array::from_fn;

use super::file::checksum;
use super::{Accumulator, Frame, Head, Link, NEURONS, Network, Row, Scores, Shape, Sight, Tuples};
use crate::game::{Cpu, Inputs, Portable, Random, dispatch};

const PLAIN: Shape = Shape { words: 2, counts: 16, heads: 2, blocks: 1, seats: 2, tuples: None };

/// Three seats with a view each, and two bits to each of 40 tuples.
fn with_tuples(blocks: usize) -> Shape {
    let link = |index: u16| Link { view: index / 80, bit: index * 7 % 128, tuple: index % 80 / 2, step: 1 + index % 2 };
    let frame = Frame { stride: 1, places: 64, fingerprint: u64::MAX };
    Shape {
        blocks,
        seats: 3,
        tuples: Tuples::new(frame, 2, 3, vec![4; 40], (0..240).map(link).collect()).ok(),
        ..PLAIN
    }
}

/// Every number lies within `bits` bits. With 16, sums overflow all the time.
fn random_network(shape: Shape, bits: u32, random: &mut Random) -> Network {
    let mut number = || random.bits() as i16 >> (16 - bits);
    let mut head = |_| Head {
        weights: (0..shape.inputs() / 2).map(|_| Row(from_fn(|_| [number(), number()]))).collect(),
        biases: from_fn(|_| i32::from(number()) << 8),
        outputs: from_fn(|output| {
            if output < shape.outputs() { (from_fn(|_| number()), i32::from(number()) << 8) } else { ([0; NEURONS], 0) }
        }),
    };
    let heads = (0..shape.heads).map(&mut head).collect();
    let mut rows = |count| (0..count * shape.blocks).map(|_| Row(from_fn(|_| number()))).collect();
    Network { game: "test".to_owned(), biases: rows(1), rows: rows(shape.rows()), heads, shape }
}

fn score(cpu: impl Cpu, accumulator: &mut Accumulator, network: &Network, inputs: &Inputs) -> Scores {
    cpu.run(|| match network.shape.tuples {
        Some(_) => accumulator.score_tuples(cpu, network, inputs, 2, 3),
        None => accumulator.score_bits(cpu, network, [PLAIN.words, PLAIN.counts, 1], inputs),
    })
}

#[test]
fn updated_sums_on_the_fastest_processor_level_equal_fresh_ones_on_the_portable() {
    let random = &mut Random::new(1);
    for shape in [PLAIN, Shape { blocks: 3, ..PLAIN }, with_tuples(1), with_tuples(2)] {
        for bits in [7, 10, 16] {
            let network = random_network(shape.clone(), bits, random);
            let (mut kept, mut inputs, mut scores) = (Accumulator::new(&network), Inputs::EMPTY, Vec::new());
            for _ in 0..200 {
                for _ in 0..random.below(12) {
                    inputs.words[random.below(PLAIN.words)] ^= 1 << random.below(64);
                }
                (inputs.counts, inputs.head) = (from_fn(|_| random.bits() as i16 >> (16 - bits)), random.below(2));
                let updated = dispatch!(|cpu| score(cpu, &mut kept, &network, &inputs));
                assert_eq!(updated, score(Portable, &mut Accumulator::new(&network), &network, &inputs));
                scores.push(updated);
            }
            assert!(scores.iter().any(|&score| score != scores[0]));
        }
    }
}

#[test]
fn a_file_gives_back_its_network() {
    for shape in [PLAIN, Shape { blocks: 2, ..PLAIN }, with_tuples(2)] {
        let network = random_network(shape, 16, &mut Random::new(2));
        assert_eq!(Network::read(&network.to_bytes()).unwrap(), network);
    }
    let sight = Sight { words: 2, counts: 16, heads: 2, seats: 2, frame: None, symmetries: Vec::new(), teacher: None };
    let check = |shape, sight| random_network(shape, 8, &mut Random::new(2)).check(Some(&sight));
    assert!(with_tuples(1).tuples.is_some() && check(PLAIN, sight.clone()).is_ok());
    assert!(check(with_tuples(1), sight.clone()).unwrap_err().0.contains("another board"));
    let error = check(PLAIN, Sight { words: 3, ..sight }).unwrap_err();
    assert!(error.0.contains("[2, 16, 2], and test needs [3, 16, 2]"), "{error}");
}

#[test]
fn a_file_that_is_wrong_is_refused_with_the_cause() {
    let bytes = random_network(PLAIN, 8, &mut Random::new(3)).to_bytes();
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
        (sealed("plyforge-network 3\ntest 2 16 2\n"), "format '3'"),
        (sealed("plyforge-network 2\ntest 2 16 2\n"), "second line must"),
        (sealed("plyforge-network 2\ntest 2 16 2 1 2 9 4000000000 1 1 1 0\n"), "tuples do not fit"),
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
