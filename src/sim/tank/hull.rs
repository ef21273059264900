//! A convex hull on whose many-sided faces things can rest.
//!
//! Rapier builds a contact patch from at most four corners of a face, and its own hull takes the first
//! four. On a boat's floor that is a sliver, and cargo rocks on one point for ever. This hull takes four
//! that span the face around the contact, and leaves all else to rapier's.

use glam::Vec3;
use rapier3d::parry::bounding_volume::{Aabb, BoundingSphere};
use rapier3d::parry::mass_properties::MassProperties;

use rapier3d::parry::query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection};
use rapier3d::parry::shape::{
    ConvexPolyhedron, FeatureId, PackedFeatureId, PolygonalFeature, PolygonalFeatureMap, Shape, ShapeType,
    SupportMap, TypedShape,
};

#[derive(Clone)]
pub struct Hull {
    polyhedron: ConvexPolyhedron,
    bounds: Aabb,
}

impl Hull {
    /// `None` if the points lie in one plane.
    pub fn around(points: &[Vec3]) -> Option<Self> {
        let polyhedron = ConvexPolyhedron::from_convex_hull(points)?;
        Some(Self { bounds: polyhedron.compute_local_aabb(), polyhedron })
    }
}

/// Up to four of a convex polygon's corners, in order and perhaps counted on past the last, that enclose
/// `contact` and much of the polygon.
fn spanning(count: usize, corner: impl Fn(usize) -> Vec3, normal: Vec3, contact: Vec3) -> Vec<usize> {
    let outside = |from: usize, to: usize, point: Vec3| {
        (point - corner(from)).cross(corner(to) - corner(from)).dot(normal)
    };
    let farthest = |from: usize, score: &dyn Fn(Vec3) -> f32| {
        (from..from + count).max_by(|&a, &b| score(corner(a)).total_cmp(&score(corner(b)))).unwrap_or(from)
    };
    let grown = |mut chosen: Vec<usize>| {
        while chosen.len() < 4 {
            let gaps = (1..chosen.len())
                .flat_map(|slot| (chosen[slot - 1] + 1..chosen[slot]).map(move |index| (slot, index)));
            let gain =
                |&(slot, index): &(usize, usize)| outside(chosen[slot - 1], chosen[slot], corner(index));
            let Some((slot, index)) = gaps.max_by(|a, b| gain(a).total_cmp(&gain(b))) else { break };
            chosen.insert(slot, index);
        }
        chosen
    };
    // A contact at a corner means that this face rests on a larger one.
    let nearest = farthest(0, &|point| -point.distance_squared(contact));
    let size = corner(0).distance(corner(count / 2));
    let rests = corner(nearest).distance(contact) < 1e-3 * size;
    let first = if rests { nearest } else { farthest(0, &|point| point.distance_squared(corner(0))) };
    let second = farthest(first, &|point| point.distance_squared(corner(first)));
    let mut chosen = vec![first, second];
    let last = first + count;
    for (from, to) in [(first, second), (second, last)] {
        chosen.extend(
            (from + 1..to)
                .max_by(|&a, &b| outside(from, to, corner(a)).total_cmp(&outside(from, to, corner(b)))),
        );
    }
    chosen.sort_unstable();
    chosen = grown(chosen);
    let mut closing = Some(last);
    // Narrow down to the piece of the polygon, cut off by a side, in which the contact lies.
    loop {
        let ends = chosen.iter().copied().skip(1).chain(closing.take());
        let mut sides = chosen.iter().copied().zip(ends);
        match sides.find(|&(from, to)| !rests && to > from + 1 && outside(from, to, contact) > 0.0) {
            Some((from, to)) => chosen = grown(vec![from, to]),
            None => return chosen,
        }
    }
}

impl PolygonalFeatureMap for Hull {
    /// Rapier asks this for the ground, and uses the corners alone. They are the deepest one and the three
    /// that would touch first if the hull rolled on, so rocking from face to face is foreseen.
    fn local_support_feature(&self, direction: Vec3, feature: &mut PolygonalFeature) {
        let (points, deepest) = (self.polyhedron.points(), self.local_support_point(direction));
        // Of corners that are as good as level with each other, the margin prefers the furthest.
        let margin = 2e-3 * self.bounds.half_extents().length();
        let first_to_touch = |distance: &dyn Fn(Vec3) -> f32| {
            let flatness =
                |point: Vec3| distance(point - deepest) / ((deepest - point).dot(direction) + margin);
            let scored = points.iter().map(|&point| flatness(point)).enumerate();
            scored.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
        };
        let second = first_to_touch(&Vec3::length);
        let across = (points[second] - deepest).cross(direction);
        let [left, right] = [across, -across].map(|side| first_to_touch(&|offset| offset.dot(side)));
        let first = points.iter().position(|&point| point == deepest).unwrap_or(0);
        let mut corners = vec![first, second, left, right];
        corners.sort_unstable();
        corners.dedup();
        feature.num_vertices = corners.len();
        for (slot, index) in corners.into_iter().enumerate() {
            (feature.vertices[slot], feature.vids[slot]) =
                (points[index], PackedFeatureId::vertex(index as u32));
        }
    }

    fn local_support_feature_toward(&self, direction: Vec3, contact: Vec3, feature: &mut PolygonalFeature) {
        self.polyhedron.local_support_feature(direction, feature);
        let FeatureId::Face(face) = feature.fid.unpack() else { return };
        let face = &self.polyhedron.faces()[face as usize];
        let (first, count) = (face.first_vertex_or_edge as usize, face.num_vertices_or_edges as usize);
        if count <= 4 {
            return;
        }
        let vertex = |index: usize| self.polyhedron.vertices_adj_to_face()[first + index % count];
        let corner = |index: usize| self.polyhedron.points()[vertex(index) as usize];
        let chosen = spanning(count, corner, face.normal, contact);
        feature.num_vertices = chosen.len();
        for (slot, index) in chosen.into_iter().enumerate() {
            feature.vertices[slot] = corner(index);
            feature.vids[slot] = PackedFeatureId::vertex(vertex(index));
            feature.eids[slot] =
                PackedFeatureId::edge(self.polyhedron.edges_adj_to_face()[first + index % count]);
        }
    }

    fn is_convex_polyhedron(&self) -> bool {
        true
    }
}

impl SupportMap for Hull {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        self.polyhedron.local_support_point(direction)
    }
}

impl RayCast for Hull {
    fn cast_local_ray_and_get_normal(
        &self,
        ray: &Ray,
        furthest: f32,
        solid: bool,
    ) -> Option<RayIntersection> {
        self.polyhedron.cast_local_ray_and_get_normal(ray, furthest, solid)
    }
}

impl PointQuery for Hull {
    fn project_local_point(&self, point: Vec3, solid: bool) -> PointProjection {
        self.polyhedron.project_local_point(point, solid)
    }

    fn project_local_point_and_get_feature(&self, point: Vec3) -> (PointProjection, FeatureId) {
        self.polyhedron.project_local_point_and_get_feature(point)
    }
}

impl Shape for Hull {
    fn compute_local_aabb(&self) -> Aabb {
        self.bounds
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.bounds.bounding_sphere()
    }

    fn clone_dyn(&self) -> Box<dyn Shape> {
        Box::new(self.clone())
    }

    fn scale_dyn(&self, scale: Vec3, subdivisions: u32) -> Option<Box<dyn Shape>> {
        self.polyhedron.scale_dyn(scale, subdivisions)
    }

    fn mass_properties(&self, density: f32) -> MassProperties {
        self.polyhedron.mass_properties(density)
    }

    fn shape_type(&self) -> ShapeType {
        ShapeType::ConvexPolyhedron
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        TypedShape::ConvexPolyhedron(&self.polyhedron)
    }

    fn ccd_thickness(&self) -> f32 {
        self.bounds.half_extents().min_element()
    }

    fn ccd_angular_thickness(&self) -> f32 {
        self.polyhedron.ccd_angular_thickness()
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn as_support_map(&self) -> Option<&dyn SupportMap> {
        Some(self)
    }

    fn as_polygonal_feature_map(&self) -> Option<(&dyn PolygonalFeatureMap, f32)> {
        Some((self, 0.0))
    }
}
