//! SI values as text, each in the unit that suits its size.

use crate::text::significant;

fn in_units(value: f64, units: &[(f64, &str)]) -> String {
    crate::text::in_units(value, units, 3)
}

pub fn length(metres: f64) -> String {
    in_units(metres, &[(1e-3, "mm"), (1e-2, "cm"), (1.0, "m")])
}

pub fn mass(kilograms: f64) -> String {
    in_units(kilograms, &[(1e-3, "g"), (1.0, "kg"), (1e3, "t")])
}

pub fn volume(cubic_metres: f64) -> String {
    in_units(cubic_metres, &[(1e-6, "mL"), (1e-3, "L"), (1.0, "m³")])
}

pub fn force(newtons: f64) -> String {
    in_units(newtons, &[(1e-3, "mN"), (1.0, "N"), (1e3, "kN"), (1e6, "MN")])
}

pub fn speed(metres_per_second: f64) -> String {
    format!("{metres_per_second:.2} m/s")
}

pub fn density(kilograms_per_cubic_metre: f64) -> String {
    format!("{} kg/m³", significant(kilograms_per_cubic_metre, 4))
}

pub fn percent(share: f64) -> String {
    format!("{:.1} %", 100.0 * share.max(0.0))
}
