//! What holds for the inputs and the built-in network of every game that has them.

use super::{depth, position, random_game, samples, search, settings, specs};
use crate::Options;
use crate::eval::Evaluator;
use crate::eval::network::{Accumulator, Sight};
use crate::game::{Inputs, Level, Portable};

fn layouts() -> impl Iterator<Item = (&'static str, Sight)> {
    specs()
        .into_iter()
        .filter_map(|spec| Some((spec, position(spec, "startpos").sight().filter(|sight| sight.frame.is_none())?)))
}

fn built_in(spec: &str) -> std::sync::Arc<crate::eval::Network> {
    let evaluator = settings(&position(spec, "startpos"), &["Eval=nnue"]).evaluator;
    let Evaluator::Network(network) = evaluator else { panic!("{spec}") };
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
fn auto_is_the_built_in_network_unless_the_game_prefers_its_terms() {
    let mut sizes = std::collections::BTreeMap::new();
    for spec in specs() {
        let start = position(spec, "startpos");
        let name = |options| settings(&start, options).evaluator.name(start.evaluations());
        let auto = start.plan(Level::Max).evaluation.unwrap_or("nnue");
        assert!(auto == "nnue" || start.game_name() == "annexation", "{spec}");
        let choices = [&[][..], &["Search=alphabeta"], &["Eval=nnue"], &["Eval=tuned"]];
        assert_eq!(choices.map(name), [auto, auto, "nnue", "tuned"], "{spec}");
        let player = Options { evaluation: Some("nnue"), ..Options::default() }.resolve(&start).player(&start);
        sizes.insert((start.game_name(), start.seats()), player.to_bytes().len());
    }
    assert!(sizes.len() == 8 && sizes.values().sum::<usize>() < 6_000_000, "{sizes:?}");
}

#[test]
fn the_built_in_rankings_put_the_searchs_move_first_far_more_often_than_chance() {
    for spec in ["yinsh", "twistago", "twistago:players=3", "twistago:players=4"] {
        let (mut hits, mut by_chance) = (0.0, 0.0);
        for position in samples(spec, 9, 60) {
            let (moves, ranking) = (position.legal_moves(), settings(&position, &[]).ranking.unwrap());
            let mut sums = vec![0; moves.len()];
            for (place, index) in position.traits(&moves) {
                sums[usize::from(place)] += i32::from(ranking.0[usize::from(index)]);
            }
            let first = (0..moves.len()).max_by_key(|&place| sums[place]).unwrap();
            let best = search(&position, &settings(&position, &["Eval=tuned"]), depth(2)).lines[0].moves[0];
            (hits, by_chance) = (hits + f64::from(moves[first] == best), by_chance + 1.0 / moves.len() as f64);
        }
        assert!(hits > 2.0 * by_chance, "{spec}: {hits} against {by_chance}");
    }
}

#[test]
fn sums_that_follow_a_game_give_the_scores_of_fresh_ones() {
    for (spec, layout) in layouts() {
        let network = built_in(spec);
        let (mut kept, evaluator) = (Accumulator::new(&network), Evaluator::Network(network.clone()));
        for position in random_game(spec, 1).iter().filter(|one| one.is_settled() && one.outcome().is_none()) {
            let (inputs, seats, outputs) = (position.inputs(&layout), position.seats(), network.shape.outputs());
            let scores = kept.score_bits(Portable, &network, [layout.words, layout.counts, outputs], &inputs);
            let own = |role: usize| i32::from(scores[role]) + i32::from(inputs.surplus[role]);
            for role in 0..seats {
                let judged = position.evaluate(&evaluator, (position.seat() + role) % seats);
                assert_eq!(judged, if role < outputs { own(role) } else { -own(0) }, "{spec} {}", position.fen());
            }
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
