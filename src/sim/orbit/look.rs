//! How a body is drawn. None of it touches the physics.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Star,
    Planet,
    Moon,
    Probe,
    /// One of a multitude: a dot with no trail.
    Asteroid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Surface {
    Rocky,
    /// Oceans, continents and clouds.
    Earth,
    Banded,
    /// Banded, with rings.
    Ringed,
    Ice,
}

/// Red, green and blue in sRGB. Written `"#rrggbb"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Colour(pub [u8; 3]);

impl FromStr for Colour {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.strip_prefix('#')
            .filter(|digits| digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
            .and_then(|digits| u32::from_str_radix(digits, 16).ok())
            .map(|value| Self([(value >> 16) as u8, (value >> 8) as u8, value as u8]))
            .ok_or_else(|| format!("\"{text}\" is not a colour; write it like \"#ff8800\""))
    }
}

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Colour> for String {
    fn from(Colour([red, green, blue]): Colour) -> Self {
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Look {
    pub kind: Kind,
    /// `None` leaves the choice to the window.
    pub colour: Option<Colour>,
    /// Every planet and moon has one.
    pub surface: Option<Surface>,
}

impl Look {
    /// Fills in what is not given from the body's size. `share` is its mass over the heaviest body's.
    pub(super) fn of(body: &super::NewBody, share: f64) -> Self {
        let kind = body.kind.unwrap_or(match share {
            _ if body.mass == 0.0 && body.radius == 0.0 => Kind::Probe,
            0.05.. => Kind::Star,
            _ if body.mass > 0.0 && share < 1e-7 => Kind::Moon,
            _ => Kind::Planet,
        });
        let usual = match kind {
            Kind::Planet if share > 3e-5 => Some(Surface::Banded),
            Kind::Planet | Kind::Moon => Some(Surface::Rocky),
            Kind::Star | Kind::Probe | Kind::Asteroid => None,
        };
        Self { kind, colour: body.colour, surface: body.surface.or(usual) }
    }
}
