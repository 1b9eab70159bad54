//! What networks see of a game: inputs of its own, or else those that follow from its board.

use super::checksum;
use crate::game::{Board, Cpu, Features, Inputs, MOST_COUNTS, MOST_SEATS, Pieces, Portable, Rules, Teacher};

/// A board's positions are parted by how full it is, and each part has a head.
const STAGES: usize = 4;
/// What a point of a seat's score counts, in 256ths.
const POINT: i16 = 16;

/// The size of a game's inputs, and what a trainer needs to know about them.
#[derive(Clone)]
pub struct Sight {
    /// The words of bits that are used.
    pub words: usize,
    /// The counts that are used.
    pub counts: usize,
    /// How many values [`Inputs::head`] takes.
    pub heads: usize,
    /// The seats of the game.
    pub seats: usize,
    /// None for inputs of the game's own.
    pub frame: Option<Frame>,
    /// For each way to turn or mirror a position, where each bit goes. The first changes nothing.
    pub symmetries: Vec<Vec<u16>>,
    /// True results to learn from, where the game has tables.
    pub teacher: Option<Teacher>,
}

/// As much of a [`Board`] as is needed at each node. A piece's bit is `64 * stride * kind + place`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    /// The words of one kind.
    pub stride: usize,
    /// How many places there are.
    pub places: usize,
    /// Tells the board from any other.
    pub fingerprint: u64,
}

impl Sight {
    pub(crate) fn of<R: Rules>(rules: &R, state: &R::State) -> Option<Self> {
        let (features, seats) = (rules.features(), rules.seats());
        let Some(layout) = features.layout().filter(|_| features.suits_layout()) else {
            let mut counts = MOST_SEATS;
            features.counts(Portable, state, |_| counts += 1);
            return Some(Self::of_board(&rules.board()?, counts.next_multiple_of(2).min(MOST_COUNTS), seats));
        };
        let images = |symmetry| (0..64 * layout.words).map(|bit| (layout.image)(symmetry, bit) as u16).collect();
        let (symmetries, teacher) = ((0..layout.symmetries).map(images).collect(), layout.teacher);
        Some(Self {
            words: layout.words,
            counts: layout.counts,
            heads: layout.heads,
            seats,
            frame: None,
            symmetries,
            teacher,
        })
    }

    fn of_board(board: &Board, counts: usize, seats: usize) -> Self {
        let (stride, kinds) = (board.stride(), board.kinds().len());
        let places = board.places().iter().map(|(number, spot)| format!("{number} {:?};", spot.neighbours));
        let owners = board.kinds().iter().map(|kind| format!("{:?};", kind.owner));
        let fingerprint = checksum(places.chain(owners).collect::<String>().as_bytes());
        let of_bits = |places: Vec<usize>| {
            (0..kinds).flat_map(|kind| places.iter().map(move |place| (64 * stride * kind + place) as u16)).collect()
        };
        let frame = Some(Frame { stride, places: board.places().len(), fingerprint });
        let symmetries = board.symmetries().into_iter().map(of_bits).collect();
        Self { words: kinds * stride, counts, heads: STAGES, seats, frame, symmetries, teacher: None }
    }
}

impl Frame {
    /// The pieces, each seat's score from the mover's on, and the game's own counts. `words` of them are used.
    #[inline(always)]
    pub(crate) fn inputs<R: Rules, C: Cpu>(&self, cpu: C, rules: &R, state: &R::State, words: usize) -> Inputs {
        let (mut pieces, mut counts) = (Pieces::new(self.stride), [0; MOST_COUNTS]);
        rules.pieces(state, &mut pieces);
        let (mover, seats) = (rules.seat(state), rules.seats());
        for (role, count) in counts.iter_mut().enumerate().take(seats) {
            *count =
                POINT * rules.score(state, mover + role - seats * usize::from(mover + role >= seats)).clamp(-127, 127);
        }
        let mut own = counts[MOST_SEATS..].iter_mut();
        rules.features().counts(cpu, state, |count| own.next().into_iter().for_each(|place| *place = count));
        let filled: u32 = pieces.words[..words].iter().map(|word| word.count_ones()).sum();
        let head = (filled * STAGES as u32 / (self.places as u32 + 1)) as usize;
        Inputs { words: pieces.words, counts, head: head.min(STAGES - 1), ..Inputs::EMPTY }
    }
}
