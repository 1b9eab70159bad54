//! Finds out whether a game looks alike to all seats, once the board is turned their way and the colours are swapped.
//! If so, what a network learns for one seat holds for the others.

use crate::game::{Board, Outcome, Pieces};
use crate::{Position, Variant, testing};

/// Ways to turn or mirror a board, as matrices: none, the flips, the half turn, the diagonals and the quarter turns.
const MOTIONS: [[f32; 4]; 8] = [
    [1.0, 0.0, 0.0, 1.0],
    [1.0, 0.0, 0.0, -1.0],
    [-1.0, 0.0, 0.0, 1.0],
    [-1.0, 0.0, 0.0, -1.0],
    [0.0, 1.0, 1.0, 0.0],
    [0.0, -1.0, -1.0, 0.0],
    [0.0, 1.0, -1.0, 0.0],
    [0.0, -1.0, 1.0, 0.0],
];

/// Hands each seat's pieces to the seat before it, and moves the places.
pub(super) struct Handover {
    kinds: Vec<usize>,
    places: Vec<usize>,
}

impl Handover {
    /// The one under which random games keep their moves, scores and results.
    pub fn find(variant: &Variant, board: &Board, games: &[Vec<Position>]) -> Option<Self> {
        let (seats, kinds) = (variant.start().seats(), board.kinds());
        let owned = |owner| (0..kinds.len()).filter(move |&kind| kinds[kind].owner == owner);
        let handed = |kind: usize| {
            let rank = owned(kinds[kind].owner).position(|other| other == kind)?;
            owned(kinds[kind].owner.map(|owner| (owner + seats - 1) % seats)).nth(rank)
        };
        let kinds: Vec<_> = (0..kinds.len()).map(handed).collect::<Option<_>>()?;
        let samples = || games.iter().flat_map(|game| game.iter().rev().skip(1).step_by(game.len().div_ceil(4)));
        let candidates = MOTIONS.into_iter().filter_map(|motion| board.images(motion));
        candidates.map(|places| Self { kinds: kinds.clone(), places }).find(|handover| {
            samples()
                .filter(|position| position.is_settled())
                .all(|position| handover.keeps(variant, board, position) == Some(true))
        })
    }

    pub fn games(variant: &Variant) -> Vec<Vec<Position>> {
        (0..24).map(|seed| testing::random_game(variant, seed)).collect()
    }

    /// Where a piece of this kind and place is after so many handovers.
    pub fn image(&self, piece: (usize, usize), times: usize) -> (usize, usize) {
        (0..times).fold(piece, |(kind, place), _| (self.kinds[kind], self.places[place]))
    }

    fn keeps(&self, variant: &Variant, board: &Board, position: &Position) -> Option<bool> {
        let seats = position.seats();
        let handed = |pieces: Pieces, times: usize| {
            let mut image = board.empty();
            pieces.each().map(|piece| self.image(piece, times)).for_each(|(kind, place)| image.put(kind, place));
            image
        };
        let futures = |times: usize, own_times: usize| {
            let start = variant
                .arrange(&handed(position.pieces(board), times), (position.seat() + seats - times) % seats)
                .ok()?;
            let seen = |seat: usize| (seat + seats - own_times) % seats;
            let future = |action| {
                let next = start.after(action);
                let (mut scores, winner) = (
                    next.scores(),
                    next.outcome().map(|end| if let Outcome::Win(seat) = end { seen(seat) } else { seats }),
                );
                scores.rotate_left(own_times);
                (handed(next.pieces(board), own_times).each().collect::<Vec<_>>(), seen(next.seat()), scores, winner)
            };
            let mut futures: Vec<_> = start.legal_moves().into_iter().map(future).collect();
            futures.sort_unstable();
            Some(futures)
        };
        Some(futures(0, 1)? == futures(1, 0)?)
    }
}
