//! The orbit world: bodies under their mutual gravity.
//!
//! Units are any that fit the world's gravity constant. The orbital plane is xy, and orbits run
//! anticlockwise seen from +z. A body with no mass is a *probe*: it feels the massive bodies, pulls on
//! nothing, and passes through other probes.
//!
//! | To | Use |
//! |---|---|
//! | Read bodies | [`OrbitWorld::bodies`], [`OrbitWorld::body`], [`OrbitWorld::sun`], [`OrbitWorld::primary`] |
//! | Edit | [`Command`], with [`NewBody`] and [`OrbitWorld::circular_velocity`] |
//! | Hear what happened | [`Event`], [`OrbitWorld::recent_encounters`], [`OrbitWorld::open_encounters`] |
//! | Draw the past | [`OrbitWorld::start_viewing`], [`OrbitWorld::trails`], [`Path`], [`Frame`] |
//! | Draw the future | [`Forecast::predict`], [`OrbitWorld::elements`] |
//! | Aim | [`OrbitWorld::aim`], [`Forecast::steer`], [`fan`] |
//! | Judge the method | [`OrbitWorld::energy_drift`], [`OrbitWorld::work`], [`OrbitWorld::ghosts`] |
//!
//! ```
//! use flingbox::sim::World;
//! use flingbox::sim::orbit::{NewBody, OrbitWorld, Setup, State};
//! use glam::DVec3;
//!
//! let mut world = OrbitWorld::new(Setup { gravity_constant: 1.0, ..Setup::default() })?;
//! let sun = NewBody { name: "Sun".into(), mass: 1.0, ..NewBody::default() };
//! world.spawn(&[sun, NewBody::probe("Probe", State::new(DVec3::X, DVec3::Y))])?;
//!
//! let half_an_orbit = std::f64::consts::PI;
//! while world.time() < half_an_orbit {
//!     world.step_to(half_an_orbit, &mut Vec::new())?;
//! }
//! assert!(world.probes().all(|probe| probe.state.position.distance(-DVec3::X) < 1e-9));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod accurate;
mod admission;
mod body;
mod burn;
mod classic;
mod command;
mod energy;
mod event;
mod frame;
mod ghosts;
mod kepler;
mod lanes;
mod look;
mod passes;
mod path;
mod planning;
mod state;
mod step;
mod swarm;
mod system;
mod viewing;
mod world;

pub use admission::{MAX_BODIES, MAX_MASSIVE_BODIES};
pub use body::{Body, MAX_BURNS, MAX_COORDINATE, MAX_MAGNITUDE, MAX_MASS, MAX_NAME_LENGTH, NewBody};
pub use burn::{Burn, DeltaV};
pub use command::{Command, Edit};
pub use event::{Collision, Encounter, Event, Moment, Named, Work};
pub use frame::{Frame, Pose};
pub use ghosts::{Ghost, MAX_GHOST_BODIES, MAX_GHOSTS};
pub use kepler::Elements;
pub use look::{Colour, Kind, Look, Surface};
pub use path::{Path, Paths, Sample};
pub use planning::{
    Aim, Approach, Departure, Ending, Forecast, Goal, NoPlan, Prediction, Side, Solution, Subject, fan,
};
pub use state::State;
pub use viewing::MAX_TRAILS;
pub use world::{GRAVITY_CONSTANT, OrbitWorld, Setup};
