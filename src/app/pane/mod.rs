//! One world's part of the window: its timeline, camera and view, with the controls that both worlds share.

mod controls;
mod gesture;
mod layout;
mod plots;
mod recorder;
mod time_bar;
mod view;

use std::sync::Arc;
use std::time::Duration;

pub use controls::{CONTROLS, Control};
use egui::{Context, Rect};
use gesture::Recogniser;
pub use gesture::{Drag, Gesture, is_menu_open};
use glam::DVec3;
use plots::Plots;
use view::Request;
pub use view::{MouseHelp, Quantity, Readout, Stage, View};

use super::camera::{Camera, Pose};
use super::kit::notices::Notices;
use crate::scene::{Scene, Viewpoint};
use crate::sim::{BodyId, Diverged};
use crate::timeline::{Stepped, Timeline};

/// What the window tells a pane each frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tick {
    /// Real time since the last frame was drawn.
    pub seconds: f64,
    /// The longest that the world may take over its steps.
    pub budget: Duration,
    /// Whether the menus act on this world.
    pub is_active: bool,
    /// It is active, and no dialog or menu is open.
    pub has_keys: bool,
    pub shows_first_hint: bool,
}

/// What a pane asks of the window.
#[derive(Default)]
pub struct Wishes {
    pub to_be_active: bool,
    pub to_toggle_filling: bool,
    pub has_thrown: bool,
    /// A plot's table, to be saved.
    pub csv_export: Option<Vec<u8>>,
}

pub struct Pane<V: View> {
    timeline: Timeline<V::World>,
    pub view: V,
    pub preferences: V::Preferences,
    pub notices: Notices,
    pub wishes: Wishes,
    camera: Camera,
    selected: Option<BodyId>,
    recogniser: Recogniser,
    plots: Plots,
    /// The scene that the camera and the view were set up for.
    shown_start: Option<Arc<Scene<V::World>>>,
    /// Where the camera was last sent home to. While it stays there, it follows the picture's shape.
    home: Option<Pose>,
    rect: Rect,
    covered: Vec<Rect>,
    side: Option<layout::SidePanel>,
    tick: Tick,
}

impl<V: View> Pane<V> {
    pub fn new(mut scene: Scene<V::World>, preferences: V::Preferences) -> Self {
        V::prepare(&mut scene.world);
        Self {
            timeline: Timeline::new(scene),
            view: V::default(),
            preferences,
            notices: Notices::default(),
            wishes: Wishes::default(),
            camera: Camera::new(V::UP, Pose { target: DVec3::ZERO, distance: 1.0, yaw: 0.0, pitch: 0.0 }),
            selected: None,
            recogniser: Recogniser::default(),
            plots: Plots::default(),
            shown_start: None,
            home: None,
            rect: Rect::from_min_size(egui::Pos2::ZERO, egui::Vec2::splat(640.0)),
            covered: Vec::new(),
            side: None,
            tick: Tick::default(),
        }
    }

    pub fn timeline(&self) -> &Timeline<V::World> {
        &self.timeline
    }

    pub fn world(&self) -> &V::World {
        self.timeline.world()
    }

    pub fn selected(&self) -> Option<BodyId> {
        self.selected
    }

    /// How the world maps onto the window.
    pub fn lens(&self) -> super::camera::Lens {
        self.camera.lens(self.rect)
    }

    /// Puts another scene in this one's place, and plays it. Undo brings this one back.
    pub fn open(&mut self, ctx: &Context, mut scene: Scene<V::World>) {
        self.cancel_gesture(ctx);
        V::prepare(&mut scene.world);
        self.timeline.open(scene);
        self.timeline.paused = false;
        self.timeline.speed = 1.0;
        self.catch_up_with_world(ctx);
    }

    /// The world as it is now and as it is being looked at, for saving.
    pub fn scene(&mut self, ctx: &Context) -> Scene<V::World> {
        let mut scene = self.timeline.scene().clone();
        if self.shown_start.is_some() {
            let select = self.selected.and_then(|body| V::name_of(&scene.world, body)).map(String::from);
            scene.about.view =
                Viewpoint { select, ..self.on_stage(ctx, |view, stage| view.viewpoint(stage)) };
        }
        scene
    }

    /// Gives the view the stage, and then carries out what it asked for.
    pub fn on_stage<R>(&mut self, ctx: &Context, act: impl FnOnce(&mut V, &mut Stage<V>) -> R) -> R {
        let mut requests = Vec::new();
        let mut stage = Stage {
            ctx,
            world: self.timeline.world(),
            start: self.timeline.start(),
            camera: &mut self.camera,
            selected: &mut self.selected,
            preferences: &mut self.preferences,
            notices: &mut self.notices,
            rect: self.rect,
            covered: &self.covered,
            hover: ctx.pointer_latest_pos().filter(|at| gesture::is_on_picture(ctx, self.rect, *at)),
            seconds: self.tick.seconds,
            blend: if self.view.holds_time() { 1.0 } else { self.timeline.blend() },
            frame: self.timeline.frame(),
            edit_count: self.timeline.edit_count(),
            paused: self.timeline.paused,
            replaying: self.timeline.is_rewound(),
            has_keys: self.tick.has_keys && !ctx.wants_keyboard_input(),
            requests: &mut requests,
        };
        let result = act(&mut self.view, &mut stage);
        for request in requests {
            ctx.request_repaint();
            match request {
                Request::Edit(edit, undo) => {
                    if let Err(refusal) = self.timeline.edit(edit, undo) {
                        self.notices.tell(refusal);
                    }
                }
                Request::Threw(body) => {
                    self.plots.recorder.watch(body);
                    self.wishes.has_thrown = true;
                }
                Request::Pause(paused) => self.timeline.paused = paused,
                Request::Open(scene) => self.open(ctx, *scene),
            }
        }
        result
    }

    /// Lets real time pass for the world, whether or not it is on show.
    pub fn advance(&mut self, ctx: &Context, tick: Tick) {
        self.tick = tick;
        self.catch_up_with_world(ctx);
        self.on_stage(ctx, V::update);
        if !self.view.holds_time() || self.timeline.seeking().is_some() {
            self.play(|timeline, watch| timeline.advance(tick.seconds, tick.budget, watch));
        }
        self.catch_up_with_world(ctx);
    }

    fn play(
        &mut self,
        steps: impl FnOnce(&mut Timeline<V::World>, &mut dyn FnMut(Stepped<V::World>)) -> Result<(), Diverged>,
    ) {
        let outcome = steps(&mut self.timeline, &mut |stepped| {
            self.view.observe(stepped.world, stepped.events, &mut self.notices);
            self.plots.recorder.record::<V>(stepped.world);
        });
        if let Err(diverged) = outcome {
            self.notices.problem(format_args!("Paused at the last good state: {diverged}."));
        }
    }

    /// Follows an undo, a rewind or a step that has brought another scene or taken the selected body.
    fn catch_up_with_world(&mut self, ctx: &Context) {
        let start = self.timeline.start();
        if self.shown_start.as_ref().is_none_or(|shown| !Arc::ptr_eq(shown, start)) {
            self.selected = start.about.view.select.as_ref().and_then(|name| V::find(self.world(), name));
            self.shown_start = Some(start.clone());
            self.plots.recorder.clear();
            self.on_stage(ctx, V::scene_opened);
            self.go_home(ctx);
            self.camera.skip_easing();
        }
        if self.timeline.seeking().is_none() {
            self.selected.take_if(|body| V::name_of(self.timeline.world(), *body).is_none());
        }
        if let Some(body) = self.selected {
            self.plots.recorder.watch(body);
        }
    }

    fn go_home(&mut self, ctx: &Context) {
        let home = self.on_stage(ctx, |view, stage| view.home(stage));
        self.camera.go_to(home);
        self.home = Some(self.camera.goal());
    }

    fn cancel_gesture(&mut self, ctx: &Context) {
        if let Some(cancel) = self.recogniser.cancel() {
            self.on_stage(ctx, |view, stage| view.gesture(cancel, stage));
        }
    }
}
