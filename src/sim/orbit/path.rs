//! Where a body has been or will be: one type for trails and for predictions.

use std::collections::{BTreeMap, VecDeque};
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::DVec3;

use super::State;
use crate::sim::BodyId;

/// Samples are stored in chunks, so that snapshots share all but the last.
const CHUNK: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub time: f64,
    pub state: State,
    pub acceleration: DVec3,
}

impl Sample {
    /// The quintic that has the position, velocity and acceleration of both samples.
    pub fn towards(&self, next: &Self, time: f64) -> State {
        let span = next.time - self.time;
        if span <= 0.0 {
            return next.state;
        }
        let (State { position, velocity }, acceleration) = (self.state, self.acceleration);
        let (elapsed, s) = (time - self.time, (time - self.time) / span);
        // What is left to make up at the far end after a parabola from this one, as speeds.
        let short = (next.state.position - position) / span - velocity - acceleration * (0.5 * span);
        let slow = next.state.velocity - velocity - acceleration * span;
        let weak = (next.acceleration - acceleration) * span;
        let cubic = short * 10.0 - slow * 4.0 + weak * 0.5;
        let quartic = slow * 7.0 - short * 15.0 - weak;
        let quintic = short * 6.0 - slow * 3.0 + weak * 0.5;
        let bend = (cubic + (quartic + quintic * s) * s) * (s * s);
        State::new(
            position + (velocity + acceleration * (0.5 * elapsed) + bend) * elapsed,
            velocity
                + acceleration * elapsed
                + (cubic * 3.0 + (quartic * 4.0 + quintic * (5.0 * s)) * s) * (s * s),
        )
    }
}

/// An addition to a path.
#[derive(Clone, Copy, Debug)]
pub(super) enum Mark {
    Keep(Sample),
    /// The present, which stands only until the next mark.
    Head(Sample),
}

/// Time-stamped states that interpolate smoothly.
///
/// The samples are as dense as the motion needs, whatever the frame time, but far too sparse to join with
/// straight lines: subdivide between them with [`Sample::towards`]. At a burn, two have the same time.
#[derive(Clone, Debug)]
pub struct Path {
    /// All but the last are full.
    chunks: Arc<VecDeque<Arc<Vec<Sample>>>>,
    head: Option<Sample>,
    /// Past this many samples, the oldest are dropped.
    capacity: usize,
}

impl Path {
    pub(super) fn new(first: Sample, capacity: usize) -> Self {
        Self { chunks: Arc::new([Arc::new(vec![first])].into()), head: None, capacity }
    }

    /// Oldest first; there is always at least one.
    pub fn samples(&self) -> impl DoubleEndedIterator<Item = &Sample> + Clone {
        self.chunks.iter().flat_map(|chunk| chunk.iter()).chain(&self.head)
    }

    pub fn sample_count(&self) -> usize {
        let last = self.chunks.len() - 1;
        last * CHUNK + self.chunks[last].len() + usize::from(self.head.is_some())
    }

    pub fn first(&self) -> &Sample {
        &self.chunks[0][0]
    }

    pub fn last(&self) -> &Sample {
        self.head.as_ref().unwrap_or_else(|| self.last_kept())
    }

    pub(super) fn last_kept(&self) -> &Sample {
        let chunk = &self.chunks[self.chunks.len() - 1];
        &chunk[chunk.len() - 1]
    }

    pub fn span(&self) -> RangeInclusive<f64> {
        self.first().time..=self.last().time
    }

    /// `None` outside the path's span. At a burn, the state after it.
    pub fn state_at(&self, time: f64) -> Option<State> {
        if !self.span().contains(&time) {
            return None;
        }
        let number = self.chunks.partition_point(|chunk| chunk[0].time <= time) - 1;
        let chunk = &self.chunks[number];
        let after = chunk.partition_point(|sample| sample.time <= time);
        let next = chunk.get(after).or_else(|| Some(&self.chunks.get(number + 1)?[0])).or(self.head.as_ref());
        let before = &chunk[after - 1];
        Some(next.map_or(before.state, |next| before.towards(next, time)))
    }

    pub(super) fn mark(&mut self, mark: Mark) {
        let (Mark::Keep(mut sample) | Mark::Head(mut sample)) = mark;
        let last = *self.last_kept();
        sample.time = sample.time.max(last.time);
        self.head = None;
        if (sample.time, sample.state) == (last.time, last.state) {
            return;
        }
        if let Mark::Head(_) = mark {
            self.head = Some(sample);
            return;
        }
        let chunks = Arc::make_mut(&mut self.chunks);
        match chunks.back_mut() {
            Some(chunk) if chunk.len() < CHUNK => Arc::make_mut(chunk).push(sample),
            _ => chunks.push_back(Arc::new(vec![sample])),
        }
        if (chunks.len() - 1) * CHUNK > self.capacity {
            chunks.pop_front();
        }
    }

    /// For motion with no steps to take samples from: one is kept whenever it has changed enough.
    pub(super) fn mark_for(&self, sample: Sample) -> Mark {
        let last = self.last_kept();
        let differs = |new: DVec3, old: DVec3, share: f64| new.distance(old) > share * old.length();
        let is_due = differs(sample.state.velocity, last.state.velocity, 0.1)
            || differs(sample.acceleration, last.acceleration, 0.3);
        if is_due { Mark::Keep(sample) } else { Mark::Head(sample) }
    }

    /// Makes a corner: keeps the present as it was, and goes on from `after`.
    pub(super) fn turn(&mut self, after: Sample) {
        let before = Sample { time: after.time, ..*self.last() };
        self.mark(Mark::Keep(before));
        self.mark(Mark::Keep(after));
    }
}

/// The paths of some bodies: a world's trails, or a prediction's. Cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Paths(pub(super) BTreeMap<BodyId, Path>);

impl Paths {
    pub fn get(&self, id: BodyId) -> Option<&Path> {
        self.0.get(&id)
    }

    pub fn iter(&self) -> impl Iterator<Item = (BodyId, &Path)> {
        self.0.iter().map(|(id, path)| (*id, path))
    }

    pub fn state_at(&self, id: BodyId, time: f64) -> Option<State> {
        self.get(id)?.state_at(time)
    }

    pub(super) fn has_any(&self, ids: RangeInclusive<BodyId>) -> bool {
        self.0.range(ids).next().is_some()
    }

    pub(super) fn mark(&mut self, id: BodyId, mark: Mark) {
        if let Some(path) = self.0.get_mut(&id) {
            path.mark(mark);
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.values().map(|path| path.sample_count() * size_of::<Sample>()).sum()
    }
}
