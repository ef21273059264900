//! A model file as a body in a tank.

use flingbox::scene::Scene;
use flingbox::sim::World;
use flingbox::sim::tank::TankWorld;
use tempfile::TempDir;

use crate::assert_close;
use crate::make::*;

/// A steel hull of 600 by 400 by 200 mm with 2 mm plates, which weighs 9.96 kg and has room for 48.
fn hull_with(cargo: &str) -> (TempDir, Scene<TankWorld>) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("hull.stl"), binary_stl(&open_box([600.0, 200.0, 400.0], 2.0)))
        .unwrap();
    let text = format!(
        "format = 1\n[tank]\nsize = [2, 2, 2]\nliquids = [{{ density = 1000, depth = 1 }}]\n[[tank.body]]\nname = 'Hull'\n\
         shape = {{ model = {{ file = 'hull.stl', unit = 'mm', up = 'y' }} }}\ndensity = 7850\nposition = [0, 1.07, 0]\n{cargo}"
    );
    let scene = Scene::from_text(&text, folder.path().join("scene.toml")).unwrap();
    (folder, scene)
}

/// The hull's draft and the flooded share of its hollow, after it has settled.
fn settled(mut world: TankWorld) -> (f64, f64) {
    for frame in 1..=1800 {
        world.step_to(f64::from(frame) / 60.0, &mut Vec::new()).unwrap();
    }
    let hull = world.body_named("Hull").unwrap();
    (world.draft(hull), hull.flooded())
}

fn slab(mass: f64) -> String {
    format!(
        "[[tank.body]]\nname = 'Cargo'\nshape = {{ box = [0.4, 0.03, 0.3] }}\nmass = {mass}\nposition = [0, 0.99, 0]"
    )
}

#[test]
fn an_open_hull_floats_as_its_report_says_carries_cargo_and_floods_when_overloaded() {
    let (empty, laden) = (settled(hull_with("").1.world), settled(hull_with(&slab(12.0)).1.world));
    assert_close(empty.0, 0.041_501, 0.01);
    assert_close(laden.0, 0.041_501 + 0.05, 0.01);
    assert_eq!((empty.1, laden.1), (0.0, 0.0));
    // Sunk, its hollow is full but for the cargo's own room.
    assert_close(settled(hull_with(&slab(45.0)).1.world).1, 1.0 - 0.0036 / (0.596 * 0.198 * 0.396), 1e-3);
}

#[test]
fn a_saved_scene_finds_its_model_again_and_names_it_when_it_is_gone() {
    let (folder, scene) = hull_with("");
    let elsewhere = tempfile::tempdir().unwrap();
    let copy = elsewhere.path().join("copy.toml");
    scene.save(&copy).unwrap();
    let reopened = Scene::<TankWorld>::open(&copy).unwrap().world;
    assert_eq!(reopened.bodies()[0].mass(), scene.world.bodies()[0].mass());

    std::fs::remove_file(folder.path().join("hull.stl")).unwrap();
    let message = Scene::<TankWorld>::open(&copy).err().unwrap().to_string();
    assert!(message.contains("hull.stl") && message.contains("no such file"), "{message}");
}
