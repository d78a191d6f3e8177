//! Linux, macOS and the like.

use std::ffi::OsStr;
use std::fs::{self, Metadata};
use std::io;
use std::ops::Range;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use memmap2::Mmap;

/// A locale that every such system has, in which text is UTF-8.
pub(crate) const UTF8_LOCALE: &str =
    if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };

/// A path or an option from C, which may be any bytes.
pub(crate) fn os_text(bytes: &[u8]) -> Option<&OsStr> {
    Some(OsStr::from_bytes(bytes))
}

pub(crate) fn is_same_file(one: &Metadata, other: &Metadata) -> bool {
    (one.dev(), one.ino()) == (other.dev(), other.ino())
}

/// Whether an absolute path names a device by its form alone. Here only metadata can tell.
pub(crate) fn is_device(_: &Path) -> bool {
    false
}

/// The real path of the folder whose entries stand for this process's open streams.
pub(crate) fn descriptor_folder() -> Option<PathBuf> {
    fs::canonicalize("/dev/fd").ok()
}

/// The real path of what `stream` reads or writes, if it has one.
#[cfg(not(target_os = "macos"))]
pub(crate) fn path_of(stream: impl AsFd) -> Option<PathBuf> {
    fs::canonicalize(format!("/dev/fd/{}", stream.as_fd().as_raw_fd())).ok()
}

/// The entries of `/dev/fd` are no links here.
#[cfg(target_os = "macos")]
pub(crate) fn path_of(stream: impl AsFd) -> Option<PathBuf> {
    let mut path = [0_u8; libc::PATH_MAX as usize];
    // SAFETY: the descriptor is open, and the call writes at most `PATH_MAX` bytes.
    unsafe { libc::fcntl(stream.as_fd().as_raw_fd(), libc::F_GETPATH, path.as_mut_ptr()) };
    // After a failure the path is empty, and leads nowhere.
    fs::canonicalize(OsStr::from_bytes(path.split(|&byte| byte == 0).next()?)).ok()
}

/// Renames `new` over `old`. Whoever has `old` mapped keeps what it held.
pub(crate) fn replace(new: &Path, old: &Path) -> io::Result<()> {
    fs::rename(new, old)
}

/// Makes `path` another name of `target`, which is relative to the folder of `path`.
pub(crate) fn link(target: &Path, path: &Path) -> io::Result<()> {
    symlink(target, path)
}

/// Maps these pages now. An older kernel refuses the advice, which costs only time.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
pub(crate) fn read_in(map: &Mmap, place: Range<usize>) {
    #[cfg(target_os = "linux")]
    let _ = map.advise_range(memmap2::Advice::PopulateRead, place.start, place.len());
}

#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
pub(crate) fn prefer_large_pages(map: &Mmap) {
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
}

/// Keeps the shared library that holds this code in memory, whatever the host unloads.
pub(crate) fn stay_loaded() {
    let flags = libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE;
    // SAFETY: zeros are a valid `Dl_info`, and `dladdr` fills it with a terminated name.
    unsafe {
        let mut place: libc::Dl_info = std::mem::zeroed();
        if libc::dladdr(stay_loaded as *const libc::c_void, &mut place) != 0
            && libc::dlopen(place.dli_fname, flags).is_null()
        {
            // The code is in the program itself, which should not meet this error as its own.
            libc::dlerror();
        }
    }
}

/// A program and all that it starts. Dropping it ends them. On Linux the program also ends with
/// the thread that started it.
pub(crate) struct ProcessGroup(Child);

impl ProcessGroup {
    /// Ctrl-C does not reach the group.
    pub(crate) fn start(mut command: Command) -> io::Result<Self> {
        command.process_group(0);
        #[cfg(target_os = "linux")]
        // SAFETY: between fork and exec it makes one system call, and touches no lock or memory.
        unsafe {
            command.pre_exec(|| {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
                Ok(())
            });
        }
        command.spawn().map(Self)
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // SAFETY: it takes no pointers. The child has not been waited for, so the group is its own.
        unsafe { libc::killpg(self.0.id() as libc::pid_t, libc::SIGKILL) };
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
