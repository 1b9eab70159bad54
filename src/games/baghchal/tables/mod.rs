//! Bagh-Chal solved: the generator, the file, and perfect play from it.

mod board;
mod code;
mod command;
mod counts;
mod error;
mod folder;
mod format;
mod generate;
mod layout;
mod parallel;
mod play;
mod probe;
mod subsets;
mod teach;
#[cfg(test)]
mod tests;
mod variant;
mod verify;
mod window;

pub(super) use command::TABLES;
pub(super) use play::answer;
pub(super) use teach::teach;
