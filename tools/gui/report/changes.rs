//! A frame as what a move changes in the one before, so that a review's size follows its moves and not its board.
//! `page/changes.js` reads it.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use serde_json::{Value, json};

use crate::game::scene::{Piece, Step};
use crate::tools::gui::frame::Frame;

#[derive(Serialize)]
pub(super) struct FrameChanges {
    pieces: PieceChanges,
    overlay: Vec<MarkupPart>,
    /// Each with its pieces as changes, where it has any.
    last: Vec<Value>,
    /// What is small enough to be stored whole.
    rest: Value,
}

#[derive(Serialize)]
struct PieceChanges {
    /// First, all pieces of one figure become another, as when a whole territory takes a colour.
    swaps: BTreeMap<usize, usize>,
    /// Then these places get a figure, or none.
    places: Vec<(usize, Option<usize>)>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum MarkupPart {
    /// The tokens of the old markup from the first index up to the second.
    Kept(usize, usize),
    New(String),
}

impl FrameChanges {
    pub fn new(before: Option<&Frame>, frame: &Frame) -> Self {
        let (pieces, overlay) = before.map_or((&[][..], ""), |before| (&before.scene.pieces, &before.scene.overlay));
        let step = |step: &Step| {
            let pieces = step.pieces.as_ref().map(|new| PieceChanges::new(pieces, new));
            // Nothing is clicked in a review, and a step is shown at its first place.
            json!({"act": step.act, "clicks": step.clicks.get(..1), "touches": step.touches, "pieces": pieces})
        };
        let scene = json!({"standings": frame.scene.standings, "note": frame.scene.note});
        Self {
            pieces: PieceChanges::new(pieces, &frame.scene.pieces),
            overlay: markup_changes(overlay, &frame.scene.overlay),
            last: frame.last.iter().map(step).collect(),
            rest: json!({"seat": frame.seat, "end": frame.end, "scene": scene}),
        }
    }
}

impl PieceChanges {
    fn new(old: &[Piece], new: &[Piece]) -> Self {
        let mut new: BTreeMap<usize, usize> = new.iter().copied().collect();
        let mut counts = BTreeMap::<(usize, usize), usize>::new();
        for (place, figure) in old {
            if let Some(&successor) = new.get(place) {
                *counts.entry((*figure, successor)).or_default() += 1;
            }
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|&(_, count)| count);
        // Each figure's most frequent successor comes last, and so stays.
        let mut swaps: BTreeMap<usize, usize> = counts.into_iter().map(|(swap, _)| swap).collect();
        swaps.retain(|figure, successor| figure != successor);
        let change = |(place, figure): &Piece| {
            let successor = new.remove(place);
            (successor != Some(*swaps.get(figure).unwrap_or(figure))).then_some((*place, successor))
        };
        let mut places: Vec<_> = old.iter().filter_map(change).collect();
        places.extend(new.into_iter().map(|(place, figure)| (place, Some(figure))));
        Self { swaps, places }
    }
}

/// A token ends with a tag, or where the next piece of a path begins.
fn tokens(markup: &str) -> impl Iterator<Item = &str> {
    markup.split_inclusive(['>', 'M'])
}

fn markup_changes(old: &str, new: &str) -> Vec<MarkupPart> {
    let old: Vec<&str> = tokens(old).collect();
    let places: HashMap<&str, usize> = old.iter().copied().zip(0..).collect();
    let mut parts = Vec::new();
    for token in tokens(new) {
        match (parts.last_mut(), places.get(token)) {
            (Some(MarkupPart::Kept(_, end)), _) if old.get(*end) == Some(&token) => *end += 1,
            (_, Some(&place)) => parts.push(MarkupPart::Kept(place, place + 1)),
            (Some(MarkupPart::New(text)), None) => text.push_str(token),
            (_, None) => parts.push(MarkupPart::New(token.to_owned())),
        }
    }
    parts
}
