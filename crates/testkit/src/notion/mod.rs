//! The notion stand-in.
