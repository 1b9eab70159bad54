//! Bagh-Chal solved: the generator, the file, and perfect play from it.

mod board;
mod code;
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

pub(crate) use folder::Folder;
pub(super) use play::answer;
pub(super) use teach::teach;

/// The default of the TablePath option.
pub(crate) fn default_folder() -> Option<String> {
    Folder::in_cache()?.0.into_os_string().into_string().ok()
}
