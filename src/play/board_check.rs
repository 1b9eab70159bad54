//! Holds a game's description of its board against its rules.

use super::{Position, Variant};
use crate::game::{Board, InputError, Pieces, refuse};

/// Each piece has a kind and a place of its own.
pub(super) fn check_pieces(position: &Position, board: &Board) -> Result<(), InputError> {
    let mut taken = Vec::new();
    for (kind, place) in position.pieces(board).each() {
        let Some(spot) = board.places().get(&place) else {
            refuse!("`pieces` uses the place number {place}, which `board` gives to no place");
        };
        if kind >= board.kinds().len() {
            refuse!("`pieces` uses kind {kind}, but the kinds are 0 to {}", board.kinds().len() - 1);
        }
        if taken.contains(&place) {
            refuse!("`pieces` puts two pieces on {}", spot.name);
        }
        taken.push(place);
    }
    Ok(())
}

/// Checks the board in the positions of one game. A network that is taught a false symmetry learns nonsense.
pub(super) fn check(variant: &Variant, game: &[Position]) -> Result<(), InputError> {
    let Some(board) = &game[0].board() else { return Ok(()) };
    let samples = || game.iter().step_by(game.len().div_ceil(6));
    for position in samples() {
        check_pieces(position, board).map_err(|error| InputError(format!("{error}, in {position:?}")))?;
    }
    for symmetry in board.symmetries().iter().skip(1) {
        let mirror = Mirror { board, symmetry };
        let mut open = samples().filter(|position| position.is_settled() && position.outcome().is_none());
        if let Some(position) = open.find(|position| !mirror.keeps_moves(variant, position)).or(mirror.lacks(game)) {
            refuse!("the board is declared mirrored or turned, but the rules treat an image of {position:?} otherwise");
        }
    }
    check_names(board, game)
}

/// Where moves are written with the names of places, those are mostly places that they change.
fn check_names(board: &Board, game: &[Position]) -> Result<(), InputError> {
    let (mut fitting, mut misfits) = (0, Vec::new());
    for position in game.iter().step_by(game.len().div_ceil(12)) {
        for action in position.legal_moves() {
            let (word, sides) = (position.write_move(action), [position.clone(), position.after(action)]);
            let kinds = |place: usize| {
                sides.each_ref().map(|side| side.pieces(board).each().find(|&(_, other)| other == place))
            };
            let named = board.places().iter().filter(|(_, spot)| word.contains(&spot.name.to_ascii_lowercase()));
            match named.map(|(&place, _)| kinds(place)).map(|[before, after]| before != after).max() {
                Some(true) => fitting += 1,
                Some(false) if sides[0].pieces(board) != sides[1].pieces(board) => misfits.push(word),
                _ => {}
            }
        }
    }
    if misfits.len() > fitting {
        refuse!(
            "the move {} changes no place that it names, so `board` numbers them otherwise than `pieces`",
            misfits[0]
        );
    }
    Ok(())
}

struct Mirror<'a> {
    board: &'a Board,
    symmetry: &'a [usize],
}

impl Mirror<'_> {
    fn image(&self, position: &Position) -> Pieces {
        let mut image = self.board.empty();
        position.pieces(self.board).each().for_each(|(kind, place)| image.put(kind, self.symmetry[place]));
        image
    }

    /// Sets the position and its image up anew, if the game can, and compares where their moves lead.
    fn keeps_moves(&self, variant: &Variant, position: &Position) -> bool {
        let Ok(own) = variant.arrange(&position.pieces(self.board), position.seat()) else { return true };
        let futures = |start: &Position, look: &dyn Fn(&Position) -> Pieces| {
            let future = |next: Position| (look(&next).each().collect::<Vec<_>>(), next.outcome().is_some());
            let mut all: Vec<_> = start.legal_moves().into_iter().map(|action| future(start.after(action))).collect();
            all.sort_unstable();
            all
        };
        variant.arrange(&self.image(&own), own.seat()).is_ok_and(|twin| {
            futures(&own, &|next| self.image(next)) == futures(&twin, &|next| next.pieces(self.board))
        })
    }

    /// The first position of the game whose image no twin game reaches. A lopsided start has no twin, and tells nothing.
    fn lacks<'a>(&self, game: &'a [Position]) -> Option<&'a Position> {
        let mut twins = vec![Some(game[0].clone()).filter(|start| self.image(start) == start.pieces(self.board))?];
        game[1..].iter().take(12).find(|next| {
            let (wanted, count) = (self.image(next), next.legal_moves().len());
            let choices = twins.iter().flat_map(|twin| twin.legal_moves().into_iter().map(|action| twin.after(action)));
            let is_image = |twin: &Position| twin.legal_moves().len() == count && twin.pieces(self.board) == wanted;
            twins = choices.filter(is_image).take(8).collect();
            twins.is_empty()
        })
    }
}
