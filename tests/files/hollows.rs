//! Cuts, voids, open hollows, infill and contact pieces.

use std::f64::consts::PI;

use flingbox::geometry::{Model, Plane, Print, repair};
use flingbox::progress::Progress;
use glam::{DMat3, DVec3};
use rapier3d::prelude::{Pose, SharedShape};

use crate::assert_close;
use crate::make::*;

#[test]
fn any_cut_of_a_ball_is_a_cap() {
    let (ball, mut random) = (model(&ball(1.0, 100)), fastrand::Rng::with_seed(1));
    for _ in 0..50 {
        let plane =
            Plane { normal: random_vector(&mut random).normalize(), offset: 1.4 * random.f64() - 0.6 };
        let (cut, depth, rim_squared) = (ball.cut(plane), 1.0 + plane.offset, 1.0 - plane.offset.powi(2));
        assert_close(cut.volume, PI * depth * depth * (3.0 - depth) / 3.0, 2e-3);
        assert_close(cut.volume_moment.dot(plane.normal), -PI * rim_squared.powi(2) / 4.0, 4e-3);
        assert_close(cut.area, PI * rim_squared, 2e-3);
        assert_close(
            cut.area_spread(plane.normal.any_orthonormal_vector()),
            PI * rim_squared.powi(2) / 4.0,
            4e-3,
        );
        assert_close(ball.lowest(plane.normal), -1.0, 1e-3);
    }
    assert!(ball.hollows().is_empty());
}

#[test]
fn a_sealed_void_displaces_but_weighs_nothing() {
    let hollow =
        model(&together([cuboid([0.0; 3], [1.0; 3]), inside_out(cuboid([0.1; 3], [0.9, 0.5, 0.9]))]));
    assert_close(hollow.volume(), 0.744, 1e-12);
    assert_close(hollow.weighing().centre().y, 0.256 * 0.2 / 0.744, 1e-9);
    assert_close(hollow.cut(Plane::level(0.0)).volume, 0.5, 1e-12);
    assert_eq!((hollow.sealed_voids(), hollow.hollows().len()), (1, 0));
}

#[test]
fn plates_that_overlap_make_a_hull_with_a_hollow() {
    let hull = model(&open_box([0.6, 0.2, 0.4], 0.002));
    let [hollow] = hull.hollows() else { panic!("{} hollows", hull.hollows().len()) };
    assert_close(hollow.volume(), 0.596 * 0.198 * 0.396, 1e-6);
    assert!(hollow.contains(DVec3::ZERO) && !hollow.contains(DVec3::Y * 0.11));
    let lowest = hollow.lowest_rim(DVec3::new(1.0, 5.0, 1.0).normalize());
    assert!(lowest.distance(DVec3::new(-0.298, 0.1, -0.198)) < 1e-6, "{lowest}");
}

#[test]
fn a_bowl_holds_air_only_if_it_opens_upward() {
    let upright = model(&bowl(1.0, 0.9, 40));
    assert_close(upright.hollows()[0].volume(), 2.0 / 3.0 * PI * 0.729, 2e-3);
    assert_eq!(upright.hollows()[0].rim().len(), 64);
    let upside_down = bowl(1.0, 0.9, 10).transformed(glam::DAffine3::from_rotation_x(PI));
    assert!(model(&upside_down).hollows().is_empty());
}

#[test]
fn under_a_deck_the_rim_is_the_hatch() {
    // The deck slopes down toward the hatch, from a height of 1.05 at the side.
    let profile =
        [(0.0, 0.0), (1.0, 0.0), (1.0, 1.05), (0.3, 1.0), (0.3, 0.9), (0.9, 0.9), (0.9, 0.1), (0.0, 0.1)];
    let dished = model(&turned(&profile, 64));
    assert_close(dished.hollows()[0].lowest_rim(DVec3::X).x, -1.0, 1e-6);
    let mut flat = profile;
    flat[2].1 = 1.0;
    let decked = model(&turned(&flat, 64));
    assert_close(decked.hollows()[0].lowest_rim(DVec3::X).x, -0.3, 1e-6);
    assert_close(decked.hollows()[0].volume(), PI * (0.81 * 0.8 + 0.09 * 0.1), 2e-3);
}

#[test]
fn a_mast_and_a_thwart_take_only_their_own_room() {
    let mast = cuboid([0.45, 0.0, 0.45], [0.55, 5.0, 0.55]);
    let thwart = cuboid([0.15, 0.3, 0.0], [0.25, 0.4, 1.0]);
    let boat = model(&together([open_box([1.0, 0.5, 1.0], 0.1), mast, thwart]));
    assert_eq!(boat.hollows().len(), 1);
    assert_close(boat.hollows()[0].volume(), 0.8 * 0.8 * 0.4 - 0.01 * 0.4 - 0.01 * 0.8, 1e-6);
}

#[test]
fn a_catamaran_has_two_hollows() {
    let hull = open_box([1.0, 0.2, 0.2], 0.01);
    let other = hull.transformed(glam::DAffine3::from_translation(DVec3::Z));
    let catamaran = model(&together([hull, other, cuboid([0.4, 0.1, 0.195], [0.6, 0.12, 1.005])]));
    assert_eq!(catamaran.hollows().len(), 2);
    catamaran.hollows().iter().for_each(|hollow| assert_close(hollow.volume(), 0.98 * 0.19 * 0.18, 1e-6));
}

#[test]
fn a_print_weighs_its_walls_and_a_share_of_its_core() {
    let plastic = |mesh, wall| {
        let progress = Progress::default();
        let (mesh, print) = (repair(&mesh, &progress).unwrap().0, Print { infill: 0.2, wall });
        Model::new(&mesh, DMat3::IDENTITY, Some(print), &progress).unwrap().weighing().volume
    };
    assert_close(
        plastic(cuboid([0.0; 3], [0.04, 0.02, 0.03]), 0.002),
        24e-6 - 0.8 * 0.036 * 0.016 * 0.026,
        5e-3,
    );
    assert_close(plastic(ball(0.02, 60), 0.002), 4.0 / 3.0 * PI * (8e-6 - 0.8 * 0.018f64.powi(3)), 5e-3);
    assert_close(plastic(cuboid([0.0; 3], [0.04, 0.003, 0.03]), 0.002), 3.6e-6, 1e-9);
}

fn touches(model: &Model, point: DVec3) -> bool {
    model.convex_pieces().iter().any(|piece| {
        let corners: Vec<_> = piece.iter().map(|corner| corner.as_vec3()).collect();
        SharedShape::convex_hull(&corners).unwrap().distance_to_point(&Pose::IDENTITY, point.as_vec3(), true)
            < 1e-4
    })
}

#[test]
fn contact_pieces_cover_the_walls_and_leave_the_hollow_free() {
    let (hull, mut random) = (model(&open_box([0.6, 0.2, 0.4], 0.002)), fastrand::Rng::with_seed(1));
    let bowl = model(&bowl(1.0, 0.95, 30));
    for _ in 0..60 {
        let point = random_vector(&mut random) * DVec3::new(0.294, 0.094, 0.194);
        assert!(!touches(&hull, point), "{point}");
        assert!(
            [point.with_y(-0.099), point.with_x(0.299), point.with_z(-0.199)]
                .iter()
                .all(|&p| touches(&hull, p))
        );
        let down = random_vector(&mut random).normalize();
        let at = |radius: f64| down.with_y(-down.y.abs()) * radius + DVec3::Y * 0.5;
        assert!(!touches(&bowl, at(0.85)) && touches(&bowl, at(0.97)), "{down}");
    }
    assert_eq!(model(&cuboid([0.0; 3], [1.0; 3])).convex_pieces().len(), 1);
}

#[test]
fn a_fine_mesh_is_drawn_with_fewer_triangles() {
    let ball = model(&ball(1.0, 120));
    assert!(ball.drawn().triangles.len() <= 10_000);
    assert_close(ball.drawn().moments().volume, ball.volume(), 5e-3);
}
