//! Moving along a timeline: playing, single frames and rewinding.

use std::time::{Duration, Instant};

use super::{Head, Snapshot, Timeline};
use crate::sim::{Diverged, World};

/// A frame that has just been played.
pub struct Stepped<'a, W: World> {
    pub frame: u64,
    pub world: &'a W,
    pub events: &'a [W::Event],
}

impl<W: World> Timeline<W> {
    /// Lets `real_seconds` pass: steps the frames that fall due, or goes on with a rewind.
    ///
    /// It stops after about `budget` of work and drops the frames left over, which slows simulated time
    /// and changes no result. If the world diverges, it is paused at its last good state.
    pub fn advance(
        &mut self,
        real_seconds: f64,
        budget: Duration,
        mut watch: impl FnMut(Stepped<W>),
    ) -> Result<(), Diverged> {
        self.seconds_since_edit += real_seconds;
        if self.seeking.is_some() {
            self.continue_seeking(budget);
            return Ok(());
        }
        if self.paused {
            return Ok(());
        }
        let started = Instant::now();
        let due = self.clock.frames_due(real_seconds, self.speed);
        let mut simulated_frames = 0.0;
        for _ in 0..due {
            simulated_frames += self.play_frame(&mut watch)?;
            if started.elapsed() > budget {
                break;
            }
        }
        self.clock.record(if due == 0 { 1.0 } else { simulated_frames / f64::from(due) }, real_seconds);
        Ok(())
    }

    /// Steps exactly one frame, paused or not.
    pub fn step_frame(&mut self, mut watch: impl FnMut(Stepped<W>)) -> Result<(), Diverged> {
        self.continue_seeking(Duration::MAX);
        self.play_frame(&mut watch).map(drop)
    }

    /// Sets out for a recorded frame. [`Timeline::advance`] gets there, within its budget each time.
    pub fn seek(&mut self, frame: u64) {
        let frames = self.frames();
        let target = frame.clamp(*frames.start(), *frames.end());
        if target < self.frame && self.head.is_none() {
            self.head = Some(Head { frame: self.frame, snapshot: self.snapshot() });
        }
        if target < self.frame || self.recording.segment_at(target).start_frame > self.frame {
            self.restore_keyframe_before(target);
        }
        self.seeking = Some(target);
    }

    /// The frame that a rewind is still on its way to.
    pub fn seeking(&self) -> Option<u64> {
        self.seeking
    }

    /// How far drawing is from the frame before (0) to the latest (1).
    pub fn blend(&self) -> f64 {
        if self.paused || self.seeking.is_some() { 1.0 } else { self.clock.blend() }
    }

    /// The share of the chosen speed that the machine manages.
    pub fn kept_up(&self) -> f64 {
        self.clock.kept_up()
    }

    /// What stepping one frame has cost lately.
    pub fn step_time(&self) -> Duration {
        self.step_time
    }

    fn continue_seeking(&mut self, budget: Duration) {
        let started = Instant::now();
        while self.seeking.is_some_and(|target| self.frame < target) {
            // These frames were stepped before, so they can't diverge now.
            if self.play_frame(&mut |_| ()).is_err() {
                break;
            }
            if started.elapsed() > budget {
                return;
            }
        }
        self.seeking = None;
    }

    /// Returns the share of the frame's time that was simulated.
    fn play_frame(&mut self, watch: &mut impl FnMut(Stepped<W>)) -> Result<f64, Diverged> {
        let (start_time, frame_time) = (self.world().time(), self.world().stepping().frame_time());
        let (started, mut events) = (Instant::now(), Vec::new());
        if let Err(diverged) = self.scene.world.step_to(start_time + frame_time, &mut events) {
            self.return_to_last_good_frame();
            return Err(diverged);
        }
        let took = started.elapsed();
        let share = ((self.world().time() - start_time) / frame_time).clamp(0.0, 1.0);
        self.step_time = self.step_time.mul_f64(0.95) + took.mul_f64(0.05);
        self.frame += 1;
        if self.is_rewound() {
            let segment = self.recording.segment_at(self.frame);
            if segment.is_jump && segment.start_frame == self.frame {
                self.restore(segment.keyframe.clone());
            }
            self.repeat_edits();
        } else if self.recording.stepped(&self.scene.world, took) {
            self.recording.keep(self.frame, self.snapshot());
        }
        watch(Stepped { frame: self.frame, world: self.world(), events: &events });
        Ok(share)
    }

    fn return_to_last_good_frame(&mut self) {
        self.paused = true;
        let last_good = self.frame;
        self.restore_keyframe_before(last_good);
        if self.frame < last_good {
            // Nothing can ask for this head's snapshot before the replay below has reached it.
            self.head.get_or_insert(Head { frame: last_good, snapshot: Snapshot::at_start(&self.start) });
            self.seeking = Some(last_good);
            self.continue_seeking(Duration::MAX);
        }
    }

    fn restore_keyframe_before(&mut self, frame: u64) {
        let segment = self.recording.segment_at(frame);
        self.frame = segment.start_frame;
        self.restore(segment.keyframe.clone());
        self.repeat_edits();
    }

    /// Finishes arriving at a recorded frame.
    fn repeat_edits(&mut self) {
        for edit in self.recording.segment_at(self.frame).edits_at(self.frame) {
            // Only accepted edits are logged, and this is the very world that accepted them.
            let _ = edit.apply_to(&mut self.scene.world);
        }
        self.head.take_if(|head| head.frame == self.frame);
    }
}
