//! The textures of the tank: materials' patterns, fine ripples with their caustics, and the waves.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2, Vec3, Vec4};

use super::Waves;
use crate::app::render::gpu::Image;
use crate::app::render::noise::{hash, smoothstep, tiled};

/// One channel for each `Pattern`: how much of the accent colour shows.
pub fn patterns() -> Image {
    Image::paint([192, 192], |at| {
        let rings = (at.y * 22.0 + 1.3 * tiled(at, [3, 5], 2)).rem_euclid(1.0);
        let grain = 0.6 * smoothstep(0.2, 0.85, rings) * smoothstep(1.0, 0.85, rings)
            + 0.2
            + 0.35 * tiled(at, [5, 90], 1);
        let fine = tiled(at, [40, 40], 2);
        let broad = tiled(at, [5, 5], 3);
        let cracks = smoothstep(0.05, 0.0, broad.abs()) * 0.45 + smoothstep(-0.3, 0.8, broad) * 0.7;
        Vec4::new(grain, smoothstep(-0.1, 0.55, fine), 0.45 + 0.5 * broad + 0.35 * fine, cracks)
    })
}

/// Red and green: the slopes of a patch of ripples that repeats. Blue: the caustics that it casts.
/// Alpha: the froth of foam.
pub fn ripples() -> Image {
    const SIDE: usize = 192;
    /// Rays of light traced along each side of a pixel.
    const RAYS: usize = 2;
    let slopes = ripple_slopes(SIDE * RAYS);
    let mut light = vec![0.0_f32; SIDE * SIDE];
    for (index, slope) in slopes.iter().enumerate() {
        let start = Vec2::new((index % (SIDE * RAYS)) as f32, (index / (SIDE * RAYS)) as f32) / RAYS as f32;
        let end = start + *slope * SIDE as f32 * 0.026;
        let (cell, share) = (end.floor().as_ivec2(), end - end.floor());
        for corner in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
            let at = (cell + corner).rem_euclid(IVec2::splat(SIDE as i32)).as_usizevec2();
            light[at.y * SIDE + at.x] += (1.0 - corner.as_vec2() - share).abs().element_product();
        }
    }
    Image::paint([SIDE, SIDE], |place| {
        let at = (place * SIDE as f32).as_usizevec2();
        let slope = slopes[(at.y * SIDE * RAYS + at.x) * RAYS] * 0.2 + 0.5;
        let brightness = light[at.y * SIDE + at.x] / (RAYS * RAYS) as f32;
        let froth = 0.3 + 0.6 * tiled(place, [28, 28], 2).abs() + 0.25 * hash(at.as_ivec2().extend(0));
        Vec4::new(slope.x, slope.y, brightness / 6.0, froth)
    })
}

/// The slopes of a sum of waves that fit a square, scaled to about 1.
fn ripple_slopes(side: usize) -> Vec<Vec2> {
    const COUNT: usize = 14;
    let mut random = fastrand::Rng::with_seed(5);
    let cosines: Vec<f32> = (0..2 * side).map(|step| (step as f32 / side as f32 * TAU).cos()).collect();
    let mut slopes = vec![Vec2::ZERO; side * side];
    for wave in 0..COUNT {
        let heading = Vec2::from_angle((wave as f32 + random.f32()) / COUNT as f32 * TAU / 2.0);
        let cycles = (heading * (4.0 + 5.0 * random.f32())).round();
        let steps = cycles.as_ivec2().rem_euclid(IVec2::splat(side as i32)).as_usizevec2();
        let (phase, push) = (random.usize(..side), cycles.normalize() * 2.6 / cycles.length());
        let along: Vec<usize> = (0..side).map(|x| x * steps.x % side).collect();
        for (y, row) in slopes.chunks_mut(side).enumerate() {
            let start = (phase + y * steps.y) % side;
            row.iter_mut().zip(&along).for_each(|(slope, x)| *slope += push * cosines[start + x]);
        }
    }
    slopes
}

/// The slopes along x and z, the height and the foam, with the span of the first three's 0 to 1.
pub fn waves(waves: &Waves, size: Vec3) -> (Image, Vec3) {
    let cells = waves.cells.map(|count| count.max(1));
    let per_step = Vec2::new(cells[0] as f32 / size.x, cells[1] as f32 / size.z) / 2.0;
    let samples: Vec<Vec3> = (0..cells[1] as isize)
        .flat_map(|z| (0..cells[0] as isize).map(move |x| (x, z)))
        .map(|(x, z)| {
            let rise_x = waves.height_in(x + 1, z) - waves.height_in(x - 1, z);
            let rise_z = waves.height_in(x, z + 1) - waves.height_in(x, z - 1);
            (Vec2::new(rise_x, rise_z) * per_step).extend(waves.height_in(x, z))
        })
        .collect();
    // Eight bits serve, as they are spread over only what this frame needs.
    let largest = samples.iter().fold(Vec3::splat(1e-9), |largest, sample| largest.max(sample.abs()));
    let pixel = |(index, sample): (usize, &Vec3)| {
        let foam = waves.foam.get(index).map_or(0.0, |foam| foam * 255.0);
        (*sample / largest * 127.0 + 128.5).extend(foam).to_array().map(|channel| channel as u8)
    };
    (Image { size: cells, pixels: samples.iter().enumerate().map(pixel).collect() }, largest * 255.0 / 127.0)
}
