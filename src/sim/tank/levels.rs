//! The heights of the layers: liquid is conserved, so they rise by what bodies displace.

use super::bath::Wet;
use super::holds::{Cabins, Hold};
use super::limits::MAX_LAYERS;
use super::{Event, Setting, TankWorld};

/// Bodies count as covering no more than this share of a surface.
const MOST_COVER: f64 = 0.95;

/// How much more a level rises than it would if bodies took none of its `area`.
pub fn crowding(covered: f64, area: f64) -> f64 {
    if covered > 0.0 { 1.0 / (1.0 - (covered / area).clamp(0.0, MOST_COVER)) } else { 1.0 }
}

#[derive(Clone, Debug, Default)]
pub struct Levels {
    tops: Vec<f64>,
    crowding: f64,
}

impl Levels {
    /// With no bodies in the tank.
    pub fn undisturbed(setting: &Setting) -> Self {
        let tops = setting.liquids.iter().scan(0.0, |top, liquid| {
            *top += liquid.depth;
            Some(*top)
        });
        Self { tops: tops.collect(), crowding: 1.0 }
    }

    pub fn tops(&self) -> &[f64] {
        &self.tops
    }

    pub fn level(&self) -> f64 {
        self.tops.last().copied().unwrap_or(0.0)
    }

    pub fn crowding(&self) -> f64 {
        self.crowding
    }
}

/// The liquid that is free in the tank, and what bodies take of the space below each layer's top.
pub struct Tally {
    pub free: [f64; MAX_LAYERS],
    wet: [Wet; MAX_LAYERS],
}

impl TankWorld {
    /// Adds up what the parts displace, each in the hull or the tank that it is in.
    pub(super) fn tally(&mut self, cabins: &Cabins) -> Tally {
        let mut tally = Tally { free: self.free_volumes(), wet: Default::default() };
        let mut cargo = Vec::new();
        for immersion in self.bodies.iter().flat_map(|body| &body.immersions) {
            let mut sheltered = false;
            for cabin in cabins.outward(immersion.cabin) {
                cargo.push((cabin, immersion.top()));
                sheltered = !cabin.awash;
                if sheltered {
                    break;
                }
            }
            if !sheltered {
                tally.wet.iter_mut().zip(immersion.wet).for_each(|(total, wet)| *total += wet);
            }
        }
        for cabin in &cabins.all {
            self.bodies[cabin.body].holds[cabin.hold].cargo = Wet::default();
        }
        for (cabin, wet) in cargo {
            self.bodies[cabin.body].holds[cabin.hold].cargo += wet;
        }
        tally
    }

    /// The volume of each layer that no hollow holds. Negative if they hold more than there is.
    pub(super) fn free_volumes(&self) -> [f64; MAX_LAYERS] {
        let area = self.setting.floor_area();
        let mut free = std::array::from_fn(|layer| {
            self.setting.liquids.get(layer).map_or(0.0, |liquid| liquid.depth * area)
        });
        for Hold { volumes, .. } in self.bodies.iter().flat_map(|body| &body.holds) {
            free.iter_mut().zip(volumes).for_each(|(free, held)| *free -= held);
        }
        free
    }

    /// One Newton step of each layer's top toward the height that holds all that is below it. Returns the
    /// largest move.
    pub(super) fn relevel(&mut self, tally: &Tally) -> f64 {
        let area = self.setting.floor_area();
        let (mut liquid, mut below, mut largest) = (0.0, 0.0, 0.0_f64);
        self.levels.crowding = 1.0;
        for ((top, free), wet) in self.levels.tops.iter_mut().zip(tally.free).zip(tally.wet) {
            liquid += free.max(0.0);
            let crowding = crowding(wet.area, area);
            let wanted = *top + ((liquid + wet.volume) / area - *top) * crowding;
            let wanted = if free > 0.0 {
                wanted.max(liquid / area).max(below).min(self.setting.size.y)
            } else {
                below
            };
            largest = largest.max((wanted - *top).abs());
            (*top, below) = (wanted, wanted);
            self.levels.crowding = self.levels.crowding.max(crowding);
        }
        largest
    }

    /// Spills, from the top layer down, what finds no room below the brim.
    pub(super) fn overflow(&mut self, tally: &mut Tally) -> Option<Event> {
        let top =
            self.levels.tops.len().checked_sub(1).filter(|_| self.levels.level() >= self.setting.size.y)?;
        let liquid: f64 = tally.free.iter().sum();
        let excess = liquid + tally.wet[top].volume - self.setting.floor_area() * self.setting.size.y;
        if excess <= 1e-12 * liquid {
            return None;
        }
        let (mut lost, mut rest) = ([0.0; MAX_LAYERS], excess);
        for (lost, free) in lost.iter_mut().zip(&mut tally.free).rev() {
            *lost = rest.min(*free).max(0.0);
            (rest, *free) = (rest - *lost, *free - *lost);
        }
        self.lose(lost);
        Some(Event::Overflow { volume: excess - rest })
    }

    /// Takes liquid that has gone over the side out of the layers for good.
    pub(super) fn lose(&mut self, volumes: [f64; MAX_LAYERS]) {
        let area = self.setting.floor_area();
        for (liquid, volume) in self.setting.liquids.iter_mut().zip(volumes) {
            liquid.depth = (liquid.depth - volume / area).max(0.0);
            self.spilled += volume;
        }
    }
}
