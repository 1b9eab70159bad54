//! Cuts a line of a written game into move numbers, words and results.

use super::replay::Verdict;
use crate::game::Outcome;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    /// With `...` after it, a number takes a move up again and starts nothing.
    Number {
        value: usize,
        resumes: bool,
    },
    Word(String),
    Verdict(Verdict),
}

/// The text with spaces in place of each `{comment}` and `(variation)`. A bracket that is never closed stays.
pub(super) fn without_comments(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    let (mut brace, mut parentheses, mut spans) = (None, Vec::new(), Vec::<(usize, usize)>::new());
    for (index, &byte) in bytes.iter().enumerate() {
        let start = match byte {
            b'{' => {
                brace.get_or_insert(index);
                None
            }
            b'}' => brace.take(),
            b'(' if brace.is_none() => {
                parentheses.push(index);
                None
            }
            // OBX writes the goat that is taken in brackets, right after the move.
            b')' if brace.is_none() => parentheses
                .pop()
                .filter(|&start| start == 0 || !bytes[start - 1].is_ascii_digit() || index - start != 3),
            _ => None,
        };
        if let Some(start) = start {
            spans.truncate(spans.partition_point(|span| span.0 < start));
            spans.push((start, index));
        }
    }
    for (start, end) in spans {
        bytes[start..=end].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Undoes what word processors and input methods make of plain characters.
pub(super) fn plain(line: &str) -> String {
    let plain = |character: char| match character {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
        '×' => Some('x'),
        '“' | '”' | '„' => Some('"'),
        '\u{FEFF}' | '\u{200B}' | '\u{AD}' | '\u{200E}' | '\u{200F}' => None,
        '\u{FF01}'..='\u{FF5E}' => char::from_u32(u32::from(character) - 0xFEE0),
        _ if character.is_whitespace() => Some(' '),
        _ => Some(character),
    };
    line.chars().filter_map(plain).collect::<String>().replace('…', "...")
}

pub(super) fn result(word: &str) -> Option<Verdict> {
    Some(match word {
        "1-0" | "1:0" => Verdict::Declared(Outcome::Win(0)),
        "0-1" | "0:1" => Verdict::Declared(Outcome::Win(1)),
        "1/2-1/2" | "½-½" | "0.5-0.5" => Verdict::Declared(Outcome::Draw),
        "resign" | "resigns" | "resigned" | "resignation" => Verdict::Resigned(None),
        _ => return None,
    })
}

/// Whether a word in lower case is made of coordinates, as `e4`, `xh5-h9xi9`, `bx1232` and `d4+d4^c2@e4` are.
pub(super) fn has_coordinates(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_lowercase() || first == '@')
        && word.bytes().any(|byte| byte.is_ascii_digit())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-+^@()".contains(&byte))
        && !word.as_bytes().windows(3).any(|run| run.iter().all(u8::is_ascii_alphabetic))
}

pub(super) fn tokens(line: &str) -> Vec<Token> {
    let line = line.to_lowercase();
    if line.trim_start().starts_with([';', '%', '#']) {
        return Vec::new();
    }
    // In front of a result, `#` marks the last move and starts no comment.
    let has_result = line.split_whitespace().next_back().and_then(result).is_some();
    let is_comment = |chunk: &str| chunk.starts_with("//") || (chunk.starts_with('#') && !has_result);
    let chunks = line.split_whitespace().take_while(|chunk| !is_comment(chunk));
    let mut tokens = Vec::new();
    for chunk in chunks.flat_map(|chunk| chunk.split([',', ';', '|', '"', '\'', '[', ']', '#'])) {
        match result(chunk.trim_end_matches(['.', '!'])) {
            Some(verdict) => tokens.push(Token::Verdict(verdict)),
            None => chunk.split('/').for_each(|piece| push_piece(piece, &mut tokens)),
        }
    }
    join_signs(tokens)
}

fn push_piece(piece: &str, tokens: &mut Vec<Token>) {
    let (digits, rest) = piece.split_at(piece.bytes().take_while(u8::is_ascii_digit).count());
    let mut word = piece;
    if let Ok(value) = digits.parse()
        && (rest.is_empty() || rest.starts_with(['.', ')', ':']))
    {
        tokens.push(Token::Number { value, resumes: rest.starts_with("..") });
        word = rest.trim_start_matches([')', ':']);
    }
    let word = word.trim_matches(['.', '!', '?', '*']);
    match result(word) {
        Some(verdict) => tokens.push(Token::Verdict(verdict)),
        // `$3` is a PGN annotation.
        None if word.is_empty() || word.starts_with('$') => {}
        None => tokens.push(Token::Word(word.to_owned())),
    }
}

/// Makes one word of `e4 - e7` and of `x h5-h9`, and drops the dashes of lists and rules.
fn join_signs(tokens: Vec<Token>) -> Vec<Token> {
    let (mut joined, mut sign) = (Vec::new(), None);
    for token in tokens {
        match (token, sign.take(), joined.last_mut()) {
            (Token::Word(word), ..) if matches!(&*word, "-" | "x" | "+" | "^" | "@") => sign = Some(word),
            (Token::Word(word), ..) if word.bytes().all(|byte| b"-=_:".contains(&byte)) => {}
            (Token::Word(word), Some(sign), Some(Token::Word(last))) if has_coordinates(last) => {
                last.extend([sign, word]);
            }
            (Token::Word(word), Some(sign), _) if sign != "-" => joined.push(Token::Word(sign + &word)),
            (token, ..) => joined.push(token),
        }
    }
    joined
}
