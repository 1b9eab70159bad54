//! Takes `{comments}`, `(variations)` and remarks that run to the line's end out of a line.

use super::headers::tag;
use super::lexicon::Lexicon;
use super::tokens::{Token, tokens};

/// A line without its comments, and how many bytes of `text` that took. `text` starts with the line. A comment that
/// runs over several lines ends it, and so does a tag. The error is a bracket that is never closed.
pub(super) fn without_comments(line: &str, text: &str, lexicon: &Lexicon) -> Result<(String, usize), char> {
    let (mut bare, mut from, mut semicolons_part, mut is_prose) = (String::new(), 0, false, false);
    while let Some(found) = line[from..].find(['{', '(', ';', '#', '%', '/', '[']) {
        let (index, rest) = (from + found, &line[from + found + 1..]);
        bare += &line[from..index];
        from = index + 1;
        let (sign, starts_word) =
            (char::from(line.as_bytes()[index]), bare.is_empty() || bare.ends_with(char::is_whitespace));
        let ends_line = match sign {
            ';' if rest.trim_start_matches('-').starts_with(')') => false,
            // The last field of a FEN may start so.
            '#' if rest.split(' ').nth(1) == Some("moves") && bare.contains('/') => false,
            ';' | '%' | '#'
                if bare.trim().is_empty() && lexicon.verdicts(&tokens(rest)).is_none_or(|_| sign != '#') =>
            {
                // Spreadsheets write an empty first cell so.
                sign != ';' || rest.starts_with(' ') || !rest.contains(';') || starts_remark(rest, false, lexicon)
            }
            ';' => {
                let is_remark = !semicolons_part && starts_remark(rest, starts_word, lexicon);
                semicolons_part |=
                    is_remark && rest.split(';').skip(1).any(|cell| has_only_moves(&tokens(cell), lexicon));
                is_remark && !semicolons_part
            }
            // In front of a result, it marks the last move.
            '#' => starts_word && !matches!(tokens(first_cell(rest)).first(), Some(Token::Score(_, true))),
            '/' => starts_word && rest.starts_with('/'),
            '[' if index > 0 && tag(&line[index..], lexicon).is_some() => return Ok((bare, index)),
            _ => false,
        };
        if ends_line {
            return Ok((bare, text[index..].find('\n').map_or(text.len(), |end| index + end)));
        }
        let is_face =
            bare.trim_end_matches(['-', '\'']).ends_with([':', ';', '=']) && !rest.starts_with(char::is_alphanumeric);
        // A move may end in a point in brackets, as a capture does in some notations.
        let is_in_move = bare.ends_with(|last: char| last.is_ascii_digit())
            && rest.as_bytes().get(2) == Some(&b')')
            && rest.as_bytes()[1].is_ascii_digit();
        let end = match sign {
            '{' => Some(closing(&text[index..]).ok_or('{')?),
            '[' if rest.starts_with('%') => rest.find(']').map(|end| end + 2),
            '(' if !is_face && !is_in_move && !is_prose => match closing(&line[index..]) {
                Some(end) => Some(end),
                // A bracket that someone forgot to close in a remark must not swallow the moves below it.
                None if is_in_remark(&bare, rest, lexicon) => {
                    is_prose = true;
                    None
                }
                // In `(nice :)` the face closes the bracket too.
                None if rest.contains(":)") || rest.contains(":-)") => rest.find(')').map(|end| end + 2),
                None => Some(closing(&text[index..]).ok_or('(')?),
            },
            _ => None,
        };
        bare.push(if end.is_some() { ' ' } else { sign });
        from = end.map_or(from, |end| index + end);
        if from > line.len() {
            return Ok((bare, from));
        }
    }
    Ok((bare + &line[from..], line.len()))
}

fn first_cell(text: &str) -> &str {
    text.split([';', '{', '(', '#']).next().unwrap_or_default()
}

fn has_only_moves(tokens: &[Token], lexicon: &Lexicon) -> bool {
    tokens.iter().any(|token| lexicon.is_move(token)) && !tokens.iter().any(|token| lexicon.is_prose(token))
}

/// A semicolon starts a remark in PGN, but it also parts moves and a table's cells.
fn starts_remark(rest: &str, follows_space: bool, lexicon: &Lexicon) -> bool {
    let tokens = tokens(first_cell(rest));
    let mut words = tokens.iter().filter(|token| token.word().is_some());
    let is_result = |index| lexicon.verdicts(&tokens[index..]).is_some();
    let after_moves = tokens.iter().rposition(|token| lexicon.is_move(token)).map_or(0, |last| last + 1);
    tokens.iter().any(|token| lexicon.is_prose(token))
        && (!is_result(after_moves) || tokens[..after_moves].iter().any(|token| lexicon.is_prose(token)))
        && (follows_space
            || Lexicon::is_commentary(&tokens)
            || words.next().is_some_and(|first| !lexicon.is_move(first)))
}

fn is_in_remark(before: &str, after: &str, lexicon: &Lexicon) -> bool {
    let starts_with_move =
        |text| tokens(text).iter().find(|token| token.word().is_some()).is_some_and(|first| lexicon.is_move(first));
    !before.trim().is_empty() && !starts_with_move(before) && !starts_with_move(after)
}

/// The length of the bracket that opens the text, with what it holds.
fn closing(text: &str) -> Option<usize> {
    let (bytes, mut braces, mut parentheses) = (text.as_bytes(), 0_usize, 0_usize);
    for (index, &byte) in bytes.iter().enumerate() {
        let is_face = || matches!(bytes[..index], [.., b':' | b';'] | [.., b':' | b';', b'-' | b'\'']);
        // The `3)` of a numbered list.
        let ends_number = || {
            let before = text[..index].trim_end_matches(|last: char| last.is_ascii_digit());
            before.len() < index && before.trim_end_matches([' ', '\t']).ends_with('\n')
        };
        match byte {
            b'{' => braces += 1,
            b'}' => braces = braces.saturating_sub(1),
            b'(' if braces == 0 && !is_face() => parentheses += 1,
            b')' if braces == 0 && !is_face() && !ends_number() => parentheses -= 1,
            _ => {}
        }
        if braces + parentheses == 0 {
            return Some(index + 1);
        }
    }
    None
}
