//! Self-play by another command, such as the driver of a cluster.

use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::pace::Pace;
use super::school::FEWEST_GAMES;
use crate::tools::halt::Halt;
use crate::tools::train::selfplay::Recipe;

#[derive(Default)]
pub(super) struct Delegate {
    /// As last seen.
    nodes_a_second: Option<f64>,
}

impl Delegate {
    /// Asks for as many games as the command last played in the time that there is, to be written to `path`. A game
    /// has so many moves, and this machine plays so many a second.
    pub fn have_played(
        &mut self,
        command: &str,
        recipe: &Recipe,
        [player, path]: [&Path; 2],
        pace: &Pace,
        [moves_a_game, moves_a_second]: [f64; 2],
        halt: &Halt,
    ) -> Result<()> {
        let words = crate::tools::words::split(command)?;
        let (program, words) = words.split_first().context("it names no program")?;
        let (nodes_a_game, here) = (pace.nodes as f64 * moves_a_game, pace.nodes as f64 * moves_a_second);
        let games = (self.nodes_a_second.unwrap_or(here) * pace.for_games().as_secs_f64() / nodes_a_game)
            .ceil()
            .max(FEWEST_GAMES as f64);
        let player = format!("option.EvalFile={}", player.display());
        let player = shlex::try_join([player.as_str(), &format!("nodes={}", pace.nodes)])?;
        let (mut command, started) = (Command::new(program), Instant::now());
        let numbers =
            [("--games", games), ("--noise", recipe.player.noise), ("--opening-moves", recipe.opening_moves as f64)];
        command
            .args(words)
            .args(["selfplay", "--game", &recipe.rules.spec.to_string(), "--player", &player, "--out"])
            .arg(path)
            .args(numbers.map(|(name, number)| format!("{name}={number}")))
            .arg(format!("--seed={}", !recipe.seed));
        let child = command.stdin(Stdio::null()).stdout(Stdio::null()).spawn();
        let status = wait_for(child.with_context(|| format!("cannot start {program}"))?, halt)?;
        if !halt.is_raised() {
            ensure!(status.success(), "{program} has failed ({status})");
            ensure!(path.exists(), "{program} has written no games to {}", path.display());
        }
        // A start that takes long must not shrink the rounds to nothing.
        self.nodes_a_second = Some((games * nodes_a_game / started.elapsed().as_secs_f64()).max(here));
        Ok(())
    }
}

fn wait_for(mut child: Child, halt: &Halt) -> Result<ExitStatus> {
    loop {
        let is_halted = halt.is_raised_within(Duration::from_millis(20));
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        if is_halted {
            // Ctrl-C reaches the child too, but a signal that was sent to us alone does not.
            #[cfg(unix)]
            let _ =
                rustix::process::kill_process(rustix::process::Pid::from_child(&child), rustix::process::Signal::TERM);
            return Ok(child.wait()?);
        }
    }
}
