//! Plays a game of Bagh-Chal inside this program, with no process, thread or file. docs/embedding.md explains it.
//!
//! ```text
//! cargo run --release --no-default-features --example embed
//! ```

use std::error::Error;
use std::time::Instant;

use plyforge::{Engine, Registry};

/// Runs one command to its end, and gives its replies, or why it was refused.
fn send(engine: &mut Engine, command: &str) -> Result<Vec<String>, String> {
    let mut replies = Vec::new();
    engine.execute(command, |reply| replies.push(reply.to_owned()));
    match replies.iter().find_map(|reply| reply.strip_prefix("info string error: ")) {
        Some(cause) => Err(format!("{command}: {cause}")),
        None => Ok(replies),
    }
}

/// What follows the first word of the last reply, which is `response` or `bestmove`.
fn ask(engine: &mut Engine, command: &str) -> Result<String, String> {
    let last = send(engine, command)?.pop().unwrap_or_default();
    Ok(last.split_once(' ').map_or("", |(_, answer)| answer).to_owned())
}

/// Plays the easy level's goats against tigers at full strength, and gives the result.
fn play(mut show: impl FnMut(&str)) -> Result<String, String> {
    // Any source of time will do, such as `performance.now()` in a browser.
    let start = Instant::now();
    let engine = &mut Engine::new(Registry::built_in(), move || start.elapsed());
    send(engine, "setoption name Hash value 4")?;
    send(engine, "setoption name Game value baghchal")?;

    while ask(engine, "query gameover")? == "false" {
        let (side, level) = if ask(engine, "query turn")? == "1" { ("Goats", "easy") } else { ("Tigers", "max") };
        send(engine, &format!("setoption name Level value {level}"))?;
        let best = ask(engine, "go nodes 20000")?;
        show(&format!("{side}: {best}"));
        send(engine, &format!("moves {best}"))?;
    }
    send(engine, "d")?.iter().for_each(|line| show(line));
    ask(engine, "query result")
}

fn main() -> Result<(), Box<dyn Error>> {
    let result = play(|line| println!("{line}"))?;
    println!("Result: {result}");
    Ok(())
}

#[test]
fn the_stronger_side_wins() {
    assert_eq!(play(|_| {}).unwrap(), "p2win");
}
