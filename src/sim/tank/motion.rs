//! One body's step: from the loads on it to the motion that it proposes to the contact solver.

use glam::{DMat3, DVec3};

use super::bath::Surroundings;
use super::body::FluidReading;
use super::drag::ADDED_MASS;
use super::inertia::{Impedance, SimpleMass, precessed};
use super::pose::Twist;
use super::{Body, Grip, Setting};
use crate::geometry::{Cut, Moments};
use crate::sim::Method;

/// The torque that resists rolling, over the contact force and the body's girth.
const ROLLING_RESISTANCE: f64 = 0.015;
/// Below this spin, in radians a second, that torque is proportional to it.
const ROLLING_CREEP: f64 = 0.05;

/// What the fluids do to a body, about its centre of mass.
pub struct Loads {
    pub buoyancy: Twist,
    /// The cuts by all surfaces, weighed by their jumps in density.
    pub displaced: Cut,
    /// The mass of liquid in its hollows, and that mass's moment.
    pub held: (f64, DVec3),
    pub added_mass: Moments,
    /// Drag over speed, at the speed of the step's start. Taken implicitly, it can never reverse a motion.
    dampers: Moments,
    /// The drag of moving fluid on the body if that stood still.
    pull: Twist,
    /// Force over the speed of rising, per area and jump in density of the waterplane.
    pub surface_damping: f64,
}

impl Default for Loads {
    fn default() -> Self {
        Self {
            buoyancy: Twist::default(),
            displaced: Cut::EMPTY,
            held: (0.0, DVec3::ZERO),
            added_mass: Moments::ZERO,
            dampers: Moments::ZERO,
            pull: Twist::default(),
            surface_damping: 0.0,
        }
    }
}

impl Loads {
    pub fn lift(&mut self, arm: DVec3, force: DVec3) {
        self.buoyancy = self.buoyancy + Twist::applied_at(arm, force);
    }

    pub fn add_dampers(&mut self, dampers: Moments, flow: DVec3) {
        self.dampers = self.dampers + dampers;
        self.pull = self.pull + Twist { linear: flow * dampers.volume, angular: dampers.first.cross(flow) };
    }

    fn drag(&self, motion: Twist) -> DVec3 {
        let rising =
            motion.linear.y * self.displaced.area + motion.angular.cross(self.displaced.area_moment).y;
        let on_points = motion.linear * self.dampers.volume + motion.angular.cross(self.dampers.first);
        self.pull.linear - on_points - DVec3::Y * (self.surface_damping * rising)
    }

    #[inline]
    fn damping(&self, time: f64) -> Impedance {
        let at_surfaces = Impedance::of_waterplane(&self.displaced, self.surface_damping * time);
        Impedance::of_points(self.dampers * time).plus(at_surfaces)
    }
}

/// How a body is about to move.
#[derive(Clone, Copy)]
pub struct Plan {
    /// If it touches nothing.
    pub free: Twist,
    /// The velocity that moves it over the step, if it touches nothing.
    mean_velocity: DVec3,
    /// What the contact solver starts from.
    pub proposed: Twist,
    pub mass: SimpleMass,
}

impl Body {
    /// Takes a step in which it touches nothing.
    pub(super) fn fly(&mut self, plan: &Plan, time: f64) {
        self.pose =
            self.pose.advanced(self.build.centre, Twist { linear: plan.mean_velocity, ..plan.free }, time);
        (self.motion, self.contact) = (plan.free, Twist::default());
    }

    /// Works out the loads on the body where it is, and keeps them for reading.
    #[inline]
    pub(super) fn feel(&mut self, setting: &Setting, method: Method) -> Loads {
        let loads = match method {
            Method::Accurate => self.accurate_loads(setting),
            Method::Classic => self.classic_loads(setting),
        };
        let liquid = loads.displaced;
        let air =
            if liquid.volume > 0.0 { setting.air.density * self.displaced_volume().max(0.0) } else { 0.0 };
        let (mass, moment) = (liquid.volume - loads.held.0, liquid.volume_moment - loads.held.1);
        self.fluid = FluidReading {
            weight: self.mass() * setting.gravity,
            buoyancy: loads.buoyancy.linear,
            descent: -self.motion.linear.y,
            drag: loads.drag(self.motion),
            // The jumps in density leave out the air's, which the liquid's own mass includes.
            displaced: (mass + air, if mass > 0.0 { moment * (1.0 + air / mass) } else { moment }),
        };
        loads
    }

    /// Solves `(M + M_added + h D) v' = (M + M_added) v + h F`.
    pub(super) fn plan(
        &mut self,
        around: &Surroundings,
        grip: Option<&Grip>,
        method: Method,
        time: f64,
    ) -> Plan {
        self.bathe(around, time);
        let (setting, loads) = (around.setting, self.feel(around.setting, method));
        let heft = 1.0 + self.proxy.lent_mass / self.mass();
        let inertia = Impedance::rigid(self.mass() * heft, self.inertia() * heft)
            .plus(Impedance::of_points(loads.added_mass));
        let weight = Twist { linear: DVec3::NEG_Y * self.fluid.weight, angular: DVec3::ZERO };
        let coasting = self.coasting(loads.added_mass.volume, time);
        let mut impulse = inertia.times(coasting) + (weight + loads.buoyancy + loads.pull) * time;
        let mut impedance = inertia.plus(loads.damping(time)).plus(self.rolling_resistance(time));
        let grip = grip.filter(|grip| grip.body == self.id);
        if let Some(grip) = grip {
            let (pull, stiffness) = grip.spring(self, setting, time);
            (impulse, impedance) = (impulse + pull, impedance.plus(stiffness));
        }

        let mobility = impedance.inverse();
        let axes = self.pose.rotation * self.build.principal_axes;
        let mass = self.proxy.mass_for(mobility.simplified(axes));
        // Rapier knows only a simple mass. The difference that the true impedance makes to the last contact
        // impulse is made up for here, so that lasting contacts carry exactly the right force.
        let push = self.contact * time;
        let (free, pushed) = (mobility.times(impulse), mobility.times(push));
        let entry = match method {
            Method::Accurate => {
                self.after_entry(free + pushed, &mobility, &loads, setting.gravity, time) - (free + pushed)
            }
            Method::Classic => Twist::default(),
        };
        let free = free + entry;
        // Clear of all that is stiff, the mean of the two velocities makes a fall exact. Buoyancy gives at
        // most 2 g, so a larger change is sudden drag, which is over long before the step is.
        let is_clear = method == Method::Accurate
            && loads.displaced.area == 0.0
            && (entry, self.contact) == Default::default()
            && grip.is_none();
        let most_gain = if is_clear { setting.gravity * time / ADDED_MASS } else { 0.0 };
        let lag = (free.linear - self.motion.linear).clamp_length_max(most_gain) / 2.0;
        let mean = Twist { linear: free.linear - lag, ..free };
        Plan {
            free,
            mean_velocity: mean.linear,
            proposed: mean + pushed - mass.recip().momentum(axes, push),
            mass,
        }
    }

    /// The motion after `time` with no load at all. Fluid that moves with the body steadies its tumbling.
    fn coasting(&self, added_mass: f64, time: f64) -> Twist {
        let (rotation, spin) = (self.pose.rotation, self.motion.angular);
        let own = rotation.conjugate() * spin;
        let change = rotation * (precessed(own, self.build.inertia, time) - own);
        Twist { angular: spin + change * (self.mass() / (self.mass() + added_mass)), ..self.motion }
    }

    fn rolling_resistance(&self, time: f64) -> Impedance {
        let torque = ROLLING_RESISTANCE * self.contact.linear.length() * self.build.girth;
        let per_spin = torque * time / self.motion.angular.length().max(ROLLING_CREEP);
        Impedance::rigid(0.0, DMat3::from_diagonal(DVec3::splat(per_spin)))
    }
}
