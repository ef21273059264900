//! One interface to every shape.

use std::f64::consts::FRAC_PI_4;
use std::sync::{Arc, OnceLock};

use glam::{DAffine3, DVec3, Vec3Swizzles};

use super::lofts::Rings;
use super::region::Region;
use super::{BadShape, Cell, OpenHollow, Primitive, cells, check_size};
use crate::geometry::solid::Solid;
use crate::geometry::{Cut, Mesh, Model, Moments, Plane};

/// A checked shape, in metres, with the centre of its bounds at the origin. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Shape(Arc<Figure>);

/// What a shape was made from.
#[derive(Clone, Debug)]
pub enum Form {
    Primitive(Primitive),
    /// `scale` is on top of the model's own.
    Model {
        model: Arc<Model>,
        scale: f64,
    },
}

#[derive(Debug)]
struct Figure {
    form: Form,
    size: DVec3,
    /// The material together with its open hollows.
    envelope: Region,
    enclosed: Cut,
    hollows: Vec<OpenHollow>,
    weighing: Moments,
    pieces: Vec<ConvexPiece>,
    cells: Vec<Cell>,
    mesh: OnceLock<Mesh>,
}

/// A part of a shape, as contacts see it. Together the pieces leave the hollows free.
#[derive(Clone, Debug, PartialEq)]
pub enum ConvexPiece {
    Cuboid {
        centre: DVec3,
        size: DVec3,
    },
    Ball {
        radius: f64,
    },
    Cylinder {
        radius: f64,
        height: f64,
    },
    /// The convex hull of these points.
    Hull(Vec<DVec3>),
}

/// A shape's frontal area from any side, as flat faces and an ellipsoid with these areas along the axes.
#[derive(Clone, Copy, Debug)]
pub struct Silhouette {
    pub flat: DVec3,
    pub round: DVec3,
}

impl Shape {
    pub fn new(primitive: Primitive) -> Result<Self, BadShape> {
        primitive.check()?;
        let envelope = envelope_of(primitive);
        let mut weighing = envelope.moments();
        let hollow = primitive.wall().map(|wall| {
            let lining = rings_of(primitive).lining(wall);
            let mesh = lining.mesh();
            weighing = weighing + mesh.moments() * -1.0;
            OpenHollow::new(Region::Faceted(Solid::new(mesh.clone())), mesh, lining.top())
        });
        Ok(Self::of(Form::Primitive(primitive), envelope, hollow.into_iter().collect(), weighing))
    }

    pub fn of_model(model: Arc<Model>) -> Result<Self, BadShape> {
        Self::of_scaled_model(&model, 1.0)
    }

    fn of_scaled_model(model: &Arc<Model>, scale: f64) -> Result<Self, BadShape> {
        check_size(model.size() * scale)?;
        let hollows = model.hollows().iter().enumerate().map(|(index, hollow)| {
            let rim: Vec<DVec3> = hollow.rim().iter().map(|&point| point * scale).collect();
            let region = Region::ModelHollow { model: model.clone(), scale, index };
            OpenHollow::new(region, enlarged(hollow.drawn(), scale), &rim)
        });
        let envelope = Region::Model { model: model.clone(), scale };
        let weighing = envelope.moments();
        Ok(Self::of(Form::Model { model: model.clone(), scale }, envelope, hollows.collect(), weighing))
    }

    fn of(form: Form, envelope: Region, hollows: Vec<OpenHollow>, weighing: Moments) -> Self {
        let (size, pieces) = match &form {
            Form::Primitive(primitive) => (primitive.size(), pieces_of(*primitive)),
            Form::Model { model, scale } => {
                let hull =
                    |points: &Vec<DVec3>| ConvexPiece::Hull(points.iter().map(|&p| p * *scale).collect());
                (model.size() * *scale, model.convex_pieces().iter().map(hull).collect())
            }
        };
        let (enclosed, cells) = (envelope.whole(), cells::divide(weighing, &pieces));
        let mesh = OnceLock::new();
        Self(Arc::new(Figure { form, size, envelope, enclosed, hollows, weighing, pieces, cells, mesh }))
    }

    pub fn scaled(&self, by: f64) -> Result<Self, BadShape> {
        match self.form() {
            Form::Primitive(primitive) => Self::new(primitive.scaled(by)),
            Form::Model { model, scale } => Self::of_scaled_model(model, scale * by),
        }
    }

    pub fn form(&self) -> &Form {
        &self.0.form
    }

    /// The same for a shape and its clones, and for no other shape while one of them lives.
    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    pub fn size(&self) -> DVec3 {
        self.0.size
    }

    /// What displaces liquid when the open hollows are flooded.
    pub fn volume(&self) -> f64 {
        self.enclosed_volume() - self.hollows().iter().map(OpenHollow::volume).sum::<f64>()
    }

    /// Times a density, the shape's mass properties.
    pub fn weighing(&self) -> Moments {
        self.0.weighing
    }

    /// The volume together with the open hollows.
    pub fn enclosed_volume(&self) -> f64 {
        self.0.enclosed.volume
    }

    pub fn hollows(&self) -> &[OpenHollow] {
        &self.0.hollows
    }

    /// The cut of the shape together with its open hollows: what a dry hull displaces.
    #[inline]
    pub fn cut_enclosed(&self, plane: Plane) -> Cut {
        let reach = self.0.size.dot(plane.normal.abs()) / 2.0;
        if plane.offset <= -reach {
            Cut::EMPTY
        } else if plane.offset >= reach {
            self.0.enclosed
        } else {
            self.0.envelope.cut(plane)
        }
    }

    /// The cut of the shape without its open hollows.
    pub fn cut(&self, plane: Plane) -> Cut {
        self.hollows().iter().fold(self.cut_enclosed(plane), |cut, hollow| cut - hollow.cut(plane))
    }

    /// The least `up · x` of any point.
    pub fn lowest(&self, up: DVec3) -> f64 {
        self.0.envelope.lowest(up)
    }

    pub fn silhouette(&self) -> Silhouette {
        let faces = self.0.size.yzx() * self.0.size.zxy();
        let (flat, round) = match self.0.envelope {
            Region::Cuboid { .. } => (faces, DVec3::ZERO),
            Region::Cylinder { .. } => (DVec3::Y * (FRAC_PI_4 * faces.y), faces.with_y(0.0)),
            _ => (DVec3::ZERO, FRAC_PI_4 * faces),
        };
        Silhouette { flat, round }
    }

    pub fn pieces(&self) -> &[ConvexPiece] {
        &self.0.pieces
    }

    pub fn cells(&self) -> &[Cell] {
        &self.0.cells
    }

    /// The surface to draw. Curved primitives are faceted here only: their cuts are exact.
    pub fn mesh(&self) -> &Mesh {
        self.0.mesh.get_or_init(|| match self.form() {
            Form::Primitive(primitive) => {
                let outside = rings_of(*primitive);
                primitive
                    .wall()
                    .map_or_else(|| outside.mesh(), |wall| outside.vessel_mesh(&outside.lining(wall)))
            }
            Form::Model { model, scale } => enlarged(model.drawn(), *scale),
        })
    }
}

/// Shapes are equal if one is a clone of the other.
impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

fn enlarged(mesh: &Mesh, scale: f64) -> Mesh {
    mesh.transformed(DAffine3::from_scale(DVec3::splat(scale)))
}

fn rings_of(primitive: Primitive) -> Rings {
    let rings = match primitive {
        Primitive::Box { .. } | Primitive::OpenBox { .. } => Rings::cuboid,
        Primitive::Sphere { .. } | Primitive::Ellipsoid { .. } => Rings::ellipsoid,
        Primitive::Cylinder { .. } => Rings::cylinder,
        Primitive::Rock { .. } => Rings::rock,
        Primitive::Bowl { .. } => Rings::bowl,
        Primitive::Boat { .. } => Rings::boat,
    };
    rings(primitive.size())
}

fn envelope_of(primitive: Primitive) -> Region {
    let half = primitive.size() / 2.0;
    match primitive {
        Primitive::Box { .. } | Primitive::OpenBox { .. } => Region::Cuboid { half },
        Primitive::Sphere { .. } | Primitive::Ellipsoid { .. } => Region::Ellipsoid { radii: half },
        Primitive::Cylinder { radius, .. } => Region::Cylinder { radius, half_height: half.y },
        _ => Region::Faceted(Solid::new(rings_of(primitive).mesh())),
    }
}

fn pieces_of(primitive: Primitive) -> Vec<ConvexPiece> {
    match primitive {
        Primitive::Box { size } => vec![ConvexPiece::Cuboid { centre: DVec3::ZERO, size }],
        Primitive::Sphere { radius } => vec![ConvexPiece::Ball { radius }],
        Primitive::Cylinder { radius, height } => vec![ConvexPiece::Cylinder { radius, height }],
        Primitive::Ellipsoid { .. } | Primitive::Rock { .. } => {
            vec![ConvexPiece::Hull(rings_of(primitive).mesh().vertices)]
        }
        Primitive::OpenBox { size, wall } => [DVec3::NEG_Y, DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z]
            .map(|side| ConvexPiece::Cuboid {
                centre: side * (size - wall) / 2.0,
                size: size - side.abs() * (size - wall),
            })
            .into(),
        Primitive::Bowl { wall, .. } | Primitive::Boat { wall, .. } => {
            let outside = rings_of(primitive);
            outside.vessel_panels(&outside.lining(wall)).into_iter().map(ConvexPiece::Hull).collect()
        }
    }
}
