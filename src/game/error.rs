//! The error for input that cannot be used.

/// Why some input was refused, in one line of a player's words.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InputError(pub String);

impl InputError {
    /// Says where the fault lies, in front of what it is.
    pub fn within(self, place: impl std::fmt::Display) -> Self {
        Self(format!("{place}: {}", self.0))
    }
}

impl From<InputError> for String {
    fn from(error: InputError) -> Self {
        error.0
    }
}

/// Returns an [`InputError`] with a formatted message from the enclosing function.
#[macro_export]
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::game::InputError(format!($($message)*)).into())
    };
}

/// A user's text as it may stand in a message: in quotes, short, and on one line.
pub fn quoted(text: &str) -> String {
    const MOST_CHARACTERS: usize = 60;
    let breaks_lines = |character: char| character.is_control() || matches!(character, '\u{2028}' | '\u{2029}');
    let shown: String = text
        .chars()
        .take(MOST_CHARACTERS)
        .map(|character| if breaks_lines(character) { char::REPLACEMENT_CHARACTER } else { character })
        .collect();
    let rest = if text.chars().nth(MOST_CHARACTERS).is_some() { "..." } else { "" };
    format!("'{shown}{rest}'")
}

/// The choice that `word` names in any letter case, or an error that lists them all.
pub fn choose<T: Copy>(subject: &str, word: &str, choices: &[(&str, T)]) -> Result<T, InputError> {
    if let Some(&(_, choice)) = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)) {
        return Ok(choice);
    }
    let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
    refuse!("{subject} must be one of {}, not {}", names.join(", "), quoted(word))
}
