//! Smooth noise, for baking textures.

use glam::{IVec3, Vec2, Vec3};

/// A value from 0 to 1 that depends only on the cell.
pub fn hash(cell: IVec3) -> f32 {
    let mixed = cell.as_uvec3().wrapping_mul(glam::uvec3(0x8da6_b343, 0xd816_3841, 0xcb1a_b31f));
    let bits = mixed.x ^ mixed.y ^ mixed.z;
    let bits = (bits ^ (bits >> 15)).wrapping_mul(0x2c1b_3c6d);
    ((bits ^ (bits >> 13)).wrapping_mul(0x297a_2d39) >> 8) as f32 / (1 << 24) as f32
}

/// Blends the values at the corners of the cell around `point`, to between -1 and 1.
fn blend(point: Vec3, value: impl Fn(IVec3) -> f32) -> f32 {
    let (cell, t) = (point.floor().as_ivec3(), point - point.floor());
    let t = t * t * (3.0 - 2.0 * t);
    let mix = |a: f32, b: f32, share: f32| a + (b - a) * share;
    let row = |y, z| mix(value(cell + IVec3::new(0, y, z)), value(cell + IVec3::new(1, y, z)), t.x);
    let sheet = |z| mix(row(0, z), row(1, z), t.y);
    2.0 * if t.z == 0.0 { sheet(0) } else { mix(sheet(0), sheet(1), t.z) } - 1.0
}

/// Noise with features of size 1 and `octaves - 1` finer scales, mostly within -1 to 1.
pub fn fractal(mut point: Vec3, octaves: u32) -> f32 {
    let (mut sum, mut weight) = (0.0, 0.65);
    for _ in 0..octaves {
        sum += weight * blend(point, hash);
        // Turning each octave hides the lattice.
        let turn = [[0.0, 0.8, 0.6], [-0.8, 0.36, -0.48], [-0.6, -0.48, 0.64]];
        point = glam::Mat3::from_cols_array_2d(&turn) * point * 2.03;
        weight *= 0.55;
    }
    sum
}

/// Like [`fractal`], on a unit square that repeats, with `cells` features along each side.
pub fn tiled(place: Vec2, cells: [i32; 2], octaves: i32) -> f32 {
    let octave = |n: i32| {
        let period = IVec3::new(cells[0] << n, cells[1] << n, 1);
        let value = |cell: IVec3| hash(cell.rem_euclid(period).with_z(period.x + 31 * period.y));
        0.65 * 0.55_f32.powi(n) * blend(place.extend(0.0) * period.as_vec3(), value)
    };
    (0..octaves).map(octave).sum()
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
pub fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
