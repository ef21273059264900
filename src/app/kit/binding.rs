//! A command with its name and key. Menus, keys, buttons and the help page all read the same table.

use egui::{Button, Context, Event, Key, KeyboardShortcut, ModifierNames, Modifiers, Ui};

use super::{theme, widgets};

#[derive(Clone, Copy, Debug)]
pub struct Binding<A> {
    pub action: A,
    pub icon: &'static str,
    pub name: &'static str,
    pub tip: &'static str,
    pub shortcut: Option<KeyboardShortcut>,
}

/// How a command stands right now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Ready,
    /// There is nothing for it to act on.
    Unavailable,
    /// A switch that is on.
    On,
}

impl Standing {
    pub fn on_if(on: bool) -> Self {
        if on { Self::On } else { Self::Ready }
    }

    pub fn ready_if(ready: bool) -> Self {
        if ready { Self::Ready } else { Self::Unavailable }
    }
}

impl<A: Copy> Binding<A> {
    pub const fn new(action: A, icon: &'static str, name: &'static str, tip: &'static str) -> Self {
        Self { action, icon, name, tip, shortcut: None }
    }

    pub const fn key(self, key: Key) -> Self {
        self.chord(Modifiers::NONE, key)
    }

    pub const fn chord(self, modifiers: Modifiers, key: Key) -> Self {
        Self { shortcut: Some(KeyboardShortcut::new(modifiers, key)), ..self }
    }

    /// Its key as people write it, or nothing.
    pub fn key_text(&self) -> String {
        let text = |shortcut: KeyboardShortcut| {
            let key = shortcut.logical_key;
            let is_arrow = key.name() != key.symbol_or_name() && !key.symbol_or_name().is_ascii();
            let held = ModifierNames::NAMES.format(&shortcut.modifiers, cfg!(target_os = "macos"));
            let key = if is_arrow { key.name() } else { key.symbol_or_name() };
            if held.is_empty() { key.into() } else { format!("{held}+{key}") }
        };
        self.shortcut.map(text).unwrap_or_default()
    }

    /// Its action, if it is chosen in a menu.
    pub fn menu_item(&self, ui: &mut Ui, standing: Standing) -> Option<A> {
        let button = Button::new(format!("{}  {}", self.icon, self.name)).shortcut_text(self.key_text());
        let chosen = self.add(ui, button.wrap_mode(egui::TextWrapMode::Extend), standing);
        chosen.inspect(|_| ui.close_menu())
    }

    /// Its action, if its icon is clicked.
    pub fn icon_button(&self, ui: &mut Ui, standing: Standing) -> Option<A> {
        self.add(ui, Button::new(self.icon), standing)
    }

    /// Its action, if a button with its icon and name is clicked.
    pub fn button(&self, ui: &mut Ui, standing: Standing) -> Option<A> {
        self.add(ui, Button::new(format!("{} {}", self.icon, self.name)), standing)
    }

    fn add(&self, ui: &mut Ui, button: Button, standing: Standing) -> Option<A> {
        let button = button.selected(standing == Standing::On).corner_radius(theme::ROUNDING);
        let response = ui.add_enabled(standing != Standing::Unavailable, button);
        let tip = match self.shortcut {
            Some(_) => format!("{} ({})", self.tip, self.key_text()),
            None => self.tip.into(),
        };
        widgets::named(response, self.name, &tip).clicked().then_some(self.action)
    }
}

/// The actions whose keys went down in this frame, in order. Those key presses are used up.
pub fn pressed<'a, A: Copy + 'a>(
    ctx: &Context,
    bindings: impl IntoIterator<Item = &'a Binding<A>> + Clone,
) -> Vec<A> {
    let mut actions = Vec::new();
    ctx.input_mut(|input| {
        input.events.retain(|event| {
            let Event::Key { key, pressed: true, modifiers, .. } = event else { return true };
            let is_it = |shortcut: KeyboardShortcut| {
                shortcut.logical_key == *key && modifiers.matches_exact(shortcut.modifiers)
            };
            let bound = bindings.clone().into_iter().find(|binding| binding.shortcut.is_some_and(is_it));
            actions.extend(bound.map(|binding| binding.action));
            bound.is_none()
        });
    });
    actions
}
