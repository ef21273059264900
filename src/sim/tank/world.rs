//! The tank world: its state, and what can be read from it.

use std::hash::{Hash, Hasher};

use glam::{DVec2, DVec3};
use rustc_hash::{FxHashSet, FxHasher};

use super::bath::{Current, Immersion};
use super::contacts::Contacts;
use super::levels::Levels;
use super::limits::{self, Limit, MAX_BODIES};
use super::{Body, Command, Grip, NewBody, Setting, Waves, threads};
use crate::sim::{BodyId, Diverged, Method, Refusal, Stepping, World};

#[derive(Clone)]
pub struct TankWorld {
    pub(super) setting: Setting,
    pub(super) stepping: Stepping,
    pub(super) time: f64,
    /// In the order of their ids.
    pub(super) bodies: Vec<Body>,
    pub(super) next_id: BodyId,
    pub(super) levels: Levels,
    pub(super) waves: Waves,
    pub(super) spilled: f64,
    pub(super) contacts: Contacts,
    pub(super) grip: Option<Grip>,
    pub(super) current: Option<Current>,
    pub(super) ghosts: Option<Box<Self>>,
    pub(super) removes_strays: bool,
    /// The end of a frame that was cut short, and the substeps that it still needs.
    pub(super) unfinished: Option<(f64, f64)>,
    pub(super) work: Work,
}

/// All that a world starts from.
#[derive(Clone, Debug)]
pub struct Start {
    pub setting: Setting,
    pub stepping: Stepping,
    pub time: f64,
    /// The amplitude of the first standing wave along x.
    pub slosh: f64,
    /// The volume that has gone over the side so far.
    pub spilled: f64,
    /// They are placed exactly as given.
    pub bodies: Vec<NewBody>,
}

impl Start {
    pub fn new(setting: Setting, bodies: Vec<NewBody>) -> Self {
        Self { setting, stepping: Stepping::default(), time: 0.0, slosh: 0.0, spilled: 0.0, bodies }
    }
}

/// Why a world cannot start so, and the name of the body that is at fault, if one is.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{refusal}")]
pub struct StartError {
    pub body: Option<String>,
    pub refusal: Refusal,
}

impl From<Refusal> for StartError {
    fn from(refusal: Refusal) -> Self {
        Self { body: None, refusal }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A body of about this radius hit the surface at this speed.
    Splash { at: DVec3, speed: f64, radius: f64 },
    /// This volume went over the tank's brim during the frame.
    Overflow { volume: f64 },
    /// This volume, mostly from that layer, poured from a body's rim during the frame.
    Pour { body: BodyId, at: DVec3, volume: f64, layer: usize },
    /// The body left for good and was removed. See [`TankWorld::remove_strays`].
    Left { body: BodyId, name: String },
}

/// What the last frame took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    pub substeps: u32,
    /// Mass elements times substeps.
    pub element_steps: u64,
}

impl TankWorld {
    /// A tank with no bodies in it.
    pub fn new(setting: Setting) -> Result<Self, Refusal> {
        Self::start(Start::new(setting, Vec::new())).map_err(|error| error.refusal)
    }

    /// Bodies that start in the liquid start with the level already risen, and no wave.
    pub fn start(start: Start) -> Result<Self, StartError> {
        let Start { setting, stepping, time, slosh, spilled, bodies } = start;
        setting.check()?;
        limits::TIME.check("time", time)?;
        let most_slosh = setting.depth() / 2.0;
        Limit::metres(-most_slosh..=most_slosh).check("slosh", slosh)?;
        limits::VOLUME.check("spilled", spilled)?;
        limits::check_count("bodies", bodies.len(), MAX_BODIES)?;
        let mut world = Self {
            levels: Levels::undisturbed(&setting),
            waves: Waves::new(&setting),
            setting,
            stepping,
            time,
            bodies: Vec::new(),
            next_id: BodyId(0),
            spilled,
            contacts: Contacts::default(),
            grip: None,
            current: None,
            ghosts: None,
            removes_strays: false,
            unfinished: None,
            work: Work::default(),
        };
        world.contacts.surround(&world.setting);
        world.populate(bodies)?;
        if slosh != 0.0 && stepping.method() == Method::Accurate {
            world.waves.slosh(slosh);
        }
        Ok(world)
    }

    fn populate(&mut self, bodies: Vec<NewBody>) -> Result<(), StartError> {
        let (mut names, mut may_flood) = (FxHashSet::default(), Vec::new());
        for new in bodies {
            let (name, has_floods) = (new.name.clone(), new.floods.is_some());
            let at_fault = |refusal| StartError { body: Some(name.clone()), refusal };
            let body = Body::new(self.next_id, new, &self.bodies).map_err(at_fault)?;
            if !names.insert(body.name.clone()) {
                return Err(at_fault(Refusal("two bodies have this name; give each its own".into())));
            }
            if body.extreme(DVec3::NEG_Y) > 0.0 {
                return Err(at_fault(Refusal(
                    "its position lies under the ground at y = 0; raise it".into(),
                )));
            }
            if !has_floods && !body.holds.is_empty() {
                may_flood.push(self.bodies.len());
            }
            self.admit(body);
        }
        self.check_floods()?;
        self.settle();
        if !may_flood.is_empty() {
            may_flood.into_iter().for_each(|index| self.bodies[index].flood_if_under());
            self.settle();
        }
        Ok(())
    }

    pub(super) fn admit(&mut self, mut body: Body) {
        self.contacts.insert(&mut body);
        self.bodies.push(body);
        self.next_id.0 += 1;
    }

    pub(super) fn check_floods(&self) -> Result<(), Refusal> {
        let slack = 1e-9 * self.setting.floor_area() * self.setting.depth();
        if self.free_volumes().iter().any(|&free| free < -slack) {
            return Err(Refusal(
                "the floods hold more of a liquid than there is; lower them, or raise its depth".into(),
            ));
        }
        Ok(())
    }

    /// From now on, bodies that have left for good are removed, with an [`Event::Left`].
    pub fn remove_strays(&mut self) {
        self.removes_strays = true;
    }

    pub fn setting(&self) -> &Setting {
        &self.setting
    }

    /// The mean height of the top surface.
    pub fn level(&self) -> f64 {
        self.levels.level()
    }

    /// The present height of the top of each of [`Setting::liquids`].
    pub fn layer_tops(&self) -> &[f64] {
        self.levels.tops()
    }

    pub fn waves(&self) -> &Waves {
        &self.waves
    }

    /// The height of the top surface above the floor at `(x, z)`.
    pub fn surface_height(&self, point: DVec2) -> f64 {
        self.level() + self.waves.height_at(point)
    }

    /// The surface's height at each of [`Setting::gauges`].
    pub fn gauge_heights(&self) -> impl Iterator<Item = f64> {
        self.setting.gauges.iter().map(|&gauge| self.surface_height(gauge))
    }

    /// The volume that has gone over the side.
    pub fn spilled(&self) -> f64 {
        self.spilled
    }

    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    pub fn body(&self, id: BodyId) -> Option<&Body> {
        self.index_of(id).ok().map(|index| &self.bodies[index])
    }

    pub fn body_named(&self, name: &str) -> Option<&Body> {
        self.bodies.iter().find(|body| body.name() == name)
    }

    pub(super) fn index_of(&self, id: BodyId) -> Result<usize, Refusal> {
        self.bodies
            .binary_search_by_key(&id, Body::id)
            .map_err(|_| Refusal("that body is gone; pick another".into()))
    }

    /// The id that the next spawned body gets.
    pub fn next_id(&self) -> BodyId {
        self.next_id
    }

    /// The level less the body's lowest point; negative above the liquid.
    pub fn draft(&self, body: &Body) -> f64 {
        self.level() - body.extreme(DVec3::Y)
    }

    pub fn grip(&self) -> Option<&Grip> {
        self.grip.as_ref()
    }

    /// The same bodies, under the same ids, as the classic method has moved them since [`Command::ShowGhosts`].
    pub fn ghosts(&self) -> Option<&Self> {
        self.ghosts.as_deref()
    }

    /// The mean distance from a body to its ghost.
    pub fn ghost_error(&self) -> Option<f64> {
        let ghosts = self.ghosts()?;
        let drift =
            |body: &Body| Some(ghosts.body(body.id)?.centre_of_mass().distance(body.centre_of_mass()));
        Some(self.bodies.iter().filter_map(drift).sum::<f64>() / self.bodies.len().max(1) as f64)
    }

    pub fn work(&self) -> Work {
        self.work
    }
}

impl World for TankWorld {
    type Command = Command;
    type Event = Event;

    fn time(&self) -> f64 {
        self.time
    }

    fn stepping(&self) -> Stepping {
        self.stepping
    }

    fn set_stepping(&mut self, stepping: Stepping) {
        let before = std::mem::replace(&mut self.stepping, stepping);
        self.unfinished = None;
        if before.method() != stepping.method() {
            self.waves = Waves::new(&self.setting);
            self.settle();
        }
    }

    fn apply(&mut self, command: &Command) -> Result<(), Refusal> {
        self.obey(command)?;
        if !matches!(command, Command::ShowGhosts(_)) {
            self.ghosts.take_if(|ghosts| ghosts.obey(command).is_err());
        }
        Ok(())
    }

    fn step_to(&mut self, end_time: f64, events: &mut Vec<Event>) -> Result<(), Diverged> {
        if end_time > self.time {
            threads::run(self.bodies.len(), || self.step_frame(end_time, events))?;
            if self.removes_strays {
                self.sweep_strays(events);
            }
        }
        Ok(())
    }

    fn snapshot_bytes(&self) -> usize {
        /// What rapier keeps for each body and for each pair that nearly touches.
        const RAPIER_BYTES: (usize, usize) = (1200, 1000);
        let parts: usize = self.bodies.iter().map(|body| body.immersions.len()).sum();
        self.bodies.len() * (size_of::<Body>() + RAPIER_BYTES.0)
            + parts * size_of::<Immersion>()
            + self.contacts.pair_count() * RAPIER_BYTES.1
            + self.waves.bytes()
            + self.ghosts().map_or(0, Self::snapshot_bytes)
    }

    fn fingerprint(&self) -> u64 {
        let mut hasher = FxHasher::default();
        let mut feed = |values: &[f64]| values.iter().for_each(|value| value.to_bits().hash(&mut hasher));
        feed(&[self.time, self.spilled, self.setting.gravity, self.setting.air.density]);
        feed(self.layer_tops());
        for body in &self.bodies {
            feed(&[body.id.0.into(), body.mass()]);
            feed(&body.pose.rotation.to_array());
            [body.pose.position, body.motion.linear, body.motion.angular]
                .iter()
                .for_each(|v| feed(&v.to_array()));
            body.holds.iter().for_each(|hold| feed(&hold.volumes));
        }
        self.waves.heights().iter().for_each(|&height| feed(&[height.into()]));
        hasher.finish()
    }
}
