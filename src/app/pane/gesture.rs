//! Turns the mouse's events into gestures on one picture, and moves its camera.

use egui::{Context, Event, Key, Modifiers, MouseWheelUnit, Order, PointerButton, Pos2, Rect};

use crate::app::camera::Camera;

/// A press that moves less than this many points is a click.
const CLICK_SLOP: f32 = 5.0;
/// With Shift held, the aim moves this much for each point that the pointer does.
const FINE_AIM: f32 = 0.1;
const ZOOM_PER_NOTCH: f64 = 0.8;
const POINTS_PER_NOTCH: f32 = 40.0;

/// What the left button does on a picture. Every `Press` ends in one `Click`, `Release` or `Cancel`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    Press(Pos2),
    /// Sent each time the pointer moves, once it has left the place of the press.
    Drag(Drag),
    Release(Drag),
    /// Let go where it was pressed.
    Click(Pos2),
    /// Esc was pressed.
    Cancel,
    /// The wheel turned by this many notches while the button was down.
    Wheel(f32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drag {
    pub start: Pos2,
    pub pointer: Pos2,
    /// Follows the pointer, but only a tenth as far while Shift is held.
    pub aim: Pos2,
}

#[derive(Clone, Copy, Debug)]
enum Hold {
    Pressed(Pos2),
    Dragging(Drag),
    Camera { button: PointerButton, pans: bool, pointer: Pos2 },
}

#[derive(Default)]
pub struct Recogniser {
    hold: Option<Hold>,
    pointer: Pos2,
    /// A menu was open or a field had the keyboard. The press that ends that does nothing else.
    panel_was_busy: bool,
}

/// What the mouse did to a picture in one frame.
#[derive(Default)]
pub struct Recognised {
    pub gestures: Vec<Gesture>,
    /// Factors for the camera's distance, each with the place of the pointer.
    pub zooms: Vec<(f64, Pos2)>,
    /// The picture was pressed or zoomed.
    pub touched: bool,
}

/// Whether a place shows the picture in `rect`, and not a panel over it.
pub fn is_on_picture(ctx: &Context, rect: Rect, at: Pos2) -> bool {
    rect.contains(at) && ctx.layer_id_at(at).is_none_or(|layer| layer.order == Order::Background)
}

/// Whether a menu, a drop-down list or a dialog is open.
pub fn is_menu_open(ctx: &Context) -> bool {
    ctx.memory(|memory| {
        memory.areas().visible_layer_ids().iter().any(|layer| layer.order == Order::Foreground)
    })
}

impl Recogniser {
    pub fn is_held(&self) -> bool {
        self.hold.is_some()
    }

    /// Ends what the left button is doing, as Esc does.
    pub fn cancel(&mut self) -> Option<Gesture> {
        self.hold.take_if(|hold| !matches!(hold, Hold::Camera { .. })).map(|_| Gesture::Cancel)
    }

    /// Reads the events one by one, since on a slow machine a whole drag can fall within one frame.
    pub fn read(&mut self, ctx: &Context, rect: Rect, camera: &mut Camera) -> Recognised {
        let (events, modifiers) = ctx.input(|input| (input.events.clone(), input.modifiers));
        let is_free = |at| is_on_picture(ctx, rect, at);
        let mut found = Recognised::default();
        for event in events {
            let gesture = match event {
                Event::PointerButton { pos, button, pressed: true, modifiers } => {
                    if self.hold.is_some() || self.panel_was_busy || !is_free(pos) {
                        continue;
                    }
                    found.touched = true;
                    self.press(pos, button, modifiers)
                }
                Event::PointerButton { pos, button, pressed: false, .. } => {
                    found.gestures.extend(self.moved(pos, modifiers, rect, camera));
                    self.release(button)
                }
                Event::PointerMoved(pos) => self.moved(pos, modifiers, rect, camera),
                Event::MouseWheel { unit, delta, .. } => {
                    let notches =
                        if unit == MouseWheelUnit::Point { delta.y / POINTS_PER_NOTCH } else { delta.y };
                    if let Some(Hold::Pressed(_) | Hold::Dragging(_)) = self.hold {
                        found.gestures.push(Gesture::Wheel(notches));
                    } else if is_free(self.pointer) {
                        found.touched = true;
                        found.zooms.push((ZOOM_PER_NOTCH.powf(notches.into()), self.pointer));
                    }
                    None
                }
                Event::Key { key: Key::Escape, pressed: true, .. } => self.cancel().inspect(|_| {
                    ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
                }),
                Event::WindowFocused(false) => self.cancel(),
                _ => None,
            };
            found.gestures.extend(gesture);
        }
        self.panel_was_busy = is_menu_open(ctx) || ctx.wants_keyboard_input();
        found
    }

    fn press(&mut self, at: Pos2, button: PointerButton, modifiers: Modifiers) -> Option<Gesture> {
        self.pointer = at;
        if button == PointerButton::Primary && !modifiers.command {
            self.hold = Some(Hold::Pressed(at));
            return Some(Gesture::Press(at));
        }
        // A trackpad has no middle button, so Shift with the right one pans too, as does Ctrl with the left.
        let pans = button != PointerButton::Secondary || modifiers.shift;
        self.hold = Some(Hold::Camera { button, pans, pointer: at });
        None
    }

    fn moved(&mut self, to: Pos2, modifiers: Modifiers, rect: Rect, camera: &mut Camera) -> Option<Gesture> {
        self.pointer = to;
        let before = match self.hold.as_mut()? {
            Hold::Camera { pans, pointer, .. } => {
                let moved = to - std::mem::replace(pointer, to);
                match pans {
                    true => camera.pan(moved, rect),
                    false => camera.turn(moved),
                }
                return None;
            }
            Hold::Pressed(start) if start.distance(to) < CLICK_SLOP => return None,
            &mut Hold::Pressed(start) => Drag { start, pointer: start, aim: start },
            Hold::Dragging(drag) => *drag,
        };
        let aim = before.aim + (to - before.pointer) * if modifiers.shift { FINE_AIM } else { 1.0 };
        let drag = Drag { pointer: to, aim, ..before };
        self.hold = Some(Hold::Dragging(drag));
        (drag != before).then_some(Gesture::Drag(drag))
    }

    fn release(&mut self, released: PointerButton) -> Option<Gesture> {
        let held = |hold: &Hold| match hold {
            Hold::Camera { button, .. } => *button,
            _ => PointerButton::Primary,
        };
        match self.hold.take_if(|hold| held(hold) == released)? {
            Hold::Pressed(at) => Some(Gesture::Click(at)),
            Hold::Dragging(drag) => Some(Gesture::Release(drag)),
            Hold::Camera { .. } => None,
        }
    }
}
