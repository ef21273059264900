//! Exact cuts of curved solids that are centred on the origin.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DMat3, DVec3};

use crate::geometry::{Cut, Plane, outer};

/// Half of the nodes and weights of the 8-point Gauss-Legendre rule; the rest are their mirror images.
const GAUSS: [(f64, f64); 4] = [
    (0.183_434_642_495_649_8, 0.362_683_783_378_362),
    (0.525_532_409_916_329, 0.313_706_645_877_887_3),
    (0.796_666_477_413_626_7, 0.222_381_034_453_374_5),
    (0.960_289_856_497_536_3, 0.101_228_536_290_376_3),
];

/// A cap of the unit sphere, stretched.
pub fn ellipsoid(radii: DVec3, plane: Plane) -> Cut {
    let reach = (radii * plane.normal).length();
    let top = radii * radii * plane.normal / reach;
    let height = (plane.offset / reach).clamp(-1.0, 1.0);
    let (stretch, disc) = (PI * radii.element_product(), 1.0 - height * height);
    let area = stretch * disc / reach;
    let centre = top * height;
    let spread = (DMat3::from_diagonal(radii * radii) - outer(top, top)) * (disc / 4.0);
    Cut {
        volume: stretch * (1.0 + height).powi(2) * (2.0 - height) / 3.0,
        volume_moment: top * (-stretch * disc * disc / 4.0),
        area,
        area_moment: centre * area,
        area_second_moment: (spread + outer(centre, centre)) * area,
    }
}

/// A cylinder along y, in slices across the direction in which the plane leans. Wholly wet slices have a
/// closed form. That of the partly wet ones cancels badly when the cylinder lies flat, so they are summed
/// by quadrature, which is good to about eight digits.
pub fn cylinder(radius: f64, half_height: f64, plane: Plane) -> Cut {
    let leaning = plane.normal.with_y(0.0);
    let across = leaning.try_normalize().unwrap_or(DVec3::X);
    let along = DVec3::Y * plane.normal.y.signum();
    let sideways = across.cross(along);
    let (lean, upright) = (leaning.length().max(1e-12), plane.normal.y.abs().max(1e-8));
    let angle_at = |y: f64| ((plane.offset - upright * y) / (lean * radius)).clamp(-1.0, 1.0).asin();
    let (all_wet, all_dry) = (angle_at(half_height), angle_at(-half_height));

    let (sin, cos) = all_wet.sin_cos();
    let mut cut = Cut {
        volume: 2.0 * half_height * radius * radius * (all_wet + FRAC_PI_2 + sin * cos),
        volume_moment: across * (-4.0 / 3.0 * half_height * (radius * cos).powi(3)),
        ..Cut::EMPTY
    };
    let (middle, half_span) = ((all_wet + all_dry) / 2.0, (all_dry - all_wet) / 2.0);
    for (node, weight) in GAUSS.into_iter().flat_map(|(node, weight)| [(-node, weight), (node, weight)]) {
        let (sin, cos) = (middle + node * half_span).sin_cos();
        let (x, half_chord) = (radius * sin, radius * cos);
        let strip = 2.0 * half_chord * half_chord * weight * half_span;
        let top = ((plane.offset - lean * x) / upright).clamp(-half_height, half_height);
        let (volume, area) = (strip * (top + half_height), strip / upright);
        let surface = across * x + along * top;
        cut += Cut {
            volume,
            volume_moment: (across * x + along * ((top - half_height) / 2.0)) * volume,
            area,
            area_moment: surface * area,
            area_second_moment: (outer(surface, surface)
                + outer(sideways, sideways) * (half_chord * half_chord / 3.0))
                * area,
        };
    }
    cut
}
