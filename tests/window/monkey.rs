//! Seeded random use of the whole app: any press, drag, key and typed number, at any size of window.
//!
//! `FLINGBOX_MONKEY=20000` makes that many moves, and `FLINGBOX_SEED` takes another course.

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, pos2, vec2};
use egui_kittest::kittest::Queryable;
use fastrand::Rng;
use flingbox::scene::builtin;

use crate::driver::Driver;

const MOVES_PER_SCENE: u64 = 80;

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |text| text.parse().unwrap())
}

impl Driver {
    /// Often on a body, and sometimes outside the window.
    fn any_place(&self, rng: &mut Rng) -> Pos2 {
        let (app, screen) = (self.app(), self.harness.ctx.screen_rect());
        let body = match rng.u8(..4) {
            0 => app
                .orbit
                .world()
                .bodies()
                .take(20)
                .nth(rng.usize(..8))
                .and_then(|body| app.orbit.lens().project(body.state.position)),
            1 => rng
                .choice(app.tank.world().bodies())
                .and_then(|body| app.tank.lens().project(body.pose().position)),
            _ => None,
        };
        body.unwrap_or(screen.expand(30.0).lerp_inside(vec2(rng.f32(), rng.f32())))
    }

    fn any_control(&self, role: Role, rng: &mut Rng) -> Option<Pos2> {
        // The file dialog would wander over the whole disk.
        let opens_dialog =
            |name: String| ["Open or", "Save scene", "CSV"].iter().any(|start| name.starts_with(start));
        let controls =
            self.harness.query_all_by_role(role).filter(|node| !node.label().is_some_and(opens_dialog));
        let at = rng.choice(controls.filter_map(|node| node.raw_bounds()).collect::<Vec<_>>())?;
        Some(pos2((at.x0 + at.x1) as f32 / 2.0, (at.y0 + at.y1) as f32 / 2.0))
    }

    fn any_move(&mut self, rng: &mut Rng) {
        let (from, to) = (self.any_place(rng), self.any_place(rng));
        match rng.u8(..20) {
            0..=2 => self.click_at(from),
            3..=4 => self.drag(from, to),
            // Whatever comes next happens in the middle of this drag.
            5 => self.hold(from, from.lerp(to, 0.2)),
            6 => {
                self.button(from, PointerButton::Secondary, true);
                self.button(to, PointerButton::Secondary, false);
            }
            7 => {
                self.move_to(from);
                let delta = vec2(0.0, rng.choice([1.0, -1.0, 5.0, -5.0, 80.0, -80.0]).unwrap());
                self.send(Event::MouseWheel {
                    unit: MouseWheelUnit::Line,
                    delta,
                    modifiers: Modifiers::NONE,
                });
            }
            8..=11 => self.key(*rng.choice(Key::ALL).unwrap()),
            12 => self.chord(
                rng.choice([Modifiers::COMMAND, Modifiers::COMMAND | Modifiers::SHIFT]).unwrap(),
                Key::Z,
            ),
            13..=16 => {
                let role = rng.choice([Role::Button, Role::Button, Role::Button, Role::CheckBox]).unwrap();
                self.click_at(self.any_control(role, rng).unwrap_or(from));
            }
            17..=18 => {
                self.click_at(self.any_control(Role::SpinButton, rng).unwrap_or(from));
                self.chord(Modifiers::COMMAND, Key::A);
                self.send(Event::Text(
                    rng.choice(["0", "-1", "0,5", "3", "40", "1e-30", "1e30", "nan", "x"]).unwrap().into(),
                ));
                self.key(Key::Enter);
            }
            _ => {
                self.harness.set_size(vec2(
                    rng.choice([1.0, 300.0, 1024.0, 1920.0]).unwrap(),
                    rng.choice([1.0, 640.0, 1080.0]).unwrap(),
                ));
                self.play(2);
                self.harness.set_size(vec2(1024.0, 640.0));
            }
        }
        self.play(1);
        if self.says("File name") {
            self.key(Key::Escape);
        }
    }
}

#[test]
fn nothing_that_is_pressed_or_typed_breaks_the_app() {
    let scenes: Vec<_> = builtin::all().collect();
    for seed in
        (setting("FLINGBOX_SEED", 0)..).take((setting("FLINGBOX_MONKEY", 800) / MOVES_PER_SCENE) as usize)
    {
        let mut rng = Rng::with_seed(seed);
        let scene = rng.choice(&scenes).unwrap().name;
        println!("seed {seed} in {scene}");
        let mut driver = Driver::open(&[scene]);
        driver.app_mut().step_budget = std::time::Duration::ZERO;
        for _ in 0..MOVES_PER_SCENE {
            driver.any_move(&mut rng);
            let app = driver.app();
            assert!(app.orbit.lens().eye.is_finite() && app.tank.lens().eye.is_finite());
            assert!(app.orbit.world().bodies().all(|body| body.state.position.is_finite()));
            assert!(app.tank.world().bodies().iter().all(|body| body.pose().position.is_finite()));
        }
    }
}
