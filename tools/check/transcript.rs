//! The transcripts, read into steps. `protocol/transcripts.md` describes their form.

use std::time::Duration;

use anyhow::{Context, Result, bail};

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../protocol/transcripts/", $name, ".txt")))),*]
    };
}

/// What any UGI engine must do, whatever its game.
pub(super) const PLAIN: &[(&str, &str)] = embed![
    "ugi/handshake",
    "ugi/queries",
    "ugi/limits",
    "ugi/clocks",
    "ugi/stop",
    "ugi/ready-while-searching",
    "ugi/cutegames",
    "ugi/quit",
];

/// What this project's protocol adds.
pub(super) const ADDITIONS: &[(&str, &str)] = embed![
    "additions/uci-words",
    "additions/queries",
    "additions/move-lists",
    "additions/info",
    "additions/ponder",
    "additions/perft",
    "additions/errors",
    "additions/end-of-input",
    "additions/yinsh",
    "additions/baghchal",
    "additions/seats",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step<'a> {
    Send(&'a str),
    Expect(&'a str),
    /// Lines that may come before the next expected one.
    Allow(&'a str),
    /// The time for the next expected line.
    Within(Duration),
    Quiet(Duration),
    Repeat,
    /// Reads an answer, and leaves the loop if it fits.
    Until(&'a str),
    Again,
    CloseInput,
    Exit,
}

pub(super) struct Transcript<'a> {
    /// What the transcript shows, from its first comment.
    pub title: &'a str,
    /// Each with the number of its line.
    pub steps: Vec<(usize, Step<'a>)>,
}

impl<'a> Transcript<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let title = text.lines().find_map(|line| line.strip_prefix('#')).unwrap_or_default().trim();
        let lines =
            (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        let steps = lines.map(|(number, line)| Ok((number, step(line).with_context(|| format!("line {number}"))?)));
        Ok(Self { title, steps: steps.collect::<Result<_>>()? })
    }

    /// Whether it is about a game of its own choice.
    pub fn sets_game(&self) -> bool {
        self.steps.iter().any(|(_, step)| matches!(step, Step::Send(line) if line.starts_with("setoption name Game ")))
    }
}

fn step(line: &str) -> Result<Step<'_>> {
    Ok(match line.split_once(' ').unwrap_or((line, "")) {
        (">", text) => Step::Send(text),
        ("<", pattern) => Step::Expect(pattern),
        ("?", pattern) => Step::Allow(pattern),
        ("within", time) => Step::Within(Duration::from_millis(time.parse()?)),
        ("quiet", time) => Step::Quiet(Duration::from_millis(time.parse()?)),
        ("repeat", "") => Step::Repeat,
        ("until", pattern) => Step::Until(pattern),
        ("again", "") => Step::Again,
        ("close", "") => Step::CloseInput,
        ("exit", "") => Step::Exit,
        _ => bail!("'{line}' is no step"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_is_embedded_and_well_formed() {
        for (folder, embedded) in [("ugi", PLAIN), ("additions", ADDITIONS)] {
            let files = std::fs::read_dir(format!("{}/protocol/transcripts/{folder}", env!("CARGO_MANIFEST_DIR")));
            assert_eq!(files.unwrap().count(), embedded.len(), "{folder}");
            for (name, text) in embedded {
                let transcript = Transcript::parse(text).unwrap();
                let expects = transcript.steps.iter().any(|(_, step)| matches!(step, Step::Expect(_)));
                assert!(expects && !transcript.title.is_empty(), "{name}");
            }
        }
    }
}
