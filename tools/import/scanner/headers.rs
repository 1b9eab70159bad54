//! Headers, written `[Key "value"]` or `Key: value`.

use super::lexicon::Lexicon;
use super::tokens::{Token, plain, plain_text, tokens};
use crate::Registry;
use crate::game::{InputError, Seat, Spec, quoted, refuse};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Key {
    Game,
    Fen,
    Result,
    /// With the game, if the key is that game's own word for the side.
    Name(Seat, Option<&'static str>),
    /// A player by a colour of this game.
    Colour(&'static str),
    /// It tells where and when a game was played.
    Occasion,
}

pub(super) struct Header<'a> {
    /// In lower case.
    pub word: String,
    pub key: Option<Key>,
    pub value: &'a str,
    /// Its bytes.
    pub length: usize,
}

fn is(character: char, signs: &str) -> bool {
    plain(character).is_none_or(|character| signs.contains(character))
}

fn header<'a>(word: &str, value: &'a str, length: usize, lexicon: &Lexicon) -> Header<'a> {
    let word: String =
        plain_text(word).to_lowercase().chars().filter(|character| !" *_".contains(*character)).collect();
    let side = ["player", "name"].iter().find_map(|end| word.strip_suffix(end)).unwrap_or(&word);
    let key = match &*word {
        "game" | "variant" | "spec" => Some(Key::Game),
        "fen" => Some(Key::Fen),
        "result" => Some(Key::Result),
        "event" | "site" | "date" | "round" | "board" | "table" => Some(Key::Occasion),
        _ => lexicon
            .side(side)
            .map(|(seat, game)| Key::Name(seat, game))
            .or_else(|| lexicon.game_with_colour(side).map(Key::Colour)),
    };
    let word = if matches!(key, Some(Key::Colour(_))) { side.to_owned() } else { word };
    Header { word, key, value: value.trim_matches(|character| is(character, " ")), length }
}

/// The tag that opens the text. One that is known needs no quotes, and is an error if it is never closed.
pub(super) fn tag<'a>(text: &'a str, lexicon: &Lexicon) -> Option<Result<Header<'a>, InputError>> {
    let inside = text.trim_start_matches(|character| is(character, " \"")).strip_prefix('[')?.trim_start();
    let mut end =
        inside.find(|character: char| !character.is_alphanumeric() && character != '_').unwrap_or(inside.len());
    if inside[..end].eq_ignore_ascii_case("player") && matches!(inside.as_bytes()[end..], [b' ', b'1'..=b'4', ..]) {
        end += 2;
    }
    let (word, rest) = (&inside[..end], inside[end..].trim_start_matches(|character| is(character, " :=")));
    let is_quote = |character| plain(character) == Some('"');
    let has_quotes = rest.starts_with(is_quote);
    let closes = |&(index, _): &(usize, &str)| !has_quotes || rest[..index].trim_end().ends_with(is_quote);
    let is_known = header(word, "", 0, lexicon).key.is_some() && !lexicon.is_move(&Token::Word(word.to_lowercase()));
    let Some((close, _)) = rest.match_indices(']').find(closes) else {
        return is_known.then(|| refuse!("the header {} is not closed", quoted(word)));
    };
    let mut value = rest[..close].trim_end();
    if has_quotes || (value.starts_with('\'') && value.ends_with('\'')) {
        let mut characters = value.chars();
        characters.next().and(characters.next_back());
        value = characters.as_str();
    }
    let is_side = lexicon.side(&word.to_lowercase()).is_some();
    (is_known || (has_quotes && (is_side || word.starts_with(char::is_alphabetic))))
        .then(|| Ok(header(word, value, text.len() - rest.len() + close + 1, lexicon)))
}

/// The `Key: value` that opens the line. The value ends at the next known key, or at the first move.
pub(super) fn field<'a>(line: &'a str, lexicon: &Lexicon) -> Option<Header<'a>> {
    const LONGEST_KEY: usize = 24;
    let split = |text: &'a str| {
        let (colon, sign) =
            text.char_indices().take(LONGEST_KEY).find(|&(_, sign)| matches!(sign, ':' | '：' | '='))?;
        Some((&text[..colon], text[colon + sign.len_utf8()..].trim_start_matches('*')))
    };
    let (word, value) = split(line)?;
    header(word, "", 0, lexicon).key.or(word
        .trim()
        .bytes()
        .all(|byte| byte.is_ascii_alphabetic())
        .then_some(Key::Occasion))?;
    let starts_more = |&start: &usize| {
        let rest = &value[start..];
        let is_key = split(rest).is_some_and(|(word, _)| {
            !word.starts_with(' ') && header(word, "", 0, lexicon).key.is_some() && !rest[word.len()..].starts_with('=')
        });
        is_key || (rest.starts_with("1.") && tokens(rest).get(1).is_some_and(|first| lexicon.is_move(first)))
    };
    let mut starts = value.match_indices([' ', '\t', ',', ';']).map(|(gap, _)| gap + 1);
    let end = starts.find(starts_more).unwrap_or(value.len());
    let remark = [" ; ", " # ", " // ", " {"].iter().filter_map(|sign| value[..end].find(sign)).min();
    let text = value[..remark.unwrap_or(end)].trim_end_matches([' ', '\t', ',', ';', '|']);
    Some(header(word, text, line.len() - value.len() + remark.unwrap_or(end), lexicon))
}

/// A side and a name as two cells of a table, or with a dash between them.
pub(super) fn cells<'a>(line: &'a str, lexicon: &Lexicon) -> Option<Header<'a>> {
    let (word, value) = [" - ", " – ", "\t", ",", ";"].iter().find_map(|sign| line.split_once(sign))?;
    let header = header(word, value.trim_end_matches([',', ';']), line.len(), lexicon);
    let is_name = |words: Vec<Token>| {
        let is_plain =
            |token: &Token| token.word().is_some_and(|word| lexicon.side(word).is_none()) && !lexicon.is_move(token);
        (1..=3).contains(&words.len())
            && words.iter().all(is_plain)
            && !Lexicon::is_commentary(&words)
            && lexicon.verdicts(&words).is_none()
    };
    (matches!(header.key, Some(Key::Name(..) | Key::Colour(_))) && is_name(tokens(value))).then_some(header)
}

/// The game that a header's value names: a spec, also with spaces and hyphens in it, or an alias. None if it is only a title.
pub(super) fn spec(value: &str, registry: &Registry) -> Result<Option<Spec>, InputError> {
    let value = plain_text(value);
    let value = value.split(" #").next().unwrap_or_default().trim();
    if let Some(spec) = value.parse().ok().filter(|spec: &Spec| registry.definition(&spec.name).is_ok()) {
        return Ok(Some(spec));
    }
    let lower = value.to_lowercase();
    let words: Vec<&str> = lower.split([' ', ':', ',', ';', '(', ')']).filter(|word| !word.is_empty()).collect();
    let games = || registry.definitions().iter();
    let named = games().find(|game| words.concat().replace('-', "").starts_with(game.name));
    let mut aliases =
        games().filter(|game| named.is_none_or(|named| named.name == game.name)).flat_map(|game| game.records.aliases);
    let alias = aliases.find(|(alias, _)| lower.split([' ', '-', '(', ')', ',', ':']).any(|word| word == *alias));
    let settings: Vec<&str> = words.iter().copied().filter(|word| word.contains('=')).collect();
    // A setting that lacks its `=` must not pass for a title.
    let has_bare_key =
        named.is_some_and(|game| words.iter().any(|word| game.keys.contains(word))) && lower.contains(char::is_numeric);
    match (alias.filter(|_| named.is_some() || words.len() == 1), named, &words[..]) {
        (Some((_, spec)), ..) if settings.is_empty() => spec.parse().map(Some),
        (_, Some(game), _) if settings.len() == lower.matches('=').count() && !has_bare_key => {
            format!("{}:{}", game.name, settings.join(",")).parse().map(Some)
        }
        (_, _, ["standard" | "normal" | "classic"]) => Ok(None),
        (_, None, [name, ..])
            if !settings.is_empty() || (words.len() == 1 && name.chars().all(char::is_alphabetic)) =>
        {
            Ok(registry.definition(name).map(|_| None)?)
        }
        _ if lower.contains('=') || has_bare_key => {
            refuse!("a game is written like NAME:key=value,key=value, not {}", quoted(value))
        }
        _ => Ok(None),
    }
}
