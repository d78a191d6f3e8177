//! The C ABI: conversion and checks only. The doc comments here are the text of
//! `include/realrank.h`, whose opening comment (in `cbindgen.toml`) states the rules for pointers
//! that every `unsafe` block below relies on.
#![allow(non_camel_case_types, reason = "the types have their C names")]

// The header has its functions in this order: that of a user's tasks. A blank line keeps rustfmt
// from sorting two modules.
mod options;
mod ranker;
mod ranking;

mod call;

mod error;
mod warning;

mod forest;
mod search;
mod template;

mod explanation;

mod model;

mod lm;

mod list;
mod text;

mod items;
mod job;
mod training;

mod evaluation;
mod results;
mod saving;

mod download;

mod boundary;
mod candidate;
/// cbindgen:ignore
mod float_traps;
mod pointers;
mod with_training;
