//! A child's pipes where there is no `poll`: a thread for each, so that none can block the caller.

use std::io::{self, Read, Write};
use std::process::{Child, Command};
use std::thread;
use std::time::Duration;

use crossbeam::channel::{self, Receiver, RecvTimeoutError, Sender};

use super::Event;

/// Chunks read ahead. Beyond them a flooding child blocks on its pipe.
const BACKLOG: usize = 16;

struct Chunk {
    is_output: bool,
    bytes: Vec<u8>,
}

pub(super) struct Pipes {
    input: Option<Sender<Vec<u8>>>,
    chunks: Receiver<Chunk>,
    current: Vec<u8>,
}

impl Pipes {
    pub(super) fn spawn(mut command: Command) -> io::Result<(Child, Self)> {
        let mut child = command.spawn()?;
        let (input, unsent) = channel::unbounded::<Vec<u8>>();
        let (sender, chunks) = channel::bounded(BACKLOG);
        if let Some(mut pipe) = child.stdin.take() {
            thread::spawn(move || unsent.iter().try_for_each(|bytes| pipe.write_all(&bytes)));
        }
        forward(child.stdout.take(), true, sender.clone());
        forward(child.stderr.take(), false, sender);
        Ok((child, Self { input: Some(input), chunks, current: Vec::new() }))
    }

    pub(super) fn write(&mut self, bytes: &[u8]) {
        if let Some(input) = &self.input {
            let _ = input.send(bytes.to_vec());
        }
    }

    pub(super) fn close_input(&mut self) {
        self.input = None;
    }

    pub(super) fn read(&mut self, timeout: Duration) -> Event<'_> {
        match self.chunks.recv_timeout(timeout) {
            Ok(Chunk { is_output, bytes }) => {
                self.current = bytes;
                if is_output { Event::Output(&self.current) } else { Event::Diagnostics(&self.current) }
            }
            Err(RecvTimeoutError::Timeout) => Event::Nothing,
            Err(RecvTimeoutError::Disconnected) => Event::Closed,
        }
    }
}

fn forward(pipe: Option<impl Read + Send + 'static>, is_output: bool, chunks: Sender<Chunk>) {
    let Some(mut pipe) = pipe else { return };
    thread::spawn(move || {
        let mut buffer = [0; 8192];
        while let Ok(length @ 1..) = pipe.read(&mut buffer) {
            if chunks.send(Chunk { is_output, bytes: buffer[..length].to_vec() }).is_err() {
                break;
            }
        }
    });
}
