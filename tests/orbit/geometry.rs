//! Orbital elements, frames of reference and Lagrange points.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use flingbox::sim::orbit::{Elements, Frame, OrbitWorld, State};
use glam::DVec3;

use crate::support::*;

#[test]
fn elements_of_a_known_ellipse() {
    // At periapsis on the y axis, moving over the pole with half as much energy again as on a circle.
    let elements = Elements::of(State::new(DVec3::Y * 2.0, DVec3::Z * 3f64.sqrt()), 4.0).unwrap();
    assert_close(elements.eccentricity, 0.5, 1e-14);
    assert_close(elements.semi_major_axis(), 4.0, 1e-13);
    assert_close(elements.apoapsis().unwrap(), 6.0, 1e-13);
    assert_close(elements.period().unwrap(), 4.0 * TAU, 1e-12);
    assert_close(elements.inclination, FRAC_PI_2, 1e-14);
    assert_close(elements.ascending_node, FRAC_PI_2, 1e-14);
    assert_near(elements.with_mean_anomaly(PI).state().position, [0.0, -6.0, 0.0], 1e-12);
    assert_close(elements.position_at(elements.anomaly_at_distance(5.0)).length(), 5.0, 1e-12);
    assert_eq!(Elements::of(State::new(DVec3::X, DVec3::X), 1.0), None);
}

/// The two share no code, so each checks the other: on circles, ellipses, parabolas and hyperbolas.
#[test]
fn keplers_equation_agrees_with_the_integrator() {
    let mut random = fastrand::Rng::with_seed(1);
    for eccentricity in [0.0, 1e-9, 0.3, 0.9, 1.0 - 1e-9, 1.0, 1.0 + 1e-9, 1.5, 30.0] {
        for inclination in [0.0, 0.4, 2.0, PI] {
            let mut angle = || TAU * random.f64();
            let (ascending_node, argument_of_periapsis, true_anomaly) =
                (angle(), angle(), (angle() - PI) * 0.45);
            let start = Elements {
                periapsis: 0.5,
                eccentricity,
                inclination,
                ascending_node,
                argument_of_periapsis,
                true_anomaly,
                gm: 1.0,
            }
            .state();
            let mut world = toy(&[sun(), probe("Probe", start.position.into(), start.velocity.into())]);
            fly(&mut world, 12.0, 12.0);
            let (flown, solved) =
                (state(&world, "Probe"), Elements::of(start, 1.0).unwrap().after(12.0).state());
            assert_near(flown.position, solved.position, 1e-7 * solved.position.length());
            assert_near(flown.velocity, solved.velocity, 1e-6 * solved.velocity.length());
        }
    }
}

/// Two bodies on circles a unit apart, which turn by one radian in a unit of time.
fn pair(share: f64) -> OrbitWorld {
    toy(&[
        body("Sun", 1.0 - share, 0.0, [-share, 0.0, 0.0], [0.0, -share, 0.0]),
        body("Planet", share, 0.0, [1.0 - share, 0.0, 0.0], [0.0, 1.0 - share, 0.0]),
    ])
}

#[test]
fn gravity_and_the_centrifugal_force_cancel_at_the_lagrange_points_and_on_a_circle() {
    for share in [1e-9, 3e-6, 0.0121, 0.4] {
        let world = pair(share);
        let points = world.lagrange_points(id(&world, "Planet")).unwrap();
        for point in points {
            assert_near(world.acceleration_at(point), -point, 1e-9);
        }
        assert!(
            points[2].x < 0.0 && points[0].x < 1.0 - share && 1.0 - share < points[1].x && points[3].y > 0.0
        );
        let gravity = world.acceleration_at(state(&world, "Planet").position);
        assert_near(world.centrifugal_acceleration(id(&world, "Planet")).unwrap(), -gravity, 1e-12);
    }
}

#[test]
fn a_trojan_stands_still_in_the_co_rotating_frame() {
    let mut world = pair(0.001);
    let frame = Frame::co_rotating(&world, id(&world, "Planet")).unwrap();
    let point = world.lagrange_points(id(&world, "Planet")).unwrap()[3];
    let at_rest = frame.pose_now(&world).unwrap().velocity_at(point);
    world.spawn(&[probe("Trojan", point.into(), at_rest.into())]).unwrap();
    world.start_viewing();
    fly(&mut world, 20.0, 3.0);
    let now = frame.pose_now(&world).unwrap();
    for sample in world.trails().get(id(&world, "Trojan")).unwrap().samples() {
        let then = frame.pose_at(world.trails(), sample.time).unwrap();
        let drawn = then.carry_to(&now, sample.state.position);
        assert_near(drawn, state(&world, "Trojan").position, 1e-6);
        assert_near(now.carry_to(&then, drawn), sample.state.position, 1e-12);
    }
}

#[test]
fn a_boost_is_a_symmetric_hyperbola_seen_from_the_planet() {
    let mut world = case("swing-by-gain");
    world.start_viewing();
    let flight = fly(&mut world, 400.0 * DAY, 400.0 * DAY);
    let (pass, frame) = (flight.closest("Probe", "Jupiter"), Frame::Centred(id(&world, "Jupiter")));
    assert!(pass.speed_after() > 2.0 * pass.speed_before());
    let distance = |time: f64| {
        let position = world.trails().state_at(id(&world, "Probe"), time).unwrap().position;
        let drawn =
            frame.pose_at(world.trails(), time).unwrap().carry_to(&frame.pose_now(&world).unwrap(), position);
        drawn.distance(state(&world, "Jupiter").position)
    };
    for days in [0.1, 1.0, 5.0] {
        assert_close(
            distance(pass.closest.time - days * DAY) / distance(pass.closest.time + days * DAY),
            1.0,
            1e-3,
        );
    }
}
