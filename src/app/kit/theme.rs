//! One look for the whole window.

use egui::{
    Color32, Context, CornerRadius, FontDefinitions, FontId, Frame, Margin, Shadow, Stroke, TextStyle, vec2,
};

// Okabe and Ito's palette, which people with any common colour blindness can tell apart.
pub const ORANGE: Color32 = Color32::from_rgb(230, 159, 0);
pub const SKY: Color32 = Color32::from_rgb(86, 180, 233);
pub const GREEN: Color32 = Color32::from_rgb(0, 178, 130);
pub const YELLOW: Color32 = Color32::from_rgb(240, 228, 66);
pub const BLUE: Color32 = Color32::from_rgb(20, 124, 198);
pub const RED: Color32 = Color32::from_rgb(233, 104, 20);
pub const PINK: Color32 = Color32::from_rgb(204, 121, 167);
/// Colours for the lines of a plot, in turn.
pub const SERIES: [Color32; 7] = [SKY, ORANGE, GREEN, PINK, YELLOW, RED, BLUE];

pub const ACCENT: Color32 = SKY;
pub const TEXT: Color32 = Color32::from_rgb(226, 232, 242);
pub const FAINT: Color32 = Color32::from_rgb(152, 164, 184);
pub const PANEL: Color32 = Color32::from_rgb(17, 21, 31);
pub const BORDER: Color32 = Color32::from_rgb(46, 55, 74);
const CONTROL: Color32 = Color32::from_rgb(34, 41, 57);
const CHOSEN: Color32 = Color32::from_rgb(28, 84, 126);

pub const ROUNDING: CornerRadius = CornerRadius::same(5);
/// The space between a floating panel and the edge of the picture.
pub const GAP: f32 = 8.0;

pub fn install(ctx: &Context) {
    let mut fonts = FontDefinitions::default();
    egui_phosphor::add_to_fonts(&mut fonts, egui_phosphor::Variant::Regular);
    ctx.set_fonts(fonts);
    ctx.set_theme(egui::Theme::Dark);
    ctx.style_mut(|style| {
        for (text, size) in [
            (TextStyle::Small, 11.5),
            (TextStyle::Body, 13.5),
            (TextStyle::Button, 13.5),
            (TextStyle::Heading, 17.0),
        ] {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(7.0, 3.0);
        style.spacing.interact_size.y = 22.0;
        style.spacing.slider_rail_height = 5.0;
        style.spacing.tooltip_width = 300.0;
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.35;

        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.window_fill = PANEL;
        visuals.extreme_bg_color = Color32::from_rgb(9, 12, 19);
        visuals.window_stroke = Stroke::new(1.0_f32, BORDER);
        visuals.window_corner_radius = CornerRadius::same(9);
        visuals.menu_corner_radius = CornerRadius::same(7);
        visuals.window_shadow = Shadow::NONE;
        visuals.popup_shadow = Shadow::NONE;
        visuals.selection.bg_fill = CHOSEN;
        visuals.selection.stroke = Stroke::new(0.0_f32, Color32::WHITE);
        visuals.slider_trailing_fill = true;
        visuals.warn_fg_color = ORANGE;
        visuals.error_fg_color = RED;
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = BORDER;
        for (state, fill) in [
            (&mut widgets.noninteractive, PANEL),
            (&mut widgets.inactive, CONTROL),
            (&mut widgets.hovered, Color32::from_rgb(52, 63, 86)),
            (&mut widgets.active, CHOSEN),
            (&mut widgets.open, CONTROL),
        ] {
            state.bg_fill = fill;
            state.weak_bg_fill = fill;
            state.fg_stroke.color = TEXT;
            state.corner_radius = ROUNDING;
            state.expansion = 0.0;
        }
        widgets.hovered.bg_stroke.color = FAINT.gamma_multiply(0.5);
    });
}

/// The frame of a panel that floats over a picture.
pub fn card() -> Frame {
    Frame::new()
        .fill(PANEL.gamma_multiply(0.92))
        .stroke(Stroke::new(1.0_f32, BORDER))
        .corner_radius(9)
        .inner_margin(Margin::same(9))
}

/// The frame of a bar along an edge of the window.
pub fn bar() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(8, 5))
}
