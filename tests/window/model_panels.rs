//! Importing a model, and its float report.

use std::path::PathBuf;

use egui::{Key, Modifiers};
use flingbox::sim::tank::Body;
use glam::DVec3;
use tempfile::TempDir;

use crate::driver::Driver;

/// An OBJ file of a box, with y up and every face turned inward.
fn block([x, y, z]: [u32; 3]) -> (TempDir, PathBuf) {
    let corner = |n: u32| format!("v {} {} {}\n", x * (n >> 2), y * (n >> 1 & 1), z * (n & 1));
    let faces = "f 3 4 2 1\nf 6 8 7 5\nf 2 6 5 1\nf 7 8 4 3\nf 5 7 3 1\nf 4 8 6 2\n";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("block.obj");
    std::fs::write(&path, (0..8).map(corner).collect::<String>() + faces).unwrap();
    (folder, path)
}

fn importing(size: [u32; 3], verdict: &str) -> (TempDir, Driver) {
    let (folder, path) = block(size);
    let mut driver = Driver::open(&[path.to_str().unwrap()]);
    driver.until(|driver| driver.says(verdict));
    driver.play(3);
    (folder, driver)
}

fn put_in_the_tank(driver: &mut Driver) {
    driver.click("Put it in the tank");
    driver.until(|driver| driver.says("Displacement"));
    driver.play(3);
}

fn model(driver: &Driver) -> &Body {
    driver.app().tank.world().body_named("block").unwrap()
}

#[test]
fn the_dialog_shows_the_size_and_the_repairs_and_follows_each_choice() {
    let (_folder, mut driver) = importing([400, 100, 200], "It floats upright.");
    assert!(driver.says("400.0 mm by 200.0 mm, and 100.0 mm high") && driver.says("Turned 12 triangles"));
    driver.click("cm");
    driver.until(|driver| driver.says("4.000 m by 2.000 m"));
    driver.type_into("Scale", "0,5");
    driver.until(|driver| driver.says("2.000 m by 1.000 m"));
    driver.click("x");
    driver.until(|driver| driver.says("2.000 m high") && driver.says("rolls over to 90°"));
    driver.type_into("Total mass", "1500");
    driver.until(|driver| driver.says("It sinks."));
    put_in_the_tank(&mut driver);
    assert_eq!(model(&driver).mass(), 1500.0);
}

#[test]
fn a_print_weighs_its_walls_and_its_infill() {
    let (_folder, mut driver) = importing([400, 100, 200], "It floats upright.");
    driver.click("3D print");
    driver.type_into("Infill", "10");
    driver.type_into("Wall", "2");
    put_in_the_tank(&mut driver);
    let expected = 1240.0 * (0.008 - 0.9 * 0.396 * 0.096 * 0.196);
    assert!((model(&driver).mass() / expected - 1.0).abs() < 0.01);
}

#[test]
fn the_tank_suits_the_model_and_agrees_with_the_report_and_undo_brings_the_old_one_back() {
    let (_folder, mut driver) = importing([40, 10, 20], "It floats upright.");
    let before = driver.app().tank.world().setting().size;
    put_in_the_tank(&mut driver);
    driver.play(120);
    let world = driver.app().tank.world();
    assert!(world.setting().size.x < 0.2 && driver.says("6.000 mm"));
    assert!((world.draft(model(&driver)) - 0.006).abs() < 1e-4);

    driver.click("Close Float report");
    assert!(!driver.says("Metacentric height"));
    driver.key(Key::Num4);
    driver.until(|driver| driver.says("Metacentric height"));
    driver.chord(Modifiers::COMMAND, Key::Z);
    assert_eq!(driver.app().tank.world().setting().size, before);
    assert!(!driver.says("Metacentric height"));
}

#[test]
fn one_click_of_ballast_rights_a_model_that_has_rolled_over() {
    let (_folder, mut driver) = importing([400, 140, 100], "rolls over to 90°");
    put_in_the_tank(&mut driver);
    let uprightness = |driver: &Driver| (model(driver).pose().rotation * DVec3::Y).y;
    driver.play(600);
    assert!(uprightness(&driver) < 0.2);

    driver.click("Add the ballast");
    driver.until(|driver| driver.says("It floats upright."));
    driver.play(600);
    assert!(uprightness(&driver) > 0.99 && model(&driver).parts().len() == 2);
    driver.chord(Modifiers::COMMAND, Key::Z);
    assert_eq!(model(&driver).parts().len(), 1);
}

#[test]
fn a_model_that_cannot_serve_is_explained_and_changes_nothing() {
    let (_folder, mut driver) = importing([400, 0, 200], "encloses no volume");
    let before = driver.app().tank.world().bodies().len();
    driver.key(Key::Escape);
    assert!(!driver.says("Import block.obj"));
    assert_eq!(driver.app().tank.world().bodies().len(), before);
}

#[test]
fn a_model_too_large_for_a_tank_is_refused_in_the_dialog() {
    let (_folder, mut driver) = importing([400_000, 100_000, 200_000], "It floats upright.");
    driver.click("m");
    driver.click("Put it in the tank");
    driver.until(|driver| driver.says("size is 400000 m"));
    assert!(driver.says("Import block.obj") && driver.app().tank.world().body_named("block").is_none());
}
