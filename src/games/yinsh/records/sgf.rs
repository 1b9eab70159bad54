//! The syntax of SGF, loose enough for Boardspace's names such as `P0` and `P-1`, which SGF libraries refuse.

use crate::game::quoted;

/// A line, counted from the game's first, and what is wrong there.
pub(super) type Fault = (usize, String);

pub(super) struct Property<'a> {
    pub name: &'a str,
    pub value: String,
    pub line: usize,
}

/// Where a game opens on the line: at `(;` and a property, and not at a bracket in a title.
pub(super) fn start(line: &str, text: &str) -> Option<usize> {
    let opens = |&start: &usize| {
        let node = text[start + 1..].trim_start().strip_prefix(';');
        let name =
            node.map(|node| node.trim_start_matches(|character: char| character.is_whitespace() || character == ';'));
        name.is_some_and(|name| name.trim_start_matches(char::is_alphanumeric).trim_start().starts_with('['))
    };
    line.match_indices('(').map(|(start, _)| start).find(opens)
}

/// The properties along the main line of the game whose bracket opens the text, which takes the first branch wherever there are
/// several, and the game's length in bytes.
pub(super) fn game(text: &str) -> (Result<Vec<Property<'_>>, Fault>, usize) {
    let mut cursor = Cursor { rest: text.get(1..).unwrap_or_default(), line: 0, fault: None };
    let Some(properties) = cursor.game() else {
        let length = text.len() - if opens_game(cursor.rest) { cursor.rest.len() } else { 0 };
        return (Err((0, "the game that starts here is cut short, for a bracket is never closed".into())), length);
    };
    (cursor.fault.map_or(Ok(properties), Err), text.len() - cursor.rest.len())
}

/// A branch opens with `(;` too, but does not name the game.
fn opens_game(text: &str) -> bool {
    let number = text.strip_prefix("(;").and_then(|node| node.trim_start().strip_prefix("GM["));
    number.is_some_and(|number| number.trim_start_matches(|digit: char| digit.is_ascii_digit()).starts_with(']'))
}

struct Cursor<'a> {
    rest: &'a str,
    line: usize,
    fault: Option<Fault>,
}

impl<'a> Cursor<'a> {
    /// Stops with nothing where the next game begins.
    fn advance(&mut self, bytes: usize) -> Option<&'a str> {
        let mut brackets = self.rest[..bytes].match_indices('(').map(|(start, _)| start);
        let next_game = brackets.find(|&start| opens_game(&self.rest[start..]));
        let (passed, rest) = self.rest.split_at(next_game.unwrap_or(bytes));
        (self.rest, self.line) = (rest, self.line + passed.matches('\n').count());
        next_game.is_none().then_some(passed)
    }

    fn game(&mut self) -> Option<Vec<Property<'a>>> {
        let (mut properties, mut depth, mut on_main_line, mut name) = (Vec::new(), 1_usize, true, "");
        let is_space = |character: char| character.is_whitespace() || character == ';';
        loop {
            self.advance(self.rest.find(|character| !is_space(character))?)?;
            let line = self.line;
            let before = self.advance(self.rest.find(['(', ')', '['])?)?.trim_end_matches(is_space);
            let last = before.rsplit(is_space).next().filter(|last| !last.is_empty() && self.rest.starts_with('['));
            name = last.unwrap_or(name);
            // A remark may stand between properties, but not the remains of one.
            let stray = &before[..before.len() - last.map_or(0, str::len)];
            if before.contains(']') || stray.split(is_space).any(|word| matches!(word, "P0" | "P1")) {
                self.fault.get_or_insert_with(|| (line, format!("{} is no property of SGF", quoted(before))));
            }
            match self.advance(1)? {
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
            value += self.advance(self.rest.find([']', '\\'])?)?;
            if self.advance(1)? == "]" {
                return Some(value);
            }
            value += self.advance(self.rest.chars().next()?.len_utf8())?;
        }
    }
}
