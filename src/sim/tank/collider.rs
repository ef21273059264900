//! Designs and poses in rapier's terms, which are single precision.

use glam::{DMat3, DQuat, DVec3, Vec3};
use rapier3d::dynamics::MassProperties;
use rapier3d::geometry::SharedShape;
use rapier3d::math::Pose as RapierPose;

use super::hull::Hull;
use super::{Design, Pose, Setting};
use crate::geometry::{Bounds, ConvexPiece};

pub fn narrowed(pose: Pose) -> RapierPose {
    RapierPose::from_parts(pose.position.as_vec3(), pose.rotation.as_quat().normalize())
}

pub fn of_design(design: &Design) -> SharedShape {
    let mut pieces = Vec::new();
    for part in &design.parts {
        for (centre, shape) in part.shape.pieces().iter().map(of_piece) {
            pieces.push((narrowed(part.pose.then(Pose::at(centre))), shape));
        }
    }
    match pieces.as_slice() {
        [(pose, only)] if *pose == RapierPose::IDENTITY => only.clone(),
        _ => SharedShape::compound(pieces),
    }
}

fn of_piece(piece: &ConvexPiece) -> (DVec3, SharedShape) {
    match piece {
        ConvexPiece::Cuboid { centre, size } => (*centre, cuboid(*size)),
        ConvexPiece::Ball { radius } => (DVec3::ZERO, SharedShape::ball(*radius as f32)),
        ConvexPiece::Cylinder { radius, height } => {
            (DVec3::ZERO, SharedShape::cylinder(*height as f32 / 2.0, *radius as f32))
        }
        ConvexPiece::Hull(points) => {
            let bounds = Bounds::of(points.iter().copied());
            let points: Vec<Vec3> = points.iter().map(|&point| (point - bounds.centre()).as_vec3()).collect();
            (bounds.centre(), Hull::around(&points).map_or_else(|| cuboid(bounds.size()), SharedShape::new))
        }
    }
}

fn cuboid(size: DVec3) -> SharedShape {
    let half = (size / 2.0).as_vec3();
    SharedShape::cuboid(half.x, half.y, half.z)
}

/// The ground, which is the tank's floor too, and the four panes.
pub fn surroundings(setting: &Setting) -> impl Iterator<Item = (RapierPose, SharedShape)> {
    let (size, glass) = (setting.size, setting.glass_thickness());
    // The panes reach into the ground, so that nothing can be squeezed out under them.
    let outside = DVec3::new(size.x + 2.0 * glass, 2.0 * size.y, size.z + 2.0 * glass);
    let panes = [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z].map(|side| {
        (narrowed(Pose::at(side * (size + glass) / 2.0)), cuboid(outside - side.abs() * (outside - glass)))
    });
    panes.into_iter().chain([(RapierPose::IDENTITY, SharedShape::halfspace(Vec3::Y))])
}

pub fn principal_axes(inertia: DMat3) -> DQuat {
    let scaled = inertia * (1.0 / inertia.diagonal().max_element());
    if scaled.abs_diff_eq(DMat3::from_diagonal(scaled.diagonal()), 1e-9) {
        return DQuat::IDENTITY;
    }
    let axes =
        MassProperties::with_inertia_matrix(Vec3::ZERO, 1.0, scaled.as_mat3()).principal_inertia_local_frame;
    if axes.is_finite() { axes.as_dquat().normalize() } else { DQuat::IDENTITY }
}
