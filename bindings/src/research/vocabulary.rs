//! All the moves of a game, as words.
//!
//! Random games show the forms that words have, such as `_-_` for `a1-b2`. A form stands for itself on every place,
//! and with two places, for every pair that lie to each other as some pair that was seen.

use std::collections::{BTreeMap, BTreeSet};

use ahash::AHashMap;
use plyforge::game::Random;
use plyforge::{Board, Position, Variant};

use super::actions::Actions;

const GAMES: u64 = 100;
const LONGEST_GAME: usize = 1000;
/// In steps between places.
const TOLERANCE: f32 = 0.1;
/// Stands for a place in a form. No word has one.
const BLANK: char = ' ';

/// A word, with the places taken out of it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Word {
    form: String,
    places: Vec<usize>,
}

pub struct Vocabulary {
    /// In order, each with its index.
    words: BTreeMap<Word, usize>,
    names: BTreeMap<usize, String>,
    /// The places that each word without any has changed. They tell that one column is the image of another.
    footprints: BTreeMap<String, BTreeSet<usize>>,
    /// Whether a move's number has always meant one word, given the seat and the part of the turn.
    pub is_steady: bool,
}

impl Vocabulary {
    /// None if a word names more than two places, since there are too many such words to list.
    pub fn of(variant: &Variant, board: Option<&Board>) -> Option<Self> {
        let spots = board.iter().flat_map(|board| board.places());
        let names = spots.map(|(&place, spot)| (place, spot.name.to_ascii_lowercase())).collect();
        let mut vocabulary = Self { words: BTreeMap::new(), names, footprints: BTreeMap::new(), is_steady: true };
        let (mut seen, mut meanings) = (AHashMap::new(), AHashMap::new());
        for mut random in (0..GAMES).map(Random::new) {
            let mut position = variant.start();
            for _ in 0..LONGEST_GAME {
                let moves = position.legal_moves();
                if moves.is_empty() {
                    break;
                }
                for &action in &moves {
                    let text = position.write_move(action);
                    let meaning = meanings.entry(Actions::slot(&position, action)).or_insert_with(|| text.clone());
                    vocabulary.is_steady &= *meaning == text;
                    let word = seen.entry(text).or_insert_with_key(|text| vocabulary.read(text));
                    match (word.places.len(), board) {
                        (0, Some(board)) => vocabulary.trace(&word.form, board, [&position, &position.after(action)]),
                        (0..=2, _) => {}
                        _ => return None,
                    }
                }
                position.play_unchecked(moves[random.below(moves.len())]);
            }
        }
        let mut forms = BTreeMap::<_, Vec<_>>::new();
        for Word { form, places } in seen.into_values() {
            forms.entry(form).or_default().push(places);
        }
        let all = forms.into_iter().flat_map(|(form, seen)| {
            let alike = board.map_or_else(|| seen.iter().cloned().collect(), |board| alike(board, &seen));
            alike.into_iter().map(move |places| Word { form: form.clone(), places })
        });
        vocabulary.words = all.zip(0..).collect();
        Some(vocabulary)
    }

    fn read(&self, text: &str) -> Word {
        let (mut word, mut rest) = (Word { form: String::new(), places: Vec::new() }, text);
        while let Some(letter) = rest.chars().next() {
            let named = self.names.iter().filter(|(_, name)| !name.is_empty() && rest.starts_with(name.as_str()));
            let place = named.max_by_key(|(_, name)| name.len());
            word.form.push(place.map_or(letter, |_| BLANK));
            word.places.extend(place.map(|(&place, _)| place));
            rest = &rest[place.map_or(letter.len_utf8(), |(_, name)| name.len())..];
        }
        word
    }

    fn trace(&mut self, word: &str, board: &Board, positions: [&Position; 2]) {
        let [before, after] = positions.map(|position| position.pieces(board).each().collect::<BTreeSet<_>>());
        let changed = before.symmetric_difference(&after).map(|&(_, place)| place);
        self.footprints.entry(word.to_owned()).or_default().extend(changed);
    }

    pub fn texts(&self) -> Vec<String> {
        let text = |Word { form, places }: &Word| {
            places.iter().fold(form.clone(), |text, place| text.replacen(BLANK, &self.names[place], 1))
        };
        self.words.keys().map(text).collect()
    }

    /// Whether moves are written with places. Such games may have a rare move of another form, such as a pass.
    pub fn names_places(&self) -> bool {
        self.words.keys().any(|word| !word.places.is_empty())
    }

    /// Where each word goes, and then the spare action, if these are the places' images. None if that is unclear.
    pub fn images(&self, images: &[usize]) -> Option<Vec<usize>> {
        let image = |Word { form, places }: &Word| {
            let mut word = Word { form: form.clone(), places: places.iter().map(|&place| images[place]).collect() };
            if let Some(footprint) = self.footprints.get(form) {
                let wanted: BTreeSet<_> = footprint.iter().map(|&place| images[place]).collect();
                let misfit = |&(other, places): &(&String, &BTreeSet<_>)| {
                    (places.symmetric_difference(&wanted).count(), other != form)
                };
                word.form.clone_from(self.footprints.iter().min_by_key(misfit)?.0);
            }
            if !self.words.contains_key(&word) {
                word.places.reverse();
            }
            self.words.get(&word).copied()
        };
        let spare = self.names_places().then_some(Some(self.words.len()));
        let all: Vec<_> = self.words.keys().map(image).chain(spare).collect::<Option<_>>()?;
        (all.iter().collect::<BTreeSet<_>>().len() == all.len()).then_some(all)
    }
}

/// All the places, or pairs of them, that a form may have, given those that it was seen with.
fn alike(board: &Board, seen: &[Vec<usize>]) -> BTreeSet<Vec<usize>> {
    let spots = board.places();
    match seen[0].len() {
        0 => return BTreeSet::from([Vec::new()]),
        1 => return spots.keys().map(|&place| vec![place]).collect(),
        _ => {}
    }
    let step = |from: usize, to: usize| (spots[&to].x - spots[&from].x, spots[&to].y - spots[&from].y);
    let has = |steps: &[(f32, f32)], (across, up): (f32, f32)| {
        steps.iter().any(|known| (known.0 - across).abs() + (known.1 - up).abs() < TOLERANCE)
    };
    // The two ends of a row are written in one order only, and the other order would be no move.
    let is_one_way = {
        let pairs: BTreeSet<_> = seen.iter().map(|pair| (pair[0], pair[1])).collect();
        pairs.iter().all(|&(from, to)| !pairs.contains(&(to, from)))
    };
    let mut steps = Vec::new();
    for (index, images) in board.symmetries().iter().enumerate() {
        for (from, to) in seen.iter().map(|pair| (images[pair[0]], images[pair[1]])) {
            if !(has(&steps, step(from, to)) || index > 0 && is_one_way && has(&steps, step(to, from))) {
                steps.push(step(from, to));
            }
        }
    }
    let pairs = spots.keys().flat_map(|&from| spots.keys().map(move |&to| (from, to)));
    pairs.filter(|&(from, to)| has(&steps, step(from, to))).map(|(from, to)| vec![from, to]).collect()
}
