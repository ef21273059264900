//! The classic method is the textbook loop, and never breaks the program.

use flingbox::scene::Scene;
use flingbox::sim::orbit::{Burn, Command, DeltaV, NewBody, State};
use flingbox::sim::{Method, World};
use glam::DVec3;

use crate::support::*;

#[test]
fn it_matches_the_game_loop_step_for_step() {
    for (substeps, position, velocity) in [
        (
            2,
            [9.52712751984574, -2.4574032579892986, -0.46076311087299593],
            [3.111436886244414, 7.59451835907484, 1.4239721923265334],
        ),
        (
            16,
            [9.521068140117938, -2.439909583744347, -0.4574830469520651],
            [3.099564529724155, 7.608110952727112, 1.4265208036363397],
        ),
    ] {
        let mut world = stepped_by(case("classic-orbit"), Method::Classic, substeps);
        fly(&mut world, 20.0, 1.0 / 64.0);
        assert_near(state(&world, "Planet").position, position, 1e-8);
        assert_near(state(&world, "Planet").velocity, velocity, 1e-8);
        assert_eq!(state(&world, "Sun"), State::default());
    }
}

/// The sizes are around those at which the sum is split into lanes and among threads.
#[test]
fn a_crowd_of_any_size_matches_a_plain_double_loop() {
    let mut random = fastrand::Rng::with_seed(1);
    for count in [1, 2, 7, 8, 9, 100, 259] {
        let mut vector = || [(); 3].map(|()| random.f64() - 0.5);
        let mut bodies: Vec<NewBody> =
            (0..count).map(|_| body("Star", 1e-3 * (1.0 + vector()[0]), 0.0, vector(), vector())).collect();
        let mut world = stepped_by(toy(&bodies), Method::Classic, 3);
        fly(&mut world, 0.03, 0.03);
        for _ in 0..3 {
            let before = bodies.clone();
            for (index, own) in bodies.iter_mut().enumerate() {
                let others = before.iter().enumerate().filter(|(other, _)| *other != index);
                let pull = |(_, other): (usize, &NewBody)| {
                    let offset = other.state.position - own.state.position;
                    other.mass / offset.length_squared() * offset.normalize()
                };
                let acceleration: DVec3 = others.map(pull).sum();
                own.state.velocity += acceleration * 0.01;
                own.state.position += own.state.velocity * 0.01;
            }
        }
        for (got, expected) in world.bodies().zip(&bodies) {
            assert_near(got.state.position, expected.state.position, 1e-13);
        }
    }
}

#[test]
fn with_fine_substeps_it_reports_the_same_swing_by_and_merge() {
    let flight = fly(&mut stepped_by(case("swing-by-gain"), Method::Classic, 512), 600.0 * DAY, DAY);
    assert_close(flight.closest("Probe", "Jupiter").closest.distance(), 5e8, 0.02 * 5e8);
    assert_close(flight.closest("Probe", "Jupiter").speed_after(), 20_679.0, 200.0);

    let mut world = stepped_by(case("merge"), Method::Classic, 64);
    assert_eq!(fly(&mut world, 10.0, 1.0).collisions.len(), 1);
    assert_near(state(&world, "Big").velocity, [-0.25, 0.075, 0.025], 1e-12);
}

#[test]
fn a_probe_that_crosses_a_planet_within_one_substep_hits_it() {
    let bodies = [
        body("Planet", 1e-9, 1.0, [0.0; 3], [0.0; 3]),
        probe("Bullet", [-50.0, 0.6, 0.0], [100.0, 0.0, 0.0]),
    ];
    let flight = fly(&mut stepped_by(toy(&bodies), Method::Classic, 1), 1.0, 1.0);
    assert_close(flight.collisions[0].time, (50.0 - 0.8) / 100.0, 1e-9);
}

#[test]
fn a_burn_is_made_at_the_next_substep() {
    let burns = vec![Burn { at: 0.3, delta_v: DeltaV { prograde: 1.0, ..DeltaV::default() } }];
    for mass in [0.0, 1.0] {
        let ship = NewBody { burns: burns.clone(), mass, ..probe("Ship", [0.0; 3], [1.0, 0.0, 0.0]) };
        let mut world = stepped_by(toy(&[ship]), Method::Classic, 2);
        fly(&mut world, 1.0, 1.0);
        assert_near(state(&world, "Ship").position, [0.5 + 2.0 * 0.5, 0.0, 0.0], 1e-12);
    }
}

#[test]
fn numbers_that_run_away_are_an_error_that_names_the_body() {
    let mut world =
        toy(&[body("Sun", 1e60, 0.0, [0.0; 3], [0.0; 3]), probe("Icarus", [1e-30, 0.0, 0.0], [0.0; 3])]);
    world = stepped_by(world, Method::Classic, 1);
    assert_says(world.step_to(1.0, &mut Vec::new()).unwrap_err(), &["Icarus", "substeps"]);
}

#[test]
fn a_frame_that_is_too_much_work_is_finished_with_the_same_substeps() {
    let ring =
        |index: u32| body("Star", 1e-6, 0.0, [f64::from(index).cos(), f64::from(index).sin(), 0.0], [0.0; 3]);
    let start = toy(&(0..100).map(ring).collect::<Vec<_>>());
    let (mut whole, mut halves) =
        (stepped_by(start.clone(), Method::Classic, 1024), stepped_by(start, Method::Classic, 512));
    whole.step_to(0.25, &mut Vec::new()).unwrap();
    assert!(0.0 < whole.time() && whole.time() < 0.25);
    fly(&mut whole, 0.25, 0.25);
    fly(&mut halves, 0.25, 0.125);
    assert_eq!(whole.fingerprint(), halves.fingerprint());
}

#[test]
fn a_burn_that_waits_for_the_next_substep_survives_an_edit_and_a_save() {
    let mut scene =
        Scene { about: Default::default(), world: stepped_by(case("hohmann"), Method::Classic, 1) };
    fly(&mut scene.world, 1.25, 0.125);
    let thrust = Command::Thrust(id(&scene.world, "Ship"), DeltaV::default());
    scene.world.apply(&thrust).unwrap();
    let mut opened = Scene::from_text(&scene.to_text("saved.toml").unwrap(), "saved.toml").unwrap().world;
    fly(&mut scene.world, 2.0, 0.125);
    fly(&mut opened, 2.0, 0.125);
    assert_eq!(state(&opened, "Ship"), state(&scene.world, "Ship"));
}
