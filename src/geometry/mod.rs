//! Shapes, mesh repair, cutting by a plane, and hydrostatics.

mod float;
mod mesh;
mod model;
mod plane;
mod polygon;
mod primitive;
mod repair;
mod section;
mod solid;
mod topology;

pub use float::{Ballast, FloatReport, Loading, Verdict};
pub use mesh::{Bounds, Mesh, Moments, area_vector};
pub use model::{Axis, Hollow, Model, ModelSource, Print, Unit};
pub use plane::{Cut, Plane, outer};
pub use primitive::{
    BadShape, Cell, ConvexPiece, Form, OpenHollow, Primitive, SHAPE_LENGTHS, Shape, Silhouette,
};
pub use repair::{RepairError, Repairs, counted, repair};
