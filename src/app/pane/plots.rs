//! The panel that plots the selected body, and any that are pinned, over time.

use egui::{Align, Layout, RichText, Ui};
use egui_phosphor::regular as icon;
use egui_plot::Line;

use super::recorder::{self, Recorder, Track};
use super::{Pane, Quantity, View};
use crate::app::kit::{theme, widgets};

/// Longer tracks are thinned to about twice this many points for drawing.
const BUCKETS: usize = 500;

#[derive(Default)]
pub struct Plots {
    pub is_open: bool,
    pub recorder: Recorder,
    chart: &'static str,
}

impl<V: View> Pane<V> {
    pub(super) fn plot_panel(&mut self, ui: &mut Ui) {
        let quantities = V::quantities(self.world());
        let Some((time, plotted)) = quantities.split_first() else { return };
        ui.horizontal(|ui| {
            let mut charts: Vec<_> = plotted.iter().map(|quantity| quantity.chart).collect();
            charts.dedup();
            if !charts.contains(&self.plots.chart) {
                self.plots.chart = charts.first().copied().unwrap_or_default();
            }
            for chart in charts {
                ui.selectable_value(&mut self.plots.chart, chart, chart).on_hover_text("Plot this over time");
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.plot_buttons(ui, &quantities));
        });
        let tracks = self.plots.recorder.shown(self.selected);
        if tracks.iter().all(|track| track.samples.is_empty()) {
            let advice = RichText::new("Click a body, and let it move, to plot it").color(theme::FAINT);
            ui.centered_and_justified(|ui| ui.label(advice));
            return;
        }
        let columns: Vec<_> =
            quantities.iter().enumerate().skip(1).filter(|(_, q)| q.chart == self.plots.chart).collect();
        let unit = columns.first().map_or("", |(_, quantity)| quantity.unit);
        let mut colours = theme::SERIES.into_iter().cycle();
        widgets::plot((V::TITLE, self.plots.chart), time.unit, unit).show(ui, |plot| {
            for track in &tracks {
                for (&(column, quantity), colour) in columns.iter().zip(&mut colours) {
                    let name = if columns.len() > 1 {
                        format!("{}: {}", track.name, quantity.name)
                    } else {
                        track.name.clone()
                    };
                    plot.line(Line::new(name, outline(track, column)).color(colour).width(1.6_f32));
                }
            }
        });
    }

    fn plot_buttons(&mut self, ui: &mut Ui, quantities: &[Quantity]) {
        if widgets::icon_button(ui, icon::X, "Close plots", "Close the plots (P)").clicked() {
            self.plots.is_open = false;
        }
        if widgets::button(ui, icon::EXPORT, "CSV", "Save every quantity of the plotted bodies as a table")
            .clicked()
        {
            match recorder::to_csv(quantities, &self.plots.recorder.shown(self.selected)) {
                Ok(table) => self.wishes.csv_export = Some(table),
                Err(error) => self.notices.problem(error),
            }
        }
        if let Some(track) = self.plots.recorder.tracks_mut().find(|track| Some(track.body) == self.selected)
        {
            let pin = ui.toggle_value(&mut track.is_pinned, icon::PUSH_PIN);
            widgets::named(pin, "Pin", "Keep this body in the plot while you select another");
        }
    }
}

/// One column over time. Thinning keeps each stretch's lowest and highest value, so no peak is lost.
fn outline(track: &Track, column: usize) -> Vec<[f64; 2]> {
    let points: Vec<_> =
        track.samples.iter().filter_map(|sample| Some([*sample.first()?, *sample.get(column)?])).collect();
    let extremes = |stretch: &[[f64; 2]]| {
        let by_value = |a: &&[f64; 2], b: &&[f64; 2]| a[1].total_cmp(&b[1]);
        let (low, high) = (*stretch.iter().min_by(by_value)?, *stretch.iter().max_by(by_value)?);
        Some(if low[0] < high[0] { [low, high] } else { [high, low] })
    };
    let mut outline: Vec<_> =
        points.chunks(points.len() / BUCKETS + 1).filter_map(extremes).flatten().collect();
    outline.dedup();
    outline.retain(|point| point[1].is_finite());
    outline
}
