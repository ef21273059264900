//! What every program of the tank is told about a frame.
//!
//! Lengths are in the tank's longest side, so a tank of any size looks alike and fits `f32`.

use glam::{DVec4, Vec2, Vec3};

use super::{Layer, TankPicture, Tint};
use crate::app::render::gpu::block;
use crate::app::render::viewport::Viewport;

/// The textures that every program can sample, in this order.
pub const TEXTURES: [&str; 5] = ["waves", "ripples", "patterns", "light_map", "bodies"];

block! {
    pub struct Uniforms {
        projection: [f32; 16],
        /// Where the bodies' layer begins, in the pixels being drawn, and one over its size in them.
        layer_corner: Vec2,
        layer_texel: Vec2,
        eye: Vec3,
        /// The size of a pixel at a distance of 1.
        pixel: f32,
        /// Half of x, all of the height and half of z.
        tank: Vec3,
        /// Floor tiles to a unit of length.
        tiles: f32,
        /// The heights of the layers' tops. With fewer than three, the lower ones are empty.
        tops: Vec3,
        absorption0: Vec3,
        absorption1: Vec3,
        absorption2: Vec3,
        glow0: Vec3,
        glow1: Vec3,
        glow2: Vec3,
        /// The share of the sunlight that reaches the floor.
        floor_light: Vec3,
        /// 1 if the top liquid is a metal.
        metal: f32,
        /// Falls from 1 to 0 as the tank runs dry.
        wetness: f32,
        /// How far two sheets of ripples have moved.
        drift: [f32; 4],
        wave_range: Vec3,
        wave_cell: Vec2,
        shadow_texel: Vec2,
    }
}

impl Uniforms {
    /// All but what depends on the textures.
    pub fn new(picture: &TankPicture, view: &Viewport) -> Self {
        let unit = picture.size.max_element();
        let size = picture.size / unit;
        let mut layers = [Layer { top: 0.0, tint: Default::default() }; 3];
        layers.iter_mut().rev().zip(picture.layers.iter().rev()).for_each(|(slot, layer)| *slot = *layer);
        let tops = Vec3::from(layers.map(|layer| layer.top / unit)).max(Vec3::splat(1e-5));
        // Shallow liquid is tinted more strongly, or it would hardly show.
        let strength = (0.4 / tops.z).sqrt().clamp(1.0, 2.5);
        let [low, middle, high] =
            layers.map(|layer| Tint { absorption: layer.tint.absorption * strength, ..layer.tint });
        let optical_depth = low.absorption * tops.x
            + middle.absorption * (tops.y - tops.x)
            + high.absorption * (tops.z - tops.y);
        // Larger ripples are slower for their size.
        let pace = picture.time / f64::from(unit).sqrt();
        let cells = Vec2::from(picture.waves.cells.map(|count| count.max(1) as f32));
        Self {
            projection: view.matrix(unit.into()),
            eye: view.lens.eye.as_vec3() / unit,
            pixel: 1.0 / view.focal() as f32,
            tank: size * Vec3::new(0.5, 1.0, 0.5),
            tiles: unit / round_length(unit / 20.0),
            tops,
            absorption0: low.absorption,
            absorption1: middle.absorption,
            absorption2: high.absorption,
            glow0: low.glow,
            glow1: middle.glow,
            glow2: high.glow,
            floor_light: (-0.45 * optical_depth).exp(),
            metal: f32::from(high.metallic),
            wetness: (tops.z * 25.0).min(1.0),
            drift: (DVec4::new(0.031, 0.017, -0.023, 0.037) * pace).fract().as_vec4().to_array(),
            wave_cell: Vec2::new(size.x, size.z) / cells,
            ..Default::default()
        }
    }
}

/// The least length of 1, 2 or 5 times a power of ten that is about `length` or more.
pub fn round_length(length: f32) -> f32 {
    let decade = 10.0_f32.powf(length.log10().floor());
    decade * [1.0, 2.0, 5.0].into_iter().find(|step| decade * step >= length * 0.8).unwrap_or(10.0)
}
