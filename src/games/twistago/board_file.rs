//! Reads the text of a board file. `docs/formats.md` describes the format.

use super::squares::{Colour, MOST_FILES, MOST_SQUARES, Point};
use crate::game::{InputError, quoted};

pub(super) const STANDARD: &str = include_str!("standard.board");
const HEADER: [&str; 2] = ["twistago", "board"];
const VERSION: u32 = 1;

// These three keep every move within 16 bits.
pub(super) const MOST_CIRCLES: usize = 100;
pub(super) const MOST_PIECES: usize = 8;
pub(super) const MOST_RESCUE_SQUARES: usize = 15;

pub(super) fn fault<T>(line: usize, cause: impl Into<String>) -> Result<T, InputError> {
    Err(InputError(cause.into()).within(format!("line {line}")))
}

/// What lies on a square at the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Content {
    Empty,
    Hole,
    Core,
    Piece(Colour),
    Commander(Colour),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    pub(super) point: Point,
    pub(super) content: Content,
    pub(super) mothership: Option<Colour>,
    pub(super) line: usize,
}

/// A square named in a list, and the line of that list.
pub(super) type Listed = (Point, usize);

/// What a board file says. Whether it can be played is for [`super::board::Twistago`] to find.
#[derive(Debug, Default)]
pub(super) struct BoardFile {
    pub(super) files: u8,
    pub(super) ranks: u8,
    /// In the order of the squares' numbers.
    pub(super) cells: Vec<Cell>,
    pub(super) circles: Vec<Listed>,
    pub(super) rescue: Vec<Listed>,
    pub(super) last_line: usize,
    rows_read: u8,
}

impl BoardFile {
    pub(super) fn parse(text: &str) -> Result<Self, InputError> {
        let mut lines = (1..).zip(text.lines()).filter_map(|(line, text)| {
            let words: Vec<&str> = text.split(is_separator).filter(|word| !word.is_empty()).collect();
            words.first().is_some_and(|first| !first.starts_with('#')).then_some((line, words))
        });
        let (line, header) = lines.next().unwrap_or((1, Vec::new()));
        check_header(without_comment(&header)).or_else(|cause| fault(line, cause))?;
        let mut file = Self { last_line: line, ..Self::default() };
        for (line, words) in lines {
            file.last_line = line;
            file.read_line(&words).or_else(|cause| fault(line, cause))?;
        }
        file.check_complete().or_else(|cause| fault(file.last_line, cause))?;
        file.cells.sort_by_key(|cell| cell.point);
        Ok(file)
    }

    pub(super) fn square(&self, point: Point) -> Option<u8> {
        self.cells.binary_search_by_key(&point, |cell| cell.point).ok().map(|index| index as u8)
    }

    fn read_line(&mut self, words: &[&str]) -> Result<(), String> {
        let (first, rest, line) = (words[0], &words[1..], self.last_line);
        match first.trim_end_matches(':').to_ascii_lowercase().as_str() {
            "circles" => read_list(&mut self.circles, rest, line, "circle", MOST_CIRCLES),
            "rescue" => read_list(&mut self.rescue, rest, line, "rescue square", MOST_RESCUE_SQUARES),
            "a" => check_letters(without_comment(words)),
            other => match other.parse() {
                Ok(rank) => self.read_row(rank, rest),
                Err(_) => {
                    Err(format!("a line starts with a rank number, 'circles' or 'rescue', not {}", quoted(first)))
                }
            },
        }
    }

    fn read_row(&mut self, rank: usize, words: &[&str]) -> Result<(), String> {
        if self.rows_read == 0 {
            if !(2..=MOST_FILES).contains(&rank) || !(2..=MOST_FILES).contains(&words.len()) {
                return Err(format!("a board has 2 to {MOST_FILES} ranks and files, and its top rank comes first"));
            }
            (self.ranks, self.files) = (rank as u8, words.len() as u8);
        }
        let due = self.ranks - self.rows_read;
        if due == 0 {
            return Err(format!("rank {rank} follows rank 1, which must come last"));
        }
        if rank != usize::from(due) {
            return Err(format!("rank {due} is due here, not rank {rank}"));
        }
        if words.len() != usize::from(self.files) {
            let (found, wanted) = (words.len(), self.files);
            return Err(format!(
                "rank {rank} has {found} points and the top rank {wanted}; write '-' for a point off the board"
            ));
        }
        self.rows_read += 1;
        (0..).zip(words).try_for_each(|(file, word)| self.read_cell(Point { rank: due - 1, file }, word))
    }

    fn read_cell(&mut self, point: Point, word: &str) -> Result<(), String> {
        // Word processors turn a lone hyphen into a dash.
        if matches!(word, "-" | "\u{2013}" | "\u{2014}") {
            return Ok(());
        }
        let (content, mothership) = parse_cell(word).ok_or_else(|| {
            format!(
                "{} on {point} is none of - . # o, a piece such as r or R, or a mothership such as *R",
                quoted(word)
            )
        })?;
        if self.cells.len() == MOST_SQUARES {
            return Err(format!("the board has more than {MOST_SQUARES} squares"));
        }
        self.cells.push(Cell { point, content, mothership, line: self.last_line });
        Ok(())
    }

    fn check_complete(&self) -> Result<(), String> {
        match self.ranks - self.rows_read {
            _ if self.ranks == 0 => Err("the file has no ranks".into()),
            0 if self.circles.is_empty() => Err("the file has no 'circles' line".into()),
            0 if self.rescue.is_empty() && self.cells.iter().any(|cell| cell.content == Content::Hole) => {
                Err("the board has a black hole, but the file has no 'rescue' line".into())
            }
            0 => Ok(()),
            due => Err(format!("rank {due} is missing")),
        }
    }
}

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, ',' | ';')
}

/// Not for ranks, where `#` is the hole.
fn without_comment<'a>(words: &'a [&'a str]) -> &'a [&'a str] {
    words.split(|word| word.starts_with('#')).next().unwrap_or_default()
}

fn check_header(words: &[&str]) -> Result<(), String> {
    let named = words.len() == 3 && HEADER.iter().zip(words).all(|(wanted, word)| word.eq_ignore_ascii_case(wanted));
    match words.last().filter(|_| named).and_then(|version| version.parse().ok()) {
        Some(VERSION) => Ok(()),
        Some(version) => {
            Err(format!("the file has format version {version}, and this release reads version {VERSION}"))
        }
        None => Err(format!("a board file starts with 'twistago board {VERSION}'")),
    }
}

fn check_letters(words: &[&str]) -> Result<(), String> {
    let mut letters = ('a'..='z').map(String::from);
    match words.iter().find(|word| !letters.next().is_some_and(|letter| word.eq_ignore_ascii_case(&letter))) {
        Some(word) => Err(format!("the files are lettered a, b, c and so on, so {} is out of place", quoted(word))),
        None => Ok(()),
    }
}

fn read_list(list: &mut Vec<Listed>, words: &[&str], line: usize, what: &str, most: usize) -> Result<(), String> {
    for word in without_comment(words) {
        let point =
            Point::parse(word).ok_or_else(|| format!("{} is not the name of a square, such as c3", quoted(word)))?;
        if list.iter().any(|&(listed, _)| listed == point) {
            return Err(format!("{what} {point} is listed twice"));
        }
        if list.len() == most {
            return Err(format!("the board has more than {most} {what}s"));
        }
        list.push((point, line));
    }
    Ok(())
}

/// `*Rg` is red's mothership with a green piece on it.
fn parse_cell(word: &str) -> Option<(Content, Option<Colour>)> {
    match *word.chars().take(4).collect::<Vec<_>>() {
        ['#'] => Some((Content::Hole, None)),
        [letter] => Some((parse_content(letter)?, None)),
        ['*', owner] => Some((Content::Empty, Some(Colour::from_letter(owner)?))),
        ['*', owner, letter] => Some((parse_content(letter)?, Some(Colour::from_letter(owner)?))),
        _ => None,
    }
}

fn parse_content(letter: char) -> Option<Content> {
    match letter {
        '.' => Some(Content::Empty),
        'o' | 'O' => Some(Content::Core),
        'A'..='Z' => Colour::from_letter(letter).map(Content::Commander),
        _ => Colour::from_letter(letter).map(Content::Piece),
    }
}
