//! How materials, liquids and shapes look.

use std::sync::Arc;

use egui::Color32;
use egui::ecolor::HsvaGamma;
use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::app::kit::theme;
use crate::app::render::tank::{Finish, Form, Pattern, Sculpture, Tint};
use crate::geometry::{self, Primitive, Shape};
use crate::sim::tank::{Liquid, LiquidKind, Material, Matter, Medium, Part};

/// A painted ball lighter than this, in kg/m³, is a beach ball.
const INFLATED_DENSITY: f64 = 25.0;

pub fn of_material(material: Material) -> Finish {
    let (colour, accent, pattern, gloss, metallic): (u32, u32, _, _, _) = match material {
        Material::Foam => (0xfaf7f0, 0xd5d5d8, Pattern::Speckled, 0.0, 0.0),
        Material::Cork => (0xd8aa72, 0x8f5e30, Pattern::Speckled, 0.0, 0.0),
        Material::Wood => (0xe3b272, 0x9c6230, Pattern::Grain, 0.25, 0.0),
        Material::Ice => (0x74b2dc, 0xcfeaf8, Pattern::Cracked, 1.0, 0.2),
        Material::Rubber => (0x3c3c44, 0x2c2c32, Pattern::Mottled, 0.3, 0.0),
        Material::Plastic => (0xff7a3c, 0xf86e30, Pattern::Mottled, 0.9, 0.0),
        Material::Brick => (0xdc6440, 0xa8432c, Pattern::Speckled, 0.0, 0.0),
        Material::Stone => (0xb4aca0, 0x5e5a58, Pattern::Mottled, 0.1, 0.0),
        Material::Aluminium => (0xe6eaf0, 0xc4cad4, Pattern::Grain, 0.6, 0.75),
        Material::Steel => (0xb4bcc8, 0x8e96a4, Pattern::Mottled, 1.0, 1.0),
        Material::Silver => (0xffffff, 0xe8e8ec, Pattern::Mottled, 1.0, 1.0),
        Material::Lead => (0x7c8296, 0x555a6a, Pattern::Mottled, 0.3, 0.6),
        Material::Gold => (0xffc040, 0xffae2c, Pattern::Mottled, 1.0, 1.0),
    };
    let [colour, accent] =
        [colour, accent].map(u32::to_be_bytes).map(|[_, r, g, b]| Color32::from_rgb(r, g, b));
    Finish { colour, accent, pattern, gloss, metallic }
}

pub fn of_part(part: &Part) -> Finish {
    let density = part.density();
    match (part.colour, part.matter) {
        _ if is_beach_ball(part) => Finish::paint(Color32::WHITE),
        (Some([r, g, b]), _) => coloured(part, Color32::from_rgb(r, g, b)),
        (None, Matter::Material(material)) => of_material(material),
        (None, Matter::Element { buoyancy, .. }) => Finish::paint(match buoyancy.total_cmp(&1.0) {
            std::cmp::Ordering::Less => theme::RED,
            std::cmp::Ordering::Equal => theme::TEXT,
            std::cmp::Ordering::Greater => theme::YELLOW,
        }),
        (None, _) => {
            let alike =
                Material::ALL.into_iter().find(|material| (material.density() / density - 1.0).abs() < 0.02);
            // Anything else is painted, from yellow for the light through red to violet for the dense.
            let heft = ((density / 150.0).log10() as f32 / 1.6).clamp(0.0, 1.0);
            let paint = HsvaGamma { h: (1.14 - 0.36 * heft).fract(), s: 0.7, v: 0.95, a: 1.0 };
            alike.map_or(Finish::paint(paint.into()), of_material)
        }
    }
}

/// A colour is a stain on timber, the hue of an alloy, or else paint.
fn coloured(part: &Part, colour: Color32) -> Finish {
    let is_box = matches!(part.shape.form(), geometry::Form::Primitive(Primitive::Box { .. }));
    let stained = |material| Finish {
        colour,
        accent: colour.lerp_to_gamma(Color32::BLACK, 0.22),
        ..of_material(material)
    };
    match part.matter {
        Matter::Material(Material::Wood) => stained(Material::Wood),
        Matter::Density(100.0..1000.0) if is_box => stained(Material::Wood),
        Matter::Density(5000.0..) => Finish { colour, accent: colour, ..of_material(Material::Silver) },
        _ => Finish::paint(colour),
    }
}

fn is_beach_ball(part: &Part) -> bool {
    let is_ball = matches!(part.shape.form(), geometry::Form::Primitive(Primitive::Sphere { .. }));
    is_ball && part.colour.is_some() && (2.0..INFLATED_DENSITY).contains(&part.density())
}

pub fn of_liquid(liquid: &Liquid) -> Tint {
    let (absorption, glow) = match liquid.kind {
        LiquidKind::FreshWater => ([5.5, 1.4, 0.9], [0.0, 0.21, 0.42]),
        LiquidKind::SeaWater => ([6.5, 2.0, 1.1], [0.0, 0.13, 0.4]),
        LiquidKind::DeadSea => ([5.0, 1.3, 1.6], [0.02, 0.34, 0.32]),
        LiquidKind::Oil => ([2.0, 3.0, 12.0], [0.8, 0.45, 0.02]),
        LiquidKind::Honey => ([3.0, 7.0, 16.0], [0.55, 0.15, 0.006]),
        LiquidKind::Mercury => ([30.0; 3], [0.33, 0.35, 0.39]),
        LiquidKind::Custom => ([2.4, 3.2, 1.0], [0.16, 0.12, 0.5]),
    };
    Tint {
        absorption: Vec3::from(absorption),
        glow: Vec3::from(glow),
        metallic: liquid.kind == LiquidKind::Mercury,
    }
}

/// The colour of mass elements in the X-ray.
pub fn of_medium(medium: Medium) -> Color32 {
    match medium {
        Medium::Air => theme::YELLOW,
        Medium::Liquid(layer) => [Color32::from_rgb(225, 120, 200), theme::TEXT, theme::RED][layer % 3],
    }
}

/// The sculptures of the shapes that need one, kept for as long as they are drawn.
#[derive(Default)]
pub struct Forms {
    /// By a shape's identity, which stays unique since the shape is kept too.
    last_frame: FxHashMap<usize, (Shape, Arc<Sculpture>)>,
    this_frame: FxHashMap<usize, (Shape, Arc<Sculpture>)>,
}

impl Forms {
    pub fn begin_frame(&mut self) {
        self.last_frame = std::mem::take(&mut self.this_frame);
    }

    pub fn of(&mut self, part: &Part) -> Form {
        let shape = &part.shape;
        let key = match shape.form() {
            _ if is_beach_ball(part) => return Form::BeachBall,
            geometry::Form::Primitive(Primitive::Box { .. }) => return Form::Box,
            geometry::Form::Primitive(Primitive::Sphere { .. } | Primitive::Ellipsoid { .. }) => {
                return Form::Ball;
            }
            geometry::Form::Primitive(Primitive::Cylinder { .. }) => return Form::Cylinder,
            geometry::Form::Primitive(_) => shape.identity(),
            // One sculpture serves a model at any scale.
            geometry::Form::Model { model, .. } => Arc::as_ptr(model).addr(),
        };
        let (_, sculpture) = self.this_frame.entry(key).or_insert_with(|| {
            self.last_frame.remove(&key).unwrap_or_else(|| {
                let in_hollow = |point| shape.hollows().iter().any(|hollow| hollow.contains(point));
                (shape.clone(), Arc::new(Sculpture::new(shape.mesh(), shape.size(), in_hollow)))
            })
        });
        Form::Sculpture(sculpture.clone())
    }
}
