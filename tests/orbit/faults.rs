//! What users report of other orbit tools, and must not happen here.

use std::f64::consts::{PI, TAU};

use flingbox::progress::Progress;
use flingbox::sim::orbit::{Burn, DeltaV, Ending, Forecast, NewBody, OrbitWorld, State, Subject};
use flingbox::sim::{Method, World};
use glam::DVec3;

use crate::support::*;

/// The playground with probes, moons and burns thrown in at random: chaotic, with many collisions.
fn mayhem(seed: u64, probes: usize) -> OrbitWorld {
    let (mut world, mut random) = (built_in("playground"), fastrand::Rng::with_seed(seed));
    let mut spread = |size: f64| size * (2.0 * random.f64() - 1.0);
    let thrown = |index: usize| {
        let mut thrown =
            probe("Thrown", [spread(130.0), spread(130.0), spread(2.0)], [spread(9.0), spread(9.0), 0.0]);
        (thrown.mass, thrown.radius) = if index < 6 { (1.0, 1.5) } else { (0.0, 0.0) };
        let delta_v = DeltaV { prograde: spread(2.0), normal: spread(1.0), radial: spread(1.0) };
        thrown.burns.extend(index.is_multiple_of(5).then_some(Burn { at: 20.0 + spread(20.0), delta_v }));
        thrown
    };
    world.spawn(&(0..6 + probes).map(thrown).collect::<Vec<_>>()).expect("valid bodies");
    world
}

#[test]
fn playback_speed_and_substeps_change_no_bit_of_the_outcome() {
    for seed in 0..4 {
        let outcome = |frame_time: f64, substeps: u32| {
            let mut world = stepped_by(mayhem(seed, 150), Method::Accurate, substeps);
            let flight = fly(&mut world, 60.0, frame_time);
            assert!(flight.collisions.len() > 10 && flight.encounters.len() > 10);
            let hits: Vec<_> = flight.collisions.iter().map(|hit| (hit.body.id, hit.time)).collect();
            (world.fingerprint(), hits, flight.encounters.len())
        };
        let slow = outcome(1.0 / 60.0, 2);
        assert_eq!(slow, outcome(0.7371, 64));
        assert_eq!(slow, outcome(60.0, 1));
    }
}

#[test]
fn the_number_of_threads_changes_no_bit() {
    let stars: Vec<_> = (0..300)
        .map(|index| {
            body("Star", 1e-3, 0.01, [f64::from(index).sin(), f64::from(index * index).cos(), 0.0], [0.0; 3])
        })
        .collect();
    for (start, until) in [(mayhem(7, 700), 20.0), (stepped_by(toy(&stars), Method::Classic, 2), 0.2)] {
        let on = |threads: usize| {
            let (pool, mut world) =
                (rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap(), start.clone());
            pool.install(|| {
                (fly(&mut world, until, until / 10.0).collisions, world.fingerprint(), world.energy())
            })
        };
        assert_eq!(on(1), on(5));
    }
}

#[test]
fn a_probe_flies_the_same_whatever_other_probes_there_are() {
    let (mut few, mut many) = (mayhem(3, 5), mayhem(3, 400));
    fly(&mut few, 30.0, 0.5);
    fly(&mut many, 30.0, 0.5);
    assert!(few.probes().count() > 0);
    for body in few.bodies() {
        assert_eq!(Some(body), many.body(body.id));
    }
}

#[test]
fn a_close_pass_gives_no_kick() {
    // Past a lone point mass, at any distance down to none, the way out has the energy of the way in.
    for miss in (0..60).map(|step| 0.1 * 0.7f64.powi(step)).chain([1e-14, 0.0]) {
        for (mass, speed) in [(0.0, 2.0), (0.0, 0.3), (0.0, 2f64.sqrt()), (1.0, 3.0), (1e-3, 0.3)] {
            let centre = DVec3::new(3.0, -2.0, 1.0);
            let passer =
                body("Passer", mass, 0.0, (centre + DVec3::new(-1.0, miss, 0.0)).into(), [speed, 0.0, 0.0]);
            let mut world = toy(&[body("Sun", 1.0, 0.0, centre.into(), [0.0; 3]), passer]);
            let energy = |world: &OrbitWorld| {
                (state(world, "Passer") - state(world, "Sun")).orbital_energy(1.0 + mass)
            };
            let before = energy(&world);
            fly(&mut world, 2.0, 2.0);
            assert!(
                (energy(&world) - before).abs() < 1e-4,
                "{miss}, {mass}, {speed}: {}",
                energy(&world) - before
            );
        }
    }
}

#[test]
fn two_point_masses_that_fall_straight_together_come_back_on_time() {
    // A straight fall is the limit of a narrow ellipse, with the same period.
    for mass in [0.0, 1.0] {
        let mut world = toy(&[sun(), body("Faller", mass, 0.0, [2.0, 0.0, 0.0], [0.0; 3])]);
        let flight = fly(&mut world, 20.0 * TAU / (1.0 + mass).sqrt(), 1.0);
        let relative = state(&world, "Faller") - state(&world, "Sun");
        assert!(flight.collisions.is_empty());
        assert_near(relative.position, [2.0, 0.0, 0.0], 1e-3);
        assert_near(relative.velocity, DVec3::ZERO, 1e-2);
    }
}

#[test]
fn a_frame_does_bounded_work_however_tight_the_orbit() {
    for mass in [0.0, 1.0] {
        let mut world = toy(&[sun(), body("Hummingbird", mass, 0.0, [1e-6, 0.0, 0.0], [0.0, 1e3, 0.0])]);
        for _ in 0..3 {
            let before = world.time();
            world.step_to(1e6, &mut Vec::new()).unwrap();
            assert!(before < world.time() && world.time() < 1.0);
            assert!(world.work().steps < 100_000, "{:?}", world.work());
        }
    }
}

#[test]
fn a_probe_does_not_tunnel_through_a_planet_under_warp() {
    for (scene, hits) in [("graze", 0), ("skim-and-hit", 1)] {
        let mut world = stepped_by(case(scene), Method::Accurate, 1);
        assert_eq!(fly(&mut world, 200.0 * DAY, 200.0 * DAY).collisions.len(), hits);
        assert_eq!(world.body_count(), 3 - hits);
    }
}

#[test]
fn nor_through_a_speck_whose_gravity_gives_no_warning() {
    let mut random = fastrand::Rng::with_seed(2);
    for (mass, miss) in [(0.0, 0.99), (0.0, 1.01), (1e-40, 0.99), (1e-40, 1.01)] {
        for _ in 0..10 {
            // Both are on circles, in opposite directions, and meet after half the angle between them.
            let (radius, angle) = (1e-6, 1.0 + 4.0 * random.f64());
            let (distance, (sin, cos)) = (1.0 + miss * radius, angle.sin_cos());
            let speed = f64::powf(distance, -0.5);
            let bullet = body(
                "Bullet",
                mass,
                0.0,
                [distance * cos, distance * sin, 0.0],
                [speed * sin, -speed * cos, 0.0],
            );
            let mut world =
                toy(&[sun(), body("Speck", 1e-30, radius, [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]), bullet]);
            let hits = fly(&mut world, PI, PI).collisions;
            assert_eq!(hits.len(), usize::from(miss < 1.0));
            hits.iter().for_each(|hit| assert_close(hit.time, 0.5 * angle, 1e-5));
        }
    }
}

#[test]
fn the_flight_is_the_preview() {
    let mut random = fastrand::Rng::with_seed(5);
    for mass in [0.0, 0.0, 0.0, 0.0, 30.0] {
        // Thrown in the middle of a step, towards the giant.
        let mut world = built_in("playground");
        fly(&mut world, 0.1 + random.f64(), 1.0 / 60.0);
        let (start, scout) = (world.time(), state(&world, "Scout"));
        let throw = NewBody {
            mass,
            ..NewBody::probe("Throw", scout + State::new(DVec3::Z * (3.0 + random.f64()), DVec3::ZERO))
        };
        let (subject, progress) = (Subject::New(throw), Progress::default());
        let prediction =
            Forecast::new(&world, 30.0, &progress).unwrap().predict(&subject, &progress).unwrap();
        assert!(mass > 0.0 || prediction.encounters.iter().any(|pass| &*pass.other.name == "Goliath"));

        world.apply(&subject.command().unwrap()).unwrap();
        let (mut length, mut last) = (0.0, prediction.path.first().state.position);
        for time in (1..)
            .map(|frame| start + 0.37 * f64::from(frame))
            .take_while(|time| prediction.path.span().contains(time))
        {
            fly(&mut world, time, 1.0 / 60.0);
            let position = world.body(prediction.id).unwrap().state.position;
            length += position.distance(std::mem::replace(&mut last, position));
            assert_near(prediction.path.state_at(time).unwrap().position, position, 1e-6 * length);
        }
        assert!(length > 20.0);
    }
}

#[test]
fn paths_are_smooth_far_from_the_origin() {
    // A low orbit round Pluto, whose coordinates are five million times its size.
    let mut world = solar_system("2030-01-01");
    let (pluto, height) = (id(&world, "Pluto"), 1.3e6);
    let position = state(&world, "Pluto").position + DVec3::X * height;
    world
        .spawn(&[NewBody::probe("Orbiter", State::new(position, world.circular_velocity(position, 0.0)))])
        .unwrap();
    world.start_viewing();
    fly(&mut world, 0.5 * DAY, 0.5 * DAY);
    for time in (0..1000).map(|step| f64::from(step) * 0.5e-3 * DAY) {
        let at = |id| world.trails().state_at(id, time).unwrap().position;
        assert_close(at(id(&world, "Orbiter")).distance(at(pluto)), height, 5.0);
    }
}

#[test]
fn a_preview_says_why_it_ends() {
    let (world, progress) = (toy(&[body("Sun", 1.0, 0.1, [0.0; 3], [0.0; 3])]), Progress::default());
    let predict = |speed: f64, duration: f64| {
        let subject = Subject::New(probe("Probe", [1.0, 0.0, 0.0], [0.0, speed, 0.0]));
        Forecast::new(&world, duration, &progress).unwrap().predict(&subject, &progress).unwrap()
    };
    let whole = predict(1.0, 50.0);
    assert_eq!((whole.ending, whole.path.last().time), (Ending::Horizon, 50.0));

    let fall = predict(0.0, 50.0);
    let time = (0.3 + 0.1f64.sqrt().acos()) / 2f64.sqrt();
    assert!(
        matches!(&fall.ending, Ending::Impact(hit) if &*hit.other.name == "Sun" && (hit.time - time).abs() < 1e-8)
    );
    assert_close(fall.path.last().state.position.length(), 0.1, 1e-9);

    assert_eq!(predict(1.0, 1e12).ending, Ending::TooMuchWork);
}

#[test]
fn a_preview_has_the_encounter_where_the_planet_will_be() {
    let (mut world, progress) = (case("swing-by-gain"), Progress::default());
    let forecast = Forecast::new(&world, 600.0 * DAY, &progress).unwrap();
    let prediction = forecast.predict(&Subject::Body(id(&world, "Probe")), &progress).unwrap();
    let approach = prediction
        .approaches(id(&world, "Jupiter"))
        .min_by(|a, b| a.distance().total_cmp(&b.distance()))
        .unwrap();
    assert_close(approach.distance(), 5e8, 1000.0);
    assert_close(prediction.encounters[0].closest.time, approach.time, 1.0);
    fly(&mut world, approach.time, DAY);
    assert_near(approach.other.position, state(&world, "Jupiter").position, 10e3);
}

#[test]
fn an_orbit_too_quick_for_the_clock_is_a_collision() {
    for mass in [0.0, 0.5] {
        let mut world = toy(&[sun()]);
        fly(&mut world, 1e6, 1e6);
        world.spawn(&[body("Blur", mass, 0.0, [1e-12, 0.0, 0.0], [0.0, 1e6, 0.0])]).unwrap();
        assert_eq!(fly(&mut world, 2e6, 1e6).collisions.len(), 1);
    }
}

#[test]
fn a_probe_can_start_exactly_on_a_marker_that_has_no_mass() {
    for place in [[0.0; 3], [-848.7, 84.5, -522.2]] {
        let marker = NewBody { fixed: true, ..probe("Marker", place, [0.0; 3]) };
        let mut world = toy(&[marker, probe("Probe", place, [1.0, 2.0, 0.0])]);
        fly(&mut world, 3.0, 1.0);
        assert_near(state(&world, "Probe").position - DVec3::from(place), [3.0, 6.0, 0.0], 1e-9);
    }
}

#[test]
fn a_cannonball_fired_up_from_the_very_surface_flies_before_it_lands() {
    for mass in [0.0, 1e-20] {
        let planet = body("Planet", 1.0, 1.0, [0.0; 3], [0.0; 3]);
        let mut world = toy(&[planet, body("Ball", mass, 0.0, [0.0, 0.0, 1.0], [0.0, 0.0, 0.01])]);
        // So low a flight lasts 2 v / g, to a ten-thousandth.
        assert_close(fly(&mut world, 1.0, 1.0).collisions[0].time, 0.02, 4e-6);
    }
}

#[test]
fn a_satellite_that_has_been_round_its_planet_makes_no_swing_by() {
    let planet = body("Planet", 1e-3, 0.0, [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]);
    let mut world = toy(&[sun(), planet, probe("Satellite", [1.001, 0.0, 0.0], [0.0, 2.0, 0.0])]);
    assert!(fly(&mut world, 0.1, 0.01).encounters.is_empty());
}
