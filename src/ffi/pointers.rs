//! From the host's pointers to checked Rust values. `name` is the parameter's name in the header.

use std::ffi::{CStr, OsStr, c_char};
use std::mem::MaybeUninit;

use bytemuck::Zeroable;

use crate::base::limits::check_text_bytes;
use crate::base::platform::os_text;
use crate::{Error, Result};

const MAX_STRUCT_BYTES: usize = 4096;

fn check<T>(pointer: *const T, name: &str) -> Result<()> {
    if pointer.is_null() {
        Err(Error::argument(format!("`{name}` is a null pointer")))
    } else if !pointer.is_aligned() {
        Err(Error::argument(format!("`{name}` is not aligned")))
    } else {
        Ok(())
    }
}

/// # Safety
/// `pointer` is NULL or points to a live value for `'a`.
pub(super) unsafe fn borrow<'a, T>(pointer: *const T, name: &str) -> Result<&'a T> {
    check(pointer, name)?;
    // SAFETY: not NULL, aligned, and live by the caller's promise.
    Ok(unsafe { &*pointer })
}

/// # Safety
/// `pointer` is NULL or points to a live value that nothing else uses for `'a`.
pub(super) unsafe fn borrow_mut<'a, T>(pointer: *mut T, name: &str) -> Result<&'a mut T> {
    check(pointer, name)?;
    // SAFETY: not NULL, aligned, and exclusive by the caller's promise.
    Ok(unsafe { &mut *pointer })
}

/// # Safety
/// `pointer` is NULL or writable for `'a`.
pub(super) unsafe fn output<'a, T>(pointer: *mut T, name: &str) -> Result<&'a mut MaybeUninit<T>> {
    // SAFETY: `MaybeUninit<T>` has the layout of `T`, and asks nothing of the present contents.
    unsafe { borrow_mut(pointer.cast(), name) }
}

/// Copies `values` to an output that the host may have declined with NULL.
///
/// # Safety
/// `pointer` is NULL or has room for `values`.
pub(super) unsafe fn write_if_wanted<T: Copy>(pointer: *mut T, values: &[T]) {
    if !pointer.is_null() {
        // SAFETY: there is room, `values` is ours so cannot overlap, and bytes need no alignment.
        unsafe {
            pointer
                .cast::<u8>()
                .copy_from_nonoverlapping(values.as_ptr().cast(), size_of_val(values))
        };
    }
}

/// # Safety
/// `pointer` is NULL or points to `len` live values for `'a`.
#[inline]
pub(super) unsafe fn array<'a, T>(pointer: *const T, len: usize, name: &str) -> Result<&'a [T]> {
    if len == 0 {
        return Ok(&[]);
    }
    check(pointer, name)?;
    if std::alloc::Layout::array::<T>(len).is_err() {
        return Err(Error::argument(format!("the length of `{name}`, {len}, is impossible")));
    }
    // SAFETY: not NULL, aligned, of a possible size, and live by the caller's promise.
    Ok(unsafe { std::slice::from_raw_parts(pointer, len) })
}

/// # Safety
/// `pointer` is NULL or points to `len` bytes that stay unchanged for `'a`.
#[inline]
pub(super) unsafe fn text_bytes<'a>(
    pointer: *const c_char,
    len: usize,
    name: &str,
) -> Result<&'a [u8]> {
    check_text_bytes(len).map_err(|error| error.with_remedy(format!("check `{name}`")))?;
    // SAFETY: the caller's promise is the one that `array` needs.
    unsafe { array(pointer.cast(), len, name) }
}

/// # Safety
/// As for [`text_bytes`].
#[inline]
pub(super) unsafe fn utf8<'a>(pointer: *const c_char, len: usize, name: &str) -> Result<&'a str> {
    // SAFETY: the caller's promise.
    let bytes = unsafe { text_bytes(pointer, len, name) }?;
    simdutf8::compat::from_utf8(bytes).map_err(|error| {
        Error::syntax(format!("invalid UTF-8 in `{name}`")).at_offset(error.valid_up_to())
    })
}

/// # Safety
/// `pointer` is NULL or points to `len` bytes that stay unchanged for `'a`.
#[inline]
pub(super) unsafe fn optional_text<'a>(
    pointer: *const c_char,
    len: usize,
    name: &str,
) -> Result<Option<&'a str>> {
    if pointer.is_null() && len == 0 {
        return Ok(None);
    }
    // SAFETY: the caller's promise.
    unsafe { utf8(pointer, len, name) }.map(Some)
}

/// The bytes that `count` structs of the caller's take. `first_size` is that of the struct as it was
/// first released, which no caller has less of. `name` is the struct's, without its prefix.
pub(super) fn struct_bytes(
    count: usize,
    size: usize,
    first_size: usize,
    name: &str,
) -> Result<usize> {
    if count > 0 && !(first_size..=MAX_STRUCT_BYTES).contains(&size) {
        return Err(Error::argument(format!(
            "`{name}_size` is {size}; pass sizeof(realrank_{name})"
        )));
    }
    Ok(count.saturating_mul(size))
}

/// A struct of the caller's, who may know fewer of its fields than this library, or more.
///
/// # Safety
/// Every bit pattern is a valid `T`.
#[inline]
pub(super) unsafe fn read_sized<T: Zeroable>(bytes: &[u8]) -> Result<T> {
    let (known, newer) = bytes.split_at(bytes.len().min(size_of::<T>()));
    if newer.iter().any(|&byte| byte != 0) {
        return Err(Error::argument("it sets a field that this older library does not know"));
    }
    let mut value = T::zeroed();
    // SAFETY: `known` is no longer than `value`, which stays valid by the caller's promise.
    unsafe { (&raw mut value).cast::<u8>().copy_from_nonoverlapping(known.as_ptr(), known.len()) };
    Ok(value)
}

/// # Safety
/// `pointer` is NULL or points to a NUL-terminated string for `'a`.
pub(super) unsafe fn terminated<'a>(pointer: *const c_char, name: &str) -> Result<&'a OsStr> {
    check(pointer, name)?;
    // SAFETY: not NULL, and terminated by the caller's promise.
    let text = unsafe { CStr::from_ptr(pointer) };
    os_text(text.to_bytes()).ok_or_else(|| Error::syntax(format!("invalid UTF-8 in `{name}`")))
}

/// A handle for the host, which gives it back to [`release`].
pub(super) fn handle<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}

/// # Safety
/// `pointer` is NULL or came from [`handle`], and is not used again.
pub(super) unsafe fn release<T>(pointer: *mut T) {
    if !pointer.is_null() {
        // SAFETY: `handle` made it from a box.
        drop(unsafe { Box::from_raw(pointer) });
    }
}

/// Text that C can read by its length or up to its NUL.
pub(super) struct HostText(String);

impl HostText {
    pub(super) fn new(mut text: String) -> Self {
        text.reserve_exact(1);
        text.push('\0');
        Self(text)
    }

    pub(super) fn pointer(&self) -> *const c_char {
        self.0.as_ptr().cast()
    }

    pub(super) fn len(&self) -> usize {
        self.0.len() - 1
    }

    /// Hands out `text`, or NULL with a length of 0.
    ///
    /// # Safety
    /// `len` is NULL or writable.
    pub(super) unsafe fn lend(text: Option<&Self>, len: *mut usize) -> *const c_char {
        // SAFETY: the caller's promise.
        unsafe { write_if_wanted(len, &[text.map_or(0, Self::len)]) };
        text.map_or(std::ptr::null(), Self::pointer)
    }
}
