//! Bagh-Chal in OBX, where a game is a line for each position: `TXXXT/XXXXX/XXGXX/XXXXX/TXXXT t @19 c0 mC3 #g1`.

use crate::game::{InputError, quoted, refuse};
use crate::games::{Position, Variant};

const HERD: usize = 20;

pub(super) struct Snapshot {
    fen: String,
    /// The move that led here.
    word: Option<String>,
}

/// What a line adds to those before it.
pub(super) enum Link {
    Nothing,
    Move(String),
    /// A game from the start, and its first move.
    Opening(String),
    /// A game from this FEN.
    Start(String),
}

impl Snapshot {
    /// A label or a number may stand in front of the board.
    pub fn parse(line: &str) -> Option<Self> {
        let line = line.to_ascii_lowercase();
        let is_board = |word: &str| word.matches('/').count() == 4 && word.bytes().all(|byte| b"tgx/".contains(&byte));
        let mut words =
            line.split([' ', '"', ',', '`']).filter(|word| !word.is_empty()).skip_while(|word| !is_board(word));
        let (board, side) = (words.next()?, words.next()?);
        let fields: Vec<&str> = words.collect();
        let field = |sign: char| fields.iter().copied().find(|field| field.starts_with(sign));
        let taken = field('c')?;
        // The first version of OBX has no count of the goats in hand.
        let dropped = board.matches('g').count().saturating_add(taken[1..].parse().unwrap_or(0));
        let in_hand = field('@').map_or_else(|| format!("@{}", HERD.saturating_sub(dropped)), str::to_owned);
        let word = field('m').filter(|word| word.len() > 2 && *word != "moves").map(str::to_owned);
        Some(Self { fen: format!("{board} {side} {in_hand} {taken}"), word })
    }

    /// Also moves `last` on to this line's position.
    pub fn link(self, variant: &dyn Variant, last: &mut Option<Box<dyn Position>>) -> Result<Link, InputError> {
        let before = last.take();
        let here = &**last.insert(variant.read_fen(&self.fen)?);
        if before.as_ref().is_some_and(|before| before.key() == here.key()) {
            return Ok(Link::Nothing);
        }
        let before = before.filter(|before| before.outcome().is_none());
        if let Some(word) = before.as_deref().and_then(|before| self.way(before, here)) {
            return Ok(Link::Move(word));
        }
        match (&self.word, self.way(&*variant.start(), here), before) {
            (Some(_), Some(first), _) => Ok(Link::Opening(first)),
            (Some(word), None, Some(before)) => {
                before.read_word(word).map_err(|error| error.within(quoted(word)))?;
                refuse!("{} does not lead to the position on this line", quoted(word))
            }
            _ => Ok(Link::Start(self.fen)),
        }
    }

    /// The move from one position to the other, which must be the line's own where it names one.
    fn way(&self, from: &dyn Position, to: &dyn Position) -> Option<String> {
        let moves = self.word.as_ref().map_or_else(|| Some(from.legal_moves()), |word| from.read_word(word).ok())?;
        let arrives = |&action: &_| {
            let mut next = from.duplicate();
            next.play(action);
            next.key() == to.key()
        };
        moves.into_iter().find(arrives).map(|action| from.write_move(action))
    }
}
