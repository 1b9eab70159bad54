//! A child in a process group of its own. So Ctrl-C reaches only us, and on Unix the engine behind a wrapper script
//! ends with the script.

use std::io;
use std::process::{Child, Command};

/// Dropping it ends the child.
pub(super) struct Group {
    pub child: Child,
    /// A shell in the group that kills it when our end of its input closes. That happens however we end, so not even
    /// `kill -9` leaves a hung engine behind.
    guard: Option<Child>,
}

impl Group {
    #[cfg(unix)]
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let child = command.process_group(0).spawn()?;
        let mut guard = Command::new("/bin/sh");
        guard
            .args(["-c", "trap '' HUP INT TERM; read -r line; kill -s KILL 0"])
            .process_group(child.id().cast_signed());
        Ok(Self { child, guard: guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok() })
    }

    #[cfg(not(unix))]
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NEW_PROCESS_GROUP);
        Ok(Self { child: command.spawn()?, guard: None })
    }

    pub fn kill(&mut self) {
        // The unreaped guard keeps the group's number from reuse.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        );
        let _ = self.child.kill();
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
        // A process that cannot be killed would never be reaped either.
        for process in std::iter::once(&mut self.child).chain(&mut self.guard) {
            let _ = process.kill().and_then(|()| process.wait());
        }
    }
}
