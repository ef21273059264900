//! Flingbox: a physics sandbox with two worlds, orbits and a water tank.
//!
//! Imports point down this order and never back: `app` and `cli`, [`timeline`], [`scene`], [`sim`],
//! [`geometry`].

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
