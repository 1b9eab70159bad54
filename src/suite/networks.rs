//! What holds for the inputs and the built-in network of every game that has them.

use super::{depth, position, random_game, samples, search, settings, specs};
use crate::eval::Evaluator;
use crate::eval::network::{Accumulator, Sight};
use crate::game::{Inputs, Portable};

fn layouts() -> impl Iterator<Item = (&'static str, Sight)> {
    specs()
        .into_iter()
        .filter_map(|spec| Some((spec, position(spec, "startpos").sight().filter(|sight| sight.frame.is_none())?)))
}

fn built_in(spec: &str) -> std::sync::Arc<crate::eval::Network> {
    let Evaluator::Network(network) = settings(&position(spec, "startpos"), &[]).evaluator else { panic!("{spec}") };
    network
}

fn image(layout: &Sight, symmetry: usize, inputs: &Inputs) -> Inputs {
    let mut image = Inputs { words: Inputs::EMPTY.words, ..*inputs };
    for bit in (0..64 * layout.words).filter(|bit| inputs.words[bit / 64] >> (bit % 64) & 1 == 1) {
        let moved = usize::from(layout.symmetries[symmetry][bit]);
        image.words[moved / 64] |= 1 << (moved % 64);
    }
    image
}

#[test]
fn auto_is_the_built_in_network_where_one_fits() {
    let with_networks: Vec<_> = layouts().map(|(spec, _)| spec).collect();
    assert!(["yinsh", "baghchal", "twistago"].iter().all(|spec| with_networks.contains(spec)));
    for spec in specs() {
        let start = position(spec, "startpos");
        let name = |options| settings(&start, options).evaluator.name(start.evaluations());
        let best = if with_networks.contains(&spec) { "nnue" } else { "tuned" };
        assert_eq!([name(&[]), name(&["Eval=nnue"]), name(&["Eval=tuned"])], [best, best, "tuned"], "{spec}");
        assert!(start.seats() == 2 || best == "tuned");
    }
    for (spec, layout) in layouts() {
        let network = built_in(spec);
        assert!(spec.starts_with(&network.game) && network.check(Some(&layout)).is_ok(), "{spec}");
        assert!(network.to_bytes().len() < 1_000_000);
    }
}

#[test]
fn sums_that_follow_a_game_give_the_scores_of_fresh_ones() {
    for (spec, layout) in layouts() {
        let network = built_in(spec);
        let (mut kept, evaluator) = (Accumulator::new(&network), Evaluator::Network(network.clone()));
        for position in random_game(spec, 1).iter().filter(|one| one.is_settled() && one.outcome().is_none()) {
            let score = kept.score_bits(Portable, &network, [layout.words, layout.counts], &position.inputs(&layout));
            let scores = [position.seat(), 1 - position.seat()].map(|seat| position.evaluate(&evaluator, seat));
            assert_eq!(scores, [score, -score], "{spec} {}", position.fen());
        }
    }
}

/// Finds each move's image among the moves of the other game, which works only if the rules share the symmetry.
#[test]
fn a_symmetry_takes_every_game_to_another() {
    for (spec, layout) in layouts().filter(|(spec, _)| !spec.contains(':')) {
        let game = random_game(spec, 2);
        let mut ends = Vec::new();
        for symmetry in 0..layout.symmetries.len() {
            let mut twin = game[0].clone();
            for next in game[1..].iter().take_while(|next| next.is_settled() && next.outcome().is_none()).take(40) {
                let wanted = image(&layout, symmetry, &next.inputs(&layout));
                let mut choices = twin.legal_moves().into_iter().map(|action| twin.after(action));
                let found = choices.find(|choice| choice.outcome().is_none() && choice.inputs(&layout) == wanted);
                twin = found.unwrap_or_else(|| panic!("{spec} has no image {symmetry} of {}", next.fen()));
            }
            assert!(!ends.contains(&twin.key()), "{spec}: symmetry {symmetry} repeats another");
            ends.push(twin.key());
        }
    }
}

#[test]
fn the_built_in_networks_agree_with_a_search_on_who_is_ahead() {
    for (spec, _) in layouts().filter(|(spec, _)| !spec.contains(':')) {
        let (mut agreed, mut clear) = (0, 0);
        for position in (0..4).flat_map(|seed| samples(spec, seed, 15)).filter(crate::Position::is_settled) {
            let searched = search(&position, &settings(&position, &["Eval=tuned"]), depth(4)).lines[0].centipawns;
            let judged = position.evaluate(&settings(&position, &[]).evaluator, position.seat());
            clear += usize::from(searched.abs() > 200);
            agreed += usize::from(searched.abs() > 200 && searched.signum() == judged.signum());
        }
        assert!(clear >= 10 && agreed * 10 >= clear * 8, "{spec}: {agreed} of {clear}");
    }
}
