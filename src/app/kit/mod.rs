//! What every panel and view is made of: the theme, widgets, markers, notices and background jobs.

pub mod binding;
pub mod job;
pub mod markers;
pub mod notices;
pub mod theme;
pub mod widgets;
