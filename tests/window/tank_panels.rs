//! The tank's palette, gestures and panels, played as a user does.

use egui::{Event, Key, Modifiers, MouseWheelUnit, Pos2, Rect, vec2};
use flingbox::app::pane::View;
use flingbox::app::render::Picture;
use flingbox::app::render::tank::{Shelter, TankPicture};
use flingbox::app::shell::Launch;
use flingbox::sim::World;
use flingbox::sim::tank::{Body, LiquidKind, TankWorld};
use glam::{DVec3, dvec3};

use crate::driver::Driver;

const TANK: &str = "format = 1\n[tank]\nsize = [2, 1.2, 1]\nliquids = [{ density = 1000, depth = 0.7 }]\n";
/// A 20 cm cube, afloat at its true draft.
const BLOCK: &str = "[[tank.body]]\nname = 'Block'\nshape = { box = [0.2, 0.2, 0.2] }\ndensity = 200\nposition = [-0.4, 0.76, 0]\n";
/// 2.4 kg, with room for 36 L.
const HULL: &str = "[[tank.body]]\nname = 'Hull'\nshape = { open_box = { size = [0.5, 0.2, 0.36], wall = 0.01 } }\n\
                    mass = 2.4\nposition = [0, 0.79, 0]\n";
const SECOND: usize = 60;

fn sized(bodies: &str, size: egui::Vec2) -> Driver {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("tank.toml");
    std::fs::write(&file, format!("{TANK}{bodies}")).unwrap();
    Driver::sized(&Launch { files: vec![file], ..Launch::default() }, size)
}

fn tank_with(bodies: &str) -> Driver {
    sized(bodies, vec2(1280.0, 800.0))
}

fn world(driver: &Driver) -> &TankWorld {
    driver.app().tank.world()
}

fn newest(driver: &Driver) -> &Body {
    world(driver).bodies().last().unwrap()
}

fn place(driver: &Driver, point: DVec3) -> Pos2 {
    driver.app().tank.lens().project(point).unwrap()
}

fn on_newest(driver: &Driver) -> Pos2 {
    place(driver, newest(driver).centre_of_mass())
}

fn picture(driver: &mut Driver) -> TankPicture {
    let ctx = driver.harness.ctx.clone();
    match driver.app_mut().tank.on_stage(&ctx, |view, stage| view.picture(stage)) {
        Picture::Tank(picture) => picture,
        Picture::Space(_) => panic!("the tank showed space"),
    }
}

fn wheel(driver: &mut Driver, notches: f32) {
    driver.send(Event::MouseWheel {
        unit: MouseWheelUnit::Line,
        delta: vec2(0.0, notches),
        modifiers: Modifiers::NONE,
    });
}

fn drop_at(driver: &mut Driver, point: DVec3) {
    driver.click_at(place(driver, point));
}

fn highest_wave(driver: &Driver) -> f32 {
    world(driver).waves().heights().iter().fold(0.0, |highest, height| height.max(highest))
}

#[test]
fn dropped_wood_floats_and_steel_sinks() {
    let mut driver = tank_with("");
    drop_at(&mut driver, dvec3(-0.5, 1.0, 0.0));
    driver.click("Ball");
    driver.click("Steel");
    drop_at(&mut driver, dvec3(0.5, 1.0, 0.0));
    driver.play(15 * SECOND);
    let [wood, steel] = ["Wood box", "Steel ball"].map(|name| world(&driver).body_named(name).unwrap());
    assert!((wood.submerged() - 0.6).abs() < 0.03, "{}", wood.submerged());
    assert!(steel.extreme(DVec3::Y) < 0.005);
}

#[test]
fn every_thing_in_the_palette_can_be_dropped() {
    let mut driver = tank_with("");
    for thing in flingbox::sim::tank::Thing::ALL {
        driver.click(thing.name());
        drop_at(&mut driver, dvec3(0.0, 1.1, 0.0));
        assert!(newest(&driver).name().to_lowercase().contains(&thing.name().to_lowercase()));
        assert_eq!(picture(&mut driver).solids.len(), newest(&driver).parts().len());
        driver.chord(Modifiers::COMMAND, Key::Z);
        assert!(world(&driver).bodies().is_empty());
    }
}

#[test]
fn a_throw_starts_at_the_press_and_goes_the_way_of_the_drag() {
    let mut driver = tank_with("");
    driver.key(Key::K);
    let from = dvec3(-0.6, 1.3, 0.0);
    driver.drag(place(&driver, from), place(&driver, from + dvec3(0.3, 0.15, 0.0)));
    assert!(newest(&driver).pose().position.distance(from) < 1e-3);
    assert!(newest(&driver).velocity().normalize().distance(dvec3(2.0, 1.0, 0.0).normalize()) < 1e-3);
}

#[test]
fn escape_cancels_a_throw_and_a_press_on_a_panel_throws_nothing() {
    let mut driver = tank_with("");
    let (from, to) = (place(&driver, dvec3(0.0, 1.3, 0.0)), place(&driver, dvec3(0.3, 1.3, 0.0)));
    driver.hold(from, to);
    driver.key(Key::Escape);
    driver.release(to);
    for name in ["Plank", "Gold"] {
        driver.drag(driver.places(name)[0].center(), to);
    }
    assert!(world(&driver).bodies().is_empty());
}

#[test]
fn a_held_block_stays_under_and_comes_up_when_let_go() {
    let mut driver = tank_with(BLOCK);
    let under = place(&driver, dvec3(0.2, 0.3, 0.0));
    driver.hold(on_newest(&driver), under);
    driver.play(SECOND);
    assert!(newest(&driver).submerged() > 0.999);
    assert!(on_newest(&driver).distance(under) < 15.0);
    driver.release(under);
    assert!(world(&driver).grip().is_none());
    driver.play(10 * SECOND);
    assert!(newest(&driver).submerged() < 0.3);
}

#[test]
fn a_body_let_go_in_motion_flies_on() {
    let mut driver = tank_with(BLOCK);
    let lifted = dvec3(-0.6, 1.2, 0.0);
    driver.hold(on_newest(&driver), place(&driver, lifted));
    driver.play(SECOND);
    // 1.8 m/s, for a quarter of a second.
    let path: Vec<_> =
        (1..=15).map(|frame| place(&driver, lifted + DVec3::X * 0.03 * f64::from(frame))).collect();
    path.iter().for_each(|at| driver.move_to(*at));
    driver.release(path[14]);
    assert!((1.4..2.0).contains(&newest(&driver).velocity().x), "{}", newest(&driver).velocity());
}

#[test]
fn the_wheel_tips_what_is_held_and_undo_ends_the_grip() {
    let mut driver = tank_with(BLOCK);
    driver.hold(on_newest(&driver), place(&driver, dvec3(0.0, 1.2, 0.0)));
    wheel(&mut driver, 6.0);
    driver.play(SECOND);
    assert!((newest(&driver).pose().rotation * DVec3::X).y > 0.98, "six notches are a quarter turn");
    driver.chord(Modifiers::COMMAND, Key::Z);
    assert!(world(&driver).grip().is_none());
    assert!(newest(&driver).centre_of_mass().y < 0.8);
}

#[test]
fn the_inspector_reads_and_edits_the_clicked_body() {
    let mut driver = tank_with(BLOCK);
    driver.click_at(on_newest(&driver));
    for reading in
        ["1.60 kg", "8.00 L", "Buoyancy value", "Submerged", "Draft", "Displaced", "Apparent weight"]
    {
        assert!(driver.says(reading), "{reading}");
    }
    driver.type_into("Size", "0,3");
    driver.type_into("Density", "500");
    assert!((newest(&driver).mass() - 13.5).abs() < 1e-9);
    driver.click("Choose material");
    let gold = *driver.places("Gold").last().unwrap();
    driver.click_at(gold.center());
    assert!((newest(&driver).density() - 19_300.0).abs() < 1e-6);
}

#[test]
fn a_click_sticks_ballast_where_it_points() {
    let mut driver = tank_with(BLOCK);
    driver.key(Key::K);
    driver.click("Ballast");
    drop_at(&mut driver, dvec3(0.5, 1.3, 0.0));
    let corner = newest(&driver).pose().to_world(dvec3(0.07, 0.1, 0.0));
    driver.click_at(place(&driver, corner));
    assert_eq!(world(&driver).bodies().len(), 1);
    let lump = &newest(&driver).parts()[1];
    assert!(lump.pose.position.distance(dvec3(0.07, 0.12, 0.0)) < 0.01, "{}", lump.pose.position);
}

#[test]
fn the_spoon_and_the_paddle_make_waves() {
    let mut driver = tank_with("");
    driver.click("Stir");
    driver.drag(place(&driver, dvec3(-0.3, 0.5, 0.0)), place(&driver, dvec3(0.3, 0.5, 0.0)));
    assert!(highest_wave(&driver) > 0.002 && world(&driver).bodies().is_empty());
    driver.key(Key::R);
    assert_eq!(highest_wave(&driver), 0.0);
    driver.click("Wave paddle");
    driver.play(3 * SECOND);
    assert!(highest_wave(&driver) > 0.01);
}

#[test]
fn settings_change_the_running_tank() {
    let mut driver = tank_with(BLOCK);
    driver.click("Tank settings");
    driver.type_into("Depth", "0.5");
    driver.click("Add a layer");
    let liquids = &world(&driver).setting().liquids;
    assert_eq!((liquids[0].depth, liquids[1].kind), (0.5, LiquidKind::Oil));
    driver.click("Replace Oil");
    driver.click("Mercury");
    assert_eq!(
        world(&driver).setting().liquids[0].kind,
        LiquidKind::Mercury,
        "the densest goes to the bottom"
    );
    driver.click("Drain Mercury");
    assert_eq!(world(&driver).setting().liquids.len(), 1);

    driver.click("Size and air");
    driver.type_into("Length", "3");
    driver.type_into("Air density", "0");
    driver.click("Moon");
    let setting = world(&driver).setting();
    assert_eq!((setting.size.x, setting.air.density, setting.gravity), (3.0, 0.0, 1.62));
}

#[test]
fn a_dry_hull_and_its_cargo_are_drawn_with_no_water_in_them() {
    let mut driver = tank_with(HULL);
    driver.click("Brick");
    drop_at(&mut driver, dvec3(0.0, 1.0, 0.0));
    driver.play(3 * SECOND);
    assert!(
        newest(&driver).extreme(DVec3::Y) < world(&driver).level(),
        "the cargo reaches below the waterline"
    );
    let shelters: Vec<_> = picture(&mut driver).solids.iter().map(|solid| solid.shelter).collect();
    assert!(matches!(shelters[..], [Shelter::Hull(a), Shelter::Cargo(b)] if a.max(b) < 0.0), "{shelters:?}");
}

#[test]
fn selected_cargo_shows_through_its_hull_and_can_be_lifted_out() {
    let cargo = "[[tank.body]]\nname = 'Nut'\nshape = { box = [0.04, 0.04, 0.04] }\nmaterial = 'steel'\nposition = [0, 0.72, 0]\n";
    let mut driver = tank_with(&format!("{HULL}{cargo}[view]\nselect = 'Nut'\n"));
    assert_eq!(picture(&mut driver).ghosts.len(), 1);
    driver.hold(on_newest(&driver), place(&driver, dvec3(0.0, 1.15, 0.0)));
    driver.play(SECOND);
    assert!(newest(&driver).centre_of_mass().y > 1.1);
    assert!(world(&driver).body_named("Hull").unwrap().centre_of_mass().y < 0.8);
}

#[test]
fn a_hard_entry_throws_spray_and_bubbles_that_die_away() {
    let mut driver = tank_with("");
    driver.click("Stone");
    drop_at(&mut driver, dvec3(0.0, 1.4, 0.0));
    driver.play(SECOND * 2 / 3);
    let splash = picture(&mut driver);
    assert!(splash.drops.len() > 20 && splash.bubbles.len() > 5);
    driver.play(10 * SECOND);
    let calm = picture(&mut driver);
    assert!(
        calm.drops.is_empty() && calm.bubbles.is_empty() && calm.waves.foam.iter().all(|foam| *foam == 0.0)
    );
}

#[test]
fn the_x_ray_shows_each_element_and_changes_nothing() {
    let [mut plain, mut seen] = [(); 2].map(|()| tank_with(BLOCK));
    plain.key(Key::Z);
    seen.key(Key::X);
    let solids = picture(&mut seen).solids;
    assert_eq!(solids.len(), newest(&seen).elements().count());
    assert_eq!(world(&plain).fingerprint(), world(&seen).fingerprint());
}

#[test]
fn changing_the_substeps_shows_ghosts_for_a_while() {
    let mut driver = tank_with(BLOCK);
    driver.key(Key::Equals);
    assert_eq!(world(&driver).ghosts().unwrap().stepping().substeps(), 4);
    assert_eq!(picture(&mut driver).ghosts.len(), 1);
    assert!(driver.says("drift"));
    driver.play(16 * SECOND);
    assert!(world(&driver).ghosts().is_none());
}

#[test]
fn the_tank_and_its_controls_fit_every_window() {
    for size in [vec2(1024.0, 640.0), vec2(1280.0, 800.0), vec2(3840.0, 2160.0)] {
        let mut driver = sized(BLOCK, size);
        driver.key(Key::Num3);
        driver.play(SECOND);
        let pane = driver.app().tank.lens().rect;
        let palette = driver.places("Ball")[0].union(driver.places("Tank settings")[0]);
        let materials = driver.places("Foam")[0].union(driver.places("Custom")[0]);
        let corners = [(-1.0, 1.2, 0.5), (1.0, 1.2, 0.5), (-1.0, 0.0, 0.5), (1.0, 1.2, -0.5)];
        let tank = Rect::from_points(&corners.map(|corner| place(&driver, corner.into())));
        assert!([palette, materials, tank].iter().all(|part| pane.contains_rect(*part)), "at {size}");
        assert!(
            !tank.intersects(palette) && !tank.intersects(materials) && !palette.intersects(materials),
            "at {size}"
        );
        assert!(tank.width() > 0.5 * pane.width(), "at {size}");
    }
}
