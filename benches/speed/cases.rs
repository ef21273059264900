//! What is timed.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use flingbox::app::pane::View;
use flingbox::app::shell::{App, Launch};
use flingbox::app::{orbit_view::OrbitView, tank_view::TankView};
use flingbox::progress::Progress;
use flingbox::scene::{Scene, SceneWorld, builtin};
use flingbox::sim::World;
use flingbox::sim::orbit::{Aim, Departure, Forecast, OrbitWorld, Side, Subject};
use flingbox::timeline::Timeline;
use tempfile::TempDir;

use crate::{Case, inputs, timed, typical};

const YEAR_S: f64 = 365.25 * 86_400.0;

const fn case(name: &'static str, sizes: &'static [usize], run: fn(usize) -> Duration) -> Case {
    Case { name, sizes, run }
}

pub const ALL: &[Case] = &[
    case("window: a frame of the default view", &[0], |_| app_frame(Vec::new(), 600)),
    case("window: a frame of the slowest built-in scene", &[0], |_| {
        builtin::all().map(|scene| app_frame(vec![scene.name.into()], 240)).max().unwrap()
    }),
    case("window: a frame of probes at a year a second", &[10_000, 100_000, 1_000_000], |count| {
        app_frame(vec![file("belt.toml", inputs::belt(count)).1], (12_000_000 / count).clamp(240, 600))
    }),
    case("window: a frame of tank bodies", &[100, 1000], |count| {
        app_frame(vec![file("heap.toml", inputs::heap(count)).1], 300)
    }),
    case("preview: ten years through two passes, planets included", &[0], |_| preview(true)),
    case("preview: the same, as the mouse moves", &[0], |_| preview(false)),
    case("aim assist: Earth to Jupiter, the slowest of 12 dates", &[0], |_| {
        (2030..2042).map(aim_at_jupiter).max().unwrap()
    }),
    case("rewind: the slowest in any built-in orbit scene", &[0], |_| slowest_rewind::<OrbitView>()),
    case("rewind: the slowest in any built-in tank scene", &[0], |_| slowest_rewind::<TankView>()),
    case("save: bodies", &[10_000, 100_000], |count| {
        let (scene, (_folder, path)) =
            (Scene::<OrbitWorld>::from_text(&inputs::belt(count), "belt").unwrap(), file("saved.toml", ""));
        timed(|| scene.save(path).unwrap())
    }),
    case("open: bodies", &[10_000, 100_000], |count| {
        let saved = Scene::<OrbitWorld>::from_text(&inputs::belt(count), "belt")
            .unwrap()
            .to_text("saved.toml")
            .unwrap();
        let (_folder, path) = file("saved.toml", saved);
        timed(|| Scene::<OrbitWorld>::open(path).unwrap())
    }),
    case("run: asteroids for ten years", &[10_000, 100_000], |count| {
        program("run", "belt.toml", inputs::belt(count), "--until 10y")
    }),
    case("run: years of the solar system", &[100, 1000], |years| {
        program("run", "belt.toml", inputs::belt(1), &format!("--until {years}y"))
    }),
    case("run: tank bodies for five seconds", &[100, 1000, 10_000], |count| {
        program("run", "heap.toml", inputs::heap(count), "--until 5")
    }),
    case("run: seconds of 30 tank bodies", &[60, 600], |seconds| {
        program("run", "heap.toml", inputs::heap(30), &format!("--until {seconds}"))
    }),
    case("float: triangles", &[10_000, 100_000, 1_000_000], |count| {
        program("float", "ring.stl", inputs::ring(count), "--density 500")
    }),
];

fn file(name: &str, contents: impl AsRef<[u8]>) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, contents).unwrap();
    (folder, path)
}

/// The whole command, as it runs from a terminal.
fn program(command: &str, name: &str, contents: impl AsRef<[u8]>, flags: &str) -> Duration {
    let (_folder, path) = file(name, contents);
    let mut program = Command::new(env!("CARGO_BIN_EXE_flingbox"));
    program.arg(command).arg(path).args(flags.split(' ')).args(["--format", "jsonl"]).stdout(Stdio::null());
    timed(|| {
        let mut child = program.spawn().unwrap();
        crate::watch_memory(&child);
        assert!(child.wait().unwrap().success());
    })
}

/// The mean of all that a frame takes short of GL: steps, history, panels, pictures and tessellation.
fn app_frame(files: Vec<PathBuf>, frames: usize) -> Duration {
    let mut app = App::new(&Launch { files, ..Launch::default() }).unwrap();
    let ctx = egui::Context::default();
    App::configure(&ctx);
    let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1280.0, 800.0)));
    let mut frame = || {
        let output = ctx.run(egui::RawInput { screen_rect, ..Default::default() }, |ctx| {
            drop(app.frame(ctx, 1.0 / 60.0))
        });
        ctx.tessellate(output.shapes, 1.0);
    };
    frame();
    timed(|| (0..frames).for_each(|_| frame())) / frames as u32
}

/// Voyager 2's first ten years hold its passes of Jupiter, Saturn and Uranus.
fn preview(with_planets: bool) -> Duration {
    let (world, progress) = (Scene::<OrbitWorld>::open("grand-tour").unwrap().world, Progress::default());
    let subject = Subject::New(world.probes().next().unwrap().to_new());
    let forecast = || Forecast::new(&world, 10.0 * YEAR_S, &progress).unwrap();
    let known = forecast();
    typical(21, || {
        let prediction =
            if with_planets { forecast() } else { known.clone() }.predict(&subject, &progress).unwrap();
        assert!(prediction.encounters.len() >= 2);
    })
}

fn aim_at_jupiter(year: i32) -> Duration {
    let world = builtin::solar_system_at(&format!("{year}-{:02}-15", 1 + year % 12)).unwrap().world;
    let [earth, jupiter] = ["Earth", "Jupiter"].map(|name| world.body_named(name).unwrap());
    let from = Departure::Body { id: earth.id, distance: 1.15 * earth.radius };
    let aim = Aim { from, planet: jupiter.id, side: Side::Gain, distance: 10.0 * jupiter.radius };
    typical(3, || world.aim(&aim, &Progress::default()).unwrap())
}

/// After half a minute of play, to 60 places on the time bar.
fn slowest_rewind<V: View>() -> Duration {
    let slowest = |name: &str| {
        let mut scene = Scene::<V::World>::open(name).unwrap();
        V::prepare(&mut scene.world);
        let mut timeline = Timeline::new(scene);
        (0..1800).for_each(|_| timeline.step_frame(|_| ()).unwrap());
        let mut rewind = |frame| {
            timeline.seek(frame);
            timeline.advance(0.0, Duration::MAX, |_| ()).unwrap();
            timeline.world().time()
        };
        (0..60).rev().map(|place| timed(|| rewind(30 * place + 29))).max()
    };
    builtin::all()
        .filter(|scene| scene.kind == V::World::KIND)
        .filter_map(|scene| slowest(scene.name))
        .max()
        .unwrap()
}
