//! Finding room for a body, and noticing that one has left.

use glam::{DQuat, DVec3};
use rapier3d::parry::query::intersection_test;

use super::collider::{self, narrowed};
use super::{Body, Design, Event, Liquid, NewBody, Setting, Start, TankWorld};
use crate::sim::{BodyId, Refusal};

const SIDES: [DVec3; 4] = [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z];
/// In degrees.
const STARTING_HEEL: f64 = 3.0;
/// A body this many times the tank's longest side away from it has left.
const STRAY_DISTANCE: f64 = 4.0;

impl TankWorld {
    /// A tank that suits a body's size, with the body about to float in it.
    pub fn suited_to(name: &str, design: Design, liquid: Liquid) -> Result<Self, Refusal> {
        let size = design.size();
        let longest = size.max_element().max(0.005);
        let depth = (1.3 * size.y).max(0.7 * longest);
        let tank = DVec3::new(
            2.6 * longest,
            depth + (1.3 * size.y).max(0.4 * longest),
            (1.6 * longest).max(1.8 * size.z),
        );
        let setting = Setting { liquids: vec![Liquid { depth, ..liquid }], ..Setting::of_water(tank, depth) };
        // It starts nearly as deep as it will float, since a ship doesn't survive being dropped.
        let mut new = NewBody::new(name, design, DVec3::ZERO);
        new.pose.position.y = depth - floating_offset(&new.design, liquid.density);
        // A slight heel lets a model that can only just balance upright roll over, as it would in a bath.
        new.pose.rotation = DQuat::from_rotation_x(STARTING_HEEL.to_radians());
        Self::start(Start::new(setting, vec![new])).map_err(|error| error.refusal)
    }

    /// Moves a body the least way clear of the glass and the ground, and then up until it overlaps nothing.
    pub(super) fn make_room(&self, body: &mut Body) {
        let gap = 0.002 * body.build.girth;
        body.pose.position.y += (gap - body.extreme(DVec3::Y)).max(0.0);
        if body.extreme(DVec3::Y) < self.setting.size.y {
            body.pose.position += self.shift_off_glass(body, gap);
        }
        let mut rise = 0.01 * body.build.girth;
        // The rise grows so fast that this clears any tank and any pile.
        for _ in 0..200 {
            if !self.touches_glass(body) && !self.touches_a_body(body) {
                break;
            }
            body.pose.position.y += rise;
            rise *= 1.2;
        }
        body.previous_pose = body.pose;
    }

    fn shift_off_glass(&self, body: &Body, gap: f64) -> DVec3 {
        let half = |side: DVec3| self.setting.size.dot(side.abs()) / 2.0;
        if self.setting.is_over_floor(body.centre_of_mass()) {
            return SIDES
                .iter()
                .map(|&inward| inward * (gap - half(inward) - body.extreme(inward)).max(0.0))
                .sum();
        }
        let outside = self.setting.glass_thickness() + gap;
        let shifts =
            SIDES.map(|outward| outward * (half(outward) + outside - body.extreme(outward)).max(0.0));
        shifts.into_iter().min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default()
    }

    pub(super) fn touches_glass(&self, body: &Body) -> bool {
        let mut panes =
            collider::surroundings(&self.setting).filter(|(_, shape)| shape.as_halfspace().is_none());
        panes.any(|(pose, pane)| {
            intersection_test(&pose, &*pane, &narrowed(body.pose), &*body.build.collider)
                .is_ok_and(|found| found.intersecting)
        })
    }

    pub(super) fn touches_a_body(&self, body: &Body) -> bool {
        let (centre, pose) = (body.centre_of_mass(), narrowed(body.pose));
        self.bodies.iter().any(|other| {
            other.id != body.id
                && other.centre_of_mass().distance(centre) < other.reach() + body.reach()
                && intersection_test(
                    &narrowed(other.pose),
                    &*other.build.collider,
                    &pose,
                    &*body.build.collider,
                )
                .is_ok_and(|found| found.intersecting)
        })
    }

    /// After a change of size, keeps what was in the tank in it, and frees what the glass now runs through.
    pub(super) fn refit_bodies(&mut self, before: &Setting) {
        let half = self.setting.size / 2.0 * 0.999;
        for index in 0..self.bodies.len() {
            let centre = self.bodies[index].centre_of_mass();
            let left_out = before.is_over_floor(centre) && !self.setting.is_over_floor(centre);
            if left_out || self.touches_glass(&self.bodies[index]) {
                let mut body = self.bodies[index].clone();
                if left_out {
                    body.pose.position +=
                        (centre * self.setting.size / before.size).clamp(-half, half).with_y(centre.y)
                            - centre;
                }
                self.make_room(&mut body);
                self.bodies[index] = body;
            }
        }
    }

    pub(super) fn sweep_strays(&mut self, events: &mut Vec<Event>) {
        let Setting { size, gravity, air, .. } = self.setting;
        let has_left = |body: &&Body| {
            let (at, far) = (body.centre_of_mass(), STRAY_DISTANCE * size.max_element() + body.reach());
            let never_falls = body.velocity().y > 0.0 && (gravity == 0.0 || body.density() < air.density);
            let is_held = self.grip.is_some_and(|grip| grip.body == body.id);
            !is_held && (at.with_y(0.0).length() > far || at.y > far && never_falls)
        };
        let strays: Vec<(BodyId, String)> =
            self.bodies.iter().filter(has_left).map(|body| (body.id, body.name().to_owned())).collect();
        for (body, name) in strays {
            self.ghosts.take_if(|ghosts| ghosts.delete(body).is_err());
            if self.delete(body).is_ok() {
                events.push(Event::Left { body, name });
            }
        }
    }
}

/// The height within an upright design at which it displaces its own mass; its foot if it sinks.
fn floating_offset(design: &Design, density: f64) -> f64 {
    let displaced = |height: f64| -> f64 {
        let plane = crate::geometry::Plane::level(height);
        let wet = |part: &super::Part| {
            part.shape.cut_enclosed(plane.to_local(part.pose.rotation, part.pose.position))
        };
        design.parts.iter().map(|part| wet(part).volume * density).sum()
    };
    let (mut low, mut high) = (design.lowest(DVec3::Y), -design.lowest(DVec3::NEG_Y));
    if displaced(high) < design.mass() {
        return low;
    }
    for _ in 0..20 {
        let middle = (low + high) / 2.0;
        (low, high) = if displaced(middle) < design.mass() { (middle, high) } else { (low, middle) };
    }
    low
}
