//! What holds for any shape, size, density, throw and substep count.

use flingbox::sim::tank::{Body, NewBody, Setting, TankWorld};
use glam::{DQuat, DVec3};
use rayon::prelude::*;

use crate::support::*;

const SIZE: DVec3 = DVec3::new(2.5, 12.0, 2.0);
const DEPTH: f64 = 1.8;
const SEEDS: u64 = 48;

fn random_throw(random: &mut fastrand::Rng, name: String, height: f64) -> NewBody {
    let largest = magnitude(random, 0.03, 1.0);
    let primitive = primitives(random, (largest / 20.0).max(0.02), largest)[random.usize(..8)];
    let design = solid(primitive, magnitude(random, 0.2, 20_000.0));
    let mut body = NewBody::new(name, design, vector(random, 0.1).with_y(height));
    body.pose.rotation = DQuat::from_scaled_axis(vector(random, 3.0));
    body.velocity = vector(random, 1.0) * DVec3::new(12.0, 6.0, 12.0);
    body.spin = vector(random, 6.0);
    body
}

/// The energy of the bodies and of the level, which leaves out only what the waves and the added mass
/// have. Those start with none and cannot owe any.
fn energy(world: &TankWorld) -> f64 {
    let of_body = |body: &Body| {
        let wet =
            body.centre_of_buoyancy().map_or(0.0, |centre| body.displaced_volume() * (centre.y - DEPTH));
        let net_mass = body.mass() - AIR * body.volume();
        body.kinetic_energy() + G * (net_mass * (body.centre_of_mass().y - DEPTH) - (1000.0 - AIR) * wet)
    };
    let rise = world.level() - DEPTH;
    world.bodies().iter().map(of_body).sum::<f64>() + (1000.0 - AIR) * G * SIZE.x * SIZE.z * rise * rise / 2.0
}

#[track_caller]
fn assert_within_glass(world: &TankWorld, what: &str) {
    for body in world.bodies() {
        let centre = body.centre_of_mass();
        assert!(
            world.setting().is_over_floor(centre) && centre.y >= 0.0,
            "{what}: {} is at {centre}",
            body.name()
        );
    }
}

fn throw_one(seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    let height = between(&mut random, DEPTH + 0.9, DEPTH + 2.0);
    let new = random_throw(&mut random, "Body".into(), height);
    let substeps = [1, 1, 1, 2, 2, 3, 5, 16][random.usize(..8)];
    let what = format!(
        "seed {seed}, {substeps} substeps, {:?} of {:?}",
        new.design.parts[0].shape.form(),
        new.design.parts[0].matter
    );
    let mut world = tank(Setting::of_water(SIZE, DEPTH), [new]).with_substeps(substeps);
    let (start, body) = (energy(&world), world.the("Body"));
    let slack = 0.02 * (body.kinetic_energy() + body.mass() * G * (height - DEPTH));
    let escapes = body.density() < AIR;
    world.watch(if escapes { 1.0 } else { 8.0 }, |world| {
        assert_within_glass(world, &what);
        assert!(energy(world) <= start + slack, "{what}: energy rose from {start} to {}", energy(world));
    });
    if escapes || world.the("Body").density() < 2.0 * AIR {
        return;
    }

    let mut world = world.with_substeps(substeps.min(2));
    let is_still = |world: &TankWorld| world.waves().heights().iter().all(|height| height.abs() < 2e-5);
    for _ in 0..12 {
        if world.top_speed("Body", 5.0) < 1e-3 && is_still(&world) {
            break;
        }
    }
    let body = world.the("Body");
    assert_within_glass(&world, &what);
    assert!(body.velocity().length() < 0.01, "{what}: still moves at {}", body.velocity());
    assert!((liquid_volume(&world) - DEPTH * SIZE.x * SIZE.z).abs() < 1e-5, "{what}");
    if body.extreme(DVec3::Y) > 0.01 {
        let displaced = 1000.0 * body.displaced_volume() + AIR * (body.volume() - body.displaced_volume());
        assert!(
            (displaced / body.mass() - 1.0).abs() < 0.005,
            "{what}: displaces {displaced} of {} kg",
            body.mass()
        );
    }
}

#[test]
fn a_thrown_body_stays_in_gains_no_energy_and_ends_displacing_its_weight() {
    (0..SEEDS).into_par_iter().for_each(throw_one);
}

fn throw_many(seed: u64) {
    let mut random = fastrand::Rng::with_seed(1000 + seed);
    let bodies = (0..4).map(|number| {
        random_throw(&mut random, format!("Body {number}"), DEPTH + 0.9 + 1.8 * f64::from(number))
    });
    let tall = Setting::of_water(SIZE.with_y(40.0), DEPTH);
    let mut world = tank(tall, bodies.collect::<Vec<_>>()).with_substeps(random.u32(1..=4));
    let start = energy(&world);
    world.watch(6.0, |world| {
        assert_within_glass(world, &format!("seed {seed}"));
        assert!(
            energy(world) <= start + 0.02 * start.abs(),
            "seed {seed}: from {start} to {}",
            energy(world)
        );
    });
}

#[test]
fn bodies_thrown_at_each_other_stay_in_and_gain_no_energy() {
    (0..SEEDS / 2).into_par_iter().for_each(throw_many);
}

#[test]
fn a_bullet_stays_on_its_own_side_of_the_glass() {
    for (x, speed) in [(0.0, 900.0), (3.0, -900.0), (0.0, 30.0)] {
        let mut bullet = ball("Bullet", 0.01, 19_300.0, [x, 1.3, 0.0]);
        bullet.velocity = DVec3::new(speed, -0.1 * f64::abs(speed), 0.0);
        pool([bullet]).with_substeps(1).watch(0.3, |world| {
            let at = world.the("Bullet").centre_of_mass();
            assert!(at.y >= 0.0 && (at.x.abs() < 1.0) == (x == 0.0), "{at}");
        });
    }
}

#[test]
fn from_a_balloon_to_gold_one_substep_gives_the_answer_of_sixteen() {
    for density in [0.6, 8.0, 30.0, 240.0, 917.0, 2700.0, 19_300.0] {
        let [coarse, fine] = [1, 16].map(|substeps| {
            let mut world = pool([ball("Ball", 0.1, density, [0.0, 1.4, 0.0])]).with_substeps(substeps);
            let deepest = world.peak(3.0, |world| -world.the("Ball").pose().position.y);
            (deepest, world.with_substeps(1).after(17.0).the("Ball").pose().position.y)
        });
        assert_near(coarse.0, fine.0, (0.1 * (1.4 + fine.0).abs().max(0.01)).min(0.03));
        assert_near(coarse.1, fine.1, 0.002 * fine.1.max(1.0));
    }
}

#[test]
fn a_throw_in_a_vacuum_follows_galileo_at_any_substep_count() {
    for substeps in [1, 2, 16] {
        let mut setting = Setting::of_water(DVec3::splat(8.0), 1.0);
        setting.air.density = 0.0;
        let (start, velocity) = (DVec3::new(-2.0, 3.0, 0.0), DVec3::new(3.0, 4.0, 0.0));
        let thrown = NewBody { velocity, ..ball("Ball", 0.1, 600.0, start.into()) };
        let world = tank(setting, [thrown]).with_substeps(substeps).after(1.0);
        let expected = start + velocity - DVec3::Y * (G / 2.0);
        assert_near(world.the("Ball").pose().position.distance(expected), 0.0, 1e-6);
    }
}

#[test]
fn gold_can_stand_on_foam_and_a_stack_stands_still() {
    let stack = [30.0, 19_300.0, 600.0, 7850.0].into_iter().zip(0..).map(|(density, layer)| {
        block(&format!("Layer {layer}"), [0.2, 0.1, 0.2], density, [3.0, 0.05 + 0.1 * f64::from(layer), 0.0])
    });
    let mut world = pool(stack.collect::<Vec<_>>()).after(8.0);
    assert!(world.top_speed("Layer 3", 1.0) < 0.01);
    assert!(world.the("Layer 3").pose().position.distance(DVec3::new(3.0, 0.35, 0.0)) < 0.02);
}

#[test]
fn every_shape_comes_to_rest_on_the_floor() {
    let mut random = fastrand::Rng::with_seed(7);
    for primitive in [(); 3].map(|()| primitives(&mut random, 0.03, 0.3)).concat() {
        let mut new = NewBody::new("Body", solid(primitive, 9000.0), DVec3::Y * 0.3);
        new.pose.rotation = DQuat::from_scaled_axis(vector(&mut random, 3.0));
        let mut world = pool([new]).with_substeps(1).after(15.0);
        assert!(world.top_speed("Body", 1.0) < 0.003, "{primitive:?}: {}", world.the("Body").velocity());
    }
}
