//! The accurate method's buoyancy, added mass and drag.
//!
//! A part's elements all lie in one fitted plane, so the sum of their exact cuts is the cut of the part,
//! which is taken at once. Drag and added mass are then shared out among the elements.

use std::f64::consts::PI;

use glam::DVec3;

use super::bath::Placement;
use super::design::Member;
use super::inertia::Mobility;
use super::limits::MAX_LAYERS;
use super::media::{Fluid, REFERENCE_DENSITY};
use super::motion::Loads;
use super::pose::Twist;
use super::{Body, Matter, Part, STANDARD_GRAVITY, Setting};
use crate::geometry::{Cell, Cut, Moments, Plane};

/// The longest substep, in seconds. Longer ones are divided.
pub const LONGEST_STEP: f64 = 1.0 / 60.0;
/// The share of the displaced fluid that moves with a body. Exact for a sphere.
const ADDED_MASS: f64 = 0.5;
/// Below this Froude number Newton drag turns linear, so that things come to rest.
const CREEP_FROUDE: f64 = 0.02;
/// The rate a second, per mass displaced, at which a small floating body loses its drift.
const DRIFT_DAMPING: f64 = 0.25;

impl Body {
    /// The time constant of the damping at surfaces. It is at least two steps, which makes the buoyant
    /// spring stable for any body, and grows with a body's period of bobbing.
    fn settling_time(&self) -> f64 {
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

    fn add_resistance(
        &self,
        index: usize,
        place: &Placement,
        wet_shares: [f64; MAX_LAYERS],
        air: Fluid,
        loads: &mut Loads,
    ) {
        let (part, member, bath) =
            (&self.parts()[index], &self.build.members[index], &self.immersions[index].bath);
        let (mut everywhere, mut straddled, mut count) = (air, [None; MAX_LAYERS], 0);
        for (surface, share) in bath.surfaces().iter().zip(wet_shares) {
            if share >= 1.0 - 1e-12 {
                everywhere = everywhere.plus(surface.jump, 1.0);
            } else if share > 0.0 {
                let plane = place.localise(surface.plane);
                let roughly: f64 =
                    part.shape.cells().iter().map(|cell| cell.share * wetness(cell, plane)).sum();
                straddled[count] = Some((plane, surface.jump, share / roughly));
                count += 1;
            }
        }
        let drift_damping =
            if count > 0 { DRIFT_DAMPING * 2.0 * LONGEST_STEP / self.settling_time() } else { 0.0 };
        let (mut dampers, volume) = (Moments::ZERO, part.shape.enclosed_volume());
        for cell in part.shape.cells() {
            let partly = straddled[..count].iter().flatten();
            let fluid = partly.fold(everywhere, |fluid, (plane, jump, scale)| {
                fluid.plus(*jump, scale * wetness(cell, *plane))
            });
            let arm = place.arm + place.turn * cell.centre;
            let velocity = place.turn.mul_transpose_vec3(self.motion.at(arm) - bath.flow);
            let (point, displaced) = (Moments::of_point(arm), fluid.density.max(0.0) * volume * cell.share);
            let drag = drag_per_speed(part, member, fluid, velocity).max(0.0) * cell.share;
            loads.added_mass = loads.added_mass + point * (ADDED_MASS * displaced);
            dampers = dampers + point * (drag + drift_damping * displaced);
        }
        loads.add_dampers(dampers, bath.flow);
    }

    /// Liquid in a hollow weighs on it at its own centre, which is what makes a flooding hull unstable.
    fn add_held_liquid(&self, part: usize, place: &Placement, setting: &Setting, loads: &mut Loads) {
        for hold in self.holds_of(part) {
            let arm = place.arm + place.turn * hold.wet_centre;
            let fluid = match hold.pool {
                Some(pool) => {
                    let mass =
                        (pool.fluid.density - setting.air.density) * (hold.volume() + hold.cargo.volume);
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

/// A smooth stand-in for a cell's wet share, never quite 0, that the caller scales to the exact total.
fn wetness(cell: &Cell, plane: Plane) -> f64 {
    (0.5 - plane.height_of(cell.centre) / (1.5 * cell.size.dot(plane.normal.abs()))).clamp(1e-6, 1.0)
}

/// Newton's and Stokes's drag over the speed, if the whole part moved at `velocity` along its own axes.
fn drag_per_speed(part: &Part, member: &Member, fluid: Fluid, velocity: DVec3) -> f64 {
    let creep_squared = CREEP_FROUDE * CREEP_FROUDE * STANDARD_GRAVITY * member.girth;
    let newton = match part.matter {
        Matter::Element { mass, friction, .. } => {
            mass * friction / REFERENCE_DENSITY * (velocity.length_squared() + creep_squared).sqrt()
        }
        _ => {
            let (swept, area) = (part.shape.swept_volume(velocity), PI * member.girth * member.girth);
            0.5 * member.drag_coefficient * (swept * swept + area * area * creep_squared).sqrt()
        }
    };
    newton * fluid.drag_density + 6.0 * PI * fluid.viscosity * member.girth
}
