//! The picture of a game that draws none of its own: from its [`Board`], or else from its diagram.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::scene::{
    Act, CELL, Draft, Figure, Input, Picture, Place, Scene, Setting, Side, Stage, Standing, Step, label, lines, plate,
};
use super::{Board, Derived, Move, Rules, Spot};

/// Each seat's name, colour and ink. The last is for pieces that belong to none.
const SIDES: [(&str, &str, &str); 5] = [
    ("Seat 1", "#d9483b", "#fff"),
    ("Seat 2", "#f2c641", "#222"),
    ("Seat 3", "#3d7fe6", "#fff"),
    ("Seat 4", "#4caf62", "#fff"),
    ("", "#4a505c", "#fff"),
];
const GROUND: &str = "#e9e2d2";
const INK: &str = "#7d725b";
/// The width and height of a diagram.
const PAGE: usize = 1000;

pub(crate) struct Sketch<'a, R: Rules> {
    rules: &'a R,
    state: &'a R::State,
    /// Without places if the game has none. A picture's places are these in their order.
    board: Board,
    steps: OnceCell<BTreeMap<Move, Vec<Step>>>,
}

fn centre(spot: &Spot) -> (i32, i32) {
    ((spot.x * CELL as f32).round() as i32, (-spot.y * CELL as f32).round() as i32)
}

/// Names are the game's own, and may still hold anything.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace(' ', "\u{A0}")
}

impl<'a, R: Rules> Sketch<'a, R> {
    pub fn new(rules: &'a R, state: &'a R::State) -> Self {
        Self { rules, state, board: rules.board().unwrap_or_default(), steps: OnceCell::new() }
    }

    fn spots(&self) -> impl Iterator<Item = &Spot> + Clone {
        self.board.places().values()
    }

    /// The kind on each place.
    fn contents(&self, state: &R::State) -> Vec<Option<usize>> {
        let mut pieces = self.board.empty();
        self.rules.pieces(state, &mut pieces);
        let kinds: BTreeMap<_, _> = pieces.each().map(|(kind, number)| (number, kind)).collect();
        self.board.places().keys().map(|number| kinds.get(number).copied()).collect()
    }

    fn bounds(&self) -> [i32; 4] {
        let Some(first) = self.spots().next().map(centre) else { return [0, 0, PAGE as i32, PAGE as i32] };
        let widen = |[left, top, right, bottom]: [i32; 4], (x, y): (i32, i32)| {
            [left.min(x), top.min(y), right.max(x), bottom.max(y)]
        };
        let [left, top, right, bottom] = self.spots().map(centre).fold([first.0, first.1, first.0, first.1], widen);
        let margin = CELL * 9 / 10;
        [left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin]
    }

    fn backdrop(&self) -> String {
        let (mut markup, half) = (plate(self.bounds(), GROUND), CELL / 2);
        for spot in self.spots() {
            let (x, y) = centre(spot);
            if self.board.is_grid {
                let corners = [(x - half, y - half), (x + half, y - half), (x + half, y + half), (x - half, y + half)];
                markup += &lines((0..4).map(|side| [corners[side], corners[(side + 1) % 4]]), INK, 3);
                let (column, row) = spot.name.split_at(spot.name.find(char::is_numeric).unwrap_or(0));
                markup.extend((y == 0).then(|| label(column, (x, half + 20), 24, INK)));
                markup.extend((x == 0).then(|| label(row, (-half - 20, y), 24, INK)));
            } else {
                let links = spot.neighbours.iter().map(|next| [(x, y), centre(&self.board.places()[next])]);
                markup += &(lines(links, INK, 3) + &lines([[(x, y); 2]], INK, 16));
                markup += &label(escaped(&spot.name), (x + 30, y + 16), 16, INK);
            }
        }
        markup
    }

    /// A disc for each kind. It shows its letter where its colour alone does not tell it from the others.
    fn art(&self) -> String {
        let kinds = self.board.kinds();
        let figures = kinds.iter().enumerate().map(|(index, kind)| {
            let (_, fill, ink) = SIDES[kind.owner.unwrap_or(SIDES.len() - 1)];
            let is_alone = kinds.iter().filter(|other| other.owner == kind.owner).count() == 1;
            let letter =
                if is_alone { String::new() } else { label(escaped(&kind.letter.to_string()), (0, 0), 44, ink) };
            let disc = format!(r##"<circle r="40" fill="{fill}" stroke="#0006" stroke-width="3"/>"##);
            format!(r#"<g id="{}-{index}">{disc}{letter}</g>"#, R::NAME)
        });
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg"><defs>{}</defs></svg>"#, figures.collect::<String>())
    }

    fn diagram(&self) -> String {
        let diagram = self.rules.diagram(self.state);
        let longest = diagram.lines().map(|line| line.chars().count()).max().unwrap_or(0);
        let size = PAGE / (longest * 6 / 10 + 3).max(diagram.lines().count() * 12 / 10 + 3);
        let line = |(row, text): (usize, &str)| {
            let (y, text) = ((row + 2) * size * 12 / 10, escaped(text));
            format!(r#"<text x="{size}" y="{y}" font-size="{size}" font-family="monospace">{text}</text>"#)
        };
        diagram.lines().enumerate().map(line).collect()
    }

    /// The places that a move's word names, in their order.
    fn named_places(&self, action: Move) -> Vec<usize> {
        let (word, mut places) = (self.rules.write_move(self.state, action).to_ascii_lowercase(), Vec::new());
        let mut rest = word.as_str();
        while let Some(first) = rest.chars().next() {
            let names = self.spots().map(|spot| spot.name.to_ascii_lowercase()).enumerate();
            let found =
                names.filter(|(_, name)| !name.is_empty() && rest.starts_with(name)).max_by_key(|(_, name)| name.len());
            rest = &rest[found.as_ref().map_or(first.len_utf8(), |(_, name)| name.len())..];
            places.extend(found.map(|(place, _)| place));
        }
        places
    }

    /// A move is clicked where its word says, or else where a piece leaves and where one arrives.
    fn guess_steps(&self, before: &[Option<usize>], action: Move) -> Vec<Step> {
        let (after, seat) = (self.contents(&self.rules.after(self.state, action)), self.rules.seat(self.state));
        let changed: Vec<_> = (0..before.len()).filter(|&place| before[place] != after[place]).collect();
        let is_own = |content: Option<usize>| content.is_some_and(|kind| self.board.kinds()[kind].owner == Some(seat));
        let mut clicks = self.named_places(action);
        if clicks.is_empty() {
            clicks.extend(changed.iter().find(|&&place| is_own(before[place]) && after[place].is_none()));
            let arrivals = changed.iter().filter(|&&place| after[place].is_some());
            clicks.extend(arrivals.min_by_key(|&&place| before[place].is_some()));
        }
        let step = |(index, &place): (usize, &usize)| {
            let (is_last, leaves) =
                (index + 1 == clicks.len(), before[clicks[0]].is_some() && after[clicks[0]].is_none());
            let (act, prompt) = match index {
                0 if leaves && !is_last => (Act::Lift, "move a piece"),
                1 if leaves => (Act::Land, "choose where it goes"),
                _ if before[place].is_none() && after[place].is_some() => (Act::Put, "place a piece"),
                _ => (Act::Choose, "choose a place"),
            };
            let others = changed.iter().copied().filter(|other| is_last && !clicks.contains(other));
            let mut step = Step::new(act, prompt, place).touching(others);
            if self.board.clicks_columns && act == Act::Put {
                let across: Vec<_> = self.spots().map(|spot| centre(spot).0).collect();
                step.clicks.extend((0..across.len()).filter(|&other| other != place && across[other] == across[place]));
            }
            step
        };
        clicks.iter().enumerate().map(step).collect()
    }

    /// Moves that the same clicks would make get a button each.
    fn all_steps(&self) -> BTreeMap<Move, Vec<Step>> {
        let (before, mut by_clicks) = (self.contents(self.state), BTreeMap::<_, Vec<_>>::new());
        for action in self.rules.legal_moves(self.state) {
            let steps = self.guess_steps(&before, action);
            let places: Vec<_> = steps.iter().map(|step| step.clicks.iter().copied().min()).collect();
            by_clicks.entry(places).or_default().push((action, steps));
        }
        by_clicks.into_values().filter(|moves| moves.len() == 1).flatten().collect()
    }
}

impl<R: Rules> Picture for Sketch<'_, R> {
    fn stage(&self) -> Stage {
        let guide = match self.board.kinds() {
            [] => "Choose a move with the buttons below the board.",
            _ => "Click a marked place to make a move. A move that has no place of its own gets a button.",
        };
        let figure = |(index, kind): (usize, &super::Kind)| Figure {
            art: format!("{}-{index}", R::NAME),
            ..Figure::new(R::NAME, kind.name, kind.letter)
        };
        let settings = R::SETTINGS.iter().filter(|&&key| key != "seed");
        Stage {
            title: R::NAME,
            guide: vec![guide],
            settings: settings.map(|key| Setting::new(key, key, "", Input::Text)).collect(),
            sides: SIDES[..self.rules.seats()].iter().map(|&(name, colour, _)| Side { name, colour }).collect(),
            bounds: self.bounds(),
            art: self.art(),
            backdrop: self.backdrop(),
            places: self.spots().map(|spot| Place::round(spot.name.clone(), centre(spot), CELL / 2)).collect(),
            figures: self.board.kinds().iter().enumerate().map(figure).collect(),
            ..Stage::default()
        }
    }

    fn scene(&self) -> Scene {
        let standing = |seat| Standing {
            emblem: self.board.kinds().iter().position(|kind| kind.owner == Some(seat)).unwrap_or(0),
            score: self.rules.score(self.state, seat).to_string(),
            details: String::new(),
        };
        let overlay = if self.board.kinds().is_empty() { self.diagram() } else { String::new() };
        let standings = (0..self.rules.seats()).map(standing).collect();
        Scene { pieces: self.draft().pieces, overlay, standings, ..Scene::default() }
    }

    fn steps(&self, action: Move) -> Vec<Step> {
        self.steps.get_or_init(|| self.all_steps()).get(&action).cloned().unwrap_or_default()
    }

    fn draft(&self) -> Draft {
        let pieces = self.contents(self.state).into_iter().enumerate().filter_map(|(place, kind)| Some((place, kind?)));
        Draft { pieces: pieces.collect(), seat: self.rules.seat(self.state), counters: Vec::new() }
    }

    fn write_draft(&self, draft: &Draft) -> String {
        let (mut pieces, kinds) = (self.board.empty(), draft.pieces.iter().copied().collect::<BTreeMap<_, _>>());
        for (place, &number) in self.board.places().keys().enumerate() {
            if let Some(&kind) = kinds.get(&place).filter(|&&kind| kind < self.board.kinds().len()) {
                pieces.put(kind, number);
            }
        }
        self.rules.write_fen(&self.rules.arrange(&pieces, draft.seat % self.rules.seats()).unwrap_or(*self.state))
    }
}
