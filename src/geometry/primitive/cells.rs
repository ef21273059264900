//! Dividing a shape into a few cells, which become a body's mass elements.

use glam::{DVec3, UVec3};

use super::ConvexPiece;
use crate::geometry::Moments;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    pub centre: DVec3,
    /// The sides of a box that spreads as the cell does.
    pub size: DVec3,
    /// Its share of the shape's volume.
    pub share: f64,
}

/// Cells that follow the convex pieces where there are enough of them, and share the solid's centre.
pub fn divide(solid: Moments, pieces: &[ConvexPiece]) -> Vec<Cell> {
    let mut cells: Vec<Cell> = if pieces.len() < 5 {
        let size = box_like(solid);
        let counts = (size / (size.element_product() / 8.0).cbrt()).round().as_uvec3();
        grid(solid.centre(), size, counts.clamp(UVec3::splat(2), UVec3::splat(4))).collect()
    } else {
        pieces.iter().flat_map(cells_of).collect()
    };
    let total: f64 = cells.iter().map(|cell| cell.share).sum();
    let centre = cells.iter().map(|cell| cell.centre * cell.share).sum::<DVec3>() / total;
    for cell in &mut cells {
        cell.share /= total;
        cell.centre += solid.centre() - centre;
    }
    cells
}

fn cells_of(piece: &ConvexPiece) -> Vec<Cell> {
    match piece {
        ConvexPiece::Cuboid { centre, size } => {
            let counts = size.to_array().map(|side| if side > size.min_element() { 2 } else { 1 });
            grid(*centre, *size, counts.into()).collect()
        }
        ConvexPiece::Hull(points) => {
            let cloud: Moments = points.iter().copied().map(Moments::of_point).sum();
            // The determinant measures a slanting panel by its own thickness, not by its bounds.
            let share = (cloud.spread() * (1.0 / cloud.volume)).determinant().abs().sqrt();
            let size = box_like(cloud) * 0.7;
            vec![Cell { centre: cloud.centre(), size, share: share.max(f64::MIN_POSITIVE) }]
        }
        ConvexPiece::Ball { .. } | ConvexPiece::Cylinder { .. } => Vec::new(),
    }
}

/// The sides of the box that spreads along the axes as the solid does.
fn box_like(solid: Moments) -> DVec3 {
    (solid.spread().diagonal() * (12.0 / solid.volume)).map(|square| square.max(1e-18).sqrt())
}

fn grid(centre: DVec3, whole: DVec3, counts: UVec3) -> impl Iterator<Item = Cell> {
    let size = whole / counts.as_dvec3();
    (0..counts.element_product()).map(move |i| {
        let index = UVec3::new(i, i / counts.x, i / (counts.x * counts.y)) % counts;
        let centre = centre - whole / 2.0 + (index.as_dvec3() + 0.5) * size;
        Cell { centre, size, share: size.element_product() }
    })
}
