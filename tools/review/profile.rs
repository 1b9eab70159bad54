//! What many reviews say about each player: accuracy by phase, the trend, and the mistakes that recur.

use std::cmp::Reverse;

use anyhow::Result;
use serde::Serialize;

use super::judge::{Fault, Judgement};
use crate::tools::import::ReplayedGame;

const THIRDS: [&str; 3] = ["opening", "middle game", "endgame"];
/// With fewer games, two halves say nothing.
const FEWEST_FOR_A_TREND: usize = 4;

/// In the order in which the players first appear.
#[derive(Default, Serialize)]
#[serde(transparent)]
pub(crate) struct Profiles(pub Vec<Profile>);

/// One player in one kind of game.
#[derive(Serialize)]
pub(crate) struct Profile {
    /// The side's, where a record names nobody.
    pub name: String,
    pub title: &'static str,
    pub accuracy: Accuracy,
    pub phases: Vec<(&'static str, Accuracy)>,
    pub games: Vec<Showing>,
    /// The accuracy in the earlier and the later half of the games.
    pub trend: Option<[Accuracy; 2]>,
    /// The most frequent first.
    pub kinds: Vec<Kind>,
}

/// A player's part in one game.
#[derive(Serialize)]
pub(crate) struct Showing {
    /// The caller's number for it.
    pub game: usize,
    pub accuracy: Accuracy,
}

#[derive(Serialize)]
pub(crate) struct Kind {
    pub kind: String,
    pub places: Vec<Place>,
}

/// Where a mistake was made. All count from 1.
#[derive(Serialize)]
pub(crate) struct Place {
    pub game: usize,
    pub turn: usize,
    #[serde(rename = "move")]
    pub played: usize,
}

/// Over the moves in which there was a choice.
#[derive(Clone, Copy, Default)]
pub(crate) struct Accuracy {
    sum: f64,
    moves: u32,
}

impl Accuracy {
    pub fn percent(self) -> Option<f64> {
        (self.moves > 0).then(|| (1000.0 * self.sum / f64::from(self.moves)).round() / 10.0)
    }

    fn and(self, other: Self) -> Self {
        Self { sum: self.sum + other.sum, moves: self.moves + other.moves }
    }

    /// It falls evenly from 1 with no loss to 0 at a blunder.
    fn of(judgement: &Judgement, seats: usize) -> Self {
        Self { sum: 1.0 - (judgement.loss / Fault::Blunder.least_loss(seats)).clamp(0.0, 1.0), moves: 1 }
    }
}

impl Serialize for Accuracy {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.percent().serialize(serializer)
    }
}

impl Profiles {
    /// Takes a judgement for each move, or none for a move that is no player's own.
    pub fn add<'a>(
        &mut self,
        number: usize,
        game: &ReplayedGame,
        judgements: impl Iterator<Item = Option<&'a Judgement>>,
    ) -> Result<()> {
        let (positions, stage) = (game.positions()?, game.start.picture().stage());
        let unnamed = positions[..game.moves.len()].iter().filter(|position| position.phase().is_none()).count();
        let mut thirds = (0..unnamed).map(|index| THIRDS[3 * index / unnamed]);
        let mut turn = 0;
        for (index, (position, judgement)) in positions.iter().zip(judgements).enumerate() {
            turn += usize::from(index == 0 || positions[index - 1].seat() != position.seat());
            let phase = position.phase().or_else(|| thirds.next());
            let (Some(phase), Some(judgement), 2..) = (phase, judgement, position.legal_moves().len()) else {
                continue;
            };
            let given = game.record.players.get(position.seat()).map(|player| player.name.trim());
            let name = given.filter(|name| !name.is_empty()).unwrap_or(stage.sides[position.seat()].name);
            let blank = || Profile::new(name, stage.title);
            let profile = entry(&mut self.0, |known| known.name == name && known.title == stage.title, blank);
            profile.count(number, phase, Accuracy::of(judgement, position.seats()));
            if judgement.fault.is_some() {
                // A review by an earlier release has no reasons.
                let kind = judgement.reason.as_ref().map_or("unexplained", |reason| &reason.kind);
                let blank = || Kind { kind: kind.to_owned(), places: Vec::new() };
                entry(&mut profile.kinds, |known| known.kind == kind, blank).places.push(Place {
                    game: number,
                    turn,
                    played: index + 1,
                });
                profile.kinds.sort_by_key(|kind| Reverse(kind.places.len()));
            }
        }
        Ok(())
    }

    /// When all games have been added.
    pub fn with_trends(mut self) -> Self {
        for profile in self.0.iter_mut().filter(|profile| profile.games.len() >= FEWEST_FOR_A_TREND) {
            let total = |games: &[Showing]| games.iter().fold(Accuracy::default(), |sum, game| sum.and(game.accuracy));
            let (earlier, later) = profile.games.split_at(profile.games.len() / 2);
            profile.trend = Some([total(earlier), total(later)]);
        }
        self
    }
}

impl Profile {
    fn new(name: &str, title: &'static str) -> Self {
        let (phases, games, kinds) = Default::default();
        Self { name: name.to_owned(), title, accuracy: Accuracy::default(), phases, games, trend: None, kinds }
    }

    fn count(&mut self, game: usize, phase: &'static str, accuracy: Accuracy) {
        let none = Accuracy::default();
        let of_phase = &mut entry(&mut self.phases, |known| known.0 == phase, || (phase, none)).1;
        let of_game =
            &mut entry(&mut self.games, |known| known.game == game, || Showing { game, accuracy: none }).accuracy;
        for total in [&mut self.accuracy, of_phase, of_game] {
            *total = total.and(accuracy);
        }
    }
}

/// The item that is wanted, which is added if there is none.
fn entry<T>(items: &mut Vec<T>, is_wanted: impl Fn(&T) -> bool, new: impl FnOnce() -> T) -> &mut T {
    let place = items.iter().rposition(is_wanted).unwrap_or_else(|| {
        items.push(new());
        items.len() - 1
    });
    &mut items[place]
}
