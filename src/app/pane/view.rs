//! What a world's view gives its pane, and the stage that the pane gives the view.

use egui::{Painter, Pos2, Rect, Ui};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Gesture;
use crate::app::camera::{Camera, Lens, Pose, Up};
use crate::app::kit::binding::{Binding, Standing};
use crate::app::kit::notices::Notices;
use crate::app::render::Picture;
use crate::scene::{Scene, SceneWorld, Viewpoint};
use crate::sim::{BodyId, Stepping, World};
use crate::text::significant;
use crate::timeline::{Edit, Undo};

/// How one world is shown and played. It is plain egui, with no GL, so that it can be tested by itself.
///
/// Each frame runs in this order: gestures and keys, `update`, the world's steps (each seen by `observe`),
/// `aim_camera`, the panels, `overlay` and `picture`. Commands take effect when the call that sent them returns.
pub trait View: Default + 'static {
    type World: SceneWorld;
    /// A command of this view's menu.
    type Action: Copy + 'static;
    /// Choices that are remembered between starts.
    type Preferences: Clone + Default + PartialEq + Serialize + DeserializeOwned;

    const TITLE: &'static str;
    const ICON: &'static str;
    const UP: Up;
    /// The view's menu, in groups. Their keys work while this world is the active one.
    const MENU: &'static [&'static [Binding<Self::Action>]];
    /// What the mouse does, for the help page.
    const MOUSE: &'static [MouseHelp];
    /// Shown until the first throw.
    const FIRST_HINT: &'static str;
    /// Where its drag starts, in shares of the picture's width and height.
    const FIRST_HINT_AT: egui::Vec2;

    /// Switches on what only the window needs. Called once for each world that is opened.
    fn prepare(world: &mut Self::World);

    /// Another scene has taken the last one's place. Its `select` is already applied.
    fn scene_opened(&mut self, stage: &mut Stage<Self>);

    /// Where the camera stands to show the scene as it was opened.
    fn home(&self, stage: &Stage<Self>) -> Pose;

    /// What a saved scene records of the view, besides the selection.
    fn viewpoint(&self, _stage: &Stage<Self>) -> Viewpoint {
        Viewpoint::default()
    }

    /// A body's name, if it still exists.
    fn name_of(world: &Self::World, body: BodyId) -> Option<&str>;

    fn find(world: &Self::World, name: &str) -> Option<BodyId>;

    fn delete_command(body: BodyId) -> <Self::World as World>::Command;

    fn gesture(&mut self, gesture: Gesture, stage: &mut Stage<Self>);

    /// The wheel asks for the camera's distance to be multiplied by `factor`.
    fn zoom(&mut self, factor: f64, pointer: Pos2, stage: &mut Stage<Self>) {
        stage.camera.zoom(factor, pointer, stage.rect);
    }

    fn standing(&self, action: Self::Action, stage: &Stage<Self>) -> Standing;

    fn perform(&mut self, action: Self::Action, stage: &mut Stage<Self>);

    /// The user has chosen another method or substep count: the time to show ghosts.
    fn stepping_changed(&mut self, stage: &mut Stage<Self>);

    /// Once a frame, before the world steps: held keys, a moving grip, finished jobs.
    fn update(&mut self, stage: &mut Stage<Self>);

    /// Whether the world holds still for now, although it isn't paused.
    fn holds_time(&self) -> bool {
        false
    }

    /// Sees each frame that is played, with its events.
    fn observe(
        &mut self,
        world: &Self::World,
        events: &[<Self::World as World>::Event],
        notices: &mut Notices,
    );

    /// After the world has stepped and before anything is drawn: the time to follow a body.
    fn aim_camera(&mut self, _stage: &mut Stage<Self>) {}

    /// The slim strip of things to throw, laid out downward.
    fn palette(&mut self, ui: &mut Ui, stage: &mut Stage<Self>);

    /// The selected body's panel, below its name.
    fn inspector(&mut self, ui: &mut Ui, body: BodyId, stage: &mut Stage<Self>);

    /// Where in the world the side panel's subject is. The panel opens clear of it.
    fn subject(&self, stage: &Stage<Self>) -> Option<glam::DVec3>;

    /// Whether [`View::side_panel`] has something to show.
    fn has_side_panel(&self, stage: &Stage<Self>) -> bool;

    /// Further sections, above the inspector and in the same card.
    fn side_panel(&mut self, ui: &mut Ui, stage: &mut Stage<Self>);

    /// Paints text, arrows and markers over the picture.
    fn overlay(&mut self, painter: &Painter, stage: &mut Stage<Self>);

    fn picture(&mut self, stage: &Stage<Self>) -> Picture;

    /// One short line on what the mouse will do right now.
    fn hint(&self, stage: &Stage<Self>) -> String;

    /// How wrong the world is, in about 16 characters, for the time bar.
    fn error_readout(&self, stage: &Stage<Self>) -> Readout;

    /// The world's time, for the time bar.
    fn time_text(world: &Self::World) -> String {
        format!("{:.1} s", world.time())
    }

    /// The frame times that the speed control may use. With `None`, speed only changes how often frames
    /// are stepped, which is right for any method whose results depend on the frame's length.
    fn warp_range(_world: &Self::World, _normal_frame_time: f64) -> Option<std::ops::RangeInclusive<f64>> {
        None
    }

    /// `speed` is a multiple of the normal speed, at which a second covers `time_per_second`.
    fn speed_text(_world: &Self::World, speed: f64, _time_per_second: f64) -> String {
        format!("×{}", significant(speed, 2))
    }

    /// What can be plotted. The first is time.
    fn quantities(world: &Self::World) -> Vec<Quantity>;

    /// A body's value for each of [`View::quantities`] now, in those units.
    fn measure(world: &Self::World, body: BodyId) -> Option<Vec<f64>>;
}

/// A row of the help page.
pub struct MouseHelp {
    pub gesture: &'static str,
    pub effect: &'static str,
}

pub struct Readout {
    pub text: String,
    pub tip: String,
}

/// One line of a plot. Those with the same `chart` are drawn together, and share a unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantity {
    pub chart: &'static str,
    pub name: &'static str,
    pub unit: &'static str,
}

/// All that a view can see and do in one call. The world is read-only: it changes by [`Stage::send`].
pub struct Stage<'a, V: View> {
    pub ctx: &'a egui::Context,
    pub world: &'a V::World,
    /// The scene as it was opened.
    pub start: &'a Scene<V::World>,
    pub camera: &'a mut Camera,
    /// Cleared when the body is gone.
    pub selected: &'a mut Option<BodyId>,
    pub preferences: &'a mut V::Preferences,
    pub notices: &'a mut Notices,
    /// The picture's place in the window.
    pub rect: Rect,
    /// The panels that lie over the picture.
    pub covered: &'a [Rect],
    /// The pointer, if it is on the picture.
    pub hover: Option<Pos2>,
    /// Real time since the last frame was drawn.
    pub seconds: f64,
    /// How far drawing is from the frame before (0) to the latest (1).
    pub blend: f64,
    /// The timeline's frame number.
    pub frame: u64,
    /// Rises with every edit, undo, reset and opened scene. With `frame`, it says if the world has changed.
    pub edit_count: u64,
    pub paused: bool,
    /// A recorded stretch is being played again. Any command ends that.
    pub replaying: bool,
    /// Keys go to this view: its world is the active one, and no field is being typed in.
    pub has_keys: bool,
    pub(super) requests: &'a mut Vec<Request<V::World>>,
}

pub(super) enum Request<W: World> {
    Edit(Edit<W>, Undo),
    Threw(BodyId),
    Pause(bool),
    Open(Box<Scene<W>>),
}

impl<V: View> Stage<'_, V> {
    pub fn lens(&self) -> Lens {
        self.camera.lens(self.rect)
    }

    /// Sends a command to the world. If it is refused, the user is told why.
    pub fn send(&mut self, command: <V::World as World>::Command, undo: Undo) {
        self.requests.push(Request::Edit(Edit::Command(command), undo));
    }

    pub fn set_stepping(&mut self, stepping: Stepping, undo: Undo) {
        self.requests.push(Request::Edit(Edit::Stepping(stepping), undo));
    }

    /// Notes that the user has thrown or dropped this body: it is recorded for plots, and the first hint goes.
    pub fn threw(&mut self, body: BodyId) {
        self.requests.push(Request::Threw(body));
    }

    /// Puts another scene in this one's place.
    pub fn open(&mut self, scene: Scene<V::World>) {
        self.requests.push(Request::Open(Box::new(scene)));
    }

    pub fn set_paused(&mut self, paused: bool) {
        self.requests.push(Request::Pause(paused));
    }
}
