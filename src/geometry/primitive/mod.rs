//! The shapes that bodies are made of: primitives with exact cuts, and imported models.

mod cells;
mod cuboid;
mod cuts;
mod hollow;
mod lofts;
mod region;
mod shape;

use glam::DVec3;

pub use cells::Cell;
pub use hollow::OpenHollow;
pub use shape::{ConvexPiece, Form, Shape, Silhouette};

/// A shape given by a few lengths, in metres. Its origin is the centre of its bounds, and `size` is
/// those bounds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Primitive {
    Box {
        size: DVec3,
    },
    Sphere {
        radius: f64,
    },
    Ellipsoid {
        size: DVec3,
    },
    /// Along y.
    Cylinder {
        radius: f64,
        height: f64,
    },
    /// A faceted lump, broad and low.
    Rock {
        size: DVec3,
    },
    /// Open on top, as are the next two.
    OpenBox {
        size: DVec3,
        wall: f64,
    },
    Bowl {
        size: DVec3,
        wall: f64,
    },
    /// A dinghy with its bow toward +x.
    Boat {
        size: DVec3,
        wall: f64,
    },
}

impl Primitive {
    pub fn size(self) -> DVec3 {
        match self {
            Self::Sphere { radius } => DVec3::splat(2.0 * radius),
            Self::Cylinder { radius, height } => DVec3::new(2.0 * radius, height, 2.0 * radius),
            Self::Box { size }
            | Self::Ellipsoid { size }
            | Self::Rock { size }
            | Self::OpenBox { size, .. }
            | Self::Bowl { size, .. }
            | Self::Boat { size, .. } => size,
        }
    }

    /// The thickness of an open shape.
    pub fn wall(self) -> Option<f64> {
        match self {
            Self::OpenBox { wall, .. } | Self::Bowl { wall, .. } | Self::Boat { wall, .. } => Some(wall),
            _ => None,
        }
    }

    fn scaled(self, by: f64) -> Self {
        match self {
            Self::Box { size } => Self::Box { size: size * by },
            Self::Sphere { radius } => Self::Sphere { radius: radius * by },
            Self::Ellipsoid { size } => Self::Ellipsoid { size: size * by },
            Self::Cylinder { radius, height } => Self::Cylinder { radius: radius * by, height: height * by },
            Self::Rock { size } => Self::Rock { size: size * by },
            Self::OpenBox { size, wall } => Self::OpenBox { size: size * by, wall: wall * by },
            Self::Bowl { size, wall } => Self::Bowl { size: size * by, wall: wall * by },
            Self::Boat { size, wall } => Self::Boat { size: size * by, wall: wall * by },
        }
    }

    fn check(self) -> Result<(), BadShape> {
        let size = self.size();
        check_size(size)?;
        let thickest = (size.x / 2.0).min(size.y).min(size.z / 2.0) * 0.95;
        let thinnest = size.max_element() * 1e-5;
        match self.wall() {
            Some(wall) if !(thinnest..=thickest).contains(&wall) => {
                Err(BadShape::Wall { wall, thinnest, thickest })
            }
            _ => Ok(()),
        }
    }
}

/// The least and the greatest length of a shape along an axis, in metres.
pub const SHAPE_LENGTHS: std::ops::RangeInclusive<f64> = 1e-4..=2000.0;

fn check_size(size: DVec3) -> Result<(), BadShape> {
    match size.to_array().into_iter().find(|length| !SHAPE_LENGTHS.contains(length)) {
        Some(length) => Err(BadShape::Size(length)),
        None => Ok(()),
    }
}

/// Why lengths make no shape.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum BadShape {
    #[error(
        "the shape's size is {0} m along one axis; use a size from {least} to {most} m",
        least = SHAPE_LENGTHS.start(),
        most = SHAPE_LENGTHS.end()
    )]
    Size(f64),
    #[error("the wall is {wall} m thick; for this size use {thinnest:.1e} to {thickest:.4} m")]
    Wall { wall: f64, thinnest: f64, thickest: f64 },
}
