//! Short ways to make a world, fly it and check the outcome.

use flingbox::scene::{Scene, SceneError};
use flingbox::sim::orbit::{Collision, Encounter, Event, NewBody, OrbitWorld, Setup, State};
use flingbox::sim::{BodyId, Method, World};
use glam::DVec3;

pub const DAY: f64 = 86_400.0;
pub const YEAR: f64 = 365.25 * DAY;

pub fn built_in(name: &str) -> OrbitWorld {
    Scene::open(name).expect("a built-in scene").world
}

/// One of the files in `scenes`.
pub fn case(name: &str) -> OrbitWorld {
    built_in(&format!("{}/tests/orbit/scenes/{name}.toml", env!("CARGO_MANIFEST_DIR")))
}

/// From the text that follows `[orbit]`.
pub fn parse(table: &str) -> Result<OrbitWorld, SceneError> {
    Scene::from_text(&format!("format = 1\n[orbit]\n{table}"), "test.toml").map(|scene| scene.world)
}

pub fn solar_system(date: &str) -> OrbitWorld {
    parse(&format!("solar_system = true\nepoch = \"{date}\"")).expect("a date in the tables")
}

/// With a gravity constant of 1.
pub fn toy(bodies: &[NewBody]) -> OrbitWorld {
    let mut world = OrbitWorld::new(Setup { gravity_constant: 1.0, ..Setup::default() }).expect("a setup");
    world.spawn(bodies).expect("valid bodies");
    world
}

pub fn body(name: &str, mass: f64, radius: f64, position: [f64; 3], velocity: [f64; 3]) -> NewBody {
    NewBody { mass, radius, ..NewBody::probe(name, State::new(position.into(), velocity.into())) }
}

pub fn probe(name: &str, position: [f64; 3], velocity: [f64; 3]) -> NewBody {
    body(name, 0.0, 0.0, position, velocity)
}

/// A point of mass 1 at rest at the origin.
pub fn sun() -> NewBody {
    body("Sun", 1.0, 0.0, [0.0; 3], [0.0; 3])
}

pub fn stepped_by(mut world: OrbitWorld, method: Method, substeps: u32) -> OrbitWorld {
    world.set_stepping(world.stepping().with(Some(method), Some(substeps), None).expect("a count"));
    world
}

pub fn id(world: &OrbitWorld, name: &str) -> BodyId {
    world.body_named(name).unwrap_or_else(|| panic!("{name} is gone")).id
}

pub fn state(world: &OrbitWorld, name: &str) -> State {
    world.body_named(name).unwrap_or_else(|| panic!("{name} is gone")).state
}

/// What happened in a flight. Encounters that were still under way come last.
#[derive(Debug, Default)]
pub struct Flight {
    pub encounters: Vec<Encounter>,
    pub collisions: Vec<Collision>,
    pub departed: Vec<String>,
}

impl Flight {
    pub fn closest(&self, body: &str, other: &str) -> &Encounter {
        let passes =
            self.encounters.iter().filter(|one| &*one.body.name == body && &*one.other.name == other);
        let closest = passes.min_by(|a, b| a.closest.distance().total_cmp(&b.closest.distance()));
        closest.unwrap_or_else(|| panic!("{body} never passed {other}"))
    }
}

pub fn fly(world: &mut OrbitWorld, until: f64, frame_time: f64) -> Flight {
    let (start, mut events, mut flight) = (world.time(), Vec::new(), Flight::default());
    for frame in 1..=((until - start) / frame_time).ceil() as u64 + 1 {
        let end = (start + frame as f64 * frame_time).min(until);
        while world.time() < end {
            world.step_to(end, &mut events).expect("no divergence");
        }
    }
    for event in events {
        match event {
            Event::Encounter(encounter) => flight.encounters.push(*encounter),
            Event::Collision(collision) => flight.collisions.push(collision),
            Event::Departure { body, .. } => flight.departed.push(body.name.to_string()),
        }
    }
    flight.encounters.extend(world.open_encounters());
    flight
}

#[track_caller]
pub fn assert_close(got: f64, expected: f64, within: f64) {
    assert!((got - expected).abs() <= within, "{got} is not {expected} ± {within}");
}

#[track_caller]
pub fn assert_near(got: DVec3, expected: impl Into<DVec3>, within: f64) {
    let expected = expected.into();
    assert!(got.distance(expected) <= within, "{got} is {} from {expected}", got.distance(expected));
}

#[track_caller]
pub fn assert_says(message: impl ToString, words: &[&str]) {
    let message = message.to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}
