//! One test binary: the command as users run it, and every fast path against a naive one.

mod cli;
mod files;
mod naive;
mod properties;
mod spellings;
