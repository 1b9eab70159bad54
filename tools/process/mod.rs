//! A child process that is spoken to in lines. Whatever the child does, no call waits past its
//! deadline, memory stays bounded, and dropping the process ends it.

mod group;
mod moment;
mod pipes;
mod traffic;

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use crossbeam::channel::RecvTimeoutError;
use serde::{Deserialize, Serialize};

use crate::tools::halt::Halt;
use group::Group;
pub(crate) use moment::Moment;
use pipes::{Event, Pipes};
pub(crate) use traffic::{Tap, TrafficLog};

/// The most that a child may print in answer to one request.
pub(crate) const FLOOD_BYTES: usize = 4 << 20;
pub(crate) const FLOOD_LINES: usize = 100_000;
/// How much standard error is logged for one request.
const LOGGED_DIAGNOSTIC_BYTES: usize = 256 << 10;
/// How often a wait looks at the halt flag and at whether the child lives.
const PULSE: Duration = Duration::from_millis(50);
/// How long a child may take to exit once it has closed its output or was told to quit.
const EXIT_TIME: Duration = Duration::from_millis(500);
/// How much of the end of standard error is kept to explain a crash.
const LAST_WORDS_BYTES: usize = 1024;

/// How to start a child.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Program {
    pub cmd: PathBuf,
    pub args: Vec<String>,
    pub dir: Option<PathBuf>,
}

impl Program {
    /// A relative path starts from the child's folder, or else from ours. Platforms disagree, so it is settled here.
    pub fn nearby(&self) -> Option<PathBuf> {
        let is_bare = self.cmd.parent() == Some(Path::new(""));
        let in_folder = self.dir.iter().map(|dir| dir.join(&self.cmd));
        in_folder.chain((!is_bare || self.dir.is_some()).then(|| self.cmd.clone())).find(|path| path.is_file())
    }

    /// The file that runs.
    pub fn file(&self) -> Option<PathBuf> {
        self.nearby().or_else(|| which::which(&self.cmd).ok())
    }

    fn command(&self) -> io::Result<Command> {
        let mut command = Command::new(&self.cmd);
        if let Some(dir) = &self.dir {
            if !dir.is_dir() {
                return Err(io::Error::other(format!("there is no folder {}", dir.display())));
            }
            if let Some(found) = self.nearby() {
                command = Command::new(std::path::absolute(found)?);
            }
            command.current_dir(dir);
        }
        command.args(&self.args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Ok(command)
    }
}

/// Why no line came.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NoLine {
    Late,
    Closed,
    Flood,
    Halted,
}

pub(crate) struct Process {
    group: Group,
    pipes: Pipes,
    halt: Halt,
    pub tap: Option<Tap>,
    unread: LineBuffer,
    /// What has come since the last request.
    output_lines: usize,
    output_bytes: usize,
    diagnostic_bytes: usize,
    last_words: Vec<u8>,
    /// When the output ended, or is taken to have.
    closes: Option<Moment>,
}

impl Process {
    pub fn start(program: &Program, halt: &Halt, tap: Option<Tap>) -> io::Result<Self> {
        let mut group = Group::spawn(program.command()?)?;
        Ok(Self {
            pipes: Pipes::of(&mut group.child)?,
            group,
            halt: halt.clone(),
            tap,
            unread: LineBuffer::default(),
            output_lines: 0,
            output_bytes: 0,
            diagnostic_bytes: 0,
            last_words: Vec::new(),
            closes: None,
        })
    }

    /// Sends whole lines without waiting. A child that does not take them fails to answer.
    pub fn send(&mut self, lines: &str) {
        (self.output_lines, self.output_bytes, self.diagnostic_bytes) = (0, 0, 0);
        if let Some(tap) = &self.tap {
            tap.note('>', lines);
        }
        self.pipes.write(lines);
    }

    /// The next line of output, trimmed.
    pub fn receive(&mut self, deadline: Moment) -> Result<String, NoLine> {
        loop {
            if let Some(line) = self.unread.next_line() {
                if let Some(tap) = &self.tap {
                    tap.note('<', &line);
                }
                self.output_lines += 1;
                return Ok(line);
            }
            if self.halt.is_raised() {
                return Err(NoLine::Halted);
            }
            if self.output_bytes > FLOOD_BYTES || self.output_lines > FLOOD_LINES {
                return Err(NoLine::Flood);
            }
            self.wait_for_output(deadline)?;
        }
    }

    fn wait_for_output(&mut self, deadline: Moment) -> Result<(), NoLine> {
        if self.closes.is_some_and(|closes| closes <= Moment::now()) {
            return Err(NoLine::Closed);
        }
        let left = deadline.time_left();
        match self.pipes.read(left.min(PULSE)) {
            Ok(Event::Output(bytes)) => {
                self.output_bytes += bytes.len();
                self.unread.extend(&bytes);
                return Ok(());
            }
            Ok(Event::Diagnostics(bytes)) => self.note_diagnostics(&bytes),
            Ok(Event::OutputClosed) | Err(RecvTimeoutError::Disconnected) => {
                self.closes = Some(Moment::now());
                return Err(NoLine::Closed);
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
        // A child of the child may hold the pipe open after the child itself has died.
        if self.closes.is_none() && matches!(self.group.child.try_wait(), Ok(Some(_))) {
            self.group.kill();
            self.closes = Some(Moment::now() + EXIT_TIME);
        }
        if left.is_zero() { Err(NoLine::Late) } else { Ok(()) }
    }

    fn note_diagnostics(&mut self, bytes: &[u8]) {
        self.diagnostic_bytes = self.diagnostic_bytes.saturating_add(bytes.len());
        if let Some(tap) = self.tap.as_ref().filter(|_| self.diagnostic_bytes <= LOGGED_DIAGNOSTIC_BYTES) {
            tap.note('!', &String::from_utf8_lossy(bytes));
        }
        self.last_words.extend_from_slice(bytes);
        self.last_words.drain(..self.last_words.len().saturating_sub(LAST_WORDS_BYTES));
    }

    pub fn close_input(&mut self) {
        self.pipes.close_input();
    }

    /// Waits for the child to exit, and drops what it prints meanwhile.
    pub fn wait_for_exit(&mut self, deadline: Moment) -> Option<ExitStatus> {
        loop {
            let drained = self.receive(deadline).is_err();
            if drained && let Ok(Some(status)) = self.group.child.try_wait() {
                return Some(status);
            }
            if Moment::now() >= deadline || self.halt.is_raised() {
                return None;
            }
            // A child whose standard error is full cannot exit.
            if drained {
                match self.pipes.read(Duration::from_millis(1)) {
                    Ok(Event::Diagnostics(bytes)) => self.note_diagnostics(&bytes),
                    Err(RecvTimeoutError::Disconnected) => std::thread::sleep(Duration::from_millis(1)),
                    _ => {}
                }
            }
        }
    }

    /// Says how a child that closed its output ended, with the end of its standard error.
    pub fn cause_of_death(&mut self) -> String {
        let ending = match self.wait_for_exit(Moment::now() + EXIT_TIME) {
            Some(status) => format!("ended with {status}"),
            None => "closed its output".to_owned(),
        };
        // Standard error has a thread of its own, which may lag behind.
        self.group.kill();
        let deadline = Moment::now() + EXIT_TIME;
        while Moment::now() < deadline {
            match self.pipes.read(PULSE) {
                Ok(Event::Diagnostics(bytes)) => self.note_diagnostics(&bytes),
                Err(RecvTimeoutError::Disconnected) => break,
                _ => {}
            }
        }
        let last_words = String::from_utf8_lossy(&self.last_words);
        let lines: Vec<&str> = last_words.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        match lines[lines.len().saturating_sub(3)..].join(" ") {
            words if words.is_empty() => ending,
            words => format!("{ending} after writing {}", excerpt(&words)),
        }
    }

    /// Gives the child a moment to exit by itself.
    pub fn finish(mut self) {
        self.close_input();
        self.wait_for_exit(Moment::now() + EXIT_TIME);
    }
}

/// A child's text in quotes, cut short and without the control characters that drive a terminal.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 240;
    let mut characters = text.chars().map(|character| if character.is_control() { ' ' } else { character });
    let shown: String = characters.by_ref().take(LONGEST).collect();
    format!("'{shown}{}'", if characters.next().is_some() { "..." } else { "" })
}

/// Cuts bytes into lines, and looks at each byte once however the lines arrive.
#[derive(Default)]
struct LineBuffer {
    bytes: Vec<u8>,
    start: usize,
    searched: usize,
}

impl LineBuffer {
    fn extend(&mut self, bytes: &[u8]) {
        self.bytes.drain(..self.start);
        self.searched -= self.start;
        self.start = 0;
        self.bytes.extend_from_slice(bytes);
    }

    fn next_line(&mut self) -> Option<String> {
        let Some(length) = self.bytes[self.searched..].iter().position(|&byte| byte == b'\n') else {
            self.searched = self.bytes.len();
            return None;
        };
        let end = self.searched + length;
        let line = String::from_utf8_lossy(&self.bytes[self.start..end]);
        let line = line.trim_start_matches('\u{feff}').trim().to_owned();
        (self.start, self.searched) = (end + 1, end + 1);
        Some(line)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn shell(script: &str) -> Program {
        Program { cmd: "sh".into(), args: vec!["-c".into(), script.into()], dir: None }
    }

    fn start(script: &str) -> Process {
        Process::start(&shell(script), &Halt::default(), None).unwrap()
    }

    fn within(milliseconds: u64) -> Moment {
        Moment::now() + Duration::from_millis(milliseconds)
    }

    #[test]
    fn lines_survive_pieces_carriage_returns_and_bad_bytes() {
        let mut process = start(r"printf 'one\r\ntw'; sleep 0.05; printf 'o \377\n'");
        assert_eq!(process.receive(within(9000)).unwrap(), "one");
        assert_eq!(process.receive(within(9000)).unwrap(), "two \u{fffd}");
        assert_eq!(process.receive(within(9000)), Err(NoLine::Closed));
    }

    #[test]
    fn a_child_that_never_reads_cannot_block_a_send() {
        let mut process = start("sleep 60");
        process.send(&"isready\n".repeat(200_000));
        assert_eq!(process.receive(within(20)), Err(NoLine::Late));
    }

    #[test]
    fn more_than_a_pipe_holds_still_arrives() {
        let mut process = start("wc -l");
        process.send(&"isready\n".repeat(200_000));
        process.close_input();
        assert_eq!(process.receive(within(9000)).unwrap(), "200000");
    }

    #[test]
    fn noise_on_standard_error_does_not_put_off_the_deadline() {
        assert_eq!(start("yes >&2").receive(within(20)), Err(NoLine::Late));
    }

    #[test]
    fn short_lines_flood_by_their_number() {
        let mut process = start("yes");
        let lines = std::iter::from_fn(|| process.receive(within(9000)).ok()).count();
        assert!((FLOOD_LINES..2 * FLOOD_LINES).contains(&lines), "{lines}");
        assert_eq!(process.receive(within(9000)), Err(NoLine::Flood));
    }

    #[test]
    fn a_death_is_seen_though_a_grandchild_holds_the_pipe() {
        let mut process = start("sleep 60 & echo oops >&2; exit 3");
        assert_eq!(process.receive(within(30_000)), Err(NoLine::Closed));
        assert_eq!(process.cause_of_death(), "ended with exit status: 3 after writing 'oops'");
    }
}
