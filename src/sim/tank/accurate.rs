//! The accurate method's buoyancy, and the entry into a liquid.
//!
//! A part's elements all lie in one fitted plane, so the sum of their exact cuts is the cut of the part,
//! which is taken at once. Drag and added mass are then shared out among the elements.

use std::f64::consts::PI;

use glam::DVec3;

use super::bath::Placement;
use super::drag::ADDED_MASS;
use super::inertia::Mobility;
use super::limits::MAX_LAYERS;
use super::motion::Loads;
use super::pose::Twist;
use super::{Body, STANDARD_GRAVITY, Setting};
use crate::geometry::{Cut, Moments};

/// The longest substep, in seconds. Longer ones are divided.
pub const LONGEST_STEP: f64 = 1.0 / 60.0;

impl Body {
    /// The time constant of the damping at surfaces. It is at least two steps, which makes the buoyant
    /// spring stable for any body, and grows with a body's period of bobbing.
    pub(super) fn settling_time(&self) -> f64 {
        (0.3 * (self.build.girth / STANDARD_GRAVITY).sqrt()).max(2.0 * LONGEST_STEP)
    }

    pub(super) fn accurate_loads(&mut self, setting: &Setting) -> Loads {
        let mut loads = Loads::default();
        for part in 0..self.immersions.len() {
            let place = self.placement(part, self.pose);
            let wet_shares = self.add_buoyancy(part, &place, setting, &mut loads);
            self.add_resistance(part, &place, wet_shares, setting.air.fluid(), &mut loads);
            self.add_held_liquid(part, &place, setting, &mut loads);
        }
        let crowding = self.immersions.iter().map(|immersion| immersion.bath.crowding).fold(1.0, f64::max);
        // Liquid that a descending waterplane newly wets has to be brought up to its speed.
        let entry = ADDED_MASS * descent(self.motion, &loads.displaced).max(0.0);
        loads.surface_damping = self.settling_time() * crowding * setting.gravity + entry;
        loads
    }

    /// Returns the share of the part that lies below each of its surfaces.
    fn add_buoyancy(
        &mut self,
        part: usize,
        place: &Placement,
        setting: &Setting,
        loads: &mut Loads,
    ) -> [f64; MAX_LAYERS] {
        let shape = &self.parts()[part].shape;
        let in_air = DVec3::Y * (setting.air.density * setting.gravity * shape.volume());
        loads.lift(place.arm + place.turn * shape.weighing().centre(), in_air);
        let awash = self.holds_of(part).iter().filter(|hold| hold.awash);
        let whole =
            shape.enclosed_volume() - awash.map(|hold| hold.hollow(self.design()).volume()).sum::<f64>();

        let (mut wet_shares, centre) = ([0.0; MAX_LAYERS], self.centre_of_mass());
        for (index, share) in wet_shares.iter_mut().enumerate() {
            let Some(&surface) = self.immersions[part].bath.surfaces().get(index) else { break };
            let cut = self.cut_part(part, place, surface.plane);
            self.immersions[part].record(index, &cut, centre);
            *share = (cut.volume / whole).clamp(0.0, 1.0);
            // Pressure pushes square to the surface, which is how a wave's slope carries things along.
            let per_volume =
                surface.plane.normal * (surface.jump.density * setting.gravity / surface.plane.normal.y);
            loads.buoyancy = loads.buoyancy
                + Twist { linear: per_volume * cut.volume, angular: cut.volume_moment.cross(per_volume) };
            loads.displaced += cut * surface.jump.density;
        }
        wet_shares
    }

    /// Liquid in a hollow weighs on it at its own centre, which is what makes a flooding hull unstable.
    fn add_held_liquid(&self, part: usize, place: &Placement, setting: &Setting, loads: &mut Loads) {
        for hold in self.holds_of(part) {
            let arm = place.arm + place.turn * hold.wet_centre;
            let fluid = match hold.pool {
                Some(pool) => {
                    let mass = (pool.fluid.density - setting.air.density) * hold.pool_volume();
                    loads.lift(arm, DVec3::NEG_Y * (mass * setting.gravity));
                    loads.held = (loads.held.0 + mass, loads.held.1 + arm * mass);
                    pool.fluid
                }
                None => self.immersions[part]
                    .bath
                    .fluid_at(place.centre + place.turn * hold.wet_centre, setting.air.fluid()),
            };
            loads.added_mass = loads.added_mass + Moments::of_point(arm) * (fluid.density * hold.wet_volume);
        }
    }

    /// A light body can wet far more in one step than its present waterplane foretells. This finds the
    /// upward impulse of that further liquid, by bisection where it matters, and returns the slowed motion.
    pub(super) fn after_entry(
        &self,
        motion: Twist,
        mobility: &Mobility,
        loads: &Loads,
        gravity: f64,
        time: f64,
    ) -> Twist {
        if !self.may_plunge(motion, loads, time) {
            return motion;
        }
        let unforeseen = |motion: Twist| {
            let then = self.displacement_at(self.pose.advanced(self.build.centre, motion, time));
            let foretold = loads.displaced.area * descent(motion, &loads.displaced).max(0.0) * time;
            (then.volume - loads.displaced.volume - foretold, then)
        };
        let (mass, then) = unforeseen(motion);
        let Some(arm) = then.area_centre().or(then.centre()).filter(|_| mass > 0.0) else { return motion };
        let (response, speed) = (mobility.times(Twist::applied_at(arm, DVec3::Y)), -motion.at(arm).y);
        if speed <= 0.0 {
            return motion;
        }
        // Everything below is in shares of the impulse that would stop the descent.
        let stopping = speed / response.at(arm).y;
        let slowed = |share: f64| motion + response * (share * stopping);
        let asked =
            |mass: f64, share: f64| mass * (ADDED_MASS * speed * (1.0 - share) + gravity * time) / stopping;
        let first = asked(mass, 0.0);
        if first < 0.1 {
            return slowed(first / (1.0 + first));
        }
        let (mut low, mut high) = (0.0, first.min(1.0));
        for _ in 0..12 {
            let share = (low + high) / 2.0;
            (low, high) =
                if asked(unforeseen(slowed(share)).0, share) > share { (share, high) } else { (low, share) };
        }
        slowed(low)
    }

    /// Whether one step could wet a mass of liquid that is not small beside the body's own.
    fn may_plunge(&self, motion: Twist, loads: &Loads, time: f64) -> bool {
        let (centre, reach, travel) = (self.centre_of_mass(), self.build.reach, self.travel(motion, time));
        let bearable = 0.1 * (self.mass() + loads.added_mass.volume);
        self.immersions.iter().flat_map(|immersion| immersion.bath.surfaces()).any(|surface| {
            surface.jump.density * PI * reach * reach * travel > bearable
                && surface.plane.height_of(centre).abs() < reach + travel
        })
    }
}

/// How fast the centre of a waterplane sinks.
fn descent(motion: Twist, cut: &Cut) -> f64 {
    cut.area_centre().map_or(0.0, |arm| -motion.at(arm).y)
}
