//! What both worlds share: scene files, the timeline, the command line and the architecture.

mod files;
mod text;
mod timeline;
