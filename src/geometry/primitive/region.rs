//! The regions of space that a shape is put together from.

use std::f64::consts::PI;
use std::sync::Arc;

use glam::{DMat3, DVec3};

use super::{cuboid, cuts};
use crate::geometry::solid::Solid;
use crate::geometry::{Cut, Model, Moments, Plane};

#[derive(Debug)]
pub(super) enum Region {
    Cuboid {
        half: DVec3,
    },
    Ellipsoid {
        radii: DVec3,
    },
    Cylinder {
        radius: f64,
        half_height: f64,
    },
    Faceted(Solid),
    /// A model together with its open hollows.
    Model {
        model: Arc<Model>,
        scale: f64,
    },
    ModelHollow {
        model: Arc<Model>,
        scale: f64,
        index: usize,
    },
}

impl Region {
    pub fn cut(&self, plane: Plane) -> Cut {
        match self {
            Self::Cuboid { half } => cuboid::cut(*half, plane),
            Self::Ellipsoid { radii } => cuts::ellipsoid(*radii, plane),
            Self::Cylinder { radius, half_height } => cuts::cylinder(*radius, *half_height, plane),
            Self::Faceted(solid) => solid.cut(plane),
            Self::Model { model, scale } => scaled_cut(*scale, plane, |plane| {
                model.cut(plane) + model.hollows().iter().map(|hollow| hollow.cut(plane)).sum()
            }),
            Self::ModelHollow { model, scale, index } => {
                scaled_cut(*scale, plane, |plane| model.hollows()[*index].cut(plane))
            }
        }
    }

    /// The cut by a plane that lies above it all.
    pub fn whole(&self) -> Cut {
        self.cut(Plane::level(
            self.lowest(DVec3::Y) - 2.0 * (self.lowest(DVec3::Y) + self.lowest(DVec3::NEG_Y)),
        ))
    }

    /// For a model, the moments of what has weight.
    pub fn moments(&self) -> Moments {
        let centred = |volume: f64, variance: DVec3| Moments {
            volume,
            first: DVec3::ZERO,
            second: DMat3::from_diagonal(variance * volume),
        };
        match self {
            Self::Cuboid { half } => centred(8.0 * half.element_product(), *half * *half / 3.0),
            Self::Ellipsoid { radii } => {
                centred(4.0 / 3.0 * PI * radii.element_product(), *radii * *radii / 5.0)
            }
            Self::Cylinder { radius, half_height } => centred(
                2.0 * PI * radius * radius * half_height,
                DVec3::splat(radius * radius / 4.0).with_y(half_height * half_height / 3.0),
            ),
            Self::Faceted(solid) => solid.mesh().moments(),
            Self::Model { model, scale } => {
                let Moments { volume, first, second } = model.weighing() * scale.powi(3);
                Moments { volume, first: first * *scale, second: second * (scale * scale) }
            }
            Self::ModelHollow { .. } => Moments::ZERO,
        }
    }

    /// The least `up · x` of any point.
    pub fn lowest(&self, up: DVec3) -> f64 {
        match self {
            Self::Cuboid { half } => -half.dot(up.abs()),
            Self::Ellipsoid { radii } => -(*radii * up).length(),
            Self::Cylinder { radius, half_height } => {
                -radius * up.with_y(0.0).length() - half_height * up.y.abs()
            }
            Self::Faceted(solid) => solid.lowest(up),
            Self::Model { model, scale } => model.lowest(up) * scale,
            Self::ModelHollow { model, scale, index } => model.hollows()[*index].lowest(up) * scale,
        }
    }

    /// Whether a point lies inside, for the regions that hollows are made of.
    pub fn holds(&self, point: DVec3) -> bool {
        match self {
            Self::Faceted(solid) => solid.contains(point),
            Self::ModelHollow { model, scale, index } => model.hollows()[*index].contains(point / *scale),
            _ => false,
        }
    }
}

fn scaled_cut(scale: f64, plane: Plane, cut: impl Fn(Plane) -> Cut) -> Cut {
    let cut = cut(Plane { offset: plane.offset / scale, ..plane }) * (scale * scale);
    Cut {
        volume: cut.volume * scale,
        volume_moment: cut.volume_moment * (scale * scale),
        area: cut.area,
        area_moment: cut.area_moment * scale,
        area_second_moment: cut.area_second_moment * (scale * scale),
    }
}
