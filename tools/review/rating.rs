//! What a position or a move is worth to one seat.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use crate::Position;
use crate::game::{Outcome, Seat};
use crate::protocol::{Info, InfoScore, Proof};

/// The `cp` at which the expected result rounds to 1.
const DECISIVE: f64 = 2000.0;

/// It is stored as a record's score is.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Rating {
    #[serde(skip_serializing_if = "Option::is_none")]
    cp: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mate: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    exact: Option<Proof>,
    /// With three or four seats: each seat's expected result per thousand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) shares: Option<Vec<u32>>,
    #[serde(flatten)]
    unknown: serde_json::Map<String, serde_json::Value>,
}

impl Rating {
    pub(super) fn of_info(info: &Info) -> Option<Self> {
        let (cp, mate) = match info.score? {
            InfoScore::Centipawns(centipawns) => (Some(centipawns), None),
            InfoScore::Mate(moves) => (None, Some(moves)),
        };
        Some(Self { cp, mate, exact: info.exact, shares: info.shares.clone(), ..Self::default() })
    }

    /// The value of a seat's move that has ended the game, if it has.
    pub(super) fn of_ending(position: &Position, seat: Seat) -> Option<Self> {
        let (outcome, scores) = (position.outcome()?, position.scores());
        let seats = scores.len();
        let margin = scores[seat] - (0..seats).filter(|&other| other != seat).map(|other| scores[other]).max()?;
        let (exact, mate) = match outcome {
            // A seat that is behind two who tie shares the draw too.
            Outcome::Draw if margin != 0 || !position.plays_for_margin() => (Proof::Draw, None),
            _ if position.plays_for_margin() => (Proof::Margin(margin), None),
            Outcome::Win(winner) if winner == seat => (Proof::Win, Some(1)),
            _ => (Proof::Loss, Some(-1)),
        };
        let share = |seat| match outcome {
            Outcome::Win(winner) => 1000 * u32::from(winner == seat),
            Outcome::Draw => 1000 / seats as u32,
        };
        let shares = (seats > 2).then(|| (0..seats).map(share).collect());
        Some(Self { mate, exact: Some(exact), shares, ..Self::default() })
    }

    /// An unproven rating with this expected result for `seat`. The other seats share the rest as they do here.
    pub(super) fn with_expected(&self, expected: f64, seat: Seat) -> Self {
        let cp = (400.0 * (expected / (1.0 - expected)).log10()).clamp(-DECISIVE, DECISIVE).round() as i32;
        let shares = self.shares.as_ref().map(|shares| {
            // The half keeps the sum above zero.
            let weight = |other: Seat| if other == seat { 0.0 } else { f64::from(shares[other]) + 0.5 };
            let unit = (1.0 - expected) / (0..shares.len()).map(weight).sum::<f64>();
            let share = |other| if other == seat { expected } else { unit * weight(other) };
            (0..shares.len()).map(|other| (1000.0 * share(other)).round() as u32).collect()
        });
        Self { cp: Some(cp), shares, ..Self::default() }
    }

    /// What is known of a position in which one move has this rating, and the others have none that is proven.
    pub(super) fn as_lower_bound(&self, seat: Seat, seats: usize) -> Self {
        match self.lead() {
            Some(1..) => Self { exact: Some(Proof::Win), ..self.clone() },
            Some(_) => self.with_expected(self.expected(seats), seat),
            None => self.clone(),
        }
    }

    /// What the rating of the seat to act says to another seat. Among more than two, it proves nothing for that one.
    pub(super) fn for_other(&self, seat: Seat, seats: usize) -> Option<Self> {
        if seats == 2 {
            return Some(self.opposite());
        }
        let share = match self.lead() {
            Some(1..) => 0,
            _ => *self.shares.as_ref()?.get(seat)?,
        };
        Some(self.with_expected(f64::from(share.min(1000)) / 1000.0, seat))
    }

    /// The same value for the only opponent.
    pub(super) fn opposite(&self) -> Self {
        let exact = self.exact.map(|proof| match proof {
            Proof::Win => Proof::Loss,
            Proof::Draw => Proof::Draw,
            Proof::Loss => Proof::Win,
            Proof::Margin(margin) => Proof::Margin(margin.saturating_neg()),
        });
        let [cp, mate] = [self.cp, self.mate].map(|number| number.map(i32::saturating_neg));
        Self { cp, mate, exact, ..Self::default() }
    }

    pub(super) fn a_move_earlier(self) -> Self {
        Self { mate: self.mate.map(|moves| moves.saturating_add(moves.signum())), ..self }
    }

    /// Whether the game may end after so many moves.
    pub(super) fn may_last(&self, moves: usize) -> bool {
        self.mate.is_none_or(|mate| mate.unsigned_abs() as usize == moves)
    }

    /// A number with the sign of the result, where that is proven.
    fn lead(&self) -> Option<i32> {
        let lead = |proof| match proof {
            Proof::Win => 1,
            Proof::Draw => 0,
            Proof::Loss => -1,
            Proof::Margin(margin) => margin,
        };
        self.exact.map(lead).or(self.mate)
    }

    pub(super) fn is_proven(&self) -> bool {
        self.lead().is_some()
    }

    pub(super) fn is_won(&self) -> bool {
        self.lead().is_some_and(|lead| lead > 0)
    }

    pub(super) fn is_lost(&self) -> bool {
        self.lead().is_some_and(|lead| lead < 0)
    }

    pub(super) fn margin(&self) -> Option<i32> {
        if let Some(Proof::Margin(margin)) = self.exact { Some(margin) } else { None }
    }

    /// A win is 1, and all seats share a draw.
    pub(super) fn expected(&self, seats: usize) -> f64 {
        match self.lead() {
            Some(0) => 1.0 / seats as f64,
            Some(lead) => f64::from(lead > 0),
            None => 1.0 / (1.0 + 10_f64.powf(-f64::from(self.cp.unwrap_or(0)) / 400.0)),
        }
    }
}

/// For people, such as `+0.35`, `win in 5` or `loss by 4`.
impl Display for Rating {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let result = |lead: i32| if lead > 0 { "win" } else { "loss" };
        out.pad(&match (self.lead(), self.mate, self.margin()) {
            (None, ..) => format!("{:+.2}", f64::from(self.cp.unwrap_or(0)) / 100.0),
            (Some(0), ..) => "draw".to_owned(),
            (Some(lead), Some(moves), _) => format!("{} in {}", result(lead), moves.unsigned_abs()),
            (Some(lead), _, Some(margin)) => format!("{} by {}", result(lead), margin.unsigned_abs()),
            (Some(lead), ..) => result(lead).to_owned(),
        })
    }
}
