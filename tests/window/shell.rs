//! What the window does for both worlds: layout, time, undo, files, autosave and settings.

use std::fs;
use std::path::Path;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, pos2, vec2};
use flingbox::app::shell::Launch;
use flingbox::scene::{Scene, builtin};
use flingbox::sim::orbit::OrbitWorld;
use flingbox::sim::{Method, World};

use crate::driver::{Driver, folders};

/// Empty places in the two halves of the window.
const IN_SPACE: Pos2 = pos2(120.0, 420.0);
const OVER_TANK: Pos2 = pos2(900.0, 130.0);

impl Driver {
    fn at_home(home: &Path) -> Self {
        Self::launch(&Launch { folders: Some(folders(home)), ..Launch::default() })
    }

    fn paused() -> Self {
        let mut driver = Self::open(&[]);
        driver.key(Key::Space);
        driver
    }

    fn counts(&self) -> [usize; 2] {
        [self.orbits().body_count(), self.app().tank.world().bodies().len()]
    }

    fn fingerprints(&self) -> [u64; 2] {
        [self.orbits().fingerprint(), self.app().tank.world().fingerprint()]
    }

    fn fling_both(&mut self) {
        self.drag(IN_SPACE, IN_SPACE + vec2(10.0, 70.0));
        self.drag(OVER_TANK, OVER_TANK + vec2(40.0, 10.0));
    }

    /// Types a whole path into the open file dialog's name or path field, and confirms it.
    fn save_as(&mut self, name: &str) {
        self.play(3);
        self.chord(Modifiers::COMMAND, Key::A);
        self.send(Event::Text(name.into()));
        self.key(Key::Enter);
        self.play(3);
    }
}

fn with_dialog_in(folder: &Path) -> Driver {
    fs::create_dir_all(folder.join("settings")).unwrap();
    fs::write(folder.join("settings/settings.toml"), format!("folder = '{}'", folder.display())).unwrap();
    Driver::at_home(folder)
}

#[test]
fn both_worlds_move_from_the_start_and_a_drag_adds_to_each() {
    let mut driver = Driver::open(&[]);
    assert!(driver.orbits().time() > 0.0 && driver.app().tank.world().time() > 0.0);
    let before = driver.counts();
    driver.fling_both();
    assert_eq!(driver.counts(), before.map(|count| count + 1));
}

#[test]
fn a_press_on_a_panel_or_one_that_closes_a_menu_never_reaches_the_scene() {
    let mut driver = Driver::paused();
    let before = driver.counts();
    for name in ["Moon", "Accurate", "Substeps"] {
        driver.drag(driver.places(name)[0].center(), IN_SPACE);
    }
    driver.click("Edit");
    driver.click_at(IN_SPACE);
    driver.key(Key::F1);
    driver.click_at(pos2(20.0, 420.0));
    assert_eq!(driver.counts(), before);
}

#[test]
fn either_world_can_fill_the_window_and_a_file_does_so_at_once() {
    let mut driver = Driver::open(&[]);
    driver.click("Enlarge Tank");
    assert_eq!(driver.app().tank.lens().rect.width(), 1280.0);
    driver.click("Back to both worlds");
    assert_eq!(driver.app().tank.lens().rect.width(), 640.0);
    assert_eq!(Driver::open(&["hohmann"]).app().orbit.lens().rect.width(), 1280.0);
}

#[test]
fn the_inspector_opens_clear_of_the_body() {
    let mut driver = Driver::paused();
    for place in [pos2(560.0, 130.0), pos2(130.0, 130.0)] {
        driver.click_at(place);
        driver.click_at(place);
        assert!((driver.places("Eccentricity")[0].center().x - place.x).abs() > 200.0);
        driver.key(Key::Escape);
    }
}

#[test]
fn flags_set_the_stepping_of_both_worlds() {
    let driver =
        Driver::launch(&Launch { method: Some(Method::Classic), substeps: Some(7), ..Launch::default() });
    for stepping in [driver.orbits().stepping(), driver.app().tank.world().stepping()] {
        assert_eq!((stepping.method(), stepping.substeps()), (Method::Classic, 7));
    }
}

#[test]
fn the_camera_turns_and_pans_without_a_middle_button_and_changes_no_world() {
    let mut driver = Driver::paused();
    let before = driver.fingerprints();
    for (button, modifiers, turns) in [
        (PointerButton::Secondary, Modifiers::NONE, true),
        (PointerButton::Secondary, Modifiers::SHIFT, false),
        (PointerButton::Primary, Modifiers::COMMAND, false),
        (PointerButton::Middle, Modifiers::NONE, false),
    ] {
        let old = driver.app().tank.lens();
        driver.harness.input_mut().modifiers = modifiers;
        driver.button(OVER_TANK, button, true);
        driver.button(OVER_TANK + vec2(50.0, 0.0), button, false);
        driver.play(80);
        let new = driver.app().tank.lens();
        assert!(new.eye != old.eye && (new.forward.distance(old.forward) > 1e-6) == turns);
    }
    assert_eq!(driver.fingerprints(), before);
}

#[test]
fn one_frame_steps_one_frame_and_a_paused_window_falls_idle() {
    let mut driver = Driver::paused();
    let frame = driver.app().orbit.timeline().frame();
    driver.click("One frame");
    driver.move_to(IN_SPACE);
    driver.until(|driver| !driver.harness.ctx.has_requested_repaint());
    assert_eq!(driver.app().orbit.timeline().frame(), frame + 1);
}

#[test]
fn undo_and_redo_cover_throws_deleting_and_reset() {
    let mut driver = Driver::paused();
    let mut history = vec![driver.fingerprints()];
    driver.click_at(IN_SPACE);
    history.push(driver.fingerprints());
    driver.click_at(IN_SPACE);
    driver.key(Key::Delete);
    history.push(driver.fingerprints());
    driver.click("Reset");
    let last = driver.fingerprints();
    for earlier in history.iter().rev() {
        driver.chord(Modifiers::COMMAND, Key::Z);
        assert_eq!(driver.fingerprints(), *earlier);
    }
    (0..3).for_each(|_| driver.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z));
    assert_eq!(driver.fingerprints(), last);
}

#[test]
fn dragging_the_time_bar_rewinds_and_play_returns_to_the_same_state() {
    let mut driver = Driver::open(&[]);
    driver.fling_both();
    driver.play(90);
    driver.key(Key::Space);
    let (frame, state) = (driver.app().tank.timeline().frame(), driver.fingerprints());
    let bar = driver.places("Rewind")[1];
    driver.drag(bar.right_center() - vec2(4.0, 0.0), bar.left_center());
    assert_eq!(driver.app().tank.timeline().frame(), 0);
    (0..frame).for_each(|_| driver.key(Key::Period));
    assert_eq!(driver.fingerprints(), state);
}

#[test]
fn every_scene_of_the_gallery_opens_from_its_card() {
    let mut driver = Driver::sized(&Launch::default(), vec2(1280.0, 2400.0));
    for scene in builtin::all() {
        let document = flingbox::scene::Document::parse(scene.text, Path::new(scene.name)).unwrap();
        let about = document.about().clone();
        assert!(about.hint.is_some(), "{}", scene.name);
        driver.click("Scenes");
        driver.play(3);
        let cards = driver.places(about.title.as_ref().unwrap());
        driver.click_at(cards.into_iter().max_by(|a, b| a.area().total_cmp(&b.area())).unwrap().center());
        let app_shows = |driver: &Driver| {
            [&driver.app().orbit.timeline().scene().about, &driver.app().tank.timeline().scene().about]
                .contains(&&about)
        };
        driver.until(app_shows);
        driver.play(5);
    }
}

#[test]
fn a_bad_file_is_explained_in_the_window_and_the_world_is_untouched() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("bad.toml"), "format = 1\n[orbit]\nsubstep = 2").unwrap();
    let mut driver = Driver::paused();
    let before = driver.fingerprints();
    driver.app_mut().open_file(&folder.path().join("bad.toml"));
    driver.until(|driver| driver.says("bad.toml, line 3"));
    assert_eq!(driver.fingerprints(), before);
    driver.play(3);
    driver.click("Dismiss");
    assert!(!driver.says("bad.toml"));
}

#[test]
fn saving_asks_before_it_overwrites() {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("mine.toml");
    fs::write(&path, "precious").unwrap();
    let mut driver = with_dialog_in(home.path());
    driver.click_at(IN_SPACE);
    driver.chord(Modifiers::COMMAND, Key::S);
    driver.until(|driver| driver.says("mine.toml"));
    driver.save_as("mine.toml");
    assert_eq!(fs::read_to_string(&path).unwrap(), "precious");
    driver.click("Overwrite");
    driver.until(|driver| driver.says("Saved"));
    assert_eq!(Scene::<OrbitWorld>::open(&path).unwrap().world.body_count(), driver.counts()[0]);
}

#[test]
fn a_plot_is_exported_with_its_units() {
    let home = tempfile::tempdir().unwrap();
    let mut driver = with_dialog_in(home.path());
    driver.key(Key::Space);
    driver.click_at(IN_SPACE);
    driver.click_at(IN_SPACE);
    (0..5).for_each(|_| driver.key(Key::Period));
    driver.key(Key::P);
    driver.click("CSV");
    driver.until(|driver| driver.says("settings"));
    driver.save_as("plot.csv");
    driver.until(|driver| driver.says("Saved"));
    let table = fs::read_to_string(home.path().join("plot.csv")).unwrap();
    assert!(table.starts_with("name,time (t),speed relative to the sun (u/t),"), "{table}");
    assert_eq!(table.lines().filter(|line| line.starts_with("Probe,")).count(), 5);
}

#[test]
fn work_survives_quitting_an_unused_start_and_even_a_used_one() {
    let home = tempfile::tempdir().unwrap();
    let read = |name: &str| fs::read(home.path().join("data").join(name)).unwrap();
    let mut driver = Driver::at_home(home.path());
    assert!(!driver.says("Bring back"));
    driver.fling_both();
    let counts = driver.counts();
    driver.quit();
    let saved = ["last-orbit.toml", "last-tank.toml"].map(read);

    let mut unused = Driver::at_home(home.path());
    unused.key(Key::Space);
    unused.play(30);
    unused.quit();
    assert_eq!(["last-orbit.toml", "last-tank.toml"].map(read), saved);

    let mut used = Driver::at_home(home.path());
    used.key(Key::Space);
    used.click("Reset");
    used.until(|_| read("last-orbit.toml") != saved[0]);
    assert_eq!(read("previous-orbit.toml"), saved[0]);
    used.click("Bring back last time's worlds");
    used.until(|driver| driver.counts() == counts);
}

#[test]
fn quitting_while_rewound_keeps_the_edits_that_lie_ahead() {
    let home = tempfile::tempdir().unwrap();
    let mut driver = Driver::at_home(home.path());
    driver.key(Key::Num1);
    driver.play(30);
    driver.click_at(IN_SPACE);
    let count = driver.counts()[0];
    let bar = driver.places("Rewind")[0];
    driver.drag(bar.center(), bar.left_center());
    assert_eq!(driver.counts()[0], count - 1);
    driver.quit();
    let saved = Scene::<OrbitWorld>::open(home.path().join("data/last-orbit.toml")).unwrap();
    assert_eq!(saved.world.body_count(), count);
}

#[test]
fn keys_pressed_in_the_file_dialog_never_reach_the_world() {
    let mut driver = Driver::paused();
    driver.fling_both();
    let before = driver.fingerprints();
    driver.chord(Modifiers::COMMAND, Key::O);
    driver.key(Key::R);
    driver.key(Key::Period);
    assert_eq!(driver.fingerprints(), before);
}

#[test]
fn the_worlds_are_saved_every_minute() {
    let home = tempfile::tempdir().unwrap();
    let mut driver = Driver::at_home(home.path());
    driver.click_at(IN_SPACE);
    let (ctx, last) = (egui::Context::default(), home.path().join("data/last-orbit.toml"));
    driver.app_mut().step_budget = std::time::Duration::ZERO;
    let mut pass =
        |seconds| drop(ctx.run(egui::RawInput::default(), |ctx| drop(driver.app_mut().frame(ctx, seconds))));
    pass(55.0);
    assert!(!last.exists());
    pass(6.0);
    driver.until(|_| last.exists());
}

#[test]
fn settings_are_remembered() {
    let home = tempfile::tempdir().unwrap();
    let mut driver = Driver::at_home(home.path());
    driver.key(Key::O);
    driver.click_at(IN_SPACE);
    driver.quit();
    assert!(!Driver::at_home(home.path()).app().orbit.preferences.orbit_lines);
    assert!(
        fs::read_to_string(home.path().join("settings/settings.toml")).unwrap().contains("has_thrown = true")
    );
}

#[test]
fn damaged_or_unwritable_files_never_stop_a_start_and_are_kept() {
    let home = tempfile::tempdir().unwrap();
    for name in ["settings/settings.toml", "data/last-orbit.toml"] {
        fs::create_dir_all(home.path().join(name).parent().unwrap()).unwrap();
        fs::write(home.path().join(name), "format = 1\n[orb").unwrap();
    }
    let mut driver = Driver::at_home(home.path());
    assert!(driver.says("default settings"));
    driver.click("Bring back last time's worlds");
    driver.until(|driver| driver.says("last-orbit.toml"));
    driver.quit();
    for name in ["settings/settings-damaged.toml", "data/last-orbit.toml"] {
        assert_eq!(fs::read_to_string(home.path().join(name)).unwrap(), "format = 1\n[orb");
    }

    // A file where the folders should be makes every write fail, even for an administrator.
    let mut driver = Driver::at_home(&home.path().join("data/last-orbit.toml"));
    driver.click_at(IN_SPACE);
    driver.until(|driver| driver.says("cannot be saved"));
}
