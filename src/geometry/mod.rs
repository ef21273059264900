//! Shapes, mesh repair, cutting by a plane, and hydrostatics.

mod plane;

pub use plane::{Cut, Plane, outer};
