//! What can be won and lost on the way to the result, in a game's own words.

/// Something that players count, such as rows or lost goats. See [`Rules::STAKES`](super::Rules::STAKES).
///
/// | Stake | A review says |
/// |---|---|
/// | `Stake::gain("complete", "row", "rows")` | "lets Black complete a row", "misses the chance to complete 2 rows" |
/// | `Stake::loss("take", "goat", "goats")` | "loses a goat", "misses the chance to take a goat" |
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stake {
    /// What the seat that profits does.
    pub verb: &'static str,
    /// One of them, without an article.
    pub singular: &'static str,
    /// Several.
    pub plural: &'static str,
    /// A seat's count is of those that it has lost, not won.
    pub is_loss: bool,
    /// Fewer than this explain no mistake.
    pub least: i32,
}

impl Stake {
    /// What [`Rules::score`](super::Rules::score) counts, in a game that has no words of its own.
    pub const POINTS: Self = Self::gain("score", "point", "points");

    /// Something that a seat wins.
    pub const fn gain(verb: &'static str, singular: &'static str, plural: &'static str) -> Self {
        Self { verb, singular, plural, is_loss: false, least: 1 }
    }

    /// Something that a seat loses.
    pub const fn loss(verb: &'static str, singular: &'static str, plural: &'static str) -> Self {
        Self { is_loss: true, ..Self::gain(verb, singular, plural) }
    }

    /// The same, worth a word only from so many on.
    pub const fn at_least(self, least: i32) -> Self {
        Self { least, ..self }
    }

    /// Whether it is bad for `seat` when the count of `owner` rises.
    pub fn harms(&self, seat: super::Seat, owner: super::Seat) -> bool {
        self.is_loss == (seat == owner)
    }
}
