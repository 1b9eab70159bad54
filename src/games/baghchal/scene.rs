//! The lined board with its tigers and goats. Places are the points in their order.

use super::geometry::{NEIGHBOURS, POINTS, each_point};
use super::notation::point_name;
use super::rules::{self, BaghChal, GOATS, GOATS_TO_WIN, HERD, QUIET_LIMIT, State, TIGERS};
use crate::game::scene::{
    Act, Draft, Figure, Picture, Piece, Place, Scene, Side, Stage, Standing, Step, label, lines, stamp,
};
use crate::game::{Board, Derived, Move, Rules, Spot, pack_runs};

/// Pieces are drawn larger than in other games, and need room between them.
const SPACING: i32 = 140;
const GUIDE: [&str; 4] = [
    "Four tigers hunt twenty goats. The tigers win by taking five goats. The goats win by leaving the tigers no move.",
    "The goats start, and drop one goat a turn on a free point. Only when all twenty are dropped may a goat step \
     along a line to the next point.",
    "A tiger steps along a line, or jumps over one goat to the free point straight behind it and takes it. Click the \
     piece, and then where it should go.",
    "A side with no move loses. The game is drawn when a position occurs for the third time, or after 200 moves \
     without a drop or a capture.",
];

fn centre(point: usize) -> (i32, i32) {
    ((point % 5) as i32 * SPACING, (4 - point / 5) as i32 * SPACING)
}

pub(super) fn board() -> Board {
    let points = each_point(POINTS).map(|point| (point, point_name(point), (point % 5) as f32, (point / 5) as f32));
    let number = |spot: &Spot| (5.0 * spot.y + spot.x) as usize;
    let lines = Board::of_points(points).linking(|from, to| NEIGHBOURS[number(from)] >> number(to) & 1 == 1);
    lines.with_kind("goat", 'g', Some(GOATS)).with_kind("tiger", 't', Some(TIGERS)).mirrored().turned(4)
}

fn backdrop() -> String {
    const INK: &str = "#6a4420";
    let onward =
        |from| each_point(NEIGHBOURS[from]).filter(move |&to| to > from).map(move |to| [centre(from), centre(to)]);
    let mut markup = stamp("baghchal-board", (0, 0)) + &lines(each_point(POINTS).flat_map(onward), INK, 3);
    markup.extend(each_point(POINTS).map(|point| stamp("baghchal-point", centre(point))));
    for (index, letter) in (0..).zip('a'..='e') {
        markup += &label(letter, (index * SPACING, 4 * SPACING + 64), 18, INK);
        markup += &label(5 - index, (-64, index * SPACING), 18, INK);
    }
    markup
}

fn pieces(state: &State) -> Vec<Piece> {
    let goats = each_point(state.goats).map(|point| (point, GOATS));
    goats.chain(each_point(state.tigers).map(|point| (point, TIGERS))).collect()
}

pub(super) struct Pose<'a> {
    pub game: &'a BaghChal,
    pub state: &'a State,
}

impl Picture for Pose<'_> {
    fn stage(&self) -> Stage {
        Stage {
            title: "Bagh-Chal",
            guide: GUIDE.to_vec(),
            settings: Vec::new(),
            sides: vec![Side { name: "Goats", colour: "#ffffff" }, Side { name: "Tigers", colour: "#d9771c" }],
            bounds: [-90, -90, 740, 740],
            art: include_str!("art.svg").into(),
            backdrop: backdrop(),
            places: each_point(POINTS).map(|point| Place::round(point_name(point), centre(point), 56)).collect(),
            figures: vec![Figure::new("baghchal", "goat", 'g'), Figure::new("baghchal", "tiger", 't')],
            counters: vec![("Goats taken".to_owned(), GOATS_TO_WIN), ("Quiet moves".to_owned(), QUIET_LIMIT as u8)],
        }
    }

    fn scene(&self) -> Scene {
        let [trapped, taken, ..] = self.game.scores(self.state);
        let in_hand = match self.state.in_hand {
            0 => String::new(),
            count => format!("Goats to drop: {count}"),
        };
        let standings = vec![
            Standing { emblem: GOATS, score: format!("{trapped}/4"), details: "tigers trapped".to_owned() },
            Standing { emblem: TIGERS, score: format!("{taken}/{GOATS_TO_WIN}"), details: "goats taken".to_owned() },
        ];
        Scene { pieces: pieces(self.state), overlay: String::new(), standings, note: in_hand }
    }

    fn steps(&self, action: Move) -> Vec<Step> {
        let rules::Step { from, to, jumps } = rules::Step::of(action);
        if from == rules::Step::HAND {
            return vec![Step::new(Act::Put, "drop a goat", to)];
        }
        let prompt = if self.state.tigers_to_move { "move a tiger" } else { "move a goat" };
        let land = Step::new(Act::Land, "choose where it goes", to).touching(jumps.then(|| from.midpoint(to)));
        vec![Step::new(Act::Lift, prompt, from), land]
    }

    fn draft(&self) -> Draft {
        let counters = vec![self.state.taken, self.state.quiet.min(QUIET_LIMIT) as u8];
        Draft { pieces: pieces(self.state), seat: self.game.seat(self.state), counters }
    }

    /// The goats that are neither on the board nor taken are in hand.
    fn write_draft(&self, draft: &Draft) -> String {
        let (letters, taken) = (draft.letters(25, "GT"), draft.counter(0));
        let ranks: Vec<_> = letters.chunks(5).rev().map(|rank| pack_runs(rank.iter().copied())).collect();
        let goats = letters.iter().filter(|&&letter| letter == 'G').count();
        let (side, in_hand) =
            (if draft.seat == TIGERS { 't' } else { 'g' }, usize::from(HERD).saturating_sub(goats + taken));
        format!("{} {side} {in_hand} {taken} {}", ranks.join("/"), draft.counter(1))
    }
}
