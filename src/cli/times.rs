//! Times as they are typed on the command line.

use std::str::FromStr;

use super::Failure;

const SECONDS_PER_SUFFIX: [(char, f64); 4] =
    [('s', 1.0), ('h', 3600.0), ('d', 86_400.0), ('y', 31_557_600.0)];

/// A length of time that is not negative.
#[derive(Clone, Copy, Debug)]
pub enum Span {
    SceneUnits(f64),
    Seconds(f64),
}

impl Span {
    /// The length in the scene's time unit. `flag` names it in a message.
    pub fn in_scene(self, counts_seconds: bool, flag: &str) -> Result<f64, Failure> {
        match self {
            Self::Seconds(_) if !counts_seconds => Err(Failure::input(format_args!(
                "{flag} has a unit, but this scene's gravity_constant gives it units of its own; give a plain number"
            ))),
            Self::SceneUnits(time) | Self::Seconds(time) => Ok(time),
        }
    }
}

impl FromStr for Span {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.to_ascii_lowercase();
        let suffixed =
            SECONDS_PER_SUFFIX.iter().find_map(|&(suffix, unit)| Some((text.strip_suffix(suffix)?, unit)));
        let (number, unit) = suffixed.unwrap_or((&text, 1.0));
        let time = number.trim().parse::<f64>().map(|number| number * unit).ok();
        match time.filter(|time| time.is_finite() && *time >= 0.0) {
            Some(time) if suffixed.is_some() => Ok(Self::Seconds(time)),
            Some(time) => Ok(Self::SceneUnits(time)),
            None => Err(
                "give a number that is not negative, with s, h, d or y after it if you like, such as 2.5d",
            ),
        }
    }
}

/// Where a run ends.
#[derive(Clone, Debug)]
pub enum End {
    Time(Span),
    /// Only the scene can say what time this is.
    Date(String),
}

impl FromStr for End {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let begins_with_year =
            text.split_once(['-', '/']).is_some_and(|(year, _)| year.parse::<u16>().is_ok());
        if begins_with_year { Ok(Self::Date(text.into())) } else { text.parse().map(Self::Time) }
    }
}
