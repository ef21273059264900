//! Long work, kept off the drawing thread.

use std::sync::LazyLock;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::task::Poll;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::progress::Progress;

/// The worlds step on rayon's own threads, and must never wait there behind a large file.
static HEAVY_THREADS: LazyLock<Option<ThreadPool>> = LazyLock::new(|| ThreadPoolBuilder::new().build().ok());

/// Work on its own thread. Dropping the job cancels it.
pub struct Job<T> {
    progress: Progress,
    result: Receiver<T>,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce(&Progress) -> T + Send + 'static) -> Self {
        let (sender, result) = mpsc::channel();
        let progress = Progress::default();
        let shared = progress.clone();
        // If no thread can be had, the sender is dropped and the job ends with no result.
        let _ = std::thread::Builder::new().spawn(move || drop(sender.send(work(&shared))));
        Self { progress, result }
    }

    /// For work that spreads over all cores for a long time.
    pub fn start_heavy(work: impl FnOnce(&Progress) -> T + Send + 'static) -> Self {
        Self::start(|progress| match &*HEAVY_THREADS {
            Some(threads) => threads.install(|| work(progress)),
            None => work(progress),
        })
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Takes the result of the job in `slot` once there is one, and keeps frames coming until it shows.
    ///
    /// A job that has ended or was cancelled is removed from the slot.
    pub fn finished(slot: &mut Option<Self>, ctx: &egui::Context) -> Option<T> {
        let job = slot.as_ref()?;
        ctx.request_repaint();
        let Poll::Ready(result) = job.poll() else { return None };
        *slot = None;
        result
    }

    /// Waits for the result for no longer than `patience`. Quick work then shows in the frame that asked.
    pub fn finished_within(
        slot: &mut Option<Self>,
        patience: std::time::Duration,
        ctx: &egui::Context,
    ) -> Option<T> {
        match slot.as_ref()?.result.recv_timeout(patience) {
            Ok(result) => slot.take().map(|_| result),
            Err(_) => Self::finished(slot, ctx),
        }
    }

    /// Blocks until the work has ended.
    pub fn wait(self) -> Option<T> {
        self.result.recv().ok()
    }

    fn poll(&self) -> Poll<Option<T>> {
        match self.result.try_recv() {
            _ if self.progress.check().is_err() => Poll::Ready(None),
            Err(TryRecvError::Empty) => Poll::Pending,
            ended => Poll::Ready(ended.ok()),
        }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
