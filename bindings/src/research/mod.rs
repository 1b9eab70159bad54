//! A game as numbers, for people who train players of their own. All of it follows from how the game describes itself.

mod actions;
mod batch;
mod planes;
mod vocabulary;

use std::sync::Arc;

use plyforge::game::Spec;
use plyforge::process::system;
use plyforge::Variant;

pub use self::actions::Actions;
pub use self::batch::Batch;
pub use self::planes::Planes;
use crate::failure::Failure;
use crate::game::{Game, Origin};
use crate::registry;

/// The key with which a spec picks one of many boards, which all have one shape.
const SEED: &str = "seed";

pub struct Encoding {
    pub spec: Spec,
    origin: Arc<Origin>,
    pub planes: Planes,
    pub actions: Actions,
    /// For each symmetry, where each cell of a plane goes, and where each action goes. The first changes nothing.
    pub symmetries: Vec<[Vec<usize>; 2]>,
}

impl Encoding {
    /// Without `by_words`, actions are the game's own numbers for its moves.
    pub fn new(spec: Spec, variant: &Variant, by_words: bool) -> Self {
        let (planes, board) = (Planes::of(&variant.start()), variant.start().board());
        let vocabulary = by_words.then(|| vocabulary::Vocabulary::of(variant, board.as_ref())).flatten();
        let actions = Actions::new(vocabulary.as_ref());
        let mut symmetries = vec![[(0..planes.cells()).collect(), (0..actions.count()).collect()]];
        if let (Some(board), Some(vocabulary)) = (&board, &vocabulary) {
            let images = |places: &Vec<usize>| Some([planes.images(places), vocabulary.images(places)?]);
            symmetries.extend(board.symmetries()[1..].iter().filter_map(images));
        }
        Self { origin: Origin::new(spec.clone(), variant.start(), true), spec, planes, actions, symmetries }
    }

    /// A new game. Where there are many boards and the spec names none, `seed` picks one.
    pub fn start(&self, seed: Option<u64>) -> Result<Game, Failure> {
        let Some(seed) = seed.filter(|_| self.has_many_boards()) else {
            return Ok(Game::starting_at(self.origin.clone()));
        };
        let spec = self.spec.clone().with(SEED, seed);
        let start = registry()?.open_with(&spec, &|path| system::host().read_file(path))?.start();
        Ok(Game::starting_at(Origin::new(spec, start, true)))
    }

    fn has_many_boards(&self) -> bool {
        let definition = registry().ok().and_then(|registry| registry.definition(&self.spec.name).ok());
        definition.is_some_and(|definition| definition.keys.contains(&SEED)) && self.spec.get(SEED).is_none()
    }

    /// Refuses a position of another game, whose numbers would mean something else.
    pub fn check(&self, game: &Game) -> Result<(), Failure> {
        let (own, other) = (&self.spec, &game.origin.spec);
        if own != other && own.clone().with(SEED, 0) != other.clone().with(SEED, 0) {
            return Err(Failure::usage(format!("the encoding is for {own}, and the position is of {other}")));
        }
        if !game.origin.is_usual && game.origin.places() != self.origin.places() {
            return Err(Failure::usage(format!(
                "the position's board is not that of {own}; give its size in the spec"
            )));
        }
        Ok(())
    }
}
