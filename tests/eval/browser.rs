//! The pages as their users meet them, in Chromium.

mod chromium;
mod form;
mod report;
