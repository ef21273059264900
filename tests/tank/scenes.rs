//! Scene files: the built-in ones, saving, and mistakes.

use flingbox::scene::{Scene, WorldKind, builtin};
use flingbox::sim::World;
use flingbox::sim::tank::{Command, TankWorld};
use glam::DVec3;

use crate::support::*;

const TANK: &str = "format = 1\n[tank]\nsize = [2, 2, 2]\n";
const BODY: &str =
    "liquids = [{ density = 1000, depth = 1 }]\n[[tank.body]]\nname = \"Thing\"\nposition = [0, 1, 0]\n";

#[track_caller]
fn assert_reopens_the_same(scene: &Scene<TankWorld>, path: &str) {
    let text = scene.to_text(path).unwrap();
    let reopened = Scene::<TankWorld>::from_text(&text, path).unwrap();
    assert_eq!(reopened.to_text(path).unwrap(), text);
    assert_eq!(reopened.world.setting(), scene.world.setting());
    assert_eq!(
        (reopened.world.time(), reopened.world.stepping()),
        (scene.world.time(), scene.world.stepping())
    );
    assert_eq!(reopened.world.bodies().len(), scene.world.bodies().len());
    for (a, b) in reopened.world.bodies().iter().zip(scene.world.bodies()) {
        assert_eq!(
            (a.name(), a.pose(), a.velocity(), a.spin()),
            (b.name(), b.pose(), b.velocity(), b.spin())
        );
        assert_near(a.mass() / b.mass(), 1.0, 1e-9);
        assert_eq!(a.describe().floods, b.describe().floods);
    }
}

#[test]
fn every_built_in_scene_plays_within_its_glass_and_reopens_as_it_was_saved() {
    for scene in builtin::all().filter(|scene| scene.kind == WorldKind::Tank) {
        let mut scene = Scene::<TankWorld>::open(scene.name).unwrap();
        assert!(scene.about.title.is_some() && scene.about.hint.is_some());
        assert!(scene.about.view.select.iter().all(|name| scene.world.body_named(name).is_some()));
        scene.world.play(4.0);
        assert!(
            scene
                .world
                .bodies()
                .iter()
                .all(|body| scene.world.setting().is_over_floor(body.centre_of_mass()))
        );
        assert_reopens_the_same(&scene, "saved.toml");
    }
}

#[test]
fn the_teaching_scenes_show_what_they_promise() {
    let world = open("crown").after(3.0);
    let (crown, bar) = (world.the("Crown"), world.the("Gold bar"));
    assert_near(crown.mass(), bar.mass(), 1e-4);
    assert_near(crown.displaced_volume() / bar.displaced_volume(), 0.7 + 0.3 * 19_300.0 / 10_490.0, 1e-3);

    assert!(open("same-mass").bodies().iter().all(|body| (body.mass() - 5.0).abs() < 1e-3));
    let world = open("steel-boat");
    assert_near(world.the("Boat").mass(), world.the("Block").mass(), 1e-3);

    let world = open("capsize").after(15.0);
    assert!(tilt(world.the("No keel")) > 60.0 && tilt(world.the("Lead keel")) < 10.0);
}

#[test]
fn a_saved_scene_with_every_key_opens_and_keeps_its_edits() {
    let path = format!("{}/tests/fixtures/format-1/tank.toml", env!("CARGO_MANIFEST_DIR"));
    let mut scene = Scene::<TankWorld>::open(&path).unwrap();
    assert_eq!((scene.about.view.select.as_deref(), scene.about.view.names), (Some("Wet boat"), Some(false)));
    let world = &mut scene.world;
    assert_eq!((world.time(), world.spilled(), world.bodies().len()), (12.5, 0.25, 7));
    assert_eq!(world.the("Spinner").spin(), DVec3::new(1.0, 2.0, 3.0));
    assert!(world.the("Wet boat").flooded() > 0.1 && world.the("Wreck").flooded() == 1.0);
    world.order(Command::Resize { body: world.id("Print"), size: 0.45 });
    for name in ["Print", "Frame"] {
        world.order(Command::AddBallast { body: world.id(name), at: DVec3::NEG_Y * 0.1, mass: 0.5 });
    }
    world.play(0.5);
    assert_reopens_the_same(&scene, &path);
    let beside_the_model = path.replace("fixtures/format-1", "fixtures/format-1/../../tank/cases");
    assert!(scene.to_text(beside_the_model).unwrap().contains("file = \"open-hull.stl\""));
}

#[test]
fn a_body_faster_than_any_throw_is_saved_and_opened() {
    let text = format!("{TANK}{BODY}shape = {{ sphere = 0.1 }}\ndensity = 9000\nvelocity = [0, 50000, 0]");
    let mut scene = Scene::<TankWorld>::from_text(&text, "scene.toml").unwrap();
    scene.world.play(0.1);
    assert!(scene.world.the("Thing").velocity().y > 1000.0);
    assert_reopens_the_same(&scene, "scene.toml");
}

#[test]
fn rotation_is_about_x_then_y_then_z() {
    let text = format!("{TANK}{BODY}shape = {{ sphere = 0.1 }}\nmaterial = \"Wood\"\nrotation = [90, 90, 0]");
    let world: TankWorld = Scene::from_text(&text, "scene.toml").unwrap().world;
    assert!((world.the("Thing").pose().rotation * DVec3::Y).distance(DVec3::X) < 1e-12);
}

#[test]
fn a_mistake_is_refused_with_its_cause() {
    let ball = "shape = { sphere = 0.1 }\n";
    let mistakes = [
        (format!("{BODY}{ball}"), vec!["Thing", "density"]),
        (format!("{BODY}{ball}density = -5"), vec!["Thing", "density is -5"]),
        (format!("{BODY}{ball}mass = 0"), vec!["Thing", "mass"]),
        (format!("{BODY}{ball}mass = 1\ndensity = 5"), vec!["Thing", "more than one"]),
        (format!("{BODY}{ball}densty = 5"), vec!["line 9", "densty"]),
        (format!("{BODY}{ball}material = \"cheese\""), vec!["cheese", "wood"]),
        (format!("{BODY}{ball}density = 5\nvelocity = [nan, 0, 0]"), vec!["Thing", "velocity"]),
        (format!("{BODY}{ball}density = 5\nrotation = [inf, 0, 0]"), vec!["Thing", "rotation"]),
        (format!("{BODY}{ball}density = 5\nflood = [{{ awash = true }}]"), vec!["Thing", "flood"]),
        (format!("{BODY}density = 5\nshape = {{ box = [1, 0, 1] }}"), vec!["Thing", "size"]),
        (
            format!("{BODY}density = 5\nshape = {{ open_box = {{ size = [1, 1, 1], wall = 0.6 }} }}"),
            vec!["Thing", "wall"],
        ),
        (
            format!("{BODY}density = 5\nshape = {{ model = {{ file = \"lost.stl\" }} }}"),
            vec!["Thing", "lost.stl"],
        ),
        (format!("{BODY}elements = []"), vec!["Thing", "elements"]),
        (
            format!("{BODY}elements = [{{ mass = 1, buoyancy = -1, friction = 0 }}]"),
            vec!["Thing", "buoyancy"],
        ),
        ("liquids = [{ density = 1000, depth = 3 }]".into(), vec!["depth"]),
        (
            "liquids = [{ density = 800, depth = 0.5 }, { density = 1000, depth = 0.5 }]".into(),
            vec!["densest"],
        ),
        ("gauges = [[5, 0]]".into(), vec!["gauge"]),
        ("substeps = 0".into(), vec!["substeps"]),
    ];
    for (rest, named) in mistakes {
        let error =
            Scene::<TankWorld>::from_text(&format!("{TANK}{rest}"), "scene.toml").err().unwrap().to_string();
        assert!(error.starts_with("scene.toml") && named.iter().all(|word| error.contains(word)), "{error}");
    }
}
