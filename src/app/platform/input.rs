//! Repairs the input that reaches egui, by building its events again from the window's own.
//!
//! As they come, a Ctrl shortcut also types its letter, modifiers stick, the wheel is far too slow on X11,
//! function keys are missing, and coming back into the window during a drag lets go of the button.

use egui::{Context, Event, Key, Modifiers, MouseWheelUnit, PointerButton, pos2, vec2};
use macroquad::input::{is_mouse_button_down, utils};
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton, window};

const WHEEL_UNITS_PER_NOTCH: f32 = if cfg!(target_os = "linux") { 1.0 } else { 120.0 };
const SCROLL_POINTS_PER_NOTCH: f32 = 50.0;

pub struct Input {
    subscriber: usize,
    events: Vec<Event>,
    modifiers: Modifiers,
    pixels_per_point: f32,
}

impl Input {
    pub fn new() -> Self {
        let subscriber = utils::register_input_subscriber();
        Self { subscriber, events: Vec::new(), modifiers: Modifiers::NONE, pixels_per_point: 1.0 }
    }

    /// Call it first in each frame.
    pub fn repair(&mut self, ctx: &Context) {
        self.pixels_per_point = ctx.pixels_per_point();
        utils::repeat_all_miniquad_input(self, self.subscriber);
        for button in [MouseButton::Left, MouseButton::Right, MouseButton::Middle] {
            self.drop_false_releases(button);
        }
        ctx.input_mut(|input| {
            input.events = std::mem::take(&mut self.events);
            input.modifiers = self.modifiers;
            let notches = input.events.iter().filter_map(|event| match event {
                Event::MouseWheel { delta, .. } => Some(*delta),
                _ => None,
            });
            input.smooth_scroll_delta =
                notches.fold(egui::Vec2::ZERO, |sum, delta| sum + delta) * SCROLL_POINTS_PER_NOTCH;
            if input.events.contains(&Event::WindowFocused(false)) {
                input.keys_down.clear();
            }
        });
    }

    /// A release is false if the button is next released again, or is still down at the end of the frame.
    fn drop_false_releases(&mut self, button: MouseButton) {
        let mut is_down_afterwards = is_mouse_button_down(button);
        self.events.reverse();
        self.events.retain(|event| match event {
            Event::PointerButton { button: which, pressed, .. } if Some(*which) == pointer_button(button) => {
                let is_false = !pressed && is_down_afterwards;
                is_down_afterwards = !pressed;
                !is_false
            }
            _ => true,
        });
        self.events.reverse();
    }

    fn button_event(&mut self, button: MouseButton, x: f32, y: f32, pressed: bool) {
        if let Some(button) = pointer_button(button) {
            let pos = pos2(x, y) / self.pixels_per_point;
            self.events.push(Event::PointerButton { pos, button, pressed, modifiers: self.modifiers });
        }
    }

    fn key_event(&mut self, code: KeyCode, mut held: KeyMods, pressed: bool, repeat: bool) {
        // X11 reports the modifiers as they were before the event.
        match code {
            KeyCode::LeftShift | KeyCode::RightShift => held.shift = pressed,
            KeyCode::LeftControl | KeyCode::RightControl => held.ctrl = pressed,
            KeyCode::LeftAlt | KeyCode::RightAlt => held.alt = pressed,
            KeyCode::LeftSuper | KeyCode::RightSuper => held.logo = pressed,
            _ => {}
        }
        self.modifiers = modifiers(held);
        let clipboard = match code {
            _ if !(pressed && self.modifiers.command) => None,
            KeyCode::C => Some(Event::Copy),
            KeyCode::X => Some(Event::Cut),
            KeyCode::V => window::clipboard_get().map(Event::Paste),
            _ => None,
        };
        let key = key(code).map(|key| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat,
            modifiers: self.modifiers,
        });
        self.events.extend(clipboard.or(key));
    }
}

impl EventHandler for Input {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.events.push(Event::PointerMoved(pos2(x, y) / self.pixels_per_point));
    }

    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        let delta = vec2(x, y) / WHEEL_UNITS_PER_NOTCH;
        self.events.push(Event::MouseWheel { unit: MouseWheelUnit::Line, delta, modifiers: self.modifiers });
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.button_event(button, x, y, true);
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.button_event(button, x, y, false);
    }

    fn char_event(&mut self, character: char, held: KeyMods, _repeat: bool) {
        // Ctrl with Alt is AltGr on Windows, which does type. macOS sends function keys as private characters.
        let is_shortcut = modifiers(held).command && !held.alt;
        if !(is_shortcut || character.is_control() || ('\u{e000}'..='\u{f8ff}').contains(&character)) {
            self.events.push(Event::Text(character.into()));
        }
    }

    fn key_down_event(&mut self, code: KeyCode, held: KeyMods, repeat: bool) {
        self.key_event(code, held, true, repeat);
    }

    fn key_up_event(&mut self, code: KeyCode, held: KeyMods) {
        self.key_event(code, held, false, false);
    }

    /// Also sent when the window loses the keyboard, after which no key is seen to come up.
    fn window_minimized_event(&mut self) {
        self.modifiers = Modifiers::NONE;
        self.events.push(Event::WindowFocused(false));
    }
}

fn modifiers(held: KeyMods) -> Modifiers {
    let mac_cmd = held.logo && cfg!(target_os = "macos");
    let command = if cfg!(target_os = "macos") { mac_cmd } else { held.ctrl };
    Modifiers { alt: held.alt, ctrl: held.ctrl, shift: held.shift, mac_cmd, command }
}

fn pointer_button(button: MouseButton) -> Option<PointerButton> {
    match button {
        MouseButton::Left => Some(PointerButton::Primary),
        MouseButton::Right => Some(PointerButton::Secondary),
        MouseButton::Middle => Some(PointerButton::Middle),
        MouseButton::Unknown => None,
    }
}

fn key(code: KeyCode) -> Option<Key> {
    match code {
        KeyCode::LeftBracket => Some(Key::OpenBracket),
        KeyCode::RightBracket => Some(Key::CloseBracket),
        KeyCode::KpAdd => Some(Key::Equals),
        KeyCode::KpSubtract => Some(Key::Minus),
        // The two libraries name the rest alike, but for a prefix on digits and the keypad.
        _ => Key::from_name(format!("{code:?}").trim_start_matches("Key").trim_start_matches("Kp")),
    }
}
