//! A look at every pair of massive bodies before a step: what limits it, and what to watch during it.

use super::dive::{Dive, Fall};
use crate::sim::orbit::State;
use crate::sim::orbit::lanes::SOFTEST;
use crate::sim::orbit::system::{Pair, System};

/// A pair with `G M step² / distance³` above this bends each other's paths within a step.
const STRONG_TIDE: f64 = 1e-4;

/// What the others do to one member.
#[derive(Clone, Copy, Default)]
pub struct Strain {
    /// The sum of the sizes of the pulls on it: the measure of its error.
    pub pull: f64,
    /// One over that, or 0.
    pub per_pull: f64,
    /// The sum of `G M / distance³` over its strong pairs.
    pub strong_tide: f64,
    /// The same over its other pairs.
    pub weak_tide: f64,
}

#[derive(Default)]
pub struct Survey {
    /// The step that was asked for, or less if a pair would pass each other inside it.
    pub step: f64,
    pub strains: Vec<Strain>,

    /// In the order of a loop over all pairs.
    pub strong: Vec<Pair>,
    /// Pairs that may touch.
    pub close: Vec<Pair>,
    /// A body, and another whose sphere of influence it may be in.
    pub passing: Vec<Pair>,
    pub spheres: Vec<f64>,
    pub dive: Option<(Pair, Dive)>,
}

/// A safe step with nothing else to go by. Infinite if nothing pulls on anything that moves.
pub fn first_step(system: &System) -> f64 {
    let mut least_squared = f64::INFINITY;
    for (a, first) in system.members.iter().enumerate().filter(|(_, member)| !member.label.fixed) {
        for (b, second) in system.members.iter().enumerate().filter(|&(b, _)| b != a) {
            let distance = system.states[a].position.distance(system.states[b].position);
            least_squared = least_squared.min(distance.powi(3) / (first.gm + second.gm));
        }
    }
    0.25 * least_squared.sqrt()
}

impl Survey {
    /// `residues` are the parts of the states that rounding has left out.
    pub fn take(&mut self, system: &System, residues: &[State], step: f64) {
        let count = system.members.len();
        (self.step, self.dive) = (step, None);
        for pairs in [&mut self.strong, &mut self.close, &mut self.passing] {
            pairs.clear();
        }
        self.strains.clear();
        self.strains.resize(count, Strain::default());
        self.spheres.clear();
        self.spheres.extend((0..count).map(|index| system.sphere(index)));
        for a in 0..count {
            for b in a + 1..count {
                let relative = (system.states[b] - system.states[a]) + (residues[b] - residues[a]);
                self.add_pair(system, (a, b), relative);
            }
            let strain = &mut self.strains[a];
            strain.per_pull = if strain.pull > 0.0 { strain.pull.recip() } else { 0.0 };
        }
    }

    #[inline(always)]
    fn add_pair(&mut self, system: &System, (a, b): Pair, relative: State) {
        let (first, second) = (&system.members[a], &system.members[b]);
        let squared = relative.position.length_squared() + SOFTEST * SOFTEST;
        let (distance, speed) = (squared.sqrt(), relative.velocity.length());
        let inverse_cube = (squared * distance).recip();
        self.strains[a].pull += second.gm * inverse_cube * distance;
        self.strains[b].pull += first.gm * inverse_cube * distance;

        // The error estimate cannot see a light body that is passed between two nodes.
        if self.step * speed > 0.75 * distance {
            let nearest = (-relative.recession() / (speed * speed)).clamp(0.0, self.step);
            if self.step * speed > 3.0 * relative.drifted(nearest).position.length() {
                self.step = 0.75 * distance / speed;
            }
        }

        let reach = first.label.radius + second.label.radius;
        let least_distance = 0.4 * distance - speed * self.step;
        if reach > least_distance.max(0.0) {
            self.close.push((a, b));
        }
        let (lighter, heavier) = if first.mass < second.mass { (a, b) } else { (b, a) };
        if self.spheres[heavier] > least_distance
            && system.can_be_passed(heavier, system.members[lighter].mass)
        {
            self.passing.push((lighter, heavier));
        }

        // A fixed body is not drawn towards the other.
        let gm =
            if first.label.fixed { 0.0 } else { second.gm } + if second.label.fixed { 0.0 } else { first.gm };
        let tide = gm * inverse_cube;
        if tide * self.step * self.step <= STRONG_TIDE {
            self.strains[a].weak_tide += tide;
            self.strains[b].weak_tide += tide;
            return;
        }
        self.strong.push((a, b));
        self.strains[a].strong_tide += tide;
        self.strains[b].strong_tide += tide;
        if self.dive.is_none() && self.step < Fall::LONGEST_STEP * system.time {
            let distance_from_origin = system.states[a].position.length();
            let fall = Fall { relative, gm, reach, distance_from_origin, age: system.time };
            self.dive = fall.cut_short().map(|dive| ((a, b), dive));
        }
    }
}
