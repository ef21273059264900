//! The palette: materials with their real densities, and things to make of them.

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::limits::Limit;
use super::{Design, Matter, Part, Pose};
use crate::geometry::{Ballast, Primitive, SHAPE_LENGTHS, Shape};
use crate::sim::Refusal;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Material {
    Foam,
    Cork,
    Wood,
    Ice,
    Rubber,
    Plastic,
    Brick,
    Stone,
    #[serde(alias = "aluminum")]
    Aluminium,
    Steel,
    Silver,
    Lead,
    Gold,
}

impl Material {
    /// From the lightest to the densest.
    pub const ALL: [Self; 13] = [
        Self::Foam,
        Self::Cork,
        Self::Wood,
        Self::Ice,
        Self::Rubber,
        Self::Plastic,
        Self::Brick,
        Self::Stone,
        Self::Aluminium,
        Self::Steel,
        Self::Silver,
        Self::Lead,
        Self::Gold,
    ];

    fn facts(self) -> (&'static str, f64) {
        match self {
            Self::Foam => ("Foam", 30.0),
            Self::Cork => ("Cork", 240.0),
            Self::Wood => ("Wood", 600.0),
            Self::Ice => ("Ice", 917.0),
            Self::Rubber => ("Rubber", 1100.0),
            Self::Plastic => ("Plastic", 1240.0),
            Self::Brick => ("Brick", 1900.0),
            Self::Stone => ("Stone", 2600.0),
            Self::Aluminium => ("Aluminium", 2700.0),
            Self::Steel => ("Steel", 7850.0),
            Self::Silver => ("Silver", 10_490.0),
            Self::Lead => ("Lead", Ballast::DENSITY),
            Self::Gold => ("Gold", 19_300.0),
        }
    }

    pub fn name(self) -> &'static str {
        self.facts().0
    }

    /// In kg/m³.
    pub fn density(self) -> f64 {
        self.facts().1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Thing {
    Box,
    Ball,
    Cylinder,
    Plank,
    Boat,
    Bowl,
    Buoy,
    Duck,
    Iceberg,
    BeachBall,
    Balloon,
}

const YELLOW: [u8; 3] = [255, 205, 30];
const ORANGE: [u8; 3] = [250, 110, 25];
const RED: [u8; 3] = [225, 45, 45];
const WHITE: [u8; 3] = [245, 245, 240];
const BLACK: [u8; 3] = [20, 20, 25];

impl Thing {
    pub const ALL: [Self; 11] = [
        Self::Box,
        Self::Ball,
        Self::Cylinder,
        Self::Plank,
        Self::Boat,
        Self::Bowl,
        Self::Buoy,
        Self::Duck,
        Self::Iceberg,
        Self::BeachBall,
        Self::Balloon,
    ];

    /// Name, longest side as a share of the tank's length, and what it is usually made of. The hollow toys
    /// have the mean density of their skin and the gas in it.
    fn facts(self) -> (&'static str, f64, Matter) {
        match self {
            Self::Box => ("Box", 0.09, Matter::Material(Material::Wood)),
            Self::Ball => ("Ball", 0.09, Matter::Material(Material::Wood)),
            Self::Cylinder => ("Cylinder", 0.14, Matter::Material(Material::Wood)),
            Self::Plank => ("Plank", 0.25, Matter::Material(Material::Wood)),
            Self::Boat => ("Boat", 0.3, Matter::Material(Material::Wood)),
            Self::Bowl => ("Bowl", 0.18, Matter::Material(Material::Aluminium)),
            Self::Buoy => ("Buoy", 0.22, Matter::Density(150.0)),
            Self::Duck => ("Rubber duck", 0.14, Matter::Density(220.0)),
            Self::Iceberg => ("Iceberg", 0.3, Matter::Material(Material::Ice)),
            Self::BeachBall => ("Beach ball", 0.14, Matter::Density(8.0)),
            Self::Balloon => ("Balloon", 0.15, Matter::Density(0.6)),
        }
    }

    pub fn name(self) -> &'static str {
        self.facts().0
    }

    /// A longest side that looks right in a tank of this size.
    pub fn usual_size(self, tank_size: DVec3) -> f64 {
        self.facts().1 * tank_size.x.min(2.0 * tank_size.z).min(2.5 * tank_size.y)
    }

    pub fn usual_matter(self) -> Matter {
        self.facts().2
    }

    /// Whether it is a plain shape, to be made of whichever material is chosen.
    pub fn takes_any_material(self) -> bool {
        matches!(self, Self::Box | Self::Ball | Self::Cylinder | Self::Plank)
    }

    /// The thing with a longest side of `size`, and its main parts of `matter`.
    pub fn design(self, size: f64, matter: Matter) -> Result<Design, Refusal> {
        Limit::metres(SHAPE_LENGTHS).check("size", size)?;
        let mut design = Design::of(self.parts(matter)?);
        if matter != self.usual_matter() && matches!(matter, Matter::Material(_)) {
            design.parts.iter_mut().filter(|part| part.matter == matter).for_each(|part| part.colour = None);
        }
        let is_unit = design.parts.len() == 1;
        design.scaled(if is_unit { size } else { size / design.size().max_element() })
    }

    /// About 1 long; exactly, for a single part.
    fn parts(self, matter: Matter) -> Result<Vec<Part>, Refusal> {
        let plain = |primitive| Ok(vec![Part::new(Shape::new(primitive)?, matter)]);
        let ball = |radius| Primitive::Sphere { radius };
        let egg = |x, y, z| Primitive::Ellipsoid { size: DVec3::new(x, y, z) };
        let rod = |radius, height| Primitive::Cylinder { radius, height };
        let steel = Matter::Material(Material::Steel);
        match self {
            Self::Box => plain(Primitive::Box { size: DVec3::ONE }),
            Self::Ball => plain(ball(0.5)),
            Self::Cylinder => plain(rod(0.25, 1.0)),
            Self::Plank => plain(Primitive::Box { size: DVec3::new(1.0, 0.08, 0.28) }),
            Self::Boat => plain(Primitive::Boat { size: DVec3::new(1.0, 0.24, 0.46), wall: 0.022 }),
            Self::Bowl => plain(Primitive::Bowl { size: DVec3::new(1.0, 0.42, 1.0), wall: 0.014 }),
            Self::Iceberg => plain(Primitive::Rock { size: DVec3::new(1.0, 0.62, 0.92) }),
            Self::BeachBall => assemble([(ball(0.5), [0.0; 3], 0.0, matter, Some(RED))]),
            Self::Balloon => assemble([
                (egg(0.8, 0.94, 0.8), [0.0; 3], 0.0, matter, Some(RED)),
                (ball(0.035), [0.0, -0.495, 0.0], 0.0, Matter::Density(100.0), Some(RED)),
            ]),
            Self::Buoy => assemble([
                (egg(0.52, 0.34, 0.52), [0.0; 3], 0.0, matter, Some(ORANGE)),
                (rod(0.035, 0.32), [0.0, 0.32, 0.0], 0.0, matter, Some(WHITE)),
                (ball(0.06), [0.0, 0.52, 0.0], 0.0, matter, Some(RED)),
                (rod(0.014, 0.14), [0.0, -0.235, 0.0], 0.0, steel, None),
                (ball(0.07), [0.0, -0.36, 0.0], 0.0, steel, None),
            ]),
            // A real one has a weight in its belly too.
            Self::Duck => assemble([
                (egg(0.86, 0.5, 0.66), [0.0; 3], 0.0, matter, Some(YELLOW)),
                (ball(0.2), [0.22, 0.36, 0.0], 0.0, matter, Some(YELLOW)),
                (egg(0.36, 0.17, 0.28), [-0.37, 0.13, 0.0], -42.0, matter, Some(YELLOW)),
                (egg(0.44, 0.22, 0.12), [-0.06, 0.07, 0.28], -14.0, matter, Some(YELLOW)),
                (egg(0.44, 0.22, 0.12), [-0.06, 0.07, -0.28], -14.0, matter, Some(YELLOW)),
                (egg(0.24, 0.075, 0.2), [0.43, 0.32, 0.0], -4.0, matter, Some(ORANGE)),
                (ball(0.03), [0.335, 0.43, 0.122], 0.0, matter, Some(BLACK)),
                (ball(0.03), [0.335, 0.43, -0.122], 0.0, matter, Some(BLACK)),
                (rod(0.15, 0.04), [-0.03, -0.195, 0.0], 0.0, steel, Some(YELLOW)),
            ]),
        }
    }
}

/// A part's shape, centre, turn about z in degrees, matter and paint.
type Piece = (Primitive, [f64; 3], f64, Matter, Option<[u8; 3]>);

fn assemble<const N: usize>(pieces: [Piece; N]) -> Result<Vec<Part>, Refusal> {
    let part = |(primitive, at, degrees, matter, colour): Piece| {
        let pose = Pose { position: at.into(), rotation: DQuat::from_rotation_z(degrees.to_radians()) };
        Ok(Part { shape: Shape::new(primitive)?, pose, matter, colour })
    };
    pieces.into_iter().map(part).collect()
}
