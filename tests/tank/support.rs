//! Building, playing and measuring tanks.

use flingbox::geometry::{Primitive, Shape};
use flingbox::scene::Scene;
use flingbox::sim::tank::{Body, Command, Design, Event, Matter, NewBody, Setting, Start, TankWorld};
use flingbox::sim::{BodyId, World};
use glam::{DQuat, DVec3};

pub const G: f64 = 9.81;
pub const AIR: f64 = 1.2;

#[track_caller]
pub fn assert_near(got: f64, expected: f64, within: f64) {
    assert!((got - expected).abs() <= within, "got {got}, expected {expected} ± {within}");
}

/// The share of a body that is wet when it floats between air and a liquid.
pub fn floating_share(density: f64, liquid: f64) -> f64 {
    (density - AIR) / (liquid - AIR)
}

pub fn case(name: &str) -> TankWorld {
    open(&format!("{}/tests/tank/cases/{name}.toml", env!("CARGO_MANIFEST_DIR")))
}

pub fn open(path: &str) -> TankWorld {
    Scene::open(path).unwrap().world
}

pub fn solid(primitive: Primitive, density: f64) -> Design {
    Design::solid(Shape::new(primitive).unwrap(), Matter::Density(density))
}

pub fn block(name: &str, size: [f64; 3], density: f64, at: [f64; 3]) -> NewBody {
    NewBody::new(name, solid(Primitive::Box { size: size.into() }, density), at.into())
}

pub fn ball(name: &str, radius: f64, density: f64, at: [f64; 3]) -> NewBody {
    NewBody::new(name, solid(Primitive::Sphere { radius }, density), at.into())
}

/// 0.6 by 0.2 by 0.4 m of 2 mm steel: 9.96 kg.
pub fn steel_boat(at: [f64; 3]) -> NewBody {
    NewBody::new(
        "Boat",
        solid(Primitive::OpenBox { size: DVec3::new(0.6, 0.2, 0.4), wall: 0.002 }, 7850.0),
        at.into(),
    )
}

pub fn turned(mut body: NewBody, axis: DVec3, degrees: f64) -> NewBody {
    body.pose.rotation = DQuat::from_axis_angle(axis, degrees.to_radians());
    body
}

/// A 2 m cube, half full of fresh water.
pub fn pool(bodies: impl Into<Vec<NewBody>>) -> TankWorld {
    tank(Setting::of_water(DVec3::splat(2.0), 1.0), bodies)
}

pub fn tank(setting: Setting, bodies: impl Into<Vec<NewBody>>) -> TankWorld {
    TankWorld::start(Start::new(setting, bodies.into())).unwrap()
}

/// The angle in degrees between a body's own y axis and the vertical.
pub fn tilt(body: &Body) -> f64 {
    (body.pose().rotation * DVec3::Y).angle_between(DVec3::Y).to_degrees()
}

/// All the liquid that there is or was, from the level and what stands in and floats on it.
pub fn liquid_volume(world: &TankWorld) -> f64 {
    let displaced: f64 = world.bodies().iter().map(Body::displaced_volume).sum();
    world.level() * world.setting().floor_area() - displaced + world.spilled()
}

pub trait Playing: Sized {
    fn with_substeps(self, substeps: u32) -> Self;
    /// Plays frame by frame, looking at the world after each.
    fn watch(&mut self, seconds: f64, look: impl FnMut(&TankWorld)) -> Vec<Event>;
    fn play(&mut self, seconds: f64) -> Vec<Event> {
        self.watch(seconds, |_| {})
    }
    fn after(mut self, seconds: f64) -> Self {
        self.play(seconds);
        self
    }
    /// The largest value that a measure takes in that time.
    fn peak(&mut self, seconds: f64, measure: impl Fn(&TankWorld) -> f64) -> f64 {
        let mut peak = f64::MIN;
        self.watch(seconds, |world| peak = peak.max(measure(world)));
        peak
    }
    fn top_speed(&mut self, name: &str, seconds: f64) -> f64 {
        self.peak(seconds, |world| world.the(name).velocity().length())
    }
    fn the(&self, name: &str) -> &Body;
    fn id(&self, name: &str) -> BodyId {
        self.the(name).id()
    }
    fn order(&mut self, command: Command);
    /// Carries what is held in a straight line.
    fn carry(&mut self, to: DVec3, seconds: f64) -> Vec<Event>;
    fn grab(&mut self, name: &str) {
        self.order(Command::Grab { body: self.id(name), at: self.the(name).centre_of_mass() });
    }
}

impl Playing for TankWorld {
    fn with_substeps(mut self, substeps: u32) -> Self {
        self.set_stepping(self.stepping().with(None, Some(substeps), None).unwrap());
        self
    }

    fn watch(&mut self, seconds: f64, mut look: impl FnMut(&TankWorld)) -> Vec<Event> {
        let (start, frame, mut events) = (self.time(), self.stepping().frame_time(), Vec::new());
        for count in 1..=(seconds / frame).round() as u32 {
            let end = start + f64::from(count) * frame;
            while self.time() < end {
                self.step_to(end, &mut events).unwrap();
            }
            look(self);
        }
        events
    }

    fn the(&self, name: &str) -> &Body {
        self.body_named(name).unwrap()
    }

    fn order(&mut self, command: Command) {
        self.apply(&command).unwrap();
    }

    fn carry(&mut self, to: DVec3, seconds: f64) -> Vec<Event> {
        let (from, frames) = (self.grip().unwrap().target, (seconds * 60.0).round() as u32);
        let mut events = Vec::new();
        for frame in 1..=frames {
            self.order(Command::MoveGrip { to: from.lerp(to, f64::from(frame) / f64::from(frames)) });
            events.extend(self.play(1.0 / 60.0));
        }
        events
    }
}

pub fn between(random: &mut fastrand::Rng, least: f64, most: f64) -> f64 {
    least + (most - least) * random.f64()
}

/// Evenly spread over the orders of magnitude.
pub fn magnitude(random: &mut fastrand::Rng, least: f64, most: f64) -> f64 {
    between(random, least.ln(), most.ln()).exp()
}

pub fn vector(random: &mut fastrand::Rng, most: f64) -> DVec3 {
    DVec3::from([(); 3].map(|()| between(random, -most, most)))
}

/// One of every primitive, with sides from `least` to `most`.
pub fn primitives(random: &mut fastrand::Rng, least: f64, most: f64) -> [Primitive; 8] {
    let size = DVec3::from([(); 3].map(|()| magnitude(random, least, most)));
    let wall = size.min_element() * between(random, 0.01, 0.2);
    [
        Primitive::Box { size },
        Primitive::Sphere { radius: size.x / 2.0 },
        Primitive::Ellipsoid { size },
        Primitive::Cylinder { radius: size.x / 2.0, height: size.y },
        Primitive::Rock { size },
        Primitive::OpenBox { size, wall },
        Primitive::Bowl { size, wall },
        Primitive::Boat { size, wall },
    ]
}
