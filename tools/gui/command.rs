//! The `gui` command, which serves the page on loopback.

use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use parking_lot::Mutex;

use super::Api;
use super::engines::Engines;
use super::secret::{self, Secret};
use super::server::{self, Door};
use crate::Registry;
use crate::process::system;
use crate::tools::review::Launch;
use crate::tools::{import, warn};

/// A browser keeps the game by address, so the port stays the same while it can.
const USUAL_PORT: u16 = 7483;
/// How long a browser may take to start.
const BROWSER_PATIENCE: Duration = Duration::from_secs(120);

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
        let engines = Engines::start(Launch::read(self.engine.as_deref())?)?;
        let api = Api::new(registry.clone(), Box::new(engines), system::host().clock, given);
        let listen = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match self.port {
            Some(port) => listen(port).with_context(|| format!("cannot listen on port {port}"))?,
            None => listen(USUAL_PORT).or_else(|_| listen(0)).context("cannot listen on 127.0.0.1")?,
        };
        let (port, secret) = (listener.local_addr()?.port(), Secret::obtain()?);
        let address = secret.address(port);
        writeln!(output, "{address}")?;
        output.flush()?;
        let door = Arc::new(Door { port, secret, signpost: Mutex::new(None) });
        if !self.no_open {
            let door = Arc::clone(&door);
            // Some browsers return only when they are closed.
            std::thread::spawn(move || {
                match open_browser(&door, &address) {
                    Ok(()) => std::thread::sleep(BROWSER_PATIENCE),
                    Err(error) => warn(format_args!("cannot open a browser ({error}); go to the address above")),
                }
                door.signpost.lock().take();
            });
        }
        server::serve(listener, door, api)?;
        Ok(ExitCode::SUCCESS)
    }
}

fn open_browser(door: &Door, address: &str) -> Result<()> {
    let path = door.signpost.lock().insert(secret::signpost(address)?).to_path_buf();
    Ok(open::that(path)?)
}
