//! Predicts a flight by making it, in a copy of the world that holds nothing else of no consequence.

use std::sync::Arc;

use glam::DVec3;

use crate::progress::{Cancelled, Progress};
use crate::sim::orbit::accurate::Itinerary;
use crate::sim::orbit::passes::crossing;
use crate::sim::orbit::system::System;
use crate::sim::orbit::{
    Burn, Collision, Command, Encounter, Event, MAX_MAGNITUDE, NewBody, OrbitWorld, Path, Paths, Sample,
    State,
};
use crate::sim::{BodyId, Method, Refusal, World};

/// A prediction gives up after this much work, which takes some tenths of a second.
const MOST_PULLS: u64 = 200_000_000;
/// It also gives up after this many samples, of all its paths together.
const MOST_SAMPLES: usize = 400_000;
/// The paths of this many massive bodies are kept, heaviest first.
const MOST_PATHS: usize = 64;

/// Whose flight to predict.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    /// A body as it is, with the burns that it has.
    Body(BodyId),
    /// A body as [`Command::SetBurns`] would leave it.
    WithBurns(BodyId, Vec<Burn>),
    /// A body as [`Command::Spawn`] would add it.
    New(NewBody),
}

impl Subject {
    /// The command that makes the prediction come true.
    pub fn command(&self) -> Option<Command> {
        match self {
            Self::Body(_) => None,
            Self::WithBurns(id, burns) => Some(Command::SetBurns(*id, burns.clone())),
            Self::New(body) => Some(Command::spawn(body.clone())),
        }
    }
}

/// Why a predicted path stops where it does.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    /// It reached the time that was asked for.
    Horizon,
    /// The subject runs into a heavier body.
    Impact(Collision),
    /// Going further would take too long: there are very many orbits or bodies to work through.
    TooMuchWork,
    /// The classic method's numbers ran away.
    Diverged,
}

/// Why there is no plan.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoPlan {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// The moment at which the subject is nearest to another body. States are inertial.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Approach {
    pub time: f64,
    pub body: State,
    pub other: State,
}

impl Approach {
    pub fn distance(&self) -> f64 {
        self.body.position.distance(self.other.position)
    }
}

#[derive(Clone, Debug)]
pub struct Prediction {
    /// The id that the subject has, or will get.
    pub id: BodyId,
    pub path: Path,
    /// Those of the massive bodies, which cover at least the same time.
    pub paths: Paths,
    /// The subject's own, in the order in which they end. Any that are cut off by the end come last.
    pub encounters: Vec<Encounter>,
    pub ending: Ending,
}

impl Prediction {
    /// Every moment at which the distance to a massive body stops falling.
    pub fn approaches(&self, other: BodyId) -> impl Iterator<Item = Approach> {
        let others = self.paths.get(other).filter(|_| other != self.id);
        let seen =
            self.path.samples().filter_map(move |own| Some((own, own.state - others?.state_at(own.time)?)));
        let mut last: Option<(&Sample, State)> = None;
        seen.filter_map(move |(after, relative)| {
            let (before, earlier) = last.replace((after, relative))?;
            let at = |time| {
                Some(Approach { time, body: before.towards(after, time), other: others?.state_at(time)? })
            };
            let recession = |time| at(time).map_or(0.0, |now| (now.body - now.other).recession());
            let turns = earlier.recession() < 0.0 && relative.recession() >= 0.0;
            at(turns.then(|| crossing(before.time..after.time, recession))?)
        })
    }

    /// The inertial state at `time` before any burn then, and the same relative to the body being orbited:
    /// what [`crate::sim::orbit::DeltaV::axes`] needs for the handles of a burn.
    pub fn burn_site(&self, world: &OrbitWorld, time: f64) -> Option<(State, State)> {
        let corner =
            self.path.samples().find(|sample| (sample.time - time).abs() <= 4.0 * f64::EPSILON * time);
        let state = corner.map(|sample| sample.state).or_else(|| self.path.state_at(time))?;
        let system = self.system_at(world, time);
        let mass = world.body(self.id).map_or(0.0, |body| body.mass);
        let primary =
            system.primary(state.position, mass).filter(|&index| system.members[index].id != self.id);
        Some((state, system.seen_from(primary, state)))
    }

    /// The massive bodies at `time`. Those with no path then are infinitely far away.
    pub(super) fn system_at(&self, world: &OrbitWorld, time: f64) -> System {
        let mut system = world.system.clone();
        for (member, own) in system.members.iter().zip(&mut system.states) {
            *own = self.paths.state_at(member.id, time).unwrap_or(State::new(DVec3::INFINITY, DVec3::ZERO));
        }
        system
    }
}

/// The future of a world's massive bodies. Making one is most of the cost of predicting a probe, so keep
/// it for as long as the world holds still. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Forecast {
    pub(super) world: OrbitWorld,
    horizon: f64,
    pub(super) massive: Arc<Outcome>,
}

#[derive(Debug)]
pub(super) struct Outcome {
    pub paths: Paths,
    pub end_time: f64,
    itinerary: Itinerary,
    encounters: Vec<Encounter>,
    ending: Ending,
}

impl Forecast {
    /// Looks `duration` ahead, by the world's own method.
    pub fn new(world: &OrbitWorld, duration: f64, progress: &Progress) -> Result<Self, Cancelled> {
        let horizon = world.time + if duration > 0.0 { duration.min(MAX_MAGNITUDE) } else { 0.0 };
        let mut bare = world.bare();
        bare.start_massive_paths();
        let massive = Arc::new(fly(bare, None, horizon, Itinerary::default(), progress)?);
        Ok(Self { world: OrbitWorld { swarm: world.swarm.clone(), ..world.bare() }, horizon, massive })
    }

    /// The massive bodies' paths, if nothing is changed.
    pub fn paths(&self) -> &Paths {
        &self.massive.paths
    }

    pub fn predict(&self, subject: &Subject, progress: &Progress) -> Result<Prediction, NoPlan> {
        self.predict_until(subject, self.horizon, progress)
    }

    /// Like [`Self::predict`], but only as far as `time`.
    pub fn predict_until(
        &self,
        subject: &Subject,
        time: f64,
        progress: &Progress,
    ) -> Result<Prediction, NoPlan> {
        let mut world = self.world.bare();
        let id = match subject {
            Subject::Body(id) | Subject::WithBurns(id, _) => *id,
            Subject::New(_) => world.next_id(),
        };
        world.swarm = self.world.swarm.only(&[id]);
        if let Some(command) = subject.command() {
            world.apply(&command)?;
        }
        world.existing(id)?;
        world.start_trail(id, usize::MAX);
        let (mut paths, outcome);
        if world.system.index_of(id).is_some() {
            world.start_massive_paths();
            outcome = fly(world, Some(id), time, Itinerary::default(), progress)?;
            paths = outcome.paths.clone();
        } else {
            let end_time = time.min(self.massive.end_time);
            outcome = fly(world, Some(id), end_time, self.massive.itinerary.restarted(), progress)?;
            paths = self.massive.paths.clone();
            paths.0.extend(outcome.paths.0);
        }
        let ending = match outcome.ending {
            Ending::Horizon if outcome.end_time < time => self.massive.ending.clone(),
            ending => ending,
        };
        let path = paths.0[&id].clone();
        Ok(Prediction { id, path, paths, encounters: outcome.encounters, ending })
    }
}

impl OrbitWorld {
    fn start_massive_paths(&mut self) {
        let mut bodies: Vec<_> = self.massive_bodies().map(|body| (body.mass, body.id)).collect();
        bodies.sort_by(|a, b| b.0.total_cmp(&a.0));
        bodies.into_iter().take(MOST_PATHS).for_each(|(_, id)| self.start_trail(id, usize::MAX));
    }
}

fn fly(
    mut world: OrbitWorld,
    subject: Option<BodyId>,
    end_time: f64,
    mut itinerary: Itinerary,
    progress: &Progress,
) -> Result<Outcome, Cancelled> {
    let (mut encounters, mut cost, mut frame_end) = (Vec::new(), 0, world.time);
    let mut ending = Ending::Horizon;
    world.skips_massive_passes = subject.is_none_or(|id| world.system.index_of(id).is_none());
    while world.time < end_time && ending == Ending::Horizon {
        progress.check()?;
        if world.time >= frame_end {
            frame_end = match world.stepping.method() {
                Method::Accurate => end_time,
                Method::Classic => {
                    (world.time + world.stepping.frame_time()).max(world.time.next_up()).min(end_time)
                }
            };
        }
        let Ok(log) = world.advance(frame_end, Some(&mut itinerary)) else {
            ending = Ending::Diverged;
            break;
        };
        cost += log.cost();
        if world.time < end_time
            && (cost > MOST_PULLS || world.trails.bytes() > MOST_SAMPLES * size_of::<Sample>())
        {
            ending = Ending::TooMuchWork;
        }
        for event in log.events {
            match event {
                Event::Encounter(encounter) if Some(encounter.body.id) == subject => {
                    encounters.push(*encounter)
                }
                Event::Collision(collision) if Some(collision.body.id) == subject => {
                    ending = Ending::Impact(collision)
                }
                _ => {}
            }
        }
    }
    encounters.extend(world.open_encounters().filter(|encounter| Some(encounter.body.id) == subject));
    Ok(Outcome { paths: world.trails, end_time: world.time, itinerary, encounters, ending })
}
