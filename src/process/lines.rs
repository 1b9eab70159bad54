//! Reads commands from a stream without ever holding an overlong line.

use std::io::{BufRead, Read};

use crate::game::InputError;
use crate::protocol::{Command, MOST_LINE_BYTES};

/// The commands of a stream, up to its end or the first failure to read it.
pub(super) fn commands(mut input: impl BufRead) -> impl Iterator<Item = Result<Command, InputError>> {
    let mut line = Vec::new();
    let lines = std::iter::from_fn(move || {
        line.clear();
        let room = MOST_LINE_BYTES + "\r\n".len();
        let length = input.by_ref().take(room as u64).read_until(b'\n', &mut line).ok().filter(|&length| length > 0)?;
        if length == room && line.last() != Some(&b'\n') {
            input.skip_until(b'\n').ok()?;
            return Some(Err(Command::too_long()));
        }
        Some(Command::parse(String::from_utf8_lossy(&line).trim_end_matches(['\n', '\r'])))
    });
    lines.filter_map(Result::transpose)
}
