//! A child's pipes on Unix: one `poll` on the caller's thread, and a process group to end.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;

use super::Event;

pub(super) struct Pipes {
    input: Option<ChildStdin>,
    output: Option<ChildStdout>,
    diagnostics: Option<ChildStderr>,
    /// What the child's input had no room for yet.
    unsent: Vec<u8>,
    closing: bool,
    buffer: Vec<u8>,
    group: libc::pid_t,
    guard: Option<Child>,
}

impl Pipes {
    /// The child leads a process group of its own. So Ctrl-C reaches only us and is never taken
    /// for a crash, and the engine behind a wrapper script can be ended with the script.
    pub(super) fn spawn(mut command: Command) -> io::Result<(Child, Self)> {
        let mut child = command.process_group(0).spawn()?;
        let group = child.id().cast_signed();
        let pipes = Self {
            input: child.stdin.take(),
            output: child.stdout.take(),
            diagnostics: child.stderr.take(),
            unsent: Vec::new(),
            closing: false,
            buffer: vec![0; 1 << 16],
            group,
            guard: start_guard(group).ok(),
        };
        // SAFETY: `fcntl` touches no memory, and the descriptor is a pipe that we own.
        unsafe { libc::fcntl(descriptor(pipes.input.as_ref()), libc::F_SETFL, libc::O_NONBLOCK) };
        Ok((child, pipes))
    }

    pub(super) fn write(&mut self, bytes: &[u8]) {
        self.unsent.extend_from_slice(bytes);
        self.flush();
    }

    pub(super) fn close_input(&mut self) {
        self.closing = true;
        self.flush();
    }

    fn flush(&mut self) {
        match self.input.as_mut().map(|input| input.write(&self.unsent)) {
            Some(Ok(written)) => drop(self.unsent.drain(..written)),
            Some(Err(error)) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            _ => self.unsent.clear(),
        }
        if self.closing && self.unsent.is_empty() {
            self.input = None;
        }
    }

    pub(super) fn read(&mut self, timeout: Duration) -> Event<'_> {
        // With the output closed, only what standard error already holds is of interest.
        let closed = self.output.is_none();
        let [output, diagnostics, input] = self.poll(if closed { Duration::ZERO } else { timeout });
        if input {
            self.flush();
        }
        if output && let Some(length) = read_or_close(&mut self.output, &mut self.buffer) {
            return Event::Output(&self.buffer[..length]);
        }
        if diagnostics && let Some(length) = read_or_close(&mut self.diagnostics, &mut self.buffer) {
            return Event::Diagnostics(&self.buffer[..length]);
        }
        if closed { Event::Closed } else { Event::Nothing }
    }

    /// Which of standard output, error and input are ready.
    fn poll(&self, timeout: Duration) -> [bool; 3] {
        let waiting_input = self.input.as_ref().filter(|_| !self.unsent.is_empty());
        let mut watched = [
            (descriptor(self.output.as_ref()), libc::POLLIN),
            (descriptor(self.diagnostics.as_ref()), libc::POLLIN),
            (descriptor(waiting_input), libc::POLLOUT),
        ]
        .map(|(fd, events)| libc::pollfd { fd, events, revents: 0 });
        let milliseconds = timeout.as_micros().div_ceil(1000).try_into().unwrap_or(libc::c_int::MAX);
        // SAFETY: the pointer is to three live entries. A failure leaves them all not ready.
        unsafe { libc::poll(watched.as_mut_ptr(), 3, milliseconds) };
        watched.map(|entry| entry.revents != 0)
    }

    pub(super) fn kill_group(&mut self) {
        // SAFETY: `kill` touches no memory. The unreaped guard keeps the group's number from reuse.
        unsafe { libc::kill(-self.group, libc::SIGKILL) };
        if let Some(mut guard) = self.guard.take() {
            let _ = guard.wait();
        }
    }
}

/// A shell in the child's group that kills the group when our end of its input closes. That
/// happens however we end, so not even `kill -9` leaves a hung engine behind.
fn start_guard(group: libc::pid_t) -> io::Result<Child> {
    Command::new("/bin/sh")
        .args(["-c", "read -r line; kill -s KILL 0"])
        .process_group(group)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
}

/// `poll` skips a negative descriptor.
fn descriptor(pipe: Option<&impl AsRawFd>) -> RawFd {
    pipe.map_or(-1, AsRawFd::as_raw_fd)
}

fn read_or_close(pipe: &mut Option<impl Read>, buffer: &mut [u8]) -> Option<usize> {
    match pipe.as_mut()?.read(buffer) {
        Ok(length) if length > 0 => return Some(length),
        Err(error) if error.kind() == ErrorKind::Interrupted => {}
        _ => *pipe = None,
    }
    None
}
