//! The searchers of the textbooks, to measure the main search against.

pub(super) mod best_reply;
pub(super) mod minimax;
pub(super) mod random;
