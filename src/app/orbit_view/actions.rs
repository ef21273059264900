//! The orbit view's menu.

use egui::{Key, Modifiers, Ui};
use egui_phosphor::regular as icon;

use super::assist::{Assist, is_steered};
use super::palette::Thing;
use super::throw::{Origin, Throw};
use super::viewpoint::natural_frame;
use super::{OrbitView, Stage, lab};
use crate::app::kit::binding::{Binding, Standing};
use crate::sim::World;
use crate::sim::orbit::{Command, DeltaV, Frame};
use crate::timeline::Undo;

/// A tap on an arrow key, or its menu entry, thrusts for this long.
const NUDGE_SECONDS: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    ViewFromSun,
    Follow,
    CoRotate,
    Visit,
    Fan,
    PlanFirst,
    PlanThrow,
    Assist,
    Launch,
    AddBurn,
    Thrust { prograde: f64, radial: f64 },
    LookAhead(i32),
    Arrows,
    OrbitLines,
    Lab,
    RealSystem,
    ClearProbes,
}

pub const FROM_SUN: Binding<Action> = Binding::new(
    Action::ViewFromSun,
    icon::SUN,
    "View from the sun",
    "Draw trails and paths as the sun sees them",
)
.key(Key::S);
pub const FOLLOW: Binding<Action> = Binding::new(
    Action::Follow,
    icon::EYE,
    "View from this body",
    "Follow it, and draw every path as it sees them",
)
.key(Key::F);
pub const CO_ROTATE: Binding<Action> = Binding::new(
    Action::CoRotate,
    icon::ARROWS_CLOCKWISE,
    "Turn with this body",
    "Turn the view with its orbit, and show its Lagrange points",
)
.key(Key::C);
pub const VISIT: Binding<Action> =
    Binding::new(Action::Visit, icon::MAGNIFYING_GLASS_PLUS, "Zoom to this body", "Fly the camera up to it")
        .key(Key::Z);
pub const FAN: Binding<Action> = Binding::new(
    Action::Fan,
    icon::BROADCAST,
    "Fan throw",
    "throw 240 nearly equal probes, coloured by the energy gained",
)
.key(Key::N);
pub const PLAN_FIRST: Binding<Action> = Binding::new(
    Action::PlanFirst,
    icon::KEYBOARD,
    "Plan before launch",
    "hold each throw, to type its numbers or have it aimed",
)
.chord(Modifiers::SHIFT, Key::T);
pub const PLAN_THROW: Binding<Action> = Binding::new(
    Action::PlanThrow,
    icon::KEYBOARD,
    "Type a throw",
    "Throw from the selected body, with a typed speed and direction",
)
.key(Key::T);
pub const ASSIST: Binding<Action> = Binding::new(
    Action::Assist,
    icon::CROSSHAIR,
    "Aim assist",
    "Solve the throw or burn for a chosen pass of a planet",
)
.key(Key::A);
pub const LAUNCH: Binding<Action> =
    Binding::new(Action::Launch, icon::ROCKET_LAUNCH, "Launch", "Make the planned throw").key(Key::Enter);
pub const ADD_BURN: Binding<Action> = Binding::new(
    Action::AddBurn,
    icon::FLAME,
    "Add a burn",
    "Put a burn on its path; you can also click the path",
)
.key(Key::B);
pub const ARROWS: Binding<Action> = Binding::new(
    Action::Arrows,
    icon::ARROW_UP_RIGHT,
    "Arrows",
    "Show the selected body's velocity, gravity and centrifugal force",
)
.key(Key::V);
pub const LAB: Binding<Action> = Binding::new(
    Action::Lab,
    icon::GHOST,
    "Substep lab",
    "ghosts flown by the classic loop at several substep counts",
)
.key(Key::L);

const fn thrust(
    prograde: f64,
    radial: f64,
    symbol: &'static str,
    name: &'static str,
    key: Key,
) -> Binding<Action> {
    Binding::new(
        Action::Thrust { prograde, radial },
        symbol,
        name,
        "Hold the key to thrust the selected probe; Shift is gentle",
    )
    .key(key)
}

pub const MENU: &[&[Binding<Action>]] = &[
    &[
        Binding::new(
            Action::RealSystem,
            icon::GLOBE_HEMISPHERE_WEST,
            "The real solar system",
            "Open it at today's date, or any other",
        )
        .key(Key::D),
        LAB,
        Binding::new(
            Action::ClearProbes,
            icon::BROOM,
            "Clear the probes",
            "Remove every body that has no mass",
        )
        .chord(Modifiers::SHIFT, Key::Delete),
    ],
    &[FROM_SUN, FOLLOW, CO_ROTATE, VISIT],
    &[FAN, PLAN_FIRST, PLAN_THROW, ASSIST, LAUNCH, ADD_BURN],
    &[
        thrust(1.0, 0.0, icon::ARROW_UP, "Thrust forward", Key::ArrowUp),
        thrust(-1.0, 0.0, icon::ARROW_DOWN, "Thrust backward", Key::ArrowDown),
        thrust(0.0, -1.0, icon::ARROW_LEFT, "Thrust inward", Key::ArrowLeft),
        thrust(0.0, 1.0, icon::ARROW_RIGHT, "Thrust outward", Key::ArrowRight),
    ],
    &[
        Binding::new(Action::LookAhead(1), icon::PATH, "Look further ahead", "Double the predicted path")
            .key(Key::PageUp),
        Binding::new(Action::LookAhead(-1), icon::PATH, "Look less far ahead", "Halve the predicted path")
            .key(Key::PageDown),
        ARROWS,
        Binding::new(
            Action::OrbitLines,
            icon::CIRCLE_DASHED,
            "Orbit lines",
            "Show the orbit that each planet is on",
        )
        .key(Key::O),
    ],
];

impl OrbitView {
    pub(super) fn action_standing(&self, action: Action, stage: &Stage) -> Standing {
        let world = stage.world;
        let body = stage.selected.and_then(|id| world.body(id));
        let frame_standing = |frame: Option<Frame>| {
            frame.map_or(Standing::Unavailable, |frame| Standing::on_if(frame == self.vantage.frame))
        };
        match action {
            Action::ViewFromSun => frame_standing(Some(natural_frame(world))),
            Action::Follow => frame_standing(body.map(|body| Frame::Centred(body.id))),
            Action::CoRotate => frame_standing(body.and_then(|body| Frame::co_rotating(world, body.id))),
            Action::Visit | Action::PlanThrow => Standing::ready_if(body.is_some()),
            Action::Fan => Standing::on_if(self.throws_fans),
            Action::PlanFirst => Standing::on_if(self.plans_first),
            Action::Assist if self.assist.is_some() => Standing::On,
            Action::Assist => Standing::ready_if(self.throw.is_some() || body.is_some()),
            Action::Launch => Standing::ready_if(
                self.throw.is_some() && !self.assist.as_ref().is_some_and(Assist::is_solving),
            ),
            Action::AddBurn => Standing::ready_if(body.is_some_and(|body| !body.fixed)),
            Action::Thrust { .. } => Standing::ready_if(body.as_ref().is_some_and(is_steered)),
            Action::Arrows => Standing::on_if(stage.preferences.arrows),
            Action::OrbitLines => Standing::on_if(stage.preferences.orbit_lines),
            Action::Lab => Standing::on_if(!world.ghost_substeps().is_empty()),
            Action::ClearProbes => Standing::ready_if(world.probes().next().is_some()),
            Action::LookAhead(_) | Action::RealSystem => Standing::Ready,
        }
    }

    pub(super) fn take_action(&mut self, action: Action, stage: &mut Stage) {
        let (world, was_on) = (stage.world, self.action_standing(action, stage) == Standing::On);
        let body = stage.selected.and_then(|id| world.body(id));
        match (action, body) {
            (Action::Follow, Some(body)) if !was_on => self.vantage.choose(Frame::Centred(body.id), stage),
            (Action::CoRotate, Some(body)) if !was_on => {
                self.vantage.choose(Frame::co_rotating(world, body.id).unwrap_or_default(), stage)
            }
            (Action::ViewFromSun | Action::Follow | Action::CoRotate, _) => {
                self.vantage.choose(natural_frame(world), stage)
            }
            (Action::Visit, Some(body)) => self.vantage.visit(&body, stage),
            (Action::Fan, _) => (self.throws_fans, self.thing) = (!was_on, Thing::Probe),
            (Action::PlanFirst, _) => self.plans_first = !was_on,
            (Action::PlanThrow, Some(_)) => self.plan_throw(stage),
            (Action::Assist, _) if was_on => self.assist = None,
            (Action::Assist, _) => self.start_assist(stage),
            (Action::Launch, _) => self.launch(stage),
            (Action::AddBurn, Some(_)) => {
                let (start, end) = (world.time(), self.predicted_line.last().map(|vertex| vertex.along));
                self.add_burn(
                    end.map_or(start + 60.0 * world.stepping().frame_time(), |end| {
                        start + 0.12 * (end - start)
                    }),
                    stage,
                );
            }
            (Action::Thrust { prograde, radial }, _) => {
                self.thrust(DeltaV { prograde, radial, normal: 0.0 }, NUDGE_SECONDS, stage)
            }
            (Action::LookAhead(doublings), _) => stage.preferences.look_further(doublings),
            (Action::Arrows, _) => stage.preferences.arrows = !was_on,
            (Action::OrbitLines, _) => stage.preferences.orbit_lines = !was_on,
            (Action::Lab, _) => {
                lab::show_ghosts(if was_on { Vec::new() } else { lab::USUAL_COUNTS.into() }, stage)
            }
            (Action::RealSystem, _) => self.open_real_system(None, stage),
            (Action::ClearProbes, _) => stage.send(Command::DeleteProbes, Undo::Step("Clear the probes")),
            (Action::Visit | Action::PlanThrow | Action::AddBurn, None) => {}
        }
    }

    pub(super) fn action_button(&mut self, ui: &mut Ui, binding: Binding<Action>, stage: &mut Stage) {
        if let Some(action) = binding.button(ui, self.action_standing(binding.action, stage)) {
            self.take_action(action, stage);
        }
    }

    /// Plans a throw from the selected body, along its motion and fast enough to leave it.
    fn plan_throw(&mut self, stage: &mut Stage) {
        let Some(id) = stage.selected.take() else { return };
        self.throw = Some(Throw::from(Origin::Body(id), true));
        self.assist = None;
        let forward = DeltaV::axes(stage.world.orbit_state(id).unwrap_or_default()).x_axis;
        if let Some(((site, _), throw)) = self.aimed(stage).zip(self.throw.as_mut()) {
            throw.velocity = forward * (100.0 * site.speed_per_point);
        }
    }

    fn start_assist(&mut self, stage: &mut Stage) {
        let burner = stage
            .selected
            .filter(|id| self.throw.is_none() && stage.world.body(*id).as_ref().is_some_and(is_steered));
        if burner.is_none() && self.throw.is_none() {
            self.plan_throw(stage);
        }
        let thrower = self.throw.as_mut().and_then(|throw| {
            (throw.is_planned, self.thing) = (true, Thing::Probe);
            throw.origin.body()
        });
        self.assist = Assist::new(stage.world, burner.or(thrower), burner);
        if self.assist.is_none() {
            stage.notices.tell("There is no planet to swing past.");
        }
    }
}
