//! Shapes, mesh repair, cutting by a plane, and hydrostatics.
