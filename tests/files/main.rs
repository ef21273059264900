//! People's own files: models, the float report and tables of orbits. Every file is generated here.

mod float_command;
mod float_report;
mod fuzz;
mod hollows;
mod in_tank;
mod jpl;
mod make;
mod readers;
mod repair;
mod tables;

/// Asserts that a value is within a share of the expected one.
#[track_caller]
fn assert_close(got: f64, expected: f64, share: f64) {
    assert!((got - expected).abs() <= share * expected.abs(), "{got} is not within {share} of {expected}");
}
