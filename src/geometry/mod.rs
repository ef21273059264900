//! Shapes, mesh repair, cutting by a plane, and hydrostatics.

mod mesh;
mod plane;

pub use mesh::{Bounds, Mesh, Moments, area_vector};
pub use plane::{Cut, Plane, outer};
