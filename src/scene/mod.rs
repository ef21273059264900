//! Scene files, built-in scenes and importers.
