//! The sums that make up the cut of a closed surface by a plane.

use glam::{DMat3, DVec3};

use super::{Cut, Plane, outer};

/// The signed volume of the tetrahedra from the origin to some triangles, and its moment.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cones {
    pub volume: f64,
    pub moment: DVec3,
}

impl Cones {
    pub fn add(&mut self, other: Self) {
        self.volume += other.volume;
        self.moment += other.moment;
    }

    pub fn add_triangle(&mut self, [a, b, c]: [DVec3; 3]) {
        let volume = a.dot(b.cross(c)) * (1.0 / 6.0);
        self.add(Self { volume, moment: (a + b + c) * (volume * 0.25) });
    }
}

/// Gathers the triangles at a plane: their parts below it, and the waterplane that their edges outline.
pub(super) struct Section {
    plane: Plane,
    /// The point of the plane that the waterplane is fanned out from.
    hub: DVec3,
    below: Cones,
    /// The waterplane's integrals about the hub.
    lid: Cut,
}

impl Section {
    pub fn new(plane: Plane) -> Self {
        Self { plane, hub: plane.normal * plane.offset, below: Cones::default(), lid: Cut::EMPTY }
    }

    #[inline]
    pub fn add(&mut self, corners: &[DVec3; 3]) {
        let height = |corner: usize| self.plane.height_of(corners[corner]);
        let heights = [height(0), height(1), height(2)];
        let (lone, lone_is_below) = match [heights[0] < 0.0, heights[1] < 0.0, heights[2] < 0.0] {
            [false, false, false] => return,
            [true, true, true] => return self.below.add_triangle(*corners),
            [a, b, c] if b == c => (0, a),
            [a, b, c] if a == c => (1, b),
            [_, _, c] => (2, c),
        };
        let tip = corners[lone];
        let crossing =
            |other: usize| tip + (corners[other] - tip) * (heights[lone] / (heights[lone] - heights[other]));
        let (next, last) = (crossing((lone + 1) % 3), crossing((lone + 2) % 3));
        let (from, to) = if lone_is_below { (last, next) } else { (next, last) };
        if !lone_is_below {
            self.below.add_triangle(*corners);
        }
        self.below.add_triangle([tip, to, from]);

        let (from, to) = (from - self.hub, to - self.hub);
        let (area, sum) = (from.cross(to).dot(self.plane.normal) * 0.5, from + to);
        self.lid.area += area;
        self.lid.area_moment += sum * (area / 3.0);
        self.lid.area_second_moment += (outer(from, from) + outer(to, to) + outer(sum, sum)) * (area / 12.0);
    }

    pub fn close(mut self, deeper: Cones) -> Cut {
        self.below.add(deeper);
        let lid = self.lid.moved(&DMat3::IDENTITY, self.hub);
        Cut {
            volume: self.below.volume + lid.area * self.plane.offset / 3.0,
            volume_moment: self.below.moment + lid.area_moment * (self.plane.offset / 4.0),
            ..lid
        }
    }
}
