//! The `check` command.

#[cfg(any(test, fuzzing))]
pub(super) mod fuzzing;
mod pattern;
mod replay;
mod transcript;

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::entrant::Description;
use super::halt::{Halt, INTERRUPTED};
use super::limit::parse_timeout;
use super::process::{Process, Program, excerpt};
use super::{wire, words};
use crate::game::Spec;
use replay::{Mistake, Replay};
use transcript::{ADDITIONS, PLAIN, Transcript};

#[derive(clap::Args)]
pub(crate) struct CheckArguments {
    /// A program, a command line in quotes, or words as for match --engine
    engine: String,
    /// Set the engine's Game option to this first
    #[arg(long, value_name = "SPEC")]
    game: Option<Spec>,
    /// Also fail for a fault in Plyforge's additions to UGI
    #[arg(long, conflicts_with = "plain")]
    strict: bool,
    /// Leave out the additions
    #[arg(long)]
    plain: bool,
    /// Seconds to wait for each answer
    #[arg(long, value_name = "SECONDS", default_value = "3", value_parser = parse_timeout)]
    timeout: Duration,
}

/// The engine under test.
struct Subject {
    program: Program,
    setup: String,
    halt: Halt,
}

impl CheckArguments {
    pub fn run(&self, output: &mut dyn Write) -> Result<ExitCode> {
        let subject = self.subject()?;
        let mut passed = self.replay_all("Plain UGI", PLAIN, &subject, output)?;
        if !self.plain && !subject.halt.is_raised() {
            writeln!(output)?;
            passed &= self.replay_all("Plyforge's additions", ADDITIONS, &subject, output)? || !self.strict;
        }
        Ok(ExitCode::from(if subject.halt.is_raised() { INTERRUPTED } else { u8::from(!passed) }))
    }

    fn subject(&self) -> Result<Subject> {
        let mut description = Description::default();
        let words = words::split(&self.engine).unwrap_or_default();
        let program = match words.split_first() {
            _ if Path::new(&self.engine).is_file() => {
                Program { cmd: std::path::absolute(&self.engine)?, ..Program::default() }
            }
            Some((first, _)) if first.contains('=') => {
                description.read(&self.engine).map(|()| description.program())?
            }
            Some((cmd, args)) => Program { cmd: cmd.into(), args: args.to_vec(), dir: None },
            None => bail!("{} is no command", excerpt(&self.engine)),
        };
        let game = self.game.iter().map(|spec| ("Game".to_owned(), spec.to_string()));
        let setup = wire::lines(game.chain(description.options).map(wire::set_option));
        Ok(Subject { program, setup, halt: Halt::on_interrupt() })
    }

    /// Gives each transcript a fresh engine. Returns whether all passed.
    fn replay_all(
        &self,
        title: &str,
        texts: &[(&str, &str)],
        subject: &Subject,
        output: &mut dyn Write,
    ) -> Result<bool> {
        let (mut passed, mut replayed) = (0, 0);
        for &(name, text) in texts {
            let transcript = Transcript::parse(text).with_context(|| format!("the transcript {name}"))?;
            if self.game.is_some() && transcript.sets_game() {
                continue;
            }
            let process = Process::start(&subject.program, &subject.halt, None)
                .with_context(|| format!("cannot start {}", subject.program.cmd.display()))?;
            let result = Replay::new(process, &subject.setup, self.timeout).run(&transcript);
            if subject.halt.is_raised() {
                return Ok(false);
            }
            replayed += 1;
            passed += usize::from(result.is_ok());
            writeln!(output, "{:4} {name:26} {}", if result.is_ok() { "ok" } else { "FAIL" }, transcript.title)?;
            if let Err(Mistake { line, last_sent, what, is_mute }) = result {
                writeln!(output, "     line {line}, after {}: {what}", excerpt(&last_sent))?;
                if is_mute && name == PLAIN[0].0 {
                    bail!("{} does not speak UGI", subject.program.cmd.display());
                }
            }
        }
        writeln!(output, "{title}: {passed} of {replayed} passed")?;
        Ok(passed == replayed)
    }
}
