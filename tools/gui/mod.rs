//! A board in the browser, served on loopback. `docs/gui.md` is the manual.

mod api;
mod engines;
mod frame;
mod page;
mod report;
pub(super) mod saved;
mod server;

use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

pub(super) use frame::picture;
pub(super) use report::Report;

use super::review::Launch;
use super::{import, warn};
use crate::Registry;

/// A browser keeps the game by address, so the port stays the same while it can.
const USUAL_PORT: u16 = 7483;

#[derive(clap::Args)]
pub(crate) struct GuiArguments {
    /// Games to open: a file in any known format, or a match's folder
    file: Option<PathBuf>,
    /// The port on 127.0.0.1, or 0 for any [default: 7483, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address, and do not open a browser
    #[arg(long)]
    no_open: bool,
    /// Another engine: its path, or words as for `match`, such as 'option.Threads=4'
    #[arg(long, value_name = "ENGINE")]
    engine: Option<String>,
}

impl GuiArguments {
    pub fn run(&self, registry: &Registry, output: &mut dyn Write) -> Result<ExitCode> {
        let given = self.file.as_deref().map(import::read_file).transpose()?;
        let api = api::Api::new(registry.clone(), Launch::read(self.engine.as_deref())?, given)?;
        let listen = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match self.port {
            Some(port) => listen(port).with_context(|| format!("cannot listen on port {port}"))?,
            None => listen(USUAL_PORT).or_else(|_| listen(0)).context("cannot listen on 127.0.0.1")?,
        };
        let address = format!("http://{}/", listener.local_addr()?);
        writeln!(output, "{address}")?;
        output.flush()?;
        if !self.no_open {
            // Some browsers return only when they are closed.
            std::thread::spawn(move || {
                if let Err(error) = open::that(&address) {
                    warn(format_args!("cannot open a browser ({error}); go to {address}"));
                }
            });
        }
        server::serve(listener, api)?;
        Ok(ExitCode::SUCCESS)
    }
}
