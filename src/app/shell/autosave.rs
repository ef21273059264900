//! Keeps both worlds on disk, and brings back those of the last start.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use egui::Context;

use super::{App, on_pane};
use crate::app::kit::job::Job;
use crate::app::pane::{Pane, View};
use crate::scene::{SceneError, WorldKind, files};

const INTERVAL_SECONDS: f64 = 60.0;

pub struct Autosave {
    /// Whether the menu bar offers the earlier work.
    pub is_offering: bool,
    slots: [Slot; 2],
    seconds_since_save: f64,
}

/// One world's files.
struct Slot {
    kind: WorldKind,
    last: PathBuf,
    /// Where an earlier start's work is put before `last` is first replaced.
    previous: PathBuf,
    earlier_work: EarlierWork,
    saved: Option<Moment>,
    writing: Option<Job<Written>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum EarlierWork {
    None,
    InLast,
    InPrevious,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Moment {
    frame: u64,
    edit_count: u64,
}

struct Written {
    earlier_work: EarlierWork,
    outcome: Result<(), SceneError>,
}

impl Autosave {
    pub fn new(folder: &Path) -> Self {
        let slots = WorldKind::ALL.map(|kind| {
            let [last, previous] =
                ["last", "previous"].map(|age| folder.join(format!("{age}-{}.toml", kind.key())));
            let earlier_work = if last.is_file() { EarlierWork::InLast } else { EarlierWork::None };
            Slot { kind, last, previous, earlier_work, saved: None, writing: None }
        });
        let mut autosave = Self { is_offering: false, slots, seconds_since_save: 0.0 };
        autosave.is_offering = autosave.has_earlier_work();
        autosave
    }

    pub fn has_earlier_work(&self) -> bool {
        self.slots.iter().any(|slot| slot.earlier_work != EarlierWork::None)
    }
}

impl Slot {
    /// Starts writing the world, unless it is saved already or would replace real work with none.
    fn save<V: View>(&mut self, ctx: &Context, pane: &mut Pane<V>) {
        let timeline = pane.timeline();
        let now = Moment { frame: timeline.frame(), edit_count: timeline.edit_count() };
        let is_unused = !timeline.has_been_edited() && self.earlier_work == EarlierWork::InLast;
        if is_unused || self.saved == Some(now) || self.writing.is_some() {
            return;
        }
        self.saved = Some(now);
        let scene = timeline.work_ahead().cloned().unwrap_or_else(|| pane.scene(ctx));
        let (last, previous) = (self.last.clone(), self.previous.clone());
        let mut earlier_work = self.earlier_work;
        self.writing = Some(Job::start(move |_| {
            let mut write = || {
                if earlier_work == EarlierWork::InLast && last.exists() {
                    files::fill_atomically(&previous, |copy| {
                        io::copy(&mut File::open(&last)?, copy).map(drop)
                    })?;
                    earlier_work = EarlierWork::InPrevious;
                }
                files::make_folder_for(&last)?;
                scene.save(&last)
            };
            let outcome = write();
            Written { earlier_work, outcome }
        }));
    }

    fn note(&mut self, written: Option<Written>) -> Option<SceneError> {
        let written = written?;
        self.earlier_work = written.earlier_work;
        written.outcome.err()
    }

    fn wait(&mut self) -> Option<SceneError> {
        let written = self.writing.take()?.wait();
        self.note(written)
    }
}

impl App {
    /// Saves every minute, and when the window is about to fall idle, since no clock runs then.
    pub(super) fn tend_autosave(&mut self, ctx: &Context, seconds: f64) {
        let Some(autosave) = &mut self.autosave else { return };
        autosave.seconds_since_save += seconds;
        let is_due = autosave.seconds_since_save >= INTERVAL_SECONDS || !ctx.has_requested_repaint();
        if is_due {
            autosave.seconds_since_save = 0.0;
        }
        for slot in &mut autosave.slots {
            on_pane!(self, slot.kind, |pane| {
                if is_due {
                    slot.save(ctx, pane);
                }
                let written = Job::finished(&mut slot.writing, ctx);
                if let Some(error) = slot.note(written) {
                    pane.notices.problem(error);
                }
            });
        }
    }

    pub(super) fn autosave_and_wait(&mut self, ctx: &Context) -> Vec<SceneError> {
        let mut problems = Vec::new();
        for slot in self.autosave.iter_mut().flat_map(|autosave| &mut autosave.slots) {
            slot.wait();
            // An earlier write may have failed, so the world is written whether or not it has changed.
            slot.saved = None;
            on_pane!(self, slot.kind, |pane| slot.save(ctx, pane));
            problems.extend(slot.wait());
        }
        problems
    }

    pub(super) fn restore_earlier_work(&mut self) {
        let Some(autosave) = &mut self.autosave else { return };
        autosave.is_offering = false;
        for slot in &mut autosave.slots {
            // A write that is under way may be moving the very file that is wanted.
            slot.wait();
            match slot.earlier_work {
                EarlierWork::None => {}
                EarlierWork::InLast => self.documents.restore(slot.last.clone()),
                EarlierWork::InPrevious => self.documents.restore(slot.previous.clone()),
            }
        }
    }
}
