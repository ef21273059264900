//! Bodies that move under gravity.
