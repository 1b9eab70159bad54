//! A shard's results as lines of JSON: a header that names the job, and then a line for each result.

use std::io::{BufRead, BufReader, Read};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytes;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Fingerprints, Inputs};
use crate::tools::difference::difference;
use crate::tools::warn;

const VERSION: u32 = 1;
/// A header or a record may hold a board file, or weights.
const LONGEST_LINE_MEBIBYTES: usize = 64;

/// All that decides which result has which number.
pub(crate) struct Job {
    pub(super) header: Header,
    pub(super) inputs: Inputs,
}

impl Job {
    pub fn new(command: &str, recipe: Value, inputs: Inputs) -> Result<Self> {
        let header = Header { version: VERSION, command: command.into(), inputs: inputs.fingerprints()?, recipe };
        Ok(Self { header, inputs })
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Header {
    #[serde(rename = "plyforge-shard")]
    version: u32,
    command: String,
    inputs: Fingerprints,
    recipe: Value,
}

impl Header {
    pub fn to_line(&self) -> String {
        serde_json::to_string(self).expect("a header's keys are all strings") + "\n"
    }

    /// How a stored header differs from this one, in words.
    pub fn difference(&self, stored: &Self) -> Option<String> {
        let shapes = |header: &Self| [json!({ "command": header.command }), header.recipe.clone()];
        let differs = |name: &&String| match (self.inputs.get(*name), stored.inputs.get(*name)) {
            // The shorter fingerprints of 0.1.0 say nothing about a file, but show that the build is another.
            (Some(own), Some(stored)) if own.len() != stored.len() => !name.starts_with("the file "),
            (own, stored) => own != stored,
        };
        let input = self.inputs.keys().chain(stored.inputs.keys()).find(differs).map(|name| format!("{name} differs"));
        let shape = shapes(stored).iter().zip(&shapes(self)).find_map(|(old, new)| difference("", old, new));
        if self.inputs.keys().eq(stored.inputs.keys()) && self.command == stored.command {
            input.or(shape)
        } else {
            shape.or(input)
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Numbered<T> {
    number: u64,
    result: T,
}

pub(super) fn result_line<T: Serialize>(number: u64, result: &T) -> String {
    serde_json::to_string(&Numbered { number, result }).expect("a result's keys are all strings") + "\n"
}

/// A driver's request for a shard.
#[derive(Clone, Copy, Deserialize)]
pub(super) struct Ask {
    pub size: u16,
    /// How many shards the driver can run at once.
    pub slots: u32,
}

pub(super) enum Line<T> {
    Header(Header),
    Result(u64, T),
    Ask(Ask),
}

impl<T: DeserializeOwned> Line<T> {
    fn parse(value: Value) -> Result<Self> {
        if let Some(version) = value.get("plyforge-shard") {
            ensure!(*version == VERSION, "the shard has format {version}, and this release reads {VERSION}");
            Ok(Self::Header(serde_json::from_value(value).context("the header is damaged")?))
        } else if let Some(ask) = value.get("ask") {
            Ok(Self::Ask(Ask::deserialize(ask)?))
        } else if value.get("result").is_some() {
            let Numbered { number, result } = serde_json::from_value(value).context("the result is damaged")?;
            Ok(Self::Result(number, result))
        } else {
            bail!("this is not what --shard prints")
        }
    }
}

/// Shows `visit` each line. One that a kill cut short is passed over, even where the next shard's header follows it.
pub(super) fn read_lines<T: DeserializeOwned>(
    name: &str,
    input: impl Read,
    mut visit: impl FnMut(Line<T>) -> Result<()>,
) -> Result<()> {
    let mut input = BufReader::new(DecodeReaderBytes::new(input));
    let (mut bytes, longest, mut has_header) = (Vec::new(), LONGEST_LINE_MEBIBYTES << 20, false);
    for number in 1_u64.. {
        let place = || format!("{name}, line {number}");
        bytes.clear();
        if (&mut input).take(longest as u64).read_until(b'\n', &mut bytes).with_context(place)? == 0 {
            break;
        }
        ensure!(bytes.len() < longest, "{}: it is longer than {LONGEST_LINE_MEBIBYTES} MiB", place());
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim_matches(|character: char| character.is_whitespace() || "\0\u{FEFF}".contains(character));
        if line.is_empty() {
            continue;
        }
        let mut value = serde_json::from_str(line);
        if let Err(error) = &value {
            let next_header = line.rfind(r#"{"plyforge-shard":"#).filter(|&start| start > 0);
            if error.is_eof() || next_header.is_some() {
                warn(format_args!("{}: it is cut short, and does not count", place()));
                let Some(start) = next_header else { continue };
                value = serde_json::from_str(&line[start..]);
            }
        }
        let line = value.context("this is not what --shard prints").and_then(Line::parse).with_context(place)?;
        has_header |= matches!(line, Line::Header(_));
        ensure!(has_header || matches!(line, Line::Ask(_)), "{}: the shard's header is missing", place());
        visit(line).with_context(place)?;
    }
    Ok(())
}
