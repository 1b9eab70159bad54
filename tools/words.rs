//! Splits the words that describe an engine or a player.

use anyhow::{Context, Result};

/// Stands in for a backslash while the text is split. No command line can hold it.
const PLAIN_BACKSLASH: &str = "\0";

/// Spaces part words and quotes join them, as in a shell. A word or a value that starts with `~` starts in the home
/// folder. A backslash is part of a path, except that outside Windows it protects a space or a quote.
pub(crate) fn split(text: &str) -> Result<Vec<String>> {
    let protects = |rest: &str| !cfg!(windows) && rest.starts_with([' ', '"', '\'']);
    let mut pieces = text.split('\\');
    let mut masked = pieces.next().unwrap_or_default().to_owned();
    for rest in pieces {
        masked.extend([if protects(rest) { "\\" } else { PLAIN_BACKSLASH }, rest]);
    }
    let words = shlex::split(&masked).with_context(|| format!("a quote is not closed in: {text}"))?;
    Ok(words.iter().map(|word| with_home(&word.replace(PLAIN_BACKSLASH, "\\"))).collect())
}

fn with_home(word: &str) -> String {
    match word.split_once('=') {
        Some(("name", _)) => word.to_owned(),
        Some((key, value)) => format!("{key}={}", shellexpand::tilde(value)),
        None => shellexpand::tilde(word).into_owned(),
    }
}
