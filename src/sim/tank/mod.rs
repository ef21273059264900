//! Rigid bodies in a tank of liquid.
