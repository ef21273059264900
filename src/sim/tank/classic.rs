//! The classic method's forces: each mass element is a point, wholly in the one medium around it.
//!
//! `a = g - g B - friction value * friction factor * |v| v`, with `B = buoyancy value * buoyancy factor`.

use glam::DVec3;

use super::media::REFERENCE_DENSITY;
use super::motion::Loads;
use super::{Body, Matter, Setting};
use crate::geometry::{Cut, Moments, Silhouette};

impl Body {
    pub(super) fn classic_loads(&self, setting: &Setting) -> Loads {
        let (mut loads, air) = (Loads::default(), setting.air.fluid());
        for (index, (part, member)) in self.parts().iter().zip(&self.build.members).enumerate() {
            let (place, bath) = (self.placement(index, self.pose), &self.immersions[index].bath);
            // Mass times the buoyancy value and times the friction value, over the reference density.
            let (volume, drag_area) = match part.matter {
                Matter::Element { mass, buoyancy, friction } => {
                    (mass * buoyancy / REFERENCE_DENSITY, mass * friction / REFERENCE_DENSITY)
                }
                _ => {
                    let Silhouette { flat, round } = part.shape.silhouette();
                    (part.shape.volume(), 0.5 * member.drag_coefficient * (flat + round).element_sum() / 3.0)
                }
            };
            let mut dampers = Moments::ZERO;
            for cell in part.cells() {
                let offset = place.turn * cell.centre;
                let (arm, medium) = (place.arm + offset, bath.fluid_at(place.centre + offset, air));
                loads.lift(arm, DVec3::Y * (medium.density * volume * cell.share * setting.gravity));
                loads.displaced += Cut::whole((medium.density - air.density) * volume * cell.share, arm);
                let speed = (self.motion.at(arm) - bath.flow).length();
                dampers =
                    dampers + Moments::of_point(arm) * (medium.drag_density * drag_area * cell.share * speed);
            }
            loads.add_dampers(dampers, bath.flow);
        }
        loads
    }
}
