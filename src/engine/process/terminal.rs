//! What both programs do alike: read their arguments, write to standard output, and end with a message.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{ArgMatches, Command, Parser};

use super::system;

/// Standard output, with errors that say so.
pub(crate) struct Output(io::Stdout);

pub(crate) fn stdout() -> Output {
    Output(io::stdout())
}

#[expect(clippy::needless_pass_by_value, reason = "it is given to map_err")]
fn of_output(error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write to standard output: {error}"))
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).map_err(of_output)
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.write_all(bytes).map_err(of_output)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().map_err(of_output)
    }
}

/// Runs a program on the process's arguments, and prints the cause if it fails.
pub(crate) fn run<Arguments: Parser>(program: impl FnOnce(Arguments) -> anyhow::Result<ExitCode>) -> ExitCode {
    run_command(Arguments::command(), |matches| program(Arguments::from_arg_matches(&matches)?))
}

/// The same for a command line that is put together at run time.
pub(crate) fn run_command(command: Command, program: impl FnOnce(ArgMatches) -> anyhow::Result<ExitCode>) -> ExitCode {
    system::prepare();
    let result = match command.try_get_matches() {
        Ok(matches) => program(matches),
        Err(usage) if usage.use_stderr() => usage.exit(),
        // Left to itself, clap reports success for help that could not be written.
        Err(help) => help.print().map(|()| ExitCode::SUCCESS).map_err(|error| of_output(error).into()),
    };
    result.and_then(|code| Ok(stdout().flush().map(|()| code)?)).unwrap_or_else(|error| {
        complain(&error);
        ExitCode::FAILURE
    })
}

/// Unlike `eprintln!`, this survives a closed standard error.
pub(super) fn complain(error: &anyhow::Error) {
    let _ = writeln!(io::stderr(), "error: {error:#}");
}
