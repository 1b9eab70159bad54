//! What searches keep from one move to the next, within the Hash option.

use std::alloc::{Layout, alloc_zeroed};
use std::any::Any;
use std::sync::atomic::AtomicU64;

use super::transposition::TranspositionTable;
use crate::game::{InputError, refuse};

/// The size of a huge page. Memory aligned to it spares the processor most address look-ups.
const ALIGNMENT: usize = 2 << 20;

/// One block of words that serves as the table or as a tree, and the small things that go with either.
pub struct Memory {
    allocation: Box<[AtomicU64]>,
    /// Where the aligned words lie in the allocation.
    used: std::ops::Range<usize>,
    contents: Contents,
    searches: u8,
    notes: Option<Box<dyn Any + Send>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Contents {
    /// The system has not handed out the pages yet.
    Untouched,
    Zeros,
    Table,
    Tree,
}

impl Memory {
    /// Takes no time, since the system hands out the pages when they are first touched.
    pub(crate) fn new(mebibytes: usize) -> Result<Self, InputError> {
        let bytes = mebibytes.max(1).saturating_mul(1 << 20);
        let Some(allocation) = zeroed_words(bytes.saturating_add(ALIGNMENT) / 8) else {
            refuse!("{mebibytes} MiB of memory cannot be had");
        };
        let start = allocation.as_ptr().addr().wrapping_neg() % ALIGNMENT / 8;
        let used = start..start + bytes / 8;
        ask_for_huge_pages(&allocation[used.clone()]);
        Ok(Self { allocation, used, contents: Contents::Untouched, searches: 0, notes: None })
    }

    /// Forgets all that searches have learned. It also spares the next search the wait for untouched pages.
    pub fn clear(&mut self) {
        if self.contents != Contents::Zeros {
            self.allocation[self.used.clone()].fill_with(AtomicU64::default);
        }
        (self.contents, self.searches, self.notes) = (Contents::Zeros, 0, None);
    }

    /// Like [`Self::clear`], but leaves untouched pages alone.
    pub fn forget(&mut self) {
        if self.contents != Contents::Untouched {
            self.clear();
        }
    }

    /// The table for a new search, and whatever else the searcher left here last time.
    pub(super) fn table_with<T: Default + Send + 'static>(&mut self) -> (TranspositionTable<'_>, &mut T) {
        // What a tree leaves behind fails the table's check like any torn entry, so there is no need to clear it.
        if self.contents == Contents::Tree {
            self.notes = None;
        }
        (self.contents, self.searches) = (Contents::Table, self.searches.wrapping_add(1));
        (TranspositionTable::new(&self.allocation[self.used.clone()], self.searches), notes_as(&mut self.notes))
    }

    /// The raw words, and the searcher's notes on what they hold. With default notes they may hold anything.
    pub fn tree_with<T: Default + Send + 'static>(&mut self) -> (&[AtomicU64], &mut T) {
        if self.contents != Contents::Tree {
            (self.contents, self.notes) = (Contents::Tree, None);
        }
        (&self.allocation[self.used.clone()], notes_as(&mut self.notes))
    }
}

fn notes_as<T: Default + Send + 'static>(notes: &mut Option<Box<dyn Any + Send>>) -> &mut T {
    notes.take_if(|notes| !notes.is::<T>());
    notes.get_or_insert_with(|| Box::<T>::default()).downcast_mut().expect("notes of another type were just dropped")
}

/// Unlike `vec!`, this survives a refusal and leaves the pages untouched.
fn zeroed_words(count: usize) -> Option<Box<[AtomicU64]>> {
    let layout = Layout::array::<AtomicU64>(count).ok().filter(|layout| layout.size() > 0)?;
    // SAFETY: the layout is not empty.
    #[expect(clippy::cast_ptr_alignment, reason = "the layout is that of the words")]
    let start = unsafe { alloc_zeroed(layout) }.cast::<AtomicU64>();
    // SAFETY: the global allocator gave this block for exactly this slice, and zero is a valid `AtomicU64`.
    (!start.is_null()).then(|| unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(start, count)) })
}

#[cfg(target_os = "linux")]
fn ask_for_huge_pages(words: &[AtomicU64]) {
    // SAFETY: the range is ours, and this advice changes no contents. A refusal only costs speed.
    unsafe { libc::madvise(words.as_ptr().cast_mut().cast(), size_of_val(words), libc::MADV_HUGEPAGE) };
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages(_words: &[AtomicU64]) {}
