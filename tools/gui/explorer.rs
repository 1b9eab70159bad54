//! Keys by which the explorer knows a position again, however the board is turned or mirrored.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::tools::records::Ruleset;
use crate::{Board, Position};

pub(super) struct Keys<'a> {
    rules: &'a Ruleset,
    /// With every setting spelled out, since one may be given or left to its default.
    spec: String,
    /// With its symmetries, where it has any.
    board: Option<(Board, Vec<Vec<usize>>)>,
}

impl<'a> Keys<'a> {
    pub fn new(rules: &'a Ruleset) -> Self {
        let board = rules.variant.start().board().map(|board| (board.symmetries(), board));
        let board = board.filter(|(images, _)| images.len() > 1).map(|(images, board)| (board, images));
        let settings = rules.variant.start().picture().stage().settings;
        let spec = settings.iter().fold(rules.spec.clone(), |spec, setting| spec.with(setting.key, &setting.value));
        Self { rules, spec: spec.to_string(), board }
    }

    pub fn of(&self, position: &Position) -> String {
        let mut hasher = DefaultHasher::new();
        (&self.spec, &self.rules.files).hash(&mut hasher);
        let Some((board, symmetries)) = &self.board else {
            // A position's own key need not tell one dealt board from another.
            position.fen().hash(&mut hasher);
            return format!("{:x}", hasher.finish());
        };
        let pieces: Vec<_> = position.pieces(board).each().collect();
        let image = |images: &Vec<usize>| {
            let mut moved: Vec<_> = pieces.iter().map(|&(kind, place)| (kind, images[place])).collect();
            moved.sort_unstable();
            moved
        };
        // The pieces need not be the whole position, so whatever else no turn of the board changes counts too.
        let rest = (position.seat(), position.scores(), position.is_settled(), position.legal_moves().len());
        (symmetries.iter().map(image).min(), rest).hash(&mut hasher);
        format!("{:x}", hasher.finish())
    }
}
