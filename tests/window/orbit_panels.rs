//! The orbit view, played with the mouse and keys.

use egui::{Event, Key, Modifiers, MouseWheelUnit, Pos2, vec2};
use flingbox::sim::orbit::{Body, OrbitWorld};
use flingbox::sim::{BodyId, Method, World};
use glam::DVec3;

use crate::driver::Driver;

impl Driver {
    pub fn orbits(&self) -> &OrbitWorld {
        self.app().orbit.world()
    }

    fn named(&self, name: &str) -> Body<'_> {
        self.orbits().body_named(name).unwrap()
    }

    fn newest(&self) -> Body<'_> {
        self.orbits().bodies().last().unwrap()
    }

    fn on_screen(&self, position: DVec3) -> Pos2 {
        self.app().orbit.lens().project(position).unwrap()
    }

    fn click_body(&mut self, name: &str) {
        self.click_at(self.on_screen(self.named(name).state.position));
    }
}

/// A sun, and a giant on a circular orbit at (100, 0), moving up the screen at 10. Paused.
fn sun_and_giant() -> Driver {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    let scene = "format = 1\nview = { width = 320 }\n[orbit]\ngravity_constant = 1\nframe_time = 0.02\nbody = [\n\
        { name = 'Sun', mass = 10000, radius = 6, position = [0, 0, 0], fixed = true },\n\
        { name = 'Giant', mass = 100, radius = 1.5, position = [100, 0, 0], velocity = [0, 10, 0] }]";
    std::fs::write(&path, scene).unwrap();
    let mut driver = Driver::open(&[path.to_str().unwrap()]);
    driver.key(Key::Space);
    driver.key(Key::R);
    driver
}

fn with_selected_probe() -> (Driver, BodyId) {
    let mut driver = sun_and_giant();
    let at = driver.on_screen(DVec3::new(-50.0, 0.0, 0.0));
    driver.click_at(at);
    driver.click_at(at);
    driver.until(|driver| driver.app().orbit.view.prediction().is_some());
    driver.play(2);
    let id = driver.newest().id;
    (driver, id)
}

#[test]
fn a_click_makes_a_circular_orbit_of_the_chosen_thing() {
    let mut driver = sun_and_giant();
    for (thing, x, has_mass) in
        [("Probe", -40.0, false), ("Moon", -60.0, true), ("Planet", -80.0, true), ("Star", -130.0, true)]
    {
        driver.click(thing);
        driver.click_at(driver.on_screen(DVec3::X * x));
        let body = driver.newest();
        assert_eq!((body.name, body.mass > 0.0), (thing, has_mass));
        let circular = DVec3::NEG_Y * (10_000.0 / -x).sqrt();
        assert!(
            body.state.position.distance(DVec3::X * x) < 1e-3
                && body.state.velocity.distance(circular) < 1e-3
        );
    }
}

#[test]
fn the_world_holds_still_while_aiming_and_the_probe_flies_the_preview() {
    let mut driver = sun_and_giant();
    driver.key(Key::Space);
    let from = driver.on_screen(DVec3::new(70.0, -10.0, 0.0));
    let to = from + vec2(60.0, -70.0);
    driver.move_to(from);
    driver.button(from, egui::PointerButton::Primary, true);
    driver.move_to(to);
    let time = driver.orbits().time();
    driver.until(|driver| driver.app().orbit.view.prediction().is_some());
    assert_eq!(driver.orbits().time(), time);

    let prediction = driver.app().orbit.view.prediction().unwrap().clone();
    driver.release(to);
    driver.play(400);
    let flown = driver.orbits().body(prediction.id).unwrap().state.position;
    assert!(flown.distance(prediction.path.state_at(driver.orbits().time()).unwrap().position) < 1e-4);
}

#[test]
fn a_pass_behind_gains_speed_and_one_ahead_loses_it() {
    // The probe crosses the giant's track outward at 10, after about 3 time units.
    for (lead, verdict) in [(-8.0, "gains"), (7.0, "loses")] {
        let mut driver = sun_and_giant();
        let from = driver.on_screen(DVec3::new(65.0, 30.0 + lead, 0.0));
        driver.drag(from, from + vec2(92.0, -6.0));
        driver.key(Key::Space);
        driver.until(|driver| driver.says("Swing-by at Giant"));
        assert!(driver.says(&format!("Probe {verdict}")), "{:?}", driver.orbits().recent_encounters().next());
    }
}

#[test]
fn escape_cancels_a_throw_and_shift_makes_it_fine() {
    let mut driver = sun_and_giant();
    let from = driver.on_screen(DVec3::new(-60.0, 0.0, 0.0));
    driver.hold(from, from + vec2(0.0, 80.0));
    driver.key(Key::Escape);
    driver.release(from + vec2(0.0, 80.0));
    assert_eq!(driver.orbits().body_count(), 2);

    driver.hold(from, from + vec2(0.0, 80.0));
    driver.harness.input_mut().modifiers = Modifiers::SHIFT;
    driver.move_to(from + vec2(80.0, 80.0));
    driver.release(from + vec2(80.0, 80.0));
    let velocity = driver.newest().state.velocity;
    assert!((velocity.x / -velocity.y - 0.1).abs() < 1e-4, "{velocity}");
}

#[test]
fn a_throw_from_a_body_adds_to_its_motion_and_takes_typed_numbers() {
    let mut driver = sun_and_giant();
    driver.click_body("Giant");
    driver.click("Type a throw");
    driver.type_into("Speed", "12,5");
    driver.type_into("Direction", "180");
    let giant = driver.named("Giant").state;
    driver.click("Launch");
    let launched = driver.orbits().trails().get(driver.newest().id).unwrap().first().state;
    assert!(launched.velocity.distance(giant.velocity + DVec3::NEG_X * 12.5) < 1e-9, "{launched:?}");
}

#[test]
fn a_burn_is_placed_on_the_path_and_shaped_by_its_handle() {
    let (mut driver, probe) = with_selected_probe();
    // A quarter of the way round, where the probe moves to the right.
    let site = driver.on_screen(DVec3::new(0.0, -50.0, 0.0));
    driver.click_at(site);
    let quarter = std::f64::consts::FRAC_PI_2 * 50.0 / 200_f64.sqrt();
    assert!((driver.orbits().body(probe).unwrap().burns[0].at / quarter - 1.0).abs() < 0.02);

    driver.until(|driver| driver.says("Prograde"));
    driver.play(10);
    driver.drag(site + vec2(38.0, 0.0), site + vec2(138.0, 0.0));
    let delta_v = driver.orbits().body(probe).unwrap().burns[0].delta_v;
    assert!(delta_v.prograde > 1.0 && (delta_v.radial, delta_v.normal) == (0.0, 0.0));
    let furthest = |driver: &Driver| {
        let samples = driver.app().orbit.view.prediction().unwrap().path.samples();
        samples.map(|sample| sample.state.position.length()).fold(0.0, f64::max)
    };
    driver.until(|driver| furthest(driver) > 60.0);

    // Sliding the burn straight afterwards is an undo step of its own.
    let shaped = driver.orbits().body(probe).unwrap().burns[0];
    driver.drag(site, driver.on_screen(DVec3::new(-35.0, -35.0, 0.0)));
    assert_ne!(driver.orbits().body(probe).unwrap().burns[0], shaped);
    driver.chord(Modifiers::COMMAND, Key::Z);
    assert_eq!(driver.orbits().body(probe).unwrap().burns[0], shaped);
}

#[test]
fn a_paused_window_stays_awake_until_a_click_has_had_its_effect() {
    let mut driver = Driver::open(&["solar-system"]);
    driver.key(Key::Space);
    driver.click_body("Earth");
    let button = driver.places("Aim assist")[0].center();
    driver.move_to(button);
    for pressed in [true, false] {
        driver.until_idle();
        driver.button(button, egui::PointerButton::Primary, pressed);
    }
    driver.until_idle();
    assert!(driver.says("Passes at"));
}

#[test]
fn an_arrow_key_thrusts_the_selected_probe() {
    let (mut driver, probe) = with_selected_probe();
    let before = driver.orbits().body(probe).unwrap().state.velocity;
    driver.key(Key::ArrowUp);
    let after = driver.orbits().body(probe).unwrap();
    assert!(after.delta_v_spent > 0.0);
    assert!(after.state.velocity.distance(before + before.normalize() * after.delta_v_spent) < 1e-9);
}

#[test]
fn five_mouse_actions_take_a_probe_from_earth_to_a_chosen_pass_behind_jupiter() {
    let mut driver = Driver::open(&["solar-system"]);
    driver.click_body("Earth");
    driver.click("Aim assist");
    driver.until(|driver| driver.says("Passes at"));
    driver.click("Launch");

    let jupiter = driver.named("Jupiter").id;
    let probe = driver.newest().id;
    let mut world = driver.orbits().clone();
    let end = world.time() + 15.0 * 3.156e7;
    while world.time() < end {
        world.step_to(end, &mut Vec::new()).unwrap();
    }
    let pass =
        world.recent_encounters().find(|pass| (pass.body.id, pass.other.id) == (probe, jupiter)).unwrap();
    assert!((pass.closest.distance() / (10.0 * 69_911e3) - 1.0).abs() < 0.01);
    assert!(pass.speed_after() > pass.speed_before());
}

#[test]
fn aim_assist_says_why_when_there_is_no_solution() {
    let mut driver = sun_and_giant();
    driver.click("Plan before launch");
    driver.click_at(driver.on_screen(DVec3::new(-50.0, 0.0, 0.0)));
    driver.click("Aim assist");
    driver.type_into("Distance", "0.5");
    driver.until(|driver| driver.says("would hit Giant"));
    assert_eq!(driver.orbits().body_count(), 2);
}

#[test]
fn a_fan_is_hundreds_of_probes_and_one_undo_step() {
    let mut driver = sun_and_giant();
    driver.click("Fan throw");
    let from = driver.on_screen(DVec3::new(60.0, 0.0, 0.0));
    driver.drag(from, from + vec2(60.0, -60.0));
    assert!(driver.orbits().probes().count() >= 200);
    driver.chord(Modifiers::COMMAND, Key::Z);
    assert_eq!(driver.orbits().probes().count(), 0);
}

#[test]
fn a_followed_or_co_rotating_planet_stands_still_on_the_screen() {
    for key in [Key::F, Key::C] {
        let mut driver = sun_and_giant();
        driver.click_body("Giant");
        driver.key(key);
        driver.key(Key::Space);
        let mut place_after = |frames| {
            driver.play(frames);
            driver.key(Key::Space);
            let place = driver.on_screen(driver.named("Giant").state.position);
            driver.key(Key::Space);
            place
        };
        assert!(place_after(90).distance(place_after(200)) < 0.1);
    }
}

#[test]
fn the_wheel_goes_from_the_whole_system_to_a_moving_planet() {
    let mut driver = Driver::open(&["solar-system"]);
    driver.move_to(driver.on_screen(driver.named("Jupiter").state.position));
    for _ in 0..60 {
        driver.send(Event::MouseWheel {
            unit: MouseWheelUnit::Line,
            delta: vec2(0.0, 1.0),
            modifiers: Modifiers::NONE,
        });
    }
    driver.play(60);
    driver.key(Key::Space);
    let (jupiter, lens) = (driver.named("Jupiter"), driver.app().orbit.lens());
    assert!(lens.eye.distance(jupiter.state.position) < 2.0 * jupiter.radius);
    assert!(lens.rect.contains(driver.on_screen(jupiter.state.position)));
}

#[test]
fn another_substep_count_shows_its_ghost_and_the_method_can_be_switched() {
    let mut driver = sun_and_giant();
    driver.click("More substeps");
    assert_eq!((driver.orbits().stepping().substeps(), driver.orbits().ghost_substeps()), (4, &[4][..]));
    assert!(driver.says("4 substeps"));
    driver.click("Classic");
    assert_eq!((driver.orbits().stepping().method(), driver.orbits().ghosts().len()), (Method::Classic, 0));
}

#[test]
fn the_real_solar_system_opens_at_a_typed_date_or_says_why_not() {
    let mut driver = sun_and_giant();
    driver.key(Key::D);
    for (date, julian_date) in [("2000-01-01", 2_451_544.5), ("1066-10-14", 2_451_544.5)] {
        let go = driver.places("Go")[0];
        driver.click_at(go.left_center() - vec2(30.0, 0.0));
        driver.chord(Modifiers::COMMAND, Key::A);
        driver.send(Event::Text(date.into()));
        driver.key(Key::Enter);
        assert_eq!(driver.orbits().epoch(), Some(julian_date));
    }
    assert!(driver.says("1900"));
}
