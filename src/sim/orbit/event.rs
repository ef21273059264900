//! What a step reports.

use std::ops::AddAssign;
use std::sync::Arc;

use glam::DVec3;

use super::State;
use super::path::Mark;
use crate::sim::BodyId;

/// Names a body that may be gone by the time that this is read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Named {
    pub id: BodyId,
    pub name: Arc<str>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Reported on leaving the sphere of influence.
    Encounter(Box<Encounter>),
    Collision(Collision),
    /// A body left for good and was removed. Only in a world that is being viewed.
    Departure {
        time: f64,
        body: Named,
    },
}

impl Event {
    /// When it was reported.
    pub fn time(&self) -> f64 {
        match self {
            Self::Encounter(encounter) => encounter.after.time,
            Self::Collision(Collision { time, .. }) | Self::Departure { time, .. } => *time,
        }
    }

    /// The body that it took out of the world.
    pub fn removed(&self) -> Option<BodyId> {
        match self {
            Self::Encounter(_) => None,
            Self::Collision(Collision { body, .. }) | Self::Departure { body, .. } => Some(body.id),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Collision {
    pub time: f64,
    /// The lighter, now gone.
    pub body: Named,
    pub other: Named,
    /// Where `body` was.
    pub position: DVec3,
    /// The same, from the centre of `other`.
    pub offset: DVec3,
}

/// One moment of an encounter. States are inertial.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    pub time: f64,
    pub body: State,
    pub other: State,
    pub sun: State,
}

impl Moment {
    /// The body as seen from the one that it passes.
    pub fn relative(&self) -> State {
        self.body - self.other
    }

    pub fn distance(&self) -> f64 {
        self.relative().position.length()
    }

    /// The body's velocity relative to the sun: the sum of `relative().velocity` and `other_velocity()`.
    pub fn velocity(&self) -> DVec3 {
        self.body.velocity - self.sun.velocity
    }

    /// The velocity of the body that is passed, relative to the sun.
    pub fn other_velocity(&self) -> DVec3 {
        self.other.velocity - self.sun.velocity
    }
}

/// One pass through the sphere of influence of a much heavier body.
#[derive(Clone, Debug, PartialEq)]
pub struct Encounter {
    pub body: Named,
    pub other: Named,
    /// On entering the sphere, or on starting inside it.
    pub before: Moment,
    pub closest: Moment,
    /// On leaving the sphere, or the present for one that is still under way.
    pub after: Moment,
}

impl Encounter {
    /// Relative to the sun.
    pub fn speed_before(&self) -> f64 {
        self.before.velocity().length()
    }

    /// Relative to the sun.
    pub fn speed_after(&self) -> f64 {
        self.after.velocity().length()
    }

    /// In radians, in the frame of the body that is passed.
    pub fn turn_angle(&self) -> f64 {
        let (inward, outward) = (self.before.relative().velocity, self.after.relative().velocity);
        inward.cross(outward).length().atan2(inward.dot(outward))
    }
}

/// What stepping cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    /// Steps of the massive bodies together, and of each probe.
    pub steps: u64,
    /// Evaluations of one body's pull on another.
    pub pulls: u64,
}

impl AddAssign for Work {
    fn add_assign(&mut self, other: Self) {
        self.steps += other.steps;
        self.pulls += other.pulls;
    }
}

/// What a piece of stepping leaves for the world to take in. Threads each keep their own.
#[derive(Debug, Default)]
pub(super) struct Log {
    pub events: Vec<Event>,
    pub marks: Vec<(BodyId, Mark)>,
    pub work: Work,
    /// How often a step was searched for what happens in it, which costs time but no pulls.
    pub searches: u64,
    pub probe_burned: bool,
    /// The name of a body whose numbers ran away.
    pub lost: Option<Arc<str>>,
}

impl Log {
    /// The time that all this took, in pulls.
    pub fn cost(&self) -> u64 {
        self.work.pulls + 200 * self.work.steps + 1000 * self.searches
    }

    pub fn append(&mut self, mut other: Self) {
        self.events.append(&mut other.events);
        self.marks.append(&mut other.marks);
        self.work += other.work;
        self.searches += other.searches;
        self.probe_burned |= other.probe_burned;
        self.lost = self.lost.take().or(other.lost);
    }
}
