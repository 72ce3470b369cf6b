//! The telegram stand-in.
