//! The protocol's commands, and the files that EvalFile names.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};

use super::games::BOARD;
use crate::eval::network::{Network, checksum};
use crate::game::text;
use crate::play::Host;
use crate::protocol::{Command, Reply};
use crate::{Engine, Registry};

const WEIGHTS: &[u8] = include_bytes!("../../tests/data/weights-1.txt");
const MOST_NODES: i64 = 60;

/// An engine with a Hash that cannot grow, whose only files are a board and `weights`.
fn engine(weights: &[u8]) -> Engine {
    let host = Host { free_memory: || Some(0), ..Host::new(|| Duration::ZERO) };
    let weights = weights.to_vec();
    let read = move |path: &str| Ok(if path.ends_with("board") { BOARD.to_vec() } else { weights.clone() });
    let mut engine = Engine::with_host(Registry::built_in(), host).with_files(read);
    engine.set_option("Hash", "1").unwrap();
    engine
}

fn ask(engine: &mut Engine, line: &str) -> Vec<Reply> {
    let mut replies = Vec::new();
    engine.execute(line, |reply| {
        assert!(!reply.trim().is_empty() && !reply.contains(['\n', '\r']), "hosts fail on {reply:?}");
        assert!(!reply.starts_with("info string error: the search failed"), "{reply}");
        assert!(!reply.starts_with("info string error: perft failed"), "{reply}");
        replies.push(Reply::parse(reply));
    });
    replies
}

fn first_error(replies: &[Reply]) -> Result<()> {
    let error = replies.iter().find_map(|reply| if let Reply::Error(cause) = reply { Some(cause) } else { None });
    error.map_or(Ok(()), |cause| Err(anyhow!("{cause}")))
}

/// Lines for one engine.
pub fn commands(bytes: &[u8]) -> Result<()> {
    let (mut engine, mut verdict) = (engine(WEIGHTS), Ok(()));
    for line in String::from_utf8_lossy(bytes).lines() {
        let command = Command::parse(line).ok().flatten();
        let line = match command.clone() {
            Some(Command::Go(mut go)) => {
                verdict = verdict.and(go.fault.take().map_or(Ok(()), |fault| Err(fault.into())));
                go.nodes = Some(go.nodes.unwrap_or(MOST_NODES).min(MOST_NODES));
                assert_eq!(Command::parse(&go.to_string()), Ok(Some(Command::Go(go.clone()))));
                go.to_string()
            }
            // These would take long, or look at this machine's files.
            Some(Command::Perft(3..=64)) => continue,
            Some(Command::SetOption { name, value })
                if name.eq_ignore_ascii_case("TablePath")
                    || (name.eq_ignore_ascii_case("Threads") && matches!(value.parse(), Ok(3..=256))) =>
            {
                continue;
            }
            _ => line.to_owned(),
        };
        let (before, replies) = (ask(&mut engine, "query fen"), ask(&mut engine, &line));
        let moves = replies.iter().filter(|reply| matches!(reply, Reply::BestMove { .. })).count();
        assert_eq!(moves, usize::from(matches!(command, Some(Command::Go(_)))), "{line}");
        let error = first_error(&replies);
        assert!(error.is_ok() || ask(&mut engine, "query fen") == before, "{line} was refused, and took effect");
        verdict = verdict.and(error);
    }
    verdict
}

/// A file for EvalFile, which then plays its game.
pub fn weights(bytes: &[u8]) -> Result<()> {
    let mut engine = engine(bytes);
    engine.set_option("EvalFile", "file")?;
    let (head, mut fits) = (text::decode(&bytes[..bytes.len().min(1024)]).to_lowercase(), false);
    for game in Registry::built_in().definitions().iter().filter(|game| head.contains(game.name)) {
        engine.set_option("Game", game.name)?;
        if first_error(&ask(&mut engine, "eval")).is_ok() {
            fits = true;
            for _ in 0..3 {
                let replies = ask(&mut engine, "go nodes 300");
                let Some(Reply::BestMove { best: Some(word), .. }) = replies.last() else { panic!("{replies:?}") };
                first_error(&ask(&mut engine, &format!("moves {word}"))).unwrap();
            }
        }
    }
    ensure!(fits, "the file fits no game");
    Ok(())
}

/// A network without its checksum. Since a whole one is large, `GAME|PATTERN` stands for one that repeats the pattern.
pub fn networks(bytes: &[u8]) -> Result<()> {
    let mut file = if Network::is_announced_by(bytes) { bytes.to_vec() } else { patterned_network(bytes)? };
    file.extend(checksum(&file).to_le_bytes());
    weights(&file)
}

fn patterned_network(bytes: &[u8]) -> Result<Vec<u8>> {
    let bar = bytes.iter().position(|&byte| byte == b'|').context("no game is named")?;
    let game = str::from_utf8(&bytes[..bar])?.to_owned();
    let start = crate::Position::new(&game)?;
    let blank =
        crate::Options::default().resolve(&start).player(&start).network.context("the game has no network")?.to_bytes();
    let header = blank.split_inclusive(|&byte| byte == b'\n').take(2).flatten();
    Ok(header.chain(bytes[bar + 1..].iter().cycle()).take(blank.len() - size_of::<u64>()).copied().collect())
}
