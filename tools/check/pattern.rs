//! The words that a transcript expects, and the values that it picks up from them.

use std::collections::BTreeMap;

/// What the engine has said for each `{name}`.
#[derive(Clone, Default)]
pub(super) struct Values(BTreeMap<String, String>);

impl Values {
    /// The text with each known `{name}` filled in.
    pub fn fill(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, (name, value)| text.replace(&format!("{{{name}}}"), value))
    }

    /// Whether the line fits the pattern. Only then are new values kept.
    pub fn matches(&mut self, pattern: &str, line: &str) -> bool {
        // No answer is this long, and the cost of `*` grows fast with the length.
        const MOST_WORDS: usize = 4096;
        let pattern: Vec<&str> = pattern.split_whitespace().collect();
        let words: Vec<&str> = line.split_whitespace().take(MOST_WORDS).collect();
        self.match_words(&pattern, &words)
    }

    fn match_words(&mut self, pattern: &[&str], words: &[&str]) -> bool {
        let Some((&wanted, pattern)) = pattern.split_first() else { return words.is_empty() };
        if wanted == "*" {
            return (0..=words.len()).any(|skipped| self.match_words(pattern, &words[skipped..]));
        }
        let Some((&word, rest)) = words.split_first() else { return false };
        let Some(name) = wanted.strip_prefix('{').and_then(|name| name.strip_suffix('}')) else {
            let fits = |choice| choice == word || (choice == "NUMBER" && word.parse::<i64>().is_ok());
            return wanted.split('|').any(fits) && self.match_words(pattern, rest);
        };
        let (name, value, rest) = if let Some(name) = name.strip_suffix("...") {
            (name, words.join(" "), &[][..])
        } else {
            (name, word.to_owned(), rest)
        };
        let is_new_or_same = self.0.get(name).is_none_or(|known| *known == value);
        if value == "(none)" || !is_new_or_same || !self.match_words(pattern, rest) {
            return false;
        }
        match name.strip_prefix('+').and_then(|list| self.0.get_mut(list)) {
            Some(list) => *list = format!("{list} {value}"),
            None => drop(self.0.insert(name.trim_start_matches('+').to_owned(), value)),
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::Values;

    #[test]
    fn patterns_accept_what_they_say_and_no_more() {
        for (pattern, good, bad) in [
            ("readyok", "readyok", "readyok now"),
            ("response true|false", "response  false", "response maybe"),
            ("info * nodes NUMBER *", "info depth 1 nodes 20", "info depth 1 nodes 2.5"),
            ("bestmove {move} *", "bestmove e4 ponder e5", "bestmove (none)"),
        ] {
            assert!(Values::default().matches(pattern, good), "{good}");
            assert!(!Values::default().matches(pattern, bad), "{bad}");
        }
    }

    #[test]
    fn a_name_keeps_its_first_value_and_a_list_grows() {
        let mut values = Values::default();
        assert!(!values.matches("{move} ok", "d4 no"));
        assert!(values.matches("pv {move} *", "pv e4 e5") && values.matches("response {fen...}", "response 8/8 w"));
        assert!(!values.matches("bestmove {move}", "bestmove d4") && values.matches("bestmove {move}", "bestmove e4"));
        assert!(values.matches("{+list}", "a") && values.matches("{+list}", "b"));
        assert_eq!(values.fill("{fen}: {move} {list}"), "8/8 w: e4 a b");
    }
}
