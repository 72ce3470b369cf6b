//! Every setting, parsed once, with its default and its meaning.
