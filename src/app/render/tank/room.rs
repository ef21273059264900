//! What surrounds the tank: a dim room, and the ground in a pool of light.
//!
//! It covers most of the picture, so it is all colours blended between vertices.

use std::f32::consts::TAU;

use egui::Color32;
use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};

use super::{TankPicture, round_length};
use crate::app::render::Dot;
use crate::app::render::flat::FlatVertex;
use crate::app::render::gpu::Triangles;
use crate::app::render::noise::smoothstep;
use crate::app::render::strokes::Strokes;
use crate::app::render::viewport::Viewport;

/// The backdrop has this many cells each way.
const CELLS: usize = 14;
/// The lines on the ground reach this many squares from the middle.
const GRID_REACH: i32 = 6;

pub fn backdrop(picture: &TankPicture, view: &Viewport) -> Triangles<FlatVertex> {
    let unit = picture.size.max_element();
    let eye = view.lens.eye.as_vec3() / unit;
    let glow = picture.layers.first().map_or(Vec3::ZERO, |layer| layer.tint.glow);
    let mut triangles = Triangles::default();
    triangles.grid(CELLS, CELLS, |column, row| {
        let at = Vec2::new(column as f32, row as f32) / CELLS as f32 * 2.0 - 1.0;
        let ray = view.toward(at.as_dvec2()).as_vec3();
        let room = Vec3::new(0.014, 0.034, 0.068)
            .lerp(Vec3::new(0.002, 0.005, 0.014), smoothstep(0.0, 1.4, at.length()));
        let ground = eye.xz() + ray.xz() * eye.y.abs() / (-ray.y).max(1e-4);
        let gap = (ground.abs() - picture.size.xz() / unit / 2.0).max(Vec2::ZERO).length();
        let pool = Vec3::new(0.04, 0.06, 0.09) / (1.0 + 1.1 * ground.length_squared()).powi(2);
        let light = room + pool + glow * 0.3 / (1.0 + 7.0 * gap).powi(2);
        FlatVertex { clip: [at.x, at.y, 0.0, 1.0], colour: light.powf(0.5).extend(1.0).to_array() }
    });
    triangles
}

/// Faint squares on the ground, five floor tiles wide.
pub fn add_grid(picture: &TankPicture, strokes: &mut Strokes) {
    let spacing = f64::from(round_length(picture.size.max_element() / 20.0)) * 5.0;
    for [along, across] in [[DVec3::X, DVec3::Z], [DVec3::Z, DVec3::X]] {
        for line in 1 - GRID_REACH..GRID_REACH {
            let dot = |step: i32| {
                let fade = 1.0 - DVec2::new(step.into(), line.into()).length() as f32 / GRID_REACH as f32;
                Dot {
                    position: (along * f64::from(step) + across * f64::from(line)) * spacing,
                    colour: Color32::from_rgb_additive(14, 20, 26).gamma_multiply(fade.max(0.0)),
                }
            };
            strokes.line(&(-GRID_REACH..=GRID_REACH).step_by(2).map(dot).collect::<Vec<_>>(), 1.0, false);
        }
    }
}

/// Soft shadows around the foot of the tank and under whatever is outside it.
pub fn shadows(picture: &TankPicture, view: &Viewport) -> Triangles<FlatVertex> {
    let vertex =
        |at: Vec2, darkness: f32| FlatVertex::at(view, at.extend(0.0).xzy(), [0.0, 0.0, 0.0, darkness]);
    let (half, unit) = (picture.size.xz() / 2.0, picture.size.max_element());
    let mut triangles = Triangles::default();
    triangles.grid(4, 2, |corner, ring| {
        let side = [Vec2::ONE, Vec2::new(-1.0, 1.0), Vec2::NEG_ONE, Vec2::new(1.0, -1.0)][corner % 4];
        vertex(side * (half + unit * [0.0, 0.014, 0.05][ring]), [0.75, 0.25, 0.0][ring])
    });
    for solid in picture.solids.iter().filter(|solid| solid.centre.xz().abs().cmpgt(half).any()) {
        let radius = solid.half_size.element_sum() / 3.0;
        let spread = 1.0 + 0.12 * (solid.centre.y / radius).max(0.0);
        triangles.grid(12, 2, |spoke, ring| {
            let out = Vec2::from_angle(spoke as f32 / 12.0 * TAU) * radius * spread * ring as f32 * 0.85;
            vertex(solid.centre.xz() + out, [0.7, 0.55, 0.0][ring] / (spread * spread))
        });
    }
    triangles
}
