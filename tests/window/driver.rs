//! Plays the whole app as a user does, with no window: by mouse, keys and the names of controls.

use std::path::Path;
use std::time::Duration;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Vec2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use flingbox::app::shell::{App, Folders, Launch};

pub struct Driver {
    pub harness: Harness<'static, App>,
}

/// Flingbox's own folders, all within `home`.
pub fn folders(home: &Path) -> Folders {
    Folders { settings: home.join("settings"), data: home.join("data"), screenshots: home.join("pictures") }
}

impl Driver {
    /// Starts with these files or built-in scenes, and nothing remembered.
    pub fn open(files: &[&str]) -> Self {
        Self::launch(&Launch { files: files.iter().map(Into::into).collect(), ..Launch::default() })
    }

    pub fn launch(launch: &Launch) -> Self {
        Self::sized(launch, vec2(1280.0, 800.0))
    }

    /// Each frame is a sixtieth of a second.
    pub fn sized(launch: &Launch, size: Vec2) -> Self {
        let mut app = App::new(launch).unwrap();
        app.step_budget = Duration::MAX;
        let frame = |ctx: &egui::Context, app: &mut App| match ctx.cumulative_pass_nr() {
            0 => App::configure(ctx),
            _ => {
                app.frame(ctx, 1.0 / 60.0);
                let wants_another = ctx.has_requested_repaint();
                ctx.data_mut(|data| data.insert_temp(egui::Id::NULL, wants_another));
            }
        };
        let mut driver = Self {
            harness: Harness::builder().with_size(size).with_step_dt(1.0 / 60.0).build_state(frame, app),
        };
        driver.play(3);
        driver
    }

    pub fn app(&self) -> &App {
        self.harness.state()
    }

    pub fn app_mut(&mut self) -> &mut App {
        self.harness.state_mut()
    }

    pub fn play(&mut self, frames: usize) {
        self.harness.run_steps(frames);
    }

    /// Plays until background work has made `is_done` true. The limit only keeps a failure from hanging.
    #[track_caller]
    pub fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        for _ in 0..10_000 {
            if is_done(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(2));
            self.play(1);
        }
        panic!("it never came about");
    }

    /// Plays only for as long as the real window would stay awake.
    pub fn until_idle(&mut self) {
        self.until(|driver| driver.harness.ctx.data(|data| data.get_temp(egui::Id::NULL)) == Some(false));
    }

    pub fn send(&mut self, event: Event) {
        self.harness.input_mut().events.push(event);
        self.play(1);
    }

    pub fn chord(&mut self, modifiers: Modifiers, key: Key) {
        for pressed in [true, false] {
            self.send(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
        }
        self.play(1);
    }

    pub fn key(&mut self, key: Key) {
        self.chord(Modifiers::NONE, key);
    }

    pub fn move_to(&mut self, pos: Pos2) {
        self.send(Event::PointerMoved(pos));
    }

    pub fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        let modifiers = self.harness.input().modifiers;
        self.send(Event::PointerButton { pos, button, pressed, modifiers });
    }

    /// Presses at one place and moves to another, without letting go.
    pub fn hold(&mut self, from: Pos2, to: Pos2) {
        self.move_to(from);
        self.button(from, PointerButton::Primary, true);
        self.move_to(from.lerp(to, 0.5));
        self.move_to(to);
    }

    pub fn release(&mut self, at: Pos2) {
        self.button(at, PointerButton::Primary, false);
        self.play(2);
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.hold(from, to);
        self.release(to);
    }

    pub fn click_at(&mut self, at: Pos2) {
        self.drag(at, at);
    }

    /// The places of the controls or texts with this name, from left to right.
    pub fn places(&self, name: &str) -> Vec<Rect> {
        let bounds = self.harness.query_all_by_label(name).filter_map(|node| node.raw_bounds());
        let mut places: Vec<_> = bounds
            .map(|at| Rect::from_x_y_ranges(at.x0 as f32..=at.x1 as f32, at.y0 as f32..=at.y1 as f32))
            .collect();
        places.sort_by(|a, b| a.min.x.total_cmp(&b.min.x));
        places
    }

    /// Clicks the leftmost control with this name, with the mouse.
    #[track_caller]
    pub fn click(&mut self, name: &str) {
        let place = *self.places(name).first().unwrap_or_else(|| panic!("there is no `{name}`"));
        self.click_at(place.center());
    }

    /// Types into the number beside this name.
    #[track_caller]
    pub fn type_into(&mut self, name: &str, text: &str) {
        let row = *self.places(name).iter().find(|place| place.min.y < 500.0).unwrap();
        let is_beside = |at: &egui::accesskit::Rect| {
            (at.y0..at.y1).contains(&row.center().y.into()) && at.x0 > row.min.x.into()
        };
        let numbers = self.harness.query_all_by_role(egui::accesskit::Role::SpinButton);
        let field = numbers.filter_map(|node| node.raw_bounds()).find(is_beside).unwrap();
        self.click_at(Pos2::new(field.x0 as f32 + 6.0, row.center().y));
        self.chord(Modifiers::COMMAND, Key::A);
        self.send(Event::Text(text.into()));
        self.key(Key::Enter);
    }

    pub fn says(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// Closes the app, as Ctrl+Q does.
    pub fn quit(mut self) {
        let ctx = self.harness.ctx.clone();
        assert_eq!(self.app_mut().shut_down(&ctx), []);
    }
}
