//! The units in which an orbit world's numbers are shown.

use crate::scene::orbit::epoch;
use crate::sim::orbit::OrbitWorld;
use crate::text::significant;

const DAY_S: f64 = 86_400.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    pub name: &'static str,
    /// In the scene's own units.
    pub size: f64,
}

const fn unit(name: &'static str, size: f64) -> Unit {
    Unit { name, size }
}

const KILOMETRE: Unit = unit("km", 1e3);
const ASTRONOMICAL_UNIT: Unit = unit("au", 149_597_870_700.0);
const DAY: Unit = unit("d", DAY_S);

impl Unit {
    pub fn text(self, value: f64) -> String {
        self.rounded(value, 3)
    }

    /// With the thousands of a long number set apart.
    pub fn rounded(self, value: f64, significant_digits: usize) -> String {
        let mut number = significant(value / self.size, significant_digits);
        let digits = number.trim_start_matches('-');
        if digits.len() > 4 && digits.bytes().all(|digit| digit.is_ascii_digit()) {
            let (length, groups) = (number.len(), (digits.len() - 1) / 3);
            (1..=groups).for_each(|group| number.insert(length - 3 * group, ','));
        }
        format!("{number} {}", self.name)
    }
}

/// Real units in an SI world. In any other, `u` is the scene's unit of length and `t` its unit of time.
#[derive(Clone, Copy, Debug)]
pub struct Units {
    is_si: bool,
    epoch: Option<f64>,
}

impl Units {
    pub fn of(world: &OrbitWorld) -> Self {
        Self { is_si: world.is_si(), epoch: world.epoch() }
    }

    fn either(self, real: Unit, own: &'static str) -> Unit {
        if self.is_si { real } else { unit(own, 1.0) }
    }

    /// The unit that suits a length of this size.
    pub fn length_unit(self, length: f64) -> Unit {
        let real = match length.abs() {
            ..1e3 => unit("m", 1.0),
            ..1e10 => KILOMETRE,
            _ => ASTRONOMICAL_UNIT,
        };
        self.either(real, "u")
    }

    /// For radii and pass distances.
    pub fn near(self) -> Unit {
        self.either(KILOMETRE, "u")
    }

    /// For distances from the sun.
    pub fn far(self) -> Unit {
        self.either(ASTRONOMICAL_UNIT, "u")
    }

    pub fn speed(self) -> Unit {
        self.either(unit("km/s", 1e3), "u/t")
    }

    pub fn acceleration(self) -> Unit {
        self.either(unit("m/s²", 1.0), "u/t²")
    }

    /// Per unit of mass.
    pub fn energy(self) -> Unit {
        self.either(unit("km²/s²", 1e6), "u²/t²")
    }

    pub fn mass(self) -> Unit {
        self.either(unit("kg", 1.0), "mass units")
    }

    /// For the time axis of a plot, and times that are typed.
    pub fn days(self) -> Unit {
        self.either(DAY, "t")
    }

    pub fn length(self, length: f64) -> String {
        self.length_unit(length).text(length)
    }

    pub fn duration(self, time: f64) -> String {
        let real = match time.abs() / DAY_S {
            ..0.001 => unit("s", 1.0),
            ..0.05 => unit("min", 60.0),
            ..1.5 => unit("h", 3600.0),
            ..365.0 => DAY,
            _ => unit("y", 365.25 * DAY_S),
        };
        self.either(real, "t").text(time)
    }

    /// A date if the world has an epoch, or else the time since its start.
    pub fn moment(self, time: f64) -> String {
        match self.epoch {
            Some(start) => epoch::calendar_date(epoch::after(start, time))
                .map_or_else(|| self.duration(time), |date| date.strftime("%Y-%m-%d %H:%M").to_string()),
            None if self.is_si => self.duration(time),
            None => format!("{} t", significant(time, 4)),
        }
    }
}

pub fn degrees(radians: f64) -> String {
    format!("{:.1}°", radians.to_degrees())
}
