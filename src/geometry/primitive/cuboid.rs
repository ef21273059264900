//! The exact cut of a box, in closed form.
//!
//! The box is mapped to the cube `[-1, 1]³`, with axes `u`, `v`, `w` chosen so that the plane is
//! `w = d - p u - q v` with `0 <= q <= p <= 1`. Such slopes never cancel badly, however the box lies.

use glam::{DMat3, DVec3};

use crate::geometry::{Cut, Plane};

pub fn cut(half: DVec3, plane: Plane) -> Cut {
    let reach = half * plane.normal.abs();
    let steepest = reach.max_position();
    let (next, last) = ((steepest + 1) % 3, (steepest + 2) % 3);
    let order = if reach[next] >= reach[last] { [next, last, steepest] } else { [last, next, steepest] };
    let per_height = reach[steepest].recip();
    let (p, q, d) = (reach[order[0]] * per_height, reach[order[1]] * per_height, plane.offset * per_height);

    // The parts of the floor over which the cube is wet to its top, and over which the plane lies within it.
    let full = square_below(p, q, d - 1.0);
    let partly = square_below(p, q, d + 1.0) - full;
    let (area, area_moment) = (partly.z_axis.z, partly.z_axis);
    let surface = DVec3::new(-p, -q, d);
    let height_moments = partly * surface;
    let height_squared = surface.dot(height_moments);
    let wet = height_moments + area_moment + 2.0 * full.z_axis;
    let second = DMat3::from_cols(
        partly.x_axis.with_z(height_moments.x),
        partly.y_axis.with_z(height_moments.y),
        height_moments.with_z(height_squared),
    );

    let [u, v, w] = order.map(|axis| DVec3::AXES[axis] * half[axis].copysign(plane.normal[axis]));
    let (to_box, stretch) = (DMat3::from_cols(u, v, w), half.element_product());
    let per_area = stretch * per_height;
    Cut {
        volume: wet.z * stretch,
        volume_moment: to_box * wet.with_z((height_squared - area) / 2.0) * stretch,
        area: area * per_area,
        area_moment: to_box * area_moment.with_z(height_moments.z) * per_area,
        area_second_moment: to_box * second * to_box.transpose() * per_area,
    }
}

/// `∫ x xᵀ` of `x = (u, v, 1)` over the part of the square `[-1, 1]²` where `p u + q v <= d`.
#[inline]
fn square_below(p: f64, q: f64, d: f64) -> DMat3 {
    let [area, u, v, uu, uv, vv] = if d.abs() >= p + q {
        if d > 0.0 { [4.0, 0.0, 0.0, 4.0 / 3.0, 0.0, 4.0 / 3.0] } else { [0.0; 6] }
    } else if d.abs() <= p - q {
        let (middle, slant) = (d / p, q / p);
        let uu = (middle * (middle * middle + slant * slant) + 1.0) * (2.0 / 3.0);
        let (area, v) = (2.0 * (middle + 1.0), slant * (-2.0 / 3.0));
        [area, middle * middle + slant * slant * (1.0 / 3.0) - 1.0, v, uu, middle * v, area * (1.0 / 3.0)]
    } else {
        // A corner triangle with legs a and b, or all but one.
        let (a, b) = ((p + q - d.abs()) / p, (p + q - d.abs()) / q);
        let area = a * b / 2.0;
        let (u, v) = (a * (1.0 / 3.0) - 1.0, b * (1.0 / 3.0) - 1.0);
        let spread =
            [u * u + a * a * (1.0 / 18.0), u * v - a * b * (1.0 / 36.0), v * v + b * b * (1.0 / 18.0)];
        let [uu, uv, vv] = spread.map(|moment| moment * area);
        if d < 0.0 {
            [area, u * area, v * area, uu, uv, vv]
        } else {
            [4.0 - area, u * area, v * area, 4.0 / 3.0 - uu, -uv, 4.0 / 3.0 - vv]
        }
    };
    DMat3::from_cols_array(&[uu, uv, u, uv, vv, v, u, v, area])
}
