//! Whatever the EvalFile option takes.

use std::sync::Arc;

use parking_lot::Mutex;

use super::{Network, WeightsFile, network};
use crate::game::{InputError, Parameters, refuse, text};

const MAGIC: &str = "plyforge-player";
/// The last line of the parameters.
const END: &str = "\nend\n";

/// What a player has learned about one game.
#[derive(Clone, Debug, PartialEq)]
pub struct PlayerFile {
    /// The game's name, any search parameters, ranking and ladder, and a linear evaluation's weights if there is no
    /// network.
    pub weights: WeightsFile,
    /// What judges positions, in place of such weights.
    pub network: Option<Arc<Network>>,
}

impl PlayerFile {
    /// Reads a player file, a network or a file of weights.
    pub fn read(bytes: &[u8]) -> Result<Self, InputError> {
        if Network::is_announced_by(bytes) {
            return Network::read(bytes).map(Self::from);
        }
        let Some(rest) = bytes.strip_prefix(MAGIC.as_bytes()) else {
            return text::decode(bytes).parse::<WeightsFile>().map(Self::from);
        };
        let rest = match rest {
            [b' ', b'1', b'\n', rest @ ..] => rest,
            [b' ', b'1', b'\r', ..] => refuse!("its line ends were converted; copy it as binary"),
            _ => refuse!("it is a player file of another format than 1, which is the one that this release reads"),
        };
        let Some(end) = rest.windows(END.len()).position(|line| line == END.as_bytes()) else {
            refuse!("it is cut off before its network");
        };
        let (weights, network) = rest.split_at(end + END.len());
        let (weights, network) = (text::decode(weights).parse::<WeightsFile>()?, Network::read(network)?);
        if weights.game != network.game || weights.evaluation.is_some() {
            refuse!("it must have search parameters and a network for one game, and no other weights");
        }
        Ok(Self { weights, network: Some(Arc::new(network)) })
    }

    /// The smallest kind of file that holds it all.
    pub fn to_bytes(&self) -> Vec<u8> {
        match &self.network {
            None => self.weights.to_string().into_bytes(),
            Some(network) if !self.weights.shapes_the_play() => network.to_bytes(),
            Some(network) => [format!("{MAGIC} 1\n{}", self.weights).into_bytes(), network.to_bytes()].concat(),
        }
    }

    /// What it may replace when it is written: a file of its own kind. It must have search parameters.
    #[cfg(feature = "process")]
    pub fn file_kind(&self) -> crate::files::FileKind {
        let start: &[u8] = if self.network.is_some() { b"plyforge-player " } else { b"plyforge-weights " };
        crate::files::FileKind { name: "such a player", start: Some(start) }
    }

    /// A player with a network or weights, and with every search parameter written out.
    pub fn with_parameters(mut self, parameters: Parameters) -> Self {
        self.weights.search = parameters.list();
        self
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
        let weights = WeightsFile::blank(&network.game);
        Self { weights, network: Some(Arc::new(network)) }
    }
}
