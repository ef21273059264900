//! The past of a world, as keyframes and the edits made between them.

use std::collections::VecDeque;
use std::time::Duration;

use super::{Edit, Snapshot};
use crate::sim::World;

/// The most memory that one world's keyframes take; the oldest go first. One is always kept, and a world
/// that is larger than this by itself gets no others: rewinding it replays from there.
pub const REWIND_BUDGET_BYTES: usize = 192 << 20;

/// A keyframe is made once replaying from the last would take this long...
const REPLAY_TIME: Duration = Duration::from_millis(20);
/// ...or, in a large world, this long for each megabyte, so that its history isn't only a few frames.
const REPLAY_TIME_PER_MEGABYTE: Duration = Duration::from_millis(20);

/// A keyframe and what followed it.
pub struct Segment<W: World> {
    pub start_frame: u64,
    /// The world at `start_frame`, before that frame's edits.
    pub keyframe: Snapshot<W>,
    /// Whether the keyframe was put there (a reset, an undo, another scene) and not reached by stepping.
    pub is_jump: bool,
    edits: Vec<Logged<W>>,
    replay_time: Duration,
    bytes: usize,
}

struct Logged<W: World> {
    frame: u64,
    edit: Edit<W>,
}

impl<W: World> Segment<W> {
    fn new(start_frame: u64, keyframe: Snapshot<W>, is_jump: bool) -> Self {
        let bytes = size_of::<Self>() + keyframe.scene.world.snapshot_bytes();
        Self { start_frame, keyframe, is_jump, edits: Vec::new(), replay_time: Duration::ZERO, bytes }
    }

    pub fn edits_at(&self, frame: u64) -> impl Iterator<Item = &Edit<W>> {
        let first = self.edits.partition_point(|logged| logged.frame < frame);
        self.edits[first..].iter().take_while(move |logged| logged.frame == frame).map(|logged| &logged.edit)
    }
}

pub struct Recording<W: World> {
    earlier: VecDeque<Segment<W>>,
    latest: Segment<W>,
}

impl<W: World> Recording<W> {
    pub fn new(start: Snapshot<W>) -> Self {
        Self { earlier: VecDeque::new(), latest: Segment::new(0, start, true) }
    }

    pub fn first_frame(&self) -> u64 {
        self.earlier.front().unwrap_or(&self.latest).start_frame
    }

    pub fn bytes(&self) -> usize {
        self.earlier.iter().chain([&self.latest]).map(|segment| segment.bytes).sum()
    }

    pub fn jumps(&self) -> impl Iterator<Item = u64> {
        let segments = self.earlier.iter().chain([&self.latest]).skip(1);
        segments.filter(|segment| segment.is_jump).map(|segment| segment.start_frame)
    }

    /// The last segment that starts at or before `frame`.
    pub fn segment_at(&self, frame: u64) -> &Segment<W> {
        if self.latest.start_frame <= frame {
            return &self.latest;
        }
        let later = self.earlier.partition_point(|segment| segment.start_frame <= frame);
        self.earlier.get(later.saturating_sub(1)).unwrap_or(&self.latest)
    }

    /// `payload_bytes` is memory that the edit holds on the heap.
    pub fn log(&mut self, frame: u64, edit: Edit<W>, payload_bytes: usize, took: Duration) {
        self.latest.edits.push(Logged { frame, edit });
        self.latest.bytes += size_of::<Logged<W>>() + payload_bytes;
        self.latest.replay_time += took;
    }

    /// Notes a newly stepped frame, and says whether a keyframe is due.
    ///
    /// Where keyframes fall depends on timing, but no result depends on them.
    pub fn stepped(&mut self, world: &W, took: Duration) -> bool {
        self.latest.replay_time += took;
        let megabytes = self.latest.bytes as f64 / 1e6;
        self.latest.replay_time >= REPLAY_TIME.max(REPLAY_TIME_PER_MEGABYTE.mul_f64(megabytes))
            && world.snapshot_bytes() <= REWIND_BUDGET_BYTES
    }

    pub fn keep(&mut self, frame: u64, keyframe: Snapshot<W>) {
        self.push(Segment::new(frame, keyframe, false));
    }

    pub fn jump(&mut self, frame: u64, to: Snapshot<W>) {
        self.push(Segment::new(frame, to, true));
    }

    /// Forgets everything after `frame`.
    pub fn cut_after(&mut self, frame: u64) {
        while self.latest.start_frame > frame
            && let Some(earlier) = self.earlier.pop_back()
        {
            self.latest = earlier;
        }
        self.latest.edits.retain(|logged| logged.frame <= frame);
    }

    fn push(&mut self, segment: Segment<W>) {
        let finished = std::mem::replace(&mut self.latest, segment);
        // No frame leads into a segment that the next one replaces at once.
        if finished.start_frame < self.latest.start_frame {
            self.earlier.push_back(finished);
        }
        let mut bytes = self.bytes();
        while bytes > REWIND_BUDGET_BYTES
            && let Some(oldest) = self.earlier.pop_front()
        {
            bytes -= oldest.bytes;
        }
    }
}
