//! The total energy, and how far stepping has let it drift.

use super::OrbitWorld;

/// Where nothing but probes can change speed, the drift is that of this many of them.
const MEASURED_PROBES: usize = 32;

#[derive(Clone, Copy, Debug, Default)]
pub struct Ledger {
    /// The drift up to the last edit, burn or merge.
    carried: f64,
    /// The energy after that, and what a change in it is divided by.
    baseline: Option<(f64, f64)>,
}

impl Ledger {
    /// Keeps the drift so far, and counts no change of energy until the next step.
    pub fn closed_at(drift: f64) -> Self {
        Self { carried: drift, baseline: None }
    }
}

impl OrbitWorld {
    /// Kinetic and potential. Probes have no mass, and so add nothing.
    pub fn energy(&self) -> f64 {
        let (kinetic, potential) = self.system.energies();
        kinetic + potential
    }

    /// The relative change of energy that stepping has caused: edits, burns and merges don't count.
    ///
    /// Where the massive bodies keep their speed (there is one, or all are fixed), it is that of the probes.
    pub fn energy_drift(&self) -> f64 {
        let since = |(start, scale): (f64, f64)| {
            let (kinetic, potential) = self.conserved();
            if scale > 0.0 { (kinetic + potential - start) / scale } else { 0.0 }
        };
        self.ledger.carried + self.ledger.baseline.map_or(0.0, since)
    }

    pub(super) fn drift_is_of_probes(&self) -> bool {
        self.system.members.len() == 1 || self.system.members.iter().all(|member| member.label.fixed)
    }

    fn conserved(&self) -> (f64, f64) {
        if !self.drift_is_of_probes() {
            return self.system.energies();
        }
        self.probes().take(MEASURED_PROBES).fold((0.0, 0.0), |(kinetic, potential), probe| {
            let velocity = self.system.seen_from(self.system.sun, probe.state).velocity;
            let depth = self.system.potential_at(probe.state.position, self.system.members.len());
            (kinetic + 0.5 * velocity.length_squared(), potential + depth)
        })
    }

    pub(super) fn close_ledger(&mut self) {
        self.ledger = Ledger::closed_at(self.energy_drift());
    }

    pub(super) fn open_ledger(&mut self) {
        if self.ledger.baseline.is_none() {
            let (kinetic, potential) = self.conserved();
            // The total is near zero for a system that is barely bound.
            let scale = (kinetic + potential).abs().max(0.1 * (kinetic - potential));
            self.ledger.baseline = Some((kinetic + potential, scale));
        }
    }
}
