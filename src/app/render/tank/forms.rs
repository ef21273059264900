//! The triangles of the bodies' forms, each within the cube from -1 to 1.

use std::f32::consts::{PI, TAU};

use egui::Color32;
use glam::{DVec3, Vec2, Vec3};
use rustc_hash::FxHashMap;

use crate::app::render::gpu::{Triangles, block};
use crate::geometry::{Mesh, area_vector};

/// The width of a bevel, as a share of the least half size.
const BEVEL: f32 = 0.1;
/// Faces that meet at less than about 37 degrees are shaded as one smooth surface.
const SMOOTH_COSINE: f64 = 0.8;
const OUTER: Color32 = Color32::from_rgb_additive(255, 255, 255);

block! {
    pub struct Vertex {
        position: Vec3,
        normal: Vec3,
        /// Moves the vertex inward for a bevel, in least half sizes.
        inset: Vec3,
        /// Multiplies the material's colour. It is opaque on the inner faces of a hull.
        paint: Color32,
    }
}

/// A box, with rounded edges if `bevelled`.
pub fn cuboid(bevelled: bool) -> Triangles<Vertex> {
    let mut triangles = Triangles::default();
    // Along a face: its side, and whether the vertex is down on the bevel.
    let stops: &[(f32, f32)] = if bevelled {
        &[(-1.0, 1.0), (-1.0, 0.0), (1.0, 0.0), (1.0, 1.0)]
    } else {
        &[(-1.0, 0.0), (1.0, 0.0)]
    };
    for out in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let right = Vec3::new(out.z, out.x, out.y);
        let up = out.cross(right);
        triangles.grid(stops.len() - 1, stops.len() - 1, |column, row| {
            let ((x, x_bevel), (y, y_bevel)) = (stops[column], stops[row]);
            let position = out + right * x + up * y;
            let normal = (out + right * x * x_bevel + up * y * y_bevel).normalize();
            let inset = if bevelled { (position - normal) * BEVEL } else { Vec3::ZERO };
            Vertex { position, normal, inset, paint: OUTER }
        });
    }
    triangles
}

fn around(share: f32) -> Vec3 {
    let (sin, cos) = (share * TAU).sin_cos();
    Vec3::new(sin, 0.0, cos)
}

/// A ball with about `sides` sides around, in as many segments as there are `paints`.
pub fn ball(sides: usize, paints: &[[u8; 3]]) -> Triangles<Vertex> {
    let mut triangles = Triangles::default();
    let (columns, rows) = (sides.div_ceil(paints.len()), sides / 2);
    for (segment, &[r, g, b]) in paints.iter().enumerate() {
        triangles.grid(columns, rows, |column, row| {
            let (girth, drop) = (row as f32 / rows as f32 * PI).sin_cos();
            let share = (segment as f32 + column as f32 / columns as f32) / paints.len() as f32;
            let normal = (around(share) * girth).with_y(-drop);
            Vertex { position: normal, normal, inset: Vec3::ZERO, paint: Color32::from_rgb_additive(r, g, b) }
        });
    }
    triangles
}

pub fn cylinder(sides: usize) -> Triangles<Vertex> {
    // From the middle of the base to the middle of the top: the place, and the normal, as radius and height.
    let base =
        [(Vec2::NEG_Y, Vec2::NEG_Y), (Vec2::new(1.0, -1.0), Vec2::NEG_Y), (Vec2::new(1.0, -1.0), Vec2::X)];
    let flip = Vec2::new(1.0, -1.0);
    let top = base.iter().rev().map(|(place, normal)| (*place * flip, *normal * flip));
    let profile: Vec<_> = base.into_iter().chain(top).collect();
    let mut triangles = Triangles::default();
    triangles.grid(sides, profile.len() - 1, |column, row| {
        let spun = |flat: Vec2| (around(column as f32 / sides as f32) * flat.x).with_y(flat.y);
        let (position, normal) = (spun(profile[row].0), spun(profile[row].1));
        Vertex { position, normal, inset: (position - normal) * BEVEL * 0.7, paint: OUTER }
    });
    triangles
}

/// Any mesh, ready to draw.
#[derive(Debug)]
pub struct Sculpture {
    pub(super) triangles: Triangles<Vertex>,
}

impl Sculpture {
    /// For a mesh that fills a box of `size` about the origin. `in_hollow` tells whether a point beside
    /// its surface lies in an open hollow.
    pub fn new(mesh: &Mesh, size: DVec3, in_hollow: impl Fn(DVec3) -> bool) -> Self {
        let (half_size, clearance) = (size / 2.0, size.length() * 2e-3);
        let areas: Vec<DVec3> = mesh.corners().map(area_vector).collect();
        let mut faces_at = vec![Vec::new(); mesh.vertices.len()];
        for (triangle, area) in mesh.triangles.iter().zip(&areas) {
            triangle
                .iter()
                .for_each(|&corner| faces_at[corner as usize].push((*area, area.normalize_or_zero())));
        }

        let mut triangles = Triangles::default();
        let mut made = FxHashMap::default();
        for (&triangle, area) in mesh.triangles.iter().zip(&areas) {
            let Some(facing) = area.try_normalize() else { continue };
            let inner = in_hollow(mesh.corners_of(triangle).iter().sum::<DVec3>() / 3.0 + facing * clearance);
            for corner in triangle {
                // The hub of a fan can have any number of faces, and a few give its normal.
                let alike = faces_at[corner as usize]
                    .iter()
                    .take(64)
                    .filter(|face| face.1.dot(facing) > SMOOTH_COSINE);
                let normal = alike.map(|face| face.0).sum::<DVec3>().normalize_or(facing);
                let key = (corner, inner, (normal * 64.0).as_i8vec3());
                triangles.indices.push(*made.entry(key).or_insert_with(|| {
                    triangles.vertices.push(Vertex {
                        position: (mesh.vertices[corner as usize] / half_size).as_vec3(),
                        normal: (normal * half_size).normalize().as_vec3(),
                        inset: Vec3::ZERO,
                        paint: if inner { Color32::WHITE } else { OUTER },
                    });
                    triangles.vertices.len() as u32 - 1
                }));
            }
        }
        Self { triangles }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forms_face_outward_and_have_their_volumes() {
        let forms = [
            (cuboid(false), 8.0),
            (cuboid(true), 8.0),
            (ball(96, &[[255; 3]; 6]), 4.0 / 3.0 * PI),
            (cylinder(96), 2.0 * PI),
        ];
        for (form, volume) in forms {
            let corner = |index: u32| {
                let vertex = form.vertices[index as usize];
                (vertex.position - vertex.inset).as_dvec3()
            };
            let mesh =
                Mesh::from_corners(form.indices.as_chunks().0.iter().map(|triangle| triangle.map(corner)));
            let share = mesh.moments().volume as f32 / volume;
            assert!((0.98..=1.0001).contains(&share), "{share} of {volume}");
        }
    }
}
