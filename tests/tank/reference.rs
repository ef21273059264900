//! The scenes in `cases`, against the textbook.

use std::f64::consts::PI;

use flingbox::sim::World;
use flingbox::sim::tank::{LiquidKind, Setting};
use glam::DVec3;

use crate::support::*;

const BOAT_MASS: f64 = 7850.0 * (0.6 * 0.2 * 0.4 - 0.596 * 0.198 * 0.396);
const ANCHOR_VOLUME: f64 = 0.2 * 0.04 * 0.2;

#[test]
fn an_ice_floe_floats_by_archimedes_at_any_substep_count() {
    for substeps in [1, 16] {
        let mut world = case("ice-floe").with_substeps(substeps).after(40.0);
        assert!(world.top_speed("Floe", 3.0) < 0.001);
        let draft = 0.2 * floating_share(917.0, 1025.0);
        assert_near(world.draft(world.the("Floe")), draft, 0.0005);
        assert_near(world.level(), 1.0 + 0.64 * draft / 4.0, 0.0002);
    }
}

#[test]
fn a_ball_sinks_to_the_cap_that_holds_its_weight() {
    let world = case("ball").after(40.0);
    let draft = world.draft(world.the("Ball"));
    let cap = PI * draft * draft * (0.15 - draft / 3.0);
    assert_near(cap / world.the("Ball").volume(), floating_share(250.0, 1000.0), 0.001);
}

#[test]
fn a_square_log_rests_at_the_angle_that_its_density_gives() {
    // While both lower corners are wet, tan² = 12 s (1 - s) - 2 for a wet share s.
    let share = floating_share(230.924, 1000.0);
    let tilted = (12.0 * share * (1.0 - share) - 2.0).sqrt().atan().to_degrees();
    for (name, expected) in [("log-flat", 0.0), ("log-tilted", tilted), ("log-on-edge", 45.0)] {
        let angle = tilt(case(name).after(60.0).the("Log")) % 90.0;
        assert_near(angle.min(90.0 - angle), expected, 0.5);
    }
}

#[test]
fn a_light_spar_lies_down_and_a_steel_foot_stands_it_up() {
    assert_near(tilt(case("spar-falls-over").after(40.0).the("Spar")), 90.0, 1.0);
    assert_near(tilt(case("spar-with-ballast").after(40.0).the("Spar")), 0.0, 1.0);
}

#[test]
fn newton_drag_sets_the_terminal_speed() {
    let expected = (8.0 / 3.0 * 0.02 * G * 1.7 / 0.47).sqrt();
    assert_near(case("terminal-speed").after(4.0).the("Ball").velocity().y, -expected, 0.01 * expected);
}

#[test]
fn stokes_drag_sets_the_terminal_speed_in_honey() {
    let setting = Setting { liquids: vec![LiquidKind::Honey.layer(1.0)], ..pool([]).setting().clone() };
    let world = tank(setting, [ball("Bead", 0.003, 7850.0, [0.0, 0.5, 0.0])]).after(2.0);
    let expected = 2.0 / 9.0 * (7850.0 - 1420.0) * G * 0.003 * 0.003 / 10.0;
    assert_near(world.the("Bead").velocity().y, -expected, 0.01 * expected);
}

#[test]
fn a_released_ball_has_to_move_half_its_volume_of_water_too() {
    let (acceleration, drag) = (G * 900.0 / 600.0, 1000.0 * 0.47 * 3.0 / (8.0 * 0.4 * 600.0));
    let expected = (acceleration / drag).sqrt() * ((acceleration * drag).sqrt() * 0.1).tanh();
    assert_near(case("added-mass").after(0.1).the("Ball").velocity().y, expected, 0.02 * expected);
}

#[test]
fn a_balloon_rises_at_its_terminal_speed() {
    let expected = (8.0 / 3.0 * 0.15 * G * 0.5 / 0.47).sqrt();
    assert_near(case("balloon").after(4.0).the("Balloon").velocity().y, expected, 0.01 * expected);
}

#[test]
fn a_slab_sinks_through_oil_and_floats_on_the_water_under_it() {
    let world = case("oil-on-water").after(90.0);
    assert_near(world.the("Slab").pose().position.y, 0.6 + 0.25 * 0.05 / 4.0, 0.002);
    assert_near(world.level(), 1.1 + 0.025 / 4.0, 1e-6);
}

#[test]
fn the_floor_carries_weight_less_buoyancy() {
    let world = case("apparent-weight").after(5.0);
    let block = world.the("Block");
    assert_near(block.forces().buoyancy.y, 8.0 * G, 0.01);
    assert_near(block.forces().contact.y, 13.6 * G, 0.1);
    assert_near(block.apparent_weight(), 13.6 * G, 0.01);
    assert_near(block.displaced_mass(), 8.0, 1e-9);
}

#[test]
fn tiles_that_cover_most_of_the_surface_settle() {
    let mut world = case("crowded").with_substeps(1).after(55.0);
    assert!(world.top_speed("Tile11", 5.0) < 0.002);
    let draft = 0.08 * floating_share(400.0, 1000.0);
    assert_near(world.draft(world.the("Tile11")), draft, 0.001);
    assert_near(world.level(), 1.0 + 0.81 * draft, 0.0005);
}

#[test]
fn a_steel_hull_floats_on_its_air_and_an_anchor_raises_the_level_more_aboard_than_overboard() {
    let boat = BOAT_MASS / 7850.0 * floating_share(7850.0, 1000.0);
    let anchor = ANCHOR_VOLUME * floating_share(7850.0, 1000.0);
    for (name, hull, afloat, sunk) in [
        ("steel-boat", "Boat", boat, 0.0),
        ("open-hull-in-tank", "Hull", boat, 0.0),
        ("anchor-aboard", "Boat", boat + anchor, 0.0),
        ("anchor-overboard", "Boat", boat, ANCHOR_VOLUME),
    ] {
        let world = case(name).after(30.0);
        assert_near(world.draft(world.the(hull)), afloat / 0.24, 0.0003);
        assert_near(world.level(), 1.0 + (afloat + sunk) / 4.0, 2e-5);
        assert_eq!(world.the(hull).flooded(), 0.0, "{name}");
    }
}

#[test]
fn an_overloaded_hull_floods_and_sinks() {
    let world = case("overloaded").after(15.0);
    assert!(world.the("Boat").flooded() > 0.75);
    assert!(world.the("Boat").pose().position.y < 0.35);
    assert_near(world.level(), 1.0 + (BOAT_MASS / 7850.0 + 0.009) / 4.0, 1e-6);
}

#[test]
fn wood_floats_and_stone_lies_on_the_floor() {
    let world = case("wood-and-stone").after(30.0);
    assert_near(world.the("Wood").submerged(), floating_share(600.0, 1000.0), 0.002);
    assert_near(world.the("Stone").pose().position.y, 0.1, 0.001);
}

#[test]
fn classic_elements_follow_the_tanh_solution() {
    let world = case("classic-elements").after(2.0);
    for (name, start, buoyancy, factor) in [
        ("Sinks", 10.0, 0.4, 1.0),
        ("Hovers", 10.0, 1.0, 1.0),
        ("Rises", 10.0, 1.5, 1.0),
        ("InAir", 55.0, 1.5, 0.0012),
    ] {
        let (pull, friction): (f64, f64) = (G * (buoyancy * factor - 1.0), 0.5 * factor);
        let phase = (pull.abs() * friction).sqrt() * world.time();
        assert_near(
            world.the(name).velocity().y,
            pull.signum() * (pull.abs() / friction).sqrt() * phase.tanh(),
            0.01,
        );
        assert_near(
            world.the(name).pose().position.y,
            start + pull.signum() * phase.cosh().ln() / friction,
            0.03,
        );
    }
}

#[test]
fn each_classic_element_feels_its_own_medium() {
    let world = case("classic-straddling").after(0.25);
    assert!(world.the("Frame").velocity().distance(DVec3::new(1.442_493, -0.325_891, 0.0)) < 0.02);
    assert_near(tilt(world.the("Frame")), 11.263, 0.3);
    assert_eq!(world.level(), 5.0);
}
