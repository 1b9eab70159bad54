//! Cuts a line of a written game into move numbers, words and scores.

use crate::game::records::Verdict;
use crate::tools::import::numbering::Number;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Number(Number),
    /// In lower case.
    Word(String),
    /// A word with a colon after it.
    Label(String),
    /// `1-0` and its like, and whether it counts the game's point and not rings or cells.
    Score(Verdict, bool),
    /// PGN's `*`, which ends a game without a result.
    Unfinished,
}

impl Token {
    pub fn word(&self) -> Option<&str> {
        match self {
            Self::Word(word) | Self::Label(word) => Some(word),
            _ => None,
        }
    }
}

/// Undoes what word processors and input methods make of plain characters.
pub(super) fn plain(character: char) -> Option<char> {
    match character {
        '\u{2010}'..='\u{2015}' | '\u{2212}' | '→' => Some('-'),
        '×' => Some('x'),
        '“' | '”' | '„' => Some('"'),
        '‘' | '’' => Some('\''),
        '\u{FEFF}' | '\u{200B}' | '\u{AD}' | '\u{200E}' | '\u{200F}' => None,
        '\u{FF01}'..='\u{FF5E}' => char::from_u32(u32::from(character) - 0xFEE0),
        _ if character.is_whitespace() => Some(' '),
        _ => Some(character),
    }
}

pub(super) fn plain_text(text: &str) -> String {
    text.chars().filter_map(plain).collect()
}

/// Whether a word in lower case is made of coordinates, as `e4`, `xh5-h9xi9`, `bx1232` and `d4+d4^c2@e4` are. A letter
/// of another alphabet counts, so that one that only looks right is reported.
pub(super) fn has_coordinates(word: &str) -> bool {
    word.starts_with(|first: char| first.is_lowercase() || first == '@')
        && word.bytes().any(|byte| byte.is_ascii_digit())
        && word.chars().all(|character| character.is_alphanumeric() || "-+^@()".contains(character))
        && !has_syllable(word)
}

/// No move has three letters in a row, unless it is a plain word.
pub(super) fn has_syllable(word: &str) -> bool {
    word.split(|character: char| !character.is_alphabetic()).any(|run| run.chars().nth(2).is_some())
}

fn points(text: &str) -> Option<f64> {
    match text {
        "½" | "1/2" | "0.5" => Some(0.5),
        _ if text.len() > 4 || (text.len() > 1 && text.starts_with('0')) => None,
        _ => text.parse::<u16>().ok().map(f64::from),
    }
}

/// Each seat's points, as in `1-0`, `0:1`, `½-½`, `0-0-1` or `31-25`.
fn score(word: &str) -> Option<Token> {
    let word = word.trim_end_matches(['.', '!']).trim_matches('*');
    let sign = if word.len() == 3 && word.contains(':') { ':' } else { '-' };
    let points: Vec<f64> = word.split(sign).map(points).collect::<Option<_>>()?;
    let (best, total) = (points.iter().copied().fold(0.0, f64::max), points.iter().sum::<f64>());
    let mut leaders = (0..points.len()).filter(|&seat| points[seat] >= best);
    let verdict = match (leaders.next()?, leaders.next()) {
        (seat, None) if points.len() > 1 => Verdict::Won(seat),
        _ => Verdict::Drawn,
    };
    (total > 0.0 && (points.len() > 1 || total < 1.0)).then_some(Token::Score(verdict, total <= 1.0))
}

/// A time on a clock, an engine's value, or PGN's `$3`.
fn is_annotation(word: &str) -> bool {
    let unsigned = word.trim_start_matches(['+', '-']);
    let figures = unsigned.trim_end_matches(['s', 'm', '%']);
    let is_figure = figures.starts_with(|first: char| first.is_ascii_digit())
        && figures.ends_with(|last: char| last.is_ascii_digit())
        && figures.bytes().all(|byte| byte.is_ascii_digit() || b":./".contains(&byte));
    word.starts_with('$') || (is_figure && (figures != word || figures.contains([':', '.'])))
}

pub(super) fn tokens(line: &str) -> Vec<Token> {
    let line = plain_text(line).to_lowercase().replace('…', "...").replace("->", "-");
    let chunks: Vec<&str> =
        line.split([' ', ',', ';', '|', '"', '\'', '`', '[', ']', '#']).filter(|chunk| !chunk.is_empty()).collect();
    let (mut tokens, mut rest) = (Vec::new(), &chunks[..]);
    loop {
        let spaced = match rest {
            [first, "-" | ":", second, ..] => score(&format!("{first}-{second}")),
            _ => None,
        };
        rest = match (rest, spaced) {
            ([], _) => return join_signs(tokens),
            ([_, _, _, rest @ ..], Some(score)) => {
                tokens.push(score);
                rest
            }
            (["*"], _) => {
                tokens.push(Token::Unfinished);
                &[]
            }
            (["player", seat, rest @ ..], _) if matches!(seat.trim_end_matches(':'), "1" | "2" | "3" | "4") => {
                push_piece(&format!("player{seat}"), &mut tokens);
                rest
            }
            (["move" | "turn" | "ply", digits, rest @ ..], _) if digits.ends_with([':', '.']) && tokens.is_empty() => {
                push_piece(digits, &mut tokens);
                rest
            }
            ([chunk, rest @ ..], _) => {
                match score(chunk) {
                    Some(score) => tokens.push(score),
                    None if is_annotation(chunk) => {}
                    None => chunk.split('/').for_each(|piece| push_piece(piece, &mut tokens)),
                }
                rest
            }
        };
    }
}

fn push_piece(piece: &str, tokens: &mut Vec<Token>) {
    let piece = piece.trim_start_matches(['*', '_', '>', '•']);
    let (digits, rest) = piece.split_at(piece.bytes().take_while(u8::is_ascii_digit).count());
    let mut word = piece;
    if !digits.is_empty() && (rest.is_empty() || rest.starts_with(['.', ')', ':'])) {
        let value = digits.parse().unwrap_or(usize::MAX);
        tokens.push(Token::Number(Number { value, resumes: rest.starts_with(".."), is_bare: rest.is_empty() }));
        word = rest.trim_start_matches([')', ':']);
    } else if let (true, Some(Token::Number(number))) = (piece.starts_with(".."), tokens.last_mut()) {
        number.resumes = true;
    }
    let word = word.trim_matches(['.', '!', '?', '*', '_']);
    match (score(word), word.split_once(':')) {
        (Some(score), _) => tokens.push(score),
        // Smileys, rules and the signs of annotators.
        _ if !word.contains(char::is_alphanumeric) && !matches!(word, "-" | "+" | "^" | "@") => {}
        (_, Some(("", _))) if word.len() == 2 => {}
        (_, Some((label, rest)))
            if !rest.contains(':') && (!has_coordinates(label) || matches!(label, "p1" | "p2" | "p3" | "p4")) =>
        {
            tokens.push(Token::Label(label.to_owned()));
            push_piece(rest, tokens);
        }
        _ => tokens.push(Token::Word(word.trim_end_matches(':').to_owned())),
    }
}

/// Makes one word of `e4 - e7` and of `x h5-h9`, and drops the dashes of lists and between moves.
fn join_signs(tokens: Vec<Token>) -> Vec<Token> {
    let is_point = |word: &str| word.matches(|character: char| character.is_ascii_alphabetic()).count() == 1;
    let (mut joined, mut sign) = (Vec::new(), None);
    for token in tokens {
        match (token, sign.take(), joined.last_mut()) {
            (Token::Word(word), ..) if matches!(&*word, "-" | "x" | "+" | "^" | "@") => sign = Some(word),
            (Token::Word(word), Some(sign), Some(Token::Word(last)))
                if has_coordinates(last)
                    && has_coordinates(&word)
                    && (sign != "-" || (is_point(&word) && !last.contains('-'))) =>
            {
                last.extend([sign, word]);
            }
            (Token::Word(word), Some(sign), _) if sign != "-" && has_coordinates(&word) => {
                joined.push(Token::Word(sign + &word));
            }
            (token, ..) => joined.push(token),
        }
    }
    joined
}
