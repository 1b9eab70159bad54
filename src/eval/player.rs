//! Whatever the EvalFile option takes.

use std::sync::Arc;

use parking_lot::Mutex;

use super::{Network, WeightsFile, network};
use crate::game::{InputError, text};

/// What a player has learned about one game.
#[derive(Clone, Debug, PartialEq)]
pub struct PlayerFile {
    /// The game's name, any search parameters, and the weights of a linear evaluation if there is no network.
    pub weights: WeightsFile,
    /// What judges positions, in place of such weights.
    pub network: Option<Arc<Network>>,
}

impl PlayerFile {
    /// Reads a network or a file of weights.
    pub fn read(bytes: &[u8]) -> Result<Self, InputError> {
        if Network::is_announced_by(bytes) {
            Network::read(bytes).map(Self::from)
        } else {
            text::decode(bytes).parse::<WeightsFile>().map(Self::from)
        }
    }

    /// Reads the bytes that a game comes with, once for the whole program.
    pub(crate) fn built_in(bytes: &'static [u8]) -> Result<Self, InputError> {
        static READ: Mutex<Vec<(&[u8], PlayerFile)>> = Mutex::new(Vec::new());
        let mut read = READ.lock();
        if let Some((_, player)) = read.iter().find(|(known, _)| std::ptr::eq(*known, bytes)) {
            return Ok(player.clone());
        }
        Self::read(bytes).inspect(|player| read.push((bytes, player.clone())))
    }

    /// The Eval that it is for, unless it has search parameters alone.
    pub fn evaluation(&self) -> Option<&str> {
        self.network.as_ref().map(|_| network::NAME).or(self.weights.evaluation.as_deref())
    }
}

impl From<WeightsFile> for PlayerFile {
    fn from(weights: WeightsFile) -> Self {
        Self { weights, network: None }
    }
}

impl From<Network> for PlayerFile {
    fn from(network: Network) -> Self {
        let game = network.game.clone();
        let weights = WeightsFile { game, evaluation: None, scale: 1.0, terms: Vec::new(), search: Vec::new() };
        Self { weights, network: Some(Arc::new(network)) }
    }
}
