//! Edits: what they do, and what is refused.

use flingbox::sim::orbit::{Burn, Command, DeltaV, Edit, MAX_MASSIVE_BODIES, NewBody, OrbitWorld};
use flingbox::sim::{BodyId, Method, World};
use glam::DVec3;

use crate::support::*;

fn circling() -> OrbitWorld {
    toy(&[sun(), probe("Probe", [1.0, 0.0, 0.0], [0.0, 1.0, 0.0])])
}

#[test]
fn spawned_bodies_get_the_next_ids_and_names_of_their_own() {
    let mut world = circling();
    let first = world.next_id();
    let names = ["Probe", "Probe 2", "Probe", "Sun"];
    world.spawn(&names.map(|name| probe(name, [2.0, 0.0, 0.0], [0.0; 3]))).unwrap();
    world.spawn(&[body("Probe", 0.1, 0.0, [3.0, 0.0, 0.0], [0.0; 3])]).unwrap();
    let added: Vec<_> = (0..5).map(|index| world.body(BodyId(first.0 + index)).unwrap().name).collect();
    assert_eq!(added, ["Probe 3", "Probe 2", "Probe 4", "Sun 2", "Probe 5"]);
    assert!(world.bodies().map(|body| body.id).is_sorted());
}

#[test]
fn a_refused_command_names_its_cause_and_changes_nothing() {
    let mut world = circling();
    fly(&mut world, 1.0, 1.0);
    let (own, good) = (id(&world, "Probe"), probe("Good", [2.0, 0.0, 0.0], [0.0; 3]));
    let with_bad =
        |bad: NewBody| Command::Spawn([good.clone(), NewBody { name: "Bad".into(), ..bad }].into());
    let burn = |at, prograde| vec![Burn { at, delta_v: DeltaV { prograde, ..DeltaV::default() } }];
    let crowd = vec![body("Star", 1.0, 1.0, [5.0; 3], [0.0; 3]); MAX_MASSIVE_BODIES];
    for (command, words) in [
        (with_bad(NewBody { mass: -1.0, ..good.clone() }), ["Bad", "mass"]),
        (with_bad(NewBody { radius: f64::NAN, ..good.clone() }), ["Bad", "radius"]),
        (with_bad(probe("", [1e61, 0.0, 0.0], [0.0; 3])), ["Bad", "position"]),
        (with_bad(probe("", [1.0; 3], [f64::INFINITY; 3])), ["Bad", "velocity"]),
        (with_bad(probe("", [0.0; 3], [1.0; 3])), ["Bad", "\"Sun\""]),
        (with_bad(NewBody { fixed: true, burns: burn(2.0, 1.0), ..good.clone() }), ["fixed", "burns"]),
        (Command::spawn(probe(" ", [1.0; 3], [0.0; 3])), ["name", "characters"]),
        (
            with_bad(body("", 1.0, 0.0, state(&world, "Probe").position.into(), [0.0; 3])),
            ["Bad", "\"Probe\""],
        ),
        (Command::Spawn(crowd.into()), ["limit", "20000"]),
        (Command::Delete(BodyId(99)), ["no longer", "there"]),
        (Command::edit(own, Edit { name: Some("Sun".into()), ..Edit::default() }), ["already", "Sun"]),
        (Command::SetBurns(own, burn(0.5, 1.0)), ["Probe", "past"]),
        (Command::SetBurns(own, burn(2.0, f64::NAN)), ["Probe", "burn"]),
        (Command::Thrust(own, DeltaV { radial: f64::NAN, ..DeltaV::default() }), ["thrust", "NaN"]),
        (Command::SetGhosts(vec![1, 0]), ["substeps", "0"]),
    ] {
        let before = (world.fingerprint(), world.next_id());
        assert_says(world.apply(&command).unwrap_err(), &words);
        assert_eq!((world.fingerprint(), world.next_id()), before);
    }
}

#[test]
fn thrust_is_along_the_orbit_round_the_body_being_orbited() {
    let mut world = solar_system("2030-01-01");
    let earth = state(&world, "Earth");
    let position = earth.position + DVec3::X * 7e6;
    let velocity = world.circular_velocity(position, 0.0);
    assert_near(velocity - earth.velocity, [0.0, (3.986004355e14f64 / 7e6).sqrt(), 0.0], 1e-3);
    world.spawn(&[probe("Ship", position.into(), velocity.into())]).unwrap();
    let ship = id(&world, "Ship");
    assert_eq!(world.primary(ship).unwrap().name, "Earth");
    world.apply(&Command::Thrust(ship, DeltaV { prograde: 2.0, normal: 3.0, radial: 6.0 })).unwrap();
    assert_near(state(&world, "Ship").velocity - velocity, [6.0, 2.0, 3.0], 1e-9);
    assert_close(world.body(ship).unwrap().delta_v_spent, 7.0, 1e-12);
}

#[test]
fn the_moon_orbits_earth_and_what_is_beside_it_orbits_the_moon() {
    let world = solar_system("2030-01-01");
    let primary = |name| world.primary(id(&world, name)).map(|body| body.name);
    assert_eq!([primary("Moon"), primary("Earth"), primary("Sun")], [Some("Earth"), Some("Sun"), None]);
    let beside = |distance: f64| {
        world.primary_at(state(&world, "Moon").position + DVec3::Z * distance, 0.0).unwrap().name
    };
    assert_eq!([beside(5e7), beside(9e7), beside(2e9)], ["Moon", "Earth", "Sun"]);
    assert_close(world.sphere_of_influence(id(&world, "Earth")).unwrap(), 9.25e8, 0.2e8);
}

#[test]
fn a_body_with_mass_burns_at_the_true_time_too() {
    let mut world = case("hohmann");
    world.apply(&Command::edit(id(&world, "Ship"), Edit { mass: Some(1e-15), ..Edit::default() })).unwrap();
    fly(&mut world, 60.0, 5.0);
    assert_near(state(&world, "Ship").position, [0.4830331389, 2.9608578126, 0.0], 1e-6);
    assert_close(world.energy_drift(), 0.0, 1e-8);
}

#[test]
fn edits_in_mid_flight_leave_the_other_orbits_and_the_drift_as_they_were() {
    let mut world = circling();
    for step in 1..=40 {
        fly(&mut world, f64::from(step) * 0.25, 0.1);
        let speck = world.next_id();
        world.apply(&Command::spawn(body("Speck", 1e-20, 0.0, [50.0, 0.0, 0.0], [0.0; 3]))).unwrap();
        world.apply(&Command::Delete(speck)).unwrap();
    }
    assert_near(state(&world, "Probe").position, [10f64.cos(), 10f64.sin(), 0.0], 1e-5);
    world.apply(&Command::edit(id(&world, "Sun"), Edit { mass: Some(2.0), ..Edit::default() })).unwrap();
    fly(&mut world, 20.0, 0.1);
    assert_close(world.energy_drift(), 0.0, 1e-6);
}

#[test]
fn with_the_sun_deleted_probes_fly_straight() {
    let mut world = circling();
    fly(&mut world, 1.0, 1.0);
    let start = state(&world, "Probe");
    world.apply(&Command::Delete(id(&world, "Sun"))).unwrap();
    fly(&mut world, 101.0, 7.0);
    assert_near(state(&world, "Probe").position, start.position + start.velocity * 100.0, 1e-10);
    world.apply(&Command::DeleteProbes).unwrap();
    fly(&mut world, 200.0, 7.0);
    assert_eq!((world.body_count(), world.time()), (0, 200.0));
}

#[test]
fn bodies_that_start_inside_each_other_merge_at_once_into_the_heaviest() {
    for method in [Method::Accurate, Method::Classic] {
        let pile: Vec<_> = (1..=60)
            .map(|mass| body(&format!("Rock {mass}"), mass.into(), 1.0, [0.0; 3], [0.0, mass.into(), 0.0]))
            .collect();
        let mut world = stepped_by(toy(&pile), method, 2);
        world.spawn(&[probe("Inside", [0.5, 0.0, 0.0], [0.0; 3])]).unwrap();
        assert_eq!(fly(&mut world, 1e-3, 1e-3).collisions.len(), 60);
        assert_close(world.body_named("Rock 60").unwrap().mass, 60.0 * 61.0 / 2.0, 1e-9);
        assert_near(state(&world, "Rock 60").velocity, [0.0, (2.0 * 60.0 + 1.0) / 3.0, 0.0], 1e-9);
    }
}

#[test]
fn a_fixed_body_stays_put_when_pulled_and_when_hit() {
    let anchor = NewBody { fixed: true, ..body("Anchor", 2.0, 0.2, [1.0, 2.0, 3.0], [5.0; 3]) };
    let mut world = toy(&[anchor, body("Rock", 1.0, 0.1, [2.0, 2.0, 3.0], [0.0, 0.1, 0.0])]);
    assert_eq!(fly(&mut world, 5.0, 1.0).collisions.len(), 1);
    let anchor = world.body_named("Anchor").unwrap();
    assert_eq!(
        (anchor.mass, anchor.state.position, anchor.state.velocity),
        (3.0, DVec3::new(1.0, 2.0, 3.0), DVec3::ZERO)
    );
}

/// Whatever sizes are thrown together, a step ends, moves the time on, and leaves numbers or says so.
#[test]
fn extreme_sizes_never_hang_or_give_nan() {
    for seed in 0..150 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut size = || {
            [0.0, 0.0, 1e-200, 1e-25, 1e-8, 1.0, 1.0, 3.0, 1e8, 1e25][random.usize(..10)]
                * (1.0 + random.f64())
        };
        let mut world =
            stepped_by(toy(&[]), if seed % 4 == 0 { Method::Classic } else { Method::Accurate }, 2);
        world.start_viewing();
        for _ in 0..4 {
            let thrown = body("Odd", size(), size() * 1e-3, [size(), -size(), 0.0], [size(), 0.0, -size()]);
            let (before, end) = (world.time(), (world.time() + size()).max(world.time().next_up()));
            if world.spawn(&[thrown]).is_err() || world.step_to(end, &mut Vec::new()).is_err() {
                break;
            }
            assert!(world.time() > before, "seed {seed}");
            assert!(
                world.bodies().all(|body| body.state.position.is_finite() && body.state.velocity.is_finite()),
                "seed {seed}"
            );
            assert!(world.energy().is_finite() && world.energy_drift().is_finite(), "seed {seed}");
        }
    }
}
