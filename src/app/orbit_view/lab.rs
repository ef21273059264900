//! The substep lab: ghosts flown by the classic loop, and their error over time.

use egui::{Color32, Label, Painter, RichText, Ui};
use egui_plot::Line;

use super::units::Units;
use super::viewpoint::{Now, origin_of};
use super::{OrbitView, Stage};
use crate::app::kit::{theme, widgets};
use crate::sim::orbit::{Command, MAX_GHOST_BODIES, MAX_GHOSTS};
use crate::sim::{Method, World};
use crate::text::significant;
use crate::timeline::Undo;

pub const USUAL_COUNTS: [u32; 4] = [1, 2, 8, 64];
const OFFERED_COUNTS: [u32; 7] = [1, 2, 4, 8, 16, 32, 64];
const COLOURS: [Color32; 7] =
    [theme::RED, theme::PINK, theme::YELLOW, theme::GREEN, theme::ORANGE, theme::BLUE, theme::SKY];

/// The drift at one substep is magnified to about this many points.
const MAGNIFIED_DRIFT: f64 = 70.0;

pub fn ghost_colour(substeps: u32) -> Color32 {
    COLOURS[substeps.max(1).ilog2() as usize % COLOURS.len()]
}

pub fn show_ghosts(mut counts: Vec<u32>, stage: &mut Stage) {
    counts.sort_unstable();
    counts.dedup();
    if counts != stage.world.ghost_substeps() {
        stage.send(Command::SetGhosts(counts), Undo::Skip);
    }
}

/// The accurate method ignores the substep count, so a ghost shows what the count would do.
pub fn follow_substeps(stage: &mut Stage) {
    let (stepping, shown) = (stage.world.stepping(), stage.world.ghost_substeps());
    let kept = if shown.len() > 1 { &shown[..shown.len().min(MAX_GHOSTS - 1)] } else { &[] };
    let counts = if stepping.method() == Method::Accurate {
        [kept, &[stepping.substeps()]].concat()
    } else {
        Vec::new()
    };
    show_ghosts(counts, stage);
}

/// What the ghosts' drift is multiplied by in the picture, since at first it is far less than a pixel.
///
/// The classic loop's error goes as one over the substeps, so this is the same at any count, and doubling the
/// count visibly halves the drift.
pub fn magnification(stage: &Stage) -> f64 {
    let (world, lens) = (stage.world, stage.lens());
    let Some(ghost) = world.ghosts().first().filter(|_| stage.preferences.magnify_drift) else { return 1.0 };
    let so_far =
        ghost.errors().iter().map(|[_, error]| *error).fold(0.0, f64::max) * f64::from(ghost.substeps());
    let fastest = ghost.bodies().map(|body| body.state.velocity.length()).fold(0.0, f64::max);
    let to_come = 2.0 * fastest * world.stepping().frame_time();
    let wanted = MAGNIFIED_DRIFT * lens.distance / lens.focal / so_far.max(to_come);
    if (2.0..1e12).contains(&wanted) { wanted } else { 1.0 }
}

impl OrbitView {
    /// Each ghost is a ring, tied to its real body.
    pub(super) fn paint_ghosts(&self, painter: &Painter, now: &Now, stage: &Stage) {
        let (lens, magnification) = (stage.lens(), magnification(stage));
        for ghost in now.world.ghosts().iter().rev() {
            let colour = ghost_colour(ghost.substeps());
            for body in ghost.bodies().filter(|body| Some(body.id) != origin_of(now.frame)) {
                let figure = self.shown.get(body.id);
                let place = match figure.zip(now.world.body(body.id)) {
                    Some((figure, real)) => {
                        figure.position + (body.state.position - real.state.position) * magnification
                    }
                    None => body.state.position,
                };
                let Some(at) = lens.project(place).filter(|at| stage.rect.contains(*at)) else { continue };
                if let Some(real) = figure
                    .and_then(|figure| figure.at)
                    .filter(|real| real.distance(at) < 2.0 * MAGNIFIED_DRIFT as f32)
                {
                    painter.line_segment([real, at], (1.0, colour.gamma_multiply(0.45)));
                }
                let radius = figure.map_or(3.0, |figure| figure.radius) + 1.0;
                painter.circle(at, radius, colour.gamma_multiply(0.12), (1.4, colour));
            }
        }
    }
}

pub fn panel(ui: &mut Ui, stage: &mut Stage) {
    let (world, units) = (stage.world, Units::of(stage.world));
    let mut counts = world.ghost_substeps().to_vec();
    if widgets::closable_heading(ui, "Substep lab") {
        counts.clear();
    }
    ui.add(
        Label::new(
            RichText::new("Ghosts take the classic loop, with so many substeps:").small().color(theme::FAINT),
        )
        .wrap(),
    );
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for count in OFFERED_COUNTS {
            let is_shown = counts.contains(&count);
            let choice = ui
                .selectable_label(is_shown, count.to_string())
                .on_hover_text("Show or hide the ghost with this many substeps");
            match (choice.clicked(), is_shown) {
                (true, true) => counts.retain(|other| *other != count),
                (true, false) => counts.push(count),
                (false, _) => {}
            }
        }
    });
    show_ghosts(counts, stage);
    if world.ghosts().is_empty() {
        ui.add(
            Label::new(format!(
                "There are no ghosts in a world of more than {MAX_GHOST_BODIES} massive bodies."
            ))
            .wrap(),
        );
        return;
    }
    for ghost in world.ghosts() {
        let error = match ghost.errors().last() {
            _ if ghost.bodies().next().is_none() => "ran away".into(),
            last => format!("{} off", units.length(last.map_or(0.0, |[_, error]| *error))),
        };
        let name = format!("{} substep{}", ghost.substeps(), if ghost.substeps() == 1 { "" } else { "s" });
        let tip = "The furthest that one of its bodies is from the real one";
        widgets::readout(ui, &name, RichText::new(error).color(ghost_colour(ghost.substeps())), tip);
    }
    ui.add_space(6.0);
    error_plot(ui, stage);
    let name = match magnification(stage) {
        1.0 => "Magnify the drift".into(),
        times => format!("Magnify the drift (×{})", significant(times, 2)),
    };
    ui.checkbox(&mut stage.preferences.magnify_drift, name)
        .on_hover_text("Draw a drift that is too small to see larger than it is");
}

/// The errors differ by orders of magnitude, so their axis is logarithmic.
fn error_plot(ui: &mut Ui, stage: &Stage) {
    let units = Units::of(stage.world);
    let (time, length) = (units.days(), units.near());
    let power = move |exponent: f64| match exponent.abs() {
        ..4.5 => format!("{} {}", significant(10_f64.powf(exponent), 1), length.name),
        _ => format!("{:.0e} {}", 10_f64.powf(exponent), length.name),
    };
    let plot = widgets::plot("substep lab", time.name, length.name)
        .height(120.0)
        .x_grid_spacer(egui_plot::log_grid_spacer(5))
        .y_grid_spacer(egui_plot::uniform_grid_spacer(|_| [1.0, 2.0, 10.0]))
        .y_axis_formatter(move |mark, _| power(mark.value))
        .label_formatter(move |_, point| power(point.y));
    plot.show(ui, |plot| {
        for ghost in stage.world.ghosts() {
            let errors = ghost.errors().iter().filter(|[_, error]| error.is_normal());
            let points: Vec<_> =
                errors.map(|[at, error]| [at / time.size, (error / length.size).log10()]).collect();
            plot.line(Line::new("", points).color(ghost_colour(ghost.substeps())).width(1.5_f32));
        }
    });
}
