//! The command line: `run` and `float`.
