//! The protocol.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use super::{call, give, given, read, terminated, PlyforgeStatus};
use crate::attendant::SharedEngine;

/// The engine behind the protocol, with no process.
pub struct PlyforgeEngine(SharedEngine);

/// Gets each line of an answer, on the thread that called `plyforge_engine_execute`. The line lasts for this call only.
pub type PlyforgeReply = Option<extern "C" fn(line: *const c_char, context: *mut c_void)>;

#[no_mangle]
pub extern "C" fn plyforge_engine_new(engine: Option<&mut MaybeUninit<Box<PlyforgeEngine>>>) -> PlyforgeStatus {
    give(engine, || Ok(Box::new(PlyforgeEngine(SharedEngine::new()?))))
}

#[no_mangle]
pub extern "C" fn plyforge_engine_free(engine: Option<Box<PlyforgeEngine>>) {
    drop(engine);
}

/// Runs one line of the protocol to its end. While it does, only the line `stop` is taken, from any thread.
#[no_mangle]
pub unsafe extern "C" fn plyforge_engine_execute(
    engine: Option<&PlyforgeEngine>,
    line: *const c_char,
    reply: PlyforgeReply,
    context: *mut c_void,
) -> PlyforgeStatus {
    call(|| {
        // SAFETY: the caller gives a text or null.
        let line = given(unsafe { read(line) }?, "the line")?;
        given(engine, "the engine")?.0.execute(line, |answer| {
            if let Some((answer, reply)) = answer.zip(reply) {
                reply(terminated(&answer).as_ptr(), context);
            }
            true
        })
    })
}
