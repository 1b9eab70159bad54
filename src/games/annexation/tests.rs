use super::board::{Annexation, State};
use super::rules::{Choices, Customs};
use super::tiling::Layout;
use crate::game::{Derived, Move, Outcome, Portable, Random, Rules, Shortcuts};
use crate::{Error, Position, Registry};

/// The start of an `annexation` spec with these settings.
pub(super) fn start<const BLOCKS: usize>(settings: &str) -> (Annexation<BLOCKS>, State<BLOCKS>) {
    let options = Choices::ANNEXATION.with(&format!("annexation:{settings}").parse().unwrap()).unwrap();
    let game = Annexation::of(&options).unwrap();
    let state = game.first_state(0, 0);
    (game, state)
}

/// The unfinished positions of a random game.
pub(super) fn random_game<const BLOCKS: usize>(
    game: &Annexation<BLOCKS>,
    start: &State<BLOCKS>,
    seed: u64,
) -> Vec<State<BLOCKS>> {
    let mut random = Random::new(seed);
    let next = |state: &State<BLOCKS>| {
        let next = game.after(state, game.random_move(Portable, state, &mut random, &mut Vec::new()));
        game.outcome(&next).is_none().then_some(next)
    };
    std::iter::successors(Some(*start), next).collect()
}

/// Every choice of the three rule keys, on each tiling.
pub(super) fn all_rules() -> impl Iterator<Item = String> {
    (0..40).map(|index| {
        let tiling = ["hex", "square", "rhomb", "floret", "voronoi"][index / 8];
        let (capture, end) = (["forced", "free"][index % 2], ["majority", "full"][index / 2 % 2]);
        format!("tiling={tiling},capture={capture},end={end},enclosure={}", ["off", "on"][index / 4 % 2])
    })
}

pub(super) fn position(spec: &str, fen: &str, moves: &[&str]) -> Result<Position, Error> {
    Registry::built_in().open(spec)?.position(Some(fen), moves)
}

/// The rules cell by cell, with no regions or sets.
struct Plain<'a> {
    layout: &'a Layout,
    rules: Customs,
    cells: Vec<u8>,
    seat: usize,
    idle: usize,
}

impl Plain<'_> {
    fn spread(&self, mut waiting: Vec<usize>, may_enter: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut reached = vec![false; self.cells.len()];
        while let Some(cell) = waiting.pop() {
            if may_enter(cell) && !std::mem::replace(&mut reached[cell], true) {
                waiting.extend(self.layout.neighbours(cell));
            }
        }
        reached
    }

    fn territory(&self, seat: usize) -> Vec<usize> {
        let corner = self.layout.corners()[seat];
        let patch = self.spread(vec![corner], |cell| self.cells[cell] == self.cells[corner]);
        (0..patch.len()).filter(|&cell| patch[cell]).collect()
    }

    fn scores(&self) -> Vec<i32> {
        (0..self.rules.seats).map(|seat| self.territory(seat).len() as i32).collect()
    }

    fn moves(&self) -> Vec<Move> {
        let (rules, scores, size) = (self.rules, self.scores(), self.cells.len() as i32);
        let decided =
            scores.iter().sum::<i32>() == size || rules.majority && scores.iter().any(|score| 2 * score > size);
        if decided || !rules.forced && self.idle >= rules.seats.pow(2) {
            return Vec::new();
        }
        let is_held = |colour| self.layout.corners()[..rules.seats].iter().any(|&corner| self.cells[corner] == colour);
        let mut colours: Vec<u8> = (0..rules.colours).filter(|&colour| !is_held(colour)).collect();
        let touching: Vec<u8> = self
            .territory(self.seat)
            .iter()
            .flat_map(|&cell| self.layout.neighbours(cell))
            .map(|&cell| self.cells[cell])
            .collect();
        if rules.forced && colours.iter().any(|colour| touching.contains(colour)) {
            colours.retain(|colour| touching.contains(colour));
        }
        colours.into_iter().map(Move::from).collect()
    }

    fn play(&mut self, colour: u8) {
        let before = self.territory(self.seat);
        for &cell in &before {
            self.cells[cell] = colour;
        }
        if self.rules.enclosure {
            let mine = self.territory(self.seat);
            let others = self
                .spread(self.layout.corners()[..self.rules.seats].to_vec(), |cell| mine.binary_search(&cell).is_err());
            for cell in (0..others.len()).filter(|&cell| !others[cell]) {
                self.cells[cell] = colour;
            }
        }
        self.idle = if self.territory(self.seat) == before { self.idle + 1 } else { 0 };
        self.seat = (self.seat + 1) % self.rules.seats;
    }
}

fn compare_a_game<const BLOCKS: usize>(settings: &str) {
    let (game, mut state) = start::<BLOCKS>(settings);
    let mut plain =
        Plain { layout: &game.layout, rules: game.rules, cells: game.cell_colours(&state), seat: 0, idle: 0 };
    let mut random = Random::new(5);
    loop {
        assert_eq!(game.cell_colours(&state), plain.cells, "{settings}");
        assert_eq!(game.scores(&state)[..game.seats()], plain.scores(), "{settings}");
        assert_eq!((game.seat(&state), usize::from(state.idle)), (plain.seat, plain.idle), "{settings}");
        let moves = plain.moves();
        assert_eq!(game.legal_moves(&state), moves, "{settings}");
        if moves.is_empty() {
            return assert_eq!(game.outcome(&state), Some(Outcome::of_scores(&plain.scores())), "{settings}");
        }
        let action = game.random_move(Portable, &state, &mut random, &mut Vec::new());
        assert!(moves.contains(&action), "{settings}");
        state = game.after(&state, action);
        plain.play(action as u8);
    }
}

#[test]
fn random_games_follow_the_plain_rules() {
    for (seed, rules) in all_rules().enumerate() {
        for seats in 2..=4 {
            compare_a_game::<1>(&format!(
                "{rules},size=11x9,players={seats},colors={},seed={seed}",
                seats + 1 + seed % 4
            ));
        }
    }
}

/// Few colours make large regions, whose neighbours lie outside their windows.
#[test]
fn large_boards_follow_the_plain_rules() {
    compare_a_game::<4>("size=34x34,players=3,enclosure=on,end=full");
    compare_a_game::<4>("size=64x64,colors=3,end=full");
    compare_a_game::<16>("size=64x64,colors=4,end=full");
    compare_a_game::<16>("size=64x64,tiling=voronoi,start=distinct,colors=5,enclosure=on");
}

#[test]
fn move_counts_match_the_known_ones() {
    fn count(position: &Position, depth: usize) -> u64 {
        let after = |action| {
            let mut next = position.clone();
            next.play_unchecked(action);
            count(&next, depth - 1)
        };
        if depth == 0 { 1 } else { position.legal_moves().into_iter().map(after).sum() }
    }
    for row in include_str!("../../../tests/data/annexation_perft.tsv").lines().skip(1) {
        let [spec, fen, counts] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let position = position(spec, fen, &[]).unwrap();
        for (depth, wanted) in (1..).zip(counts.split(' ')) {
            assert_eq!(count(&position, depth).to_string(), wanted, "{spec} at depth {depth}");
        }
    }
}

#[test]
fn keys_tell_positions_and_boards_apart() {
    let mut seen = std::collections::BTreeMap::new();
    for settings in all_rules().flat_map(|rules| [1, 2].map(|seed| format!("{rules},size=7x6,seed={seed}"))) {
        let (game, first) = start::<1>(&settings);
        for state in (0..20).flat_map(|seed| random_game(&game, &first, seed)) {
            let facts = (
                settings.clone(),
                game.cell_colours(&state),
                game.seat(&state),
                (!game.rules.forced).then_some(state.idle),
            );
            assert_eq!(*seen.entry(game.key(&state)).or_insert_with(|| facts.clone()), facts);
        }
    }
}

#[test]
fn a_board_reads_the_same_however_it_is_typed() {
    for fen in [
        "kgkr/gbpk/kgky 1 0",
        "KGKR/gbpk/Kgky 1",
        "kgkr/gbpk/kgky/",
        "kgkr\r\ngbpk\r\nkgky\r\n",
        "kgkr / gbpk / kgky\t1",
    ] {
        assert_eq!(position("filler", fen, &[]).unwrap().fen(), "kgkr/gbpk/kgky 1 0");
    }
    assert_eq!(position("filler", "kgkr/gbpk/kgky", &["G", "Black"]).unwrap().fen(), "kgkk/gbpk/ggky 1 0");
    // Two corners may share a colour.
    assert_eq!(position("filler", "kgkr/gbpk/rgky 2 3", &[]).unwrap().legal_moves().len(), 5);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let too_large = vec!["rg".repeat(32); 65].join("/");
    let cases: [(&str, &str, &[&str], &str); 17] = [
        ("filler", "kgkr/gbp/kgky", &[], "row 2 has 3 cells, but row 1 has 4"),
        ("filler", "kgk/gbpk/kgky", &[], "row 1 has 3 cells, but row 2 has 4"),
        ("filler", "kgkr/gbpk/kgoy", &[], "row 3, column 3: 'o' is not one of the colours red (r),"),
        ("filler", "kgkr/gépk/kgky", &[], "row 2, column 2: 'é'"),
        ("filler", "kgkr/gbpk", &[], "at least 3 columns and 3 rows, not 4x2"),
        ("filler", &too_large, &[], "row 65 takes the board past the limit of 4096 cells"),
        ("filler", "rrr/rgb/rbg", &[], "seats 1 and 2 lie in one patch"),
        ("filler", "kgkr/gbpk/kgky 3", &[], "from 1 to 2, not '3'"),
        ("filler", "kgkr/gbpk/kgky 1 -1", &[], "took nothing must be from 0"),
        ("filler", "kgkr/gbpk/kgky 1 0 0", &[], "follows the last field"),
        ("filler", "kgkr/gbpk/kgky", &["red"], "seat 2 holds red"),
        ("filler", "kgkr/gbpk/kgky", &["cyan"], "not one of the colours"),
        ("filler:capture=forced", "kgkr/gbpk/kgky", &["blue"], "blue takes nothing, and a capture is forced: green"),
        ("filler", "kgkr/gbpk/kgky 1 3", &["blue", "green"], "the game is over (too many moves in a row took nothing)"),
        ("annexation:size=65x64", "startpos", &[], "at most 4096 cells"),
        ("annexation:size=16", "startpos", &[], "columns x rows"),
        ("annexation:players=4,colors=4", "startpos", &[], "4 players need at least 5 colors"),
    ];
    for (spec, fen, moves, cause) in cases {
        let message =
            position(spec, fen, moves).err().unwrap_or_else(|| panic!("{spec} {fen} was accepted")).to_string();
        assert!(message.contains(cause), "{message}");
    }
}
