//! Looking ahead: predicted paths, aim assist and fan throws. Nothing here changes a world.

mod aim;
mod fan;
mod forecast;
mod steer;

pub use aim::{Aim, Departure, Side, Solution};
pub use fan::fan;
pub use forecast::{Approach, Ending, Forecast, NoPlan, Prediction, Subject};
pub use steer::Goal;
