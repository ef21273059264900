//! Convex pieces that stand in for a concave model in contacts.
//!
//! The piece whose hull strays furthest from its surface is split, again and again. Splits along the model's
//! own faces are tried too, so that flat walls come out exact however thin they are.

use glam::{DVec3, Vec3};
use rapier3d::parry::transformation::try_convex_hull;
use rayon::prelude::*;

use crate::geometry::polygon::{fan, split};
use crate::geometry::{Bounds, Mesh, Plane, area_vector};

const MAX_PIECES: usize = 48;
/// A hull may stand off its surface by this share of the model's size.
const GOOD_ENOUGH: f64 = 0.004;
/// A piece with no thickness is given this share of the model's size.
const LEAST_THICKNESS: f64 = 0.001;
/// A hull is made of the outermost points in this many directions.
const DIRECTIONS: usize = 96;

/// The corners of each piece.
pub fn pieces(mesh: &Mesh) -> Vec<Vec<DVec3>> {
    let size = mesh.bounds().size().length();
    let faces = mesh.corners().filter_map(|corners| {
        Some(Face { normal: area_vector(corners).try_normalize()?, corners: corners.to_vec() })
    });
    let mut pieces = vec![Piece::new(faces.collect(), size)];
    while pieces.len() < MAX_PIECES {
        let worst =
            (0..pieces.len()).max_by(|&a, &b| pieces[a].stray.total_cmp(&pieces[b].stray)).unwrap_or(0);
        if pieces[worst].stray < GOOD_ENOUGH * size {
            break;
        }
        match pieces[worst].halves(size) {
            Some([first, second]) => {
                pieces[worst] = first;
                pieces.push(second);
            }
            None => pieces[worst].stray = 0.0,
        }
    }
    pieces.into_iter().map(|piece| piece.corners).collect()
}

struct Face {
    corners: Vec<DVec3>,
    normal: DVec3,
}

struct Piece {
    faces: Vec<Face>,
    corners: Vec<DVec3>,
    hull_volume: f64,
    /// The largest distance from a face out to the hull.
    stray: f64,
    deepest_face: Plane,
}

impl Piece {
    fn new(faces: Vec<Face>, size: f64) -> Self {
        let mut points: Vec<DVec3> = faces.iter().flat_map(|face| face.corners.iter().copied()).collect();
        let mut corners = outermost(&points);
        let mut hull = hull_of(&corners);
        if hull.moments().volume <= 0.05 * LEAST_THICKNESS * size * hull.area() {
            let behind = |face: &Face| face.corners[0] - face.normal * (LEAST_THICKNESS * size);
            points.extend(faces.iter().map(behind));
            corners = outermost(&points);
            hull = hull_of(&corners);
        }
        let walls: Vec<Plane> = hull
            .corners()
            .filter_map(|c| Some(Plane::through(c[0], area_vector(c).try_normalize()?)))
            .collect();
        let depth = |face: &Face| {
            let middle = face.corners.iter().sum::<DVec3>() / face.corners.len() as f64;
            let ahead = walls.iter().filter(|wall| wall.normal.dot(face.normal) > 1e-3);
            let depth =
                ahead.map(|wall| -wall.height_of(middle) / wall.normal.dot(face.normal)).reduce(f64::min);
            // A narrow crevice matters no more than its faces are wide.
            let width = fan(&face.corners).map(|c| area_vector(c).length()).sum::<f64>().sqrt();
            (depth.unwrap_or(0.0).min(20.0 * width), Plane::through(middle, face.normal))
        };
        let (stray, deepest_face) =
            faces.iter().map(depth).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, Plane::level(0.0)));
        Self { faces, corners, hull_volume: hull.moments().volume, stray, deepest_face }
    }

    /// The best of a few splits: the one whose hulls hold least.
    fn halves(&self, size: f64) -> Option<[Self; 2]> {
        let bounds = Bounds::of(self.corners.iter().copied());
        // A bowl's halves hold as much as the bowl, so a tie goes to the cut across the longest side.
        let across = |axis: DVec3| {
            let shortness = 1.0 - bounds.size().dot(axis) / bounds.size().max_element();
            (Plane::through(bounds.centre(), axis), 1.0 + 0.05 * shortness)
        };
        let knives = [across(DVec3::X), across(DVec3::Y), across(DVec3::Z), (self.deepest_face, 1.06)];
        let tried = knives.into_par_iter().filter_map(|(knife, penalty)| {
            let halves = self.split(knife, size)?;
            Some(((halves[0].hull_volume + halves[1].hull_volume) * penalty, halves))
        });
        tried.collect::<Vec<_>>().into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, halves)| halves)
    }

    fn split(&self, knife: Plane, size: f64) -> Option<[Self; 2]> {
        let tolerance = 1e-6 * size;
        let mut sides = [Vec::new(), Vec::new()];
        for face in &self.faces {
            let mut parts = split(&face.corners, knife, tolerance);
            // A face in the plane goes with the material behind it.
            let in_plane = face.corners.iter().all(|&corner| knife.height_of(corner).abs() <= tolerance);
            if in_plane && face.normal.dot(knife.normal) < 0.0 {
                parts.reverse();
            }
            for (side, corners) in sides.iter_mut().zip(parts).filter(|(_, corners)| !corners.is_empty()) {
                side.push(Face { corners, normal: face.normal });
            }
        }
        sides.iter().all(|side| !side.is_empty()).then(|| sides.map(|faces| Self::new(faces, size)))
    }
}

/// The points that lie furthest out in evenly spread directions, stretched to the points' own proportions.
fn outermost(points: &[DVec3]) -> Vec<DVec3> {
    let stretch = Bounds::of(points.iter().copied()).size();
    let stretch = stretch.max(DVec3::splat(1e-3 * stretch.max_element()));
    let spiral = (0..DIRECTIONS).map(|index| {
        let height = 1.0 - (2 * index + 1) as f64 / DIRECTIONS as f64;
        let (sin, cos) = (index as f64 * std::f64::consts::PI * (3.0 - 5f64.sqrt())).sin_cos();
        (DVec3::new(cos, 0.0, sin) * (1.0 - height * height).sqrt()).with_y(height)
    });
    let furthest = |direction: DVec3| {
        let direction = direction / stretch;
        let reaches = points.iter().map(|point| point.dot(direction)).enumerate();
        reaches.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(index, _)| index)
    };
    let mut chosen: Vec<usize> =
        spiral.chain(DVec3::AXES).chain(DVec3::AXES.map(|axis| -axis)).filter_map(furthest).collect();
    chosen.sort_unstable();
    chosen.dedup();
    chosen.into_iter().map(|index| points[index]).collect()
}

/// The convex hull; empty if the points are too few or too flat to have one.
fn hull_of(points: &[DVec3]) -> Mesh {
    let points: Vec<Vec3> = points.iter().map(|point| point.as_vec3()).collect();
    let (vertices, triangles) = try_convex_hull(&points).unwrap_or_default();
    Mesh { vertices: vertices.iter().map(|vertex| vertex.as_dvec3()).collect(), triangles }
}
