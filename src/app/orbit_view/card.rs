//! The card that explains a swing-by.

use egui::{Align2, Color32, FontId, Rect, RichText, Sense, Ui, pos2, vec2};
use egui_phosphor::regular as icon;
use glam::DVec2;

use super::units::{Units, degrees};
use super::{OrbitView, Stage, colours};
use crate::app::kit::{markers, theme, widgets};
use crate::sim::orbit::{Encounter, Frame, Moment, OrbitWorld};

/// A card goes away after this many frames of play, unless it is being looked at.
const CARD_FRAMES: u32 = 600;
const MOST_LISTED: usize = 4;

pub struct Card {
    pub encounter: Encounter,
    pub frames_left: u32,
}

impl Card {
    pub fn of(encounter: &Encounter) -> Self {
        Self { encounter: encounter.clone(), frames_left: CARD_FRAMES }
    }
}

/// Whether it came in from outside, and was not just leaving the planet that it was launched from.
pub fn is_swing_by(encounter: &Encounter) -> bool {
    encounter.closest.time > encounter.before.time && encounter.closest.time < encounter.after.time
}

/// The speed that it would have had on leaving, at that distance from the sun, had the planet not been there.
fn speed_without_planet(encounter: &Encounter, world: &OrbitWorld) -> f64 {
    let gm = world.sun().map_or(0.0, |sun| world.gravity_constant() * sun.mass);
    let depth = |moment: &Moment| gm / moment.body.position.distance(moment.sun.position);
    let fall = depth(&encounter.after) - depth(&encounter.before);
    (encounter.speed_before().powi(2) + 2.0 * fall).max(0.0).sqrt()
}

/// What the planet did to the speed relative to the sun, in words and in its colour.
///
/// A pass that leads outward also climbs away from the sun, which would otherwise hide a gain.
pub fn gain(encounter: &Encounter, world: &OrbitWorld) -> (String, Color32) {
    let gain = encounter.speed_after() - speed_without_planet(encounter, world);
    let (word, colour) = if gain >= 0.0 { ("gains", colours::GAIN) } else { ("loses", colours::LOSS) };
    (format!("{word} {}", Units::of(world).speed().text(gain.abs())), colour)
}

impl OrbitView {
    pub(super) fn card_panel(&mut self, ui: &mut Ui, stage: &mut Stage) {
        let Some(Card { encounter, frames_left }) = &mut self.card else { return };
        let (units, top) = (Units::of(stage.world), ui.cursor().top());
        let is_closed = widgets::closable_heading(ui, &format!("Swing-by at {}", encounter.other.name));
        let (words, colour) = gain(encounter, stage.world);
        ui.add(
            egui::Label::new(
                RichText::new(format!("{} {words}", encounter.body.name)).size(15.0).color(colour),
            )
            .wrap(),
        );
        let speed = units.speed();
        widgets::readout(
            ui,
            "Speed before",
            speed.text(encounter.speed_before()),
            "Relative to the sun, on entering the planet's sphere of influence",
        );
        widgets::readout(
            ui,
            "Speed after",
            speed.text(encounter.speed_after()),
            "Relative to the sun, on leaving that sphere",
        );
        let tip = "The speed that it would have had there from the sun's pull alone. The gain is counted from this.";
        widgets::readout(ui, "With no planet", speed.text(speed_without_planet(encounter, stage.world)), tip);
        widgets::readout(
            ui,
            "Closest",
            units.near().text(encounter.closest.distance()),
            "From the planet's centre",
        );
        widgets::readout(ui, "Turned by", degrees(encounter.turn_angle()), "As the planet sees it");
        widgets::readout(
            ui,
            "When",
            units.moment(encounter.closest.time),
            "The time of the closest approach",
        );
        velocity_triangle(ui, encounter, colour);
        let planet = Frame::Centred(encounter.other.id);
        let is_there = self.vantage.frame == planet;
        let (name, tip) = match is_there {
            true => ("View from the sun".into(), "From the sun, the same pass is a push or a brake"),
            false => (
                format!("View from {}", encounter.other.name),
                "From the planet, it leaves as fast as it came",
            ),
        };
        let is_switched =
            widgets::named(ui.add(egui::Button::new(format!("{} {name}", icon::EYE)).truncate()), &name, tip)
                .clicked();
        if ui.rect_contains_pointer(ui.min_rect().with_min_y(top)) {
            *frames_left = CARD_FRAMES;
        }
        if is_switched {
            self.vantage
                .choose(if is_there { super::viewpoint::natural_frame(stage.world) } else { planet }, stage);
        }
        // The inspector lists the selected body's own.
        let shown = encounter.clone();
        let is_beside = |pass: &Encounter| {
            pass.other.id == shown.other.id
                && pass.body.id != shown.body.id
                && Some(pass.body.id) != *stage.selected
        };
        self.swing_by_list(ui, is_beside, stage);
        self.card.take_if(|_| is_closed);
    }

    /// The latest swing-bys of a kind, as buttons that show their cards.
    pub(super) fn swing_by_list(
        &mut self,
        ui: &mut Ui,
        is_wanted: impl Fn(&Encounter) -> bool,
        stage: &Stage,
    ) {
        let passes = stage
            .world
            .recent_encounters()
            .rev()
            .filter(|pass| is_swing_by(pass) && !self.fans.contains(pass.body.id));
        for pass in passes.filter(|pass| is_wanted(pass)).take(MOST_LISTED).collect::<Vec<_>>() {
            let (words, colour) = gain(pass, stage.world);
            let text = RichText::new(format!("{} at {} {words}", pass.body.name, pass.other.name))
                .small()
                .color(colour);
            if ui.add(egui::Button::new(text).truncate()).on_hover_text("Show this swing-by's card").clicked()
            {
                self.card = Some(Card::of(pass));
            }
        }
    }
}

/// The planet's velocity, plus the one relative to it, makes the velocity relative to the sun. The pass only
/// turns the second, so its tip stays on a circle.
fn velocity_triangle(ui: &mut Ui, encounter: &Encounter, after_colour: Color32) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 128.0), Sense::hover());
    response.on_hover_text(
        "The velocity triangle. The thin arrows are the velocity as the planet sees it, which the pass only turns. \
         Added to the planet's own, they give the thick ones: the velocity as the sun sees it.",
    );
    // Turned so that the planet moves to the right.
    let planet = encounter.closest.other_velocity().truncate();
    let level = DVec2::from_angle(-planet.to_angle());
    let planet = level.rotate(planet);
    let [inward, outward] =
        [encounter.before, encounter.after].map(|moment| level.rotate(moment.relative().velocity.truncate()));
    let corners = [DVec2::ZERO, planet, planet + inward, planet + outward];
    let (low, high) =
        corners.iter().fold((DVec2::MAX, DVec2::MIN), |(low, high), at| (low.min(*at), high.max(*at)));
    let room: Rect = rect.shrink2(vec2(22.0, 17.0));
    let scale = (DVec2::new(room.width().into(), room.height().into()) / (high - low)).min_element();
    if !scale.is_finite() {
        return;
    }
    let [origin, planet, before, after] = corners.map(|corner| {
        let offset = ((corner - 0.5 * (low + high)) * scale).as_vec2();
        pos2(room.center().x + offset.x, room.center().y - offset.y)
    });
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 6.0, ui.visuals().extreme_bg_color);
    painter.circle_stroke(planet, planet.distance(before), (1.0, theme::BORDER));
    markers::arrow(&painter, origin, planet, 2.0, theme::FAINT);
    let mut labels = markers::Labels::around(&[]);
    for (tip, colour, name) in [(before, theme::TEXT, "before"), (after, after_colour, "after")] {
        markers::arrow(&painter, planet, tip, 1.0, colour.gamma_multiply(0.7));
        markers::arrow(&painter, origin, tip, 2.2, colour);
        labels.keep_clear_of_line(origin, tip);
        labels.keep_clear_of_line(planet, tip);
        labels.beside(&painter, tip, 1.0, name, colour);
    }
    let below = if before.y.max(after.y) > planet.y + 12.0 && before.y.min(after.y) > planet.y - 12.0 {
        -9.0
    } else {
        9.0
    };
    painter.text(
        origin.lerp(planet, 0.6) + vec2(0.0, below),
        Align2::CENTER_CENTER,
        "planet",
        FontId::proportional(11.5),
        theme::FAINT,
    );
}
