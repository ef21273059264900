//! Each built-in scene does what its hint says.

use flingbox::scene::orbit::epoch;
use flingbox::sim::orbit::OrbitWorld;

use crate::support::*;

fn time_of(world: &OrbitWorld, date: &str) -> f64 {
    epoch::seconds_between(world.epoch().expect("an epoch"), epoch::parse(date).expect("a date"))
}

#[test]
fn the_playground_and_the_binary_star_are_stable_for_hours() {
    for name in ["playground", "binary-star"] {
        let (start, mut world) = (built_in(name), built_in(name));
        for hour in 1..=8 {
            fly(&mut world, f64::from(hour) * 3600.0, 60.0);
            for body in start.massive_bodies().skip(1) {
                let distance = |world: &OrbitWorld| world.orbit_state(body.id).unwrap().position.length();
                assert_close(distance(&world) / distance(&start), 1.0, 0.3);
            }
        }
    }
}

#[test]
fn the_playground_opens_with_an_obvious_swing_by() {
    let flight = fly(&mut built_in("playground"), 10.0, 1.0 / 60.0);
    let pass = flight.closest("Scout", "Goliath");
    assert!(pass.speed_after() > 1.5 * pass.speed_before() && pass.after.time < 7.0, "{pass:?}");
}

#[test]
fn one_probe_speeds_up_and_the_other_slows_down() {
    let flight = fly(&mut built_in("speed-up-slow-down"), 15.0, 1.0 / 60.0);
    let ratio =
        |name| flight.closest(name, "Goliath").speed_after() / flight.closest(name, "Goliath").speed_before();
    assert!(ratio("Behind") > 2.0 && ratio("Ahead") < 0.5);
}

#[test]
fn the_grand_tour_makes_voyager_2s_passes_with_small_burns() {
    let mut world = built_in("grand-tour");
    assert_close((state(&world, "Voyager 2") - state(&world, "Earth")).position.length(), 6.7e6, 1e5);
    let flight = fly(&mut world, 13.0 * YEAR, DAY);
    for (planet, date, distance) in [
        ("Jupiter", "1979-07-09T12:00", 721_670e3),
        ("Saturn", "1981-08-26T12:00", 161_000e3),
        ("Uranus", "1986-01-24T12:00", 107_000e3),
        ("Neptune", "1989-08-25T12:00", 29_500e3),
    ] {
        let closest = flight.closest("Voyager 2", planet).closest;
        assert_close(closest.time, time_of(&world, date), 2.0 * DAY);
        assert_close(closest.distance(), distance, 0.1 * distance);
    }
    assert!(world.body_named("Voyager 2").unwrap().delta_v_spent < 150.0);
}

#[test]
fn apophis_passes_earth_when_and_where_jpl_says() {
    let mut world = built_in("apophis");
    let closest = fly(&mut world, 15.0 * DAY, 600.0).closest("Apophis", "Earth").closest;
    assert_close(closest.distance(), 38_011e3, 250e3);
    assert_close(closest.time, time_of(&world, "2029-04-13T21:46:12"), 90.0);
}

#[test]
fn explorer_swings_by_the_moon_while_the_satellites_stay() {
    let mut world = built_in("earth-and-moon");
    let flight = fly(&mut world, 10.0 * DAY, 3600.0);
    let closest = flight.closest("Explorer", "Moon").closest;
    assert!(
        (2.0..3.0).contains(&(closest.time / DAY))
            && closest.distance() < 1e7
            && flight.collisions.is_empty()
    );
    assert_close(world.elements(id(&world, "Geostationary")).unwrap().period().unwrap(), 86_164.0, 30.0);
}

#[test]
fn the_hohmann_ship_arrives_and_stays() {
    let mut world = built_in("hohmann");
    fly(&mut world, 60.0, 1.0 / 60.0);
    assert_near(state(&world, "Ship").position, state(&world, "Away").position, 1e-3);
}

#[test]
fn the_trojans_keep_their_places() {
    let mut world = built_in("trojans");
    fly(&mut world, 1000.0, 50.0);
    let jupiter = state(&world, "Jupiter").position.truncate();
    for (swarm, side) in [("Greek", 1.0), ("Trojan", -1.0)] {
        let angles = world.probes().filter(|body| body.name.starts_with(swarm));
        let angles = angles.map(|body| side * jupiter.angle_to(body.state.position.truncate()).to_degrees());
        assert!(angles.filter(|angle| (20.0..120.0).contains(angle)).count() > 380);
    }
}

#[test]
fn a_circular_orbit_outside_the_binary_goes_round_both_stars() {
    let (mut world, position) = (built_in("binary-star"), glam::DVec3::Y * 130.0);
    world.spawn(&[probe("Probe", position.into(), world.circular_velocity(position, 0.0).into())]).unwrap();
    for time in 1..100 {
        fly(&mut world, time.into(), 1.0);
        assert_close(state(&world, "Probe").position.length(), 130.0, 5.0);
        assert!(
            ["Probe", "Dune"]
                .iter()
                .all(|name| world.elements(id(&world, name)).unwrap().eccentricity < 0.06)
        );
    }
}
