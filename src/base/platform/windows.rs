//! Windows. `unix.rs` says what each name is for.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File, Metadata};
use std::ops::Range;
use std::os::windows::ffi::OsStringExt;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsHandle, AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::{Component, Path, PathBuf, Prefix};
use std::process::{Child, Command};
use std::{io, ptr};

use memmap2::Mmap;
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_DELETE_ON_CLOSE, GetFinalPathNameByHandleW,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
    SetInformationJobObject,
};
use windows_sys::Win32::System::LibraryLoader::{
    GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_PIN, GetModuleHandleExW,
};
use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

const MAX_PATH_UNITS: usize = 1 << 15;

/// Only programs that were brought over from Unix look at it.
pub(crate) const UTF8_LOCALE: &str = "C.UTF-8";

/// It must be UTF-8, whatever the code page.
pub(crate) fn os_text(bytes: &[u8]) -> Option<&OsStr> {
    str::from_utf8(bytes).ok().map(OsStr::new)
}

/// Nobody can cut a mapped file here, so one that differs is taken for another.
pub(crate) fn is_same_file(_: &Metadata, _: &Metadata) -> bool {
    false
}

/// `NUL`, `CON` and named pipes become `\\.\NAME`. So can a drive, whose files are plain.
pub(crate) fn is_device(path: &Path) -> bool {
    let Some(Component::Prefix(prefix)) = path.components().next() else { return false };
    matches!(prefix.kind(), Prefix::DeviceNS(name) if !name.as_encoded_bytes().ends_with(b":"))
}

pub(crate) fn descriptor_folder() -> Option<PathBuf> {
    None
}

/// It is spelt as by [`fs::canonicalize`], which makes the same call.
pub(crate) fn path_of(stream: impl AsHandle) -> Option<PathBuf> {
    let (handle, mut path) = (stream.as_handle().as_raw_handle(), vec![0; MAX_PATH_UNITS]);
    // SAFETY: the handle is borrowed, and the buffer is as long as the call is told.
    let length =
        unsafe { GetFinalPathNameByHandleW(handle, path.as_mut_ptr(), path.len() as u32, 0) };
    let path = path.get(..length as usize).filter(|path| !path.is_empty())?;
    Some(OsString::from_wide(path).into())
}

/// A mapped file cannot be replaced, but it can be moved aside, and go when its last user does.
pub(crate) fn replace(new: &Path, old: &Path) -> io::Result<()> {
    match fs::rename(new, old) {
        Err(_) if old.is_file() => {}
        renamed => return renamed,
    }
    let aside = new.with_added_extension("old");
    fs::rename(old, &aside)?;
    fs::rename(new, old).inspect_err(|_| drop(fs::rename(&aside, old)))?;
    // The new file is in its place, even if this one stays behind.
    let _ = File::options().read(true).custom_flags(FILE_FLAG_DELETE_ON_CLOSE).open(aside);
    Ok(())
}

/// A hard link, since a symbolic one needs a privilege.
pub(crate) fn link(target: &Path, path: &Path) -> io::Result<()> {
    fs::hard_link(path.parent().unwrap_or(path).join(target), path)
}

pub(crate) fn read_in(_: &Mmap, _: Range<usize>) {}

pub(crate) fn prefer_large_pages(_: &Mmap) {}

pub(crate) fn stay_loaded() {
    let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN;
    // SAFETY: with these flags the name is only an address in the module, and is not read.
    unsafe { GetModuleHandleExW(flags, stay_loaded as *const u16, &mut ptr::null_mut()) };
}

pub(crate) struct ProcessGroup {
    child: Child,
    /// Its processes end when it is closed, as it also is if this process dies.
    _job: OwnedHandle,
}

impl ProcessGroup {
    pub(crate) fn start(mut command: Command) -> io::Result<Self> {
        // SAFETY: both pointers may be NULL, and the result is NULL or a handle of our own.
        let job =
            unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(ptr::null(), ptr::null())) };
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        // If a host's own job forbids this, the program alone is still ended.
        // SAFETY: both handles are open, and `limits` has the type and the size that are named.
        unsafe {
            SetInformationJobObject(
                job.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            );
            AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle());
        }
        Ok(Self { child, _job: job })
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
