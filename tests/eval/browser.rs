//! The pages as their users meet them: in Chromium, or with `REALRANK_BROWSER=firefox` in Firefox.

mod form;
mod launch;
mod report;
mod session;
mod tab;
