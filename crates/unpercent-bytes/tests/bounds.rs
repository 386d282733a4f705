//! No kernel reads or writes outside its buffers: each lies against a page that cannot be touched.

#![cfg(unix)]
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::{ptr, slice};

use unpercent_bytes::{Backend, ByteSet, Decoder};

/// A page with a forbidden one on each side.
fn fenced_page() -> &'static mut [u8] {
    // SAFETY: a fresh private mapping, never unmapped, of which the middle page is handed out.
    unsafe {
        let size = libc::sysconf(libc::_SC_PAGESIZE) as usize;
        let flags = libc::MAP_PRIVATE | libc::MAP_ANON;
        let pages = libc::mmap(ptr::null_mut(), 3 * size, libc::PROT_NONE, flags, -1, 0);
        assert_ne!(pages, libc::MAP_FAILED);
        let middle = pages.byte_add(size);
        assert_eq!(
            libc::mprotect(middle, size, libc::PROT_READ | libc::PROT_WRITE),
            0
        );
        slice::from_raw_parts_mut(middle.cast(), size)
    }
}

thread_local! {
    /// While set, the thread's allocation ends here.
    static FENCE: Cell<*mut u8> = const { Cell::new(ptr::null_mut()) };
}

struct Fenced;

#[global_allocator]
static ALLOCATOR: Fenced = Fenced;

// SAFETY: the test sets `FENCE` only around a call that makes and drops at most one allocation,
// of bytes and smaller than the page.
unsafe impl GlobalAlloc for Fenced {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match FENCE.get() {
            // SAFETY: the caller's contract is the same.
            fence if fence.is_null() => unsafe { System.alloc(layout) },
            fence => fence.wrapping_sub(layout.size()),
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if FENCE.get().is_null() {
            // SAFETY: the block came from `System`.
            unsafe { System.dealloc(block, layout) }
        }
    }
}

#[test]
fn at_both_ends_of_a_page() {
    let (page, fence) = (fenced_page(), fenced_page().as_mut_ptr_range().end);
    let lenient = Decoder::new();
    let decoders = [
        lenient,
        lenient.plus_as_space(true).keep(ByteSet::of(b"B")),
        lenient.strict(true),
    ];
    for pattern in [
        &b"%41"[..],
        b"%",
        b"a",
        b"%4",
        b"+a%42",
        b"%41aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
    ] {
        for len in 0..=200 {
            let content: Vec<u8> = pattern.iter().copied().cycle().take(len).collect();
            for start in [0, page.len() - len] {
                let input = &mut page[start..start + len];
                input.copy_from_slice(&content);
                for backend in Backend::available() {
                    assert_eq!(backend.find(&ByteSet::of(b"\0"), input), None);
                    for decoder in decoders {
                        let expected = decoder.decode(&content);
                        FENCE.set(fence);
                        let is_same = decoder.backend(backend).decode(input) == expected;
                        FENCE.set(ptr::null_mut());
                        assert!(
                            is_same,
                            "{backend:?} {decoder:?} {}",
                            content.escape_ascii()
                        );
                    }
                }
            }
        }
    }
}
