//! A board as someone types it from a screen: a row to a line, or with spaces or slashes between the rows.

use super::notation::{LETTERS, NAMES};
use crate::game::records::{Content, Passage, RecordFormats};

pub(super) const FORMATS: RecordFormats = RecordFormats { read: Some(rows), ..RecordFormats::PLAIN };

/// No board has fewer rows or columns.
const SHORTEST_SIDE: usize = 3;
const LONGEST_FIELDS: usize = 64;
const PHONE_SIZE: (usize, usize) = (8, 7);

fn rows(line: &str, text: &str) -> Option<Passage> {
    let is_gap = |character: char| character.is_whitespace() || character == '/';
    let slips =
        |word: &str| word.bytes().filter(|byte| !LETTERS.as_bytes().contains(&byte.to_ascii_lowercase())).count();
    let offset = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
    let end = |word: &str| offset(word) + word.len();
    // A row with a slip in it still counts, so that the slip is reported. Some names of colours come as near.
    let is_row = |word: &&str| {
        word.len() >= SHORTEST_SIDE
            && 2 * slips(word) < word.len()
            && !NAMES.iter().any(|name| name.eq_ignore_ascii_case(word))
    };
    line.split(is_gap).find(|word| !word.is_empty()).filter(is_row)?;
    let words = text.split(is_gap).filter(|word| !word.is_empty()).take_while(is_row);
    let mut rows: Vec<&str> = words.clone().take(SHORTEST_SIDE).collect();
    if rows.len() < SHORTEST_SIDE || rows.iter().map(|row| slips(row)).sum::<usize>() > 1 {
        return None;
    }
    // The next board stands further off than the next row.
    let (first, usual_gap) = (rows[0], &text[end(rows[0])..offset(rows[1])]);
    let most_lines = usual_gap.matches('\n').count().max(usize::from(!usual_gap.contains('/')));
    for row in words.skip(SHORTEST_SIDE) {
        let gap = &text[end(rows[rows.len() - 1])..offset(row)];
        if gap.matches('\n').count() > most_lines && !gap.contains('/') {
            break;
        }
        rows.push(row);
    }
    let last = rows[rows.len() - 1];
    // The seat to act and the idle moves stand on the last row's line, or alone on the next.
    let after = (0..=LONGEST_FIELDS).rev().find_map(|length| text[end(last)..].get(..length))?;
    let is_count = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit());
    let mut lines = after.split('\n').take(2).enumerate().filter(|(_, line)| !line.trim().is_empty());
    let fields = lines.find(|&(index, line)| index == 0 || line.split_whitespace().all(|word| is_count(&word)));
    let fields: Vec<&str> =
        fields.map_or("", |(_, line)| line).split_whitespace().take(2).take_while(is_count).collect();
    Some(Passage {
        span: offset(first)..end(fields.last().unwrap_or(&last)),
        content: Content::Start {
            fen: format!("{} {}", rows.join("/"), fields.join(" ")),
            usual_spec: ((first.len(), rows.len()) == PHONE_SIZE).then_some("filler"),
        },
    })
}
