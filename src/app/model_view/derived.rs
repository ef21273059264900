//! A value that is worked out off the drawing thread, and again whenever what it depends on changes.

use egui::Context;

use crate::app::kit::job::Job;
use crate::progress::Progress;

pub struct Derived<Key, T> {
    /// What the latest job was started for.
    key: Option<Key>,
    job: Option<Job<T>>,
    value: Option<(Key, T)>,
}

impl<Key, T> Default for Derived<Key, T> {
    fn default() -> Self {
        Self { key: None, job: None, value: None }
    }
}

impl<Key: Clone + PartialEq + Send + Sync + 'static, T: Send + 'static> Derived<Key, T> {
    /// Starts `work` if the key has changed, and collects its result.
    pub fn follow(
        &mut self,
        ctx: &Context,
        key: &Key,
        work: impl FnOnce(&Key, &Progress) -> T + Send + 'static,
    ) {
        // A drag changes the key every frame, so then each job is let finish before the next starts.
        let must_wait = self.job.is_some() && ctx.dragged_id().is_some();
        if self.key.as_ref() != Some(key) && !must_wait {
            let key = key.clone();
            self.key = Some(key.clone());
            self.job = Some(Job::start_heavy(move |progress| work(&key, progress)));
        }
        if let Some(value) = Job::finished(&mut self.job, ctx) {
            self.value = self.key.clone().map(|key| (key, value));
            ctx.request_repaint();
        }
    }

    /// The latest value, which may be out of date.
    pub fn latest(&self) -> Option<&T> {
        self.value.as_ref().map(|(_, value)| value)
    }

    /// The value, if it is for this key.
    pub fn current(&self, key: &Key) -> Option<&T> {
        self.value.as_ref().filter(|(own, _)| own == key).map(|(_, value)| value)
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.job.as_ref().map(Job::progress)
    }

    /// Whether the latest job ended without a value.
    pub fn was_cancelled(&self) -> bool {
        self.job.is_none() && self.key.as_ref().is_some_and(|key| self.current(key).is_none())
    }
}
