//! Plays a game of Bagh-Chal inside this program, with no process, thread or file. docs/embedding.md explains it.
//!
//! ```text
//! cargo run --release --no-default-features --example embed
//! ```

use std::time::Instant;

use plyforge::{Error, Level, Limits, Options, Outcome, Position, Searcher};

fn searcher(level: Level) -> Result<Searcher, Error> {
    // Any source of time will do, such as `performance.now()` in a browser.
    let start = Instant::now();
    let mut searcher = Searcher::new(move || start.elapsed());
    searcher.set_options(Options { level, hash_mebibytes: 4, ..Options::default() })?;
    Ok(searcher)
}

/// Plays the easy level's goats against tigers at full strength.
fn play(mut show: impl FnMut(&str)) -> Result<Outcome, Error> {
    let mut players = [("Goats", searcher(Level::Easy)?), ("Tigers", searcher(Level::Max)?)];
    let mut position = Position::new("baghchal")?;
    loop {
        if let Some(outcome) = position.outcome() {
            show(&position.diagram());
            return Ok(outcome);
        }
        let (side, searcher) = &mut players[position.seat()];
        let analysis = searcher.search(&position, Limits::nodes(20_000))?;
        show(&format!("{side}: {} {:?}", position.write_move(analysis.best_move()), analysis.score()));
        position.play(analysis.best_move())?;
    }
}

fn main() -> Result<(), Error> {
    let outcome = play(|line| println!("{line}"))?;
    println!("Result: {outcome:?}");
    Ok(())
}

#[test]
fn the_stronger_side_wins() {
    assert_eq!(play(|_| {}), Ok(Outcome::Win(1)));
}
