//! The commands that both worlds have: time, speed, substeps, undo and the like.

use std::ops::RangeInclusive;

use egui::{Context, Key, Modifiers, Ui};
use egui_phosphor::regular as icon;

use super::{Pane, View};
use crate::app::kit::binding::{self, Binding, Standing};
use crate::sim::{MAX_SUBSTEPS, Method, World};
use crate::timeline::{Direction, Edit, FRAME_RATE, Undo};

/// The speeds at which whole frames are stepped more or less often.
const FRAME_SPEEDS: RangeInclusive<f64> = 1.0 / 16.0..=16.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Undo,
    Redo,
    Delete,
    Deselect,
    Pause,
    Step,
    Back,
    Reset,
    Slower,
    Faster,
    FewerSubsteps,
    MoreSubsteps,
    SwitchMethod,
    Plots,
    Home,
}

/// The shared commands, by the menu that they are in.
pub struct Controls {
    pub edit: &'static [Binding<Control>],
    pub time: &'static [Binding<Control>],
    pub view: &'static [Binding<Control>],
}

const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);
pub(super) const PAUSE: Binding<Control> =
    Binding::new(Control::Pause, icon::PAUSE, "Pause", "Pause or play this world").key(Key::K);
pub(super) const STEP: Binding<Control> =
    Binding::new(Control::Step, icon::SKIP_FORWARD, "One frame", "Pause, and step one frame")
        .key(Key::Period);
pub(super) const RESET: Binding<Control> = Binding::new(
    Control::Reset,
    icon::ARROW_COUNTER_CLOCKWISE,
    "Reset",
    "Start the scene again; this can be undone",
)
.key(Key::R);
pub(super) const FEWER: Binding<Control> =
    Binding::new(Control::FewerSubsteps, icon::MINUS, "Fewer substeps", "Halve the substeps").key(Key::Minus);
pub(super) const MORE: Binding<Control> =
    Binding::new(Control::MoreSubsteps, icon::PLUS, "More substeps", "Double the substeps").key(Key::Equals);
pub(super) const PLOTS: Binding<Control> =
    Binding::new(Control::Plots, icon::CHART_LINE, "Plots", "Plot the selected body over time").key(Key::P);
pub(super) const DELETE: Binding<Control> =
    Binding::new(Control::Delete, icon::TRASH, "Delete", "Remove the selected body").key(Key::Delete);
/// Second keys for commands whose first is missing on some keyboards or unusual on some systems.
const ALTERNATIVES: [Binding<Control>; 2] =
    [DELETE.key(Key::Backspace), Binding::new(Control::Redo, "", "", "").chord(Modifiers::COMMAND, Key::Y)];

pub const CONTROLS: Controls = Controls {
    edit: &[
        Binding::new(
            Control::Undo,
            icon::ARROW_U_UP_LEFT,
            "Undo",
            "Go back to the moment before the last edit",
        )
        .chord(Modifiers::COMMAND, Key::Z),
        Binding::new(Control::Redo, icon::ARROW_U_UP_RIGHT, "Redo", "Take back the undo")
            .chord(CTRL_SHIFT, Key::Z),
        DELETE,
        Binding::new(Control::Deselect, icon::SELECTION_SLASH, "Deselect", "Select nothing").key(Key::Escape),
    ],
    time: &[
        PAUSE,
        STEP,
        Binding::new(Control::Back, icon::REWIND, "Back a second", "Rewind by a second of play")
            .key(Key::Comma),
        RESET,
        Binding::new(Control::Slower, icon::CARET_DOUBLE_LEFT, "Slower", "Halve the speed")
            .key(Key::OpenBracket),
        Binding::new(Control::Faster, icon::CARET_DOUBLE_RIGHT, "Faster", "Double the speed")
            .key(Key::CloseBracket),
        FEWER,
        MORE,
        Binding::new(Control::SwitchMethod, icon::SWAP, "Classic method", "Step by the textbook game loop")
            .key(Key::M),
    ],
    view: &[
        PLOTS,
        Binding::new(Control::Home, icon::HOUSE, "Reset camera", "Show the whole scene again").key(Key::Home),
    ],
};

impl Controls {
    pub fn all(&self) -> impl Iterator<Item = &'static Binding<Control>> + Clone {
        self.edit.iter().chain(self.time).chain(self.view)
    }
}

impl<V: View> Pane<V> {
    pub fn standing(&self, control: Control) -> Standing {
        let stepping = self.world().stepping();
        match control {
            Control::Undo => Standing::ready_if(self.timeline.undo_label(Direction::Undo).is_some()),
            Control::Redo => Standing::ready_if(self.timeline.undo_label(Direction::Redo).is_some()),
            Control::Delete | Control::Deselect => Standing::ready_if(self.selected.is_some()),
            Control::Pause => Standing::on_if(self.timeline.paused),
            Control::FewerSubsteps => Standing::ready_if(stepping.substeps() > 1),
            Control::MoreSubsteps => Standing::ready_if(stepping.substeps() < MAX_SUBSTEPS),
            Control::SwitchMethod => Standing::on_if(stepping.method() == Method::Classic),
            Control::Plots => Standing::on_if(self.plots.is_open),
            Control::Step
            | Control::Back
            | Control::Reset
            | Control::Slower
            | Control::Faster
            | Control::Home => Standing::Ready,
        }
    }

    pub fn control(&mut self, ctx: &Context, control: Control) {
        let stepping = self.world().stepping();
        if matches!(control, Control::Undo | Control::Redo | Control::Back | Control::Reset) {
            self.cancel_gesture(ctx);
        }
        match control {
            Control::Undo => self.take_back(Direction::Undo, "Undone"),
            Control::Redo => self.take_back(Direction::Redo, "Redone"),
            Control::Delete => {
                if let Some(body) = self.selected {
                    self.on_stage(ctx, |_, stage| stage.send(V::delete_command(body), Undo::Step("Delete")));
                }
            }
            Control::Deselect => self.selected = None,
            Control::Pause => self.timeline.paused ^= true,
            Control::Step => {
                self.timeline.paused = true;
                self.play(|timeline, watch| timeline.step_frame(watch));
            }
            Control::Back => {
                let from = self.timeline.seeking().unwrap_or(self.timeline.frame());
                self.timeline.seek(from.saturating_sub((FRAME_RATE * self.timeline.speed).ceil() as u64));
            }
            Control::Reset => {
                let speed = self.speed();
                self.timeline.reset();
                self.set_speed(speed);
            }
            Control::Slower => self.set_speed(self.speed() / 2.0),
            Control::Faster => self.set_speed(self.speed() * 2.0),
            Control::FewerSubsteps => self.choose_stepping(ctx, stepping.method(), stepping.substeps() / 2),
            Control::MoreSubsteps => self.choose_stepping(ctx, stepping.method(), stepping.substeps() * 2),
            Control::SwitchMethod => {
                let other =
                    if stepping.method() == Method::Classic { Method::Accurate } else { Method::Classic };
                self.choose_stepping(ctx, other, stepping.substeps());
            }
            Control::Plots => self.plots.is_open ^= true,
            Control::Home => self.go_home(ctx),
        }
        self.catch_up_with_world(ctx);
        ctx.request_repaint();
    }

    /// Acts on the keys of the shared commands and of the view's own.
    pub fn read_keys(&mut self, ctx: &Context) {
        // While the button is down or nothing is selected, Esc is left to the gesture and the view.
        let can_deselect = self.selected.is_some() && !self.recogniser.is_held();
        let is_free = |binding: &&Binding<Control>| binding.action != Control::Deselect || can_deselect;
        for control in binding::pressed(ctx, CONTROLS.all().chain(&ALTERNATIVES).filter(is_free)) {
            self.control(ctx, control);
        }
        for action in binding::pressed(ctx, V::MENU.iter().copied().flatten()) {
            self.on_stage(ctx, |view, stage| {
                if view.standing(action, stage) != Standing::Unavailable {
                    view.perform(action, stage);
                }
            });
        }
    }

    /// Lists the view's own commands.
    pub fn view_menu(&mut self, ui: &mut Ui) {
        for (index, group) in V::MENU.iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            for binding in *group {
                self.on_stage(&ui.ctx().clone(), |view, stage| {
                    if let Some(action) = binding.menu_item(ui, view.standing(binding.action, stage)) {
                        view.perform(action, stage);
                    }
                });
            }
        }
    }

    fn take_back(&mut self, direction: Direction, done: &str) {
        if let Some(label) = self.timeline.undo_label(direction) {
            self.timeline.take_back(direction);
            self.notices.tell(format_args!("{done}: {label}"));
        }
    }

    pub(super) fn choose_stepping(&mut self, ctx: &Context, method: Method, substeps: u32) {
        let (old, speed) = (self.world().stepping(), self.speed());
        if let Ok(new) = old.with(Some(method), Some(substeps.clamp(1, MAX_SUBSTEPS)), None)
            && new != old
        {
            self.on_stage(ctx, |_, stage| stage.set_stepping(new, Undo::Merge("Method and substeps")));
            self.set_speed(speed);
            self.on_stage(ctx, V::stepping_changed);
        }
    }

    fn normal_frame_time(&self) -> f64 {
        self.timeline.start().world.stepping().frame_time()
    }

    /// The speed, as a multiple of the scene's own.
    pub(super) fn speed(&self) -> f64 {
        self.timeline.speed * self.world().stepping().frame_time() / self.normal_frame_time()
    }

    pub(super) fn speed_range(&self) -> RangeInclusive<f64> {
        let normal = self.normal_frame_time();
        V::warp_range(self.world(), normal)
            .map_or(FRAME_SPEEDS, |range| range.start() / normal..=range.end() / normal)
    }

    pub(super) fn set_speed(&mut self, speed: f64) {
        let (range, normal) = (self.speed_range(), self.normal_frame_time());
        let speed = speed.max(*range.start()).min(*range.end());
        let stretch = if V::warp_range(self.world(), normal).is_some() { speed } else { 1.0 };
        self.timeline.speed = speed / stretch;
        let old = self.world().stepping();
        if let Ok(new) = old.with(None, None, Some(normal * stretch))
            && new != old
            && let Err(refusal) = self.timeline.edit(Edit::Stepping(new), Undo::Skip)
        {
            self.notices.tell(refusal);
        }
    }
}
