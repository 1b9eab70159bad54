//! The syntax of SGF, loose enough for Boardspace's names such as `P0` and `P-1`, which SGF libraries refuse.

use anyhow::{Result, anyhow};

pub(super) struct Property<'a> {
    pub name: &'a str,
    pub value: String,
    pub line: usize,
}

/// Where the next game opens: at `(;`, and not at a bracket in a title.
fn next_game(text: &str) -> Option<usize> {
    let opens = |&start: &usize| text[start + 1..].trim_start().starts_with(';');
    text.match_indices('(').map(|(start, _)| start).find(opens)
}

pub(super) fn is_sgf(text: &str) -> bool {
    let has_property = |rest: &str| {
        let rest = rest[1..].trim_start_matches(|character: char| character.is_whitespace() || character == ';');
        rest.trim_start_matches(|character: char| character.is_ascii_alphanumeric()).trim_start().starts_with('[')
    };
    next_game(text).is_some_and(|start| has_property(&text[start..]))
}

/// The properties along each game's main line, which takes the first branch wherever there are several.
pub(super) fn games(text: &str) -> impl Iterator<Item = Result<Vec<Property<'_>>>> {
    let mut cursor = Cursor { rest: text, line: 1 };
    std::iter::from_fn(move || {
        cursor.advance(next_game(cursor.rest)?);
        let line = cursor.line;
        Some(cursor.game().ok_or_else(|| {
            cursor.rest = "";
            anyhow!("line {line}: the game that starts here is cut short, for a bracket is never closed")
        }))
    })
}

struct Cursor<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Cursor<'a> {
    fn advance(&mut self, bytes: usize) -> &'a str {
        let (passed, rest) = self.rest.split_at(bytes);
        (self.rest, self.line) = (rest, self.line + passed.matches('\n').count());
        passed
    }

    fn game(&mut self) -> Option<Vec<Property<'a>>> {
        let (mut properties, mut depth, mut on_main_line, mut name) = (Vec::new(), 0_usize, true, "");
        loop {
            let before = self.advance(self.rest.find(['(', ')', '['])?);
            name = before
                .split(|character: char| character.is_whitespace() || character == ';')
                .rfind(|word| !word.is_empty())
                .unwrap_or(name);
            match self.advance(1) {
                "(" => depth += 1,
                ")" if depth == 1 => return Some(properties),
                ")" => (depth, on_main_line) = (depth - 1, false),
                _ => {
                    let property = Property { name, line: self.line, value: self.value()? };
                    properties.extend(on_main_line.then_some(property));
                }
            }
        }
    }

    fn value(&mut self) -> Option<String> {
        let mut value = String::new();
        loop {
            value += self.advance(self.rest.find([']', '\\'])?);
            if self.advance(1) == "]" {
                return Some(value);
            }
            value += self.advance(self.rest.chars().next()?.len_utf8());
        }
    }
}
