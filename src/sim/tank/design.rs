//! What a body is made of, and the mass properties that follow.

use std::f64::consts::PI;

use glam::{DMat3, DQuat, DVec3};
use rapier3d::geometry::SharedShape;

use super::drag::ElementGroup;
use super::inertia::inertia_about_origin;
use super::limits::{self, MAX_PARTS};
use super::media::REFERENCE_DENSITY;
use super::pose::check_rotation;
use super::{Material, Pose, collider};
use crate::geometry::{BadShape, Cell, Form, Moments, Primitive, SHAPE_LENGTHS, Shape};
use crate::sim::Refusal;

/// Parts that are joined rigidly. Each counts in full, also where two overlap.
#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    pub parts: Vec<Part>,
    /// `None` takes each part's from its shape.
    pub drag_coefficient: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub shape: Shape,
    /// Within the body.
    pub pose: Pose,
    pub matter: Matter,
    /// Paint, as sRGB. It has no effect on the physics.
    pub colour: Option<[u8; 3]>,
}

/// What gives a part its mass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Matter {
    Material(Material),
    Density(f64),
    Mass(f64),
    /// A single mass element with its values written by hand.
    Element {
        mass: f64,
        buoyancy: f64,
        friction: f64,
    },
}

impl From<BadShape> for Refusal {
    fn from(bad: BadShape) -> Self {
        Self(bad.to_string())
    }
}

impl Part {
    pub fn new(shape: Shape, matter: Matter) -> Self {
        Self { shape, pose: Pose::default(), matter, colour: None }
    }

    /// A hand-written mass element: a ball with the volume that its mass and buoyancy value imply.
    pub fn element(at: DVec3, mass: f64, buoyancy: f64, friction: f64) -> Result<Self, Refusal> {
        limits::MASS.check("an element's mass", mass)?;
        limits::FACTOR.check("an element's buoyancy", buoyancy)?;
        limits::FACTOR.check("an element's friction", friction)?;
        let radius = radius_of_ball(mass * buoyancy / REFERENCE_DENSITY).max(*SHAPE_LENGTHS.start());
        let shape = Shape::new(Primitive::Sphere { radius })?;
        Ok(Self { pose: Pose::at(at), ..Self::new(shape, Matter::Element { mass, buoyancy, friction }) })
    }

    pub fn mass(&self) -> f64 {
        match self.matter {
            Matter::Mass(mass) | Matter::Element { mass, .. } => mass,
            Matter::Material(_) | Matter::Density(_) => self.density() * self.shape.weighing().volume,
        }
    }

    pub fn density(&self) -> f64 {
        match self.matter {
            Matter::Material(material) => material.density(),
            Matter::Density(density) => density,
            Matter::Mass(mass) | Matter::Element { mass, .. } => mass / self.shape.weighing().volume,
        }
    }

    /// Where its mass elements lie within it.
    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> {
        let (cells, single) = match self.matter {
            Matter::Element { .. } => {
                (&[][..], Some(Cell { centre: DVec3::ZERO, size: self.shape.size(), share: 1.0 }))
            }
            _ => (self.shape.cells(), None),
        };
        cells.iter().copied().chain(single)
    }

    /// The same material at another size.
    fn scaled(&self, by: f64) -> Result<Self, Refusal> {
        let (position, bulk) = (self.pose.position * by, by.powi(3));
        let matter = match self.matter {
            Matter::Element { mass, buoyancy, friction } => {
                return Self::element(position, mass * bulk, buoyancy, friction);
            }
            Matter::Mass(mass) => Matter::Mass(mass * bulk),
            same => same,
        };
        Ok(Self { shape: self.shape.scaled(by)?, pose: Pose { position, ..self.pose }, matter, ..*self })
    }

    fn check(&self) -> Result<(), Refusal> {
        limits::PART_OFFSET.check_each("a part's position", self.pose.position)?;
        check_rotation(self.pose.rotation)?;
        match self.matter {
            Matter::Density(density) => limits::DENSITY.check("density", density),
            Matter::Mass(mass) => {
                limits::MASS.check("mass", mass)?;
                limits::DENSITY.check("the density that this mass gives", self.density())
            }
            Matter::Material(_) | Matter::Element { .. } => Ok(()),
        }
    }

    /// Its mass properties about the body's origin.
    fn moments(&self) -> Moments {
        (self.shape.weighing() * self.density())
            .moved(&DMat3::from_quat(self.pose.rotation), self.pose.position)
    }
}

pub(super) fn radius_of_ball(volume: f64) -> f64 {
    (volume * 0.75 / PI).cbrt()
}

impl Design {
    /// A body of one part.
    pub fn solid(shape: Shape, matter: Matter) -> Self {
        Self::of(vec![Part::new(shape, matter)])
    }

    pub fn of(parts: Vec<Part>) -> Self {
        Self { parts, drag_coefficient: None }
    }

    pub fn mass(&self) -> f64 {
        self.parts.iter().map(Part::mass).sum()
    }

    /// The least `up · x` of any point, with `up` along the body's own axes.
    pub fn lowest(&self, up: DVec3) -> f64 {
        let lowest =
            |part: &Part| part.pose.position.dot(up) + part.shape.lowest(part.pose.rotation.conjugate() * up);
        self.parts.iter().map(lowest).fold(f64::INFINITY, f64::min)
    }

    /// The sides of its bounds.
    pub fn size(&self) -> DVec3 {
        DVec3::AXES.map(|axis| -self.lowest(axis) - self.lowest(-axis)).into()
    }

    pub fn scaled(&self, by: f64) -> Result<Self, Refusal> {
        let parts = self.parts.iter().map(|part| part.scaled(by)).collect::<Result<_, _>>()?;
        Ok(Self { parts, ..*self })
    }
}

/// A checked design, with all that stepping needs of it worked out once.
pub(super) struct Build {
    pub design: Design,
    pub mass: f64,
    /// The centre of mass, within the body.
    pub centre: DVec3,
    /// About the centre of mass, along the body's axes.
    pub inertia: DMat3,
    /// Turns the principal axes of inertia into the body's.
    pub principal_axes: DQuat,
    /// Without and with the open hollows.
    pub volume: f64,
    pub enclosed_volume: f64,
    /// No point lies further from the centre of mass.
    pub reach: f64,
    /// The radius of a ball of the enclosed volume.
    pub girth: f64,
    /// One for each part.
    pub members: Vec<Member>,
    pub element_count: usize,
    pub collider: SharedShape,
}

pub(super) struct Member {
    pub mass: f64,
    pub drag_coefficient: f64,
    /// The radius of a ball of the part's enclosed volume.
    pub girth: f64,
    /// Where its hollows start in the body's list of holds.
    pub first_hold: usize,
    pub elements: Vec<ElementGroup>,
}

impl Build {
    pub fn new(design: Design) -> Result<Self, Refusal> {
        if design.parts.is_empty() {
            return Err(Refusal("the body has no parts or elements; give it at least one".into()));
        }
        limits::check_count("parts", design.parts.len(), MAX_PARTS)?;
        limits::FACTOR.check("drag_coefficient", design.drag_coefficient.unwrap_or(0.0))?;
        design.parts.iter().try_for_each(Part::check)?;

        let parts = || design.parts.iter();
        let moments: Moments = parts().map(Part::moments).sum();
        let (centre, inertia) = (moments.centre(), inertia_about_origin(moments.spread()));
        // Rounding must not leave a needle far from the body's origin with no inertia about its axis.
        let inertia =
            inertia + DMat3::from_diagonal(DVec3::splat(1e-13 * moments.second.diagonal().element_sum()));
        let enclosed_volume = parts().map(|part| part.shape.enclosed_volume()).sum();
        let reach_of = |part: &Part| part.pose.position.distance(centre) + part.shape.size().length() / 2.0;
        let members = parts().scan(0, |holds, part| {
            let first_hold = std::mem::replace(holds, *holds + part.shape.hollows().len());
            let drag_coefficient =
                design.drag_coefficient.unwrap_or_else(|| usual_drag_coefficient(&part.shape));
            let girth = radius_of_ball(part.shape.enclosed_volume());
            let elements = part.shape.cells().chunks(4).map(|cells| ElementGroup::of(cells, girth)).collect();
            Some(Member { mass: part.mass(), drag_coefficient, girth, first_hold, elements })
        });
        Ok(Self {
            mass: design.mass(),
            centre,
            inertia,
            principal_axes: collider::principal_axes(inertia),
            volume: parts().map(|part| part.shape.volume()).sum(),
            enclosed_volume,
            reach: parts().map(reach_of).fold(0.0, f64::max),
            girth: radius_of_ball(enclosed_volume),
            members: members.collect(),
            element_count: parts().map(|part| part.cells().count()).sum(),
            collider: collider::of_design(&design),
            design,
        })
    }
}

fn usual_drag_coefficient(shape: &Shape) -> f64 {
    match shape.form() {
        Form::Primitive(Primitive::Box { .. } | Primitive::OpenBox { .. }) => 1.05,
        Form::Primitive(Primitive::Sphere { .. } | Primitive::Ellipsoid { .. } | Primitive::Boat { .. }) => {
            0.47
        }
        Form::Primitive(Primitive::Cylinder { .. }) => 0.9,
        Form::Primitive(Primitive::Rock { .. } | Primitive::Bowl { .. }) | Form::Model { .. } => 0.8,
    }
}
