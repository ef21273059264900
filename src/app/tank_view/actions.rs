//! The commands of the tank's menu.

use egui::Key;
use egui_phosphor::regular as icon;

use super::hand::Tool;
use super::{Stage, TankView, settings};
use crate::app::kit::binding::{Binding, Standing};
use crate::sim::tank::Command;
use crate::timeline::Undo;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Take(Tool),
    Paddle,
    Settings,
    Forces,
    Centres,
    XRay,
    Names,
    LevelScale,
    Ghosts,
}

const BALLAST: Binding<Action> =
    Binding::new(Action::Take(Tool::Ballast), icon::ANCHOR, "Ballast", "Stick lead on a body with a click")
        .key(Key::B);
const STIR: Binding<Action> =
    Binding::new(Action::Take(Tool::Spoon), icon::SPIRAL, "Stir", "Drag through the liquid to stir it")
        .key(Key::S);
const PADDLE: Binding<Action> =
    Binding::new(Action::Paddle, icon::WAVES, "Wave paddle", "Make waves from the left wall").key(Key::W);
const SETTINGS: Binding<Action> = Binding::new(
    Action::Settings,
    icon::SLIDERS_HORIZONTAL,
    "Tank settings",
    "Liquids, size, gravity and air",
)
.key(Key::T);
const FORCES: Binding<Action> = Binding::new(
    Action::Forces,
    icon::ARROWS_DOWN_UP,
    "Forces",
    "Arrows for weight, buoyancy, drag and contact",
)
.key(Key::F);
const X_RAY: Binding<Action> =
    Binding::new(Action::XRay, icon::SCAN, "X-ray", "See the mass elements, coloured by what each is in")
        .key(Key::X);

/// Those that have a button in the palette.
pub const IN_PALETTE: [Binding<Action>; 6] = [BALLAST, STIR, PADDLE, FORCES, X_RAY, SETTINGS];

pub const MENU: &[&[Binding<Action>]] = &[
    &[BALLAST, STIR, PADDLE, SETTINGS],
    &[
        FORCES,
        Binding::new(
            Action::Centres,
            icon::CROSSHAIR_SIMPLE,
            "Centres",
            "Mark the centres of mass and buoyancy",
        )
        .key(Key::C),
        X_RAY,
        Binding::new(Action::Names, icon::TAG, "Names", "Name the bodies, while they are few").key(Key::N),
        Binding::new(Action::LevelScale, icon::RULER, "Level scale", "A scale of heights on the glass")
            .key(Key::L),
        Binding::new(Action::Ghosts, icon::GHOST, "Substep ghosts", "Ghosts stepped by the classic loop")
            .key(Key::G),
    ],
];

impl TankView {
    pub(super) fn standing_of(&self, action: Action, stage: &Stage) -> Standing {
        Standing::on_if(match action {
            Action::Take(tool) => self.tool == tool,
            Action::Paddle => stage.world.setting().paddle.is_some(),
            Action::Settings => self.settings.is_some(),
            Action::Forces => stage.preferences.forces,
            Action::Centres => stage.preferences.centres,
            Action::XRay => self.shows_elements,
            Action::Names => self.shows_names,
            Action::LevelScale => stage.preferences.level_scale,
            Action::Ghosts => stage.world.ghosts().is_some(),
        })
    }

    pub(super) fn carry_out(&mut self, action: Action, stage: &mut Stage) {
        let on = self.standing_of(action, stage) != Standing::On;
        match action {
            Action::Take(tool) => self.tool = if on { tool } else { Tool::Throw },
            Action::Paddle => {
                let paddle = on.then(|| settings::usual_paddle(stage.world.setting()));
                stage.send(Command::SetPaddle(paddle), Undo::Step("Wave paddle"));
            }
            Action::Settings => self.settings = on.then_some(settings::Page::Liquids),
            Action::Forces => stage.preferences.forces = on,
            Action::Centres => stage.preferences.centres = on,
            Action::XRay => self.shows_elements = on,
            Action::Names => self.shows_names = on,
            Action::LevelScale => stage.preferences.level_scale = on,
            Action::Ghosts => {
                self.keeps_ghosts = on;
                self.show_ghosts(on, stage);
            }
        }
    }
}
