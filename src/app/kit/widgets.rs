//! Small controls. Each takes its tooltip, so that none goes without.

use std::ops::RangeInclusive;

use egui::{
    Align, Align2, Area, Button, Context, DragValue, Id, Label, Layout, ProgressBar, Rect, Response,
    RichText, ScrollArea, Ui, WidgetInfo, WidgetType, vec2,
};
use egui_phosphor::regular as icon;
use egui_plot::{Corner, Legend, Plot};

use super::theme;
use crate::progress::Progress;
use crate::text::significant;

/// Gives a control the name that screen readers and tests know it by, and its tooltip.
pub fn named(response: Response, name: &str, tip: &str) -> Response {
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, response.enabled(), name));
    response.on_hover_text(tip).on_disabled_hover_text(tip)
}

/// A button that shows only an icon.
pub fn icon_button(ui: &mut Ui, icon: &str, name: &str, tip: &str) -> Response {
    named(ui.add(Button::new(icon)), name, tip)
}

/// A button with an icon before its name.
pub fn button(ui: &mut Ui, icon: &str, name: &str, tip: &str) -> Response {
    named(ui.button(format!("{icon} {name}")), name, tip)
}

/// One of a palette's square buttons.
pub fn palette_button(
    ui: &mut Ui,
    icon: impl Into<RichText>,
    chosen: bool,
    name: &str,
    tip: &str,
) -> Response {
    let button = Button::new(icon.into().size(18.0))
        .selected(chosen)
        .corner_radius(theme::ROUNDING)
        .min_size(vec2(32.0, 30.0));
    named(ui.add(button), name, &format!("{name}: {tip}"))
}

/// A heading with a button that closes its panel. True when that is clicked.
pub fn closable_heading(ui: &mut Ui, title: &str) -> bool {
    row(ui, |ui| {
        let close = named(ui.add(Button::new(icon::X).frame(false)), &format!("Close {title}"), "Close");
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(RichText::new(title).heading()).truncate());
        });
        close.clicked()
    })
}

/// A row that is filled from the right.
pub fn row<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    let size = vec2(ui.available_width(), 0.0);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), add).inner
}

/// A name on the left, and on the right what `add` puts there, from the right.
pub fn field<R>(ui: &mut Ui, name: &str, tip: &str, add: impl FnOnce(&mut Ui) -> R) -> R {
    row(ui, |ui| {
        let inner = add(ui);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(RichText::new(name).color(theme::FAINT)).truncate()).on_hover_text(tip);
        });
        inner
    })
}

/// A name and a value that can't be edited.
pub fn readout(ui: &mut Ui, name: &str, value: impl Into<RichText>, tip: &str) {
    field(ui, name, tip, |ui| ui.label(value.into()).on_hover_text(tip));
}

/// A number to drag or type, with a decimal point or comma. Dragging changes it in proportion to its size.
pub fn number(ui: &mut Ui, value: &mut f64, range: RangeInclusive<f64>, unit: &str, tip: &str) -> Response {
    let narrow_range = Some(range.end() - range.start()).filter(|span| *span < 1e3 && *range.start() <= 0.0);
    let per_point = narrow_range.map_or(value.abs().max(1e-3) / 150.0, |span| span / 400.0);
    let drag = DragValue::new(value)
        .range(range)
        .clamp_existing_to_range(false)
        .speed(per_point)
        .max_decimals(15)
        .update_while_editing(false)
        .custom_formatter(|value, _| significant(value, 4))
        .custom_parser(|text| {
            text.trim().replace(',', ".").parse().ok().filter(|value: &f64| value.is_finite())
        })
        .suffix(if unit.is_empty() || unit == "°" { unit.into() } else { format!(" {unit}") });
    ui.add(drag).on_hover_text(tip)
}

/// A named [`number`]. True when it was changed.
pub fn number_field(
    ui: &mut Ui,
    name: &str,
    value: &mut f64,
    range: RangeInclusive<f64>,
    unit: &str,
    tip: &str,
) -> bool {
    field(ui, name, tip, |ui| number(ui, value, range, unit, tip).changed())
}

/// A bar for long work, with a button that cancels it.
pub fn progress_row(ui: &mut Ui, what: &str, progress: &Progress) {
    row(ui, |ui| {
        if button(ui, icon::X, "Cancel", "Stop this work; nothing is changed").clicked() {
            progress.cancel();
        }
        ui.add(ProgressBar::new(progress.share()).text(what).animate(true));
    });
}

/// A card of a fixed width in a corner of `within`, which scrolls when it is too tall. Returns its place.
pub fn corner_card(
    ctx: &Context,
    id: Id,
    within: Rect,
    corner: Align2,
    width: f32,
    add: impl FnOnce(&mut Ui),
) -> Rect {
    let room = within.shrink(theme::GAP);
    let area =
        Area::new(id).pivot(corner).fixed_pos(corner.pos_in_rect(&room)).constrain_to(within).fade_in(false);
    let shown = area.show(ctx, |ui| {
        theme::card().show(ui, |ui| {
            let height = (room.height() - theme::card().total_margin().sum().y).max(20.0);
            ui.set_width(width);
            ui.spacing_mut().scroll.floating_allocated_width = 7.0;
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, add);
        });
    });
    shown.response.rect
}

/// A plot that fits its lines, with units on its axes.
pub fn plot(id: impl std::hash::Hash, x_unit: &'static str, y_unit: &'static str) -> Plot<'static> {
    let tick = |unit: &'static str| {
        move |mark: egui_plot::GridMark, _: &std::ops::RangeInclusive<f64>| {
            let digits = 1.0 + (mark.value.abs() / mark.step_size).max(1.0).log10().floor();
            format!("{} {unit}", significant(mark.value, digits.min(12.0) as usize))
        }
    };
    Plot::new(id)
        .legend(
            Legend::default()
                .position(Corner::LeftTop)
                .background_alpha(0.35)
                .text_style(egui::TextStyle::Small),
        )
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .x_axis_formatter(tick(x_unit))
        .y_axis_formatter(tick(y_unit))
        .y_axis_min_width(44.0)
        .label_formatter(move |name, point| {
            format!("{name}\n{} {y_unit} at {} {x_unit}", significant(point.y, 4), significant(point.x, 4))
        })
}
