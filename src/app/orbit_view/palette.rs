//! The things that can be thrown, sized to suit the scene.

use egui::{RichText, Ui};
use egui_phosphor::regular as icon;

use super::viewpoint::home_radius;
use super::{OrbitView, Stage, actions};
use crate::app::kit::binding::Standing;
use crate::app::kit::{theme, widgets};
use crate::app::pane::View;
use crate::sim::World;
use crate::sim::orbit::{Kind, NewBody, Surface};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Thing {
    #[default]
    Probe,
    Moon,
    Planet,
    Star,
}

const PLANET_SURFACES: [Surface; 5] =
    [Surface::Ringed, Surface::Earth, Surface::Ice, Surface::Banded, Surface::Rocky];

impl Thing {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Probe => "probe",
            Self::Moon => "moon",
            Self::Planet => "planet",
            Self::Star => "star",
        }
    }

    /// One at rest at the origin, in proportion to the scene's own sun and planets.
    pub fn make(self, stage: &Stage) -> NewBody {
        let (world, scene_radius) = (&stage.start.world, home_radius(stage));
        // With no sun, one that is circled in about ten seconds.
        let pace = std::f64::consts::TAU / (600.0 * world.stepping().frame_time());
        let stand_in = (pace * pace * (0.5 * scene_radius).powi(3) / world.gravity_constant(), 0.0);
        let (sun_mass, sun_radius) = world.sun().map_or(stand_in, |sun| (sun.mass, sun.radius));
        let sun_radius = if sun_radius > 0.0 { sun_radius } else { 0.04 * scene_radius };
        let mut planets: Vec<_> =
            world.massive_bodies().filter(|body| body.look.kind == Kind::Planet).collect();
        planets.sort_by(|a, b| a.mass.total_cmp(&b.mass));
        let typical =
            planets.get(planets.len() / 2).filter(|planet| planet.mass > 0.0 && planet.radius > 0.0);
        let (mass, radius) =
            typical.map_or((1e-3 * sun_mass, 0.35 * sun_radius), |planet| (planet.mass, planet.radius));
        let surface = PLANET_SURFACES[stage.world.next_id().0 as usize % PLANET_SURFACES.len()];
        let (name, kind, mass, radius, surface) = match self {
            Self::Probe => ("Probe", Kind::Probe, 0.0, 0.0, None),
            Self::Moon => ("Moon", Kind::Moon, mass / 80.0, 0.4 * radius, None),
            Self::Planet => ("Planet", Kind::Planet, mass, radius, Some(surface)),
            Self::Star => ("Star", Kind::Star, 0.4 * sun_mass, 0.65 * sun_radius, None),
        };
        NewBody { name: name.into(), mass, radius, kind: Some(kind), surface, ..NewBody::default() }
    }
}

impl OrbitView {
    pub(super) fn palette_buttons(&mut self, ui: &mut Ui, stage: &mut Stage) {
        let things = [
            (Thing::Probe, icon::ROCKET_LAUNCH, theme::TEXT, "Probe", "it has no mass, and pulls on nothing"),
            (
                Thing::Moon,
                icon::MOON,
                theme::TEXT,
                "Moon",
                "a light body; click beside a planet to give it one",
            ),
            (Thing::Planet, icon::PLANET, theme::SKY, "Planet", "as heavy as this scene's usual planet"),
            (Thing::Star, icon::SUN, theme::YELLOW, "Star", "a second sun, which upsets everything"),
        ];
        ui.set_width(32.0);
        for (thing, symbol, colour, name, tip) in things {
            if widgets::palette_button(
                ui,
                RichText::new(symbol).color(colour),
                self.thing == thing,
                name,
                tip,
            )
            .clicked()
            {
                self.thing = thing;
                self.throws_fans &= thing == Thing::Probe;
            }
        }
        ui.separator();
        for binding in [actions::FAN, actions::PLAN_FIRST, actions::LAB] {
            let is_on = self.standing(binding.action, stage) == Standing::On;
            let tip = format!("{} ({})", binding.tip, binding.key_text());
            if widgets::palette_button(ui, binding.icon, is_on, binding.name, &tip).clicked() {
                self.perform(binding.action, stage);
            }
        }
    }
}
