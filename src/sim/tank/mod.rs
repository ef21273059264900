//! Rigid bodies in a tank of liquid. SI units; the origin is the centre of the floor, and up is y.
//!
//! - A [`TankWorld`] has a [`Setting`] (size, gravity, air, liquids, paddle), [`Waves`] and [`Body`]s.
//! - A body is a [`Design`]: [`Part`]s, each a [`Shape`](crate::geometry::Shape) of some [`Matter`].
//!   [`Thing`] and [`Material`] are the palette's catalogue of them.
//! - It changes by a [`Command`] or a step, and reports [`Event`]s. [`limits`] states what it accepts.
//!
//! ```
//! use flingbox::sim::World;
//! use flingbox::sim::tank::{Command, NewBody, Setting, TankWorld, Thing};
//! use glam::DVec3;
//!
//! let mut tank = TankWorld::new(Setting::of_water(DVec3::new(2.0, 1.2, 1.0), 0.7))?;
//! let plank = Thing::Plank.design(0.5, Thing::Plank.usual_matter())?;
//! tank.apply(&Command::Spawn(NewBody::new("Plank", plank, DVec3::Y)))?;
//! while tank.time() < 10.0 {
//!     tank.step_to(tank.time() + 1.0 / 60.0, &mut Vec::new())?;
//! }
//! assert!((tank.bodies()[0].submerged() - 0.6).abs() < 0.05);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod accurate;
mod aiming;
mod bath;
mod body;
mod catalogue;
mod classic;
mod collider;
mod command;
mod contacts;
mod design;
mod drag;
mod flooding;
mod grip;
mod holds;
mod hull;
mod inertia;
mod levels;
pub mod limits;
mod media;
mod motion;
mod placing;
mod pose;
mod step;
mod threads;
mod waves;
mod world;

pub use aiming::Hit;
pub use body::{Body, Element, Forces, HollowState, NewBody};
pub use catalogue::{Material, Thing};
pub use command::Command;
pub use design::{Design, Matter, Part};
pub use grip::Grip;
pub use holds::Flood;
pub use media::{Air, Liquid, LiquidKind, Medium, Paddle, REFERENCE_DENSITY, STANDARD_GRAVITY, Setting};
pub use pose::Pose;
pub use waves::Waves;
pub use world::{Event, Start, StartError, TankWorld, Work};
