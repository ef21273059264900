//! Flingbox: a physics sandbox with two worlds, orbits and a water tank.
//!
//! A world changes only by a command or a step: see [`sim::World`]. With `default-features = false` the library
//! builds without the window and its graphics crates. This steps each world:
//!
//! ```
#![doc = include_str!("../examples/step_both_worlds.rs")]
//! ```

#![warn(clippy::unwrap_used)]

#[cfg(feature = "window")]
pub mod app;
pub mod cli;
pub mod geometry;
pub mod progress;
pub mod scene;
pub mod sim;
pub mod text;
pub mod timeline;
