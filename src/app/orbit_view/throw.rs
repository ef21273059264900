//! A throw that is being aimed: from a drag, from typed numbers, or by aim assist.

use egui::{Pos2, Ui};
use glam::DVec3;

use super::fan::{FAN_HALF_ANGLE, FAN_NAME, FAN_SIZE};
use super::units::Units;
use super::viewpoint::{Now, view_radius};
use super::{OrbitView, Stage, actions};
use crate::app::camera::Lens;
use crate::app::kit::widgets;
use crate::sim::orbit::{self, Command, NewBody, State};
use crate::sim::{BodyId, World};
use crate::timeline::Undo;

/// An arrow this many points long stands for a throw's natural speed.
const NATURAL_ARROW: f64 = 90.0;
/// A throw from a body starts this many of their two radii from its centre.
const CLEARANCE: f64 = 1.15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    Point(DVec3),
    Body(BodyId),
}

impl Origin {
    pub fn body(self) -> Option<BodyId> {
        if let Self::Body(id) = self { Some(id) } else { None }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Throw {
    pub origin: Origin,
    /// Relative to the body that it is thrown from, or else to the frame of the view.
    pub velocity: DVec3,
    /// Where it leaves a body, from its centre. With `None`, it leaves straight up.
    pub offset: Option<DVec3>,
    /// It waits in its panel for Launch, and doesn't go when the button is let go.
    pub is_planned: bool,
}

/// Where a throw is made from, as things stand.
#[derive(Clone, Copy)]
pub struct Site {
    pub base: State,
    /// The distance from `base` at which it starts.
    pub clearance: f64,
    /// The speed that one point of the arrow stands for.
    pub speed_per_point: f64,
}

/// Where the pointer is in the orbital plane, which is lifted to pass through `level`.
pub fn on_plane(lens: &Lens, pointer: Pos2, level: DVec3) -> Option<DVec3> {
    lens.ray(pointer).meet_plane(level, DVec3::Z)
}

impl Throw {
    pub fn from(origin: Origin, is_planned: bool) -> Self {
        Self { origin, velocity: DVec3::ZERO, offset: None, is_planned }
    }

    /// `None` if the body that it is thrown from is gone.
    pub fn site(&self, thing: &NewBody, now: &Now, stage: &Stage) -> Option<Site> {
        let (world, lens) = (stage.world, stage.lens());
        let gm = |mass| world.gravity_constant() * mass;
        let orbit_speed = |position: DVec3| {
            // Seen from afar, a point that happens to be near a planet is still thrown on the sun's scale.
            let fills_view =
                |id| world.sphere_of_influence(id).is_some_and(|sphere| 3.0 * sphere > view_radius(&lens));
            let primary =
                world.primary_at(position, 0.0).filter(|body| fills_view(body.id)).or(world.sun())?;
            Some((gm(primary.mass) / position.distance(primary.state.position).max(primary.radius)).sqrt())
        };
        let (base, clearance, natural_speed) = match self.origin {
            Origin::Point(at) => (State::new(at, now.pose.velocity_at(at)), 0.0, orbit_speed(at)),
            Origin::Body(id) => {
                let body = world.body(id)?;
                let touching = CLEARANCE * (body.radius + thing.radius);
                let clearance = if touching == 0.0 && body.mass > 0.0 {
                    8.0 * lens.point_size(body.state.position)
                } else {
                    touching
                };
                let escape_speed = (2.0 * gm(body.mass) / clearance).sqrt();
                let share_of_orbit = orbit_speed(body.state.position).map(|speed| 0.35 * speed);
                (body.state, clearance, Some(escape_speed.max(share_of_orbit.unwrap_or(0.0))))
            }
        };
        let across_in_four_seconds = view_radius(&lens) / (120.0 * world.stepping().frame_time());
        let natural_speed = natural_speed.filter(|speed| speed.is_normal()).unwrap_or(across_in_four_seconds);
        Some(Site { base, clearance, speed_per_point: natural_speed / NATURAL_ARROW })
    }

    /// The tip of its arrow, in the world.
    pub fn tip(&self, site: &Site, lens: &Lens) -> DVec3 {
        site.base.position + self.velocity * (lens.point_size(site.base.position) / site.speed_per_point)
    }

    pub fn aim_at(&mut self, pointer: Pos2, site: &Site, lens: &Lens) {
        let from = site.base.position;
        if let Some(tip) = on_plane(lens, pointer, from) {
            self.velocity = (tip - from) * (site.speed_per_point / lens.point_size(from));
            self.offset = None;
        }
    }

    pub fn body(&self, thing: NewBody, site: &Site) -> NewBody {
        let offset = self.offset.unwrap_or(self.velocity.normalize_or(DVec3::X) * site.clearance);
        NewBody { state: site.base + State::new(offset, self.velocity), ..thing }
    }
}

impl OrbitView {
    /// The throw's site, and the body that it would add.
    pub(super) fn aimed(&self, stage: &Stage) -> Option<(Site, NewBody)> {
        let (throw, thing) = (self.throw?, self.thing.make(stage));
        let site = throw.site(&thing, &self.vantage.now(stage), stage)?;
        Some((site, throw.body(thing, &site)))
    }

    pub(super) fn launch(&mut self, stage: &mut Stage) {
        if let Some((site, body)) = self.aimed(stage) {
            self.spawn(body, site.base.velocity, stage);
            if self.throw.is_some_and(|throw| throw.is_planned) {
                *stage.selected = Some(stage.world.next_id());
                stage.set_paused(false);
            }
        }
        self.drop_throw();
    }

    pub(super) fn drop_throw(&mut self) {
        (self.throw, self.assist) = (None, None);
    }

    /// Adds a body, or a fan about it. `base_velocity` is that of what it is thrown from.
    pub(super) fn spawn(&self, body: NewBody, base_velocity: DVec3, stage: &mut Stage) {
        stage.threw(stage.world.next_id());
        if self.throws_fans {
            let probes = orbit::fan(
                &NewBody { name: FAN_NAME.into(), ..body },
                base_velocity,
                FAN_HALF_ANGLE,
                FAN_SIZE,
            );
            stage.send(Command::Spawn(probes.into()), Undo::Step("Fan throw"));
        } else {
            stage.send(Command::spawn(body), Undo::Step("Throw"));
        }
    }

    /// Typed speed and direction, aim assist, and the button that launches.
    pub(super) fn throw_panel(&mut self, ui: &mut Ui, stage: &mut Stage) {
        let Some(throw) = &mut self.throw else { return };
        let from = match throw.origin {
            Origin::Body(id) => stage.world.body(id).map(|body| format!("Throw from {}", body.name)),
            Origin::Point(_) => None,
        };
        let is_closed = widgets::closable_heading(ui, from.as_deref().unwrap_or("Throw"));
        if let Some(velocity) = typed_velocity(ui, throw.velocity, Units::of(stage.world)) {
            throw.velocity = velocity;
            self.assist = None;
        }
        if self.assist.is_some() {
            ui.separator();
            self.assist_controls(ui, stage);
        }
        ui.horizontal(|ui| {
            self.action_button(ui, actions::LAUNCH, stage);
            self.action_button(ui, actions::ASSIST, stage);
        });
        if is_closed {
            self.drop_throw();
        }
    }
}

/// The velocity, if one of its fields was changed.
fn typed_velocity(ui: &mut Ui, velocity: DVec3, units: Units) -> Option<DVec3> {
    let unit = units.speed();
    let mut speed = velocity.length() / unit.size;
    let mut direction = velocity.y.atan2(velocity.x).to_degrees().rem_euclid(360.0);
    let mut climb = velocity.z.atan2(velocity.truncate().length()).to_degrees();
    let is_changed =
        widgets::number_field(
            ui,
            "Speed",
            &mut speed,
            0.0..=1e20,
            unit.name,
            "Relative to what it is thrown from, or to the view",
        ) | widgets::number_field(
            ui,
            "Direction",
            &mut direction,
            -360.0..=360.0,
            "°",
            "Anticlockwise from the x axis",
        ) | widgets::number_field(ui, "Climb", &mut climb, -90.0..=90.0, "°", "Up out of the orbital plane");
    let flat = glam::DVec2::from_angle(direction.to_radians()) * climb.to_radians().cos();
    // A speed of nothing would forget the direction.
    is_changed.then(|| flat.extend(climb.to_radians().sin()) * (speed * unit.size).max(1e-100))
}
