//! Cuts of the primitives by a plane.

use std::f64::consts::PI;

use flingbox::geometry::{Model, Plane, Primitive, Shape};
use flingbox::progress::Progress;
use glam::{DMat3, DVec3};

use crate::support::{assert_near, between, primitives, vector};

#[test]
fn half_a_ball_and_half_a_lying_cylinder_have_the_textbook_centres() {
    let half = Shape::new(Primitive::Sphere { radius: 2.0 }).unwrap().cut(Plane::level(0.0));
    assert_near(half.volume, 2.0 / 3.0 * PI * 8.0, 1e-12);
    assert_near(half.centre().unwrap().y, -3.0 / 8.0 * 2.0, 1e-12);
    assert_near(half.area_spread(DVec3::X), PI * 16.0 / 4.0, 1e-12);

    let cylinder = Shape::new(Primitive::Cylinder { radius: 1.0, height: 3.0 }).unwrap();
    let half = cylinder.cut(Plane { normal: DVec3::X, offset: 0.0 });
    assert_near(half.volume, PI * 1.5, 1e-6);
    assert_near(half.centre().unwrap().x, -4.0 / (3.0 * PI), 1e-6);
    assert_near(half.area_spread(DVec3::Y), 2.0 * 27.0 / 12.0, 1e-5);
}

#[test]
fn a_box_cuts_exactly_as_its_triangles_do() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20 {
        let shape = Shape::new(primitives(&mut random, 0.02, 1.0)[0]).unwrap();
        let model = Model::new(shape.mesh(), DMat3::IDENTITY, None, &Progress::default()).unwrap();
        for trial in 0..200 {
            // Planes that are nearly or quite square to an axis are the hard ones.
            let squash =
                [DVec3::ONE, DVec3::new(1e-9, 1.0, 1.0), DVec3::new(0.0, 1.0, 1e-7), DVec3::Z][trial % 4];
            let normal = (vector(&mut random, 1.0) * squash).normalize();
            let plane = Plane { normal, offset: shape.lowest(normal) * between(&mut random, -1.1, 1.1) };
            let difference = shape.cut(plane) - model.cut(plane);
            assert!(difference.volume.abs() + difference.area.abs() < 1e-11, "{plane:?}");
            assert!(difference.volume_moment.length() + difference.area_moment.length() < 1e-11);
            assert!(difference.area_second_moment.abs_diff_eq(DMat3::ZERO, 1e-11));
        }
    }
}

#[test]
fn every_waterplane_is_the_rate_at_which_the_volume_grows() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..100 {
        for primitive in primitives(&mut random, 0.2, 1.0) {
            let (shape, normal) = (Shape::new(primitive).unwrap(), vector(&mut random, 1.0).normalize());
            let offset = between(&mut random, shape.lowest(normal), -shape.lowest(-normal));
            let [below, at, above] =
                [-1e-5, 0.0, 1e-5].map(|step| shape.cut(Plane { normal, offset: offset + step }));
            let growth = (above - below) * (1.0 / 2e-5);
            assert_near(growth.volume, at.area, 2e-4);
            assert!(growth.volume_moment.distance(at.area_moment) < 2e-4, "{primitive:?}");

            // What lies below and what lies above make the whole.
            let whole = at + shape.cut(Plane { normal: -normal, offset: -offset });
            assert_near(whole.volume, shape.volume(), 1e-6);
            assert!(whole.volume_moment.distance(shape.weighing().first) < 1e-6);
        }
    }
}

#[test]
fn meshes_and_elements_agree_with_their_shapes() {
    let mut random = fastrand::Rng::with_seed(3);
    for primitive in (0..20).flat_map(|_| primitives(&mut random, 0.02, 1.0)) {
        let shape = Shape::new(primitive).unwrap();
        assert_near(shape.mesh().moments().volume / shape.volume(), 1.0, 0.03);
        assert!(shape.mesh().bounds().size().abs_diff_eq(primitive.size(), 1e-9));
        let centre: DVec3 = shape.cells().iter().map(|cell| cell.centre * cell.share).sum();
        assert!(centre.distance(shape.weighing().centre()) < 1e-9);
        assert_near(shape.cells().iter().map(|cell| cell.share).sum(), 1.0, 1e-12);
    }
}
