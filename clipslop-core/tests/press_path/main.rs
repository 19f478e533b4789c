//! From a home's files and a snapshot to a plan and a review.
#![allow(clippy::disallowed_methods)]

mod cards;
mod fixtures;
mod privacy;
mod prompt;
mod providers;
mod reader;
mod routing;
mod support;
mod swift_home;
mod text;
