//! Opens the window and runs its loop.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::rc::Rc;

use macroquad::conf::{Conf, UpdateTrigger};
use macroquad::miniquad;

use super::Benchmark;
use super::screen::Screen;
use crate::app::shell::App;

/// On Linux an idle window sleeps until an event comes. A close request doesn't wake it, but ends the loop,
/// after which the worlds are saved. Elsewhere the loop may never return, so it must see that request.
pub const SLEEPS_WHEN_IDLE: bool = cfg!(target_os = "linux");

#[derive(Clone, Debug, Default)]
pub struct WindowOptions {
    /// In pixels.
    pub size: Option<[u16; 2]>,
    pub errand: Option<Errand>,
}

/// Something that the window is opened for, and then closes by itself.
#[derive(Clone, Debug)]
pub enum Errand {
    /// Plays so many frames, and saves a picture.
    Screenshot {
        path: PathBuf,
        frames: u16,
    },
    Benchmark(Benchmark),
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
            let outcome = frames(&shared, options.errand).await;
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
            icon: Some(super::icon::icon()),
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

async fn frames(running: &RefCell<Running>, errand: Option<Errand>) -> Result<(), WindowError> {
    egui_macroquad::cfg(|ctx| {
        App::configure(ctx);
        running.borrow_mut().ctx = Some(ctx.clone());
    });
    if !SLEEPS_WHEN_IDLE {
        macroquad::input::prevent_quit();
    }
    let mut screen = Screen::new();
    let mut benchmark = match errand {
        Some(Errand::Screenshot { path, frames }) => {
            return screen.take_shot(&mut running.borrow_mut().app, frames, &path);
        }
        Some(Errand::Benchmark(benchmark)) => Some(benchmark),
        None => None,
    };
    while !running.borrow().app.requests.quit && !macroquad::input::is_quit_requested() {
        let own_time = screen.live_frame(&mut running.borrow_mut().app)?;
        if let Some(benchmark) = &mut benchmark {
            miniquad::window::schedule_update();
            if benchmark.note_frame(own_time) {
                benchmark.print(screen.quality(&running.borrow().app));
                break;
            }
        }
        macroquad::window::next_frame().await;
    }
    Ok(())
}
