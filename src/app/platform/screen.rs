//! Takes the app from input to pixels, one frame at a time.

use std::path::Path;
use std::time::{Duration, Instant};

use macroquad::miniquad::window;

use super::input::Input;
use super::quality::AutomaticQuality;
use super::screenshot;
use super::window::{SLEEPS_WHEN_IDLE, WindowError};
use crate::app::render::{Picture, Quality, Renderer};
use crate::app::shell::App;
use crate::timeline::FRAME_RATE;

/// The wait between frames of an idle window that can't sleep.
const IDLE_FRAME: Duration = Duration::from_millis(50);
/// Without a display that sets the pace, frames come no quicker than this.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);
/// The smallest window, in points, that the panels are laid out for. A smaller one is scaled down.
const SMALLEST_LAYOUT: [f32; 2] = [1024.0, 640.0];
/// A window of more pixels than this is scaled up, even if the system states no scale.
const LARGEST_LAYOUT: [f32; 2] = [1920.0, 1080.0];

pub struct Screen {
    input: Input,
    renderer: Renderer,
    automatic: AutomaticQuality,
    size: (f32, f32),
    is_full_screen: bool,
    /// When the last frame began, unless the window has been idle since.
    last_frame: Option<Instant>,
}

/// A frame that is laid out and ready to be drawn.
#[derive(Default)]
struct LaidOut {
    pictures: Vec<Picture>,
    pixels_per_point: f32,
    wants_another: bool,
}

impl Screen {
    pub fn new() -> Self {
        Self {
            input: Input::new(),
            renderer: Renderer::default(),
            automatic: AutomaticQuality::default(),
            size: window::screen_size(),
            is_full_screen: false,
            last_frame: None,
        }
    }

    pub fn quality(&self, app: &App) -> Quality {
        app.quality().unwrap_or(self.automatic.current())
    }

    /// Returns the time that went on the worlds and the panels.
    pub fn live_frame(&mut self, app: &mut App) -> Result<Duration, WindowError> {
        if let Some(last) = self.last_frame {
            std::thread::sleep(SHORTEST_FRAME.saturating_sub(last.elapsed()));
        }
        let started = Instant::now();
        let seconds = self.last_frame.map_or(1.0 / FRAME_RATE, |last| (started - last).as_secs_f64());
        for path in macroquad::input::get_dropped_files().into_iter().filter_map(|file| file.path) {
            app.open_file(&path);
        }
        let frame = self.lay_out(app, seconds);
        let own_time = started.elapsed();
        if std::mem::replace(&mut self.size, window::screen_size()) != self.size {
            self.automatic.window_resized();
        } else if self.last_frame.is_some() && app.quality().is_none() {
            self.automatic.record(seconds, own_time.as_secs_f64());
        }
        self.draw(&frame, self.quality(app))?;

        if std::mem::take(&mut app.requests.screenshot) {
            app.save_screenshot(screenshot::capture());
        }
        if std::mem::take(&mut app.requests.toggle_full_screen) {
            self.is_full_screen ^= true;
            window::set_fullscreen(self.is_full_screen);
        }
        self.last_frame = (frame.wants_another || self.renderer.is_refining()).then_some(started);
        match (self.last_frame.is_some(), SLEEPS_WHEN_IDLE) {
            (true, true) => window::schedule_update(),
            (false, false) => std::thread::sleep(IDLE_FRAME),
            _ => {}
        }
        Ok(own_time)
    }

    /// Plays the frames without waiting, and draws only the last.
    pub fn take_shot(&mut self, app: &mut App, frames: u16, path: &Path) -> Result<(), WindowError> {
        /// Panels find their sizes, and new fonts arrive, over a few frames.
        const SETTLING_FRAMES: u16 = 4;
        app.step_budget = Duration::MAX;
        let mut frame = LaidOut::default();
        for index in 0..frames.saturating_add(SETTLING_FRAMES) {
            if index > 0 {
                // egui insists that each frame is painted; the next picture covers it.
                egui_macroquad::draw();
            }
            frame = self.lay_out(app, if index < SETTLING_FRAMES { 0.0 } else { 1.0 / FRAME_RATE });
        }
        self.draw_pictures(&frame, Quality::High)?;
        while self.renderer.is_refining() {
            self.draw_pictures(&frame, Quality::High)?;
        }
        egui_macroquad::draw();
        Ok(screenshot::capture()(path)?)
    }

    fn lay_out(&mut self, app: &mut App, seconds: f64) -> LaidOut {
        let mut frame = LaidOut::default();
        egui_macroquad::ui(|ctx| {
            self.input.repair(ctx);
            ctx.set_pixels_per_point(pixels_per_point(app.interface_scale()));
            // A key that comes up doesn't wake a sleeping window.
            if !macroquad::input::get_keys_down().is_empty() {
                ctx.request_repaint();
            }
            let pictures = app.frame(ctx, seconds);
            let wants_another = ctx.has_requested_repaint();
            frame = LaidOut { pictures, pixels_per_point: ctx.pixels_per_point(), wants_another };
        });
        frame
    }

    fn draw(&mut self, frame: &LaidOut, quality: Quality) -> Result<(), WindowError> {
        self.draw_pictures(frame, quality)?;
        egui_macroquad::draw();
        Ok(())
    }

    fn draw_pictures(&mut self, frame: &LaidOut, quality: Quality) -> Result<(), WindowError> {
        #[expect(unsafe_code, reason = "macroquad hands out its GL context in no other way")]
        // SAFETY: this is the window's thread, and no other macroquad call is made while the context is held.
        let gl = unsafe { macroquad::window::get_internal_gl() }.quad_context;
        for picture in &frame.pictures {
            self.renderer.draw(gl, picture, frame.pixels_per_point, quality)?;
        }
        Ok(())
    }
}

/// The system's scale times the user's, as far as the window has room.
fn pixels_per_point(interface_scale: f32) -> f32 {
    let (width, height) = window::screen_size();
    let room = |[least_width, least_height]: [f32; 2]| (width / least_width).min(height / least_height);
    let wanted = window::dpi_scale().max(room(LARGEST_LAYOUT)) * interface_scale;
    // In steps, since each new scale draws the fonts anew.
    ((wanted.min(room(SMALLEST_LAYOUT)) * 20.0 + 1e-3).floor() / 20.0).max(0.3)
}
