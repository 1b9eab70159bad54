//! A child's pipes, with a thread for each, so that none can block the caller.

use std::io::{self, Read, Write};
use std::process::Child;
use std::thread;
use std::time::Duration;

use crossbeam::channel::{self, Receiver, RecvTimeoutError, Sender};

/// Events that are read ahead. Beyond them a flooding child blocks on its pipe.
const BACKLOG: usize = 16;
/// A match may have thousands of these threads.
const STACK_BYTES: usize = 128 << 10;

pub(super) enum Event {
    Output(Vec<u8>),
    Diagnostics(Vec<u8>),
    OutputClosed,
}

pub(super) struct Pipes {
    input: Option<Sender<String>>,
    events: Receiver<Event>,
}

impl Pipes {
    pub fn of(child: &mut Child) -> io::Result<Self> {
        let (input, unsent) = channel::unbounded::<String>();
        let (sender, events) = channel::bounded(BACKLOG);
        if let Some(mut pipe) = child.stdin.take() {
            spawn(move || drop(unsent.iter().try_for_each(|text| pipe.write_all(text.as_bytes()))))?;
        }
        if let Some(pipe) = child.stdout.take() {
            let sender = sender.clone();
            spawn(move || {
                forward(pipe, Event::Output, &sender);
                let _ = sender.send(Event::OutputClosed);
            })?;
        }
        if let Some(pipe) = child.stderr.take() {
            spawn(move || forward(pipe, Event::Diagnostics, &sender))?;
        }
        Ok(Self { input: Some(input), events })
    }

    pub fn write(&self, text: &str) {
        if let Some(input) = &self.input {
            let _ = input.send(text.to_owned());
        }
    }

    /// What was written before still arrives.
    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// The channel is disconnected once both streams have ended.
    pub fn read(&self, timeout: Duration) -> Result<Event, RecvTimeoutError> {
        self.events.recv_timeout(timeout)
    }
}

fn spawn(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().stack_size(STACK_BYTES).spawn(work).map(drop)
}

fn forward(mut pipe: impl Read, event: fn(Vec<u8>) -> Event, events: &Sender<Event>) {
    let mut buffer = [0; 8192];
    loop {
        match pipe.read(&mut buffer) {
            Ok(length @ 1..) if events.send(event(buffer[..length].to_vec())).is_ok() => {}
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            _ => return,
        }
    }
}
