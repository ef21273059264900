//! Trails, ghosts and departures: there for the window, and of no effect on the physics.

use flingbox::sim::orbit::{Command, DeltaV, MAX_TRAILS};
use flingbox::sim::{Method, World};

use crate::support::*;

#[test]
fn viewing_changes_no_bit() {
    let (mut plain, mut viewed) = (built_in("playground"), built_in("playground"));
    viewed.start_viewing();
    viewed.apply(&Command::SetGhosts(vec![1, 8])).unwrap();
    fly(&mut plain, 30.0, 0.05);
    fly(&mut viewed, 30.0, 0.05);
    assert_eq!(plain.fingerprint(), viewed.fingerprint());
    assert_eq!((plain.trails().iter().count(), viewed.trails().iter().count()), (0, viewed.body_count()));
    assert_eq!(viewed.recent_encounters().next().map(|pass| &*pass.body.name), Some("Scout"));
}

#[test]
fn a_trail_made_in_one_frame_passes_through_every_place_that_the_body_was() {
    let (mut warped, mut slow) = (built_in("playground"), built_in("playground"));
    warped.start_viewing();
    fly(&mut warped, 40.0, 40.0);
    for frame in 1..=400 {
        fly(&mut slow, f64::from(frame) / 10.0, 1.0);
        for body in slow.bodies() {
            let past = warped.trails().state_at(body.id, slow.time()).unwrap();
            assert_near(past.position, body.state.position, 2e-5);
            assert_near(past.velocity, body.state.velocity, 1e-3);
        }
    }
}

#[test]
fn trails_end_at_the_present_and_stay_bounded() {
    for method in [Method::Accurate, Method::Classic] {
        let mut world = stepped_by(toy(&[sun()]), method, 8);
        world.start_viewing();
        world.spawn(&vec![probe("Probe", [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]); MAX_TRAILS + 50]).unwrap();
        assert_eq!(world.trails().iter().count(), MAX_TRAILS + 1);
        world.apply(&Command::DeleteProbes).unwrap();
        world.spawn(&[probe("Probe", [1.0, 0.0, 0.0], [0.0, 1.0, 0.0])]).unwrap();
        fly(&mut world, 1000.0, 0.25);
        let bytes = world.snapshot_bytes();
        fly(&mut world, 3000.0, 0.25);
        assert!(world.snapshot_bytes() < bytes + 10_000);
        let own = id(&world, "Probe");
        world.apply(&Command::Thrust(own, DeltaV { radial: 0.1, ..DeltaV::default() })).unwrap();
        let end = world.trails().get(own).unwrap().last();
        assert_eq!((end.time, end.state), (world.time(), state(&world, "Probe")));
    }
}

#[test]
fn ghosts_are_the_classic_method_and_more_substeps_bring_them_closer() {
    let mut world = built_in("substep-lab");
    let (frame_time, mut classic) =
        (world.stepping().frame_time(), stepped_by(world.clone(), Method::Classic, 8));
    world.start_viewing();
    fly(&mut world, 60.0, frame_time);
    fly(&mut classic, 60.0, frame_time);
    let ghost = world.ghosts().iter().find(|ghost| ghost.substeps() == 8).unwrap();
    assert!(ghost.bodies().eq(classic.bodies()));
    let worst =
        |ghost: &flingbox::sim::orbit::Ghost| ghost.errors().iter().map(|point| point[1]).fold(0.0, f64::max);
    assert!(world.ghosts().iter().map(worst).is_sorted_by(|coarse, fine| *coarse > 1.5 * fine));
    assert!(ghost.errors().len() <= 512 && ghost.errors()[0][0] < 1.0);
    assert!(classic.energy_drift().abs() > 1e3 * world.energy_drift().abs());
}

#[test]
fn what_escapes_is_removed_only_from_a_world_that_is_being_viewed() {
    let comet = probe("Comet", [0.0, 1.0, 0.0], [1.4135, 0.0, 0.0]);
    let start = toy(&[sun(), probe("Runaway", [1.0, 0.0, 0.0], [0.0, 2.0, 0.0]), comet]);
    let (mut plain, mut viewed) = (start.clone(), start);
    viewed.start_viewing();
    assert!(fly(&mut plain, 500.0, 1.0).departed.is_empty());
    assert_eq!(fly(&mut viewed, 500.0, 1.0).departed, ["Runaway"]);
    assert!(state(&viewed, "Comet").position.length() > 50.0);
    assert_eq!((plain.body_count(), viewed.trails().iter().count()), (3, 2));
}

#[test]
fn holding_the_thrust_down_does_not_eat_the_trail() {
    let mut world = toy(&[sun(), probe("Ship", [1.0, 0.0, 0.0], [0.0, 1.0, 0.0])]);
    let (ship, mut places) = (id(&world, "Ship"), Vec::new());
    world.start_viewing();
    for frame in 1..=1000 {
        world.apply(&Command::Thrust(ship, DeltaV { prograde: 1e-4, ..DeltaV::default() })).unwrap();
        fly(&mut world, f64::from(frame) * 0.01, 1.0);
        places.push((world.time(), state(&world, "Ship").position));
    }
    for (time, position) in places {
        assert_near(world.trails().state_at(ship, time).unwrap().position, position, 1e-4);
    }
}
