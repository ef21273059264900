//! What the mouse and the held keys do among the orbits.

use egui::{Key, Modifiers, Pos2};
use glam::DVec3;

use super::assist::is_steered;
use super::burns::Grip;
use super::shown::pick_dot;
use super::throw::{Origin, Throw, on_plane};
use super::{OrbitView, Stage};
use crate::app::pane::{Drag, Gesture};
use crate::sim::BodyId;
use crate::sim::orbit::{Command, DeltaV, State};
use crate::timeline::Undo;

/// Holding an arrow key for a second changes the velocity by this share of the orbital speed.
const THRUST_PER_SECOND: f64 = 0.2;
const FINE_THRUST: f64 = 0.05;
/// A press this many points from the tip of a planned throw's arrow takes it.
const TIP_RADIUS: f32 = 12.0;

/// What a press has landed on.
#[derive(Clone, Copy)]
pub enum Target {
    Grip(Grip),
    ArrowTip(Pos2),
    Body(BodyId),
    /// A name counts for a click, but a drag from it starts in empty space.
    Label(BodyId),
    /// The selected body's predicted path, at this time.
    Path(f64),
    Space,
}

impl OrbitView {
    pub(super) fn target_at(&self, pointer: Pos2, stage: &Stage) -> Target {
        let lens = stage.lens();
        let tip = self
            .throw
            .zip(self.aimed(stage))
            .and_then(|(throw, (site, _))| lens.project(throw.tip(&site, &lens)));
        let tip = tip.filter(|tip| tip.distance(pointer) <= TIP_RADIUS).map(Target::ArrowTip);
        tip.or_else(|| self.burns.grip_at(pointer).map(Target::Grip))
            .or_else(|| self.shown.pick_disc(pointer).map(Target::Body))
            .or_else(|| self.path_under(pointer, stage).map(|place| Target::Path(place.along)))
            .or_else(|| self.shown.pick(pointer).map(Target::Label))
            .unwrap_or(Target::Space)
    }

    pub(super) fn take_gesture(&mut self, gesture: Gesture, stage: &mut Stage) {
        match (gesture, self.pressed) {
            (Gesture::Press(pointer), _) => {
                let target = self.target_at(pointer, stage);
                if let Target::Grip(grip) = target {
                    self.take_grip(grip);
                }
                (self.pressed, self.is_dragging) = (Some(target), false);
            }
            (Gesture::Drag(drag), Some(target)) => self.drag(drag, target, stage),
            (Gesture::Release(_), Some(Target::Grip(_))) => {}
            (Gesture::Release(_), _) if self.throw.is_some_and(|throw| !throw.is_planned) => {
                self.launch(stage)
            }
            (Gesture::Click(pointer), Some(target)) => self.click(pointer, target, stage),
            (Gesture::Cancel, Some(Target::Grip(grip))) => self.drag_grip(grip, None, stage),
            (Gesture::Cancel, _) => self.drop_throw(),
            _ => {}
        }
        if matches!(gesture, Gesture::Release(_) | Gesture::Click(_) | Gesture::Cancel) {
            (self.pressed, self.is_dragging) = (None, false);
        }
    }

    fn drag(&mut self, drag: Drag, target: Target, stage: &mut Stage) {
        let (is_new, lens) = (!std::mem::replace(&mut self.is_dragging, true), stage.lens());
        let is_planned = self.plans_first || self.throw.is_some_and(|throw| throw.is_planned);
        // The arrow is as long as the drag, wherever on a body or a tip it was taken.
        let held = match target {
            Target::Grip(grip) => return self.drag_grip(grip, Some(drag), stage),
            Target::ArrowTip(tip) => Some(tip),
            Target::Body(id) => {
                if is_new {
                    self.throw = Some(Throw::from(Origin::Body(id), is_planned));
                }
                stage.world.body(id).and_then(|body| lens.project(body.state.position))
            }
            Target::Label(_) | Target::Path(_) | Target::Space => {
                if is_new {
                    self.throw =
                        self.point_at(drag.start, stage).map(|at| Throw::from(Origin::Point(at), is_planned));
                }
                None
            }
        };
        self.assist = None;
        if let Some(((site, _), throw)) = self.aimed(stage).zip(self.throw.as_mut()) {
            throw.aim_at(held.unwrap_or(drag.start) + (drag.aim - drag.start), &site, &lens);
        }
    }

    /// The point of the orbital plane under the pointer. The plane passes through the body that the view is on.
    fn point_at(&self, pointer: Pos2, stage: &Stage) -> Option<DVec3> {
        on_plane(&stage.lens(), pointer, self.vantage.now(stage).pose.origin.position)
    }

    fn click(&mut self, pointer: Pos2, target: Target, stage: &mut Stage) {
        let world = stage.world;
        match target {
            Target::Grip(_) | Target::ArrowTip(_) => {}
            Target::Path(time) => self.add_burn(time, stage),
            Target::Body(id) | Target::Label(id) => match (&mut self.assist, world.body(id)) {
                (Some(assist), Some(planet)) if assist.can_aim_at(world, id) => {
                    assist.choose_planet(world, &planet)
                }
                _ => (*stage.selected, self.burns.chosen) = (Some(id), None),
            },
            Target::Space if self.throw.is_some() => {}
            Target::Space => match pick_dot(&self.vantage.now(stage), &stage.lens(), pointer) {
                Some(id) => *stage.selected = Some(id),
                None => self.put_in_orbit(pointer, stage),
            },
        }
    }

    fn put_in_orbit(&mut self, pointer: Pos2, stage: &mut Stage) {
        let Some(position) = self.point_at(pointer, stage) else { return };
        let mut body = self.thing.make(stage);
        body.state = State::new(position, stage.world.circular_velocity(position, body.mass));
        let base = stage
            .world
            .primary_at(position, body.mass)
            .map(|primary| primary.state.velocity)
            .unwrap_or_default();
        if self.plans_first {
            let velocity = body.state.velocity - self.vantage.now(stage).pose.velocity_at(position);
            self.throw = Some(Throw { velocity, ..Throw::from(Origin::Point(position), true) });
        } else {
            self.spawn(body, base, stage);
        }
    }

    pub(super) fn read_held_keys(&mut self, stage: &mut Stage) {
        self.is_thrusting = false;
        if !stage.has_keys {
            return;
        }
        if self.throw.is_some()
            && stage.ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape))
        {
            self.drop_throw();
        }
        let (prograde, radial, is_fine) = stage.ctx.input(|input| {
            let lean = |more, less| f64::from(input.key_down(more)) - f64::from(input.key_down(less));
            (lean(Key::ArrowUp, Key::ArrowDown), lean(Key::ArrowRight, Key::ArrowLeft), input.modifiers.shift)
        });
        if (prograde, radial) != (0.0, 0.0) {
            let seconds = stage.seconds.min(0.1) * if is_fine { FINE_THRUST } else { 1.0 };
            self.thrust(DeltaV { prograde, radial, normal: 0.0 }, seconds, stage);
        }
    }

    /// Fires the selected probe's engine along `direction`, as if a key were held for so long.
    pub(super) fn thrust(&mut self, direction: DeltaV, seconds: f64, stage: &mut Stage) {
        let Some(body) = stage.selected.and_then(|id| stage.world.body(id)).filter(is_steered) else {
            return;
        };
        let Some(orbit) = stage.world.orbit_state(body.id) else { return };
        let gm =
            stage.world.primary(body.id).map_or(0.0, |primary| stage.world.gravity_constant() * primary.mass);
        let circular_speed = Some((gm / orbit.position.length()).sqrt()).filter(|speed| speed.is_normal());
        let amount = THRUST_PER_SECOND * seconds * circular_speed.unwrap_or(orbit.velocity.length());
        let delta_v =
            DeltaV { prograde: direction.prograde * amount, radial: direction.radial * amount, normal: 0.0 };
        stage.send(Command::Thrust(body.id, delta_v), Undo::Merge("Thrust"));
        self.is_thrusting = true;
    }

    pub(super) fn mouse_hint(&self, stage: &Stage) -> String {
        let noun = if self.throws_fans { "fan of probes" } else { self.thing.noun() };
        let name = |id| stage.world.body(id).map_or("it", |body| body.name);
        let target = self.pressed.or(stage.hover.map(|pointer| self.target_at(pointer, stage)));
        match (target, self.throw) {
            (Some(Target::Grip(grip)), _) => grip.hint(),
            (_, Some(throw)) if self.is_dragging => {
                format!(
                    "Let go to {} · Shift: fine aim · Esc: cancel",
                    if throw.is_planned { "set the numbers" } else { "throw" }
                )
            }
            (Some(Target::Body(id) | Target::Label(id)), _)
                if self.assist.as_ref().is_some_and(|assist| assist.can_aim_at(stage.world, id)) =>
            {
                format!("Click to aim at {}", name(id))
            }
            (_, Some(_)) => "Drag the arrow's tip, or type · Enter: launch · Esc: cancel".into(),
            (Some(Target::Body(id)), _) => {
                format!("Click to select {} · Drag to launch a {noun} from it", name(id))
            }
            (Some(Target::Label(id)), _) => format!("Click to select {}", name(id)),
            (Some(Target::Path(_)), _) => "Click to put a burn here".into(),
            _ => format!("Drag to fling a {noun} · Click to put one in orbit"),
        }
    }
}
