//! Ataxx from its rules alone: it has no evaluation until `learn` gives it one. docs/own-game.md walks through it.
//!
//! ```text
//! cargo run --release --example ataxx -- learn --game ataxx --minutes 10 --out ataxx-player
//! ```

use std::hash::{Hash, Hasher};
use std::process::ExitCode;

use plyforge::game::{Cpu, Hints, ones, pack_runs, unpack_runs};
use plyforge::{Board, Move, Outcome, Pieces, Registry, Rules, RulesError, Seat};

/// A set of squares has eight bits a rank, from a1 on. The eighth is never set, so no step wraps around.
const SQUARES: u64 = 0x007F_7F7F_7F7F_7F7F;
const LETTERS: [char; 3] = ['x', 'o', '-'];
/// This many moves in a row without a clone are a draw.
const QUIET_LIMIT: u8 = 100;
/// A move is 64 times its first square plus its last, and a clone has one square for both. This one is off the board.
const PASS: Move = 63 * 64 + 63;

/// These squares, and those a king's step away.
#[inline(always)]
const fn near(squares: u64) -> u64 {
    let wide = (squares | squares << 1 | squares >> 1) & SQUARES;
    (wide | wide << 8 | wide >> 8) & SQUARES
}

/// For each square, those that a clone from it reaches, and those that a jump does.
const REACH: [[u64; 64]; 2] = {
    let (mut reach, mut square) = ([[0; 64]; 2], 0);
    while square < 64 {
        reach[0][square] = near(1 << square & SQUARES) & !(1 << square);
        reach[1][square] = near(near(1 << square)) & !near(1 << square);
        square += 1;
    }
    reach
};
const NEIGHBOURS: [u64; 64] = REACH[0];
const JUMPS: [u64; 64] = REACH[1];

#[inline(always)]
fn ends(action: Move) -> (usize, usize) {
    (usize::from(action / 64 % 64), usize::from(action % 64))
}

fn square_name(square: usize) -> String {
    format!("{}{}", char::from(b'a' + square as u8 % 8), square / 8 + 1)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Field {
    /// The stones of `x`, those of `o`, and the gaps.
    sets: [u64; 3],
    second_acts: bool,
    quiet: u8,
    number: u16,
}

/// The counters have no bearing on play until the limit is near.
impl Hash for Field {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let turn = u64::from(self.second_acts) << 63 | u64::from(self.quiet.saturating_sub(QUIET_LIMIT - 30)) << 56;
        hasher.write_u64(self.sets[0] | turn);
        hasher.write_u64(self.sets[1] ^ self.sets[2].wrapping_mul(0x9E37_79B9_7F4A_7C15));
    }
}

impl Field {
    /// The mover's stones, and the other side's.
    #[inline(always)]
    fn sides(&self) -> (u64, u64) {
        if self.second_acts { (self.sets[1], self.sets[0]) } else { (self.sets[0], self.sets[1]) }
    }

    #[inline(always)]
    fn empty(&self) -> u64 {
        SQUARES & !(self.sets[0] | self.sets[1] | self.sets[2])
    }

    /// From rank 7 down.
    fn ranks(&self) -> impl Iterator<Item = Vec<char>> {
        let letter =
            |square: usize| self.sets.iter().position(|set| set >> square & 1 == 1).map_or('.', |kind| LETTERS[kind]);
        (0..7).rev().map(move |rank| (0..7).map(|file| letter(8 * rank + file)).collect())
    }
}

#[derive(Default)]
struct Ataxx;

impl Rules for Ataxx {
    type State = Field;

    const NAME: &str = "ataxx";

    fn start(&self) -> Field {
        Field { sets: [1 << 48 | 1 << 6, 1 << 54 | 1, 0], number: 1, ..Field::default() }
    }

    #[inline(always)]
    fn seat(&self, field: &Field) -> Seat {
        field.second_acts.into()
    }

    #[inline(always)]
    fn outcome(&self, field: &Field) -> Option<Outcome> {
        let [first, second, _] = field.sets;
        if first == 0 || second == 0 || near(near(first | second)) & field.empty() == 0 {
            return Some(Outcome::of_scores(&[first.count_ones() as i32, second.count_ones() as i32]));
        }
        (field.quiet >= QUIET_LIMIT).then_some(Outcome::Draw)
    }

    #[inline(always)]
    fn moves(&self, field: &Field, mut visit: impl FnMut(Move)) {
        let (own, empty) = (field.sides().0, field.empty());
        let reached = near(near(own)) & empty;
        if reached == 0 {
            visit(PASS);
        }
        for to in ones(near(own) & empty) {
            visit((65 * to) as Move);
        }
        for to in ones(reached) {
            for from in ones(JUMPS[to] & own) {
                visit((64 * from + to) as Move);
            }
        }
    }

    #[inline(always)]
    fn apply(&self, field: &mut Field, action: Move) {
        let ((from, to), (own, other)) = (ends(action), field.sides());
        let turned = NEIGHBOURS[to] & other;
        let (own, other) = (own ^ turned ^ ((1 << from | 1 << to) & SQUARES), other ^ turned);
        [field.sets[0], field.sets[1]] = if field.second_acts { [other, own] } else { [own, other] };
        field.quiet = if from == to && action != PASS { 0 } else { field.quiet + 1 };
        field.number = field.number.saturating_add(field.second_acts.into());
        field.second_acts ^= true;
    }

    #[inline(always)]
    fn score(&self, field: &Field, seat: Seat) -> i16 {
        field.sets[seat].count_ones() as i16
    }

    fn write_move(&self, _: &Field, action: Move) -> String {
        match ends(action) {
            _ if action == PASS => "0000".to_owned(),
            (from, to) if from == to => square_name(to),
            (from, to) => square_name(from) + &square_name(to),
        }
    }

    fn write_fen(&self, field: &Field) -> String {
        let ranks: Vec<_> = field.ranks().map(pack_runs).collect();
        format!("{} {} {} {}", ranks.join("/"), LETTERS[self.seat(field)], field.quiet, field.number)
    }

    fn read_fen(&self, fen: &str) -> Result<Field, String> {
        let fen = fen.to_ascii_lowercase();
        let [board, side @ ("x" | "o"), ref counters @ ..] = fen.split(' ').collect::<Vec<_>>()[..] else {
            return Err("give the ranks and then x or o, as in x5o/7/7/7/7/7/o5x x 0 1".into());
        };
        let (quiet, number) =
            (counters.first().unwrap_or(&"0").parse::<u16>(), counters.get(1).unwrap_or(&"1").parse());
        let (Ok(quiet), Ok(number), ..=2, 7) = (quiet, number, counters.len(), board.split('/').count()) else {
            return Err(
                "give seven ranks, and after the side at most the moves since a clone and the move number".into()
            );
        };
        let mut field =
            Field { second_acts: side == "o", quiet: quiet.min(QUIET_LIMIT.into()) as u8, number, sets: [0; 3] };
        for (rank, text) in board.rsplit('/').enumerate() {
            let letters = unpack_runs(text, 7).map_err(|error| error.within(format!("rank {}", rank + 1)))?;
            for (file, letter) in letters.into_iter().enumerate().filter(|&(_, letter)| letter != '.') {
                let kind = LETTERS.iter().position(|&known| known == letter).ok_or("a square holds x, o or -")?;
                field.sets[kind] |= 1 << (8 * rank + file);
            }
        }
        Ok(field)
    }

    fn diagram(&self, field: &Field) -> String {
        let ranks =
            field.ranks().zip((1..=7).rev()).map(|(letters, rank)| format!("{rank}{}\n", String::from_iter(letters)));
        (ranks.collect::<String>() + " abcdefg").chars().flat_map(|letter| [' ', letter]).collect()
    }

    /// By the stones that it gains.
    #[inline(always)]
    fn rank(&self, field: &Field, action: Move) -> i32 {
        let (from, to) = ends(action);
        200 * ((NEIGHBOURS[to] & field.sides().1).count_ones() as i32 + i32::from(from == to))
    }

    fn board(&self) -> Option<Board> {
        let squares = Board::grid(7, 7, |file, rank| 8 * rank + file).mirrored().turned(4);
        Some(squares.with_kind("red", 'x', Some(0)).with_kind("yellow", 'o', Some(1)).with_kind("gap", '-', None))
    }

    #[inline(always)]
    fn pieces(&self, field: &Field, pieces: &mut Pieces) {
        for (kind, set) in field.sets.into_iter().enumerate() {
            pieces.put_all(kind, set);
        }
    }

    fn arrange(&self, pieces: &Pieces, seat: Seat) -> Option<Field> {
        Some(Field { sets: [0, 1, 2].map(|kind| pieces.all(kind) as u64), second_acts: seat == 1, ..self.start() })
    }

    plyforge::parts!(hints);
}

impl Hints for Ataxx {
    /// What stands around a move's two ends. `learn` finds out what each count is worth.
    #[inline(always)]
    fn weigh_traits<C: Cpu>(
        &self,
        _: C,
        field: &Field,
        weight: impl Fn(usize) -> i32,
    ) -> Option<impl Fn(Move) -> (i32, bool)> {
        let ((own, other), empty) = (field.sides(), field.empty());
        let (cloned_to, jumped_to) = (near(other), near(near(other)));
        Some(
            #[inline(always)]
            move |action| {
                let (from, to) = ends(action);
                let around = |square: usize, set: u64| (NEIGHBOURS[square] & set).count_ones() as usize;
                let (jumps, danger) = (usize::from(from != to), (cloned_to >> from & 1) + (jumped_to >> from & 1));
                let landing =
                    729 * jumps + 81 * around(to, other) + 9 * around(to, own) + around(to, empty & jumped_to);
                let hole = 81 * danger as usize + 9 * around(from, own) + around(from, NEIGHBOURS[to] & other);
                (
                    weight(landing)
                        + weight(1458 + jumps * (1 + hole))
                        + weight(1728 + 64 * jumps + to)
                        + weight(1856 + jumps * (1 + from)),
                    false,
                )
            },
        )
    }
}

/// Speaks the protocol, or runs one of the commands that `--help` lists.
///
/// # Errors
///
/// A mistake in the rules.
pub fn main() -> Result<ExitCode, RulesError> {
    Ok(plyforge::tools::run_with_engine(Registry::of::<Ataxx>()?))
}

#[test]
fn the_game_is_sound() {
    let registry = Registry::of::<Ataxx>().unwrap();
    plyforge::testing::check(&registry);
    // The counts of the library libataxx: from the start, with gaps, and with passes.
    for (fen, counts) in [
        ("x5o/7/7/7/7/7/o5x x 0 1", [16, 256, 6460, 155_888]),
        ("x5o/7/2-1-2/7/2-1-2/7/o5x x 0 1", [14, 196, 4184, 86_528]),
        ("7/7/7/7/ooooooo/ooooooo/xxxxxxx x 0 1", [1, 75, 249, 14_270]),
    ] {
        let position = registry.open("ataxx").unwrap().read_fen(fen).unwrap();
        for (depth, count) in (1..).zip(counts) {
            assert_eq!(position.perft(depth, true, &plyforge::Stopper::default(), |_, _| ()), Ok(Some(count)));
        }
    }
}

#[test]
fn the_learned_player_still_fits() {
    let player = Some(plyforge::eval::PlayerFile::read(include_bytes!("ataxx.player")).unwrap());
    let start = Registry::of::<Ataxx>().unwrap().open("ataxx").unwrap().start();
    plyforge::Options { player, ..Default::default() }.resolve(&start).check().unwrap();
}
