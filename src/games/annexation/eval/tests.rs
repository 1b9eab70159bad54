use super::super::bits::Bits;
use super::super::board::{Annexation, State};
use super::super::tests::{all_rules, position, random_game, start};
use super::race::Race;
use crate::eval::Linear;
use crate::game::{Portable, Rules, dispatch};
use crate::suite;

/// The moves that a seat needs to each region, if nobody else moves.
fn distances<const BLOCKS: usize>(game: &Annexation<BLOCKS>, state: &State<BLOCKS>, seat: usize) -> Vec<usize> {
    let regions = &game.patches.regions;
    let mut distances = vec![usize::MAX; regions.len()];
    let mut layer: Vec<usize> = (0..regions.len()).filter(|&region| state.frontier(seat).contains(region)).collect();
    for distance in 1..=regions.len() {
        layer.retain(|&region| {
            state.free.contains(region) && distances[region] == usize::MAX && {
                distances[region] = distance;
                true
            }
        });
        layer = layer.iter().flat_map(|&region| regions[region].neighbours.clone()).collect();
    }
    distances
}

fn compare_races<const BLOCKS: usize>(settings: &str) {
    let (game, first) = start::<BLOCKS>(settings);
    for state in random_game(&game, &first, 1).iter().step_by(7) {
        let by_seat: Vec<_> = (0..game.seats()).map(|seat| distances(&game, state, seat)).collect();
        let race = Race::<BLOCKS, 4>::run(&game, state, &[0, 1, 2, 3].map(|seat| state.frontier(seat)), &Bits::EMPTY);
        let (contested, estimate) = (game.contested(state), race.contested(&game.graph, &state.free));
        assert_eq!(estimate & contested, contested, "{settings}");
        assert!(estimate == contested || !race.border.intersects(&race.near), "{settings}");
        for region in (0..by_seat[0].len()).filter(|&region| state.free.contains(region)) {
            let nearest = (0..game.seats()).min_by_key(|&seat| by_seat[seat][region]).unwrap();
            assert!(race.won[nearest].contains(region), "{settings}: region {region}");
            let reaching = by_seat.iter().filter(|distances| distances[region] != usize::MAX).count();
            assert_eq!(contested.contains(region), reaching > 1, "{settings}: region {region}");
        }
    }
}

#[test]
fn the_race_agrees_with_plain_distances() {
    compare_races::<1>("tiling=floret,end=full");
    compare_races::<4>("tiling=square,size=30x30,colors=5,players=3");
    compare_races::<16>("size=64x64,colors=5,players=4");
}

#[test]
fn one_seats_gain_is_the_others_loss_on_every_processor() {
    let evaluations = super::EVALUATIONS;
    for (index, evaluation) in evaluations.iter().enumerate().filter(|(_, known)| known.name != "frontier") {
        let evaluator = Linear::built_in(evaluations, index);
        for settings in all_rules() {
            let (game, first) = start::<1>(&settings);
            for state in random_game(&game, &first, 2) {
                let value = dispatch!(|cpu| evaluator.evaluate(cpu, &game, &state, 0));
                assert_eq!(value, -evaluator.evaluate(Portable, &game, &state, 1), "{} on {settings}", evaluation.name);
            }
        }
    }
}

#[test]
fn the_classic_counts_are_of_cells() {
    // Seat 1 has three cells and four neighbours, though the green patch goes on. Seat 2 has one and two.
    let position = position("filler", "ggbk/gybp/rrry", &[]).unwrap();
    let counts =
        |name| position.features(position.evaluations().iter().position(|known| known.name == name).unwrap(), 0);
    assert_eq!(counts("area"), [(0, 2.0)]);
    assert_eq!(counts("frontier"), [(0, 4.0)]);
    assert_eq!(counts("classic"), [(0, 2.0), (1, 2.0)]);
}

#[test]
fn the_networks_agree_with_tuned_on_every_tiling_and_size() {
    for tiling in ["hex", "square", "rhomb", "floret", "voronoi"] {
        let mut clear = 0;
        for (size, players) in [("6x5", 2), ("40x24", 2), ("12x12", 3), ("24x16", 4)] {
            let spec = format!("annexation:tiling={tiling},size={size},players={players},end=full");
            let game = suite::random_game(&spec, 1);
            let [network, tuned] = ["Eval=nnue", "Eval=tuned"].map(|name| suite::settings(&game[0], &[name]).evaluator);
            for (position, seat) in
                game[..game.len() - 1].iter().flat_map(|one| (0..players).map(move |seat| (one, seat)))
            {
                let [judged, counted] = [&network, &tuned].map(|evaluator| position.evaluate(evaluator, seat));
                clear += usize::from(counted.abs() > 900);
                assert!(counted.abs() <= 900 || judged * counted.signum() > 100, "{spec}: {judged}, {counted}");
            }
            assert!(network.place().is_none(), "{spec}");
        }
        assert!(clear > 20, "{tiling}");
    }
}
