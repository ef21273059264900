//! A hand that holds a body: a critically damped spring on its position and its rotation, taken implicitly.

use glam::{DMat3, DQuat, DVec3};

use super::inertia::Impedance;
use super::pose::Twist;
use super::{Body, STANDARD_GRAVITY, Setting};
use crate::sim::BodyId;

/// The spring's angular frequency, a second.
const FREQUENCY: f64 = 40.0;
/// The hardest that the hand presses a body against another, in units of the heft's weight.
const MOST_PRESSURE: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grip {
    pub body: BodyId,
    /// The point that is held, within the body.
    pub local: DVec3,
    /// Where the hand is, and the rotation that it keeps the body in.
    pub target: DVec3,
    pub rotation: DQuat,
}

impl Grip {
    /// The spring's impulse in a step of `time`, and its resistance to the motion in that step.
    pub(super) fn spring(&self, body: &Body, setting: &Setting, time: f64) -> (Twist, Impedance) {
        // Strong enough to push the body under, or to lift it full of liquid.
        let densest = setting.liquids.first().map_or(setting.air.density, |liquid| liquid.density);
        let heft = body.mass() + densest * body.build.enclosed_volume;
        let heft_inertia = heft * body.build.reach.powi(2) / 2.0;

        let wanted = self.target + self.rotation * (body.build.centre - self.local);
        let mut stretch = within_bounds(wanted, body, setting) - body.centre_of_mass();
        stretch = stretch.clamp_length_max(0.3 * setting.size.max_element() + body.build.reach);
        let mut turn = self.rotation * body.pose.rotation.conjugate();
        turn = if turn.w < 0.0 { -turn } else { turn };
        let mut twist = turn.to_scaled_axis();

        // Against a contact, the hand pulls no harder than it takes to keep its speed, and a little more.
        let most = MOST_PRESSURE * setting.gravity.max(STANDARD_GRAVITY) / (FREQUENCY * FREQUENCY);
        for (strain, reaction, velocity, most) in [
            (&mut stretch, body.contact.linear, body.motion.linear, most),
            (&mut twist, body.contact.angular, body.motion.angular, 2.0 * most / body.build.reach),
        ] {
            let into = -reaction.normalize_or_zero();
            let allowed = most + velocity.dot(into).max(0.0) * (2.0 / FREQUENCY + time);
            *strain *= allowed / strain.dot(into).max(allowed);
        }

        let stiffness = FREQUENCY * FREQUENCY * time;
        let resistance = 2.0 * FREQUENCY * time + stiffness * time;
        (
            Twist { linear: stretch * heft, angular: twist * heft_inertia } * stiffness,
            Impedance::rigid(
                heft * resistance,
                DMat3::from_diagonal(DVec3::splat(heft_inertia * resistance)),
            ),
        )
    }
}

/// The nearest place for the centre of mass that doesn't press the body into the ground or the glass.
fn within_bounds(mut wanted: DVec3, body: &Body, setting: &Setting) -> DVec3 {
    let centre = body.centre_of_mass();
    wanted.y = wanted.y.max(centre.y - body.extreme(DVec3::Y));
    if setting.is_over_floor(centre) && body.extreme(DVec3::Y) < setting.size.y {
        for inward in [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z] {
            let gap = body.extreme(inward) + setting.size.dot(inward.abs()) / 2.0;
            wanted += inward * (-(wanted - centre).dot(inward) - gap.max(0.0)).max(0.0);
        }
    }
    wanted
}
