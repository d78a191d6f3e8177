//! The one function that may use the network.
#![cfg_attr(not(feature = "train"), allow(unused))]

use std::ffi::c_char;

use super::boundary::boundary;
use super::error::{realrank_error, realrank_status};
use super::job::realrank_job;
use super::pointers::{borrow_mut, output, terminated};
use super::text::{realrank_text, write_text};
use super::with_training::with_training;

/// Writes the folder of a neural model, for the option "neural". `name` ends in NUL. It is a folder,
/// or the name of a model on the Hugging Face Hub, such as "HuggingFaceTB/SmolLM2-135M", which is
/// downloaded unless the Hub's cache has it. No other function uses the network. It needs the Cargo
/// feature `neural` too, and ignores the job's options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn realrank_job_download(
    job: *mut realrank_job,
    name: *const c_char,
    folder: *mut *mut realrank_text,
    error: *mut *mut realrank_error,
) -> realrank_status {
    // SAFETY: the header requires each pointer to be NULL or valid for this call.
    unsafe {
        boundary(error, || {
            with_training!({
                let name = terminated(name, "name")?.to_string_lossy();
                output(folder, "folder")?;
                let found = borrow_mut(job, "job")?
                    .run(|_, monitor| crate::job::download(&name, monitor))?;
                let not_text = |path| crate::Error::argument("the path is not UTF-8").in_file(path);
                write_text(folder, found.into_os_string().into_string().map_err(not_text)?)
            })
        })
    }
}
