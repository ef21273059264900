//! The frame clock, the command log, rewind and undo.
