//! Opens the window and runs its loop.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

use macroquad::conf::{Conf, UpdateTrigger};
use macroquad::miniquad::{self, window};

use super::input::Input;
use super::quality::AutomaticQuality;
use super::screenshot;
use crate::app::render::{Picture, Quality, Renderer};
use crate::app::shell::App;
use crate::timeline::FRAME_RATE;

/// On Linux an idle window sleeps until an event comes. A close request doesn't wake it, but ends the loop,
/// after which the worlds are saved. Elsewhere the loop may never return, so it must see that request.
const SLEEPS_WHEN_IDLE: bool = cfg!(target_os = "linux");
/// The wait between frames of an idle window that can't sleep.
const IDLE_FRAME: Duration = Duration::from_millis(50);
/// Without a display that sets the pace, frames come no quicker than this.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);
/// The smallest window, in points, that the panels are laid out for. A smaller one is scaled down.
const SMALLEST_LAYOUT: [f32; 2] = [1024.0, 640.0];
/// A window of more pixels than this is scaled up, even if the system states no scale.
const LARGEST_LAYOUT: [f32; 2] = [1920.0, 1080.0];

#[derive(Clone, Debug, Default)]
pub struct WindowOptions {
    /// In pixels.
    pub size: Option<[u16; 2]>,
    pub shot: Option<Shot>,
}

/// Plays so many frames, saves a picture and quits.
#[derive(Clone, Debug)]
pub struct Shot {
    pub path: PathBuf,
    pub frames: u16,
}

#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    #[error(
        "cannot open a window ({0}); start Flingbox on a desktop with OpenGL, or use `flingbox run`, which needs \
         no display"
    )]
    NoDisplay(String),
    #[error("the graphics driver cannot draw Flingbox ({0}); update the driver")]
    Graphics(#[from] miniquad::ShaderError),
    #[error(transparent)]
    File(#[from] crate::scene::SceneError),
}

/// What outlives the window's loop.
struct Running {
    app: App,
    /// Set once the window is open, and taken when the worlds have been saved.
    ctx: Option<egui::Context>,
    outcome: Result<(), WindowError>,
}

impl Running {
    fn shut_down(&mut self) {
        let Some(ctx) = self.ctx.take() else { return };
        if let Some(problem) = self.app.shut_down(&ctx).into_iter().next() {
            self.outcome = Err(problem.into());
        }
    }
}

/// Shows the app until it is closed.
pub fn run(app: App, options: WindowOptions) -> Result<(), WindowError> {
    let running = Rc::new(RefCell::new(Running { app, ctx: None, outcome: Ok(()) }));
    let has_opened = Rc::new(Cell::new(false));
    // The window library reports a missing display by panicking; that one is turned into a message.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let (conf, shared, opened) = (conf(&options), running.clone(), has_opened.clone());
    let ended = panic::catch_unwind(AssertUnwindSafe(|| {
        macroquad::Window::from_config(conf, async move {
            opened.set(true);
            panic::set_hook(usual_hook);
            let outcome = frames(&shared, options.shot).await;
            shared.borrow_mut().outcome = outcome;
            shared.borrow_mut().shut_down();
        });
    }));
    match ended {
        Err(cause) if !has_opened.get() => {
            let text =
                cause.downcast_ref::<&str>().copied().or(cause.downcast_ref::<String>().map(String::as_str));
            Err(WindowError::NoDisplay(match text {
                Some(text) if !text.contains("XOpenDisplay") => text.into(),
                _ => "there is no display".into(),
            }))
        }
        _ => {
            // Even after a fault of ours, the worlds are worth keeping.
            running.borrow_mut().shut_down();
            ended.unwrap_or_else(|cause| panic::resume_unwind(cause));
            std::mem::replace(&mut running.borrow_mut().outcome, Ok(()))
        }
    }
}

fn conf(options: &WindowOptions) -> Conf {
    let [width, height] = options.size.unwrap_or([1280, 800]);
    Conf {
        miniquad_conf: miniquad::conf::Conf {
            window_title: "Flingbox".into(),
            window_width: width.into(),
            window_height: height.into(),
            high_dpi: true,
            sample_count: 1,
            platform: miniquad::conf::Platform {
                blocking_event_loop: SLEEPS_WHEN_IDLE,
                linux_wm_class: "flingbox",
                ..Default::default()
            },
            ..Default::default()
        },
        update_on: Some(UpdateTrigger {
            key_down: true,
            mouse_down: true,
            mouse_up: true,
            mouse_motion: true,
            mouse_wheel: true,
            touch: true,
            specific_key: None,
        }),
        ..Default::default()
    }
}

async fn frames(running: &RefCell<Running>, shot: Option<Shot>) -> Result<(), WindowError> {
    egui_macroquad::cfg(|ctx| {
        App::configure(ctx);
        running.borrow_mut().ctx = Some(ctx.clone());
    });
    if !SLEEPS_WHEN_IDLE {
        macroquad::input::prevent_quit();
    }
    let mut screen = Screen::new();
    if let Some(shot) = shot {
        return screen.take_shot(&mut running.borrow_mut().app, &shot);
    }
    while !running.borrow().app.requests.quit && !macroquad::input::is_quit_requested() {
        screen.live_frame(&mut running.borrow_mut().app)?;
        macroquad::window::next_frame().await;
    }
    Ok(())
}

/// Takes the app from input to pixels.
struct Screen {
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
    fn new() -> Self {
        Self {
            input: Input::new(),
            renderer: Renderer::default(),
            automatic: AutomaticQuality::default(),
            size: window::screen_size(),
            is_full_screen: false,
            last_frame: None,
        }
    }

    fn live_frame(&mut self, app: &mut App) -> Result<(), WindowError> {
        if let Some(last) = self.last_frame {
            std::thread::sleep(SHORTEST_FRAME.saturating_sub(last.elapsed()));
        }
        let started = Instant::now();
        let seconds = self.last_frame.map_or(1.0 / FRAME_RATE, |last| (started - last).as_secs_f64());
        for path in macroquad::input::get_dropped_files().into_iter().filter_map(|file| file.path) {
            app.open_file(&path);
        }
        let frame = self.lay_out(app, seconds);
        if std::mem::replace(&mut self.size, window::screen_size()) != self.size {
            self.automatic.window_resized();
        } else if self.last_frame.is_some() && app.quality().is_none() {
            self.automatic.record(seconds, started.elapsed().as_secs_f64());
        }
        self.draw(&frame, app.quality().unwrap_or(self.automatic.current()))?;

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
        Ok(())
    }

    /// Plays the frames without waiting, and draws only the last.
    fn take_shot(&mut self, app: &mut App, shot: &Shot) -> Result<(), WindowError> {
        /// Panels find their sizes, and new fonts arrive, over a few frames.
        const SETTLING_FRAMES: u16 = 4;
        app.step_budget = Duration::MAX;
        let mut frame = LaidOut::default();
        for index in 0..shot.frames.saturating_add(SETTLING_FRAMES) {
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
        Ok(screenshot::capture()(&shot.path)?)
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
