//! What both programs do alike: read their arguments, write to standard output, and end with a message.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{ArgMatches, Command};

use super::system;

/// A standard stream, with errors that name it.
///
/// Names and files come from anyone, so the characters that drive a terminal are spelt out. The spelling is JSON's,
/// which leaves printed JSON meaning the same.
pub struct Output<Stream>(Stream, &'static str);

/// Standard output.
pub fn stdout() -> Output<io::Stdout> {
    Output(io::stdout(), "standard output")
}

/// Standard error.
pub fn stderr() -> Output<io::Stderr> {
    Output(io::stderr(), "standard error")
}

impl<Stream> Output<Stream> {
    fn failure(&self, error: &io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("cannot write to {}: {error}", self.1))
    }
}

impl<Stream: Write> Write for Output<Stream> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut shown = Vec::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            for character in chunk.valid().chars() {
                if character.is_control() && !matches!(character, '\n' | '\t') {
                    write!(shown, "\\u{:04x}", u32::from(character))?;
                } else {
                    shown.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
                }
            }
            shown.extend_from_slice(chunk.invalid());
        }
        self.0.write_all(&shown).map(|()| bytes.len()).map_err(|error| self.failure(&error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().map_err(|error| self.failure(&error))
    }
}

/// Runs a program on the process's arguments, and prints the cause if it fails.
pub fn run(command: Command, program: impl FnOnce(ArgMatches) -> anyhow::Result<ExitCode>) -> ExitCode {
    system::prepare();
    let result = match command.try_get_matches() {
        Ok(matches) => program(matches),
        Err(usage) if usage.use_stderr() => {
            let _ = write!(stderr(), "{}", usage.render());
            return ExitCode::from(usage.exit_code() as u8);
        }
        // Left to itself, clap reports success for help that could not be written.
        Err(help) => help.print().map(|()| ExitCode::SUCCESS).map_err(|error| stdout().failure(&error).into()),
    };
    result.and_then(|code| Ok(stdout().flush().map(|()| code)?)).unwrap_or_else(|error| {
        complain(&error);
        ExitCode::FAILURE
    })
}

/// Unlike `eprintln!`, this survives a closed standard error.
pub(super) fn complain(error: &anyhow::Error) {
    let _ = writeln!(stderr(), "error: {error:#}");
}
