//! A mesh sorted into a tree of boxes, so that a cut or a ray visits few of its triangles.

use glam::DVec3;

use super::section::{Cones, Section};
use super::{Bounds, Cut, Mesh, Plane, area_vector};

const LEAF_TRIANGLES: usize = 6;
/// Below this many triangles, sorting on two threads costs more than it gains.
const PARALLEL_TRIANGLES: usize = 20_000;
/// Rays lean this way, so that they miss the edges of models that are drawn on a grid.
pub(super) const SKEW: DVec3 = DVec3::new(0.013_717_421, 0.007_310_586, 0.010_986_123);

/// A surface that can be searched. Volumes and cuts need it to be closed.
#[derive(Debug)]
pub(super) struct Solid {
    mesh: Mesh,
    /// Triangle numbers, in the order of the leaves.
    order: Vec<u32>,
    /// Their corners in that order, so that a leaf is read in one sweep.
    sorted: Vec<[DVec3; 3]>,
    /// A binary heap: the root is 1, and each child has half of its parent's triangles.
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    centre: DVec3,
    half: DVec3,
    cones: Cones,
}

/// A node and its triangles.
#[derive(Clone, Copy)]
struct Branch {
    node: usize,
    start: usize,
    end: usize,
}

impl Branch {
    fn children(self) -> Option<[Self; 2]> {
        let Self { node, start, end } = self;
        let middle = start + (end - start) / 2;
        (end - start > LEAF_TRIANGLES).then_some([
            Self { node: 2 * node, start, end: middle },
            Self { node: 2 * node + 1, start: middle, end },
        ])
    }
}

/// Where a line passes through a triangle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crossing {
    pub triangle: u32,
    pub distance: f64,
    /// 1 where the line leaves the solid, -1 where it enters.
    pub leaving: i32,
}

impl Solid {
    pub fn new(mesh: Mesh) -> Self {
        let mut centres: Vec<_> = mesh.corners().map(|[a, b, c]| (a + b + c).as_vec3()).zip(0..).collect();
        sort_into_halves(&mut centres);
        let order: Vec<u32> = centres.into_iter().map(|(_, triangle)| triangle).collect();
        let mut nodes = vec![Node::default(); 2 * order.len().div_ceil(LEAF_TRIANGLES).next_power_of_two()];
        let sorted: Vec<_> =
            order.iter().map(|&triangle| mesh.corners_of(mesh.triangles[triangle as usize])).collect();
        if !order.is_empty() {
            fill(&sorted, Branch { node: 1, start: 0, end: order.len() }, &mut nodes);
        }
        Self { mesh, order, sorted, nodes }
    }

    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    pub fn into_mesh(self) -> Mesh {
        self.mesh
    }

    pub fn corners(&self, triangle: u32) -> [DVec3; 3] {
        self.mesh.corners_of(self.mesh.triangles[triangle as usize])
    }

    pub fn whole(&self) -> Cut {
        let Cones { volume, moment } = self.nodes[1].cones;
        Cut { volume, volume_moment: moment, ..Cut::EMPTY }
    }

    /// The exact part below a plane. Only the triangles at the plane are visited.
    pub fn cut(&self, plane: Plane) -> Cut {
        let (mut below, mut section) = (Cones::default(), Section::new(plane));
        let slope = plane.normal.abs();
        let straddles = |node: &Node| {
            let (height, reach) = (plane.height_of(node.centre), node.half.dot(slope));
            if height + reach < 0.0 {
                below.add(node.cones);
            }
            height + reach >= 0.0 && height - reach < 0.0
        };
        self.search(straddles, |_, corners| section.add(corners));
        let cut = section.close(below);
        // What is left after large terms cancel has no meaningful centre.
        if cut.volume > 1e-13 * self.whole().volume { cut } else { Cut::EMPTY }
    }

    /// The least of `up · x` over the solid.
    pub fn lowest(&self, up: DVec3) -> f64 {
        let mut least = f64::INFINITY;
        let bound = |node: &Node| node.centre.dot(up) - node.half.dot(up.abs());
        let value = |[a, b, c]: [DVec3; 3]| a.dot(up).min(b.dot(up)).min(c.dot(up));
        self.minimise(self.root(), &mut least, &bound, &value);
        least
    }

    /// Whether the surface comes within `reach` of a point.
    pub fn is_near(&self, point: DVec3, reach: f64) -> bool {
        let mut least = reach * reach;
        let bound = |node: &Node| ((point - node.centre).abs() - node.half).max(DVec3::ZERO).length_squared();
        // Any triangle in reach settles it, so it counts as a distance that nothing can beat.
        let value =
            |corners| if distance_squared(point, corners) < reach * reach { 0.0 } else { f64::INFINITY };
        self.minimise(self.root(), &mut least, &bound, &value);
        least < reach * reach
    }

    /// Calls `visit` with every triangle whose bounds may overlap these.
    pub fn near(&self, bounds: Bounds, visit: impl FnMut(u32, &[DVec3; 3])) {
        let (centre, half) = (bounds.centre(), bounds.size() * 0.5);
        self.search(|node| (node.centre - centre).abs().cmple(node.half + half).all(), visit);
    }

    /// Every crossing of the line `origin + distance * direction` from distance `from` on, in no order.
    pub fn crossings(&self, origin: DVec3, direction: DVec3, from: f64) -> Vec<Crossing> {
        let inverse = direction.recip();
        let pierced = |node: &Node| {
            let (middle, reach) =
                ((node.centre - origin) * inverse, node.half * inverse.abs() * (1.0 + 1e-9));
            (middle - reach).max_element().max(from) <= (middle + reach).min_element()
        };
        let mut found = Vec::new();
        self.search(pierced, |triangle, &[a, b, c]| {
            let (a, b, c) = (a - origin, b - origin, c - origin);
            let sides =
                DVec3::new(b.cross(c).dot(direction), c.cross(a).dot(direction), a.cross(b).dot(direction));
            if sides.min_element() > 0.0 || sides.max_element() < 0.0 {
                let distance = a.dot(b.cross(c)) / sides.element_sum();
                if distance >= from {
                    found.push(Crossing { triangle, distance, leaving: sides.x.signum() as i32 });
                }
            }
        });
        found
    }

    /// The first crossing of a ray from distance `from` on.
    pub fn first_crossing(&self, origin: DVec3, direction: DVec3, from: f64) -> Option<Crossing> {
        self.crossings(origin, direction, from).into_iter().min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    pub fn contains(&self, point: DVec3) -> bool {
        self.crossings(point, DVec3::Y + SKEW, 0.0).iter().map(|crossing| crossing.leaving).sum::<i32>() > 0
    }

    fn root(&self) -> Branch {
        Branch { node: 1, start: 0, end: self.order.len() }
    }

    fn search(&self, mut enter: impl FnMut(&Node) -> bool, mut visit: impl FnMut(u32, &[DVec3; 3])) {
        // Halving a count of triangles, which fits in 32 bits, never goes deeper than this.
        let mut stack = [self.root(); 34];
        let mut waiting = 1;
        while waiting > 0 {
            waiting -= 1;
            let branch = stack[waiting];
            if !enter(&self.nodes[branch.node]) {
                continue;
            }
            match branch.children() {
                Some([left, right]) => {
                    (stack[waiting], stack[waiting + 1]) = (right, left);
                    waiting += 2;
                }
                None => {
                    (branch.start..branch.end).for_each(|place| visit(self.order[place], &self.sorted[place]))
                }
            }
        }
    }

    /// Lowers `least` to the least `value` of a triangle. No triangle of a node is under its `bound`.
    fn minimise(
        &self,
        branch: Branch,
        least: &mut f64,
        bound: &impl Fn(&Node) -> f64,
        value: &impl Fn([DVec3; 3]) -> f64,
    ) {
        let Some(children) = branch.children() else {
            *least = self.sorted[branch.start..branch.end].iter().copied().map(value).fold(*least, f64::min);
            return;
        };
        let [left, right] = children.map(|child| (bound(&self.nodes[child.node]), child));
        for (limit, child) in if left.0 <= right.0 { [left, right] } else { [right, left] } {
            if limit < *least {
                self.minimise(child, least, bound, value);
            }
        }
    }
}

fn sort_into_halves(centres: &mut [(glam::Vec3, u32)]) {
    if centres.len() <= LEAF_TRIANGLES {
        return;
    }
    let sample = centres.iter().step_by(centres.len().div_ceil(64));
    let axis = Bounds::of(sample.map(|(centre, _)| centre.as_dvec3())).size().max_position();
    let middle = centres.len() / 2;
    centres.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (left, right) = centres.split_at_mut(middle);
    if middle > PARALLEL_TRIANGLES {
        rayon::join(|| sort_into_halves(left), || sort_into_halves(right));
    } else {
        sort_into_halves(left);
        sort_into_halves(right);
    }
}

fn fill(sorted: &[[DVec3; 3]], branch: Branch, nodes: &mut [Node]) -> Bounds {
    let (mut bounds, mut cones) = (Bounds::EMPTY, Cones::default());
    match branch.children() {
        Some(children) => children.into_iter().for_each(|child| {
            bounds = bounds.union(fill(sorted, child, nodes));
            cones.add(nodes[child.node].cones);
        }),
        None => sorted[branch.start..branch.end].iter().for_each(|&corners| {
            bounds = bounds.union(Bounds::of(corners));
            cones.add_triangle(corners);
        }),
    }
    // The margin keeps rounding from judging a box differently from a vertex on its side.
    let margin = 1e-14 * bounds.min.abs().max(bounds.max.abs()).max_element();
    nodes[branch.node] = Node { centre: bounds.centre(), half: bounds.size() * 0.5 + margin, cones };
    bounds
}

fn distance_squared(point: DVec3, corners: [DVec3; 3]) -> f64 {
    let normal = area_vector(corners);
    let [a, b, c] = corners.map(|corner| corner - point);
    let edges = [(a, b), (b, c), (c, a)];
    if edges.iter().all(|(from, to)| from.cross(*to).dot(normal) > 0.0) {
        return a.dot(normal).powi(2) / normal.length_squared();
    }
    let to_edge = |(from, to): (DVec3, DVec3)| {
        let along = (-from.dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
        from.lerp(to, along).length_squared()
    };
    edges.map(to_edge).into_iter().fold(f64::INFINITY, f64::min)
}
