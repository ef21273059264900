//! Waves, the level and overflow.

use std::f64::consts::{PI, TAU};

use flingbox::sim::tank::{Command, Event, LiquidKind, Paddle, Setting, Start, TankWorld};
use glam::{DVec2, DVec3};

use crate::support::*;

fn rise_at(world: &TankWorld, x: f64, z: f64) -> f64 {
    world.waves().height_at(DVec2::new(x, z))
}

fn highest_wave(world: &TankWorld) -> f64 {
    world.waves().heights().iter().fold(0.0, |peak: f32, height| peak.max(height.abs())).into()
}

/// The mean time between upward crossings of the level at a point.
fn period_at(world: &mut TankWorld, x: f64, seconds: f64) -> f64 {
    let mut rises = Vec::new();
    world.watch(seconds, |world| rises.push(rise_at(world, x, 0.0)));
    let crossing = |(frame, pair): (usize, &[f64])| {
        (pair[0] < 0.0 && pair[1] >= 0.0).then(|| (frame as f64 + pair[0] / (pair[0] - pair[1])) / 60.0)
    };
    let times: Vec<f64> = rises.windows(2).enumerate().filter_map(crossing).collect();
    (times[times.len() - 1] - times[0]) / (times.len() - 1) as f64
}

#[test]
fn sloshing_has_the_period_of_real_dispersion_in_deep_and_shallow_water() {
    let shallow =
        Start { slosh: 0.01, ..Start::new(Setting::of_water(DVec3::new(2.0, 1.0, 1.0), 0.1), Vec::new()) };
    for (mut world, depth) in [(case("slosh"), 1.0), (TankWorld::start(shallow).unwrap(), 0.1)] {
        let k = PI / 2.0;
        assert_near(period_at(&mut world, -0.9, 10.0), TAU / (G * k * (k * depth).tanh()).sqrt(), 0.002);
        assert_near(world.level(), depth, 1e-12);
    }
}

#[test]
fn waves_lose_half_their_height_in_a_few_seconds() {
    let mut world = case("slosh");
    assert_near(highest_wave(&world), 0.02, 1e-4);
    world.play(3.0);
    assert_near(world.peak(1.0, highest_wave), 0.01, 0.002);
}

#[test]
fn a_stone_splashes_and_its_waves_rock_a_distant_cork_and_die_away() {
    let mut world = case("ripples");
    let events = world.play(0.8);
    let [Event::Splash { at, speed, .. }] = events[..] else { panic!("{events:?}") };
    assert!(at.distance(DVec3::new(-0.6, 1.0, 0.0)) < 0.02);
    assert_near(speed, (2.0 * G * 0.4).sqrt(), 0.15);
    assert!((0.02..0.6).contains(&world.clone().peak(5.0, |world| world.the("Cork").velocity().y.abs())));
    assert!((0.002..0.05).contains(&world.peak(50.0, |world| rise_at(world, 0.4, 0.3).abs())));
    assert!(world.top_speed("Cork", 2.0) < 0.002);
}

#[test]
fn a_drop_makes_round_rings() {
    let mut world = pool([ball("Stone", 0.06, 2700.0, [0.0, 1.2, 0.0])]).after(0.3);
    let ring = |angle: f64| (1..40).map(move |step| DVec2::from_angle(angle) * (0.02 * f64::from(step)));
    world.watch(0.7, |world| {
        for (a, b) in ring(0.0).zip(ring(0.7)) {
            assert_near(rise_at(world, a.x, a.y), rise_at(world, b.x, b.y), 0.1 * highest_wave(world));
        }
    });
    assert!(highest_wave(&world) > 0.002);
}

#[test]
fn a_dragged_body_leaves_a_wake_behind_it_and_not_ahead() {
    let afloat = block("Float", [0.2, 0.1, 0.2], 600.0, [-2.5, 0.99, 0.0]);
    let mut world = tank(Setting::of_water(DVec3::new(6.0, 2.0, 2.0), 1.0), [afloat]);
    world.grab("Float");
    world.carry(DVec3::new(0.0, 0.99, 0.0), 2.5);
    let highest = |from: f64| {
        (0..50).map(|step| rise_at(&world, from + 0.02 * f64::from(step), 0.0).abs()).fold(0.0, f64::max)
    };
    assert!(highest(-1.3) > 0.004, "behind: {}", highest(-1.3));
    assert!(highest(0.8) < highest(-1.3) / 4.0, "ahead: {}", highest(0.8));
}

#[test]
fn the_paddle_makes_waves_of_its_own_period_and_stirring_moves_a_float() {
    let mut world = pool([]);
    world.order(Command::SetPaddle(Some(Paddle { stroke: 0.01, period: 0.8 })));
    world.play(20.0);
    assert_near(period_at(&mut world, 0.3, 8.0), 0.8, 0.01);
    assert!(highest_wave(&world) > 0.005);

    let mut world = pool([block("Cork", [0.1, 0.04, 0.1], 240.0, [0.0, 1.01, 0.15])]);
    for frame in 0..60 {
        let [from, to] = [frame, frame + 1].map(|frame| DVec2::X * (f64::from(frame) / 60.0 - 0.5));
        world.order(Command::Stir { from, to });
        world.play(1.0 / 60.0);
    }
    assert!(highest_wave(&world) > 0.005);
    assert!(world.after(1.0).the("Cork").pose().position.x > 0.05);
}

#[test]
fn a_brim_full_tank_spills_what_a_body_displaces() {
    let mut world =
        tank(Setting::of_water(DVec3::ONE, 1.0), [block("Block", [0.3; 3], 2700.0, [0.0, 1.2, 0.0])]);
    let overflow = |event: &Event| if let Event::Overflow { volume } = event { *volume } else { 0.0 };
    let reported: f64 = world.play(10.0).iter().map(overflow).sum();
    assert_near(world.spilled(), 0.027, 1e-6);
    assert_near(reported, world.spilled(), 1e-12);
    world.order(Command::Delete(world.id("Block")));
    assert_near(world.level(), 1.0 - 0.027, 1e-6);
}

#[test]
fn the_top_layer_spills_first() {
    let liquids = vec![LiquidKind::FreshWater.layer(0.98), LiquidKind::Oil.layer(0.02)];
    let setting = Setting { liquids, ..Setting::of_water(DVec3::ONE, 1.0) };
    let world = tank(setting, [block("Block", [0.3; 3], 2700.0, [0.0, 1.2, 0.0])]).after(10.0);
    assert_near(world.setting().liquids[1].depth, 0.0, 1e-9);
    assert_near(world.setting().liquids[0].depth, 0.98 - 0.007, 1e-6);
    assert_near(liquid_volume(&world), 1.0, 1e-6);
}
