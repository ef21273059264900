//! How long work reports its progress and learns that it is no longer wanted.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

/// A handle shared by a piece of long work and whoever waits for it.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    share_bits: AtomicU32,
    cancelled: AtomicBool,
    notes: Mutex<Vec<String>>,
}

/// The work was stopped on request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

impl Progress {
    /// Records the share that is done, from 0 to 1, and says whether to go on.
    pub fn report(&self, share: f32) -> Result<(), Cancelled> {
        self.0.share_bits.store(share.to_bits(), Relaxed);
        self.check()
    }

    /// Says whether to go on.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.0.cancelled.load(Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    /// The share last reported.
    pub fn share(&self) -> f32 {
        f32::from_bits(self.0.share_bits.load(Relaxed))
    }

    /// Leaves word of something that the user should know although the work succeeds.
    pub fn note(&self, note: String) {
        self.0.notes.lock().unwrap_or_else(PoisonError::into_inner).push(note);
    }

    /// The notes left since the last call.
    pub fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut self.0.notes.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Makes every later `report` and `check` fail.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }
}
