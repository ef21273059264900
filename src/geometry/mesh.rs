//! Triangles that share their corners, and the integrals of the solid that they enclose.

use std::iter::Sum;
use std::ops::{Add, Mul};

use glam::{DAffine3, DMat3, DVec3};

use super::outer;

/// Triangles wind anticlockwise as seen from outside.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// A mesh in which no two triangles share a vertex.
    pub fn from_corners(corners: impl IntoIterator<Item = [DVec3; 3]>) -> Self {
        let vertices: Vec<DVec3> = corners.into_iter().flatten().collect();
        let triangles = (0..vertices.len() as u32 / 3).map(|t| [3 * t, 3 * t + 1, 3 * t + 2]).collect();
        Self { vertices, triangles }
    }

    pub fn corners_of(&self, [a, b, c]: [u32; 3]) -> [DVec3; 3] {
        [self.vertices[a as usize], self.vertices[b as usize], self.vertices[c as usize]]
    }

    /// The corners of every triangle.
    pub fn corners(&self) -> impl ExactSizeIterator<Item = [DVec3; 3]> {
        self.triangles.iter().map(|&triangle| self.corners_of(triangle))
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.corners().flatten())
    }

    pub fn area(&self) -> f64 {
        self.corners().map(|corners| area_vector(corners).length()).sum()
    }

    /// The integrals of what a closed mesh encloses.
    pub fn moments(&self) -> Moments {
        self.corners().map(Moments::of_cone).sum()
    }

    /// Adds `other`, moved by `transform`. What faced outward still does, also through a mirror.
    pub fn append(&mut self, other: &Self, transform: DAffine3) {
        let first = self.vertices.len() as u32;
        let mirrored = transform.matrix3.determinant() < 0.0;
        self.vertices.extend(other.vertices.iter().map(|&vertex| transform.transform_point3(vertex)));
        self.triangles.extend(other.triangles.iter().map(|triangle| {
            let [a, b, c] = triangle.map(|vertex| vertex + first);
            if mirrored { [a, c, b] } else { [a, b, c] }
        }));
    }

    pub fn transformed(&self, transform: DAffine3) -> Self {
        let mut moved = Self::default();
        moved.append(self, transform);
        moved
    }

    /// A mesh of some triangles over this one's vertices, with only the vertices that they use.
    pub fn with_triangles(&self, triangles: impl IntoIterator<Item = [u32; 3]>) -> Self {
        let mut renumbered = vec![None; self.vertices.len()];
        let mut vertices = Vec::new();
        let mut keep = |vertex: u32| {
            *renumbered[vertex as usize].get_or_insert_with(|| {
                vertices.push(self.vertices[vertex as usize]);
                vertices.len() as u32 - 1
            })
        };
        let triangles = triangles.into_iter().map(|triangle| triangle.map(&mut keep)).collect();
        Self { vertices, triangles }
    }
}

/// A triangle's normal, as long as its area is large.
pub fn area_vector([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a) * 0.5
}

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn size(self) -> DVec3 {
        self.max - self.min
    }

    pub fn centre(self) -> DVec3 {
        (self.min + self.max) * 0.5
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }
}

/// The integrals of a solid about the origin. Times a density, they are its mass properties.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moments {
    pub volume: f64,
    /// `∫ x dV`.
    pub first: DVec3,
    /// `∫ x xᵀ dV`.
    pub second: DMat3,
}

impl Moments {
    pub const ZERO: Self = Self { volume: 0.0, first: DVec3::ZERO, second: DMat3::ZERO };

    /// A unit volume gathered in one point.
    pub fn of_point(point: DVec3) -> Self {
        Self { volume: 1.0, first: point, second: outer(point, point) }
    }

    /// The tetrahedron from the origin to a triangle; negative if the triangle faces the origin.
    pub fn of_cone([a, b, c]: [DVec3; 3]) -> Self {
        let volume = a.dot(b.cross(c)) / 6.0;
        let sum = a + b + c;
        let second = outer(a, a) + outer(b, b) + outer(c, c) + outer(sum, sum);
        Self { volume, first: sum * (volume / 4.0), second: second * (volume / 20.0) }
    }

    pub fn centre(&self) -> DVec3 {
        self.first / self.volume
    }

    /// The same integrals after every point is multiplied by `turn` and then moved by `shift`.
    #[inline(always)]
    pub fn moved(&self, turn: &DMat3, shift: DVec3) -> Self {
        let turned = *turn * self.first;
        let first = turned + shift * self.volume;
        let second = *turn * self.second * turn.transpose() + outer(first, shift) + outer(shift, turned);
        Self { volume: self.volume, first, second }
    }

    /// `∫ (x - c)(x - c)ᵀ dV` about the centre `c`.
    pub fn spread(&self) -> DMat3 {
        self.second - outer(self.first, self.centre())
    }
}

impl Add for Moments {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            volume: self.volume + other.volume,
            first: self.first + other.first,
            second: self.second + other.second,
        }
    }
}

impl Mul<f64> for Moments {
    type Output = Self;

    fn mul(self, weight: f64) -> Self {
        Self { volume: self.volume * weight, first: self.first * weight, second: self.second * weight }
    }
}

impl Sum for Moments {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::ZERO, Add::add)
    }
}
