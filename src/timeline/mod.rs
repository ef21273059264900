//! The frame clock, the command log, rewind and undo.
//!
//! Frames are numbered as they are played, and a reset, an undo or another scene is a jump within that
//! numbering, so rewinding crosses them too. Playing on after a rewind repeats the recorded edits, until a
//! new edit takes another course.

mod clock;
mod playback;
mod recording;
mod undo;

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use clock::FRAME_RATE;
use clock::FrameClock;
pub use playback::Stepped;
pub use recording::REWIND_BUDGET_BYTES;
use recording::Recording;
use undo::{Checkpoint, UndoStacks};
pub use undo::{Direction, UNDO_BUDGET_BYTES, Undo};

use crate::scene::Scene;
use crate::sim::{Refusal, Stepping, World};

/// Edits of one name that are closer than this in real time merge into one undo step.
const MERGE_WINDOW_S: f64 = 1.0;

/// A change to a world that is logged and can be replayed.
#[derive(Clone, Debug)]
pub enum Edit<W: World> {
    Command(W::Command),
    Stepping(Stepping),
}

impl<W: World> Edit<W> {
    fn apply_to(&self, world: &mut W) -> Result<(), Refusal> {
        match self {
            Self::Command(command) => world.apply(command),
            Self::Stepping(stepping) => {
                world.set_stepping(*stepping);
                Ok(())
            }
        }
    }
}

/// A world with its past. Every change that the window makes to a world goes through here.
pub struct Timeline<W: World> {
    pub paused: bool,
    /// Frames stepped for each tick of the clock. It changes no result.
    pub speed: f64,
    scene: Scene<W>,
    /// What Reset leads to.
    start: Arc<Scene<W>>,
    frame: u64,
    /// While rewound: the furthest that play has reached.
    head: Option<Head<W>>,
    /// The frame that a rewind is still on its way to.
    seeking: Option<u64>,
    clock: FrameClock,
    recording: Recording<W>,
    stacks: UndoStacks<W>,
    seconds_since_edit: f64,
    edit_count: u64,
    last_edit_frame: u64,
    step_time: Duration,
}

struct Head<W> {
    frame: u64,
    snapshot: Snapshot<W>,
}

/// A moment that can be returned to.
#[derive(Clone)]
struct Snapshot<W> {
    scene: Arc<Scene<W>>,
    /// What Reset led to at that moment.
    start: Arc<Scene<W>>,
}

impl<W> Snapshot<W> {
    fn at_start(start: &Arc<Scene<W>>) -> Self {
        Self { scene: start.clone(), start: start.clone() }
    }
}

impl<W: World> Timeline<W> {
    pub fn new(scene: Scene<W>) -> Self {
        let start = Arc::new(scene.clone());
        Self {
            paused: false,
            speed: 1.0,
            scene,
            recording: Recording::new(Snapshot::at_start(&start)),
            start,
            frame: 0,
            head: None,
            seeking: None,
            clock: FrameClock::default(),
            stacks: UndoStacks::new(),
            seconds_since_edit: f64::INFINITY,
            edit_count: 0,
            last_edit_frame: 0,
            step_time: Duration::ZERO,
        }
    }

    pub fn scene(&self) -> &Scene<W> {
        &self.scene
    }

    pub fn world(&self) -> &W {
        &self.scene.world
    }

    /// The scene as it was opened.
    pub fn start(&self) -> &Arc<Scene<W>> {
        &self.start
    }

    /// The frame that the world is at.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// The frames that can be rewound to.
    pub fn frames(&self) -> RangeInclusive<u64> {
        self.recording.first_frame()..=self.head.as_ref().map_or(self.frame, |head| head.frame)
    }

    pub fn is_rewound(&self) -> bool {
        self.head.is_some()
    }

    /// While rewound to before an edit: the furthest scene, which has all of the user's work.
    pub fn work_ahead(&self) -> Option<&Scene<W>> {
        self.head.as_ref().filter(|_| self.frame < self.last_edit_frame).map(|head| &*head.snapshot.scene)
    }

    /// The frames at which a reset, an undo or another scene took the world's place.
    pub fn jumps(&self) -> impl Iterator<Item = u64> {
        self.recording.jumps()
    }

    /// Counts every edit, undo, reset and opened scene.
    pub fn edit_count(&self) -> u64 {
        self.edit_count
    }

    /// Whether the user has done anything that undo knows of.
    pub fn has_been_edited(&self) -> bool {
        self.stacks.label(Direction::Undo).or(self.stacks.label(Direction::Redo)).is_some()
    }

    pub fn rewind_bytes(&self) -> usize {
        self.recording.bytes()
    }

    /// Applies an edit now. A refused one changes nothing.
    pub fn edit(&mut self, edit: Edit<W>, undo: Undo) -> Result<(), Refusal> {
        let continues = |label| {
            self.seconds_since_edit < MERGE_WINDOW_S
                && !self.is_rewound()
                && self.stacks.label(Direction::Undo) == Some(label)
        };
        let before = match undo {
            Undo::Merge(label) if continues(label) => None,
            Undo::Step(label) | Undo::Merge(label) => Some(self.checkpoint(label)),
            Undo::Skip => None,
        };
        let (started, bytes_before) = (Instant::now(), self.world().snapshot_bytes());
        edit.apply_to(&mut self.scene.world)?;
        let (took, grown_bytes) =
            (started.elapsed(), self.world().snapshot_bytes().saturating_sub(bytes_before));
        self.take_new_course(before);
        self.recording.log(self.frame, edit, grown_bytes, took);
        if undo != Undo::Skip {
            self.seconds_since_edit = 0.0;
        }
        Ok(())
    }

    /// Keeps the next edit from merging with the last.
    pub fn end_undo_step(&mut self) {
        self.seconds_since_edit = f64::INFINITY;
    }

    /// Puts another scene in this one's place. Undo brings this one back.
    pub fn open(&mut self, scene: Scene<W>) {
        self.take_new_course(Some(self.checkpoint("Open scene")));
        self.jump_to(Snapshot::at_start(&Arc::new(scene)));
    }

    /// Goes back to the scene as it was opened, keeping the method and substeps, to compare runs.
    pub fn reset(&mut self) {
        let stepping = self.world().stepping();
        self.take_new_course(Some(self.checkpoint("Reset")));
        self.jump_to(Snapshot::at_start(&self.start));
        if let Ok(kept) =
            self.world().stepping().with(Some(stepping.method()), Some(stepping.substeps()), None)
        {
            self.scene.world.set_stepping(kept);
            self.recording.log(self.frame, Edit::Stepping(kept), 0, Duration::ZERO);
        }
    }

    /// The name of what [`Timeline::take_back`] would undo or redo.
    pub fn undo_label(&self, direction: Direction) -> Option<&'static str> {
        self.stacks.label(direction)
    }

    /// Undo returns to the moment before the last edit; redo to the moment of that undo.
    pub fn take_back(&mut self, direction: Direction) {
        let Some(label) = self.stacks.label(direction) else { return };
        // Redo must not bring back less than there was, so a rewound world is put aside at its furthest.
        let present = match self.cut_future() {
            Some(head) => Checkpoint { label, snapshot: head.snapshot },
            None => self.checkpoint(label),
        };
        if let Some(checkpoint) = self.stacks.exchange(direction, present) {
            self.count_edit();
            self.jump_to(checkpoint.snapshot);
        }
    }

    fn checkpoint(&self, label: &'static str) -> Checkpoint<W> {
        Checkpoint { label, snapshot: self.snapshot() }
    }

    fn snapshot(&self) -> Snapshot<W> {
        Snapshot { scene: Arc::new(self.scene.clone()), start: self.start.clone() }
    }

    fn restore(&mut self, snapshot: Snapshot<W>) {
        self.scene = Arc::unwrap_or_clone(snapshot.scene);
        self.start = snapshot.start;
    }

    /// Drops any recorded future, which becomes an undo step so that it isn't lost.
    fn take_new_course(&mut self, before: Option<Checkpoint<W>>) {
        if let Some(head) = self.cut_future() {
            self.stacks.push(Checkpoint { label: "Rewind", snapshot: head.snapshot });
        }
        if let Some(before) = before {
            self.stacks.push(before);
        }
        self.count_edit();
    }

    fn count_edit(&mut self) {
        self.edit_count += 1;
        self.last_edit_frame = self.frame;
    }

    fn cut_future(&mut self) -> Option<Head<W>> {
        self.seeking = None;
        let head = self.head.take()?;
        self.recording.cut_after(self.frame);
        Some(head)
    }

    fn jump_to(&mut self, snapshot: Snapshot<W>) {
        self.restore(snapshot.clone());
        self.recording.jump(self.frame, snapshot);
        self.end_undo_step();
    }
}
