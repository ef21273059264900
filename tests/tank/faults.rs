//! Faults that users report of water in other tools. That of a dry boat drawn wet is in `hulls`.

use std::sync::Arc;

use flingbox::geometry::{Model, Primitive, Shape, repair};
use flingbox::progress::Progress;
use flingbox::sim::tank::{Command, Design, Matter, NewBody, Part, Pose, Setting};
use flingbox::sim::{Method, World};
use glam::{DMat3, DQuat, DVec3};

use crate::support::*;

#[test]
fn wave_height_does_not_change_with_frame_rate_or_substeps() {
    let heights = [(60.0, 16), (60.0, 1), (30.0, 1), (144.0, 2), (5.0, 1)].map(|(rate, substeps)| {
        let mut world = case("ripples");
        world.set_stepping(world.stepping().with(None, Some(substeps), Some(1.0 / rate)).unwrap());
        let mut squares = Vec::new();
        world.play(1.0);
        world.watch(4.0, |world| {
            squares.extend(world.waves().heights().iter().map(|height| f64::from(height * height)))
        });
        (squares.iter().sum::<f64>() / squares.len() as f64).sqrt()
    });
    heights.iter().for_each(|height| assert_near(height / heights[0], 1.0, 0.1));
}

#[test]
fn a_very_light_body_is_not_fired_into_the_sky() {
    for (name, density) in [("beach-ball", 8.0), ("foam-sheet", 20.0)] {
        let mut world = case(name).with_substeps(1);
        // It can leave the water no faster than drag and its buoyancy allow.
        assert!(world.clone().top_speed("Light", 5.0) < 4.0, "{name}");
        assert!(world.peak(40.0, |world| world.the("Light").pose().position.y) < 2.0, "{name}");
        assert!(world.top_speed("Light", 3.0) < 0.002, "{name}");
        assert_near(world.the("Light").submerged(), floating_share(density, 1000.0), 1e-4);
    }
}

#[test]
fn floating_things_stop_bobbing() {
    for scene in ["pool", "sink-or-float", "anchor-overboard", "capsize"] {
        let mut world = open(scene).with_substeps(1).after(50.0);
        let fastest = world.peak(2.0, |world| {
            world.bodies().iter().map(|body| body.velocity().length()).fold(0.0, f64::max)
        });
        assert!(fastest < 0.002, "{scene}: {fastest} m/s");
    }
}

#[test]
fn speed_does_not_run_away_when_added_mass_exceeds_mass() {
    let deep = Setting::of_water(DVec3::new(2.0, 31.0, 2.0), 30.0);
    let mut world = tank(deep, [ball("Bubble", 0.1, 0.2, [0.0, 1.0, 0.0])]).with_substeps(1);
    assert_near(world.clone().after(1.0 / 60.0).the("Bubble").velocity().y, 2.0 * G / 60.0, 0.005);
    let terminal = (8.0 / 3.0 * 0.1 * G / 0.47).sqrt();
    assert_near(world.top_speed("Bubble", 5.0), terminal, 0.01 * terminal);
}

#[test]
fn a_rotated_and_scaled_shape_has_the_right_centre_of_buoyancy() {
    // Turned 30° within its body and 15° with it, a square stands on an edge, and is wet to its middle.
    let shape = Shape::new(Primitive::Box { size: DVec3::splat(0.1) }).unwrap();
    let pose = Pose { position: DVec3::ZERO, rotation: DQuat::from_rotation_z(30f64.to_radians()) };
    let design =
        Design::of(vec![Part { pose, ..Part::new(shape, Matter::Density(500.0)) }]).scaled(4.0).unwrap();
    let level = 1.0 + 0.032 / 4.0;
    let world = pool([turned(NewBody::new("Log", design, DVec3::new(0.3, level, 0.0)), DVec3::Z, 15.0)]);
    let expected = DVec3::new(0.3, level - 0.4 / 2f64.sqrt() / 3.0, 0.0);
    assert!(world.the("Log").centre_of_buoyancy().unwrap().distance(expected) < 1e-9);
}

#[test]
fn a_top_heavy_submerged_body_turns_over() {
    let half = Shape::new(Primitive::Box { size: DVec3::new(0.1, 0.1, 0.1) }).unwrap();
    let part = |y: f64, density| Part {
        pose: Pose::at(DVec3::Y * y),
        ..Part::new(half.clone(), Matter::Density(density))
    };
    let body =
        NewBody::new("Diver", Design::of(vec![part(0.05, 1500.0), part(-0.05, 500.0)]), DVec3::Y * 0.5);
    let world = pool([turned(body, DVec3::Z, 1.0)]).after(30.0);
    assert_eq!(world.the("Diver").submerged(), 1.0);
    assert_near(tilt(world.the("Diver")), 180.0, 3.0);
}

#[test]
fn a_model_with_flipped_normals_has_a_positive_volume_also_under_water() {
    let mut mesh = Shape::new(Primitive::Box { size: DVec3::new(0.4, 0.1, 0.3) }).unwrap().mesh().clone();
    mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(0, 1));
    let (mesh, _) = repair(&mesh, &Progress::default()).unwrap();
    let model = Model::new(&mesh, DMat3::IDENTITY, None, &Progress::default()).unwrap();
    let design = Design::solid(Shape::of_model(Arc::new(model)).unwrap(), Matter::Density(600.0));
    let mut world = pool([NewBody::new("Raft", design, DVec3::Y * 0.4)]);
    assert_near(world.the("Raft").forces().buoyancy.y, 12.0 * G, 1e-6);
    world.order(Command::Resize { body: world.id("Raft"), size: 0.8 });
    world.play(30.0);
    assert_near(world.draft(world.the("Raft")), 0.2 * floating_share(600.0, 1000.0), 0.0005);
}

#[test]
fn classic_friction_slows_foam_and_never_reverses_it() {
    let mut foam = block("Foam", [0.05; 3], 2.0, [0.0, 0.5, 0.0]);
    foam.velocity = DVec3::X * 20.0;
    let mut world = pool([foam]);
    world.set_stepping(world.stepping().with(Some(Method::Classic), Some(1), None).unwrap());
    world.order(Command::SetGravity(0.0));
    let mut speed = 20.0;
    world.watch(1.0, |world| {
        let now = world.the("Foam").velocity().x;
        assert!(0.0 < now && now < speed);
        speed = now;
    });
}

#[test]
fn a_classic_step_that_runs_away_is_reported() {
    let mut world = pool([ball("Stone", 0.1, 2700.0, [5.0, 9.0, 0.0])]);
    world.set_stepping(world.stepping().with(Some(Method::Classic), Some(1), None).unwrap());
    assert_eq!(world.step_to(1e12, &mut Vec::new()).unwrap_err().body, "Stone");
}
